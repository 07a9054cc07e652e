"""Random mixes of rules and edits, against SciPy's Dijkstra."""

import math
import os
import pickle

import numpy as np
import pytest
from grid_model import STEPS, Model, random_model

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "60")))


def check_query(model, solver, start, goal, size=1, extra=None, **options):
    path = model.grid.cell_path(start, goal, size=size, extra=extra, **options)
    nearest = model.grid.cell_path(start, goal, size=size, extra=extra, partial=True, **options)
    if not model.fits(*start, size):
        assert (path.status, len(path), nearest.status, len(nearest)) == ("start_blocked", 0) * 2
        return
    costs = solver.costs_from(start)
    if costs[goal[1], goal[0]] < math.inf:
        assert path.found
        assert nearest.found
        solver.check(path, start, goal, costs[goal[1], goal[0]])
        return
    assert not path
    if not extra:
        assert path.status == ("unreachable" if model.fits(*goal, size) else "goal_blocked")
    ys, xs = np.nonzero(costs < math.inf)
    gaps = (xs - goal[0]) ** 2 + (ys - goal[1]) ** 2
    assert (nearest.partial, nearest.status) == (True, path.status)
    assert math.dist(nearest[-1], goal) ** 2 == pytest.approx(gaps.min())
    solver.check(nearest, start, nearest[-1], costs[ys, xs][gaps == gaps.min()].min())


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_stay_cheapest_under_edits(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng)
    kinds = ("block", "fill", "cost", "passage", "link")[: rng.choice([1, 1, 5, 5, 5])]
    for round_ in range(4):
        if round_ == seed % 7:
            model.grid.prepare()
        solver = model.solver()
        for _ in range(12):
            start, goal = model.random_cell(rng), model.random_cell(rng)
            check_query(model, solver, start, goal)
            assert model.grid.connected(start, goal) == model.grid.cell_path(start, goal).found
        check_query(model, solver, start, goal, heuristic="zero")
        check_query(model, solver, start, goal, can_step=lambda a, b: True)
        for _ in range(rng.integers(1, 5)):
            model.random_edit(rng, kinds)


@pytest.mark.parametrize("seed", SEEDS[::10])
def test_maps_wider_than_a_patch_and_a_first_scan(seed):
    rng = np.random.default_rng(seed)
    costs = np.ones((70, 150) if seed % 20 else (150, 70))
    for _ in range(25):
        x, y, w, h = rng.integers(costs.shape[1]), rng.integers(costs.shape[0]), *rng.choice([1, 2, 9, 90], 2)
        costs[y : y + (h if w < 90 else 1), x : x + w] = 0
    model = Model(costs, str(rng.choice(["clear", "never", "one_side", "always"])))
    for round_ in range(2):
        solver = model.solver()
        for _ in range(40):
            start, goal = model.random_cell(rng), model.random_cell(rng)
            near = min(start[0] + 5, model.width - 1), max(start[1] - 7, 0)
            check_query(model, solver, start, goal)
            check_query(model, solver, start, near)
        if seed % 3 == round_:
            model.grid.prepare()
        for _ in range(25):
            model.random_edit(rng, ("block", "fill") * 3 + ("passage", "link"))


