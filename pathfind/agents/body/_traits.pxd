# What the game has chosen for a body.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from pathfind.agents.body._motion cimport Flag
from pathfind.geometry._footprint cimport Footprint, of_radius, of_size


cdef struct Traits:
    Flag steered  # moves by velocity and may leave its leg: in a crowd, or with a limit on changes
    Flag paused, pushable
    double radius  # against other bodies
    uint64_t group, avoids  # bit sets; `group` is 0 for one who takes no part in the crowd
    Footprint footprint
    double acceleration, turn_rate, mass
    double speed, speed_scale


cdef inline void init_traits(Traits* traits) noexcept nogil:
    traits.acceleration = traits.turn_rate = INFINITY
    traits.speed_scale = traits.mass = 1
    traits.pushable = True


cdef inline int set_traits(Traits* traits, settings, uint64_t group, uint64_t avoids) except -1:
    """`settings` is a checked `Settings`."""
    traits.radius = settings.disc_radius
    if settings.size is None:
        traits.footprint = of_radius(traits.radius)
    else:
        traits.footprint = of_size(settings.size[0], settings.size[1])
    traits.acceleration = INFINITY if settings.acceleration is None else settings.acceleration
    traits.turn_rate = INFINITY if settings.turn_rate is None else settings.turn_rate
    traits.mass, traits.pushable, traits.group, traits.avoids = settings.mass, settings.pushable, group, avoids
    traits.steered = group != 0 or traits.acceleration != INFINITY or traits.turn_rate != INFINITY
    return 0


cdef inline void set_pace(Traits* traits, double speed, double speed_scale, bint paused) noexcept nogil:
    traits.speed, traits.speed_scale, traits.paused = speed, speed_scale, paused


cdef inline double speed_factor(const Traits* traits) noexcept nogil:
    return 0 if traits.paused else traits.speed_scale
