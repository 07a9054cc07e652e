"""Work that grows with the map is spread over ticks, and a restored world still plays on alike."""

import math
import pickle
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import pathfind as pf


def walled(side):
    grid = pf.Grid.empty(side, side)
    grid.fill((20, 0, 1, 40), 0)
    return grid


def play(world, ticks):
    for _ in range(ticks):
        world.tick(0.1)
    return [agent.position for agent in world.agents]


def play_beside_a_copy(world, seconds):
    copy = pickle.loads(pickle.dumps(world))
    for _ in range(seconds):
        positions = play(world, 10)
        assert play(copy, 10) == positions
    return positions


@pytest.mark.parametrize("saved_after", [2, 4])
def test_a_clearance_map_made_in_slices_follows_edits(saved_after):
    grid = walled(1100)
    world = pf.World(grid)
    for y, radius in ((10, 0.9), (20, 1.4)):
        world.add_agent((10, y), radius=radius, speed=20).navigate_to((30, y))
    assert play(world, 2) != [(10, 10), (10, 20)] and not world.stats["searches"]  # a first step only
    grid.fill((20, 40, 1, 20), 0)  # in rows that are made already,
    grid.fill((0, 700, 1099, 1), 0)  # and in some that are not
    play(world, saved_after - 2)
    assert play_beside_a_copy(world, 8) == [(30, 10), (30, 20)]
    assert grid.path((10, 10), (30, 10), radius=0.9).length > 100
    assert grid.path((10, 10), (30, 800), radius=0.9).status == "unreachable"


def test_an_agent_of_a_new_size_holds_up_nobody_else():
    world = pf.World(walled(1500))
    for y, radius in ((10, 0.9), (20, 0.3)):
        world.add_agent((10, y), radius=radius, speed=20).navigate_to((30, y))
    play(world, 1)
    assert (world.stats["searches"], world.stats["waiting"]) == (1, 1)
    world.agents[0].navigate_to((30, 12))
    play(world, 1)
    assert (world.stats["searches"], world.stats["waiting"]) == (1, 1)
    assert play_beside_a_copy(world, 6) == [(30, 12), (30, 20)]


def large_mesh(kind):
    """A mesh with a wall at x = 20, and a function that adds a box to it."""
    if kind == "grid":
        floor = np.ones((1000, 1000), bool)
        floor[:40, 20] = floor[100::50, 100::30] = False
        grid = pf.Grid(floor)
        grid.fill((310, 310, 15, 30), 3)
        return pf.NavMesh(grid), lambda box: grid.fill(box, 0)
    boxes = [(x, y, 3, 2) for x in range(100, 1000, 40) for y in range(100, 1000, 40)]
    mesh = pf.NavMesh.from_polygons((0, 0, 1000, 1000), [(20, 0, 1, 40), *boxes])
    mesh.add_area((310, 310, 15, 15), cost=3)
    return mesh, mesh.add_obstacle


@pytest.mark.parametrize(("kind", "smooth"), [("grid", True), ("grid", False), ("polygons", True)])
@pytest.mark.parametrize("saved_after", [2, 5])
def test_a_mesh_layer_made_in_slices_follows_edits(kind, smooth, saved_after):
    (mesh, block), (fresh, block_fresh) = large_mesh(kind), large_mesh(kind)
    world = pf.World(mesh)
    for y, radius in ((10, 0.75), (20, 1.4)):
        world.add_agent((10, y), radius=radius, speed=40).navigate_to((30, y), smooth=smooth)
    play(world, 2)
    assert not world.stats["searches"]
    for box in (20, 40, 1, 20), (0, 700, 999, 1):  # in tiles that are made already, and in some that are not
        block(box)
        block_fresh(box)
    play(world, saved_after - 2)
    assert play_beside_a_copy(world, 10) == [(30, 10), (30, 20)]
    for start, goal in np.random.default_rng(0).uniform(0, 1000, (30, 2, 2)):
        assert mesh.path(start, goal, radius=0.75, exact=smooth) == fresh.path(
            start, goal, radius=0.75, exact=smooth
        )


@pytest.mark.parametrize("saved_after", [5, 7, 9])
def test_a_layer_for_a_bodys_very_size_is_made_in_slices_too(saved_after):
    mesh, block = large_mesh("polygons")
    block((20, 41.1, 1, 958.9))  # the one gap is too narrow for the next larger class
    world = pf.World(mesh)
    for radius in (0.1, 0.2, 0.3, 0.4):  # later sizes share layers
        earlier = world.add_agent((10, 10), radius=radius, speed=40)
        earlier.navigate_to((30, 10))
        play(world, 20)
        world.remove(earlier)
    searches = world.stats["searches"]
    world.add_agent((10, 10), radius=0.52, speed=40).navigate_to((30, 10))
    play(world, saved_after)
    assert world.stats["searches"] == searches
    assert play_beside_a_copy(world, 6) == [(30, 10)]


