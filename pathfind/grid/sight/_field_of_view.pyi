from collections.abc import Iterator
from collections.abc import Set as AbstractSet

import numpy as np
from numpy.typing import NDArray

from ...core.types import Cell

class View:
    """The compiled part of FieldOfView, which as a Python class can inherit the operations of a set."""
    def __contains__(self, cell: object) -> bool: ...
    def __iter__(self) -> Iterator[Cell]: ...
    def __len__(self) -> int: ...
    @property
    def mask(self) -> NDArray[np.bool_]:
        """A new `[y, x]` array of bools the size of the grid, true where a cell is seen."""

class FieldOfView(View, AbstractSet[Cell]):
    """The set of cells seen from one cell: `cell in view`, iteration, set operations, and `mask`."""
