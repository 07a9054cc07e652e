cimport cython
from libc.stdint cimport int32_t

from pathfind.mesh._lattice cimport Cells, Lattice
from pathfind.mesh._rects cimport HIGH_X, HIGH_Y, LOW_X, LOW_Y, Rects
from pathfind.mesh._surface cimport NONE, Surface


cdef enum:
    OPEN_CORNER = 4  # a kind of loose edge, after the four Sides of seams
    TILES_WITH_GIL = 64  # more are cut without it


cdef struct Part:
    Surface surface
    Rects rects
    int32_t* loose  # the edges that cannot be finished inside the tile, by kind and then along each seam
    Py_ssize_t starts[OPEN_CORNER + 2]  # of each kind among them


@cython.final
cdef class Tiling:
    # A grid for one radius, as a part for each tile. Immutable.
    cdef Cells cells
    cdef Lattice lattice
    cdef bint of_rects  # or else of merged triangles
    cdef Py_ssize_t columns, rows
    cdef Part** parts  # row by row
    cdef list pieces  # which own them, in a list for each row


cdef Tiling tiling_of(Cells cells, double radius, bint of_rects, Tiling earlier)


cdef inline Py_ssize_t tile_beside(Tiling tiling, Py_ssize_t tile, int side) noexcept nogil:
    cdef Py_ssize_t column = tile % tiling.columns + (side == HIGH_X) - (side == LOW_X)
    cdef Py_ssize_t row = tile // tiling.columns + (side == HIGH_Y) - (side == LOW_Y)
    return row * tiling.columns + column if 0 <= column < tiling.columns and 0 <= row < tiling.rows else NONE