@pytest.fixture
def allocated():
    """A function that gives the most bytes that a call adds, which stand for the work of building."""

    def measure(function, *arguments, **options):
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        function(*arguments, **options)
        return tracemalloc.get_traced_memory()[1] - before

    tracemalloc.start()
    yield measure
    tracemalloc.stop()


def pillared_mesh(kind):
    """It has no costs, and a wall at x = 20."""
    boxes = [(20, 0, 1, 40), *((x, y, 3, 2) for x in range(100, 1400, 30) for y in range(100, 1400, 30))]
    if kind == "polygons":
        return pf.NavMesh.from_polygons((0, 0, 1400, 1400), boxes)
    grid = pf.Grid.empty(1400, 1400)
    for box in boxes:
        grid.fill(box, 0)
    return pf.NavMesh(grid)


def cross_the_wall(world, allocated):
    """Returns the most that a tick allocated."""
    for agent in world.agents:
        agent.navigate_to((40 - agent.position[0], agent.position[1]))
    most = 0
    while any(agent.state != "arrived" for agent in world.agents):
        most = max(most, allocated(world.tick, 0.1))
        assert world.time < 1000
    return most


def settled_world(mesh, radii, allocated):
    """A world that has all its layers, and the bytes that are little beside a layer's."""
    world = pf.World(mesh)
    for i, radius in enumerate(radii):
        world.add_agent((10, 10 + 5 * i), radius=radius, speed=40)
    cross_the_wall(world, allocated)
    return world, allocated(mesh.path, (10, 10), (30, 10), radius=2.1) / 8


@pytest.mark.parametrize("kind", ["grid", "polygons"])
def test_no_tick_covers_the_map_as_costs_come_and_go(kind, allocated):
    mesh = pillared_mesh(kind)
    world, little = settled_world(mesh, [0, 0.75, 1.4], allocated)
    twin = pickle.loads(pickle.dumps(mesh))
    twin.path((10, 10), (30, 10), radius=1.5)
    twin.add_area((600, 600, 8, 8), 3)
    at_once = allocated(twin.path, (10, 10), (30, 10), radius=1.5)  # for one size alone
    for cost in (3, 0.5):
        area = mesh.add_area((600, 600, 8, 8), cost)
        assert cross_the_wall(world, allocated) < at_once
        area.remove()
        assert cross_the_wall(world, allocated) < little


def test_the_costs_of_many_cells_add_slices_and_a_restored_world_waits_as_long():
    def ticks_to_wait(costs):
        world = pf.World(pf.NavMesh(pf.Grid(costs)))
        agent = world.add_agent((10, 10), radius=0.75, speed=1)
        agent.navigate_to((60, 10))
        play(world, 2)
        copy, ticks = pickle.loads(pickle.dumps(world)), 2
        while not agent.path:
            assert play(world, 1) == play(copy, 1)
            ticks += 1
            assert ticks < 30
        assert copy.agents[0].path == agent.path
        return ticks

    costs = np.ones((1024, 1024))
    costs[:40, 20], costs[500, 500] = 0, 2
    few = ticks_to_wait(costs)
    costs[100::32] = 2
    assert ticks_to_wait(costs) >= few + 5


@pytest.mark.parametrize("kind", ["grid", "polygons"])
def test_a_world_adds_nothing_to_a_mesh_without_costs(kind, allocated):
    mesh = pillared_mesh(kind)
    for radius in (0, 2):
        mesh.path((10, 10), (30, 10), radius=radius)
    assert allocated(pf.World, mesh) < allocated(mesh.path, (10, 10), (30, 10), radius=0.75) / 20


@pytest.mark.parametrize("kind", ["grid", "polygons"])
@pytest.mark.parametrize("saved_after", [0, 1, 3, 12])
def test_a_first_area_counts_soon_and_a_restored_world_waits_as_long(kind, saved_after):
    mesh = pillared_mesh(kind)
    world = pf.World(mesh)
    for y, radius in ((50, 0), (60, 0.75)):
        world.add_agent((30, y), radius=radius, speed=5).navigate_to((35, y))
    play(world, 100)
    for agent in world.agents:
        agent.navigate_to((95, agent.position[1]))
    before = play(world, 2)
    mesh.add_area((80, 45, 5, 20), 50)
    for old, new in zip(before, play(world, saved_after), strict=True):
        assert math.dist(old, new) == pytest.approx(saved_after / 2, rel=0.01)  # nobody stops to wait
    world.add_agent((30, 55), radius=0.75, speed=5).navigate_to((95, 55))
    assert play_beside_a_copy(world, 20) == [
        (95, 50),
        (95, 60),
        (95, 55),
    ]  # crossing it would take 50 seconds


