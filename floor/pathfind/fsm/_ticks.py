"""Game time as whole ticks, so that sums are exact however the time is cut into frames."""

from math import inf

from ..core._read import read_amount

# Divisible by a million and by the usual frame rates (24, 30, 60, 75, 90, 120, 144, 165, 240, 360).
TICKS_PER_SECOND = 38_808_000_000
NEVER = inf


def to_ticks(seconds: object, name: str) -> int:
    return round(read_amount(seconds, name) * TICKS_PER_SECOND)


def to_seconds(ticks: float) -> float:
    return ticks / TICKS_PER_SECOND
