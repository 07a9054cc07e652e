import numpy as np
from numpy.typing import NDArray

TOUCH_DISTANCE: float

def draw_outline(mask: NDArray[np.uint8], corners: NDArray[np.float64], margin: float) -> None: ...
