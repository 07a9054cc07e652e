"""Faults that people have hit in other libraries, each with its right answer."""

import math
from itertools import pairwise

import numpy as np
import pytest
from shapely import LineString, box

import pathfind as pf

ZIGZAG = [[1, 0, 1, 1, 1], [1, 1, 1, 0, 1]]


def grid_of(rows, diagonal=False, **options):
    return pf.Grid.from_text(rows.split("/"), {"r": 0.1}, diagonal=diagonal, **options)


def test_axes_are_not_swapped():
    grid = grid_of(".#.../...#.")
    path = grid.cell_path((0, 0), (4, 1))
    assert (path.cost, len(path)) == (7, 8)
    with pytest.raises(IndexError, match="5x2"):
        grid.cell_path((0, 0), (1, 4))
    assert pf.Grid(np.transpose(ZIGZAG), axes="xy", diagonal=False).cell_path((0, 0), (4, 1)) == path


@pytest.mark.parametrize(
    ("rows", "diagonal", "cost"),
    [
        (".#/..", "clear", 2),
        (".#/..", "one_side", 2**0.5),
        (".#/#.", "clear", math.inf),
        (".#/#.", "one_side", math.inf),
        (".#/#.", "always", 2**0.5),
    ],
)
def test_corners_are_cut_only_as_the_rule_says(rows, diagonal, cost):
    assert grid_of(rows, diagonal).cell_path((0, 0), (1, 1)).cost == pytest.approx(cost)


def test_costs_below_one_draw_the_path_to_the_road():
    assert grid_of("......./......./rrrrrrr").cell_path((0, 0), (6, 0)).cost == pytest.approx(3.7)


@pytest.mark.parametrize("options", [{}, {"heuristic": "chebyshev"}, {"can_step": lambda a, b: True}])
def test_no_zigzag_in_the_open(options):
    path = pf.Grid.empty(9, 5, diagonal_cost=1).cell_path((0, 2), (8, 2), **options)
    assert list(path) == [(x, 2) for x in range(9)]


@pytest.mark.parametrize("options", [{}, {"heuristic": "zero"}])
@pytest.mark.parametrize("diagonal", [False, True])
def test_a_path_over_open_ground_hugs_the_straight_line(diagonal, options):
    path = np.asarray(pf.Grid.empty(70, 30, diagonal=diagonal).cell_path((0, 0), (60, 20), **options))
    assert abs(path[:, 1] - path[:, 0] / 3).max() < 1


@pytest.mark.parametrize("goal", [(2, 1), (1, 1)])
def test_a_partial_path_ends_at_the_cheapest_of_the_nearest(goal):
    path = grid_of(".###./.#.#./.###./.....").cell_path((0, 0), goal, partial=True)
    assert (path[-1], path.cost, path.partial, path.found) == ((0, 1), 1, True, False)


def test_a_goal_that_is_walled_in_needs_no_search():
    grid = pf.Grid.empty(1024, 1024, diagonal=False)
    for cell in (1022, 1023), (1023, 1022), (1022, 1022):
        grid.set_blocked(cell)
    for _ in range(2):
        grid.set_blocked((1022, 1023))
        path = grid.cell_path((0, 0), (1023, 1023))
        assert (path.status, path.expanded) == ("unreachable", 0)
        grid.set_blocked((1022, 1023), False)
        assert grid.cell_path((0, 0), (1023, 1023)).cost == 2046


def test_a_goal_ringed_by_units_or_ledges_needs_no_search_of_the_map():
    grid = pf.Grid.empty(600, 600)
    ring = [(x, y) for x in range(299, 302) for y in range(299, 302) if (x, y) != (300, 300)]
    path = grid.cell_path((5, 5), (300, 300), extra=ring)
    assert (path.status, path.expanded < 5000) == ("unreachable", True)
    path = grid.cell_path((5, 5), (300, 300), extra=ring, partial=True)
    assert (math.dist(path[-1], (300, 300)), path.expanded < 20_000) == (2, True)
    grid.set_passage((300, 300), enter="")
    path = grid.cell_path((5, 5), (300, 300), partial=True)
    assert (math.dist(path[-1], (300, 300)), path.status, path.expanded < 5000) == (1, "unreachable", True)


@pytest.mark.parametrize("heuristic", [None, "octile"])
def test_stamps_survive_wrapping_round(heuristic):
    grid = pf.Grid.from_text([".........."] * 3 + ["########.."] + [".........."] * 3)
    queries = [((0, 0), (0, 6)), ((9, 6), (1, 1)), ((0, 6), (3, 0))]
    expected = [grid.cell_path(*query, heuristic=heuristic) for query in queries]
    grid._set_generation(2**32 - 3)
    assert [grid.cell_path(*query, heuristic=heuristic) for query in queries * 3] == expected * 3


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "costs",
    [
        ZIGZAG,
        *(np.array(ZIGZAG, kind) for kind in (bool, "i1", "i8", "u2", "f2", "f4", "f8", ">f8")),
        np.asfortranarray(ZIGZAG),
        np.repeat(np.array(ZIGZAG, float), 2, axis=1)[:, ::2],
        read_only(np.array(ZIGZAG, float)),
        np.where(ZIGZAG, 1, np.inf),
    ],
)
def test_any_array_type_and_layout_will_do(costs):
    before = np.array(costs)
    grid = pf.Grid(costs, diagonal=False)
    assert grid.cell_path((0, 0), (4, 1)).cost == 7
    grid.fill((0, 0, 5, 2), 3)
    assert np.array_equal(costs, before)


def test_negative_coordinates_do_not_wrap():
    grid = grid_of("....", cell_size=16, origin=(-32, 0))
    assert (grid.cell_at((-1, 8)), grid.cell_at((-33, -1)), grid.cell_center((0, 0))) == (
        (1, 0),
        (-1, -1),
        (-24, 8),
    )
    with pytest.raises(pf.OutOfBoundsError):
        grid.set_blocked((-1, 0))
    assert (grid.in_bounds((-1, 0)), grid.is_blocked((-1, 0)), grid.is_blocked((3, 0))) == (
        False,
        True,
        False,
    )


def test_smoothing_does_not_cut_the_corner():
    path = grid_of(".#/..").path((0.5, 0.5), (1.5, 1.5), radius=0.25)
    assert min(LineString(segment).distance(box(1, 0, 2, 1)) for segment in pairwise(path)) >= 0.25


def test_a_teleporter_is_not_missed():
    grid = grid_of("." * 12)
    grid.add_link((0, 0), (11, 0))
    path = grid.cell_path((2, 0), (10, 0))
    assert (path.cost, path.length, path.jumps, path[3]) == (4, 3, (3,), (11, 0))


@pytest.mark.parametrize(("radius", "found"), [(0.4, True), (0.5, True), (0.6, False)])
def test_a_body_fits_a_door_of_its_own_width(radius, found):
    grid = grid_of("....#..../....#..../........./....#..../....#....", True, cell_size=32)
    path = grid.path((40, 40), (250, 120), radius=32 * radius)
    assert path.status == ("found" if found else "unreachable")
