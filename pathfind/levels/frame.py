"""The cells of a level's grid, and the painting of tiles and shapes on to them."""

from collections.abc import Iterable
from math import ceil, inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.types import Point
from ..geometry.polygons import Outline, as_upright_rect
from ..geometry.raster import rasterize
from ..grid.storage.costs import check_size
from ._affine import Affine
from .model import Contents, TileLayer, shared_offset
from .picks import Area, Shapes, Tiles
from .projection import Hexagonal, Patch

# Places are rounded to this many decimals of a cell, so that an edge meant to be on a cell's edge is.
_DECIMALS = 7
_FAR_OUTSIDE = 2**40  # cells; past any grid, and still safe to make an integer of


class Frame:
    """Cells over the whole level, in the plane, that line up with the picked tile layers where they can."""

    def __init__(self, contents: Contents, picked: Iterable[Area], cell_size: float | None = None) -> None:
        self.contents, self.projection = contents, contents.projection
        tiles = [each for each in picked if isinstance(each, Tiles)]
        sizes = [each.layer.cell for each in tiles if each.layer.cell]
        natural = (min(sizes),) * 2 if sizes else self.projection.cell
        scale = self.projection.scale
        self.own_cell_size = natural[0] * scale  # these two are in world units
        self.cell_size = cell_size or self.own_cell_size
        self.cell: Point = (cell_size / scale, cell_size / scale) if cell_size else natural
        (left, top), columns, rows = self.projection.span(*contents.extent)
        size = contents.pixel_size or (columns * self.projection.cell[0], rows * self.projection.cell[1])
        self.width, self.height = (max(ceil(round(size[i] / self.cell[i], _DECIMALS)), 1) for i in (0, 1))
        if not isinstance(self.projection, Hexagonal):  # which has two cells to a tile, and was checked
            check_size(self.width, self.height)
        moved = shared_offset(contents.layers)
        in_use = [each.layer for each in tiles if not each.is_empty]
        wanted = shared_offset(in_use) if len({layer.offset for layer in in_use}) == 1 else moved
        x, y = (wanted[i] - natural[i] * round((wanted[i] - moved[i]) / natural[i]) for i in (0, 1))
        self.shift: Point = (x, y)
        self.origin: Point = (left + x, top + y)
        self._to_cells = Affine(self.cell[0], 0, 0, self.cell[1], *self.origin).inverse()
        self.bounds = (*self.origin, *size)

    def blank(self, value: float, dtype: type) -> NDArray[Any]:
        return np.full((self.height, self.width), value, dtype)

    def all_tiles(self) -> Tiles | None:
        """The ground of a staggered map, which alone does not fill its frame."""
        if self.projection.orientation != "staggered":
            return None
        left, top, columns, rows = self.contents.extent
        ids = np.ones((rows, columns), bool)
        return Tiles(TileLayer(name="", ids=ids, corner=(left, top), offset=self.shift))

    def costs(
        self, walls: list[Area], floor: list[Area] | None, priced: list[tuple[Area, float]]
    ) -> NDArray[Any]:
        """The array for a grid."""
        blocked = self.blank(floor is not None, bool)
        for area in floor or ():
            self.paint(blocked, area, False)
        if all(cost == inf for _, cost in priced):  # plain walls need no array of floats
            walls, priced = walls + [area for area, _ in priced], []
        for area in walls:
            self.paint(blocked, area, True)
        if (ground := self.all_tiles()) is not None:
            outside = self.blank(True, bool)
            self.paint(outside, ground, False)
            blocked |= outside
        if not priced:
            return ~self.finish(blocked)
        costs = self.blank(1, float)
        for area, cost in priced:
            self.paint(costs, area, cost)
        costs[blocked] = inf
        return self.finish(costs)

    def mask(self, areas: list[Area]) -> NDArray[Any]:
        """Which of a grid's cells some areas overlap."""
        canvas = self.blank(False, bool)
        for area in areas:
            self.paint(canvas, area, True)
        return self.finish(canvas)

    def paint(self, canvas: NDArray[Any], area: Area, value: float) -> None:
        """Set every cell that an area overlaps."""
        if isinstance(area, Shapes):
            self._paint_shapes(canvas, area, value)
        elif not area.is_empty:
            window, mask = self.resample(area.layer, area.mask())
            if value is True:
                canvas[window] |= mask
            else:
                np.copyto(canvas[window], value, where=mask)

    def patch(self, layer: TileLayer, values: NDArray[Any]) -> Patch:
        """Values for a layer's tiles, where they lie in the plane."""
        spread, (x, y), cell = self.projection.spread(values, *layer.corner)
        origin = x + layer.offset[0], y + layer.offset[1]
        return Patch(spread, origin, (layer.cell, layer.cell) if layer.cell else cell)

    def resample(self, layer: TileLayer, values: NDArray[Any]) -> tuple[tuple[slice, slice], NDArray[Any]]:
        """The cells that a layer reaches, and for each the greatest value of the tiles that it overlaps."""
        values, origin, cell = self.patch(layer, values)
        window = []
        for axis, count in enumerate((self.width, self.height)):
            edges = (self.origin[axis] - origin[axis] + np.arange(count + 1) * self.cell[axis]) / cell[axis]
            reached, values = _resample_axis(values, edges.round(_DECIMALS), 1 - axis)
            window.append(reached)
        return (window[1], window[0]), values

    def _paint_shapes(self, canvas: NDArray[Any], shapes: Shapes, value: float) -> None:
        if shapes.offsets is None:
            for polygon in shapes.polygons:
                _fill(canvas, polygon, self._to_cells, value)
            return
        # Copies that lie alike within their cells cover alike, so one of each kind is enough to work out.
        places = np.column_stack(self._to_cells(*shapes.offsets.T))
        cells = np.floor(places.round(_DECIMALS))
        within = places - cells
        _, firsts, kinds = np.unique(
            within.round(_DECIMALS) @ [1, 1j], return_index=True, return_inverse=True
        )
        for kind, first in enumerate(firsts):
            to_cells = self._to_cells.linear().moved(*within[first])
            for polygon in shapes.polygons:
                self._stamp(canvas, to_cells.each(polygon), cells[kinds == kind], value)

    def _stamp(self, canvas: NDArray[Any], polygon: Outline, copies: NDArray[Any], value: float) -> None:
        """Paint a polygon, given in cells, at each of some whole-cell offsets."""
        corner = np.floor(np.min(polygon, axis=0))
        width, height = np.floor(np.max(polygon, axis=0)) + 1 - corner
        if width * height > len(copies):
            for copy in copies:
                _fill(canvas, polygon, Affine().moved(*copy), value)
            return
        stamp = np.zeros((int(height), int(width)), bool)
        _fill(stamp, polygon, Affine().moved(*-corner), True)
        xs, ys = (copies + corner).clip(-_FAR_OUTSIDE, _FAR_OUTSIDE).astype(np.int64).T
        for down, across in np.argwhere(stamp):
            x, y = xs + across, ys + down
            inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
            canvas[y[inside], x[inside]] = value

    def finish(self, canvas: NDArray[Any]) -> NDArray[Any]:
        """A painted canvas with one value for each cell of the grid, in the world's order of rows."""
        if isinstance(self.projection, Hexagonal):
            canvas = self.projection.gather(canvas, *self.contents.extent[:2])
        return canvas[::-1] if self.projection.y_up else canvas

    def grid_options(self) -> dict[str, Any]:
        """The options that put a grid where this frame is."""
        if isinstance(self.projection, Hexagonal):
            left, top, _, rows = self.contents.extent
            return self.projection.grid_options(left, top, rows, self.origin)
        x, y = self.origin
        first_row = y + self.height * self.cell[1] if self.projection.y_up else y
        return {"cell_size": self.cell_size, "origin": self.projection.to_world(x, first_row)}


