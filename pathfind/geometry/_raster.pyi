import numpy as np
from numpy.typing import NDArray

TOUCH_DISTANCE: float

def draw_outline(mask: NDArray[np.uint8], corners: NDArray[np.float64], margin: float) -> None:
    """Set the cells whose inside a closed outline overlaps, when it is grown by a square of `margin`.

    Corners are in cells from the mask's corner, within +-1e8.
    """
