cimport cython
from libc.math cimport INFINITY, fabs, sqrt

from pathfind.agents.body._body cimport Body, has_next_stop
from pathfind.agents.body._motion cimport face
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._crowd cimport Crowd
from pathfind.agents.maps._map cimport MapLock
from pathfind.agents.motion._routing cimport Routing
from pathfind.core._plane cimport along, capped, dot, minus, norm, point, squared_distance, unit
from pathfind.core._read cimport Point


cdef enum Progress:
    UNDER_WAY, AT_GOAL, NO_WAY, OBSTRUCTED


@cython.final
cdef class Following:
    cdef Routing routing
    cdef MapLock lock
    cdef Crowd crowd
    cdef list reports  # (body, event name, detail)

    cdef int move_unsteered(self, list bodies, double dt) except -1
    cdef int conclude(self, Body body, int progress) except -1
    cdef int walk(self, Body body, double dt) except -1
    cdef int reach_waypoint(self, Body body) except -1
    cdef int pass_stop(self, Body body) except -1
    cdef int take_link(self, Body body) except -1
    cdef int cut_corner(self, Body body, double within) except -1


cdef int progress_without_leg(Body body) noexcept


cdef inline bint in_range(Body body) except -1:
    cdef double reach = body.order.range * (1 + 1e-9)
    if body.order.range == 0 or squared_distance(body.motion.position, body.order.goal) > reach * reach:
        return False
    return not has_next_stop(body) and body.map.no_wall_between(body.motion.position, body.order.goal)


cdef inline double distance_to_range(Body body, Point direction) noexcept:
    """How far along a unit vector the body comes within range of its goal."""
    cdef Point offset = minus(body.order.goal, body.motion.position)
    cdef double ahead = dot(offset, direction), reach = body.order.range * (1 - 1e-12)
    cdef double half_chord = reach * reach - dot(offset, offset) + ahead * ahead
    if half_chord < 0 or ahead < sqrt(half_chord):
        return INFINITY
    return ahead - sqrt(half_chord)


cdef inline Point driven_velocity(Body body, double dt) noexcept:
    """It faces that way even against a wall."""
    cdef Point velocity = capped(body.order.velocity, body.order.speed)
    cdef Point end = along(body.motion.position, velocity, dt)
    if norm(body.order.velocity) > 0:
        face(&body.motion, unit(body.order.velocity))
    return velocity if max(fabs(end.x), fabs(end.y)) < 1e15 else point(0, 0)  # the range of all points


cdef inline int lock_map(Following following, Body body) except -1:
    """Lock the body's map, which another thread may have edited since the last phase."""
    if body.map is not following.lock.held:
        following.lock.hold(body.map)
    if body.replanning.map_version != body.map.version and body.order.kind != NO_ORDER:
        following.routing.check_edits(body)
    return 0
