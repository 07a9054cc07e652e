"""Opens a level file of any format."""

import os
from numbers import Integral
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Literal

from ..core._read import read_number
from ..core.errors import InvalidTypeError, InvalidValueError
from ..graph import Atlas
from .level import Level
from .model import Options

_LEAST_SCALE = 1e-4


def load_level(
    path: str | os.PathLike[str],
    *,
    level: str | int | None = None,
    y_up: bool = False,
    scale: float = 1.0,
    project: str | os.PathLike[str] | Literal[False] | None = None,
) -> Level:
    """Read a Tiled map, a level of an LDtk project, or a Moving AI map. No image is opened.

    - `level`: one of an LDtk project's levels by name, `"World/Level"`, iid or index; the first by default.
    - `y_up`: y grows upwards from the bottom of the map, as in arcade and pyglet.
    - `scale`: world units for each of the editor's pixels: 4 for 16 px tiles that are drawn at 64.
    - `project`: the Tiled project that has the defaults of a map's classes. By default it is the nearest, in
      the map's folder or above. `False` reads none.

    Raises `LevelError`, with the file's name, if it or a file that it needs is missing, damaged or too large.
    """
    from .formats import read_level  # the parsers are slow to import, and many games have no use for them

    file = _read_path(path, "path")
    if isinstance(level, bool) or not isinstance(level, str | Integral | None):
        raise InvalidTypeError(f"level must be a name or an index, not {brief(level)}.")
    return Level(read_level(file, _read_options(level, y_up, scale, project)), str(file))


def load_atlas(
    path: str | os.PathLike[str],
    *,
    y_up: bool = False,
    scale: float = 1.0,
    project: str | os.PathLike[str] | Literal[False] | None = None,
    **picks: Any,
) -> Atlas:
    """Read every level of a Tiled `.world` or an LDtk project as a grid, and join those that touch.

    A map has its level's name and coordinates. `y_up`, `scale` and `project` are those of `load_level`, and
    the rest, such as `walls`, those of `Level.grid`. A pick must match in at least one level.
    """
    from .worlds import read_atlas

    return read_atlas(_read_path(path, "path"), _read_options(None, y_up, scale, project), picks)


def _read_options(level: str | int | None, y_up: bool, scale: float, project: Any) -> Options:
    if not _LEAST_SCALE <= (scale := read_number(scale, "scale")) <= 1 / _LEAST_SCALE:
        raise InvalidValueError(f"scale must be from {_LEAST_SCALE:g} to {1 / _LEAST_SCALE:g}, not {scale}.")
    types = project if project is None or project is False else _read_path(project, "project")
    return Options(level, bool(y_up), scale, types)


def _read_path(path: str | os.PathLike[str], name: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InvalidTypeError(f"{name} must be the name of a file, not {brief(path)}.")
    return Path(os.fsdecode(path))
