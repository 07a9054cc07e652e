from libc.math cimport sqrt
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point

# What going straight from a to b costs, or inf if it cannot be done.
ctypedef double (*Judge)(void* context, Point a, Point b) except -1 nogil


cdef struct Knot:
    Point point
    double paid  # the cost of the unsmoothed way up to here


cdef inline double squared_distance(Point a, Point b) noexcept nogil:
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)


cdef inline double distance(Point a, Point b) noexcept nogil:
    return sqrt(squared_distance(a, b))


cdef Py_ssize_t pull_string(
    const Knot* knots, int32_t count, Judge judge, void* context, int32_t* kept
) except -1 nogil
