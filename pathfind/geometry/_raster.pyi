import numpy as np
from numpy.typing import NDArray

TOUCH_DISTANCE: float

def draw_outline(mask: NDArray[np.uint8], corners: NDArray[np.float64], margin: float) -> None:
    """Set the cells whose inside a closed outline overlaps, when it is grown by a square of `margin`.

    Corners are in cells from the mask's corner, within +-1e8.
    """

def draw_thin_edges(mask: NDArray[np.uint8], corners: NDArray[np.float64]) -> None:
    """Where an edge runs along a line between two cells that are both unset, set the higher one."""
