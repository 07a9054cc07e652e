"""Opens a level file of any format."""

import os
from numbers import Integral
from pathlib import Path
from reprlib import repr as brief

from ..core.errors import InvalidTypeError
from .level import Level


def load_level(path: str | os.PathLike[str], *, level: str | int | None = None, y_up: bool = False) -> Level:
    """Read a Tiled map, a level of an LDtk project, or a Moving AI map. No image is opened.

    `level` chooses one of an LDtk project's levels by name, `"World/Level"`, iid or index; the first by
    default. With `y_up`, y grows upwards from the bottom of the map, as in arcade and pyglet.

    Raises `LevelError`, with the file's name, if it or a file that it needs is missing, damaged or too large.
    """
    from .formats import read_level  # the parsers are slow to import, and many games have no use for them

    if not isinstance(path, str | os.PathLike):
        raise InvalidTypeError(f"path must be the name of a file, not {brief(path)}.")
    if isinstance(level, bool) or not isinstance(level, str | Integral | None):
        raise InvalidTypeError(f"level must be a name or an index, not {brief(level)}.")
    file = Path(os.fsdecode(path))
    return Level(read_level(file, level, bool(y_up)), str(file))
