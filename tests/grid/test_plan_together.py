"""Joint plans, checked by a validator and by breadth-first search over all configurations."""

import os
import random
import signal
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from real_data import DATA, needs_data

import pathfind as pf

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "60"))


def meet(grid, before, after):
    """Whether any two units share a cell, swap cells or cross in an X."""
    moves = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
    if len(set(after)) < len(after) or any((b, a) in moves for a, b in moves):
        return True
    diagonals = [(a, b) for a, b in moves if abs(a[0] - b[0]) == abs(a[1] - b[1]) == 1]
    middles = {(a[0] + b[0], a[1] + b[1]) for a, b in diagonals}
    return isinstance(grid, pf.Grid) and len(middles) < len(diagonals)


def checked_cost(grid, starts, goals, paths):
    cells = [list(path) for path in paths]
    assert [(each[0], each[-1]) for each in cells] == list(zip(starts, goals, strict=True))
    for path, each in zip(paths, cells, strict=True):
        costs = [grid.costs[a[1], a[0]] if a == b else grid.step_cost(a, b) for a, b in pairwise(each)]
        assert path.found and path.cost == pytest.approx(sum(costs)) and path.cost < np.inf
        assert len(each) == 1 or each[-2] != each[-1]
    steps = [[each[min(time, len(each) - 1)] for each in cells] for time in range(max(map(len, cells)))]
    assert not any(meet(grid, before, after) for before, after in pairwise(steps))
    return sum(path.cost for path in paths)


def has_plan(grid, floor, starts, goals):
    onward = {a: [a, *(b for b in floor if b != a and grid.can_step(a, b))] for a in floor}
    seen, queue = {tuple(starts)}, [tuple(starts)]
    for before in queue:
        for after in product(*(onward[cell] for cell in before)):
            if after not in seen and not meet(grid, before, after):
                seen.add(after)
                queue.append(after)
    return tuple(goals) in seen


def random_problem(seed, shape, walls, count):
    dice, rng = random.Random(seed), np.random.default_rng(seed)
    costs = (rng.random(shape) > walls) * rng.choice([1, 1, 0.5, 7] if seed % 3 == 0 else [1], shape)
    costs[0, :count] = 1
    rule = dice.choice(["never", "never", "clear", "always", None])
    grid = pf.HexGrid(costs) if rule is None else pf.Grid(costs, diagonal=rule)
    floor = [(x, y) for y, x in np.argwhere(costs).tolist()]
    if seed % 4 == 1:
        a, b = dice.choice([(a, b) for a, b in combinations(floor, 2) if abs(a[0] - b[0]) > 1])
        grid.add_link(a, b, cost=dice.choice([0.1, 2]), two_way=dice.random() < 0.5)
    if seed % 5 == 2 and rule is not None:
        grid.set_passage(dice.choice(floor), leave="NE")
    return grid, floor, dice


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_small_puzzle_is_solved_if_and_only_if_it_can_be(seed):
    grid, floor, dice = random_problem(seed, (3, 4), 0.5, 3)
    starts, goals = dice.sample(floor, 3), dice.sample(floor, 3)
    paths = grid.plan_together(starts, goals, effort=0.01 * (seed % 2), seed=seed)
    if has_plan(grid, floor, starts, goals):
        checked_cost(grid, starts, goals, paths)
    else:
        assert [(len(path), path.status) for path in paths] == [(0, "unreachable")] * 3


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_effort_makes_a_plan_cheaper(seed):
    grid, floor, dice = random_problem(seed, (14, 14), 0.08, 3)
    middle = dice.choice(floor[60:100])
    floor = [cell for cell in floor if grid.connected(cell, middle) and grid.connected(middle, cell)]
    starts, goals = dice.sample(floor, 40), dice.sample(floor, 40)
    first, better = (
        checked_cost(grid, starts, goals, grid.plan_together(starts, goals, effort=each)) for each in (0, 0.1)
    )
    assert sum(path.cost for path in grid.cell_paths(starts, goals)) - 1e-6 <= better < first


