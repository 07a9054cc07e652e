# What the game has chosen for a body.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from pathfind.agents.body._motion cimport Flag
from pathfind.geometry._footprint cimport Footprint, of_radius


cdef struct Traits:
    Footprint footprint
    double radius, speed, acceleration
    uint64_t group, avoids  # bit sets; `group` is 0 for one who takes no part in the crowd
    Flag steered  # moves by velocity and may leave its leg: in a crowd, or with an acceleration limit


cdef inline void set_traits(
    Traits* traits, double radius, double acceleration, uint64_t group, uint64_t avoids
) noexcept nogil:
    traits.radius, traits.acceleration, traits.group, traits.avoids = radius, acceleration, group, avoids
    traits.footprint = of_radius(radius)
    traits.steered = group != 0 or acceleration != INFINITY


cdef inline void set_usual_speed(Traits* traits, double speed) noexcept nogil:
    traits.speed = speed
