cimport cython
from libc.math cimport INFINITY

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport PUSH, turn_towards
from pathfind.agents.crowd._hold_ups cimport HoldUps
from pathfind.agents.crowd._neighbours cimport Neighbours
from pathfind.agents.crowd._solver cimport Solver
from pathfind.agents.crowd._stepping cimport Stepping
from pathfind.agents.crowd._throngs cimport Throngs
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._plane cimport along, capped, distance, dot, minus, norm, times
from pathfind.core._read cimport Point


@cython.final
cdef class Crowd:
    cdef list bodies
    cdef Neighbours neighbours
    cdef Solver solver
    cdef Stepping stepping
    cdef Throngs throngs
    cdef HoldUps hold_ups

    cdef void wake_all(self) noexcept
    cdef double substeps(self, double dt) noexcept
    cdef bint step(self, MapLock lock, double dt) except -1


cdef inline Point limited(Body body, Point velocity, double dt, double leaning) noexcept:
    """As near to a velocity as its limits on turning and acceleration allow. It turns the body.

    `leaning` is the seconds of acceleration that it has stored up against others.
    """
    cdef double speed, aligned
    if body.motion.force == PUSH or body.traits.paused:
        return velocity
    if body.traits.turn_rate != INFINITY and dot(velocity, velocity) > 0:
        speed = norm(velocity)
        turn_towards(&body.motion, times(velocity, 1 / speed), body.traits.turn_rate * dt)
        # It sets off within 30 degrees of its way, and slowly enough not to circle its waypoint.
        aligned = max((dot(body.motion.facing, velocity) / speed - 0.87) / 0.13, 0)
        if aligned < 0.999:
            speed = min(speed * aligned, body.traits.turn_rate * distance(body.motion.position, body.avoidance.aim))
        velocity = times(body.motion.facing, speed)
    if body.traits.acceleration != INFINITY:
        velocity = capped(minus(velocity, body.motion.velocity), body.traits.acceleration * (dt + leaning))
        return along(body.motion.velocity, velocity, 1)
    return velocity
