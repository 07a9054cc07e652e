"""Every option of `cell_path` at once, and stepped searches under edits, against SciPy's Dijkstra."""

import math

import numpy as np
import pytest
from grid_model import Solver, random_model


def forbid_some(a, b):
    return hash((a, b)) % 5 != 0


def price_at_random(a, b):
    return (0, 0.01, 1, 3)[hash((b, a)) % 4]


def solver_for(model, size, extra, can_step, step_cost):
    def toll(x, y):
        return max(extra.get((x + i, y + j), 0) for i in range(size) for j in range(size))

    steps, jumps = model.edges(size)
    if step_cost:
        steps = {pair: step_cost(*pair) for pair in steps}
    tables = (
        {pair: cost + toll(*pair[1]) for pair, cost in table.items() if not can_step or can_step(*pair)}
        for table in (steps, jumps)
    )
    return Solver(model.width, model.height, *tables)


def places_beside(model, size, start, goal):
    def hand(place):
        return tuple(min(max(aim, low), low + size - 1) for aim, low in zip(goal, place, strict=True))

    if hand(start) == goal:
        return [start]
    return [
        place
        for place in np.ndindex(model.width, model.height)
        if 0 < math.dist(hand(place), goal) < 2
        and model.fits(*place, size)
        and model.allows(hand(place), goal)
    ]


@pytest.mark.parametrize("seed", range(80))
def test_any_mix_of_options(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng, 15)
    for _ in range(rng.choice([0, 4, 20])):
        model.random_edit(rng)
    if seed % 4 == 0:
        model.grid.prepare()
    size = int(rng.choice([1, 1, 2, 3]))
    rules = {
        "extra": {
            model.random_cell(rng): rng.choice([0.5, 4, math.inf]) for _ in range(rng.choice([0, 3, 12]))
        },
        "can_step": forbid_some if rng.random() < 0.4 else None,
        "step_cost": price_at_random if rng.random() < 0.4 else None,
    }
    solver = solver_for(model, size, **rules)
    for heuristic in (None, None, None, "zero", "manhattan", "euclidean", "octile", "chebyshev"):
        start, goal, adjacent = model.random_cell(rng), model.random_cell(rng), rng.random() < 0.4
        if not model.fits(*start, size):
            continue
        path = model.grid.cell_path(
            start, goal, size=size, adjacent=adjacent, partial=True, heuristic=heuristic, **rules
        )
        costs = solver.costs_from(start)
        reached = [(x, y) for y, x in np.argwhere(costs < math.inf).tolist()]
        ends = set(places_beside(model, size, start, goal) if adjacent else [goal]).intersection(reached)
        assert path.found == bool(ends)
        gap = min(math.dist(cell, goal) for cell in reached)
        ends = ends or {cell for cell in reached if math.dist(cell, goal) < gap + 1e-9}
        assert path[-1] in ends
        least = min(costs[y, x] for x, y in ends)
        solver.check(path, start, path[-1], least if heuristic in (None, "zero") else path.cost)


@pytest.mark.parametrize("seed", range(40))
def test_a_search_stepped_through_edits_fits_the_map_as_it_ends(seed):
    rng = np.random.default_rng(seed)
    model, size = random_model(rng, 15), 1 + seed % 2
    start, goal = model.random_cell(rng), model.random_cell(rng)
    search = model.grid.start_search(
        start, goal, size=size, partial=True, heuristic=None if seed % 3 else "zero"
    )
    while (path := search.step(4)) is None:
        model.random_edit(rng, ("block", "cost", "passage"))
    assert path.status == model.grid.cell_path(start, goal, size=size).status
    if path:
        model.solver(size).check(path, start, path[-1], path.cost)
