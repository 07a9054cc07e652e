"""One step of a body that slides along whatever is in its way."""

from libc.math cimport INFINITY

from pathfind.core._half_planes cimport nearest_step
from pathfind.core._plane cimport along, capped, minus, times


cdef Point take_step(
    Motion* motion, Map map, Footprint body, double acceleration, Point wish, HalfPlane* planes,
    Py_ssize_t count, double dt,
) except *:
    """Move as nearly by `wish` as the acceleration limit, the half-planes and the walls allow."""
    cdef Point step, to, coast = times(motion.velocity, dt)
    cdef int walls = 0
    if acceleration != INFINITY:
        wish = along(coast, capped(minus(wish, coast), acceleration * dt * dt), 1)
    while True:
        step = nearest_step(wish, planes, count + walls) if walls < WALL_PLANES else point(0, 0)
        to = along(motion.position, step, 1)
        if same(to, motion.position):
            step = point(0, 0)
            break
        if not map.meets_wall(motion.position, &to, body, &planes[count + walls]):
            break
        motion.wall = planes[count + walls].normal
        walls += 1
    motion.position, motion.on_wall = to, walls > 0
    motion.velocity = times(step, 1 / dt)
    return step
