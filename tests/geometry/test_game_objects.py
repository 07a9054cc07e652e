"""The objects of real game libraries, against those libraries' own collision tests."""

import copy
import os
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from levels.writers import Folder, element, layer, thing, things, tileset, tmx

import pathfind as pf

SIDE, CELL = 160, 8
POINTS = np.random.default_rng(0).uniform(0, SIDE, (1500, 2)).tolist()


def walled(objects, **options):
    grid = pf.Grid.empty(SIDE // CELL, SIDE // CELL, cell_size=CELL)
    grid.set_walls(objects, **options)
    return grid


def check(thing, collides):
    """Every call that takes a shape blocks just where the library says that a point collides."""
    mesh = pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), [thing])
    inside = [point for point in POINTS if collides(point)]
    assert len(inside) > 10
    assert sum(mesh.contains(point) == bool(collides(point)) for point in POINTS) <= 1  # arcs are tangents
    grid, other = walled([thing]), walled([])
    other.add_obstacle(thing)
    assert str(grid) == str(other)
    assert all(grid.is_blocked(grid.cell_at(point)) for point in inside)
    rim = [(x, y) for x in np.linspace(0, CELL, 17) for y in np.linspace(0, CELL, 17)]
    corners = np.argwhere(grid.costs == 0)[:, ::-1] * CELL
    untouched = [each for each in corners if not any(collides(tuple(each + step)) for step in rim)]
    assert len(untouched) <= 2  # a corner can slip between the samples


@pytest.fixture(scope="module")
def pyglet():
    if sys.platform == "linux":
        os.environ["ARCADE_HEADLESS"] = "True"
    pyglet = pytest.importorskip("pyglet")
    pyglet.options.headless = sys.platform == "linux"
    window = pyglet.window.Window(SIDE, SIDE, visible=False)
    yield pyglet
    window.close()


def test_pygame_rects_sprites_and_hitboxes():
    pygame = pytest.importorskip("pygame")
    tree = pygame.sprite.Sprite()
    tree.rect = pygame.Rect(16, 16, 64, 96)
    tree.hitbox = pygame.Rect(32, 96, 32, 16)
    check(tree, tree.rect.collidepoint)
    check(tree.rect, tree.rect.collidepoint)
    expected = str(walled([(32, 96, 32, 16)]))
    assert str(walled([tree], key="hitbox")) == expected
    assert str(walled([tree, tree.rect], key=lambda each: getattr(each, "hitbox", None))) == expected
    assert walled([]).add_obstacle(tree, key="hitbox").shape == (32, 96, 32, 16)
    assert pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), [tree], key="hitbox").contains((20, 20))


def test_pygame_ce_circles_and_float_rects():
    geometry = pytest.importorskip("pygame.geometry")
    circle = geometry.Circle(70, 80, 41)
    check(circle, circle.collidepoint)
    grid = pf.Grid.empty(9, 9, cell_size=0.1)
    grid.add_obstacle(sys.modules["pygame"].FRect(0.3, 0.7, 0.1, 0.1))
    assert np.argwhere(grid.costs == 0).tolist() == [[7, 3]]


def test_the_key_is_saved_and_read_again():
    trees = [SimpleNamespace(rect=(0, 0, 80, 80), hitbox=(0, 0, 8, 8))]
    grid, trees = copy.deepcopy((walled(trees, key="hitbox"), trees))
    trees[0].hitbox = (8, 0, 8, 8)
    grid.rebuild()
    assert np.argwhere(grid.costs == 0).tolist() == [[0, 1]]


@pytest.mark.parametrize("angle", [0, 45, 90, 200])
def test_arcade_hit_boxes(pyglet, angle):
    arcade = pytest.importorskip("arcade")
    bar = arcade.SpriteSolidColor(100, 18, center_x=81, center_y=79, angle=angle)
    check(bar, bar.collides_with_point)
    bar.hit_box = arcade.hitbox.RotatableHitBox(
        [(-40, 0), (30, -20), (0, 30)], position=bar.position, angle=angle
    )
    check(bar, bar.collides_with_point)
    rect = arcade.XYWH(60, 70, 50, 30)
    check(rect, rect.point_in_rect)


@pytest.mark.parametrize(
    ("anchor", "rotation", "scale_x"), [(0, 0, 1), (16, 0, 1), (8, 30, 1.5), (4, 90, -1)]
)
def test_pyglet_sprites_block_where_they_are_drawn(pyglet, anchor, rotation, scale_x):
    image = pyglet.image.SolidColorImagePattern((255,) * 4).create_image(32, 24)
    image.anchor_x = image.anchor_y = anchor
    sprite = pyglet.sprite.Sprite(image, 72, 80)
    sprite.update(rotation=rotation, scale=1.5, scale_x=scale_x)
    window = next(iter(pyglet.app.windows))
    window.switch_to()
    window.clear()
    sprite.draw()
    pixels = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data().get_bytes("RGBA")
    drawn = np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE, 4)[..., 0] > 127
    mesh = pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), [sprite])
    blocked = np.array([[not mesh.contains((x + 0.5, y + 0.5)) for x in range(SIDE)] for y in range(SIDE)])
    assert drawn.sum() > 1500 and (drawn != blocked).sum() <= 4


