"""`path` and `line_of_sight` must follow one rule, for bodies of any size and cells of any scale."""

from itertools import pairwise

import numpy as np
import pytest

import pathfind as pf

SIDES = ["NESW", "NES", "EW", "NS", "", "N", "ESW", "NEW"]


def twin_grids(rng, cell_size, origin):
    """One map with passages and links: in cell units, and scaled."""
    width, height = rng.integers(3, 13, 2)
    costs = rng.random((height, width)) > rng.choice([0, 0.05, 0.15])
    diagonal = str(rng.choice(["never", "clear", "one_side", "always"]))
    grids = [
        pf.Grid(costs, diagonal=diagonal, **frame)
        for frame in ({}, {"cell_size": cell_size, "origin": origin})
    ]
    cells = rng.integers(0, (width, height), (10, 2))
    sides, linked = rng.choice(SIDES, (rng.choice([3, 8]), 2)).tolist(), rng.random() < 0.3
    for grid in grids:
        for cell, (enter, leave) in zip(cells, sides, strict=False):
            grid.set_passage(cell, enter=enter, leave=leave)
        if linked:
            grid.add_link(cells[-1], cells[-2])
    return grids


@pytest.mark.parametrize(
    "box", [*((side, side) for side in (0.5, 1, 1.5, 2, 2.5, 3, 4)), (2, 0.5), (1, 2.5), (3, 2), (1.5, 4)]
)
def test_every_leg_is_clear_and_every_clear_line_is_a_path(box):
    rng, cell_size, origin = np.random.default_rng(1), 0.1, np.array([0.7, -13.3])
    for _ in range(120):
        grid, scaled = twin_grids(rng, cell_size, origin)
        size = np.array([grid.width, grid.height])
        for ends in [*rng.random((4, 2, 2)) * (size + 2) - 1, *rng.integers(0, 2 * size + 1, (4, 2, 2)) / 2]:
            clear = grid.line_of_sight(*ends, size=box)
            smooth, rough = (grid.path(*ends, size=box, partial=True, smooth=each) for each in (True, False))
            assert smooth.status == rough.status
            assert rough.found or not clear
            for path in (smooth, rough):
                for i, leg in enumerate(pairwise(path), 1):
                    assert i in path.jumps or grid.line_of_sight(*leg, size=box)
            world_ends, world_box = origin + ends * cell_size, np.multiply(box, cell_size)
            assert scaled.line_of_sight(*world_ends, size=world_box) == clear
            assert scaled.path(*world_ends, size=world_box, partial=True).status == smooth.status


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_body_of_any_size_goes_down_a_ledge_and_not_up(size):
    grid = pf.Grid.empty(12, 4)
    for y in range(4):
        grid.set_passage((5, y), enter="NSW")
    west, east, radius = (2, 2), (10, 2), size / 2 - 0.1
    for start, goal, allowed in ((west, east, True), (east, west, False)):
        assert grid.line_of_sight(start, goal, radius=radius) == allowed
        assert grid.path(start, goal, radius=radius, smooth=False).found == allowed


@pytest.mark.parametrize("cell_size", [0.1, 1 / 3, 32, 1e-4])
@pytest.mark.parametrize("cells", [1, 2, 3, 4])
def test_an_exact_fit_survives_rounding(cell_size, cells):
    costs = np.ones((14, 15))
    costs[:3, 7] = costs[3 + cells :, 7] = 0
    grid = pf.Grid(costs, cell_size=cell_size, origin=(-7.7, 1000.1 * cell_size))
    ends, radius = (grid.cell_center((2, 10)), grid.cell_center((12, 10))), cells * cell_size / 2
    assert grid.path(*ends, radius=radius).found
    assert not grid.path(*ends, radius=radius * 1.001)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (3, 30), (17, 16)])
def test_the_nearest_free_place_is_found_on_maps_of_any_shape(shape):
    rng = np.random.default_rng(2)
    for _ in range(40):
        costs = rng.random(shape) < 0.04
        costs[tuple(rng.integers(shape))] = True
        grid, free = pf.Grid(costs), np.argwhere(costs)[:, ::-1]
        cell, point = rng.integers(shape[::-1]), rng.uniform(-20, 60, 2)
        least = np.hypot(*(free - cell).T).min()
        assert np.hypot(*(grid.nearest_free_cell(cell, least) - cell)) == pytest.approx(least)
        assert not least or grid.nearest_free_cell(cell, least - 0.01) is None
        gap = np.hypot(*(np.clip(point, free, free + 1) - point).T).min()
        start = grid.path(point, point, snap=200, partial=True)[0]
        assert np.hypot(*(start - point)) == pytest.approx(gap, abs=1e-5)


def test_a_point_on_the_maps_edge_belongs_to_its_own_row():
    grid = pf.Grid.empty(3, 3)
    grid.set_passage((2, 0), enter="", leave="")
    assert grid.path((3, 1), (0.5, 2.5), smooth=False).found
    assert grid.path((0.5, 2.5), (3, 1), smooth=False).found
