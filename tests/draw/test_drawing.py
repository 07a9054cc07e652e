"""What the drawer shows, read back from the pixels of each adapter."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pathfind as pf
from pathfind.draw.colors import FLOOR, NAMED, WALL

images = pytest.importorskip("PIL.Image")
BLUE, GREEN, RED, ORANGE, PURPLE, GRAY = map(NAMED.get, ["blue", "green", "red", "orange", "purple", "gray"])


def on_pygame(paint):
    pygame = pytest.importorskip("pygame")
    surface = pygame.Surface((200, 200))
    surface.fill(FLOOR)
    paint(pf.Drawer(surface))
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def on_pillow(paint):
    picture = pf.Picture(pf.Grid.empty(200, 200), size=200)
    paint(picture)
    return picture.pixels


def on_matplotlib(paint):
    figure = pytest.importorskip("matplotlib.figure").Figure((2, 2), 100, facecolor=np.divide(FLOOR, 255))
    axes = figure.add_axes((0, 0, 1, 1))
    paint(pf.Drawer(axes))
    assert axes.yaxis_inverted()
    axes.set(xlim=(0, 200), ylim=(200, 0))
    axes.set_axis_off()
    figure.savefig(file := io.BytesIO(), format="png")
    return np.array(images.open(file))[..., :3]


@pytest.fixture(params=[on_pygame, on_pillow, on_matplotlib])
def render(request):
    return request.param


@pytest.fixture
def shot(render):
    return lambda *things: render(lambda drawer: drawer.draw(*things))


@pytest.fixture
def grid():
    return pf.Grid.from_text(".#...\n.#.9.\n...3.\n.....", {"3": 3, "9": 9}, cell_size=40, origin=(0, 20))


def at(pixels, point):
    return pixels[int(point[1]), int(point[0])].astype(int)


def has(pixels, point, color, reach=0):
    x, y = map(int, point)
    near = pixels[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(int)
    return np.abs(near - color[:3]).max(axis=2).min() < (50 if reach else 4)


def test_walls_and_costs(shot, grid):
    pixels = shot(grid)
    assert has(pixels, (42, 22), WALL) and has(pixels, (77, 97), WALL)
    assert has(pixels, (38, 22), FLOOR) and has(pixels, (77, 102), FLOOR)
    assert at(pixels, (140, 80)).sum() < at(pixels, (140, 120)).sum() < sum(FLOOR[:3])


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
def test_hexagons_are_where_the_grid_says(shot, layout):
    walls = np.random.default_rng(1).random((4, 4)) < 0.5
    grid = pf.HexGrid.from_walls(walls, layout=layout, cell_size=(40, 44), side=14, origin=(5, 3))
    pixels = shot(grid)
    for (y, x), wall in np.ndenumerate(walls):
        center = np.array(grid.cell_center((x, y)))
        for corner in grid.cell_corners((x, y)):
            assert has(pixels, center + 0.75 * (corner - center), WALL if wall else FLOOR)


def test_cell_paths_and_world_paths_line_up(shot, grid):
    for path in (grid.cell_path((0, 0), (0, 3)), grid.path((20, 40), (20, 160))):
        pixels = shot(grid, path)
        assert has(pixels, (20, 40), GREEN) and has(pixels, (20, 100), BLUE) and has(pixels, (20, 160), RED)
    assert has(shot(pf.Path([(20, 40), (20, 160)], "limit")), (20, 100), ORANGE)
    assert (shot(grid, pf.Path()) == shot(grid)).all()


def test_passages_and_links_follow_edits(render, grid):
    def paint(drawer):
        drawer.grid(grid)
        grid.set_passage((2, 2), enter="NEW", leave="NSW")
        grid.set_passage((0, 3), enter="NSW", leave="NSW")
        grid.add_link((4, 0), (4, 3))
        drawer.grid(grid)

    pixels = render(paint)
    assert has(pixels, (40, 150), RED, 1) and not has(pixels, (48, 160), RED, 2)  # shut both ways
    assert has(pixels, (90, 140), RED, 1) and has(pixels, (104, 146), RED, 1)  # an arrow's head, going south
    assert not has(pixels, (104, 133), RED, 1) and not has(pixels, (80, 110), RED, 2)
    assert has(pixels, (180, 44), PURPLE, 1)


def test_fields_views_and_searches(shot, grid):
    pixels = shot(grid, grid.distance_field([(0, 0)]))
    assert at(pixels, (3, 23))[0] > 240 and at(pixels, (163, 23))[0] < 160 and has(pixels, (60, 40), WALL)
    view = grid.field_of_view((0, 0))
    search = grid.start_search((0, 0), (4, 0), heuristic="zero")
    search.step(4)
    plain = shot(grid)
    for thing, cells in ((view, view), (view.mask, view), (search, search.explored), ([(2, 3)], [(2, 3)])):
        changed = (shot(grid, thing) != plain).any(axis=2)[40:180:40, 20::40]
        assert {(x, y) for y, x in np.argwhere(changed)} == set(cells) != set()


def test_many_cells_are_tinted_like_few(shot):
    grid, mask = pf.Grid.empty(100, 100, cell_size=2), np.zeros((100, 100), bool)
    mask[10:90, 20:80] = True
    many, few = shot(grid, mask), shot(grid, [(x, y) for x in range(48, 53) for y in range(48, 53)])
    assert has(many, (100, 100), at(few, (100, 100))) and has(many, (42, 22), at(few, (100, 100)))
    assert has(many, (37, 22), FLOOR) and not has(many, (100, 100), FLOOR)


def test_a_mesh_covers_the_open_ground(shot, grid):
    mesh = pf.NavMesh(grid, radius=10, walls_only=True)
    pixels = shot(mesh)
    for point in np.random.default_rng(1).integers(0, 20, (60, 2)) * 10 + 5:
        assert has(pixels, point, FLOOR) != mesh.contains(point)


def test_a_mesh_shows_its_links_areas_and_obstacles(shot):
    mesh = pf.NavMesh.from_polygons((0, 0, 200, 200))
    for add in (
        lambda: mesh.add_link((20, 150), (180, 150)),
        lambda: mesh.add_area((20, 20, 40, 40), 3),
        lambda: mesh.add_obstacle((120, 20, 40, 40)),
    ):
        before = np.array(shot(mesh))
        add()
        assert (np.array(shot(mesh)) != before).any()


def test_agents_show_their_states(shot, grid):
    world = pf.World(grid)
    idle, moving, blocked = (world.add_agent((x, 160), speed=1, radius=12) for x in (20, 100, 180))
    moving.navigate_to((100, 40))
    blocked.navigate_to((60, 40))
    world.add_walker((4, 0), speed=100).walk_to((4, 1))
    world.tick(0.1)
    pixels = shot(grid, world)
    for agent, color in zip((idle, moving, blocked, *world.walkers), (GRAY, BLUE, RED, GREEN), strict=True):
        assert has(pixels, np.add(agent.position, (-6, 6)), color)
    assert pixels[60, 98:102, 0].min() < FLOOR[0] - 50  # its way ahead


def test_labels_stay_text(render):
    assert render(lambda drawer: drawer.label((100, 100), "$\\nope^{$\0\n"))[70:100].min() < 100


def test_shapes_far_off_the_screen(render):
    pixels = render(lambda drawer: drawer.path([(-1e6, 100.2), (1e6, 100.2), (1e6, 1e6)]))
    assert has(pixels, (100, 100), BLUE)


def test_a_huge_polygon_is_cut_to_the_view():
    canvas = Recorder()
    pf.Drawer(canvas).mesh(pf.NavMesh.from_convex([[(-1e9, -1e9), (1e9, 1e9), (-1e9, 1e9)]]))
    corners = {tuple(corner) for corner in canvas.calls[0][0][0].round(3).tolist()}
    assert corners == {(-16, -16), (496, 496), (-16, 496)}


class Recorder(pf.Canvas):
    view = (0, 0, 640, 480)

    def __init__(self):
        self.calls = []

    def record(self, *arguments):
        self.calls.append(arguments)

    image = polygons = lines = discs = text = record


def test_only_what_is_in_view_is_drawn():
    canvas, grid = Recorder(), pf.Grid.empty(1000, 1000, cell_size=32)
    world = pf.World(grid)
    world.add_agent((16, 16), speed=1)
    drawer = pf.Drawer(canvas, offset=(-3210, -3210))
    drawer.draw(grid, world, grid.cell_path((0, 0), (999, 0)))
    [(pixels, box)] = canvas.calls
    assert pixels.shape == (16, 21, 4) and box == (-10, -10, 662, 502)
    drawer.offset = 1e9, 0
    drawer.draw(grid, grid.distance_field([(0, 0)], max_cost=1), pf.HexGrid.empty(3, 3))
    assert len(canvas.calls) == 1


def test_a_label_is_the_state_of_the_brain():
    canvas, world = Recorder(), pf.World()
    world.add_agent((50, 50), speed=1, brain=pf.Chart(pf.State("patrol")))
    world.add_agent((90, 50), speed=1)
    pf.Drawer(canvas).draw(world)
    assert [call[1] for call in canvas.calls[-2:]] == ["patrol", "idle"]


def test_a_picture_frames_anything(grid, tmp_path):
    up, down = pf.Picture(grid, size=100, y_up=True).pixels, pf.Picture(grid, size=100).pixels
    assert down.shape == (80, 100, 3) and (up == down[::-1]).all()
    assert (pf.Picture(pf.World(grid), size=100).pixels == down).all()
    assert pf.Picture(pf.Grid.empty(5000, 1)).pixels.shape == (1, 800, 3)
    alone = pf.Path([(1e14, 2)]), pf.Path(), pf.World(), grid.distance_field([]), grid.field_of_view((0, 0))
    for thing in (*alone, pf.HexGrid.empty(200, 200), pf.NavMesh(pf.Grid([[0]]))):
        assert max(pf.Picture(thing, size=64).pixels.shape) == 64
    pf.Picture(grid, size=100).save(tmp_path / "a.png")
    assert (np.array(images.open(tmp_path / "a.png")) == down).all()


def test_notebooks_get_pictures_or_fall_back_to_text(grid, monkeypatch):
    for thing in (grid, pf.HexGrid.empty(2, 2), grid.cell_path((0, 0), (4, 0)), pf.Picture(grid)):
        assert images.open(io.BytesIO(thing._repr_png_())).format == "PNG"
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    assert grid._repr_png_() is None


@pytest.mark.parametrize(
    "misuse",
    [
        lambda drawer: pf.Drawer("screen"),
        lambda drawer: pf.Drawer(Recorder(), scale=0),
        lambda drawer: pf.Drawer(Recorder(), offset=(np.nan, 0)),
        lambda drawer: pf.Drawer(Recorder(), opacity=2),
        lambda drawer: pf.Picture(),
        lambda drawer: pf.Picture(pf.Path(), size=10**6),
        lambda drawer: pf.Picture(pf.Path()).save(None),
        lambda drawer: drawer.draw(None),
        lambda drawer: drawer.draw("grid"),
        lambda drawer: drawer.draw((1, 2)),
        lambda drawer: drawer.draw([(0.5, 1)]),
        lambda drawer: drawer.grid([[1]]),
        lambda drawer: drawer.agents([3]),
        lambda drawer: drawer.path([(0, np.inf)]),
        lambda drawer: drawer.path([(0, 0)], color="teal"),
        lambda drawer: drawer.cells([(0, 0)], color=(0.5, 0, 0)),
        lambda drawer: pf.as_text("..."),
        lambda drawer: pf.as_text(pf.Grid([[1]]), ([(0, 0)], "two")),
    ],
)
def test_misuse(misuse):
    with pytest.raises(pf.PathfindError):
        misuse(pf.Drawer(Recorder()))


def test_text():
    grid = pf.Grid.from_text("..#..\n.....", cell_size=10, origin=(-50, 0))
    world = pf.World(grid)
    world.add_agent((-45, 5), speed=1)
    for path in (grid.cell_path((0, 1), (4, 1)), grid.path((-45, 15), (-5, 15))):
        assert pf.as_text(grid, path, world, [(3, 0), (9, 9)], ([(4, 0)], "!")) == "@.#+!\nS***G"
    grid.add_link((1, 1), (4, 1), cost=0.1)
    assert pf.as_text(grid, grid.path((-45, 15), (-5, 15))) == "..#..\nS*..G"
    assert pf.as_text(pf.HexGrid.from_text(".#\n.."), [(0, 1)]) == ". #\n + ."


def test_importing_pathfind_loads_no_drawing():
    code = """if True:
        import sys, pathfind as pf
        assert "pathfind.draw" not in sys.modules and not hasattr(pf, "Drawr")
        assert pf.Drawer and not {"PIL", "pygame", "matplotlib", "arcade"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], cwd=Path(pf.__file__).parents[1], check=True)
