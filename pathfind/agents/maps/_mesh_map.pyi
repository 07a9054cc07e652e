from collections.abc import Callable
from typing import Any

from ...mesh import NavMesh
from ._map import Map
from .query import Footprint

class MeshMap(Map):
    """Places and moves are tested against the walls themselves, so they cost the same for any mix of bodies."""

    before_own_layer: Callable[[Any], None] | None
    def __init__(self, mesh: NavMesh) -> None: ...
    @property
    def clearance_work(self) -> int: ...
    def clearance_classes(self, body: Footprint, solid: bool, smooth: bool) -> list[tuple[Any, ...]]: ...
    def build_clearance(self, size_class: tuple[Any, ...], share: float) -> object:
        """Make that share of a size class's layer. The mesh keeps it as long as the result is held."""