@pytest.mark.parametrize("seed", SEEDS)
def test_big_units_and_extra_costs(seed):
    rng = np.random.default_rng(1000 + seed)
    model = random_model(rng, 26)
    if seed % 3 == 0:
        model.grid.prepare()
    for _ in range(2):
        size = int(rng.choice([1, 1, 2, 3]))
        extra = {
            model.random_cell(rng): rng.choice([0.5, 4, math.inf]) for _ in range(rng.integers(0, 3) * 6)
        }
        solver = model.solver(size, extra)
        for _ in range(10):
            check_query(model, solver, model.random_cell(rng), model.random_cell(rng), size, extra)
        start, limit = model.random_cell(rng), rng.uniform(0, 15)
        costs = solver.costs_from(start) if model.fits(*start, size) else np.full((1, 1), math.inf)
        expected = {(int(x), int(y)): costs[y, x] for y, x in np.argwhere(costs <= limit)}
        assert model.grid.reachable_cells(start, limit, size=size, extra=extra) == pytest.approx(expected)
        for _ in range(rng.integers(6)):
            model.random_edit(rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_fields_nearest_goals_and_adjacent_cells(seed):
    rng = np.random.default_rng(2000 + seed)
    model = random_model(rng, 30)
    if seed % 3 == 0:
        model.grid.prepare()
    for _ in range(rng.choice([0, 3, 12])):
        model.random_edit(rng)
    grid, solver = model.grid, model.solver()
    goals = [model.random_cell(rng) for _ in range(rng.choice([1, 3, 20]))]
    open_goals = [goal for goal in goals if model.is_open(*goal)]
    expected = solver.costs_to(open_goals) if open_goals else np.full(model.costs.shape, math.inf)
    field = grid.distance_field(goals)
    np.testing.assert_allclose(field.distances, expected, rtol=1e-9, atol=1e-12)
    limited = grid.distance_field(goals, max_cost=6.01).distances
    np.testing.assert_allclose(limited, np.where(expected <= 6.01, expected, math.inf), atol=1e-9)
    for _ in range(10):
        start, target = model.random_cell(rng), model.random_cell(rng)
        for path in (field.path(start), grid.cell_path_to_nearest(start, goals)):
            assert path.found == (expected[start[1], start[0]] < math.inf)
            if path:
                assert path[-1] in goals
                solver.check(path, start, path[-1], expected[start[1], start[0]])
        if start == target or not model.is_open(*start):
            continue
        around = [(target[0] + dx, target[1] + dy) for dx, dy in STEPS]
        beside = [cell for cell in around if model.is_open(*cell) and model.allows(cell, target)]
        costs = solver.costs_from(start)
        least = min((costs[y, x] for x, y in beside), default=math.inf)
        path = grid.cell_path(start, target, adjacent=True)
        assert path.found == (least < math.inf)
        if path:
            assert path[-1] in beside
            solver.check(path, start, path[-1], least)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_slices_batches_and_copies_give_the_same_paths(seed):
    rng = np.random.default_rng(3000 + seed)
    model = random_model(rng)
    if seed % 2:
        model.grid.prepare()
    for _ in range(rng.choice([0, 8])):
        model.random_edit(rng)
    starts, goals = ([model.random_cell(rng) for _ in range(300)] for _ in range(2))
    paths = [model.grid.cell_path(*ends) for ends in zip(starts, goals, strict=True)]
    copy = pickle.loads(pickle.dumps(model.grid))
    for grid, workers in ((model.grid, 1), (model.grid, 3), (copy, 2)):
        again = grid.cell_paths(starts, goals, workers=workers)
        assert again == paths
        assert [path.expanded for path in again] == [path.expanded for path in paths]
    for start, goal, path in zip(starts[:20], goals, paths, strict=False):
        search, steps = model.grid.start_search(start, goal), 1
        while search.step(3) is None:
            assert search.expanded <= 3 * steps
            steps += 1
        assert (search.path, search.path.expanded) == (path, path.expanded)


@pytest.mark.parametrize("spread", [(-3, 6), (0, 1e-4), (-100, 100)])
def test_costs_of_any_spread_stay_exact(spread):
    rng = np.random.default_rng(5)
    model = Model(10 ** rng.uniform(*spread, (40, 50)))
    solver = model.solver()
    solver.graph.data = np.array(
        [
            solver.steps[divmod(a, 50)[::-1], divmod(b, 50)[::-1]]
            for a, b in zip(*solver.graph.nonzero(), strict=True)
        ]
    )
    for prepared in (False, True):
        if prepared:
            model.grid.prepare()
        for _ in range(10):
            start, goal = model.random_cell(rng), model.random_cell(rng)
            path = model.grid.cell_path(start, goal)
            assert path.cost == pytest.approx(solver.costs_from(start)[goal[1], goal[0]], rel=1e-6)
            assert path.expanded < 2 * 40 * 50
    np.testing.assert_allclose(
        model.grid.distance_field([goal]).distances, solver.costs_to([goal]), rtol=1e-9
    )


def test_astar_takes_the_options_of_both_grid_and_query():
    assert pf.astar([[1, 0], [1, 1]], (0, 0), (1, 1), diagonal="one_side", heuristic="zero").cost == 2**0.5


def test_the_cost_is_that_of_the_straightened_path():
    grid = pf.Grid.from_text([".....", "...#.", "...#.", ".#.#."])
    path = grid.cell_path(
        (0, 0), (4, 1), heuristic="manhattan", step_cost=lambda a, b: grid.step_cost(a, b) / 2
    )
    assert (path.length, path.cost) == pytest.approx((5, 2.5))
