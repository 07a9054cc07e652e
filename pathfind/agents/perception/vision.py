"""Whether a point lies in an agent's cone of sight."""

from math import atan2, hypot, inf

from ...core._read import read_amount, read_number
from ...core.types import Point
from ...geometry._visibility import read_fov
from ..body._body import Body
from ..maps._map import Map


def read_range(distance: object, name: str) -> float:
    """A distance, where None or `inf` is no limit."""
    return inf if distance is None or read_number(distance, name) == inf else read_amount(distance, name)


def sees(body: Body, point: Point | None, map: Map, distance: float | None, fov: float | None) -> bool:
    """Whether a point is in the visibility polygon that has the same limits."""
    limit = read_range(distance, "distance")
    half_angle = read_fov(fov) / 2
    if point is None:
        return False
    here, (ahead_x, ahead_y) = body.position, body.facing
    dx, dy = point[0] - here[0], point[1] - here[1]
    if hypot(dx, dy) > limit:
        return False
    if (dx or dy) and abs(atan2(ahead_x * dy - ahead_y * dx, ahead_x * dx + ahead_y * dy)) > half_angle:
        return False
    return map.can_see(here, point)
