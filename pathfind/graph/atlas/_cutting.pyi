from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import Path
from ...core.types import Point
from ...grid import Grid

def sum_of_versions(grids: list[Grid]) -> int:
    """It changes with any edit of them. Every route asks, so it takes no locks."""

def least_cost(grid: Grid) -> float:
    """No open cell is cheaper."""

def cut(
    mosaic: Grid,
    path: Path[Point],
    pieces: NDArray[np.float64],
    names: list[Any],
    first: tuple[int, Point],
    last: tuple[int, Point],
) -> list[tuple[Any, Path[Point]]]:
    """A `(name, path)` for each piece that it crosses. `first` and `last` are its ends, as `(piece, point)`."""
