import numpy as np
from numpy.typing import NDArray

def untangle(
    positions: NDArray[np.float64],
    places: NDArray[np.float64],
    kinds: NDArray[np.int64],
    chosen: NDArray[np.int64],
    least_gain: float,
) -> None: ...
