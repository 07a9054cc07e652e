"""Maps large enough for dead ends, runs and kept jumps to come into play, against SciPy."""

import os
import pickle
import tracemalloc

import numpy as np
import pytest
from grid_model import ROUTES_NEEDED, STEPS
from scipy.ndimage import gaussian_filter, label
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "12")))
WRAPS = (None, "x", None, "xy")
RULES = ("clear", "clear", "never", "one_side", "always")


def graph_of(costs, rule):
    padded = np.pad(costs, 1)
    y, x = np.nonzero(costs)
    parts = []
    for dx, dy in STEPS:
        entered = padded[y + 1 + dy, x + 1 + dx]
        routes = (padded[y + 1, x + 1 + dx] > 0).astype(int) + (padded[y + 1 + dy, x + 1] > 0)
        allowed = (entered > 0) & (routes >= (ROUTES_NEEDED[rule] if dx and dy else 0))
        start = (y * costs.shape[1] + x)[allowed]
        parts.append((entered[allowed] * np.hypot(dx, dy), start, start + dy * costs.shape[1] + dx))
    weights, starts, ends = map(np.concatenate, zip(*parts, strict=True))
    return csr_matrix((weights, (starts, ends)), shape=(costs.size, costs.size))


def check_queries(grid, rule, rng, slack=0):
    """Paths are cheapest and walkable, and the same as those of a copy, which has no caches."""
    graph, fresh = graph_of(grid.costs, rule), pickle.loads(pickle.dumps(grid))
    cells = np.argwhere(grid.costs)[:, ::-1]
    on_seams = cells[(cells % 63 == 0).any(axis=1)]
    for start in (*rng.choice(cells, 2), rng.choice(on_seams)):
        costs = dijkstra(graph, indices=start @ (1, grid.width))
        for goal in (*rng.choice(cells, 10), *rng.choice(on_seams, 3)):
            path, least = grid.cell_path(start, goal, slack=slack), costs[goal @ (1, grid.width)]
            assert least * (1 - 1e-9) <= path.cost <= least * (1 + slack + 1e-6)
            assert path == fresh.cell_path(start, goal, slack=slack)
            if len(path) > 1:
                assert (path[0], path[-1]) == (tuple(start), tuple(goal))
                indices = np.asarray(path) @ (1, grid.width)
                steps = np.asarray(graph[indices[:-1], indices[1:]])
                assert steps.all() and steps.sum() == pytest.approx(path.cost)


