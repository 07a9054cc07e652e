"""Maps of cells. Imports point one way: options <- storage <- sight, smoothing <- search <- classes."""

from ..geometry import Circle
from ._grid import Grid, astar
from ._hex_grid import HexGrid
from .links import Link
from .obstacles import Obstacle
from .search._distance_field import DistanceField
from .search._options import heuristic_value
from .search._path_search import PathSearch
from .sight._field_of_view import FieldOfView
from .sight.hit import Hit
from .smoothing._string_pulling import smooth_path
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
