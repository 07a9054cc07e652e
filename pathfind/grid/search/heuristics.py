"""The heuristics that a caller can name."""

from math import hypot, sqrt

from ...core._read import as_point
from ...core.errors import InvalidValueError, unknown_name

NAMES = ("manhattan", "euclidean", "octile", "chebyshev", "zero")


def check_name(name: object) -> str:
    if not isinstance(name, str) or name not in NAMES:
        raise InvalidValueError(unknown_name("heuristic", name, NAMES))
    return name


def heuristic_value(name: str, dx: float, dy: float) -> float:
    """What a named heuristic estimates for a goal `dx` and `dy` cells away, on ground of cost 1."""
    shorter, longer = sorted(map(abs, as_point((dx, dy), "dx and dy")))
    values = (longer + shorter, hypot(longer, shorter), longer + (sqrt(2) - 1) * shorter, longer, 0.0)
    return values[NAMES.index(check_name(name))]
