"""Padded grids, on which a body can stand across the border of grids that touch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...grid import Grid
from ._cutting import sum_of_versions
from .clusters import Entry, copy_links, layers_of, placement_of


class Padded:
    """`nav` is a copy of a grid, in the same coordinates, with `margin` cells of its neighbours round it."""

    def __init__(self, name: Any, grid: Grid, margin: int, nav: Grid | None = None) -> None:
        self.name, self.grid, self.margin = name, grid, margin
        if nav is None:
            nav = Grid(
                np.pad(grid.costs, margin),
                cell_size=grid.cell_size,
                origin=np.subtract(grid.origin, margin * grid.cell_size),
                diagonal=grid.diagonal,
                diagonal_cost=grid.diagonal_cost,
            )
        elif (nav.width, nav.height) != (grid.width + 2 * margin, grid.height + 2 * margin):
            raise ValueError("a padded grid does not fit its map")
        self.nav = nav
        self.parts: list[tuple[Grid, int, int]] = []  # each grid that shows, and where its first cell lies
        self.edits = self.version = -1

    def is_among(self, entries: Mapping[Any, Entry]) -> bool:
        entry = entries.get(self.name)
        return entry is not None and entry.nav is self.grid and entry.at is not None

    def refresh(self, entries: Mapping[Any, Entry], edits: int) -> None:
        """Take in the edits of the grids. `edits` changes whenever `entries` does."""
        if edits != self.edits:
            self.edits, parts = edits, self._find_parts(entries)
            if parts != self.parts:
                self.parts, self.version = parts, -1
        if (version := sum_of_versions([grid for grid, _, _ in self.parts])) != self.version:
            self.version = version
            self._copy()

    def _find_parts(self, entries: Mapping[Any, Entry]) -> list[tuple[Grid, int, int]]:
        margin, cell = self.margin, self.grid.cell_size
        if not self.is_among(entries):
            return [(self.grid, margin, margin)]
        own, parts = entries[self.name], []
        here = placement_of(own)
        for entry in entries.values():
            if isinstance(entry.nav, Grid) and entry.at is not None and entry.plane == own.plane:
                there = placement_of(entry)
                if max(here.gaps(there)) < (margin - 0.5) * cell:
                    x, y = round((there.left - here.left) / cell), round((there.top - here.top) / cell)
                    parts.append((entry.nav, margin + x, margin + y))
        return parts

    def _copy(self) -> None:
        shape = height, width = self.nav.height, self.nav.width
        costs, closed, opaque = np.zeros(shape), np.zeros(shape, np.uint8), np.ones(shape, np.uint8)
        layers: list[Any] = [costs, closed, opaque]
        for grid, x, y in self.parts:
            left, top = max(x, 0), max(y, 0)
            right, bottom = min(x + grid.width, width), min(y + grid.height, height)
            for layer, source in zip(layers, layers_of(grid), strict=True):
                layer[top:bottom, left:right] = source[top - y : bottom - y, left - x : right - x]
        self.nav._cell_editor.paint(0, 0, costs, closed, opaque, np.ones(shape, np.uint8))
        copy_links(self.grid, self.nav, self.margin, self.margin)
