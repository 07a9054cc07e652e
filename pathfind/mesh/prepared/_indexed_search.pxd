cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._surface cimport Box, Surface


cdef struct Opening:
    # A place on the prepared surface by a wall that has gone since, and how far from it a path might leave.
    Point at
    double reach
    int32_t polygon


@cython.final
cdef class IndexedSearch:
    # An index, and how the surface that it is used for differs from its own. Immutable.
    cdef CornerIndex index
    cdef Opening* openings
    cdef Py_ssize_t opening_count, opening_capacity
    cdef double* to_opening  # from each hub, at least


cdef IndexedSearch indexed_search_for(CornerIndex index, OpenCells old_cells, OpenCells cells, Point half)
cdef IndexedSearch indexed_search_past(CornerIndex index, list removed, Point reach)
cdef bint indexed_path(IndexedSearch indexed, const Surface* surface, Scratch scratch) except -1 nogil
