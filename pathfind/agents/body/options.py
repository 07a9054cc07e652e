"""The options of an order, checked."""

from functools import lru_cache
from math import inf
from numbers import Real
from typing import Any, NamedTuple

from ...core._read import as_point, read_amount, read_whole
from ...core.errors import InvalidValueError

REPATH_EVERY = (0.25, 0.5)
REPATH_SPREAD = 1.25  # stretches a single time, or all who start together would search together


class Options(NamedTuple):
    speed: float | None
    stop_distance: float
    partial: bool
    smooth: bool
    repath_every: tuple[float, float]  # infinite for never
    repath_tolerance: float | None
    waypoint_radius: float
    max_nodes: int | None
    loop: bool


def read_span(seconds: Any, name: str) -> tuple[float, float]:
    """One time or a pair of them, as `(least, most)`."""
    least, most = (seconds, seconds) if isinstance(seconds, Real) else as_point(seconds, name)
    if read_amount(least, name) > read_amount(most, name):
        raise InvalidValueError(f"{name} must be (least, most), not ({least}, {most}).")
    return float(least), float(most)


def _check_options(
    speed: Any = None,
    stop_distance: Any = 0.0,
    partial: Any = False,
    smooth: Any = True,
    repath_every: Any = REPATH_EVERY,
    repath_tolerance: Any = None,
    waypoint_radius: Any = 0.0,
    max_nodes: Any = None,
    loop: Any = False,
) -> Options:
    if repath_every is None or (isinstance(repath_every, Real) and repath_every == inf):
        span = inf, inf
    else:
        span = read_span(repath_every, "repath_every")
        if isinstance(repath_every, Real):
            span = span[0], span[0] * REPATH_SPREAD
    return Options(
        None if speed is None else read_amount(speed, "speed"),
        read_amount(stop_distance, "stop_distance"),
        bool(partial),
        bool(smooth),
        span,
        None if repath_tolerance is None else read_amount(repath_tolerance, "repath_tolerance"),
        read_amount(waypoint_radius, "waypoint_radius"),
        None if max_nodes is None else read_whole(max_nodes, "max_nodes", 1, 2**53),
        bool(loop),
    )


_remembered_options = lru_cache(maxsize=64)(_check_options)


def read_options(*values: Any) -> Options:
    """Check values given in the order of `Options`. Games repeat a few sets of them in every frame."""
    try:
        return _remembered_options(*values)
    except TypeError:  # a value cannot be hashed, or is of a wrong type and fails again
        pass
    return _check_options(*values)
