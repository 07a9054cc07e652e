from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from numpy.typing import ArrayLike

from ..core._path import Path
from ..core.types import Cell, Pair
from ._editor import Editor
from .search._distance_field import DistanceField
from .search._path_search import PathSearch
from .sight._field_of_view import FieldOfView

_Extra: TypeAlias = Mapping[Cell, float] | Iterable[Pair]

class _Options(TypedDict, total=False):
    adjacent: bool
    max_nodes: int | None
    size: int
    extra: _Extra | None
    can_step: Callable[[Cell, Cell], object] | None
    step_cost: Callable[[Cell, Cell], float] | None

class _PathOptions(_Options, total=False):
    partial: bool
    heuristic: Literal["manhattan", "euclidean", "octile", "chebyshev", "zero"] | None

class CellMap(Editor):
    def cell_path(self, start: Pair, goal: Pair, **options: Unpack[_PathOptions]) -> Path: ...
    def start_search(self, start: Pair, goal: Pair, **options: Unpack[_PathOptions]) -> PathSearch: ...
    def cell_path_to_nearest(
        self, start: Pair, goals: Iterable[Pair], **options: Unpack[_Options]
    ) -> Path: ...
    def cell_paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        workers: int | None = None,
        partial: bool = False,
        adjacent: bool = False,
        max_nodes: int | None = None,
        size: int = 1,
    ) -> list[Path]: ...
    def connected(self, start: Pair, goal: Pair) -> bool: ...
    def reachable_cells(
        self, start: Pair, max_cost: float, *, size: int = 1, extra: _Extra | None = None
    ) -> dict[Cell, float]: ...
    def distance_field(
        self, goal_cells: Iterable[Any], *, max_cost: float | None = None
    ) -> DistanceField: ...
    def field_of_view(self, cell: Pair, radius: float | None = None) -> FieldOfView: ...
    def prepare(self, *, progress: Callable[[float], object] | None = None) -> None: ...
