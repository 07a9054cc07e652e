from ...grid import Grid
from ._map import Map

class GridMap(Map):
    def __init__(self, grid: Grid) -> None: ...
