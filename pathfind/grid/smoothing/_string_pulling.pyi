from collections.abc import Callable, Iterable
from typing import Any

from ...core._path import Path
from ...core.types import Pair

def smooth_path(points: Iterable[Pair], is_blocked: Callable[[Any, Any], object]) -> Path: ...