@pytest.mark.parametrize("saved_after", [0, 2])
def test_a_paused_search_waits_for_a_first_area(saved_after):
    mesh = pillared_mesh("grid")
    world = pf.World(mesh, node_budget=200)
    agent = world.add_agent((10, 10), speed=40)
    agent.navigate_to((1390, 1010))
    play(world, 2)
    assert world.stats["waiting"]
    mesh.add_area((600, 600, 8, 8), 3)
    nodes = world.stats["nodes"]
    play(world, saved_after)
    assert world.stats["nodes"] == nodes
    assert play_beside_a_copy(world, 60) == [(1390, 1010)]


@pytest.mark.parametrize("kind", ["grid", "polygons"])
def test_a_mesh_whose_costs_were_made_in_slices_is_the_same_as_a_new_one(kind):
    mesh, rng = pillared_mesh(kind), np.random.default_rng(0)
    world = pf.World(mesh)
    world.add_agent((10, 10), radius=0.75, speed=40).navigate_to((30, 10))
    for _ in range(2):
        play(world, 60)
        areas = [mesh.add_area((*rng.uniform(100, 400, 2), 40, 40), cost) for cost in (0.5, 3, 3)]
        for corner in rng.uniform(100, 400, (60, 2)):
            mesh.add_obstacle((*corner, 2, 2))
            play(world, 1)
        ends, fresh = rng.uniform(100, 400, (2, 30, 2)), pickle.loads(pickle.dumps(mesh))
        for radius in (0, 0.75):
            paths, expected = (each.paths(*ends, radius=radius, workers=1) for each in (mesh, fresh))
            assert paths == expected and [p.expanded for p in paths] == [p.expanded for p in expected]
        for area in areas:
            area.remove()


def test_an_edit_under_a_paused_search_copies_no_layer(allocated):
    mesh = pillared_mesh("grid")
    world = pf.World(mesh, node_budget=200)
    agent = world.add_agent((10, 10), radius=0.75, speed=40)
    cross_the_wall(world, allocated)
    little = allocated(mesh.path, (10, 10), (30, 10), radius=2.1) / 8
    agent.navigate_to((1390, 1010))
    play(world, 2)
    assert world.stats["waiting"]
    mesh.add_obstacle((600, 600, 2, 2))
    assert allocated(world.tick, 0.1) < little


@pytest.mark.parametrize("kind", ["grid", "polygons"])
def test_a_layer_that_is_out_of_use_keeps_up_with_edits(kind, allocated):
    mesh = pillared_mesh(kind)
    world, little = settled_world(mesh, [0.75], allocated)
    for x in range(115, 1400, 90):
        for y in range(115, 1400, 90):
            mesh.add_obstacle((x, y, 2, 2))
            world.tick(0.1)
    assert cross_the_wall(world, allocated) < little


def test_a_games_own_queries_displace_no_layer_of_a_world(allocated):
    mesh = pillared_mesh("polygons")
    mesh.add_obstacle((20, 41.1, 1, 1358.9))  # the one gap is too narrow for the next larger class
    world, little = settled_world(mesh, [0.52], allocated)
    for radius in np.linspace(3, 4, 30):
        mesh.path((10, 10), (15, 10), radius=radius)
    assert cross_the_wall(world, allocated) < little


def test_more_very_sizes_than_a_world_keeps_all_get_their_turn():
    mesh, block = large_mesh("polygons")
    block((20, 41.1, 1, 958.9))
    world = pf.World(mesh)
    for i in range(12):
        world.add_agent((10, 10 + i), radius=0.505 + 0.003 * i, speed=40)
    for x in (30, 10):
        for agent in world.agents:
            agent.navigate_to((x, agent.position[1]))
        play(world, 50)
        assert play_beside_a_copy(world, 15) == [(x, 10 + i) for i in range(12)]


