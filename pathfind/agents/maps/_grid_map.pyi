from ...grid import Grid
from ._map import Map
from .query import Footprint

class GridMap(Map):
    def __init__(self, grid: Grid) -> None: ...
    @property
    def clearance_work(self) -> int:
        """What it takes to make a clearance map, in cells."""
    def clearance_classes(self, body: Footprint, solid: bool, smooth: bool) -> list[int]:
        """The size class of a body, if it needs a clearance map."""
    def build_clearance(self, size_class: int, share: float) -> object:
        """Make that share of a size class's clearance map. The grid keeps it as long as the result is held."""
