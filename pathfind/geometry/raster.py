"""Rasterising: the cells that a shape covers are those whose inside it overlaps."""

from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InvalidValueError
from ..core.types import Point
from ._raster import TOUCH_DISTANCE as TOUCH
from ._raster import draw_outline, draw_thin_edges
from .shapes import Circle, Shape, moved

FARTHEST = 1e8  # cells from the origin


class Footprint(NamedTuple):
    """Cells as a `[y, x]` mask, and where its first cell lies in the grid."""

    x: int
    y: int
    mask: NDArray[np.bool_]


def rasterize(
    shape: Shape, size: tuple[int, int], cell_size: float, origin: Point, margin: float = 0.0
) -> Footprint:
    """The cells of a grid of `size` that a shape covers, once grown (or shrunk) by `margin`.

    A shape too thin to cover any keeps the cell at its middle; a thin rectangle keeps its middle line. A part
    with no area that lies on a line between cells covers those on the line's higher side.
    """
    shape, margin = moved(shape, -origin[0], -origin[1]), margin / cell_size
    if isinstance(shape, Circle):
        x, y = shape.center
        return _disc(x / cell_size, y / cell_size, max(shape.radius / cell_size + margin, 0.0), size)
    if isinstance(shape, tuple):
        x, y, width, height = (value / cell_size for value in shape)
        return _box(x - margin, y - margin, x + width + margin, y + height + margin, size)
    return _polygon(np.array(shape) / cell_size, margin, size)


def _span(low: float, high: float, count: int) -> range:
    first, stop = floor(low + TOUCH), ceil(high - TOUCH)
    if high < low or stop <= first:
        first = floor((low + high) / 2 + TOUCH)
        stop = first + 1
    return range(min(max(first, 0), count), min(max(stop, 0), count))


def _box(x0: float, y0: float, x1: float, y1: float, size: tuple[int, int]) -> Footprint:
    columns, rows = _span(x0, x1, size[0]), _span(y0, y1, size[1])
    return Footprint(columns.start, rows.start, np.ones((len(rows), len(columns)), bool))


def _disc(x: float, y: float, radius: float, size: tuple[int, int]) -> Footprint:
    left, top, mask = _box(x - radius, y - radius, x + radius, y + radius, size)
    dx = np.maximum(abs(np.arange(mask.shape[1]) + (left + 0.5 - x)) - 0.5, 0)
    dy = np.maximum(abs(np.arange(mask.shape[0]) + (top + 0.5 - y)) - 0.5, 0)
    return Footprint(left, top, dx**2 + dy[:, None] ** 2 <= max(radius - TOUCH, TOUCH) ** 2)


def _polygon(corners: NDArray[np.float64], margin: float, size: tuple[int, int]) -> Footprint:
    if abs(corners).max() + abs(margin) > FARTHEST:
        raise InvalidValueError(f"A polygon must lie within {FARTHEST:g} cells of the grid's origin.")
    growth = max(margin, 0.0)
    (x0, y0), (x1, y1) = corners.min(axis=0) - growth, corners.max(axis=0) + growth
    box = left, top, cells = _box(x0, y0, x1, y1, size)
    if min(x1 - x0, y1 - y0) <= 4 * TOUCH:  # an upright line, or a point
        return box
    corners = corners - (left, top)
    # With a cell more all round, both sides of every edge are known.
    padded = _centers_inside(corners + 1, (cells.shape[0] + 2, cells.shape[1] + 2))
    draw_outline(padded.view(np.uint8), corners + 1, growth)
    if margin >= 0 or not padded.any():
        draw_thin_edges(padded.view(np.uint8), corners + 1)
        width = min(cells.shape[1] + int(padded[:, -1].any()), size[0] - left)
        height = min(cells.shape[0] + int(padded[-1].any()), size[1] - top)
        return Footprint(left, top, padded[1 : 1 + height, 1 : 1 + width].copy())
    mask = padded[1:-1, 1:-1].copy()
    rim = np.zeros_like(mask)  # only cells near the outline can be lost
    draw_outline(rim.view(np.uint8), corners, -margin)
    rim &= mask
    mask[rim] = _depths(corners, rim) > -margin + TOUCH
    if not mask.any() and x0 >= 0 and y0 >= 0 and x1 <= size[0] and y1 <= size[1]:
        return _middle_cell(corners, box)
    return Footprint(left, top, mask)


def _centers_inside(corners: NDArray[np.float64], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Even-odd filling: each edge flips the cells to its right in the rows that it crosses."""
    flips = np.zeros((shape[0], shape[1] + 1), np.uint8)
    for (ax, ay), (bx, by) in zip(corners.tolist(), np.roll(corners, 1, axis=0).tolist(), strict=True):
        rows = np.arange(max(ceil(min(ay, by) - 0.5), 0), min(ceil(max(ay, by) - 0.5), shape[0]))
        if len(rows):
            crossings = ax + (rows + 0.5 - ay) * ((bx - ax) / (by - ay))
            flips[rows, np.clip(np.ceil(crossings - 0.5), 0, shape[1]).astype(np.intp)] ^= 1
    return np.bitwise_xor.accumulate(flips, axis=1)[:, :-1].astype(bool)


def _depths_at(corners: NDArray[np.float64], x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float64]:
    """How far points lie inside a polygon; negative outside."""
    least, inside = np.full(x.shape, np.inf), np.zeros(x.shape, bool)
    for (ax, ay), (bx, by) in zip(corners.tolist(), np.roll(corners, 1, axis=0).tolist(), strict=True):
        dx, dy = bx - ax, by - ay
        share = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        least = np.minimum(least, np.hypot(ax + share * dx - x, ay + share * dy - y))
        inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * dx / (dy or 1))
    return np.where(inside, least, -least)


def _depths(corners: NDArray[np.float64], mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The greatest depth in each cell of a mask, sampled every quarter cell."""
    rows, columns = np.nonzero(mask)
    depths = np.full(len(rows), -np.inf)
    for dy in np.linspace(0, 1, 5):
        for dx in np.linspace(0, 1, 5):
            depths = np.maximum(depths, _depths_at(corners, columns + dx, rows + dy))
    return depths


def _middle_cell(corners: NDArray[np.float64], box: Footprint) -> Footprint:
    """The cell whose centre is deepest in a polygon; of equals, the nearest to its middle."""
    rows, columns = np.nonzero(box.mask)
    x, y = columns + 0.5, rows + 0.5
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    best = np.argmax(_depths_at(corners, x, y) - 1e-6 * np.hypot(x - middle[0], y - middle[1]))
    return Footprint(box.x + int(columns[best]), box.y + int(rows[best]), np.ones((1, 1), bool))
