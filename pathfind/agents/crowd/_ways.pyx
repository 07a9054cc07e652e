"""Reads the way ahead of a body from its detour, route or field."""

from libc.math cimport INFINITY

from pathfind.agents.body._avoidance cimport NO_MANOEUVRE, WAIT
from pathfind.agents.body._corridor cimport FIELD, NO_LEG, ROUTE, is_link_end, point_of
from pathfind.agents.body._order cimport DRIVE, NO_ORDER
from pathfind.core._path cimport Path, route_add_point
from pathfind.core._plane cimport capped, distance, times

cdef double DRIVEN_SECONDS = 0.5  # how far ahead the way of one who is driven is taken to go


cdef inline double add_segment(Way* way, Point start, Point end, double left) noexcept:
    """Returns the length that is left."""
    if way.count == MOST_SEGMENTS or left <= 0:
        return 0
    way.segments[way.count] = Segment(start, along(start, capped(minus(end, start), left), 1))
    way.count += 1
    return left - distance(start, end)


cdef void add_path(Way* way, Point start, Path path) noexcept:
    cdef Py_ssize_t i
    for i in range(path.route.count):
        add_segment(way, start, point_of(path, i), INFINITY)
        start = point_of(path, i)


cdef int add_way(Way* way, Body body, double length, bint through_links) except -1:
    """Add up to `length` of the way from where the body stands. Its map must be locked."""
    cdef Point at = body.motion.position, end
    cdef Path path = body.detour
    cdef Py_ssize_t first = body.avoidance.point, i
    if body.avoidance.manoeuvre == NO_MANOEUVRE:
        if body.order.kind == DRIVE:
            add_segment(way, at, along(at, times(body.avoidance.preferred, DRIVEN_SECONDS), 1), length)
            return 0
        if body.order.kind == NO_ORDER or body.corridor.source == NO_LEG:
            add_segment(way, at, body.avoidance.aim if body.order.kind == NO_ORDER else at, length)
            return 0
        path, first = body.route, body.corridor.index
        if body.corridor.source != ROUTE:
            path, first = Path.__new__(Path), 0
            route_add_point(&path.route, body.corridor.waypoint.x, body.corridor.waypoint.y)
            if body.corridor.source == FIELD and body.target is not None and body.target.field is not None:
                body.target.field.extend(body.corridor.waypoint, &path.route)
    elif body.avoidance.manoeuvre == WAIT:
        return 0
    for i in range(first, path.route.count):
        if i > first and is_link_end(path, i):
            if not through_links:
                break
            at = point_of(path, i)
        # The waypoint may have slid on from the route's own point.
        end = body.corridor.waypoint if i == first and path is body.route else point_of(path, i)
        length, at = add_segment(way, at, end, length), end
        if length <= 0:
            break
    return 0
