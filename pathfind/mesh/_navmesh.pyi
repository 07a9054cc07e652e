from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..core import Path
from ..core.types import Pair, Point
from ..grid import Grid
from .primitives import Portals

class NavMesh:
    def __init__(self, grid: Grid, *, radius: float = 0.0, walls_only: bool = False) -> None: ...
    @classmethod
    def from_polygons(cls, outline: Any, obstacles: Iterable[Any] = (), *, radius: float = 0.0) -> Self: ...
    @classmethod
    def from_convex(
        cls, polygons: Iterable[Any], *, radius: float = 0.0, tolerance: float | None = None
    ) -> Self: ...
    @property
    def grid(self) -> Grid | None: ...
    @property
    def radius(self) -> float: ...
    @property
    def version(self) -> int: ...
    @property
    def rects(self) -> NDArray[np.float64]: ...
    @property
    def polygons(self) -> list[list[Point]]: ...
    @property
    def portals(self) -> Portals: ...
    def polygon_at(self, point: Pair) -> int | None: ...
    def contains(self, point: Pair, *, radius: float | None = None) -> bool: ...
    def nearest_point(self, point: Pair, *, radius: float | None = None) -> Point | None: ...
    def line_of_sight(self, a: Pair, b: Pair, *, radius: float | None = None) -> bool: ...
    def path(
        self,
        start: Pair,
        goal: Pair,
        *,
        radius: float | None = None,
        exact: bool = True,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
    ) -> Path: ...
    def paths(
        self,
        starts: Any,
        goals: Any,
        *,
        radius: float | None = None,
        exact: bool = True,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
        workers: int | None = None,
    ) -> list[Path]: ...
    def prepare(
        self, *, radius: float | None = None, progress: Callable[[float], object] | None = None
    ) -> None: ...
