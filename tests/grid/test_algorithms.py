"""The searches that take over on certain maps or options, against SciPy's Dijkstra."""

import math
import os
import pickle

import numpy as np
import pytest
from grid_model import STEPS, Model, Solver, random_costs, random_model

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "20")))


def check_slack(grid, solver, start, goal, least, slack):
    path = grid.cell_path(start, goal, slack=slack)
    assert path.found == (least < math.inf)
    if path:
        solver.check(path, start, goal, path.cost)
        assert least * (1 - 1e-6) - 1e-12 <= path.cost <= least * (1 + slack + 1e-6)
    return path


def hex_solver(grid):
    costs = grid.costs
    centers = {(x, y): grid.cell_center((x, y)) for y, x in np.argwhere(costs).tolist()}
    steps = {
        (a, b): costs[b[1], b[0]]
        for a in centers
        for dx, dy in STEPS
        if (b := (a[0] + dx, a[1] + dy)) in centers and math.isclose(math.dist(centers[a], centers[b]), 1)
    }
    links = {(a, b): cost for a, b, cost in grid.links if a in centers and b in centers}
    return Solver(grid.width, grid.height, steps, links), list(centers)


@pytest.mark.parametrize("seed", SEEDS)
def test_jump_points_on_hexagons_stay_cheapest_under_edits(seed):
    rng = np.random.default_rng(seed)
    costs = np.ones([(30, 30), (12, 150), (150, 12), (3, 40), (45, 50)][seed % 5])
    for _ in range(costs.size // 120):
        y, x, w, h = *rng.integers(costs.shape), *rng.choice([1, 1, 2, 9], 2)
        costs[y : y + h, x : x + w] = 0
    grid = pf.HexGrid(costs, layout=["odd-r", "even-r", "odd-q", "even-q"][seed % 4])
    for round_ in range(3):
        if round_ == seed % 7:
            grid.prepare()
        (solver, cells), fresh = hex_solver(grid), pickle.loads(pickle.dumps(grid))
        for i, j in rng.integers(len(cells), size=(20, 2)):
            least = solver.costs_from(cells[i])[cells[j][::-1]]
            for slack in (0, 0.2):
                path = check_slack(grid, solver, cells[i], cells[j], least, slack)
                assert path == fresh.cell_path(cells[i], cells[j], slack=slack)
        for i in rng.integers(len(cells), size=4):
            grid.set_cost(cells[i], rng.choice([0, 0, 0.5, 3]))
        grid.set_blocked((rng.integers(grid.width), rng.integers(grid.height)), False)
        grid.add_link(cells[i], cells[j], cost=round_ + 1, two_way=False)


def test_open_hexagons_take_few_nodes():
    grid = pf.HexGrid.empty(300, 300)
    grid.fill((150, 100, 1, 20), 0)
    assert grid.cell_path((10, 110), (290, 110)).expanded < 50


@pytest.mark.parametrize("seed", SEEDS)
def test_hundreds_of_links(seed):
    rng = np.random.default_rng(seed)
    costs = np.pad(random_costs(rng), ((0, 30), (0, 30)), "wrap")
    model = Model(costs, str(rng.choice(["clear", "never", "always"])), rng.choice([2**0.5, 0.7]))
    prices = [[1], [0, 1], [0.3, 2, 40]][seed % 3]
    for _ in range(450):
        ends = model.random_cell(rng), model.random_cell(rng)
        model.links.append(model.grid.add_link(*ends, cost=rng.choice(prices), two_way=rng.random() < 0.5))
    for _ in range(10):
        model.random_edit(rng)
    extra = {model.random_cell(rng): rng.choice([2, math.inf]) for _ in range(60)}
    grid, solver, dearer = model.grid, model.solver(), model.solver(1, extra)
    for _ in range(25):
        start, goal, other = (model.random_cell(rng) for _ in range(3))
        if not model.is_open(*start):
            continue
        costs = solver.costs_from(start)
        check_slack(grid, solver, start, goal, costs[goal[::-1]], 0.25)
        path = check_slack(grid, solver, start, goal, costs[goal[::-1]], 0)
        search = grid.start_search(start, goal)
        while search.step(40) is None:
            pass
        assert search.path == path
        assert list(grid.cell_path(start, start)) == [start]
        assert grid.cell_path(start, goal, partial=True)[0] == start
        if nearest := grid.cell_path_to_nearest(start, [goal, other]):
            solver.check(nearest, start, nearest[-1], min(costs[goal[::-1]], costs[other[::-1]]))
        if path := grid.cell_path(start, goal, extra=extra):
            dearer.check(path, start, goal, dearer.costs_from(start)[goal[::-1]])


@pytest.mark.parametrize("seed", SEEDS)
def test_slack_keeps_its_promise(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng, 60)
    if seed % 2:
        model.grid.prepare()
    for _ in range(rng.choice([0, 10])):
        model.random_edit(rng)
    solver = model.solver()
    for _ in range(30):
        start, goal = model.random_cell(rng), model.random_cell(rng)
        if model.is_open(*start):
            least = solver.costs_from(start)[goal[::-1]]
            for slack in (0.01, 0.05, 0.3, 5):
                check_slack(model.grid, solver, start, goal, least, slack)


@pytest.mark.parametrize("seed", SEEDS)
def test_costs_in_blocks_where_their_bound_is_tightest(seed):
    rng = np.random.default_rng(seed)
    side, rule = rng.choice([4, 8, 12]), str(rng.choice(["clear", "never", "one_side", "always"]))
    blocks = rng.choice([2, 3, 5, 9, 1e9 if seed % 4 == 0 else 4], (12, 12))
    costs = np.kron(blocks, np.ones((side, side)))[: 42 + seed % 4, :45]
    costs[1:], costs[:, 1:] = np.minimum(costs[1:], costs[:-1]), np.minimum(costs[:, 1:], costs[:, :-1])
    costs *= 1 + 1e-3 * rng.random(costs.shape)
    costs[0, 0] = 1
    model = Model(costs, rule, rng.choice([1, 1.2, 2**0.5, 2]))
    for _ in range(seed % 3 * 5):
        model.random_edit(rng, ("block", "passage"))
    solver = model.solver()
    for _ in range(3):
        start = model.grid.nearest_free_cell(model.random_cell(rng))
        least = solver.costs_from(start)
        for goal in (model.random_cell(rng) for _ in range(25)):
            assert model.grid.cell_path(start, goal).cost == pytest.approx(least[goal[::-1]], rel=1e-8)


def prepared_swells(rng):
    """Ground so smooth that a coarse route comes first, and bounds the search."""
    y, x = np.indices((50, 60)) / 22 + rng.uniform(0, 6, (2, 1, 1))
    rule = rng.choice(["clear", "clear", "never", "one_side", "always"])
    model = Model(4 + np.sin(x + np.sin(y)) + np.cos(y), str(rule), rng.choice([1.2, 2**0.5, 1.9]))
    model.grid.prepare()
    return model


@pytest.mark.parametrize("seed", SEEDS)
def test_smooth_prepared_terrain_under_every_kind_of_edit(seed):
    rng = np.random.default_rng(seed)
    model = prepared_swells(rng)
    for _ in range(3):
        solver, start = model.solver(), model.grid.nearest_free_cell(model.random_cell(rng))
        costs = solver.costs_from(start)
        for goal in (start, *(model.random_cell(rng) for _ in range(15))):
            for slack in (0, 0.004):
                check_slack(model.grid, solver, start, goal, costs[goal[::-1]], slack)
        for _ in range(6):
            model.random_edit(rng, ("block", "passage", "fill") if seed % 2 else ("block", "passage"))
            (x, y), cost = rng.integers(40, size=2).tolist(), rng.uniform(20, 40)
            model.links.append(model.grid.add_link((x, y), (x + 7, y + 3), cost=cost))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sliced_search_of_smooth_prepared_terrain_ends_on_a_walkable_path_despite_edits(seed):
    rng = np.random.default_rng(seed)
    model = prepared_swells(rng)
    search = model.grid.start_search((1, 1), (58, 40))
    while search.step(40) is None:
        model.random_edit(rng, ("block",))
    if search.path:
        model.solver().check(search.path, (1, 1), (58, 40), search.path.cost)
    else:
        assert not model.grid.connected((1, 1), (58, 40))


def test_slack_saves_nodes_in_every_kind_of_query():
    floor = np.random.default_rng(0).random((90, 90)) > 0.15
    floor[:2, :2] = floor[48:52, 87:] = True
    grid, ends = pf.Grid(floor), ((0, 0), (89, 50))
    for search in (
        lambda **options: grid.cell_path(*ends, **options),
        lambda **options: grid.cell_paths(*ends, **options)[0],
        lambda **options: grid.cell_path_to_nearest(*ends, **options),
        lambda **options: grid.start_search(*ends, **options).step(10**6),
        lambda **options: grid.path(*np.add(ends, 0.5), **options),
        lambda **options: grid.paths(*np.add(ends, 0.5), **options)[0],
    ):
        assert 0 < search(slack=0.5).expanded < search().expanded / 2
        for bad in (-0.1, math.nan, math.inf, "3%", None):
            with pytest.raises(pf.PathfindError, match="slack"):
                search(slack=bad)
