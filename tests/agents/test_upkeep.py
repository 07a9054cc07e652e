"""After edits, a world cuts a mesh of polygons again for each size of agent, a few tiles a tick."""

import pickle
import tracemalloc

import numpy as np
import pytest
import shapely

import pathfind as pf
from pathfind.agents.maps._mesh_map import MeshMap

FIELD = (0, 0, 140, 120)
FEW, MANY = [0.35, 0.5, 0.9], np.linspace(0.3, 0.9, 12).tolist()


def building(rng):
    return (*rng.uniform((15, 0), (120, 115)), *rng.uniform(0.5, 4, 2))


def town(rng, count=300):
    mesh = pf.NavMesh.from_polygons(FIELD, radius=0.5)
    return mesh, [mesh.add_obstacle(building(rng)) for _ in range(count)]


def crossing(mesh, radii, speed=10):
    """A world whose agents all have their routes."""
    world = pf.World(mesh)
    for i, radius in enumerate(radii):
        world.add_agent((5, 5 + 9 * i), radius=radius, speed=speed).navigate_to((135, 115 - 9 * i))
    for _ in range(100):
        world.tick(0.001)
    assert not world.stats["waiting"]
    return world


@pytest.mark.parametrize("radii", [FEW, MANY])
@pytest.mark.parametrize("count", [60, 300])
def test_agents_keep_clear_of_bursts_of_buildings_and_every_save_plays_on_alike(count, radii):
    rng = np.random.default_rng(count)
    mesh, _ = town(rng, count)
    worlds, added = [crossing(mesh, radii)], []
    for tick in range(600):
        places = shapely.points(worlds[0].positions)
        for _ in range(0 if tick > 150 else 15 if tick % 30 == 0 else tick % 4 == 0):
            x, y, w, h = box = building(rng)
            if shapely.distance(shape := shapely.box(x, y, x + w, y + h), places).min() > 4:
                added.append(shape)
                for world in worlds:
                    world.nav.add_obstacle(box)
        if tick % 7 == 0:  # which makes the mesh catch up by itself
            mesh.path((5, 5), (9, 9), radius=radii[0])
        if tick % 11 == 1 and tick < 150:
            worlds[1:] = [*worlds[1:][-2:], pickle.loads(pickle.dumps(worlds[0]))]
        for world in worlds:
            world.tick(0.04)
            assert world.positions.tolist() == worlds[0].positions.tolist()
        gaps = shapely.distance(shapely.points(worlds[0].positions)[:, None], added).min(axis=1)
        assert (gaps > 0.999 * np.array(radii)).all()
    assert worlds[0].positions.tolist() == [[135, 115 - 9 * i] for i in range(len(radii))]


def allocated(call):
    """Bytes, which stand for the work of building."""
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def test_the_work_of_a_burst_is_spread_over_the_ticks_in_which_searches_wait():
    rng = np.random.default_rng(0)
    mesh, _ = town(rng)
    world = crossing(mesh, FEW)
    for _ in range(30):
        mesh.add_obstacle(building(rng))
    copy = pickle.loads(pickle.dumps(mesh))
    at_once = allocated(lambda: [copy.path((5, 5), (9, 9), radius=each) for each in FEW])
    for agent in world.agents:
        agent.navigate_to((135, 60))
    world.tick(0.001)
    work = [allocated(lambda: world.tick(0.001)) for _ in range(40) if world.stats["waiting"]]
    assert 6 < len(work) < 40
    assert at_once / 100 < np.median(work) < at_once / 6


@pytest.mark.parametrize("radii", [FEW, MANY])
def test_searches_get_their_turn_however_busy_the_map_is(radii):
    rng = np.random.default_rng(1)
    mesh, handles = town(rng, 100)
    world = crossing(mesh, radii, speed=0.01)
    searches = world.stats["searches"]
    for agent in world.agents:
        agent.navigate_to((135, 60))
    for _ in range(120):
        for _ in range(10):
            handles.pop(0).remove()
            handles.append(mesh.add_obstacle(building(rng)))
        world.tick(0.001)
        if world.stats["searches"] >= searches + len(radii):
            break
    assert world.stats["searches"] >= searches + len(radii)


@pytest.mark.parametrize("radius", [0.35, 0.9])
def test_each_of_a_few_sizes_gets_its_shortest_path(radius):
    mesh, _ = town(np.random.default_rng(2))
    world = pf.World(mesh, node_budget=None)
    agent = world.add_agent((5, 5), radius=radius, speed=1)
    agent.navigate_to((135, 115))
    world.tick(1e-9)
    assert pf.Path(agent.path).length == pytest.approx(mesh.path((5, 5), (135, 115), radius=radius).length)


@pytest.mark.parametrize("seed", range(4))
def test_tiles_that_were_cut_ahead_of_further_edits_change_nothing(seed):
    rng = np.random.default_rng(seed)
    mesh, handles = town(rng, 200)
    view = MeshMap(mesh)
    for _ in range(4):
        for _ in range(12):
            handles.pop(rng.integers(len(handles))).remove()
            handles.append(mesh.add_obstacle(building(rng)))
            handles[rng.integers(len(handles))].move_by(rng.uniform(-1, 1, 2))
            view.cut_ahead((0.5, 0.5, False), rng.integers(20))
        assert mesh.polygons == pickle.loads(pickle.dumps(mesh)).polygons
