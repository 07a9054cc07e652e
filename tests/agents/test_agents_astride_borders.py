"""Agents that lie across the border of grids that touch."""

import pickle
from math import dist

import numpy as np
import pytest
from shapely import box, union_all

import pathfind as pf

DT = 1 / 30
BODIES = [{"radius": 0.8}, {"radius": 1}, {"size": (0.5, 1.6)}, {"radius": 0.8, "avoid": True}]
BODIES += [{"radius": 0.8, "acceleration": 20, "turn_rate": 9}]


def cut_up(cells, side, cell_size=1):
    """Each map is named by its offset."""
    atlas = pf.Atlas()
    for y in range(0, cells.shape[0], side):
        for x in range(0, cells.shape[1], side):
            at = x * cell_size, y * cell_size
            atlas.add_map(at, pf.Grid(cells[y : y + side, x : x + side], cell_size=cell_size), at=at)
    return atlas


def corridor(cell_size=1):
    """Two cells wide, with one on each side of a border."""
    cells = np.zeros((12, 18), bool)
    cells[5:7] = True
    return cut_up(cells, 6, cell_size)


def whole(agent):
    return np.add(agent.map, agent.position)


def walk(world, agent, order, seconds=30):
    trail, end = [whole(agent)], world.time + seconds
    while not order.done and world.time < end:
        world.tick(DT)
        trail.append(whole(agent))
    return np.array(trail)


@pytest.mark.parametrize("options", BODIES)
@pytest.mark.parametrize("goal", [((0, 0), (5, 6)), ((12, 0), (4, 6)), ((12, 6), (4, 0)), ((6, 6), (0, 0))])
def test_a_corridor_along_a_border(options, goal):
    world = pf.World(corridor())
    ogre = world.add_agent(((0, 0), (1.5, 6)), speed=4, **options)
    order = ogre.navigate_to(goal)
    trail = walk(world, ogre, order)
    assert order.result == "arrived" and ogre.map == goal[0] and dist(ogre.position, goal[1]) < 0.05
    assert np.hypot(*np.diff(trail, axis=0).T).max() <= 4 * DT + 1e-6
    assert abs(trail[:, 1] - 6).max() < 0.2 + 1e-6


