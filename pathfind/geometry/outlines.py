"""The outlines of round shapes, lines and points."""

from itertools import pairwise
from math import atan2, ceil, cos, dist, hypot, pi, sin, tau

from ..core.types import Point
from .polygons import UNIT_CIRCLE, Outline, rect_outline

# The thickness in pixels that a line or a point gets, so that it can block.
HAIRLINE = 0.01
_LEAST_LENGTH = 1e-9  # a shorter piece of a line has no direction
_ARC_STEP = pi / 32  # tangents this far apart stand out by 0.12% of the radius


def rounded_box(width: float, height: float, radius_x: float, radius_y: float) -> Outline:
    """A box at the origin with round corners: an ellipse or a capsule, by the radii."""
    return [
        (radius_x * x + (width - radius_x if x > 0 else radius_x),
         radius_y * y + (height - radius_y if y > 0 else radius_y))
        for x, y in UNIT_CIRCLE
    ]  # fmt: skip


def rounded_hull(corners: Outline, radius: float) -> Outline:
    """A convex polygon or a segment, grown by a radius. Its round corners are made of tangents."""
    if len(set(corners)) == 1:
        return [(corners[0][0] + radius * x, corners[0][1] + radius * y) for x, y in UNIT_CIRCLE]
    corners = [a for a, b in pairwise([*corners, corners[0]]) if a != b]
    if sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise([*corners, corners[0]])) < 0:
        corners.reverse()
    normals = [
        atan2(ax - bx, by - ay) for (ax, ay), (bx, by) in pairwise([corners[-1], *corners, corners[0]])
    ]
    outline = []
    for (x, y), (first, last) in zip(corners, pairwise(normals), strict=True):
        sweep = (last - first + pi / 2) % tau - pi / 2  # a straight corner may round to just below 0
        steps = max(ceil(sweep / _ARC_STEP), 1)
        reach = radius / cos(sweep / steps / 2)
        angles = (first + sweep * (step + 0.5) / steps for step in range(steps))
        outline += [(x + reach * cos(angle), y + reach * sin(angle)) for angle in angles]
    return outline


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
    return [hairline([a, b]) for a, b in pairwise(points) if dist(a, b) > _LEAST_LENGTH]


def sliver(a: Point, b: Point) -> Outline:
    """A hairline on the side of greater x or y, so that on a line of a grid it blocks one row, not two."""
    if (length := dist(a, b)) <= _LEAST_LENGTH:
        return rect_outline(*a, HAIRLINE, HAIRLINE)
    nx, ny = (a[1] - b[1]) * HAIRLINE / length, (b[0] - a[0]) * HAIRLINE / length
    if nx + ny < 0:
        nx, ny = -nx, -ny
    return [a, b, (b[0] + nx, b[1] + ny), (a[0] + nx, a[1] + ny)]


def hairline(points: Outline) -> Outline:
    """A thin polygon that runs along one side of a line and back along the other."""
    there, back = [], []
    for (ax, ay), (bx, by) in pairwise(points):
        if (length := hypot(bx - ax, by - ay)) > _LEAST_LENGTH:
            scale = HAIRLINE / 2 / length
            nx, ny = (ay - by) * scale, (bx - ax) * scale
            there += [(ax + nx, ay + ny), (bx + nx, by + ny)]
            back += [(ax - nx, ay - ny), (bx - nx, by - ny)]
    return there + back[::-1]
