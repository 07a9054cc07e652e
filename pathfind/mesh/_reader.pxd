cimport cython
from libc.stdint cimport int64_t

from pathfind.mesh._lattice cimport Cells


@cython.final
cdef class GridReader:
    cdef object grid
    cdef bint walls_only
    cdef dict latest
    cdef int64_t version(self) except -1
    cdef Cells blank(self)
    cdef Cells read(self)
