import numpy as np
from numpy.typing import NDArray

def rects_of(cells: NDArray[np.uint8]) -> NDArray[np.int32]:
    """`(x0, y0, x1, y1)` rows that cover the cells that are 1, which are cleared."""
