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
    @property
    def walls_share(self) -> float:
        """How much of `clearance_work` is not for costs."""
    @property
    def cost_work(self) -> int:
        """What the costs of a grid's cells add to `clearance_work`."""
    @property
    def has_costs(self) -> bool: ...
    @property
    def defers_costs(self) -> bool: ...
    def defer_costs(self, defers: bool) -> None: ...
    def build_costs(self, share: float) -> None:
        """Make that share of the layers that every search needs. With the last of it, costs begin to count."""
    def clearance_classes(self, body: Footprint, solid: bool, smooth: bool) -> list[tuple[Any, ...]]: ...
    def build_clearance(self, size_class: tuple[Any, ...], share: float) -> object:
        """Make that share of a size class's layer. The mesh keeps it as long as the result is held."""
