"""Grids with routes and agents on them, as rows of characters."""

from itertools import pairwise
from math import ceil, dist
from reprlib import repr as brief
from typing import Any

import numpy as np

from ..agents import Agent, Walker, World
from ..core import InvalidTypeError, Path
from ..core.types import Cell
from ..geometry.clipping import clip_segments
from ..grid import DistanceField, Grid, HexGrid, PathSearch
from ..mesh import NavMesh
from .drawer import flatten, members_of
from .layout import AnyGrid, Layout, of_cells, read_cells


def as_text(grid: AnyGrid, *things: Any) -> str:
    """A grid as `print` shows it, with paths, searches, cells, worlds, agents and walkers over it, in order.

    A path is `*` from `S` to `G`, a cell is `+`, and an agent is `@`. Give `(thing, "m")` to choose the
    character. Rows of hexagons are spaced out and pushed along.
    """
    if not isinstance(grid, Grid | HexGrid):
        raise InvalidTypeError(f"as_text needs a Grid or a HexGrid first, not {brief(grid)}.")
    rows = [list(row) for row in str(grid).splitlines()]
    for entry in things:
        chosen = isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], str)
        if chosen and (len(entry[1]) != 1 or not entry[1].isprintable()):
            raise InvalidTypeError(f"A mark must be one character, not {brief(entry[1])}.")
        for thing in flatten([entry[0] if chosen else entry]):
            for (x, y), mark in _marks(grid, thing):
                if 0 <= x < grid.width and 0 <= y < grid.height:
                    rows[y][x] = entry[1] if chosen else mark
    if isinstance(grid, HexGrid) and grid.layout.endswith("r"):
        pushed = int(grid.layout == "odd-r")
        return "\n".join(" " * (y % 2 == pushed) + " ".join(row) for y, row in enumerate(rows))
    return "\n".join(map("".join, rows))


def _marks(grid: AnyGrid, thing: Any) -> list[tuple[Cell, str]]:
    if isinstance(thing, Grid | HexGrid | NavMesh | DistanceField):
        raise InvalidTypeError(f"Text cannot show {thing!r} over a grid. Use Picture.")
    if isinstance(thing, World | Agent | Walker):
        return [(grid.cell_at(each.position), "@") for each in members_of(thing)]
    if isinstance(thing, PathSearch):
        return _marks(grid, thing.explored) + _marks(grid, thing.path or Path())
    if not isinstance(thing, Path):
        return [((x, y), "+") for x, y in read_cells(thing).tolist()]
    if not thing:
        return []
    layout = Layout(grid)
    points = layout.points(thing)
    crossed = list(points)
    if not of_cells(thing):
        (x0, y0), (x1, y1) = layout.bounds(grid.width, grid.height)
        walked = [pair for index, pair in enumerate(pairwise(points), 1) if index not in thing.jumps]
        for start, end in clip_segments(np.reshape(walked, (-1, 2, 2)), (x0, y0, x1, y1)):
            crossed += list(np.linspace(start, end, ceil(dist(start, end) / layout.step.min()) + 1))
    # A route round a corner may run along a wall's very edge.
    cells = [cell for cell in map(grid.cell_at, crossed) if not grid.is_blocked(cell)]
    return [*((cell, "*") for cell in cells), (grid.cell_at(points[0]), "S"), (grid.cell_at(points[-1]), "G")]
