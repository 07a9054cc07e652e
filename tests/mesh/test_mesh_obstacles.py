"""Obstacles that come, move and go on meshes of polygons."""

import os
import pickle
from itertools import pairwise

import numpy as np
import pytest
import shapely
from mesh_oracle import PolygonOracle, has_pinch, random_level

import pathfind as pf

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "24"))


def random_shape(rng, style):
    """Corners in any order, which touch and line up in the first styles."""
    if rng.integers(3) == 0:
        (x, y), (w, h) = rng.integers(0, 20, 2), rng.integers(1, 5, 2)
        points = np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], float)
    else:
        points = rng.uniform(0, 20, 2) + rng.uniform(-3, 3, (rng.integers(3, 6), 2))
    if style == "lattice":
        return np.round(points)
    if style == "nearly in line":
        return np.round(points) + rng.choice([0, 1e-13, 1e-10, 1e-7], points.shape)
    return points


@pytest.mark.parametrize("style", ["lattice", "nearly in line", "any"])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_edits_give_the_paths_of_a_new_mesh(seed, style):
    rng = np.random.default_rng(seed)
    outline, fixed, _ = random_level(rng, on_lattice=style != "any")
    shift, radius = rng.choice([0, 0, 1e5]), rng.choice([0, 0, 0.37])
    outline, fixed = np.add(outline, shift), [each + shift for each in fixed]
    mesh, handles = pf.NavMesh.from_polygons(outline, fixed, radius=radius), []
    for turn in range(6):
        for _ in range(rng.integers(1, 5)):
            shape = random_shape(rng, style) + shift
            if handles and rng.integers(3) == 0:
                handles.pop(rng.integers(len(handles))).remove()
            elif handles and rng.integers(2):
                handles[rng.integers(len(handles))].shape = shape
            else:
                handles.append(mesh.add_obstacle(shape))
        if turn == seed % 8:
            mesh.prepare()
        shapes = [*fixed, *(each.shape for each in handles)]
        walls = shapely.make_valid(
            [shapely.Polygon(each) for each in shapes], method="structure", keep_collapsed=False
        )
        ground = shapely.Polygon(outline).difference(shapely.union_all(walls))
        points = [each for each in rng.uniform(0, 20, (9, 2)) + shift if mesh.contains(each)]
        ends = (
            np.repeat(points, len(points), 0).reshape(-1, 2),
            np.tile(points, (len(points), 1)).reshape(-1, 2),
        )
        paths = mesh.paths(*ends)
        lengths = np.array([path.length if path else np.inf for path in paths])
        lines = [shapely.LineString(path) for path in paths if len(path) > 1]
        cores = shapely.union_all(shapely.buffer(walls, -3e-6))  # a needle thinner than rounding is no wall
        assert cores.is_empty or (cores.distance(lines) > max(radius - 1e-5, 0)).all()
        assert all(mesh.line_of_sight(*leg) for path in paths for leg in pairwise(path))
        assert pickle.loads(pickle.dumps(mesh)).paths(*ends) == paths
        if style == "lattice" or not has_pinch(ground):
            fresh = pf.NavMesh.from_polygons(outline, shapes, radius=radius).paths(*ends)
            assert lengths == pytest.approx([path.length if path else np.inf for path in fresh], abs=1e-4)
        if points and not (radius or shift or has_pinch(ground)):
            assert lengths == pytest.approx(PolygonOracle(ground).lengths(points).ravel(), abs=1e-5)


def test_an_edited_mesh_is_the_same_as_one_made_at_once():
    rng = np.random.default_rng(0)
    mesh = pf.NavMesh.from_polygons((0, 0, 100, 100), radius=0.7)
    boxes = [mesh.add_obstacle((*rng.uniform(0, 100, 2), 3, 2)) for _ in range(150)]
    for _ in range(40):
        boxes[rng.integers(150)].move_by(rng.uniform(-5, 5, 2))
        mesh.path((0, 0), (100, 100))
    assert pickle.loads(pickle.dumps(mesh)).polygons == mesh.polygons


