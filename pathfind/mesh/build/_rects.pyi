import numpy as np
from numpy.typing import NDArray

def rects_of(cells: NDArray[np.uint8]) -> NDArray[np.int32]: ...
