from collections.abc import Iterable, Sequence
from types import GenericAlias
from typing import Any, overload

from typing_extensions import TypeVar

from .status import Status
from .types import Pair

_Point_co = TypeVar("_Point_co", bound=tuple[float, float], default=tuple[Any, Any], covariant=True)

class Path(Sequence[_Point_co]):
    """An immutable sequence of `(x, y)` tuples with both ends included; falsy when empty.

    Searches return these. `Path(points)` makes one from your own points. `np.asarray(path)` is a
    read-only `(n, 2)` view: int32 for cells, float64 for points. In annotations,
    `Path[tuple[int, int]]` says which of the two it holds.
    """
    def __init__(
        self,
        points: Iterable[Pair] = (),
        status: str = "found",
        cost: float | None = None,
        length: float | None = None,
        expanded: int = 0,
        jumps: Iterable[int] = (),
        of_cells: bool = False,
    ) -> None: ...
    @property
    def status(self) -> Status:
        """How the search ended: "found", "unreachable", "start_blocked", "goal_blocked" or "limit".

        The path of an agent or walker is "unplanned" while it has none.
        """
    @property
    def found(self) -> bool:
        """Whether the points reach the goal."""
    @property
    def partial(self) -> bool:
        """Whether the points stop short of the goal."""
    @property
    def cost(self) -> float:
        """The cost of walking it, in cells for cell paths and world units otherwise; `inf` when empty."""
    @property
    def length(self) -> float:
        """The distance walked, which leaves out jumps through links; `inf` when empty."""
    @property
    def expanded(self) -> int:
        """How many search nodes were used."""
    @property
    def jumps(self) -> tuple[int, ...]:
        """The indices `i` at which the way from `path[i - 1]` to `path[i]` is a jump through a link."""
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> _Point_co: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Point_co]: ...
    def index(self, point: object, /, *bounds: int) -> int:
        """The position of the first point that equals `point`."""
    def count(self, point: object, /) -> int:
        """How many points equal `point`."""
    def __class_getitem__(cls, point_type: object, /) -> GenericAlias: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def _repr_png_(self) -> bytes | None: ...
