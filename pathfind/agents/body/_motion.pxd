# Where a body is and how it moves.

from pathfind.agents.maps._map cimport Map
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._plane cimport distance, point, same
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint


cdef extern from *:
    ctypedef bint Flag "unsigned char"


cdef struct Motion:
    Point position, velocity, facing
    Point wall  # the normal of the last wall that stopped a step, pointing into it
    float displaced  # how far the game has moved it since its way was last checked
    Flag on_wall  # a wall stopped its last step


cdef enum:
    WALL_PLANES = 3  # room that `take_step` needs after the given half-planes


cdef Point take_step(
    Motion* motion, Map map, Footprint body, double acceleration, Point wish, HalfPlane* planes,
    Py_ssize_t count, double dt,
) except *


cdef inline void init_motion(Motion* motion) noexcept nogil:
    motion.facing = point(0, 1)


cdef inline void move_to(Motion* motion, Point position) noexcept nogil:
    motion.position = position


cdef inline void set_velocity(Motion* motion, Point velocity) noexcept nogil:
    motion.velocity = velocity


cdef inline void face(Motion* motion, Point direction) noexcept nogil:
    motion.facing = direction


cdef inline bint displace(Motion* motion, Point position) noexcept nogil:
    """Put it where the game says. Returns whether that is somewhere else."""
    if same(position, motion.position):
        return False
    motion.displaced += distance(position, motion.position)
    motion.position = position
    return True


cdef inline float take_displacement(Motion* motion) noexcept nogil:
    cdef float displaced = motion.displaced
    motion.displaced = 0
    return displaced