def maze(rng, width, loops, side=200):
    """Corridors of a width between walls one cell thick."""
    count = side // (width + 1)
    lattice = graph_of(np.ones((count, count)), "never")
    lattice.data = rng.uniform(1, 2, lattice.nnz)
    rooms = np.array(minimum_spanning_tree(lattice).nonzero())
    rooms = np.hstack([rooms, rng.choice(np.array(lattice.nonzero()), loops, axis=1)])
    plan = np.zeros((2 * count, 2 * count))
    plan[::2, ::2] = plan[(rooms // count).sum(axis=0), (rooms % count).sum(axis=0)] = 1
    sizes = [width, 1] * count
    return np.pad(plan.repeat(sizes, 0).repeat(sizes, 1), rng.integers(4, size=(2, 2)))


def hills(rng, side=150):
    heights = gaussian_filter(rng.normal(size=(side, side)), rng.choice([4, 8]))
    return 1 + 8 * (heights - heights.min()) / np.ptp(heights)


def toggle_cells(grid, rng, count):
    """Half of them lie on or beside a line that two patches share."""
    for i in range(count):
        cell = rng.integers((grid.width, grid.height))
        if i % 2:
            cell[rng.integers(2)] = rng.choice([63, 126]) + rng.integers(-1, 2)
        grid.set_blocked(cell, not grid.is_blocked(cell))


@pytest.mark.parametrize("seed", SEEDS)
def test_mazes_under_edits(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    grid = pf.Grid(maze(rng, [1, 2, 5, 9][seed % 4], rng.choice([0, 3, 10])), diagonal=rule)
    if seed % 3 == 2:
        grid.prepare()
    for edits in (0, 1, 10, 150):
        toggle_cells(grid, rng, edits)
        check_queries(grid, rule, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_open_ground_under_edits(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    grid = pf.Grid(hills(rng) < 6.5, diagonal=rule)
    for edits in (0, 1, 3, 20, 150):
        toggle_cells(grid, rng, edits)
        check_queries(grid, rule, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_patches_of_equal_cost_under_edits(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    grid = pf.Grid(np.ceil(hills(rng) / 3) * (hills(rng) < 7), diagonal=rule)
    if seed % 3 == 2:
        grid.prepare()
    for _ in range(3):
        check_queries(grid, rule, rng)
        goal = rng.choice(np.argwhere(grid.costs))[::-1]
        expected = dijkstra(graph_of(grid.costs, rule).T, indices=goal @ (1, grid.width))
        np.testing.assert_allclose(grid.distance_field(goal).distances.ravel(), expected)
        toggle_cells(grid, rng, 20)
        for x, y, side in rng.integers((120, 120, 20), size=(5, 3)):
            grid.fill((x, y, side + 1, side + 1), rng.integers(1, 4))


@pytest.mark.parametrize("seed", SEEDS)
def test_unprepared_hills_under_edits(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    costs = hills(rng) ** rng.choice([1, 3]) * (hills(rng) < rng.choice([6, 10]))
    grid = pf.Grid(costs[: 146 + seed % 4, : 150 - seed % 3], diagonal=rule)
    for slack in (0, 0, 0.02):
        check_queries(grid, rule, rng, slack)
        toggle_cells(grid, rng, 10)
        for line in rng.choice([31, 32, 33, 64, 95, 96], 2):  # cheap roads, along the edges of tiles
            grid.fill((line, 0, 1, 140) if rng.random() < 0.5 else (0, line, 140, 1), 1)
    for ends in rng.integers(140, size=(5, 2, 2)):
        search = grid.start_search(*ends)
        while search.step(50) is None:
            assert len(search.explored) <= search.expanded
        assert search.path == grid.cell_path(*ends)


def test_unprepared_hills_take_far_fewer_nodes_than_plain_a_star():
    rng = np.random.default_rng(0)
    grid, ends = pf.Grid(hills(rng, 250)), rng.integers(250, size=(20, 2, 2))
    guided, plain = (
        sum(grid.cell_path(*pair, heuristic=name).expanded for pair in ends) for name in (None, "octile")
    )
    assert guided < plain / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_regions_follow_one_cell_at_a_time(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    floor = rng.random((70, 75)) < rng.choice([0.45, 0.6, 0.8])
    grid, corner = pf.Grid(floor, diagonal=rule), rng.choice([0, 25, 56], 2)
    for _ in range(200):
        x, y = corner + rng.integers(14, size=2)
        floor[y, x] ^= True
        grid.set_blocked((x, y), not floor[y, x])
        labels = label(floor, np.ones((3, 3)) if rule == "always" else None)[0]
        for start, goal in corner + rng.integers(14, size=(6, 2, 2)):
            region = labels[tuple(start[::-1])]
            assert grid.connected(start, goal) == (0 < region == labels[tuple(goal[::-1])])
            if region:
                end = grid.cell_path(start, goal, partial=True)[-1]
                gaps = np.argwhere(labels == region)[:, ::-1] - goal
                assert ((end - goal) ** 2).sum() == (gaps**2).sum(axis=1).min()


@pytest.mark.parametrize("seed", SEEDS)
def test_slack_on_prepared_hills(seed):
    rng, rule = np.random.default_rng(seed), RULES[seed % 5]
    grid = pf.Grid(hills(rng) * (hills(rng) < rng.choice([6, 10])), diagonal=rule)
    grid.prepare()
    for slack in (0, 0.002, 0.03, 0.5):
        check_queries(grid, rule, rng, slack)
        toggle_cells(grid, rng, 10)
    for ends in rng.integers(150, size=(5, 2, 2)):
        search = grid.start_search(*ends, slack=0.03)
        while search.step(7) is None:
            pass
        assert search.path == grid.cell_path(*ends, slack=0.03)


def test_a_little_slack_saves_most_nodes_on_prepared_hills():
    rng = np.random.default_rng(0)
    grid, ends = pf.Grid(hills(rng, 250)), rng.integers(250, size=(2, 40, 2))
    grid.prepare()
    exact, loose = (sum(path.expanded for path in grid.cell_paths(*ends, slack=slack)) for slack in (0, 0.05))
    assert loose < exact / 2


def test_a_wide_gate_into_a_dead_end_is_used_once_it_is_dear():
    costs = np.zeros((190, 190))
    costs[5:60, 63] = costs[[5, 59], 62] = costs[5:60, 64:67] = costs[100:] = 1
    grid = pf.Grid(costs)
    assert grid.cell_path((62, 5), (62, 59)).cost == 56
    grid.fill((63, 8, 1, 48), 9)
    assert grid.cell_path((62, 5), (62, 59)).cost == pytest.approx(54 + 2 * 2**0.5)


def test_dead_ends_are_skipped():
    costs = maze(np.random.default_rng(0), 3, 0, 500)
    grid, muddy = pf.Grid(costs), pf.Grid(costs)
    cells = np.argwhere(costs)[:, ::-1]
    muddy.set_cost(cells[0], 2)
    ends = np.random.default_rng(1).choice(cells, (2, 30))
    plain, other = (sum(path.expanded for path in each.cell_paths(*ends)) for each in (grid, muddy))
    assert plain < other / 2


def test_a_sliced_search_in_a_maze_ends_though_every_slice_has_an_edit():
    rng = np.random.default_rng(0)
    costs = maze(rng, 2, 0)
    grid, cells = pf.Grid(np.pad(costs, ((0, 9), (0, 0)))), np.argwhere(costs)[:, ::-1]
    search, least = grid.start_search(cells[0], cells[-1]), grid.cell_path(cells[0], cells[-1]).cost
    while (path := search.step(20)) is None:
        cell = rng.integers(grid.width), grid.height - 1
        grid.set_blocked(cell, not grid.is_blocked(cell))
    assert path.cost == pytest.approx(least)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_field_with_a_small_max_cost_is_the_near_part_of_the_whole(seed):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 0.5, 2], (200, 230), p=rng.dirichlet([1, 3, 1]))
    grid = pf.Grid(costs, wrap=[None, "xy"][seed % 2])
    goals = {(0, 199): 0, (100, 100): 1, (160, 103): 0, (229, 50): 9}
    for x in range(98, 103):
        grid.add_link((x, 101), rng.integers(200, size=2), cost=0.5)
    whole, near = grid.distance_field(goals).distances, grid.distance_field(goals, max_cost=5.001)
    expected = np.where(whole <= 5.001, whole, np.inf)
    np.testing.assert_allclose([[near.distance((x, y)) for x in range(230)] for y in range(200)], expected)
    np.testing.assert_allclose(near.distances, expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_short_queries_of_a_new_size_give_what_they_do_once_the_whole_map_is_eroded(seed):
    rng = np.random.default_rng(seed)
    shape = 8 * rng.integers(66, 72, 2) - 1
    costs = 1.0 * (gaussian_filter(rng.normal(size=shape), 2 + seed % 3) > -0.1 + 0.02 * (seed % 4))
    if seed % 3 == 1:
        costs *= rng.choice([0.5, 1, 3], shape, p=[0.001, 0.998, 0.001] if seed % 2 else None)
    fresh, used = grids = [pf.Grid(costs, diagonal=RULES[seed % 5]) for _ in range(2)]
    middle = rng.choice([0, 200, min(shape) - 40], 2)
    for grid in grids if seed % 6 == 5 else ():
        grid.prepare()
    for step in range(60):
        size, (start, goal, other) = (2 + step // 15, 1 + step // 5 % 3), middle + rng.integers(0, 38, (3, 2))
        for grid in grids:
            grid.set_blocked(other, step % 2)
            if seed % 4 == 3:
                grid.set_passage(other, leave="NE")
            if seed % 4 == 2 and step % 20 == 10:
                grid.add_link(other, (390, 390 - middle[1] // 2))
        used.cell_path((0, 0), (300, 300), size=size)
        used.path((0, 0), (300, 300), size=size)
        options = {"size": size, "partial": step % 4 == 0, "slack": rng.choice([0, 0, 0.03, 2])}
        own = {"extra": {tuple(other): 2}, "adjacent": rng.random() < 0.3}
        own["heuristic"] = rng.choice([None, None, None, "manhattan", "chebyshev", "zero"])
        for ask, more in (pf.Grid.cell_path, own), (pf.Grid.path, {}):
            first, second = (ask(grid, start, goal, **options, **more) for grid in grids)
            assert first == second and first.expanded == second.expanded
        assert fresh.reachable_cells(start, 9, size=size) == used.reachable_cells(start, 9, size=size)


@pytest.mark.parametrize("options", [{}, {"adjacent": True}, {"heuristic": "manhattan"}, {"slack": 0.1}])
@pytest.mark.parametrize("goal", [(1010, 1000), (1012, 1022)])
def test_a_short_query_of_a_new_size_allocates_for_little_of_a_large_map(options, goal):
    grid = pf.Grid.empty(2000, 2000)
    grid.fill((1000, 995, 1, 10), 0)
    tracemalloc.start()
    try:
        assert grid.cell_path((990, 1000), goal, size=2, **options)
        near = len(tracemalloc.take_snapshot().traces)
        assert grid.cell_path((990, 1000), (1100, 1000), size=2)
        assert len(tracemalloc.take_snapshot().traces) > 4 * near  # regions take a block for each patch
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seed", SEEDS)
def test_fleeing_from_a_limited_field_counts_all_beyond_it_as_goals(seed):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 3], (90, 110), p=[0.2, 0.8, 0] if seed % 2 else [0.2, 0.5, 0.3])
    grid = (
        pf.HexGrid(costs) if seed % 6 == 5 else pf.Grid(costs, diagonal=RULES[seed % 5], wrap=WRAPS[seed % 4])
    )
    cells = np.argwhere(costs)[:, ::-1]
    threats = [tuple(cells[3]), *map(tuple, rng.choice(cells, seed % 3))]
    if seed % 3:
        grid.add_link(threats[0], cells[4000], cost=20, two_way=False)
        grid.add_link(cells[6000], threats[1], cost=1, two_way=False)
    threat = grid.distance_field(threats, max_cost=rng.choice([6, 12, 40]))
    away = threat.flee(eagerness=1.5)
    near = np.where(threat.distances < np.inf, threat.distances, np.nan)
    head_starts = np.nan_to_num(1.5 * (np.nanmax(near) - near))
    expected = grid.distance_field({(x, y): head_starts[y, x] for x, y in cells}).distances
    grid.fill((0, 0, 110, 90), 1)  # a field is a snapshot
    assert np.allclose([[away.distance((x, y)) for x in range(110)] for y in range(90)], expected)
    assert np.allclose(away.distances, expected)


def test_fleeing_from_a_limited_field_searches_little_of_a_large_map():
    threat = pf.Grid.empty(1000, 1000).distance_field((500, 500), max_cost=30)
    tracemalloc.start()
    try:
        away = threat.flee()
        assert tracemalloc.get_traced_memory()[1] < 10 * 1000 * 1000  # its arrays, and no queue of every cell
    finally:
        tracemalloc.stop()
    assert away.path((501, 500))[-1] == (530, 500) and away.distance((0, 0)) == 0


def test_slack_behind_new_walls_keeps_its_promise_and_never_doubles_the_nodes():
    rng = np.random.default_rng(0)
    costs = hills(rng, 300)
    costs[50::100] = costs[:, 50::100] = costs.min() / 2
    grid = pf.Grid(costs)
    grid.prepare()
    grid.fill((100, 0, 2, 260), 0)
    grid.fill((200, 40, 2, 260), 0)
    for start, goal in rng.integers(90, size=(4, 2, 2)) + np.array([(0, 0), (210, 210)]):
        exact = grid.cell_path(start, goal)
        for slack in (0.03, 0.1, 0.3):
            path = grid.cell_path(start, goal, slack=slack)
            assert path.cost <= (1 + slack) * exact.cost and 4096 < path.expanded < 2 * exact.expanded
            search = grid.start_search(start, goal, slack=slack)
            while search.step(501) is None:
                pass
            assert search.path == path
