cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh._hubs cimport Hubs
from pathfind.mesh._lattice cimport Cells
from pathfind.mesh._scratch cimport Scratch
from pathfind.mesh._surface cimport Surface


cdef struct Opening:
    # A place on the prepared surface by a wall that has gone since, and how far from it a path might leave.
    Point at
    double reach
    int32_t polygon


@cython.final
cdef class Guide:
    # Hubs, and how the surface that they are used for differs from their own. Immutable.
    cdef Hubs hubs
    cdef Opening* openings
    cdef Py_ssize_t opening_count, opening_capacity
    cdef double* to_opening  # from each hub, at least


cdef Guide guide_for(Hubs hubs, Cells prepared, Cells cells, double radius)
cdef bint guided_path(Guide guide, const Surface* surface, Scratch scratch) except -1 nogil
