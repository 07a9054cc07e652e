from ..grid import Grid
from ._ground import Ground

class GridGround(Ground):
    def __init__(self, grid: Grid) -> None: ...
