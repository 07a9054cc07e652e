# A body's numbers, and the times of its rise and fall.
#
# Everything in this folder is measured in cells, with y growing downwards. A body's place is the middle of its
# feet, so one that stands on row 7 has a y of 7.

from libc.math cimport sqrt

from pathfind.core._read cimport Point


cdef extern from *:
    const double CLEARANCE "(1.0 / 32)"  # that a plan keeps from walls and hazards at its sides
    const double ROUNDING "1e-7"


cdef struct Physics:
    double half_width, height
    double run, jump, climb, max_fall  # speeds
    double gravity
    double frame  # the longest time step that plans allow for
    int air_jumps
    bint variable_jump
    Point origin  # where the corner of the top left cell is in the world
    double cell_size
    double down  # 1 if the world's y grows downwards, or else -1


cdef inline double grip(const Physics* physics) noexcept nogil:
    """How much of its width a plan keeps on a floor."""
    return min(0.05, physics.half_width / 2)


cdef inline Point feet_of(const Physics* physics, Point centre) noexcept nogil:
    """From the body's centre in the world. Far off the map it is clamped, so that its cell fits an int."""
    cdef double x = (centre.x - physics.origin.x) / physics.cell_size
    cdef double y = physics.down * (centre.y - physics.origin.y) / physics.cell_size + physics.height / 2
    return Point(clamp(x, -1e9, 1e9), clamp(y, -1e9, 1e9))


cdef inline Point centre_of(const Physics* physics, Point feet) noexcept nogil:
    return Point(
        physics.origin.x + feet.x * physics.cell_size,
        physics.origin.y + physics.down * (feet.y - physics.height / 2) * physics.cell_size,
    )


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(max(value, low), high)


cdef inline double rise_time(const Physics* physics, double speed, double height) noexcept nogil:
    """The seconds to rise by `height` from an upward speed, or to the apex if that is lower."""
    return (speed - sqrt(max(speed * speed - 2 * physics.gravity * max(height, 0), 0))) / physics.gravity


cdef inline double fall_speed(const Physics* physics, double speed, double depth) noexcept nogil:
    """The speed after falling by `depth` from a downward speed."""
    return min(sqrt(speed * speed + 2 * physics.gravity * max(depth, 0)), physics.max_fall)


cdef inline double fall_time(const Physics* physics, double speed, double depth) noexcept nogil:
    cdef double last = fall_speed(physics, speed, depth), time = (last - speed) / physics.gravity
    if last < physics.max_fall:
        return time
    return time + (max(depth, 0) - (speed + last) / 2 * time) / last


cdef inline double fall_depth(const Physics* physics, double speed, double time) noexcept nogil:
    if speed + physics.gravity * time <= physics.max_fall:
        return (speed + physics.gravity * time / 2) * time
    cdef double gaining = (physics.max_fall - speed) / physics.gravity
    cdef double last = speed + physics.gravity * gaining
    return (speed + last) / 2 * gaining + last * (time - gaining)
