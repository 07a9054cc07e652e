"""The outlines of the shapes that editors draw."""

from collections.abc import Iterable
from itertools import pairwise
from math import cos, dist, hypot, pi, sin
from typing import TypeAlias

from ..core.types import Point

Outline: TypeAlias = list[Point]

# The thickness in pixels that a line or a point gets, so that it can block.
HAIRLINE = 0.01

# A polygon round the unit circle. Sides, not corners, face the axes, so it stays inside the circle's box.
_SIDES = 32
_CIRCLE = [
    (cos(angle) / cos(pi / _SIDES), sin(angle) / cos(pi / _SIDES))
    for angle in ((2 * corner + 1) * pi / _SIDES for corner in range(_SIDES))
]


def box(x: float, y: float, width: float, height: float) -> Outline:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def rounded_box(width: float, height: float, radius_x: float, radius_y: float) -> Outline:
    """A box at the origin with round corners: an ellipse or a capsule, by the radii."""
    return [
        (radius_x * x + (width - radius_x if x > 0 else radius_x),
         radius_y * y + (height - radius_y if y > 0 else radius_y))
        for x, y in _CIRCLE
    ]  # fmt: skip


def bounds(points: Iterable[Point]) -> tuple[float, float, float, float]:
    """The `(x, y, w, h)` of the smallest upright box round some points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def upright_box(points: Outline) -> tuple[float, float, float, float] | None:
    """The `(x, y, w, h)` of an outline that is an upright rectangle."""
    if len(points) != 4:
        return None
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points
    if (ay, bx, cy, dx) != (by, cx, dy, ax) and (ax, by, cx, dy) != (bx, cy, dx, ay):
        return None
    return min(ax, cx), min(ay, cy), abs(cx - ax), abs(cy - ay)


def solids(shape: str, points: Outline) -> list[Outline]:
    """The polygons with which a shape blocks. Text has none, and lines and points are hairlines."""
    if shape == "text":
        return []
    x, y = points[0]
    far_x, far_y = x, y
    length = 0.0
    for px, py in points:
        if (distance := hypot(px - x, py - y)) > length:
            far_x, far_y, length = px, py, distance
    if length < HAIRLINE:
        return [box(x, y, HAIRLINE, HAIRLINE)]
    for px, py in () if shape == "polyline" else points:
        if abs((px - x) * (far_y - y) - (py - y) * (far_x - x)) >= HAIRLINE * length:
            return [points]
    return [_hairline(a, b) for a, b in pairwise(points) if dist(a, b) > 1e-9]


def _hairline(start: Point, end: Point) -> Outline:
    (ax, ay), (bx, by) = start, end
    scale = HAIRLINE / 2 / hypot(bx - ax, by - ay)
    nx, ny = (ay - by) * scale, (bx - ax) * scale
    return [(ax + nx, ay + ny), (bx + nx, by + ny), (bx - nx, by - ny), (ax - nx, ay - ny)]
