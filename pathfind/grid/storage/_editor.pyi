import numpy as np
from numpy.typing import NDArray

from ...core.types import Cell, Pair, Point
from ...geometry.raster import Footprint

class Editor:
    """The part of a grid that writes to its storage."""
    @property
    def frame(self) -> tuple[tuple[int, int], float, Point]:
        """The grid's `(width, height)`, cell size and origin, which `rasterize` needs."""
    def paint(
        self,
        x: int,
        y: int,
        costs: NDArray[np.float64],
        closed: NDArray[np.uint8],
        opaque: NDArray[np.uint8],
        chosen: NDArray[np.uint8],
    ) -> None:
        """Give the chosen cells of a window checked costs (0 for a wall), closed sides and opacity."""
    def add_link(self, start: Pair, end: Pair, cost: float, two_way: bool) -> tuple[Cell, Cell]:
        """Returns its ends as cells."""
    def remove_link(
        self, start: Pair, end: Pair, cost: float = -1.0, two_way: bool = True
    ) -> tuple[Cell, Cell, bool]:
        """Remove one link of a cost, or by default all. Returns the ends as cells, and whether a link is left."""
    def cover(self, added: list[Footprint], removed: list[Footprint], opaque: bool) -> None:
        """Add and remove obstacles in one edit. Each is `(x, y, mask)`, and lies in the grid."""
