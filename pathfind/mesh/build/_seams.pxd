# Tiles are cut apart from each other, so the edges on the two sides of a seam need not agree. Each side is split
# wherever the other is, and what the other lacks becomes a wall. Both work from the same overlaps.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.build._draft cimport Draft


cdef struct Span:
    int side
    int32_t edge
    double low, high  # along the seam
    Point low_end, high_end


@cython.final
cdef class Seams:
    # A draft's edges on its tile's border, in order along each side.
    cdef Span* spans
    cdef Py_ssize_t capacity
    cdef Py_ssize_t starts[5]


cdef Seams seams_of(Draft draft)
cdef bint agree(Seams first, int side, Seams second, int second_side, double tolerance) noexcept
cdef int conform(Draft draft, Seams own, int side, Seams beside) except -1
