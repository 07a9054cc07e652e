from collections.abc import Iterator
from collections.abc import Set as AbstractSet

import numpy as np
from numpy.typing import NDArray

from ...core.types import Cell

class FieldOfView(AbstractSet[Cell]):
    def __contains__(self, cell: object) -> bool: ...
    def __iter__(self) -> Iterator[Cell]: ...
    def __len__(self) -> int: ...
    @property
    def mask(self) -> NDArray[np.bool_]: ...
