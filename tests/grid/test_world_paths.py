"""Paths in world units, checked with shapely."""

import math
import os
from itertools import pairwise

import numpy as np
import pytest
import shapely
from grid_model import Model, random_costs, random_model
from scipy import ndimage

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "40")))


def room_for(walls, size):
    """Where a body's centre may be. It is a hair too big, so that exact fits have some width."""
    ys, xs = np.nonzero(walls)
    (x, y), (height, width) = np.divide(size, 2) - 1e-7, walls.shape
    solid = shapely.union_all(shapely.box(xs - x, ys - y, xs + 1 + x, ys + 1 + y))
    inner = shapely.box(x, y, width - x, height - y)
    return inner.difference(solid) if width > 2 * x and height > 2 * y else shapely.Polygon()


def summed_cost(costs, a, b, samples=4000):
    x, y = np.add(a, np.outer((np.arange(samples) + 0.5) / samples, np.subtract(b, a))).T
    return costs[(y + 1e-9).astype(int), (x + 1e-9).astype(int)].mean() * math.dist(a, b)


def nearest_is_hidden(grid, room, point):
    """Whether a point on free ground has a wall between it and the nearest place with room."""
    if room.is_empty or grid.is_blocked(grid.cell_at(point)):
        return False
    return not grid.line_of_sight(point, shapely.shortest_line(room, shapely.Point(point)).coords[0])


