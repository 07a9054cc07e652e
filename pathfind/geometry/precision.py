"""Recovers the numbers that single-precision coordinates stand for.

In float32, 0.1 is off by 1e-9 and 100.1 by 2e-6. Taken at their word, boxes that are meant to abut leave a
crack between them, and a box that is meant to fill one cell reaches into three more.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

# The error of a float32 that took a few operations to compute, as a share of its size.
_ERROR = 2.0**-22


def is_single(numbers: Any) -> bool:
    """Whether an array, a number, or the first of some rows of numbers is in single precision."""
    if isinstance(numbers, list | tuple):
        nested = bool(numbers) and isinstance(numbers[0], list | tuple | np.ndarray)
        return is_single(numbers[0]) if nested else np.float32 in map(type, numbers)
    return isinstance(numbers, np.ndarray | np.generic) and numbers.dtype == np.float32


def intended(coordinates: Sequence[float]) -> list[float]:
    """Each of one shape's coordinates as the simplest fraction that is within its rounding error."""
    error = _ERROR * max(map(abs, coordinates))
    return [_simplest_fraction(each, error) for each in coordinates]


def _simplest_fraction(number: float, error: float) -> float:
    """The first convergent of a number's continued fraction that is near enough."""
    numerator, denominator, last_numerator, last_denominator = round(number), 1, 1, 0
    rest = number - numerator
    while rest and abs(numerator / denominator - number) > error:
        term = round(1 / rest)
        rest = 1 / rest - term
        numerator, last_numerator = term * numerator + last_numerator, numerator
        denominator, last_denominator = term * denominator + last_denominator, denominator
    return numerator / denominator
