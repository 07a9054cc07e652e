from collections.abc import Iterable, Mapping
from typing import Any

from .clusters import Body, Cluster
from .layout import Entry
from .route import AtlasLink, Place, Route

def read_place(entries: dict[Any, Entry], place: Any, name: str) -> Place:
    """Check a `(name, point)` pair, and return it as plain tuples."""

def entry_of(entries: dict[Any, Entry], name: Any) -> Entry: ...

class Overlay:
    """For one kind of body, and one set of maps and links. Hold the atlas's lock."""

    def __init__(self, clusters: Mapping[Any, Cluster], links: Iterable[AtlasLink], body: Body) -> None: ...
    def route(self, start: Place, goal: Place) -> Route | None:
        """The cheapest route. None if a search over links fails, which does not tell why."""
