from typing import Any

from ...core import Path
from ...core.types import Point
from .query import Query

class SlicedSearch:
    """A search that can be resumed."""

    version: int
    def close(self) -> None: ...
    def advance(self, nodes: int) -> tuple[Path[Point] | None, int]: ...
    def save(self) -> Any: ...
    def load(self, saved: Any) -> None: ...

class FlowField:
    """A field that leads many agents to one target."""

    ready: bool
    def is_due(self, goal: Point, now: float) -> bool: ...
    def advance(self, nodes: int) -> tuple[bool, int]: ...
    def save(self) -> Any: ...
    def load(self, saved: Any) -> None: ...

class Map:
    """The `cdef` methods may only be called between `lock` and `unlock`."""

    nav: Any
    unit: float
    def current_version(self) -> int:
        """A number that changes when the map does."""
    def can_walk(self, a: Point, b: Point, radius: float) -> bool:
        """Whether a body can move straight from a to b. With a equal to b: whether it fits there."""
    def can_see(self, a: Point, b: Point) -> bool: ...
    def in_world_units(self, path: Path[Any]) -> Path[Point]:
        """A path of cells as their centres. Here there are none, so they count as points."""
    def size_class(self, radius: float, solid: bool) -> int | None:
        """Bodies of one class can share a flow field. `None` where there are no fields."""
    def search(self, query: Query, nodes: int) -> tuple[Path[Point] | None, int]:
        """The path, or `None` if it takes more than about `nodes`; and the nodes used."""
    # Only on a map whose `search` can return None.
    def start_search(self, query: Query) -> SlicedSearch: ...
    # Only on a map that has size classes.
    def affords_field(self, followers: int, fields: int) -> bool: ...
