from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core._path import Path
from ..core.types import Pair
from ._cell_map import CellMap
from .sight.hit import Hit

class _Options(TypedDict, total=False):
    radius: float
    smooth: bool
    partial: bool
    max_nodes: int | None
    snap: float

class SquareMap(CellMap):
    @property
    def cell_size(self) -> float: ...
    @property
    def diagonal_cost(self) -> float: ...
    def path(self, start: Pair, goal: Pair, **options: Unpack[_Options]) -> Path: ...
    def paths(
        self, starts: ArrayLike, goals: ArrayLike, *, workers: int | None = None, **options: Unpack[_Options]
    ) -> list[Path]: ...
    def line_of_sight(self, a: Pair, b: Pair, *, radius: float = 0.0, ignore_start: bool = False) -> bool: ...
    def lines_of_sight(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        workers: int | None = None,
        radius: float = 0.0,
        ignore_start: bool = False,
    ) -> NDArray[np.bool_]: ...
    def raycast(self, a: Pair, b: Pair, *, ignore_start: bool = False) -> Hit | None: ...
