"""What `prepare()` builds on even ground, against SciPy's Dijkstra."""

import math
import os
import pickle
import tracemalloc

import numpy as np
import pytest
from grid_model import Model
from scipy.sparse import lil_matrix
from scipy.sparse.csgraph import minimum_spanning_tree

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "16")))


def maze(rng, side, loops=0.0):
    """A random spanning tree of the cells with even coordinates, and a share of other gaps."""
    y, x = np.indices((2 * side - 1,) * 2)
    gaps = np.argwhere((x + y) % 2)
    ends = [(cells // 2) @ (side, 1) for cells in (gaps, gaps + 1)]
    graph = lil_matrix((side**2,) * 2)
    graph[ends[0], ends[1]] = 1 + rng.random(len(gaps))
    kept = minimum_spanning_tree(graph)[ends[0], ends[1]].A1 > 0
    floor = (x | y) % 2 == 0
    floor[tuple(gaps[kept | (rng.random(len(gaps)) < loops)].T)] = True
    return floor


def random_model(seed):
    rng = np.random.default_rng(seed)
    if seed % 4 == 0:
        floor = maze(rng, 28, rng.choice([0, 0.05, 0.3]))
    elif seed % 4 == 1:
        floor = np.kron(maze(rng, 14, 0.1), np.ones((2, 3))) * (rng.random((54, 81)) > 0.02)
    else:
        floor = rng.random([(45, 62), (20, 140), (130, 25)][seed % 3]) > rng.uniform(0.08, 0.42)
    diagonal = "never" if seed % 5 == 4 else "clear"
    return rng, Model(floor * rng.choice([1, 0.3]), diagonal, rng.choice([2**0.5, 2**0.5, 1.5, 1.01]))


def check_paths(rng, model, extra=None):
    grid, solver, copy = model.grid, model.solver(1, extra), pickle.loads(pickle.dumps(model.grid))
    cells = [(x, y) for y, x in np.argwhere(~model.blocked).tolist()]
    for first in rng.integers(len(cells), size=6):
        start, costs = cells[first], solver.costs_from(cells[first])
        for goal in [*cells[first : first + 4], *(cells[i] for i in rng.integers(len(cells), size=25))]:
            path = grid.cell_path(start, goal, extra=extra)
            assert path.found == (costs[goal[::-1]] < math.inf)
            assert path == copy.cell_path(start, goal, extra=extra)
            if path:
                solver.check(path, start, goal, costs[goal[::-1]])
            if path and not path.jumps:
                assert path.length == pytest.approx(np.hypot(*np.diff(path, axis=0).T).sum())


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_are_cheapest_before_and_after_edits(seed):
    rng, model = random_model(seed)
    model.grid.prepare()
    check_paths(rng, model)
    check_paths(rng, model, {model.random_cell(rng): 3 for _ in range(20)})
    for y, x in rng.choice(np.argwhere(~model.blocked), 8).tolist():
        model.costs[y, x], model.blocked[y, x] = 4, x % 2
        model.grid.set_cost((x, y), 4)
        model.grid.set_blocked((x, y), x % 2)
    model.random_edit(rng, ["passage"])
    check_paths(rng, model)
    for _ in range(3):
        model.random_edit(rng, [["block", "cost", "fill", "link"][seed // 4 % 4]])
    check_paths(rng, model)


def test_a_new_wall_between_ends_that_saw_each_other():
    floor = np.kron(maze(np.random.default_rng(0), 30), np.ones((3, 3)))
    grid = pf.Grid(floor)
    grid.prepare()
    for y, x in np.argwhere(floor[1::6, 1::6])[::7] * 6 + 1:
        grid.set_blocked((x, y))
        assert grid.cell_path((x - 1, y), (x + 1, y)).cost == 4


def test_a_maze_takes_few_nodes_until_a_wall_is_opened_and_again_once_it_is_shut():
    rng = np.random.default_rng(0)
    floor = maze(rng, 60)
    grid, ends = pf.Grid(floor), 2 * rng.integers(60, size=(2, 50, 2))

    def nodes():
        return sum(path.expanded for path in grid.cell_paths(*ends))

    before = nodes()
    grid.prepare()
    prepared = nodes()
    assert prepared < before / 2
    door = 2 * np.argmin(floor[60, 1::2]) + 1, 60
    grid.set_blocked(door, False)
    assert nodes() != prepared
    grid.set_blocked(door)
    assert nodes() == prepared


def test_an_interrupted_preparation_leaves_no_trace():
    grid, shares = pf.Grid(maze(np.random.default_rng(1), 40, 0.2)), []
    path = grid.cell_path((0, 0), (78, 78))

    def interrupt(share):
        if share >= 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grid.prepare(progress=interrupt)
    assert grid.cell_path((0, 0), (78, 78)).expanded == path.expanded
    grid.prepare(progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("walls", [0.02, 0.2, 0.4])
def test_preparing_even_ground_takes_at_most_90_bytes_a_cell(walls):
    grid = pf.Grid(np.random.default_rng(2).random((300, 300)) > walls)
    tracemalloc.start()
    try:
        grid.prepare()
        assert tracemalloc.get_traced_memory()[0] <= 90 * 300**2 + 2**20
    finally:
        tracemalloc.stop()
