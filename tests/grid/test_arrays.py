"""Opacity and added costs, given as arrays."""

import numpy as np
import pytest

import pathfind as pf


@pytest.mark.parametrize("kind", [pf.Grid, pf.HexGrid])
def test_opaque_marks_windows_and_smoke_and_leaves_the_rest_to_the_walls(kind):
    grid = kind([[1, 0, 0, 1]], opaque=[[0, 0, 1, 1]])
    assert [grid.is_opaque((x, 0)) for x in range(4)] == [False, False, True, True]
    grid.set_blocked((2, 0), False)
    assert not grid.is_opaque((2, 0))
    with pytest.raises(pf.InvalidValueError, match=r"shape of the costs, \(1, 4\)"):
        kind([[1, 0, 0, 1]], opaque=[[0], [0], [1], [1]])


@pytest.mark.parametrize("size", [1, 2, (3, 1)])
@pytest.mark.parametrize("axes", ["yx", "xy"])
def test_an_extra_array_is_the_same_as_a_dict(axes, size):
    added = np.random.default_rng(1).choice(
        [0, 0, 0, 2.5, 7, np.inf], (9, 9), p=[0.3, 0.3, 0.2, 0.1, 0.07, 0.03]
    )
    grid, given = pf.Grid.empty(9, 9, axes=axes), added.T if axes == "xy" else added
    listed = {(x, y): cost for (y, x), cost in np.ndenumerate(added)}
    blocked = np.argwhere(added > 3)[:, ::-1]
    for array, same in ((given, listed), (given > 3, blocked)):
        reached = grid.reachable_cells((0, 0), 40, size=size, extra=array)
        assert reached == grid.reachable_cells((0, 0), 40, size=size, extra=same)
        assert reached != grid.reachable_cells((0, 0), 40, size=size)


@pytest.mark.parametrize(
    "extra", [np.zeros((2, 3)), np.full((3, 2), -1.0), np.full((3, 2), np.nan), np.ones((3, 2), int)]
)
def test_bad_and_unclear_arrays_are_refused(extra):
    with pytest.raises(pf.InvalidValueError, match="extra"):
        pf.Grid.empty(2, 3).cell_path((0, 0), (1, 1), extra=extra)