@pytest.mark.parametrize("radius", [0.3, 0.5, 0.6, 1, 1.3])
@pytest.mark.parametrize("seed", range(4))
def test_it_gets_wherever_it_would_on_one_grid(radius, seed):
    rng = np.random.default_rng(seed)
    cells = rng.random((20, 20)) > 0.03 / radius
    atlas, grid = cut_up(cells, rng.choice([2, 4, 5]).item()), pf.Grid(cells)
    side, walls = atlas[0, 0].width, union_all([box(x, y, x + 1, y + 1) for y, x in np.argwhere(~cells)])
    spots = [at for at in (rng.random((200, 2)) * 20).tolist() if grid.line_of_sight(at, at, radius=radius)]
    for ends in zip(spots[:8], spots[8:16], strict=True):
        start, goal = (((x // side * side, y // side * side), (x % side, y % side)) for x, y in ends)
        world, path = pf.World(atlas), grid.path(*ends, radius=radius)
        ogre = world.add_agent(start, speed=4, radius=radius)
        order = ogre.navigate_to(goal)
        trail = walk(world, ogre, order)
        assert (order.result == "arrived") == path.found
        assert np.hypot(*np.diff(trail, axis=0).T).max() <= 4 * DT + 1e-6
        if path.found:
            assert dist(trail[-1], ends[1]) < 1e-3 and pf.Path(trail).length < 1.2 * path.length + 1
        assert not any(walls.intersects(box(*at - 0.999 * radius, *at + 0.999 * radius)) for at in trail)


@pytest.mark.parametrize("change", ["wall", "removal"])
def test_changes_beyond_the_border_count(change):
    atlas = corridor(16)
    world, south = pf.World(atlas), atlas[0, 96]
    ogre = world.add_agent(((0, 0), (16, 95)), speed=30, radius=13)
    order = ogre.navigate_to((80, 95))
    world.tick(DT)
    south.set_blocked((3, 0)) if change == "wall" else atlas.remove_map((0, 96))
    walk(world, ogre, order)
    assert order.result == "blocked" and ogre.position[0] <= 48 - 13 + 1e-6
    south.set_blocked((3, 0), False) if change == "wall" else atlas.add_map((0, 96), south, at=(0, 96))
    walk(world, ogre, order := ogre.navigate_to((80, 95)))
    assert order.result == "arrived" and ogre.position == pytest.approx((80, 95))


def test_other_orders_and_a_save():
    world = pf.World(corridor())
    cart, idler, prey, ogre = (world.add_agent(((0, 0), (3, 5.9)), speed=3, radius=0.8) for _ in range(4))
    cart.drive((-1, 0)), idler.wander(distance=2, pause=0), prey.navigate_to(((12, 6), (4, 0.1)))
    ogre.chase(prey, stop_distance=1)
    for _ in range(30):
        world.tick(DT)
    copy, seen = pickle.loads(pickle.dumps(world)), set()
    for each in (world, copy):
        each.nav[6, 6].set_cost((3, 0), 2)
        for _ in range(240):
            each.tick(DT)
            seen.add(idler.position)
    assert [each.place for each in copy.agents] == [each.place for each in world.agents]
    assert cart.position == pytest.approx((0.8, 5.9), abs=0.01) and len(seen) > 30
    assert prey.state == ogre.state == "arrived" and dist(whole(ogre), whole(prey)) < 2


def test_a_narrow_one_leaves_a_border_without_a_jump():
    world = pf.World(corridor())
    imp = world.add_agent(((0, 0), (1.5, 5.9)), speed=3, radius=0.45)
    order = imp.drive((1, 0))
    for _ in range(10):
        imp.place = imp.place
        world.tick(DT)
    assert not order.done and imp.position[0] > 1.8 and imp.position[1] == pytest.approx(5.9)


def test_one_who_grows_on_the_way():
    world = pf.World(corridor())
    ogre = world.add_agent(((0, 0), (1.5, 5.5)), speed=4, radius=0.3)
    order = ogre.navigate_to(((12, 0), (4, 5.9)))
    walk(world, ogre, order, 0.3)
    ogre.radius = 0.8
    walk(world, ogre, order)
    assert order.result == "arrived" and ogre.position == pytest.approx((4, 5.9))


def test_stop_distance_at_a_window_over_a_border_is_as_on_one_grid():
    cells = np.ones((8, 16), bool)
    cells[:7, 7] = False
    world, one = pf.World(cut_up(cells, 8)), pf.World(pf.Grid(cells))
    world.nav[0, 0].set_opaque((7, 1), False), one.nav.set_opaque((7, 1), False)
    archer, twin = world.add_agent(((0, 0), (6, 1.5)), speed=4), one.add_agent((6, 1.5), speed=4)
    walk(world, archer, order := archer.navigate_to(((8, 0), (1, 1.5)), stop_distance=4))
    twin.navigate_to((9, 1.5), stop_distance=4)
    for _ in range(300):
        one.tick(DT)
    assert order.result == twin.state == "arrived" and dist(whole(archer), twin.position) < 1e-6


def test_it_keeps_the_links_and_windows_of_its_grid():
    cells = np.ones((8, 16), bool)
    cells[:, 4] = False
    world, kinds = pf.World(cut_up(cells, 8)), []
    world.nav[0, 0].add_link((1, 1), (6, 1), kind="tunnel")
    world.nav[0, 0].set_opaque((4, 5), False)
    ogre = world.add_agent(((0, 0), (2, 5.5)), speed=4, radius=0.6)
    ogre.on("link", lambda event: kinds.append(event.kind))
    order = ogre.navigate_to((6, 5.5))
    world.tick(DT)
    assert ogre.sees_target
    walk(world, ogre, order)
    assert order.result == "arrived" and kinds == ["tunnel"]


@pytest.mark.parametrize("options", BODIES)
@pytest.mark.parametrize("order", ["navigate_to", "drive", "later"])
@pytest.mark.parametrize("name", [(0, 0), (0, 8)])
def test_it_does_not_jump_when_the_map_under_a_part_of_it_goes(options, order, name):
    atlas = cut_up(np.ones((16, 16), bool), 8)
    world = pf.World(atlas)
    ogre = world.add_agent(((0, 0), (2, 7.9)), speed=2, **options)
    ogre.drive((1, 0)) if order == "drive" else order == "later" or ogre.navigate_to((6, 7.9))
    trail = []
    for tick in range(60):
        if tick == 5:
            atlas.remove_map(name)
        if tick == 25 and order == "later":
            ogre.navigate_to((6, 6))
        world.tick(DT)
        trail.append(ogre.plane_position)
    assert np.hypot(*np.diff(trail, axis=0).T).max() <= 2 * DT + 1e-6
    assert trail[-1][0] > 3 and trail[-1][1] <= 7.2 + 1e-6


@pytest.mark.parametrize("velocity", [(4, 0), (-4, 0), (0, 4), (4, 4), (-4, 4)])
def test_its_map_has_the_cell_under_it_when_it_is_exactly_on_a_border(velocity):
    atlas = cut_up(np.ones((24, 24), bool), 8)
    world = pf.World(atlas)
    imp = world.add_agent(((8, 8), (4, 4)), speed=9)
    imp.drive(velocity)
    for _ in range(8):
        world.tick(0.25)
        assert imp.map == tuple(each // 8 * 8 for each in imp.plane_position)


def test_a_goal_on_the_far_edge_of_its_map_is_reached_on_that_map():
    world, links = pf.World(cut_up(np.ones((8, 16), bool), 8)), []
    imp = world.add_agent(((0, 0), (4, 4)), speed=4)
    imp.on("link", links.append), imp.navigate_to((8, 4))
    for _ in range(8):
        world.tick(0.25)
        assert imp.map == (0, 0)
    assert imp.position == (8, 4) and not links