def test_a_prepared_mesh_stays_right_after_edits():
    rng = np.random.default_rng(0)
    boxes = np.column_stack([rng.uniform(0, 100, (150, 2)), rng.uniform(1, 8, (150, 2))])
    prepared, plain = meshes = [pf.NavMesh.from_polygons((0, 0, 100, 100), boxes[10:]) for _ in range(2)]
    handles = [[mesh.add_obstacle(box) for mesh in meshes] for box in boxes[:10]]
    prepared.prepare()
    ends = rng.uniform(0, 100, (2, 100, 2))
    for pair in handles[:4]:
        for handle in pair:
            handle.move_by((7, 3))
        fast, slow = prepared.paths(*ends), plain.paths(*ends)
        assert [path.length for path in fast] == pytest.approx([path.length for path in slow])


def test_a_door():
    mesh = pf.NavMesh.from_convex([[(0, 0), (10, 0), (10, 2), (0, 2)]])
    door, ends = mesh.add_obstacle((4, 0, 1, 2)), ((1, 1), (9, 1))
    assert mesh.path(*ends).status == "unreachable" and not mesh.contains((4.5, 1))
    door.move_by((0, 0.5))
    assert list(mesh.path(*ends)) == [(1, 1), (4, 0.5), (5, 0.5), (9, 1)]
    assert mesh.path(*ends, radius=0.25) and not mesh.path(*ends, radius=0.251)
    copy, copied_door = pickle.loads(pickle.dumps((mesh, door)))
    copied_door.move_to((4.5, 1))
    assert not copy.path(*ends)
    with pytest.raises(pf.PathfindError):
        door.shape = [(0, 0), (1, 1)]
    door.remove()
    assert door.removed and len(mesh.path(*ends)) == 2 and mesh.polygon_at((4.5, 1)) == 0
    with pytest.raises(pf.StateError):
        door.move_by((1, 0))


def test_an_obstacle_on_a_grids_mesh_blocks_cells():
    mesh = pf.NavMesh(pf.Grid(np.ones((1, 5))))
    door = mesh.add_obstacle(pf.Circle((2.5, 0.5), 0.2))
    assert not mesh.path((0.5, 0.5), (4.5, 0.5))
    door.remove()
    assert mesh.path((0.5, 0.5), (4.5, 0.5))


@pytest.mark.parametrize("offset", [0, 100])
def test_a_row_of_float32_boxes_leaves_no_crack(offset):
    boxes = np.array([(offset + i * 0.1, 1, 0.1, 0.1) for i in range(30)], np.float32)
    mesh = pf.NavMesh.from_polygons((offset, 0, 3, 2))
    for box in boxes:
        mesh.add_obstacle(box)
    for each in mesh, pf.NavMesh.from_polygons((offset, 0, 3, 2), boxes):
        assert each.path((offset + 1, 0.5), (offset + 2, 1.5)).status == "unreachable"


def test_an_agent_turns_back_from_a_door_that_shuts():
    mesh = pf.NavMesh.from_polygons((0, 0, 20, 10), [(9, 2, 2, 6)])
    world = pf.World(mesh)
    agent = world.add_agent((1, 1), speed=5, radius=0.45)
    agent.navigate_to((19, 1))
    world.tick(0.5)
    mesh.add_obstacle((9, 0, 2, 2))
    for _ in range(80):
        world.tick(0.1)
        assert mesh.contains(agent.position, radius=0.45)
    assert agent.position == (19, 1)


# On the listed seeds, a wall once had a tiny jog where it crossed from one tile to the next.
@pytest.mark.parametrize("seed", [*range(4), 8, 194, 240, 376, 464])
def test_paths_from_points_on_walls_are_the_same_both_ways_and_when_prepared(seed):
    rng = np.random.default_rng(seed)
    side, radius = int(rng.integers(20, 70)), rng.choice([0, 0.3, 0.5, 1.0])
    walls = [rng.uniform(0, side, 2) + rng.uniform(-5, 5, (3, 2)) for _ in range(side // 2)]
    mesh = pf.NavMesh.from_polygons((0, 0, side, side), walls, radius=radius)
    inside = [walls[i].mean(axis=0) + rng.normal(size=2) / 2 for i in rng.integers(len(walls), size=600)]
    ends = [mesh.nearest_point(each) for each in inside]
    there = [path.cost for path in mesh.paths(ends[:-1], ends[1:])]
    assert [path.cost for path in mesh.paths(ends[1:], ends[:-1])] == pytest.approx(there, abs=1e-6)
    mesh.prepare()
    assert [path.cost for path in mesh.paths(ends[:-1], ends[1:])] == pytest.approx(there, abs=1e-6)
