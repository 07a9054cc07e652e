# Tiles are cut apart from each other, so the edges on the two sides of a seam need not agree. Each side is split
# wherever the other is, and what the other lacks becomes a wall. Both work from the same overlaps.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.build._draft cimport Draft
from pathfind.mesh.build._tiles cimport TileGrid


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
cdef Seams seams_facing(TileGrid tile_grid, Py_ssize_t tile, int side)
cdef bint agree(Seams first, Seams second, int side, double tolerance) noexcept
cdef int conform(Draft draft, Seams own, int side, Seams facing) except -1
