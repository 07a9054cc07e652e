cimport cython
from libc.math cimport fabs

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport CROSSING
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._crowd cimport Crowd
from pathfind.agents.maps._map cimport MapLock
from pathfind.agents.motion._routing cimport Routing
from pathfind.core._plane cimport along, point
from pathfind.core._read cimport Point


cdef enum Progress:
    UNDER_WAY, AT_GOAL, NO_WAY, STUCK


@cython.final
cdef class Following:
    cdef Routing routing
    cdef MapLock lock
    cdef Crowd crowd
    cdef bint terrain_speed
    cdef list reports  # (body, event name, detail)

    cdef int move_unsteered(self, list bodies, double dt) except -1
    cdef int conclude(self, Body body, int progress, double dt) except -1
    cdef int report(self, Body body, int progress) except -1
    cdef double ground_cost(self, Body body, Point direction) except -1
    cdef int walk(self, Body body, double dt) except -1
    cdef int reach_waypoint(self, Body body) except -1
    cdef int pass_stop(self, Body body) except -1
    cdef int take_link(self, Body body) except -1
    cdef int cut_corner(self, Body body, double within) except -1


cdef int progress_without_leg(Body body) noexcept


cdef inline Point within_limits(Body body, Point velocity, double dt) noexcept:
    """No step leaves the range of all points."""
    cdef Point end = along(body.motion.position, velocity, dt)
    return velocity if max(fabs(end.x), fabs(end.y)) < 1e15 else point(0, 0)


cdef inline int lock_map(Following following, Body body) except -1:
    """Lock the body's map, which another thread may have edited since the last phase."""
    if body.map is not following.lock.held:
        following.lock.hold(body.map)
    if body.replanning.map_version != body.map.version and body.order.kind != NO_ORDER:
        if body.motion.force != CROSSING:
            following.routing.check_edits(body)
    return 0
