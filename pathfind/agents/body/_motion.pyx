"""One step of a body that slides along whatever is in its way, or that crosses a link."""

from pathfind.core._half_planes cimport nearest_step
from pathfind.core._plane cimport along, minus, point, times


cdef int take_step(
    Motion* motion, Map map, Footprint body, Point wish, HalfPlane* planes, Py_ssize_t count, double dt
) except -1:
    """Move as nearly by `wish` as the half-planes and the walls allow."""
    cdef Point step, to
    cdef int walls = 0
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
    return 0


cdef double cross_link(Motion* motion, double dt) noexcept:
    """Glide towards the far end, over whatever lies between. Returns the seconds of `dt` that are left."""
    cdef Point velocity = times(minus(motion.forced, motion.position), 1 / motion.forced_for)
    cdef double spent = spend_force(motion, dt)
    motion.position = along(motion.position, velocity, spent) if motion.force == CROSSING else motion.forced
    motion.velocity = velocity if motion.force == CROSSING else point(0, 0)
    return dt - spent
