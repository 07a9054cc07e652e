"""A mesh as agents see it."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

import pathfind as pf
from pathfind.agents.maps._mesh_map import MeshMap
from pathfind.agents.maps.query import Query


def noisy_mesh(rng):
    return pf.NavMesh(pf.Grid(rng.random((70, 70)) > 0.25))


def random_query(rng, radius=0.0, smooth=True):
    start, goal = map(tuple, (rng.integers(70, size=(2, 2)) + 0.5).tolist())
    return Query(start, goal, radius, None, False, smooth, True, None)


@pytest.mark.parametrize("seed", range(6))
def test_a_search_in_slices_or_restored_is_the_whole_search(seed):
    rng = np.random.default_rng(seed)
    view, pauses = MeshMap(noisy_mesh(rng)), 0
    for _ in range(10):
        query = random_query(rng, rng.choice([0, 0.3, 0.5]), smooth=seed % 3 > 0)
        whole, nodes = view.search(query, 10**9)
        search, path, spent = view.start_search(query), None, 0
        while path is None:
            restored = view.start_search(query)
            restored.load(search.save())
            path, used = search.advance(37)
            assert restored.advance(37) == (path, used)
            spent, pauses = spent + used, pauses + 1
        assert path == whole and spent == nodes
    assert pauses > 20


def test_a_search_ends_however_often_the_map_is_edited():
    mesh = noisy_mesh(np.random.default_rng(1))
    search = MeshMap(mesh).start_search(Query((1.5, 1.5), (68.5, 68.5), 0, None, False, True, False, None))
    for turn in range(20):
        mesh.grid.set_blocked((30, 30), turn % 2)
        if (path := search.advance(20)[0]) is not None:
            break
    assert turn > 2 and path == mesh.path((1.5, 1.5), (68.5, 68.5))


@pytest.mark.parametrize("nodes", [40, 1000])
def test_a_first_leg_can_be_walked_and_loses_little(nodes):
    rng = np.random.default_rng(0)
    mesh = noisy_mesh(rng)
    view, excesses = MeshMap(mesh), []
    for query in (random_query(rng, 0.3) for _ in range(60)):
        best = mesh.path(query.start, query.goal, radius=0.3)
        if best and best[0] == query.start and best.length > 10:
            leg, used = view.first_leg(query, nodes)
            assert leg[0] == query.start and len(leg) > 1 and used < 1.2 * nodes + 30
            assert all(mesh.line_of_sight(*step, radius=0.3) for step in pairwise(leg))
            excesses.append((leg.length + mesh.path(leg[-1], query.goal, radius=0.3).length) / best.length)
    assert len(excesses) > 20 and np.mean(excesses) < (1.02 if nodes > 100 else 1.04)


@pytest.mark.parametrize("origin", [0, 5000.3])
@pytest.mark.parametrize("polygons", [False, True])
def test_a_body_that_float32_physics_moves_rounds_a_corner(origin, polygons):
    grid = pf.Grid.from_text("......\n####..\n......", cell_size=32, origin=(origin, origin))
    walls = [(origin, origin + 32, 128, 32)]
    world = pf.World(
        pf.NavMesh.from_polygons((origin, origin, 192, 96), walls) if polygons else pf.NavMesh(grid)
    )
    agent = world.add_agent((origin + 16, origin + 16), speed=100, radius=9.6, avoid=True)
    agent.navigate_to((origin + 16, origin + 80), stop_distance=4, waypoint_radius=8)
    for _ in range(240):
        before = np.float32(agent.position)
        world.tick(1 / 60)
        if agent.state == "arrived":
            break
        agent.position = (before + np.float32(agent.velocity) * np.float32(1 / 60)).tolist()
    assert agent.state == "arrived"


@pytest.mark.parametrize("polygons", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_body_of_any_size_gets_the_outcome_of_its_own_path(seed, polygons):
    rng = np.random.default_rng(seed)
    boxes = np.column_stack([rng.uniform(0, 30, (60, 2)), rng.uniform(0.5, 3, (60, 2))])
    mesh = (
        pf.NavMesh.from_polygons((0, 0, 30, 30), boxes)
        if polygons
        else pf.NavMesh(pf.Grid(rng.random((30, 30)) > 0.15))
    )
    for _ in range(3 * (seed % 2)):
        mesh.add_link(*rng.uniform(0, 30, (2, 2)), cost=5)
    view, excesses = MeshMap(mesh), []
    for _ in range(12):
        radius, size = (
            (rng.uniform(0.1, 0.9), None) if rng.integers(3) else (0, tuple(rng.uniform(0.2, 1.8, 2)))
        )
        for start, goal in rng.uniform(0, 30, (6, 2, 2)).tolist():
            start = mesh.nearest_point(start, radius=radius, size=size)
            best = mesh.path(start, goal, radius=radius, size=size, partial=True)
            path, _ = view.search(Query(start, tuple(goal), radius, size, False, True, True, None), 10**9)
            assert path.status == best.status and path[0] == pytest.approx(start)
            legs = [(path[i - 1], path[i]) for i in range(1, len(path)) if i not in path.jumps]
            assert all(mesh.line_of_sight(*leg, radius=radius, size=size) for leg in legs)
            if best.found:
                assert path[-1] == pytest.approx(best[-1], abs=1e-6)
                excesses.append(path.cost / best.cost)
    assert min(excesses) > 1 - 1e-3 and np.mean(excesses) < 1.01


def test_agents_of_many_sizes_leave_nothing_behind():
    rng = np.random.default_rng(0)
    world = pf.World(noisy_mesh(rng))

    def come_and_go(count):
        for _ in range(count):
            agent = world.add_agent(
                world.nav.nearest_point((1.5, 1.5), radius=0.5), speed=1, radius=rng.uniform(0.2, 0.4)
            )
            agent.navigate_to((40.5, 40.5))
            world.tick(0.01)
            world.remove(agent)

    come_and_go(30)
    tracemalloc.start()
    come_and_go(100)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 1e6


def test_a_query_between_an_edit_and_a_tick_copies_little_of_the_mesh():
    grid = pf.Grid(np.random.default_rng(1).random((1024, 1024)) > 0.01)
    tracemalloc.start()
    try:
        mesh = pf.NavMesh(grid)
        world = pf.World(mesh)
        world.add_agent(mesh.nearest_point((5, 5)), speed=1).navigate_to(mesh.nearest_point((30, 30)))
        world.tick(0.1)
        whole = tracemalloc.get_traced_memory()[0]
        grid.set_blocked((100, 100))
        assert not mesh.contains((100.5, 100.5))
        assert tracemalloc.get_traced_memory()[0] < 1.05 * whole
    finally:
        tracemalloc.stop()
