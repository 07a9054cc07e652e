# Arithmetic on points. Only operations that IEEE 754 rounds exactly are used, so
# that every platform computes the same positions.

from libc.math cimport sqrt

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
    """Positive if `b` points to the left of `a`, with y up."""
    return a.x * b.y - a.y * b.x


cdef inline double norm(Point a) noexcept nogil:
    return sqrt(dot(a, a))


cdef inline double squared_distance(Point a, Point b) noexcept nogil:
    return dot(minus(a, b), minus(a, b))


cdef inline double distance(Point a, Point b) noexcept nogil:
    return sqrt(squared_distance(a, b))


cdef inline bint same(Point a, Point b) noexcept nogil:
    return a.x == b.x and a.y == b.y


cdef inline Point capped(Point a, double most) noexcept nogil:
    return times(a, most / norm(a)) if dot(a, a) > most * most else a


cdef inline Point unit(Point a) noexcept nogil:
    """For a vector that is not zero."""
    return times(a, 1 / norm(a))


cdef inline Point rotation(double angle) noexcept nogil:
    """`(cos, sin)` of an angle from 0 to pi, by a series and doubling: libm's last bit differs by platform."""
    cdef double x = angle / 16, sine = x * (1 - x * x / 6 * (1 - x * x / 20 * (1 - x * x / 42)))
    cdef Point turn = point(sqrt(1 - sine * sine), sine)
    for _ in range(4):
        turn = rotated(turn, turn)
    return turn


cdef inline Point rotated(Point a, Point turn) noexcept nogil:
    """`turn` is a `(cos, sin)`."""
    return point(a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x)
