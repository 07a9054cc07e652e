from collections.abc import Callable, Iterable
from typing import Any

from ...core._path import Path
from ...core.types import Pair

def smooth_path(points: Iterable[Pair], is_blocked: Callable[[Any, Any], object]) -> Path:
    """Drop every point that a straight segment can skip, and return the rest as a Path.

    `is_blocked(a, b)` says whether the segment between two of the points is blocked. Both ends stay, and so
    do the status of a Path and its `jumps`. The result's cost is its length.
    """
