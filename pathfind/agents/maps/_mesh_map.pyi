from collections.abc import Callable
from typing import Any

from ...mesh import NavMesh
from ._map import Map
from .query import Footprint

class MeshMap(Map):
    """Places and moves are tested against the walls themselves, so they cost the same for any mix of bodies."""

    before_own_layer: Callable[[Any], None] | None
    before_search: Callable[[Any], None] | None
    own_sizes: list[tuple[float, float, bool]]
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
    @property
    def is_of_polygons(self) -> bool: ...
    def admit(self, body: Footprint) -> None:
        """The first few sizes to be admitted get layers of their own."""
    def tiles_edited(self, size: tuple[float, float, bool], version: int) -> int: ...
    def cut_ahead(self, size: tuple[float, float, bool], tiles: int) -> None: ...
    def renew_layer(self, size: tuple[float, float, bool]) -> None:
        """Bring a layer up to date, unless the mesh has let go of it."""
    def clearance_classes(self, body: Footprint, solid: bool, smooth: bool) -> list[tuple[Any, ...]]: ...
    def build_clearance(self, size_class: tuple[Any, ...], share: float) -> object:
        """Make that share of a size class's layer. The mesh keeps it as long as the result is held."""
