"""Bodies that slide along walls: those that are driven, and those that overshoot their corners."""

import copy
from math import dist, sqrt

import numpy as np
import pytest
import shapely
from agents.scenes import heard, play
from scipy.ndimage import label

import pathfind as pf

KINDS = ["grid", "mesh", "polygons"]
BODIES = [{}, {"acceleration": 900}, {"avoid": True}]


def level(walls, kind, size=16):
    """A map of one of KINDS with square walls, and those walls and the outside as one shape."""
    height, width = walls.shape
    grid = pf.Grid.from_walls(walls, cell_size=size)
    outline = shapely.box(0, 0, width * size, height * size)
    y, x = np.argwhere(walls).T * size
    blocks = list(shapely.box(x, y, x + size, y + size))
    solid = shapely.union_all([*blocks, outline.buffer(99) - outline])
    if kind == "polygons":
        return pf.NavMesh.from_polygons(outline, blocks), solid
    return (grid if kind == "grid" else pf.NavMesh(grid)), solid


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dt", [1 / 60, 0.25, 2])
def test_a_driven_body_slides_along_a_wall_at_any_dt(kind, dt):
    world = pf.World(level(np.zeros((4, 20), bool), kind)[0])
    hero = world.add_agent((20, 20), speed=50, radius=6)
    events = heard(hero)
    hero.drive((50, -50))
    play(world, 2, dt)
    assert hero.position == pytest.approx((20 + 100 / sqrt(2), 6), abs=0.01)
    assert hero.facing == pytest.approx((sqrt(0.5), -sqrt(0.5)))
    assert (hero.state, hero.target, len(hero.path), events) == ("moving", None, 0, [])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("radius", "options"), [(0, {}), (0, BODIES[1]), *((5, options) for options in BODIES)]
)
def test_random_keys_never_get_a_body_into_or_past_a_wall(kind, radius, options):
    random = np.random.default_rng(3)
    walls = random.random((10, 10)) < 0.35
    (nav, solid), regions = level(walls, kind), label(~walls)[0]
    world, cells = pf.World(nav), random.permutation(np.argwhere(~walls))[:8]
    for cell in cells:
        world.add_agent(cell[::-1] * 16 + 8, speed=120, radius=radius, **options)
    inside, starts, furthest = solid.buffer(-1e-4), world.positions, 0
    for _ in range(40):
        for agent in world.agents:
            agent.drive(random.integers(-1, 2, 2) * 120)
        for _ in range(8):
            world.tick(1 / 20)
            assert not shapely.dwithin(inside, shapely.points(world.positions), radius).any()
        for cell, (x, y) in zip(cells, world.positions, strict=True):
            under = [
                (int((y + dy) // 16), int((x + dx) // 16)) for dx in (-1e-8, 1e-8) for dy in (-1e-8, 1e-8)
            ]
            found = {regions[each] for each in under if min(each) >= 0 and max(each) < 10}
            assert found - {0} == {regions[tuple(cell)]}
        furthest = max(furthest, np.abs(world.positions - starts).max())
    assert furthest > 32


@pytest.mark.parametrize("options", BODIES)
def test_driving_is_an_order_like_any_other(options):
    world = pf.World(pf.Grid.empty(40, 5))
    hero = world.add_agent((1, 2), speed=2, radius=0.4, **options)
    hero.chase((30, 2))
    hero.drive((0.5, 0))
    play(world, 2)
    assert hero.position == pytest.approx((2, 2)) and hero.velocity == pytest.approx((0.5, 0))
    hero.drive((9, 0), speed=8)
    twin = copy.deepcopy(world)
    for each in (world, twin):
        play(each, 1)
    assert twin.agents[0].position == hero.position == pytest.approx((10, 2))
    with pytest.raises(pf.PathfindError):
        hero.drive((np.nan, 0))
    hero.drive((0, 0))
    play(world, 1)
    assert (hero.state, hero.velocity) == ("idle", (0, 0))
    hero.drive((1, 1))
    hero.navigate_to((3, 3))
    play(world, 5)
    assert (hero.state, hero.position) == ("arrived", (3, 3))


@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_driven_body_comes_out_of_a_door_that_shuts_on_it(as_mesh):
    grid = pf.Grid.empty(9, 1)
    world = pf.World(pf.NavMesh(grid) if as_mesh else grid)
    hero = world.add_agent((4.2, 0.5), speed=1, radius=0.4)
    hero.drive((1, 0))
    grid.set_blocked((4, 0))
    play(world, 1)
    assert hero.position == pytest.approx((3.6, 0.5))


@pytest.mark.parametrize("kind", ["grid", "mesh"])
@pytest.mark.parametrize("dt", [1 / 144, 1 / 30, 1])
@pytest.mark.parametrize("turned", [False, True])
def test_a_driven_body_slips_into_a_door_that_it_only_just_fits(kind, dt, turned):
    walls = np.zeros((6, 6), bool)
    walls[[0, 1, 3, 4, 5], 3] = True
    world = pf.World(level(walls.T if turned else walls, kind, 32)[0])
    hero = world.add_agent((17, 75) if turned else (75, 17), speed=200, radius=16)
    hero.drive((200, 200))
    play(world, 3, dt)
    assert hero.position == pytest.approx((176, 176))


def test_a_driven_body_in_a_crowd_neither_swerves_nor_walks_through_others():
    world = pf.World()
    hero, post = (
        world.add_agent((x, 0), speed=speed, radius=0.5, avoid=True) for x, speed in [(0, 2), (5, 0)]
    )
    hero.drive((2, 0))
    play(world, 4)
    assert hero.position == pytest.approx((4, 0)) and post.position == (5, 0)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("acceleration", [None, 500])
def test_a_chaser_of_no_size_does_not_seep_through_a_diagonal_wall(kind, acceleration):
    world = pf.World(level(np.eye(4, dtype=bool)[::-1], kind)[0])
    monster = world.add_agent((8, 8), speed=50, acceleration=acceleration)
    for place in [(40, 40), (56, 56), (56, 24), (40, 56)]:
        monster.chase(place)
        play(world, 3, 1 / 60)
        assert monster.state == "blocked" and 63 < sum(monster.position) < 64


@pytest.mark.parametrize("dt", [1 / 60, 0.1])
@pytest.mark.parametrize("radius", [0, 3.2, 6.4])
def test_accelerating_bodies_do_not_catch_on_rounded_corners(radius, dt):
    random = np.random.default_rng(5)
    walls = random.random((16, 16)) < 0.25
    regions = label(~walls)[0]
    places = random.permutation(np.argwhere(regions == np.bincount(regions[~walls]).argmax())) * 16 + 8
    world = pf.World(level(walls, "polygons")[0])
    for start, goal in zip(places[:150, ::-1], places[::-1, ::-1], strict=False):
        agent = world.add_agent(start, speed=random.uniform(64, 128), radius=radius, acceleration=480)
        agent.navigate_to(goal)
    play(world, 20, dt)
    assert all(agent.state == "arrived" for agent in world.agents)
    assert max(dist(agent.position, agent.target) for agent in world.agents) < 1e-3  # one may coast a hair


def test_what_counts_as_nearby_on_polygons_is_a_share_of_the_whole_map():
    walls = np.random.default_rng(1).random((30, 40)) < 0.1
    walls[[0, -1]] = walls[:, [0, -1]] = False
    assert pf.World(level(walls, "polygons", 1)[0])._agents.maps.usual.unit == pytest.approx(0.5)


@pytest.mark.parametrize("radius", [0, 0.2])
def test_accelerating_bodies_get_round_sharp_corners_in_long_ticks(radius):
    random = np.random.default_rng(0)
    centres = random.uniform(0, 30, (40, 1, 2))
    rocks = shapely.convex_hull(shapely.multipoints(centres + random.normal(0, 1.3, (40, 3, 2))))
    mesh = pf.NavMesh.from_polygons(shapely.box(0, 0, 30, 30), list(rocks), radius=radius)
    world = pf.World(mesh, node_budget=None)
    for start, goal in random.uniform(0, 30, (1000, 2, 2)):
        if mesh.contains(start) and mesh.path(start, goal):
            world.add_agent(start, speed=4, acceleration=40).navigate_to(goal)
    play(world, 30, 0.3)
    assert {agent.state for agent in world.agents} == {"arrived"}
