"""The types of the grids' options, for editors and type checkers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

from ..core.types import Cell, Pair

Axes: TypeAlias = Literal["yx", "xy"]
Wrap: TypeAlias = Literal["x", "y", "xy"]
Diagonal: TypeAlias = Literal["never", "clear", "one_side", "always"]
Layout: TypeAlias = Literal["odd-r", "even-r", "odd-q", "even-q"]
Heuristic: TypeAlias = Literal["manhattan", "euclidean", "octile", "chebyshev", "zero"]
Extra: TypeAlias = Mapping[Cell, float] | Iterable[Pair] | NDArray[Any]
CanStep: TypeAlias = Callable[[Cell, Cell], object]
StepCost: TypeAlias = Callable[[Cell, Cell], float]


class CommonOptions(TypedDict, total=False):
    """What both kinds of grid take."""

    origin: Pair
    axes: Axes
    wrap: Wrap | None
    opaque: ArrayLike | None


class SquareOptions(TypedDict, total=False):
    """Grid's options, but for those that describe the array."""

    cell_size: float
    origin: Pair
    diagonal: Diagonal | bool
    diagonal_cost: float


class GridOptions(SquareOptions, total=False):
    wrap: Wrap | None
    axes: Axes
    opaque: ArrayLike | None


class HexGridOptions(CommonOptions, total=False):
    layout: Layout
    cell_size: float | Pair
    side: float | None


class CellPathOptions(TypedDict, total=False):
    partial: bool
    adjacent: bool
    max_nodes: int | None
    size: int | Pair
    extra: Extra | None
    can_step: CanStep | None
    step_cost: StepCost | None
    heuristic: Heuristic | None
    slack: float
