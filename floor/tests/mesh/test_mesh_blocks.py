"""Rectangles, portals and the funnel on plain arrays."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from mesh_oracle import GridOracle, random_cells

import pathfind as pf


@pytest.mark.parametrize("seed", range(30))
def test_rects_cover_each_open_cell_once_and_portals_are_their_shared_sides(seed):
    cells = random_cells(np.random.default_rng(seed), 25)
    before, rects = cells.copy(), pf.decompose_rects(cells)
    cover = np.zeros(cells.shape, int)
    for x, y, w, h in rects:
        cover[y : y + h, x : x + w] += 1
    assert np.array_equal(cover, before) and np.array_equal(cells, before)
    assert np.array_equal(pf.decompose_rects(cells.T * 2.5, axes="xy"), rects)
    shared = {}
    for (i, a), (j, b) in combinations(enumerate(rects), 2):
        low, high = np.maximum(a[:2], b[:2]), np.minimum(a[:2] + a[2:], b[:2] + b[2:])
        if (high >= low).all() and (high > low).any():
            shared[i, j] = [low.tolist(), high.tolist()]
    segments, pairs = pf.build_portal_graph(rects)
    assert dict(zip(map(tuple, pairs.tolist()), segments.tolist(), strict=True)) == shared


def test_open_ground_is_one_rectangle():
    assert pf.decompose_rects(np.ones((300, 200))).tolist() == [[0, 0, 200, 300]]
    assert pf.decompose_rects([[0, np.inf]]).shape == (0, 4)


def test_portals_survive_rounding():
    assert pf.build_portal_graph([(0.1, 0, 0.2, 1), (0.3, 0, 1, 1)]).pairs.tolist() == [[0, 1]]
    assert pf.build_portal_graph([]).segments.shape == (0, 2, 2)


@pytest.mark.parametrize(
    "portals",
    [
        [],
        [((0, -1), (0, 1)), ((5, 1), (5, -1))],
        [((10, -1), (10, 1))],
        [((1, 0), (2, 0)), ((4, 0), (3, 0)), ((6, 0), (8, 0))],
        [((3, 0), (3, 0)), ((3, 0), (3, 0)), ((7, 0), (7, 0))],
        [((3, -1), (3, 1)), ((3, 1), (3, -1)), ((3 + 1e-13, -1), (3 + 1e-13, 1))],
        [((2, 0), (2, 5)), ((4, -5), (4, 0)), ((6, 0), (6, 5))],
    ],
)
def test_funnel_goes_straight_when_it_can(portals):
    assert list(pf.funnel((0, 0), (10, 0), portals)) == [(0, 0), (10, 0)]


def test_funnel_turns_back_through_portals_in_one_line():
    path = pf.funnel((0.5, 3), (3.5, 3), [((0, 1), (1, 1)), ((3, 1), (4, 1))])
    assert list(path) == [(0.5, 3), (1, 1), (3, 1), (3.5, 3)]


@pytest.mark.parametrize("seed", range(60))
def test_funnel_is_shortest_in_a_winding_passage(seed):
    rng = np.random.default_rng(seed)
    cells, trail = np.zeros((10, 10), bool), [np.array([5, 5])]
    for step in np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])[rng.integers(4, size=150)]:
        x, y = ahead = trail[-1] + step
        if 0 <= x < 10 and 0 <= y < 10 and sum(abs(ahead - each).sum() <= 1 for each in trail) == 1:
            trail.append(ahead)
    cells[tuple(np.transpose(trail)[::-1])] = True
    portals = [rng.permutation([np.maximum(a, b), np.minimum(a, b) + 1]) for a, b in pairwise(trail)]
    start, goal = trail[0] + rng.choice([0.25, 0.5], 2), trail[-1] + rng.choice([0.25, 0.5], 2)
    oracle, path = GridOracle(cells), pf.funnel(start, goal, portals)
    assert path.length == pytest.approx(oracle.lengths([start, goal])[0, 1]) and oracle.allows(path)
