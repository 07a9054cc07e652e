from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...grid import Grid

def sum_of_versions(grids: list[Grid]) -> int:
    """It changes with any edit of them. Every route asks, so it takes no locks."""

def least_cost(grid: Grid) -> float:
    """No open cell is cheaper."""

class Cutter:
    """For one mosaic, and one path at a time. `pieces` has a row for each of the `names`.

    Hold the atlas's lock, which also keeps the mosaic from being edited.
    """

    def __init__(self, mosaic: Grid, pieces: NDArray[np.float64], names: list[Any]) -> None: ...
