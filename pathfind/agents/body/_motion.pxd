# Where a body is and how it moves.

from pathfind.agents.maps._map cimport Map
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._plane cimport cross, distance, dot, rotated, rotation, same, unit
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint


cdef extern from *:
    ctypedef bint Flag "unsigned char"
    # The cosine of 12 degrees, by which `facing` must leave `bearing` to take it along.
    const double BEARING_SLACK "0.978"


cdef enum Force:  # what moves it in place of its own will
    NO_FORCE
    PUSH  # `forced` is the velocity
    CROSSING  # of a link that takes time; `forced` is the far end


cdef struct Motion:
    Point position, velocity, facing
    float bearing_x, bearing_y  # `facing` without its small wobbles, to pick a sprite by
    float displaced  # how far something else has moved it since its way was last checked
    Force force
    Point forced
    double forced_for  # the seconds left
    Point wall  # the normal of the last wall that stopped a step, pointing into it
    int floor  # bodies on different floors do not meet
    Flag on_wall  # a wall stopped its last step


cdef enum:
    WALL_PLANES = 3  # room that `take_step` needs after the given half-planes


cdef int take_step(
    Motion* motion, Map map, Footprint body, Point wish, HalfPlane* planes, Py_ssize_t count, double dt
) except -1
cdef double cross_link(Motion* motion, double dt) noexcept


cdef inline void move_to(Motion* motion, Point position) noexcept nogil:
    motion.position = position


cdef inline void set_velocity(Motion* motion, Point velocity) noexcept nogil:
    motion.velocity = velocity


cdef inline void note_wall(Motion* motion, Point normal) noexcept nogil:
    motion.wall, motion.on_wall = normal, True


cdef inline void set_floor(Motion* motion, int floor) noexcept nogil:
    motion.floor = floor


cdef inline void face_exactly(Motion* motion, Point direction) noexcept nogil:
    motion.facing, motion.bearing_x, motion.bearing_y = direction, direction.x, direction.y


cdef inline void face(Motion* motion, Point direction) noexcept nogil:
    motion.facing = direction
    if direction.x * motion.bearing_x + direction.y * motion.bearing_y < BEARING_SLACK:
        face_exactly(motion, direction)


cdef inline void turn_by(Motion* motion, Point direction, Point turn) noexcept nogil:
    """Face a unit vector, or turn towards it by a `rotation`."""
    if dot(motion.facing, direction) < turn.x:
        turn.y *= 1 - 2 * (cross(motion.facing, direction) < 0)
        direction = unit(rotated(motion.facing, turn))
    face(motion, direction)


cdef inline void turn_towards(Motion* motion, Point direction, double angle) noexcept nogil:
    """Face a unit vector, or turn towards it by `angle` radians."""
    if angle < 3.14159:
        turn_by(motion, direction, rotation(angle))
    else:
        face(motion, direction)


cdef inline bint displace(Motion* motion, Point position) noexcept nogil:
    """Put it where the game says. Returns whether that is somewhere else."""
    if same(position, motion.position):
        return False
    note_displacement(motion, distance(position, motion.position))
    motion.position = position
    return True


cdef inline void note_displacement(Motion* motion, double length) noexcept nogil:
    motion.displaced += max(length, 1e-30)  # the least that a float tells from 0


cdef inline float take_displacement(Motion* motion) noexcept nogil:
    cdef float displaced = motion.displaced
    motion.displaced = 0
    return displaced


cdef inline void apply_force(Motion* motion, Force force, Point forced, double seconds) noexcept nogil:
    motion.force, motion.forced, motion.forced_for = force if seconds > 0 else NO_FORCE, forced, seconds


cdef inline double spend_force(Motion* motion, double dt) noexcept nogil:
    """The seconds of `dt` for which the force acts."""
    dt = min(dt, motion.forced_for)
    motion.forced_for -= dt
    if motion.forced_for < 1e-9:  # what a sum of frame times may fall short by
        motion.force = NO_FORCE
    return dt
