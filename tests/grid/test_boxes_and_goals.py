"""Bodies that are not square, where the ends of a path may move to, and many sizes on one grid."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pathfind as pf


def test_a_cow_passes_a_gap_of_its_own_height_or_width():
    costs = np.ones((12, 16))
    costs[:, 8] = 0
    costs[5, 8] = 1
    side_on, end_on = pf.Grid(costs, cell_size=16), pf.Grid(costs.T, cell_size=16)
    assert side_on.path((40, 20), (220, 170), size=(64, 16)).found
    assert side_on.path((40, 20), (220, 170), size=(64, 16.01)).status == "unreachable"
    assert end_on.path((40, 20), (150, 220), size=(64, 16)).status == "unreachable"
    end_on.fill((2, 8, 4, 1), 1)
    assert end_on.paths([(40, 20)], [(150, 220)], size=(64, 16))[0].found
    assert end_on.lines_of_sight([(64, 20), (65, 20)], (64, 220), size=(64, 16)).tolist() == [True, False]


@pytest.mark.parametrize(
    "body", [{"size": (1, 1), "radius": 1}, {"size": (0, 1)}, {"size": 2}, {"size": "ab"}]
)
def test_a_bad_box_is_refused(body):
    grid = pf.Grid.empty(5, 5)
    for call in (grid.path, grid.paths, grid.line_of_sight, grid.lines_of_sight):
        with pytest.raises(pf.PathfindError):
            call((2, 2), (3, 3), **body)


@pytest.mark.parametrize("size", [(0, 1), (1.5, 1), (1, 2, 3), "12"])
def test_a_bad_size_in_cells_is_refused(size):
    with pytest.raises(pf.PathfindError):
        pf.Grid.empty(5, 5).cell_path((0, 0), (1, 1), size=size)


@pytest.mark.parametrize(("width", "height"), [(1, 2), (3, 1), (2, 4), (5, 2)])
def test_a_unit_moves_as_one_cell_does_on_the_eroded_map(width, height):
    rng = np.random.default_rng(width)
    diagonal = "never" if width % 2 else "always"  # under the others, walls forbid more steps than `extra`
    grid = pf.Grid(rng.integers(1, 4, (40, 45)) * (rng.random((40, 45)) > 0.03), diagonal=diagonal)
    grid.add_link((3, 3), (30, 30))
    grid.prepare()
    for _ in range(20):
        grid.set_cost(rng.integers(40, size=2), rng.integers(3))
        blocked, costs = tuple(rng.integers(40, size=2)), grid.costs.copy()
        costs[blocked[::-1]] = 0
        fits = sliding_window_view(costs, (height, width)).all(axis=(2, 3))
        eroded = pf.Grid(fits * costs[: len(fits), : fits.shape[1]], diagonal=diagonal)
        eroded.add_link((3, 3), (30, 30))
        start, goal = rng.choice(np.argwhere(fits)[:, ::-1], 2)
        options = {"size": (width, height), "extra": [blocked]}
        path, expected = grid.cell_path(start, goal, **options), eroded.cell_path(start, goal)
        assert (path.found, path.cost) == (expected.found, pytest.approx(expected.cost))
        assert grid.reachable_cells(start, 9.9, **options) == pytest.approx(
            eroded.reachable_cells(start, 9.9)
        )


def test_a_unit_stops_with_any_of_its_cells_beside_the_goal():
    grid = pf.Grid.empty(12, 12, diagonal=False)
    assert grid.cell_path((0, 5), (9, 5), size=(4, 2), adjacent=True)[-1] == (5, 5)
    assert grid.cell_path((5, 0), (5, 9), size=(4, 2), adjacent=True)[-1] == (5, 7)


def test_a_goal_never_moves_through_a_wall_or_far():
    grid = pf.Grid.from_text(["......#.#"] * 5, cell_size=32)
    assert grid.path((48, 80), (240, 80), radius=24).status == "goal_blocked"
    path = grid.path((48, 80), (240, 80), radius=24, partial=True)
    assert (path.status, path[-1]) == ("goal_blocked", (168, 80))
    tunnel = pf.Grid.from_text(["....####", "........", "....####"])
    assert tunnel.path((1, 1.5), (4.4, 1.5), radius=1)[-1] == (3, 1.5)
    assert tunnel.path((1, 1.5), (4.6, 1.5), radius=1).status == "goal_blocked"


def test_neither_end_moves_through_a_thin_wall():
    grid = pf.Grid.empty(6, 4)
    for y in range(4):
        grid.set_passage((5, y), enter="NS", leave="NS")
    assert grid.path((1, 2), (5.1, 2), radius=0.9).status == "goal_blocked"
    assert grid.path((5.1, 2), (1, 2), radius=0.9).status == "start_blocked"


def test_a_cramped_start_stays_on_its_side_of_a_wall():
    grid = pf.Grid.from_text(["....#.#"] * 5)
    assert grid.path((5.5, 2.5), (1, 2), radius=0.75).status == "start_blocked"


@pytest.mark.parametrize("rows", [[".#", "#."], ["#.", ".#"]])
def test_the_point_where_walls_meet_belongs_to_both_sides(rows):
    grid = pf.Grid.from_text(rows)
    for (y, x), smooth in product(np.argwhere(grid.costs), (True, False)):
        assert grid.path((1, 1), (x + 0.4, y + 0.4), smooth=smooth).found
        assert grid.path((x + 0.4, y + 0.4), (1, 1), smooth=smooth).found


def test_the_memory_of_sizes_that_are_no_longer_used_is_given_back():
    grid = pf.Grid.empty(128, 128)
    tracemalloc.start()
    try:
        for size in product(range(2, 8), repeat=2):
            grid.cell_path((0, 0), (9, 9), size=size)
        held = tracemalloc.get_traced_memory()[0]
        for _ in range(5000):
            grid.cell_path((0, 0), (9, 9))
        assert tracemalloc.get_traced_memory()[0] < held / 10
    finally:
        tracemalloc.stop()


def test_a_paused_search_outlives_other_searches():
    grid = pf.Grid(np.random.default_rng(0).integers(1, 9, (30, 30)))
    search, expected = grid.start_search((0, 0), (27, 27), size=2), grid.cell_path((0, 0), (27, 27), size=2)
    for _ in range(expected.expanded // 100 + 2):
        search.step(100)
        for _ in range(2500):
            grid.cell_path((0, 0), (0, 1))
    assert search.path == expected
