cimport cython
from libc.stdint cimport uint8_t, uint16_t

from pathfind.grid.storage._storage cimport Storage


@cython.final
cdef class Editor:
    cdef Storage storage
    cdef uint16_t[:, ::1] covers  # per cell: how many obstacles cover it, and how many of those are opaque
    cdef bint has_covers
    cdef int set_cost(self, object cell, object cost) except -1
    cdef int set_marks(self, object cell, uint8_t which, uint8_t marks) except -1
    cdef int set_closed_sides(self, object cell, uint8_t closed) except -1
    cdef int fill(self, object cell_rect, object cost) except -1
    cdef int clear(self) except -1