def test_pyglet_shapes(pyglet):
    box, disc = pyglet.shapes.Rectangle(70, 70, 60, 30), pyglet.shapes.Circle(80, 70, 33)
    box.anchor_position, box.rotation = (20, 5), 25
    for shape in (box, disc):
        check(shape, shape.__contains__)
    with pytest.raises(pf.InvalidTypeError, match=r"pyglet\.Star.*key="):
        walled([pyglet.shapes.Star(80, 80, 30, 10, 5)])


def test_pymunk_shapes_with_their_radii():
    pymunk = pytest.importorskip("pymunk")
    space, body = pymunk.Space(), pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position, body.angle = (80, 75), 0.4
    shapes = [
        pymunk.Poly.create_box(body, (50, 30), radius=22),
        pymunk.Poly(body, [(-40, 0), (30, -20), (0, 30)]),
        pymunk.Segment(body, (-30, 0), (30, 10), 17),
        pymunk.Circle(body, 27, (20, 5)),
    ]
    space.add(body, *shapes)
    for shape in shapes:
        check(shape, lambda point, shape=shape: shape.point_query(tuple(point)).distance <= 0)
    assert str(walled([body])) == str(walled(space.shapes))


@pytest.mark.parametrize("ends", [((84, 0), (84, SIDE)), ((80, 0), (80, SIDE)), ((60, -5), (97, SIDE + 5))])
def test_a_pymunk_segment_with_no_radius_is_a_wall_on_every_map(ends):
    pymunk = pytest.importorskip("pymunk")
    wall = pymunk.Segment(pymunk.Body(body_type=pymunk.Body.STATIC), *ends, 0)
    edited = pf.NavMesh.from_polygons((0, 0, SIDE, SIDE))
    edited.add_obstacle(wall)
    for nav in walled([wall]), pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), [wall]), edited:
        assert nav.path((10, 80), (150, 80)).status == "unreachable"


DRAWN = [
    thing(element("polygon", points="0,0 -48,0 -48,-32 0,-32"), x=64, y=48),
    thing(element("polygon", points="0,0 50,7 11,40"), x=70, y=30, rotation=20),
    thing(element("polyline", points="0,0 50,3 50,43 19,-11"), x=33, y=61),
    thing(x=50, y=20, width=70, height=21, rotation=30),
    thing(gid=1, x=41, y=90, width=30, height=20, rotation=60),
    thing(element("point"), x=20, y=20),
]


def level_file(tmp_path, *parts):
    text = tmx((20, 20), *parts, tilewidth=CELL, tileheight=CELL)
    return str(Folder(tmp_path).write("level.tmx", text))


@pytest.mark.parametrize("drawn", DRAWN, ids=range(len(DRAWN)))
def test_pytmx_objects_block_as_in_our_loader(tmp_path, drawn):
    pytmx = pytest.importorskip("pytmx")
    file = level_file(tmp_path, tileset(), things("Walls", drawn))
    expected = str(pf.load_level(file).grid(walls="Walls"))
    for invert_y in (True, False):
        assert str(walled(pytmx.TiledMap(file, invert_y=invert_y).get_layer_by_name("Walls"))) == expected


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize(
    "drawn", [*DRAWN, thing(element("ellipse"), x=9, y=9, width=90, height=50)], ids=range(7)
)
def test_level_objects_block_as_when_they_are_picked(tmp_path, drawn, y_up):
    trunk = element("tile", things("", thing(x=2, y=6, width=3, height=4)), id=0)
    file = level_file(tmp_path, tileset(trunk), layer("Ground", [[0] * 20] * 20), things("Walls", drawn))
    level = pf.load_level(file, y_up=y_up)
    grid = walled([])
    grid.add_obstacle(level.object("Walls"))
    assert str(grid) == str(walled(level.objects("Walls"))) == str(level.grid(walls="Walls"))
    mesh, picked = pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), level.objects()), level.mesh(walls="Walls")
    for start, end in zip(POINTS[:40], POINTS[40:80], strict=True):
        assert mesh.line_of_sight(start, end) == picked.line_of_sight(start, end)


def test_shapely_polygons():
    polygon = shapely.Polygon([(10, 10), (120, 33), (61, 101)])
    check(polygon, lambda point: polygon.intersects(shapely.Point(point)))


@pytest.mark.parametrize(
    "unclear",
    [
        SimpleNamespace(x=8, y=8, width=8, height=8, anchor_x=4),
        SimpleNamespace(x=8, y=8, width=8, height=8, rotation=45),
        SimpleNamespace(position=(8, 8)),
        {"x": 8, "y": 8, "width": 8, "height": 8},
    ],
)
def test_what_cannot_be_told_is_refused(unclear):
    with pytest.raises(pf.InvalidTypeError, match="key="):
        walled([unclear])


