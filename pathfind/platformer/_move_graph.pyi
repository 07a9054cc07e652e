from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid import Grid

class MoveGraph:
    markings: int
    redone: int
    def __init__(
        self, grid: Grid, physics: dict[str, Any], marks: NDArray[np.uint8], ladder_reach: float
    ) -> None: ...
    def current_version(self) -> int: ...
    def mark(self, where: Any, bit: int, present: bool) -> None:
        """`where` indexes the array of marks."""
    def restore(self, markings: int) -> None: ...