@pytest.mark.parametrize("seed", range(SEEDS // 6))
def test_one_alone_takes_a_cheapest_way(seed):
    grid, floor, dice = (
        random_problem(seed, (100, 100), 0.2, 3) if seed % 4 != 1 else random_problem(seed, (20, 20), 0.2, 3)
    )
    start, goal = dice.sample(floor, 2)
    assert grid.plan_together([start], [goal])[0].cost == pytest.approx(
        grid.cell_path(start, goal).cost, rel=2e-3
    )


def test_the_seed_alone_decides():
    grid, cells = pf.Grid.empty(8, 8, diagonal="never"), list(product(range(8), range(4)))
    first, again, other = (
        [list(path) for path in grid.plan_together(cells, cells[::-1], effort=0.02, seed=seed)]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_no_plan_says_why():
    grid = pf.Grid.from_text("...#.")
    for starts, goals, status in [
        ([(3, 0), (0, 0)], [(1, 0), (2, 0)], "start_blocked"),
        ([(1, 0), (0, 0)], [(1, 0), (3, 0)], "goal_blocked"),
        ([(1, 0), (0, 0)], [(2, 0), (2, 0)], "goal_blocked"),
        ([(1, 0), (0, 0)], [(1, 0), (4, 0)], "unreachable"),
        ([(1, 0), (0, 0)], [(0, 0), (1, 0)], "unreachable"),
    ]:
        assert [(len(path), path.status) for path in grid.plan_together(starts, goals)] == [(0, status)] * 2
    assert grid.plan_together([], []) == []


def test_a_search_that_cannot_end_reaches_its_limit():
    grid = pf.Grid.empty(40, 32, diagonal="never")
    grid.fill((0, 1, 40, 1), 0)
    crowd = list(product(range(40), range(2, 30)))
    paths = grid.plan_together([(0, 0), (1, 0), *crowd], [(1, 0), (0, 0), *crowd])
    assert {path.status for path in paths} == {"limit"}


@pytest.mark.parametrize(
    ("starts", "goals", "options"),
    [
        ([(0, 0), (0, 0)], [(1, 0), (2, 0)], {}),
        ([(0, 0), (1, 0)], [(1, 0), (2, 0), (0, 0)], {}),
        ([(9, 0)], [(1, 0)], {}),
        ([(0.5, 0)], [(1, 0)], {}),
        ([(0, 0)], [(1, 0)], {"effort": -1}),
        ([(0, 0)], [(1, 0)], {"effort": 1e9}),
        ([(0, 0)], [(1, 0)], {"seed": 0.5}),
    ],
)
def test_misuse(starts, goals, options):
    with pytest.raises(pf.PathfindError):
        pf.Grid.empty(3, 3).plan_together(starts, goals, **options)


def real_map(name):
    rows = (DATA / "mapf" / f"{name}.map").read_text().split()[7:]
    return pf.Grid(np.array([list(row) for row in rows]) == ".", diagonal="never")


@needs_data
@pytest.mark.parametrize(
    ("name", "count"),
    [("tree", 3), ("corners", 4), ("tunnel", 4), ("string", 5), ("loop-chain", 7), ("connector", 6)],
)
def test_the_published_puzzles(name, count):
    """Units are shuffled by legal moves, so there is a plan."""
    grid, dice = real_map(name), random.Random(0)
    floor = [(x, y) for y, x in np.argwhere(grid.costs).tolist()]
    for _ in range(5):
        starts = dice.sample(floor, count)
        goals = list(starts)
        for _ in range(20_000):
            unit, cell = dice.randrange(count), dice.choice(floor)
            if cell not in goals and grid.can_step(goals[unit], cell):
                goals[unit] = cell
        checked_cost(grid, starts, goals, grid.plan_together(starts, goals))


@needs_data
def test_400_on_the_benchmark():
    grid, lines = (
        real_map("random-32-32-20"),
        (DATA / "mapf" / "random-32-32-20.scen").read_text().splitlines(),
    )
    rows = [[int(each) for each in line.split()[4:8]] for line in lines[1:401]]
    starts, goals = [(x, y) for x, y, _, _ in rows], [(x, y) for _, _, x, y in rows]
    least = sum(path.cost for path in grid.cell_paths(starts, goals))
    assert checked_cost(grid, starts, goals, grid.plan_together(starts, goals)) < 2.97 * least


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it edits the grid from a signal's handler")
def test_a_plan_is_for_the_grid_as_an_edit_in_its_course_left_it():
    grid, starts = pf.Grid.empty(30, 30), list(product(range(5), range(30)))
    goals = [(29 - x, 29 - y) for x, y in starts]
    handler = signal.signal(signal.SIGVTALRM, lambda *_: grid.fill((15, 0, 1, 20), 0))
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
        while not grid.is_blocked((15, 0)):
            paths = grid.plan_together(starts, goals, effort=1)
    finally:
        signal.signal(signal.SIGVTALRM, handler)
    checked_cost(grid, starts, goals, paths)
