"""Moves a point on free ground to the nearest place in sight where a body fits. All is in cell units.

On each axis, that place is level with the point, or has the body flush with a line of the grid behind it.
"""

from libc.math cimport INFINITY

from pathfind.core._plane cimport squared_distance
from pathfind.geometry._footprint cimport most_goal_shift, of_size
from pathfind.geometry._sweep cimport TOUCH, Box, floor_of, sweep_of
from pathfind.grid.sight._line_of_sight cimport any_flagged, body_passes, on_map, passages_allow
from pathfind.grid.storage._terrain cimport WALL, at


cdef struct Placement:
    Point origin, half, best
    double least  # the squared distance that a place must beat


cdef bint place_goal(Terrain terrain, Point* goal, Point half) noexcept nogil:
    """The rule for a goal that is too near a wall."""
    return place_nearby(terrain, goal, half, most_goal_shift(of_size(2 * half.x, 2 * half.y)))


cdef bint place_nearby(Terrain terrain, Point* point, Point half, double within) noexcept nogil:
    """Returns whether there is a place `within` so many cells. If not, the point stays."""
    cdef Point origin = point[0]
    if body_passes(terrain, origin, origin, half):
        return True
    if not on_map(terrain, half, half) or not body_passes(terrain, origin, origin, Point(0, 0)):
        return False
    cdef Placement placement = Placement(origin, half, Point(INFINITY, 0), (within + TOUCH) * (within + TOUCH))
    cdef double x = min(max(origin.x, half.x), terrain.width - half.x)
    cdef double left = next_flush(x, half.x, -1), right = next_flush(x, half.x, 1), to_left, to_right
    while try_column(terrain, &placement, x):
        to_left = origin.x - left if left >= half.x - TOUCH else INFINITY
        to_right = right - origin.x if right <= terrain.width - half.x + TOUCH else INFINITY
        if to_left == to_right == INFINITY:
            break
        if to_right < to_left - TOUCH:
            x, right = right, next_flush(right, half.x, 1)
        else:
            x, left = left, next_flush(left, half.x, -1)
    if placement.best.x == INFINITY:
        return False
    point[0] = placement.best
    return True


cdef inline double next_flush(double centre, double half, int way) noexcept nogil:
    """On one axis, the next centre in a direction at which the body's trailing edge is on a line of the grid."""
    return way * (floor_of(way * centre - half + TOUCH) + 1 + half)


cdef bint try_column(Terrain terrain, Placement* placement, double x) noexcept nogil:
    """Look up and down from the origin's level, with the centre at `x`. False if that is too far to matter."""
    cdef Point origin = placement.origin, half = placement.half, spot
    cdef int way, row
    if (x - origin.x) * (x - origin.x) >= placement.least:
        return False
    for way in range(-1, 2, 2):
        spot = Point(x, min(max(origin.y, half.y), terrain.height - half.y))
        while squared_distance(spot, origin) < placement.least and on_map(terrain, spot, half):
            row = last_walled_row(terrain, sweep_of(spot, spot, half).box, way)
            if row >= 0:
                spot.y = row + 1 + half.y if way > 0 else row - half.y
            elif (not terrain.passage_count or passages_allow(terrain, spot, spot, half)) and (
                nothing_between(terrain, origin, spot)
            ):
                # A little less, so that rounding does not choose between equals.
                placement.best, placement.least = spot, squared_distance(spot, origin) * (1 - 1e-9)
                break
            else:
                spot.y = next_flush(spot.y, half.y, way)
    return True


cdef inline int last_walled_row(Terrain terrain, Box box, int way) noexcept nogil:
    """Of a box's rows that hold a wall, the farthest in a direction; or -1."""
    cdef int i, y
    for i in range(box.y1 - box.y0 + 1):
        y = box.y1 - i if way > 0 else box.y0 + i
        if 0 <= y < terrain.height and any_flagged(&terrain.flags[at(terrain, box.x0, y)], box.x1 - box.x0 + 1, WALL):
            return y
    return -1


cdef inline bint nothing_between(Terrain terrain, Point a, Point b) noexcept nogil:
    """A ledge counts as a wall from either side, since the place stands in for the point."""
    return body_passes(terrain, a, b, Point(0, 0)) and (
        not terrain.passage_count or passages_allow(terrain, b, a, Point(0, 0))
    )
