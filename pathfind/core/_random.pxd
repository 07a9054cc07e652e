# Random numbers that are the same on every platform.

from libc.stdint cimport uint64_t

from pathfind.core._plane cimport dot, norm, point, times
from pathfind.core._read cimport Point


cdef inline double random_fraction(uint64_t* state) noexcept nogil:
    """The next number in [0, 1) of a SplitMix64 stream."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return <double>((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0


cdef inline Point random_direction(uint64_t* state) noexcept nogil:
    """A unit vector, with every direction equally likely."""
    cdef Point way = point(0, 0)
    while not 1e-6 < dot(way, way) <= 1:
        way.x = 2 * random_fraction(state) - 1
        way.y = 2 * random_fraction(state) - 1
    return times(way, 1 / norm(way))