@pytest.mark.parametrize("saved_after", [1, 5, 20])
def test_long_scans_count_against_the_budget_whether_or_not_they_were_kept(saved_after):
    grid, rng = pf.Grid.empty(500, 500), np.random.default_rng(saved_after)
    for corner in rng.integers(20, 470, (200, 2)).tolist():
        grid.fill((*corner, 6, 6), 0)
    grid.fill((250, 10, 4, 4), 0.5)
    ends = [((5.5, y), (495.5, 500 - y)) for y in (5.5, 100.5, 300.5)]
    expanded = sum(grid.path(*each).expanded for each in ends)  # the grid keeps these scans; a copy will not
    world = pf.World(grid, node_budget=1000)
    for start, goal in ends:
        world.add_agent(start, speed=40).navigate_to(goal)
    play(world, saved_after)
    copy = pickle.loads(pickle.dumps(world))
    for _ in range(250):
        assert play(world, 1) == play(copy, 1) and world.stats == copy.stats
    assert play(world, 1) == [goal for _, goal in ends] and world.stats["nodes"] > 3 * expanded


def test_a_field_cleared_in_slices_is_restored():
    world = pf.World(walled(1100))
    for i in range(160):
        world.add_agent((1.5 + i % 16, 1.5 + i // 16), speed=1).navigate_to((30, 10))
    play(world, 1)
    copy = pickle.loads(pickle.dumps(world))
    assert play(world, 60) == play(copy, 60)
    assert world.stats["fields"]


def dear_ground():
    grid = pf.Grid(np.random.default_rng(0).uniform(3, 6, (600, 600)))
    grid.set_cost((0, 599), 1)
    return grid


def test_a_long_search_on_a_busy_map_ends_without_a_long_tick():
    grid = dear_ground()
    world = pf.World(grid)
    world.add_agent((1.5, 1.5), speed=1).navigate_to((598.5, 598.5))
    for tick in range(100):
        before = world.stats["nodes"]
        grid.set_blocked((300, 5), tick % 2)
        world.tick(0.01)
        assert world.stats["nodes"] - before < 40_000
        if world.stats["searches"]:
            return
    pytest.fail("The search never ended.")


def busy_mesh(kind):
    rng = np.random.default_rng(0)
    if "clutter" in kind:
        costs = 1.0 * (rng.random((500, 500)) > 0.1)
        costs[:-30, 150] = costs[30:, 350] = 0
        costs[:, 200:300] *= 1 + ("muddy" in kind)
    else:
        costs = np.digitize(gaussian_filter(rng.normal(size=(500, 500)), 8), [0, 0.02]) + 2.0
        costs[100::150] = costs[:, 100::150] = 1
    costs[:8, :8] = costs[-8:, -8:] = 1
    grid = pf.Grid(costs)
    if kind == "links":
        grid.add_link((20, 400), (30, 420), cost=5)
    world = pf.World(pf.NavMesh(grid))
    agent = world.add_agent((1.5, 1.5), speed=1)
    agent.navigate_to((grid.width - 1.5, grid.height - 1.5))
    return grid, world, agent


@pytest.mark.parametrize(
    ("kind", "period"), [("bands", 1), ("bands", 15), ("links", 2), ("clutter", 12), ("muddy clutter", 1)]
)
def test_a_long_search_on_a_busy_mesh_ends_without_a_long_tick_and_plays_on_alike(kind, period):
    games = [busy_mesh(kind)]
    grid, world, agent = games[0]
    for tick in range(250):
        before = world.stats["nodes"]
        if tick == period + 1:
            assert not world.stats["searches"]
            games.append(pickle.loads(pickle.dumps(games[0])))
        for each_grid, each_world, _ in games:
            if tick % period == 0:
                each_grid.set_blocked((300, 5), tick // period % 2)
            each_world.tick(0.01)
        assert world.stats["nodes"] - before < 20_000
        assert list(agent.path) == list(games[-1][2].path)
        if world.stats["searches"]:
            break
    assert len(games) == 2 and agent.path[-1] == (grid.width - 1.5, grid.height - 1.5)
    assert all(world.nav.line_of_sight(a, b) for a, b in pairwise(agent.path)) or kind == "links"


def test_a_walkers_long_search_on_a_busy_map_ends():
    grid = dear_ground()
    world = pf.World(grid)
    walker = world.add_walker((1, 1), speed=100)
    walker.walk_to((598, 598))
    for tick in range(100):
        grid.set_blocked((300, 5), tick % 2)
        world.tick(0.01)
    assert walker.cell != (1, 1)


def test_a_grid_that_refers_to_its_former_agents_world_is_restored():
    left, world = walled(1100), pf.World(walled(50))
    agent = world.add_agent((10, 10), radius=0.9, speed=1)
    agent.navigate_to((30, 10), nav=left)
    play(world, 2)
    world.remove(agent)
    left.world = world
    assert pickle.loads(pickle.dumps(left)).world.time == world.time
