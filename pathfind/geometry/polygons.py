"""Single polygons, as lists of corners."""

from collections.abc import Iterable
from math import cos, pi, sin, sqrt
from typing import TypeAlias

from ..core.types import Point

Outline: TypeAlias = list[Point]
Rect: TypeAlias = tuple[float, float, float, float]  # x, y, width, height
Box: TypeAlias = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y

# Tangents to the unit circle, whose ends stand out by 0.5%. Sides face the axes, so it has the circle's box.
_SIDES = 32
UNIT_CIRCLE: Outline = [
    (cos(angle) / cos(pi / _SIDES), sin(angle) / cos(pi / _SIDES))
    for angle in ((2 * corner + 1) * pi / _SIDES for corner in range(_SIDES))
]


def distance_between(a: Point, b: Point) -> float:
    # Not math.dist, whose last bit differs between versions of Python.
    dx, dy = a[0] - b[0], a[1] - b[1]
    return sqrt(dx * dx + dy * dy)


def rect_outline(x: float, y: float, width: float, height: float) -> Outline:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def bounding_box(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def bounding_rect(points: Iterable[Point]) -> Rect:
    """The `(x, y, w, h)` of the smallest upright rectangle round some points."""
    x0, y0, x1, y1 = bounding_box(points)
    return x0, y0, x1 - x0, y1 - y0


def as_upright_rect(points: Outline) -> Rect | None:
    """The `(x, y, w, h)` of an outline that is an upright rectangle."""
    if len(points) != 4:
        return None
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points
    if (ay, bx, cy, dx) != (by, cx, dy, ax) and (ax, by, cx, dy) != (bx, cy, dx, ay):
        return None
    return min(ax, cx), min(ay, cy), abs(cx - ax), abs(cy - ay)
