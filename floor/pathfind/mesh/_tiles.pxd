cimport cython

from pathfind.mesh._lattice cimport Cells, Lattice
from pathfind.mesh._surface cimport Shape


@cython.final
cdef class Tiling:
    # A grid's surface for one radius, and the pieces that it was joined from. Immutable.
    cdef Cells cells
    cdef Lattice lattice
    cdef bint of_rects  # or else of merged triangles
    cdef Py_ssize_t columns, rows
    cdef list pieces  # row by row
    cdef int[::1] sequence  # the order in which they are joined
    cdef Shape shape


cdef Tiling tiling_of(Cells cells, double radius, bint of_rects, Tiling earlier)
