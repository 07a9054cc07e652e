"""Boxes, and the goal rule."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
import shapely
from mesh_oracle import PolygonOracle, cells_of, has_pinch, random_cells, random_level

import pathfind as pf

CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def random_ground(rng, kind):
    """A mesh, and the same ground for shapely."""
    if kind == "polygons":
        outline, obstacles, ground = random_level(rng, on_lattice=rng.integers(2))
        return pf.NavMesh.from_polygons(outline, obstacles), ground
    cells = random_cells(rng)
    cells[0, 0] = True
    corners = cells_of(cells)
    return pf.NavMesh(pf.Grid(cells)), shapely.union_all(shapely.box(*corners.T, *(corners + 1).T))


def swept(a, b, half):
    corners = np.concatenate([a[:, None] + CORNERS * half, b[:, None] + CORNERS * half], axis=1)
    return shapely.convex_hull(shapely.multipoints(corners))


def room_for_box(ground, half):
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(ground))]
    return ground.difference(
        shapely.union_all([wall for ring in rings for wall in swept(ring[:-1], ring[1:], half)])
    )


def points_in(rng, area, count):
    points = rng.uniform(area.bounds[:2], area.bounds[2:], (20 * count, 2))
    return points[shapely.contains_xy(area, *points.T)][:count]


@pytest.mark.parametrize("kind", ["grid", "polygons"])
@pytest.mark.parametrize("seed", range(20))
def test_a_box_takes_the_shortest_way_that_it_fits(seed, kind):
    rng = np.random.default_rng(seed)
    mesh, ground = random_ground(rng, kind)
    size = rng.choice([0.3, 0.5, 1, 1, 1.7, 2], 2)
    half = size / 2 - 1e-7
    room = room_for_box(ground, half)
    points = [] if room.is_empty else points_in(rng, room, 6)
    lengths = PolygonOracle(room).lengths(points) if len(points) else []
    for a, row in zip(points, lengths, strict=True):
        for b, length, path in zip(points, row, mesh.paths(a, points, size=size), strict=True):
            assert path.found == (length < np.inf)
            assert not path.found or path.length == pytest.approx(length, abs=1e-4)
            way = np.array(path).reshape(-1, 2)
            assert ground.covers(swept(way[:-1], way[1:], half)).all()
            assert all(mesh.line_of_sight(*leg, size=size) for leg in pairwise(way))
            assert mesh.line_of_sight(a, b, size=size) == ground.covers(swept(a[None], b[None], half)[0])


@pytest.mark.parametrize("origin", [0, 3e6])
def test_a_cow_passes_gaps_of_just_its_size(origin):
    grid = pf.Grid.from_text("......\n......\n#....#\n......\n......", cell_size=16, origin=(origin, origin))
    walls = [(origin + x, origin + 32, 16, 16) for x in (0, 80)]
    for mesh in pf.NavMesh(grid), pf.NavMesh.from_polygons((origin, origin, 96, 80), walls):
        ends = (origin + 32, origin + 8), (origin + 64, origin + 72)
        mesh.prepare(size=(64, 16))
        for each in mesh, pickle.loads(pickle.dumps(mesh)):
            way = np.array(each.path(*ends, size=(64, 16))) - origin
            assert way == pytest.approx(np.array([(32, 8), (48, 24), (48, 56), (64, 72)]), abs=1e-3)
            assert each.path(*ends, size=(64.1, 16)).status == "unreachable"
            assert each.contains(ends[0], size=(64, 16)) and not each.contains(ends[0], size=(16, 64))
            assert each.nearest_point((origin, origin), size=(64, 16)) == pytest.approx(ends[0], abs=1e-3)


@pytest.mark.parametrize("kind", ["grid", "polygons"])
@pytest.mark.parametrize("seed", range(15))
def test_a_goal_moves_to_the_nearest_fit_on_its_side_of_the_wall(seed, kind):
    rng = np.random.default_rng(seed)
    mesh, ground = random_ground(rng, kind)
    size = rng.uniform(0.3, 2.4, 2)
    room, most = room_for_box(ground, size / 2), 0.75 * size.max()
    for goal in points_in(rng, ground, 40):
        path = mesh.path(goal, goal, size=size)
        line = None if room.is_empty else shapely.shortest_line(shapely.Point(goal), room)
        if line is None or line.length > most:
            assert not path
        elif line.length == 0 or ground.covers(line):
            assert path[-1] == pytest.approx(line.coords[1], abs=1e-6)
        elif path and not has_pinch(ground):
            assert ground.buffer(1e-7).covers(shapely.LineString([goal, path[-1]]))


def test_a_goal_does_not_move_across_a_wall():
    mesh = pf.NavMesh(pf.Grid.from_text("......#.#\n" * 5, cell_size=32))
    assert mesh.path((48, 80), (240, 80), radius=24).status == "goal_blocked"
    assert mesh.path((48, 80), (190, 80), radius=24)[-1] == (168, 80)
    thin = pf.NavMesh.from_polygons((0, 0, 10, 10), [(9, 0, 0.1, 10)])
    assert thin.path((2, 5), (9.2, 5), radius=1).status == "goal_blocked"
    assert thin.path((2, 5), (8.9, 9.9), radius=1)[-1] == pytest.approx((8, 9))


def test_max_nodes_may_be_zero():
    grid = pf.Grid.from_text("...\n.#.\n...")
    for nav in grid, pf.NavMesh(grid):
        assert nav.path((0.5, 1.5), (2.5, 1.5), max_nodes=0).status == "limit"
        assert nav.path((0.5, 1.5), (0.5, 1.5), max_nodes=0).found
