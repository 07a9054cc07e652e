"""HexGrid: a map of hexagons, searched by the same code as squares."""

from math import sqrt
from numbers import Real
from typing import Any, Literal

from numpy.typing import ArrayLike

from ..core._read import as_point, read_amount
from ..core.errors import InvalidValueError, unknown_name
from ..core.types import Pair, Point
from ._hex_map import HexMap
from .base import BaseGrid, read_length

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")


class HexGrid(HexMap, BaseGrid):
    """A map of hexagons in offset coordinates. Each step has length 1, and costs what its last cell does.

    `layout` is "odd-r" or "even-r" for pointy hexagons in rows, of which the odd or even ones are pushed to
    the right; "odd-q" or "even-q" for flat ones in columns, pushed down.

    `cell_size` is the distance between the centres of regular hexagons, or the `(width, height)` of one
    hexagon. `side` is then the length of its two sides that are parallel to an axis; by default, half its
    length from point to point. `origin` is the corner of the map's bounding box.
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        layout: Literal["odd-r", "even-r", "odd-q", "even-q"] = "odd-r",
        cell_size: float | Pair = 1.0,
        side: float | None = None,
        origin: Pair = (0, 0),
        axes: Literal["yx", "xy"] = "yx",
    ) -> None:
        if not isinstance(layout, str) or layout not in LAYOUTS:
            raise InvalidValueError(unknown_name("layout", layout, LAYOUTS))
        if isinstance(cell_size, Real):
            pitch = read_length(cell_size, "cell_size")
            extent = pitch * 2 / sqrt(3)
        else:
            width, height = (read_length(each, "cell_size") for each in as_point(cell_size, "cell_size"))
            pitch, extent = (width, height) if layout.endswith("r") else (height, width)
        side = extent / 2 if side is None else read_amount(side, "side")
        if side > extent:
            raise InvalidValueError(f"side must be at most the hexagon's length, {extent}, not {side}.")
        self._create(costs, axes, layout, 1.0, pitch, origin)
        self._shape = (pitch, extent, side)
        self._set_shape(*self._shape)

    @property
    def layout(self) -> str:
        """Which rows or columns are pushed along."""
        return self._tiling

    @property
    def cell_size(self) -> Point:
        """The width and height of one hexagon."""
        pitch, extent, _ = self._shape
        return (pitch, extent) if self.layout.endswith("r") else (extent, pitch)

    def cell_corners(self, cell: Pair) -> list[Point]:
        """A hexagon's six corners in world units, in order round it."""
        x, y = self.cell_center(cell)
        half, tip, side = (length / 2 for length in self._shape)
        offsets = [(0, -tip), (half, -side), (half, side), (0, tip), (-half, side), (-half, -side)]
        return [(x + a, y + b) if self.layout.endswith("r") else (x + b, y + a) for a, b in offsets]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._set_shape(*self._shape)
