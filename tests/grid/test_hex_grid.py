"""Hexagons, against their own geometry."""

import math
import pickle

import numpy as np
import pytest
import shapely
from grid_model import Solver

import pathfind as pf

layouts = pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])


@pytest.mark.parametrize(
    ("layout", "neighbors"),
    [
        ("odd-r", {(1, 0), (2, 0), (1, 2), (2, 2), (0, 1), (2, 1)}),
        ("even-r", {(0, 0), (1, 0), (0, 2), (1, 2), (0, 1), (2, 1)}),
        ("odd-q", {(0, 1), (0, 2), (2, 1), (2, 2), (1, 0), (1, 2)}),
        ("even-q", {(0, 0), (0, 1), (2, 0), (2, 1), (1, 0), (1, 2)}),
    ],
)
def test_which_lines_are_pushed(layout, neighbors):
    assert set(pf.HexGrid.empty(3, 3, layout=layout).neighbors((1, 1))) == neighbors


@layouts
@pytest.mark.parametrize("seed", range(4))
def test_paths_fields_and_range_agree_with_scipy(layout, seed):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 1, 1 + seed % 2 * 1.5], (70, 9) if seed < 2 else (12, 70))
    grid = pf.HexGrid(costs, layout=layout)
    if seed == 3:
        grid.prepare()
    centers = {(x, y): grid.cell_center((x, y)) for y, x in np.argwhere(costs).tolist()}
    near = [(a, (a[0] + dx, a[1] + dy)) for a in centers for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    steps = {
        (a, b): costs[b[1], b[0]]
        for a, b in near
        if b in centers and math.isclose(math.dist(centers[a], centers[b]), 1)
    }
    solver, cells = Solver(grid.width, grid.height, steps, {}), list(centers)
    for i, j in rng.integers(len(cells), size=(25, 2)):
        start, goal, expected = cells[i], cells[j], solver.costs_from(cells[i])
        path = grid.cell_path(start, goal, partial=True)
        gaps = [math.dist(centers[cell], centers[goal]) for cell in cells if expected[cell[::-1]] < math.inf]
        assert math.dist(centers[path[-1]], centers[goal]) == pytest.approx(min(gaps))
        solver.check(path, start, path[-1], expected[path[-1][::-1]])
        assert path.length == len(path) - 1
    np.testing.assert_allclose(grid.distance_field(goal).distances, solver.costs_to([goal]))
    assert grid.reachable_cells(start, 5) == {
        cell: expected[cell[::-1]] for cell in cells if expected[cell[::-1]] <= 5
    }


@layouts
@pytest.mark.parametrize(
    "shape", [{"cell_size": 7}, {"cell_size": (14, 12), "side": 6}, {"cell_size": (64, 32), "side": 0}]
)
def test_a_point_lies_in_the_hexagon_of_its_cell(layout, shape):
    grid = pickle.loads(pickle.dumps(pf.HexGrid.empty(6, 5, layout=layout, origin=(-20, 3), **shape)))
    hexagons = {(x, y): shapely.Polygon(grid.cell_corners((x, y))) for x in range(6) for y in range(5)}
    whole = shapely.union_all(list(hexagons.values()))
    assert whole.bounds[:2] == pytest.approx((-20, 3))
    assert whole.area == pytest.approx(30 * hexagons[0, 0].area)
    for point in np.random.default_rng(0).uniform(whole.bounds[:2], whole.bounds[2:], (300, 2)):
        assert hexagons.get(grid.cell_at(point), whole).covers(shapely.Point(point)) == grid.in_bounds(
            grid.cell_at(point)
        )


@layouts
def test_sight_is_symmetric_and_follows_the_geometry(layout):
    walls = np.random.default_rng(7).random((9, 10)) < 0.15
    grid = pf.HexGrid.from_walls(walls, layout=layout)
    solid = shapely.union_all([shapely.Polygon(grid.cell_corners((x, y))) for y, x in np.argwhere(walls)])
    floors = [(x, y) for y, x in np.argwhere(~walls).tolist()]
    views = {cell: grid.field_of_view(cell, 6) for cell in floors}
    for a in floors:
        for b in floors:
            ends = grid.cell_center(a), grid.cell_center(b)
            seen = grid.line_of_sight(*ends)
            assert (b in views[a]) == (a in views[b]) == (seen and grid.distance(a, b) <= 6)
            assert seen or shapely.LineString(ends).distance(solid) < 1e-9


@layouts
def test_a_path_over_open_ground_is_straight(layout):
    grid = pf.HexGrid.empty(40, 40, layout=layout)
    points = [grid.cell_center(cell) for cell in grid.cell_path((2, 3), (35, 22))]
    line = shapely.LineString([points[0], points[-1]])
    assert max(line.distance(shapely.Point(point)) for point in points) <= 0.51
