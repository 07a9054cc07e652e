from collections.abc import Iterable, Mapping
from typing import Self, Unpack

from numpy.typing import ArrayLike

from ..core.types import Cell, Pair, Point
from ._base_grid import BaseGrid
from .options import (
    Axes,
    HexGridOptions,
    Layout,
    Wrap,
)

class HexGrid(BaseGrid):
    """A map of hexagons in offset coordinates. Each step has length 1, and costs what its last cell does.

    `layout` is "odd-r" or "even-r" for pointy hexagons in rows, of which the odd or even ones are pushed to
    the right; "odd-q" or "even-q" for flat ones in columns, pushed down.

    `cell_size` is the distance between the centres of regular hexagons, or the `(width, height)` of one
    hexagon. `side` is then the length of its two sides that are parallel to an axis; by default, half its
    length from point to point. `origin` is the corner of the map's bounding box. `opaque` and `wrap` are as for
    Grid.
    """
    def __init__(
        self,
        costs: ArrayLike,
        *,
        layout: Layout = "odd-r",
        cell_size: float | Pair = 1.0,
        side: float | None = None,
        origin: Pair = (0, 0),
        axes: Axes = "yx",
        opaque: ArrayLike | None = None,
        wrap: Wrap | None = None,
    ) -> None: ...
    @classmethod
    def empty(cls, width: int, height: int, **options: Unpack[HexGridOptions]) -> Self:
        """A grid of open cells of cost 1."""
    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Unpack[HexGridOptions]) -> Self:
        """A grid from a 2-D array in which true or non-zero is a wall."""
    @classmethod
    def from_text(
        cls,
        text: str | Iterable[str],
        legend: Mapping[str, float] | None = None,
        **options: Unpack[HexGridOptions],
    ) -> Self:
        """A grid from rows of characters: `#` is a wall, `.` costs 1, and `legend` gives others a cost."""
    @property
    def layout(self) -> Layout:
        """Which rows or columns are pushed along."""
    @property
    def cell_size(self) -> Point:
        """The width and height of one hexagon."""
    def cell_corners(self, cell: Pair) -> list[Point]:
        """A hexagon's six corners in world units, in order round it."""
    def line_of_sight(self, a: Pair, b: Pair, *, ignore_start: bool = False) -> bool:
        """Whether the hexagons that hold two points see each other, centre to centre.

        A line that runs along the edge of a wall passes it. This agrees with `field_of_view` on open cells.
        """
    def distance(self, a: Pair, b: Pair) -> int:
        """The number of steps between two cells, were there no walls."""
    def neighbors(self, cell: Pair) -> list[Cell]:
        """The cells of the grid that share a side with one, open or not."""
