"""Level files: Tiled, LDtk and Moving AI maps as grids, tile maps, meshes and objects."""

from .errors import LevelError, LevelNotFoundError
from .level import Level
from .load import load_atlas, load_level
from .model import LevelObject

__all__ = ["Level", "LevelError", "LevelNotFoundError", "LevelObject", "load_atlas", "load_level"]