def _resample_axis(values: NDArray[Any], edges: NDArray[np.float64], axis: int) -> tuple[slice, NDArray[Any]]:
    """Resample one axis, given the new cells' edges in units of the old cells."""
    size = values.shape[axis]
    first = np.floor(edges[:-1]).clip(0, size).astype(np.intp)
    last = np.ceil(edges[1:]).clip(0, size).astype(np.intp) - 1
    reached = np.flatnonzero(first <= last)
    window = slice(int(reached[0]), int(reached[-1]) + 1) if len(reached) else slice(0, 0)
    first, last = first[window], last[window]
    if len(first) == size and (first == last).all() and (np.diff(first) == 1).all():
        return window, values
    result = values.take(first, axis)
    for further in range(1, int((last - first).max(initial=0)) + 1):
        np.maximum(result, values.take(np.minimum(first + further, last), axis), out=result)
    return window, result


def _fill(canvas: NDArray[Any], polygon: Outline, to_cells: Affine, value: float) -> None:
    corners = to_cells.each(polygon)
    shape = as_upright_rect(corners) or corners
    x, y, mask = rasterize(shape, (canvas.shape[1], canvas.shape[0]), 1.0, (0.0, 0.0))
    canvas[y : y + mask.shape[0], x : x + mask.shape[1]][mask] = value
