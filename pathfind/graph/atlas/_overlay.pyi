from collections.abc import Iterable, Mapping
from typing import Any

from .clusters import Body, Cluster
from .route import AtlasLink, Place, Route

class Overlay:
    """For one kind of body, and one set of maps and links. Hold the atlas's lock."""

    def __init__(self, clusters: Mapping[Any, Cluster], links: Iterable[AtlasLink], body: Body) -> None: ...
    def has_exits(self, name: Any) -> bool: ...
    def route(self, start: Place, goal: Place) -> Route | None:
        """The cheapest route, or None."""
