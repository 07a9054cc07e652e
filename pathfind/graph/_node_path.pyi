from collections.abc import Hashable, Iterable, Sequence
from typing import Any, overload

from typing_extensions import TypeVar

from ..core import Path, Status
from ..core.types import Pair, Point

_Node = TypeVar("_Node", bound=Hashable, default=Any)

class NodePath(Sequence[_Node]):
    """An immutable sequence of a graph's nodes, with both ends included; falsy when empty.

    It reads like a `Path`. `graph.node_path` returns one.
    """
    def __init__(
        self,
        nodes: Iterable[_Node] = (),
        status: Status | str = "found",
        cost: float = 0.0,
        expanded: int = 0,
        points: Iterable[Pair] = (),
    ) -> None: ...
    @property
    def nodes(self) -> list[_Node]:
        """The nodes, as a new list."""
    @property
    def points(self) -> Path[Point] | None:
        """The same way as a `Path` of the nodes' points, to draw or follow; None if a node has no point."""
    @property
    def status(self) -> Status:
        """How the search ended: "found", "unreachable", "start_blocked", "goal_blocked" or "limit"."""
    @property
    def found(self) -> bool:
        """Whether the nodes reach the goal."""
    @property
    def partial(self) -> bool:
        """Whether the nodes stop short of the goal."""
    @property
    def cost(self) -> float:
        """The sum of the costs of its edges, and of its nodes but the first; `inf` when empty."""
    @property
    def length(self) -> float:
        """The distance along its points; `inf` when it is empty or a node has no point."""
    @property
    def expanded(self) -> int:
        """How many search nodes were used."""
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> _Node: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Node]: ...
    def index(self, node: object, /, *bounds: int) -> int:
        """The position of a node."""
    def count(self, node: Any, /) -> int:
        """How many times it passes a node."""
