"""Meshes of polygons whose tiles split and join again as obstacles come and go."""

import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

import pathfind as pf

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "8"))
FIELD = (0, 0, 200, 150)


def buildings(rng, count, on_lattice):
    """In a few towns of different sizes, so that large tiles lie beside small ones."""
    towns = rng.integers(3, size=count)
    corners = rng.uniform(0, 150, (3, 2))[towns] + rng.normal(size=(count, 2)) * (4 + 9 * towns[:, None])
    boxes = np.column_stack([corners, rng.uniform(0.6, 3, (count, 2))])
    boxes[::25, 2] *= 20
    return (np.round(boxes) if on_lattice else boxes).tolist()


@pytest.mark.parametrize("radius", [0, 0.37])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_paths_are_those_of_a_new_mesh_as_towns_grow_and_shrink(seed, radius):
    rng = np.random.default_rng(seed)
    fixed = rng.uniform(1, (200, 150, 4, 4), (seed % 3 * 15, 4)).tolist()
    mesh, handles = pf.NavMesh.from_polygons(FIELD, fixed, radius=radius), []
    boxes = buildings(rng, 400, seed % 2)
    for change in (20, 130, -120, 250, -270):
        for _ in range(abs(change)):
            if change > 0:
                handles.append(mesh.add_obstacle(boxes.pop()))
            else:
                handles.pop(rng.integers(len(handles))).remove()
            if rng.random() < 0.1:
                handles[rng.integers(len(handles))].move_by(rng.integers(-9, 9, 2))
            if rng.random() < 0.5:
                mesh.nearest_point((0, 0))
        fresh = pf.NavMesh.from_polygons(FIELD, fixed + [each.shape for each in handles], radius=radius)
        points = rng.uniform(-5, 155, (200, 2))
        gaps = [[np.hypot(*(m.nearest_point(each) - each)) for each in points] for m in (mesh, fresh)]
        assert gaps[0] == pytest.approx(gaps[1], abs=1e-5)
        points = [each for each in points if mesh.contains(each)][:60]
        paths, expected = (each.paths(points[1:], points[:-1], workers=1) for each in (mesh, fresh))
        assert [path.cost for path in paths] == pytest.approx([path.cost for path in expected], abs=1e-4)
        assert all(mesh.line_of_sight(*leg) for path in paths for leg in pairwise(path))


@pytest.mark.parametrize("radius", [0, 0.37])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_nothing_depends_on_the_order_in_which_tiles_were_split(seed, radius):
    """A copy is built at once, and a world builds its layers in steps."""
    rng = np.random.default_rng(seed)
    mesh, handles = pf.NavMesh.from_polygons(FIELD, radius=radius), []
    areas = [
        mesh.add_area(box, rng.choice([0.5, 3]))
        for box in rng.uniform(5, (150, 150, 40, 40), (seed % 2 * 6, 4))
    ]
    for step, box in enumerate(buildings(rng, 300, seed % 4 < 2)):
        handles.append(mesh.add_obstacle(box))
        for _ in range(40 if step % 100 == 70 else 0):
            handles.pop(rng.integers(len(handles))).remove()
        if areas and step % 7 == 0:
            areas[step % 6].move_by((1, 1))
        mesh.path((1, 1), (2, 1))
        if step % 50 == 49:
            copy, ends = pickle.loads(pickle.dumps(mesh)), rng.uniform(0, 150, (2, 15, 2))
            assert copy.polygons == mesh.polygons
            assert list(map(copy.polygon_at, ends[0])) == list(map(mesh.polygon_at, ends[0]))
            paths, expected = (each.paths(*ends, partial=True, workers=1) for each in (mesh, copy))
            assert paths == expected and [p.expanded for p in paths] == [p.expanded for p in expected]


@pytest.mark.parametrize("radius", [0, 0.37])
def test_no_obstacle_renews_more_than_a_few_tiles(radius):
    rng = np.random.default_rng(0)
    mesh, before, renewed = pf.NavMesh.from_polygons(FIELD, radius=radius), [], []
    for x, y in rng.uniform(0, 150, (600, 2)):
        mesh.add_obstacle((x, y, 1, 1))
        after = mesh.portals.segments.reshape(-1, 4) @ np.sqrt([2, 3, 5, 7])  # a number for each
        renewed.append(np.isin(after, before, invert=True).sum())
        before = after
    assert max(renewed) < len(before) / 10


def test_a_heap_of_large_obstacles_splits_few_tiles():
    mesh = pf.NavMesh.from_polygons(FIELD)
    for _ in range(100):
        mesh.add_obstacle((50, 50, 80, 80))
    assert len(mesh.polygons) < 30


@pytest.mark.parametrize("seed", range(2))
def test_agents_cross_a_town_whose_layers_are_built_in_steps(seed):
    rng = np.random.default_rng(seed)
    mesh = pf.NavMesh.from_polygons(FIELD)
    for box in buildings(rng, 600, False):
        mesh.add_obstacle(box)
    world = pf.World(mesh)
    start = mesh.random_point(rng, near=(199, 149), radius=0.5)
    agent = world.add_agent(start, speed=100, radius=0.5)
    agent.navigate_to((199, 149))
    mesh.add_area((0, 0, 90, 90), 2)
    for _ in range(100):
        world.tick(0.1)
    assert agent.position == (199, 149)
    ends = rng.uniform(0, 150, (2, 15, 2))
    assert mesh.paths(*ends, radius=0.5) == pickle.loads(pickle.dumps(mesh)).paths(*ends, radius=0.5)


def test_threads_search_while_another_builds_a_town():
    rng = np.random.default_rng(0)
    mesh, ends = pf.NavMesh.from_polygons(FIELD), rng.uniform(0, 150, (2, 15, 2))
    mesh.add_area((20, 20, 50, 50), 0.5)
    boxes = buildings(rng, 300, False)

    def build():
        handles = [(mesh.add_obstacle(box), mesh.contains(box[:2]))[0] for box in boxes]
        for handle in handles[::2]:
            handle.remove()
            mesh.contains((0, 0))

    def search(radius):
        while not building.done():
            mesh.path(*ends[:, 0], radius=radius)
        return mesh.paths(*ends, radius=radius, workers=1)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            building = pool.submit(build)
            found = list(pool.map(search, [0, 0.3, 0.3]))
    finally:
        sys.setswitchinterval(interval)
    building.result()
    copy = pickle.loads(pickle.dumps(mesh))
    assert found == [copy.paths(*ends, radius=radius) for radius in (0, 0.3, 0.3)]
