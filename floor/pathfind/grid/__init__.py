"""Maps of cells: storage, search, sight, fields and tile rules."""

from ._field import DistanceField
from ._request import PathSearch
from ._smooth import smooth_path
from ._view import FieldOfView
from .grid import Grid, astar
from .heuristics import heuristic_value
from .hex_grid import HexGrid
from .hit import Hit
from .links import Link
from .obstacles import Obstacle
from .shapes import Circle
from .tiles import Tile, TileMap

__all__ = [
    "Circle",
    "DistanceField",
    "FieldOfView",
    "Grid",
    "HexGrid",
    "Hit",
    "Link",
    "Obstacle",
    "PathSearch",
    "Tile",
    "TileMap",
    "astar",
    "heuristic_value",
    "smooth_path",
]
