"""The outlines of the shapes that editors draw."""

from itertools import pairwise
from math import dist, hypot

from ..core.types import Point
from ..geometry.polygons import UNIT_CIRCLE, Outline, rect_outline

# The thickness in pixels that a line or a point gets, so that it can block.
HAIRLINE = 0.01
_LEAST_LENGTH = 1e-9  # a shorter piece of a line has no direction


def rounded_box(width: float, height: float, radius_x: float, radius_y: float) -> Outline:
    """A box at the origin with round corners: an ellipse or a capsule, by the radii."""
    return [
        (radius_x * x + (width - radius_x if x > 0 else radius_x),
         radius_y * y + (height - radius_y if y > 0 else radius_y))
        for x, y in UNIT_CIRCLE
    ]  # fmt: skip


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
        return [rect_outline(x, y, HAIRLINE, HAIRLINE)]
    for px, py in () if shape == "polyline" else points:
        if abs((px - x) * (far_y - y) - (py - y) * (far_x - x)) >= HAIRLINE * length:
            return [points]
    return [_hairline(a, b) for a, b in pairwise(points) if dist(a, b) > _LEAST_LENGTH]


def _hairline(start: Point, end: Point) -> Outline:
    (ax, ay), (bx, by) = start, end
    scale = HAIRLINE / 2 / hypot(bx - ax, by - ay)
    nx, ny = (ay - by) * scale, (bx - ax) * scale
    return [(ax + nx, ay + ny), (bx + nx, by + ny), (bx - nx, by - ny), (ax - nx, ay - ny)]
