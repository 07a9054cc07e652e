# One tile's convex pieces while shapes are being cut out of them.
#
# Every cut is by a line, through a convex piece, and splits the twin of each edge that it splits. So the pieces
# always fit together, however the arithmetic rounds. A point within `tolerance` of a line counts as on it.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport Box, Surface


cdef struct Line:
    Point at, normal  # the normal has unit length, and points outside


cdef struct Piece:
    int32_t first  # one of its edges, or NONE once it has been removed
    Box box
    double cost


cdef enum Side:
    INSIDE, OUTSIDE, BOTH


@cython.final
cdef class Draft:
    cdef Surface unpacked  # an edge's `polygon` is its piece, and a removed edge has no `next`
    cdef Piece* pieces
    cdef Py_ssize_t count, capacity
    cdef double tolerance, epsilon
    cdef int copy(self, const Surface* source, const int32_t* polygons, Py_ssize_t count) except -1
    cdef int32_t split_edge(self, int32_t edge, Point at) except -1
    cdef int32_t connect(self, int32_t first, int32_t second) except -1
    cdef Side side_of(self, int32_t piece, Line line) noexcept
    cdef int32_t cut(self, int32_t piece, Line line) except -1
    cdef void remove(self, int32_t piece, int32_t border) noexcept
    cdef int clip(self, Line line) except -1
    cdef int cover(self, const Line* lines, Py_ssize_t count, Box box, double cost) except -1
