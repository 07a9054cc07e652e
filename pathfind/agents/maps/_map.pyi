from typing import Any

from ...core import Path
from ...core.types import Point
from .query import Footprint, Query

class SlicedSearch:
    """A search that can be resumed."""

    version: int
    def close(self) -> None: ...
    def advance(self, nodes: int) -> tuple[Path[Point] | None, int]: ...
    def save(self) -> Any: ...
    def load(self, saved: Any) -> None: ...

class FlowField:
    """A field that leads many agents to one target."""

    target: Any
    @property
    def urgent_nodes(self) -> int: ...
    def is_due(self, goal: Point, now: float) -> bool: ...
    def advance(self, nodes: int) -> tuple[bool, int]: ...
    def save(self) -> Any: ...
    def load(self, saved: Any) -> None: ...

class Map:
    """The `cdef` methods may only be called between `lock` and `unlock`."""

    nav: Any
    unit: float
    default_radius: float
    def lie_on_cells(self, origin: Point) -> None: ...
    def current_version(self) -> int:
        """A number that changes when the map does."""
    def can_walk(self, a: Point, b: Point, body: Footprint) -> bool:
        """Whether a body can move straight from a to b. With a equal to b: whether it fits there."""
    def can_see(self, a: Point, b: Point) -> bool: ...
    def in_world_units(self, path: Path[Any]) -> Path[Point]:
        """A path of cells as their centres. Here there are none, so they count as points."""
    def first_leg(self, query: Query, nodes: int) -> tuple[Path[Point], int]:
        """A good start on the way while its search is awaited, within about `nodes`; and the nodes used.

        It begins at the query's start, and every step of it can be walked back, so that taking it never
        changes what can be reached. It has fewer than two points if no such start was found.
        """
    def link_kind(self, a: Point, b: Point) -> Any:
        """The `kind` that the game gave to the link from a to b."""
    def fit(self, settings: Any) -> Any:
        """The settings that a body has here. Those that make no sense here are refused."""
    def check_order(self, kind: str, options: Any) -> None:
        """Refuse an order that makes no sense here."""
    def size_class(self, body: Footprint, solid: bool) -> int | None:
        """Bodies of one class can share a flow field. `None` where there are no fields."""
    def search(self, query: Query, nodes: int) -> tuple[Path[Point] | None, int]:
        """The path, or `None` if it takes more than about `nodes`; and the nodes used."""
    def start_search(self, query: Query) -> SlicedSearch: ...
    # Only on a map that has size classes.
    def affords_field(self, followers: int, fields: int) -> bool: ...
