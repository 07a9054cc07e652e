from ...grid import Grid
from ._map import Map

class GridMap(Map):
    def __init__(self, grid: Grid) -> None: ...
    def clearance_slices(self, size_class: int, cells: int) -> int:
        """In how many slices of about so many cells a size class's clearance map is made; 0 if it needs none."""
    def build_clearance(self, size_class: int, share: float) -> None:
        """Make that share of a size class's clearance map, unless the grid has it already."""
