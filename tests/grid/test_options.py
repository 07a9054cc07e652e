"""The names that a type checker accepts are the names that work."""

import inspect
from typing import get_args

import pytest

import pathfind as pf
from pathfind.grid import options
from pathfind.grid.search._options import METRICS
from pathfind.grid.storage._storage import DIAGONALS, LAYOUTS


@pytest.mark.parametrize(
    ("literal", "table"),
    [(options.Diagonal, DIAGONALS), (options.Layout, LAYOUTS), (options.Heuristic, METRICS)],
)
def test_named_choices(literal, table):
    assert set(get_args(literal)) == set(table)


@pytest.mark.parametrize(
    ("typed", "function"),
    [
        (options.GridOptions, pf.Grid),
        (options.HexGridOptions, pf.HexGrid),
        (options.CellPathOptions, pf.Grid.cell_path),
    ],
)
def test_options_that_are_passed_on(typed, function):
    parameters = inspect.signature(function).parameters.values()
    assert typed.__optional_keys__ == {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
