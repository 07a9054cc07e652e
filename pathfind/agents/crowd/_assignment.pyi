import numpy as np
from numpy.typing import NDArray

def untangle(
    positions: NDArray[np.float64],
    places: NDArray[np.float64],
    kinds: NDArray[np.int64],
    chosen: NDArray[np.int64],
    least_gain: float,
) -> None:
    """Swap the `chosen` places of any two of a kind for whom that lessens the sum of squared distances.

    When no such swap is left, bodies that go straight to their places in equal times do not cross (Turpin,
    Michael and Kumar, "CAPT", 2014).
    """