@pytest.mark.parametrize("is_box", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_body_gets_through_whenever_it_can_and_overlaps_no_wall(seed, is_box):
    rng = np.random.default_rng(seed)
    costs = random_costs(rng, 22)
    grid = pf.Grid(costs, diagonal=str(rng.choice(["never", "clear", "always"])))
    radius = float(rng.choice([0.2, 0.5, 0.51, 0.8, 1, 1.3]))
    size = rng.choice([0.3, 1, 1.02, 2, 2.6, 4], 2, replace=False) if is_box else (2 * radius, 2 * radius)
    body = {"size": size} if is_box else {"radius": radius}
    room = room_for(costs == 0, size)
    if rng.random() < 0.3:
        grid.prepare()
    parts = shapely.get_parts(room)
    for _ in range(25):
        start, goal = (tuple(rng.random(2) * costs.shape[::-1]) for _ in range(2))
        path = grid.path(start, goal, **body, partial=True)
        gap = room.distance(shapely.Point(start)) if not room.is_empty else math.inf
        hidden = nearest_is_hidden(grid, room, start)
        assert grid.line_of_sight(start, goal, **body) == room.covers(shapely.LineString([start, goal]))
        if not path:
            assert (path.status, gap > 8 or hidden) == ("start_blocked", True)
            continue
        assert (
            grid.line_of_sight(start, path[0])
            if hidden
            else math.dist(path[0], start) == pytest.approx(gap, abs=1e-5)
        )
        assert gap or path[0] == start
        home = min(parts, key=lambda part: part.distance(shapely.Point(path[0])))
        shift = room.distance(shapely.Point(goal))
        if not nearest_is_hidden(grid, room, goal):
            blocked = grid.is_blocked(grid.cell_at(goal)) or shift > 0.75 * max(size)
            assert (path.status == "goal_blocked") == blocked
        if home.covers(shapely.Point(goal)):
            assert (path.found, path[-1]) == (True, goal)
        elif path.found:
            assert grid.line_of_sight(goal, path[-1]) and math.dist(path[-1], goal) <= 0.75 * max(size) + 1e-6
            assert nearest_is_hidden(grid, room, goal) or math.dist(path[-1], goal) == pytest.approx(
                shift, abs=1e-5
            )
        else:
            assert math.dist(path[-1], goal) == pytest.approx(home.distance(shapely.Point(goal)), abs=1e-5)
        rough = grid.path(start, goal, **body, partial=True, smooth=False)
        assert path.cost <= rough.cost * (1 + 1e-9) + 1e-12
        for each in (path, rough):
            assert all(a != b and home.covers(shapely.LineString([a, b])) for a, b in pairwise(each))
            assert each.length == pytest.approx(sum(math.dist(a, b) for a, b in pairwise(each)))
        assert path.cost == pytest.approx(sum(summed_cost(costs, a, b) for a, b in pairwise(path)), rel=3e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_smoothing_breaks_no_rule(seed):
    rng = np.random.default_rng(500 + seed)
    model = random_model(rng, 20)
    model = Model(model.grid.costs, str(rng.choice(["never", "clear"])))
    for _ in range(25):
        model.random_edit(rng, ("passage",) * 6 + ("link", "cost"))
    grid, steps = model.grid, model.solver().steps
    for _ in range(25):
        cells = model.random_cell(rng), model.random_cell(rng)
        start, goal = np.add(cells, rng.uniform(0.3, 0.7, (2, 2)))
        radius = rng.choice([0, 0.3])
        path = grid.path(start, goal, radius=radius, snap=0)
        assert path.found == grid.connected(*cells)
        assert path.cost <= grid.path(start, goal, radius=radius, snap=0, smooth=False).cost * (1 + 1e-9)
        for i, (a, b) in enumerate(pairwise(path), 1):
            walked = np.linspace(a, b, 1501).astype(int).tolist() if i not in path.jumps else []
            for (ax, ay), (bx, by) in pairwise(walked):
                route = [(ax, ay), (ax, by), (bx, by)]
                other = [(ax, ay), (bx, ay), (bx, by)]
                assert any(all(p == q or (p, q) in steps for p, q in pairwise(way)) for way in (route, other))


def test_open_ground_needs_no_search():
    path = pf.Grid.empty(50, 50, cell_size=0.1, origin=(0.3, 0.7)).path((0.41, 0.93), (4.07, 3.33))
    assert (list(path), path.expanded) == ([(0.41, 0.93), (4.07, 3.33)], 0)
    assert path.cost == path.length == pytest.approx(math.hypot(3.66, 2.4))


def test_mud_is_walked_round_and_a_road_is_taken():
    grid = pf.Grid.empty(21, 9, cell_size=10)
    grid.fill((8, 3, 5, 3), 9)
    path = grid.path((5, 45), (205, 45))
    assert path.cost == pytest.approx(path.length)
    grid.fill((0, 8, 21, 1), 0.1)
    assert grid.path((5, 45), (205, 45)).cost < 110


def test_ends_in_walls():
    grid = pf.Grid.from_text(["###..."] * 3, cell_size=10)
    path = grid.path((5, 15), (55, 15))
    assert (path.found, path[0], grid.is_blocked(grid.cell_at(path[0]))) == (
        True,
        pytest.approx((30, 15)),
        False,
    )
    assert grid.path((5, 15), (55, 15), snap=2).status == "start_blocked"
    assert grid.path((30, 15), (30, 25))[::-1][0] == (30, 25)
    assert grid.path((55, 15), (5, 15)).status == grid.path((55, 15), (1e15, 15)).status == "goal_blocked"
    assert grid.path((55, 15), (5, 12), partial=True)[-1] == pytest.approx((30, 12))
    assert grid.path((35, 15), (1e15, 15), partial=True)[-1][0] == pytest.approx(60)
    assert grid.path((55, 15), (31, 15), radius=4)[-1] == (34, 15)
    assert list(grid.path((44, 15), (44, 15))) == [(44, 15)]


def test_unsmoothed_paths_keep_the_grids_steps():
    grid = pf.Grid.from_text([".#.", "..."], diagonal=False, cell_size=2)
    assert list(grid.path((1, 1), (5, 1), smooth=False)) == [(1, 1), (1, 3), (3, 3), (5, 3), (5, 1)]


def test_a_link_is_a_jump_in_a_world_path():
    grid = pf.Grid.from_text(["...#..."], cell_size=10)
    grid.add_link((2, 0), (4, 0), cost=3)
    path = grid.path((5, 5), (65, 5))
    assert (list(path), path.jumps, path.length, path.cost) == (
        [(5, 5), (25, 5), (45, 5), (65, 5)],
        (2,),
        40,
        70,
    )


def test_smooth_paths_are_nearly_the_shortest():
    rng = np.random.default_rng(4)
    grid = pf.Grid(ndimage.gaussian_filter(rng.random((150, 150)), 3) < 0.515)
    mesh, (starts, goals) = pf.NavMesh(grid), rng.random((2, 200, 2)) * 150
    paths = grid.paths(starts, goals, workers=2, snap=0)
    assert paths == [grid.path(*ends, snap=0) for ends in zip(starts, goals, strict=True)]
    assert np.mean([path.length / mesh.path(path[0], path[-1]).length for path in paths if path]) < 1.025


def test_smooth_path_asks_the_caller():
    wall = shapely.box(2, -9, 3, 0.5)
    points = [(0, 0), (1, 0), (1, 1), (2, 1), (3, 1), (4, 1), (4, 0), (5, 0)]
    path = pf.smooth_path(points, lambda a, b: shapely.LineString([a, b]).intersects(wall))
    assert (path[0], path[-1], len(path) <= 4) == ((0, 0), (5, 0), True)
    assert not shapely.LineString(path).intersects(wall)
    assert list(pf.smooth_path(points, lambda a, b: True)) == points
    assert list(pf.smooth_path(points, lambda a, b: False)) == [(0, 0), (5, 0)]
    assert [len(pf.smooth_path(points[:count], lambda a, b: False)) for count in range(3)] == [0, 1, 2]
