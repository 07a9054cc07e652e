import numpy as np
from numpy.typing import NDArray

DIAGONALS: dict[str, int]
LAYOUTS: dict[str, int]

class Storage:
    """It is blank until its grid has been initialised or restored."""
    @property
    def blank(self) -> bool:
        """Whether the grid has no cells yet, as in a cycle that is being restored. See `saves.when_restored`."""
    @property
    def version(self) -> int:
        """It grows with each edit that changes the map."""
    @property
    def tiling(self) -> str:
        """The name of the diagonal rule, or of the layout of hexagons."""
    @property
    def costs(self) -> NDArray[np.float64]:
        """A read-only `[y, x]` copy of the costs, with 0 where a cell is blocked."""
    def free_cell_near(self, cell: tuple[int, int], reach: float) -> tuple[int, int] | None:
        """The nearest open cell on this side of any seam, or None."""
    @property
    def opaque(self) -> NDArray[np.bool_]:
        """Whether each cell blocks sight."""

    @property
    def closed_sides(self) -> NDArray[np.uint8]:
        """Each cell's closed sides: bits 0-3 for leaving by E, S, W, N, and bits 4-7 for entering.

        The array is empty if no open cell has any.
        """
    def costs_in(self, window: tuple[slice, slice]) -> NDArray[np.float64]:
        """`costs[window]`, in time that does not grow with the rest of the map."""
