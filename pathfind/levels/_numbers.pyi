from typing import Any

import numpy as np
from numpy.typing import NDArray

def ids_from_text(text: bytes) -> NDArray[np.uint32]:
    """The ids in comma-separated text. A comma after the last is allowed."""

def ids_from_list(values: list[object]) -> NDArray[np.uint32]:
    """The ids in a list that no other thread holds."""

def number(value: object, name: str) -> float:
    """A number, or the text of one, that is small enough to compute with."""

def whole(value: object, name: str, least: int | None = None) -> int:
    """A whole number, or the text of one."""

def read_pair(entries: dict[str, Any], x: str, y: str) -> tuple[float, float]:
    """Two numbers that are 0 unless given."""