@pytest.mark.parametrize("cell", [0.1, 1 / 3, 0.07])
def test_single_precision_boxes_are_read_as_they_were_meant(cell):
    boxes = np.array([(i, 7, 1, 1) for i in range(300)], np.float32) * np.float32(cell)
    for x, box in enumerate(boxes):
        corners = box[:2] + box[2:] * np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
        for shape in (box, tuple(box), corners):
            grid = pf.Grid.empty(300, 9, cell_size=cell)
            grid.add_obstacle(shape)
            assert np.argwhere(grid.costs == 0).tolist() == [[7, x]]
    mesh = pf.NavMesh.from_polygons((0, 0, 300 * cell, 15 * cell), boxes)
    assert not mesh.path((cell, cell), (cell, 12 * cell))


def goal_of(target, **options):
    world = pf.World()
    agent = world.add_agent((0, 0), speed=1e6)
    order = agent.chase(target, **options)
    world.tick(1)
    assert agent.target is target and agent.chase(target, **options) is order
    return pytest.approx(agent.position)


def carry(sprite, **options):
    """Attach a sprite, and walk it to (100, 60) by steps that are less than a pixel."""
    world = pf.World()
    agent = world.add_agent((90, 60), speed=1)
    agent.attach(sprite, **options)
    agent.navigate_to((100, 60))
    for _ in range(40):
        world.tick(0.3)
    return world


def test_pygame_sprites_as_targets_and_attached():
    pygame = pytest.importorskip("pygame")
    hero = pygame.sprite.Sprite()
    hero.rect, hero.hitbox, hero.pos = pygame.Rect(96, 96, 32, 32), pygame.Rect(104, 116, 16, 12), (96, 96)
    assert goal_of(hero) == (112, 112)
    assert goal_of(hero, key="hitbox") == (112, 122)
    assert goal_of(hero, anchor="midbottom") == (112, 128)
    carry(hero, key="hitbox")
    assert (hero.hitbox.center, hero.rect.center) == ((100, 60), (100, 50))
    carry(hero, key=lambda each: each.rect.move(0, 7))
    assert hero.rect.center == (100, 53)
    carry(hero, anchor="midbottom")
    assert hero.rect.midbottom == (100, 60)


def test_keys_and_anchors_are_saved():
    pygame = pytest.importorskip("pygame")
    hero = SimpleNamespace(rect=pygame.Rect(0, 0, 32, 32), hitbox=pygame.Rect(8, 20, 16, 8))
    world = carry(hero, key="hitbox", anchor="midbottom")
    world.add_agent((0, 0), speed=1e6).chase(hero, key="hitbox", anchor="topleft")
    world, hero = pickle.loads(pickle.dumps((world, hero)))
    world.agents[0].position = 200, 100
    world.tick(1), world.tick(1)
    assert (hero.hitbox.midbottom, hero.rect.midbottom) == ((200, 100), (200, 104))
    assert world.agents[1].position == hero.hitbox.topleft


def test_arcade_sprites_as_targets_and_attached(pyglet):
    sprite = pytest.importorskip("arcade").SpriteSolidColor(20, 40, center_x=30, center_y=50)
    assert goal_of(sprite) == (30, 50)
    assert goal_of(sprite, anchor="midbottom") == (30, sprite.bottom)
    carry(sprite, anchor="midbottom")
    assert (sprite.center_x, sprite.bottom) == pytest.approx((100, 60))


def test_pyglet_sprites_as_targets_and_attached(pyglet):
    image = pyglet.image.SolidColorImagePattern((255,) * 4).create_image(20, 40)
    sprite = pyglet.sprite.Sprite(image, 30, 50, z=3)
    assert goal_of(sprite) == (40, 70)
    carry(sprite)
    assert sprite.position == pytest.approx((90, 40, 3))
    image = pyglet.image.SolidColorImagePattern((255,) * 4).create_image(20, 40)
    image.anchor_x = 10
    sprite = pyglet.sprite.Sprite(image)
    carry(sprite, anchor="midbottom")
    assert sprite.position == pytest.approx((100, 60, 0))


def test_pymunk_and_level_objects_as_targets(tmp_path):
    pymunk, pytmx = pytest.importorskip("pymunk"), pytest.importorskip("pytmx")
    body = pymunk.Body(1, 1)
    body.position = 30, 50
    assert goal_of(body) == (30, 50)
    assert goal_of(pymunk.Circle(body, 5, (10, 0))) == (40, 50)
    file = level_file(tmp_path, things("Walls", DRAWN[0]))
    assert goal_of(pf.load_level(file).object("Walls")) == (40, 32)
    assert goal_of(next(pytmx.TiledMap(file).objects)) == (40, 32)
