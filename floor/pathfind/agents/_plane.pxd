# Arithmetic on points, and random numbers. Only operations that IEEE 754 rounds exactly are used, so
# that every platform computes the same positions.

from libc.math cimport sqrt
from libc.stdint cimport uint64_t

from pathfind.core._read cimport Point


cdef inline Point point(double x, double y) noexcept nogil:
    cdef Point made
    made.x = x
    made.y = y
    return made


cdef inline Point minus(Point a, Point b) noexcept nogil:
    return point(a.x - b.x, a.y - b.y)


cdef inline Point times(Point a, double factor) noexcept nogil:
    return point(a.x * factor, a.y * factor)


cdef inline Point along(Point start, Point way, double factor) noexcept nogil:
    return point(start.x + way.x * factor, start.y + way.y * factor)


cdef inline Point turned(Point a) noexcept nogil:
    """A quarter turn from x towards y, so that `dot(turned(a), b)` is `cross(a, b)`."""
    return point(-a.y, a.x)


cdef inline double dot(Point a, Point b) noexcept nogil:
    return a.x * b.x + a.y * b.y


cdef inline double cross(Point a, Point b) noexcept nogil:
    return a.x * b.y - a.y * b.x


cdef inline double norm(Point a) noexcept nogil:
    return sqrt(dot(a, a))


cdef inline double squared_gap(Point a, Point b) noexcept nogil:
    return dot(minus(a, b), minus(a, b))


cdef inline double gap(Point a, Point b) noexcept nogil:
    return sqrt(squared_gap(a, b))


cdef inline bint same(Point a, Point b) noexcept nogil:
    return a.x == b.x and a.y == b.y


cdef inline Point capped(Point a, double most) noexcept nogil:
    return times(a, most / norm(a)) if dot(a, a) > most * most else a


cdef inline double random_fraction(uint64_t* dice) noexcept nogil:
    """The next number in [0, 1) of a SplitMix64 stream."""
    dice[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = dice[0]
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return <double>((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0


cdef inline Point random_way(uint64_t* dice) noexcept nogil:
    """A unit vector, with every direction equally likely."""
    cdef Point way = point(0, 0)
    while not 1e-6 < dot(way, way) <= 1:
        way.x = 2 * random_fraction(dice) - 1
        way.y = 2 * random_fraction(dice) - 1
    return times(way, 1 / norm(way))
