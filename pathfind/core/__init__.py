"""What every other part shares: Path, errors, reading arguments, queues, locks and saving."""

from importlib.util import find_spec

if find_spec(f"{__name__}._path") is None:
    raise ImportError(
        "pathfind's compiled modules are not built in this checkout. Build them here with "
        "`python -m pip install -e .`, or run from another folder to use an installed copy."
    )

from ._path import Path
from .errors import (
    InvalidTypeError,
    InvalidValueError,
    MissingExtraError,
    OutOfBoundsError,
    PathfindError,
    StateError,
)
from .saves import restore
from .status import Status

__all__ = [
    "InvalidTypeError",
    "InvalidValueError",
    "MissingExtraError",
    "OutOfBoundsError",
    "Path",
    "PathfindError",
    "StateError",
    "Status",
    "restore",
]
