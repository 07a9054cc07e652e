cimport cython
from libc.math cimport INFINITY, fabs, sqrt

from pathfind.agents._body cimport FOLLOW, REST, ROUTE, Body
from pathfind.agents._ground cimport Lease
from pathfind.agents._mover cimport Mover
from pathfind.agents._pilot cimport Pilot
from pathfind.core._plane cimport (
    along, capped, dot, minus, norm, point, squared_distance as squared_gap, times,
)
from pathfind.core._read cimport Point


@cython.final
cdef class Legs:
    cdef Pilot pilot
    cdef Lease lease
    cdef list crowded
    cdef list reports  # (mover, event name, detail)

    cdef int walk_all(self, list movers, double dt) except -1
    cdef int conclude(self, Mover mover, int progress) except -1
    cdef int standstill(self, Body* body) noexcept
    cdef int walk(self, Mover mover, double dt) except -1
    cdef int slide(self, Mover mover, double dt) except -1
    cdef int turn(self, Mover mover) except -1
    cdef int pass_stop(self, Mover mover) except -1
    cdef int leap(self, Mover mover) except -1
    cdef int cut_corner(self, Mover mover, double near) except -1


cdef enum Progress:
    UNDER_WAY, THERE, THWARTED, BALKED


cdef inline bint in_range(Mover mover) except -1:
    cdef Body* body = &mover.body
    cdef double reach = body.range * (1 + 1e-9)
    if body.range == 0 or squared_gap(body.position, body.goal) > reach * reach:
        return False
    return not has_next_stop(mover) and mover.ground.visible(body.position, body.goal)


cdef inline bint has_next_stop(Mover mover) noexcept:
    return mover.body.errand == FOLLOW and (
        (0 if mover.body.loop else mover.body.stop_index) + 1 < mover.stops.route.count
    )


cdef inline bint has_next_waypoint(Mover mover) noexcept:
    return mover.body.leg == ROUTE and mover.body.index + 1 < mover.route.route.count


cdef inline double distance_to_range(Body* body, Point way) noexcept:
    """How far along a unit vector the body comes within range of its goal."""
    cdef Point offset = minus(body.goal, body.position)
    cdef double ahead = dot(offset, way), reach = body.range * (1 - 1e-12)
    cdef double half_chord = reach * reach - dot(offset, offset) + ahead * ahead
    if half_chord < 0 or ahead < sqrt(half_chord):
        return INFINITY
    return ahead - sqrt(half_chord)


cdef inline Point face_and_drive(Body* body, double dt) noexcept:
    """The velocity of one who is driven. It faces that way even against a wall."""
    cdef Point velocity = capped(body.onward, body.pace), end = along(body.position, velocity, dt)
    if norm(body.onward) > 0:
        body.facing = times(body.onward, 1 / norm(body.onward))
    return velocity if max(fabs(end.x), fabs(end.y)) < 1e15 else point(0, 0)  # the range of all points


cdef inline int attend(Legs legs, Mover mover) except -1:
    """Hold the mover's map, which another thread may have edited since the last phase."""
    if mover.ground is not legs.lease.held:
        legs.lease.hold(mover.ground)
    if mover.seen != mover.ground.version and mover.body.errand != REST:
        legs.pilot.recheck(mover)
    return 0
