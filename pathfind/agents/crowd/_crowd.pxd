cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport PUSH, turn_towards
from pathfind.agents.crowd._rules cimport Around
from pathfind.agents.crowd._spatial_hash cimport SpatialHash
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._plane cimport along, capped, distance, dot, minus, norm, times
from pathfind.core._read cimport Point


cdef enum:
    SIZE_CLASSES = 8


@cython.final
cdef class Crowd:
    cdef list bodies
    cdef Around around
    cdef SpatialHash tables[SIZE_CLASSES]
    cdef int class_count
    cdef int32_t* starts
    cdef Py_ssize_t capacities[6]

    cdef int sort(self) except -1
    cdef void find_neighbours(self, Py_ssize_t me, SpatialHash* own) noexcept
    cdef bint step(self, MapLock lock, double dt) except -1
    cdef bint find_landing(self, Body body, Point* landing) except -1


cdef Point return_to_post(Body body, double dt) except *


cdef inline void prefer(Body body, Point velocity) noexcept:
    body.avoidance.preferred = velocity


cdef inline void note_company(Body body, int followers) noexcept:
    body.avoidance.company = max(body.avoidance.company, followers)


cdef inline Point limited(Body body, Point velocity, double dt) noexcept:
    """As near to a velocity as its limits on turning and acceleration allow. It turns the body."""
    cdef double speed = norm(velocity), aligned
    if body.motion.force == PUSH or body.traits.paused:
        return velocity
    if body.traits.turn_rate != INFINITY and speed > 0:
        turn_towards(&body.motion, times(velocity, 1 / speed), body.traits.turn_rate * dt)
        # It sets off as it comes round, and slowly enough not to circle its waypoint.
        aligned = max((dot(body.motion.facing, velocity) / speed - 0.87) / 0.13, 0)
        if aligned < 0.999:
            speed = min(speed * aligned, body.traits.turn_rate * distance(body.motion.position, body.corridor.waypoint))
        velocity = times(body.motion.facing, speed)
    if body.traits.acceleration != INFINITY:
        velocity = capped(minus(velocity, body.motion.velocity), body.traits.acceleration * dt)
        return along(body.motion.velocity, velocity, 1)
    return velocity
