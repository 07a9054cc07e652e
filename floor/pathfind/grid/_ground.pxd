cimport cython
from libc.stdint cimport int64_t

from pathfind.grid._landmarks cimport Landmarks
from pathfind.grid._regions cimport Regions
from pathfind.grid._router cimport Frame, Router
from pathfind.grid._terrain cimport Terrain


@cython.final
cdef class Ground:
    cdef Terrain terrain  # a cell is open where the whole mover fits
    cdef Terrain source  # the grid's own
    cdef int size  # the mover covers size x size cells,
    cdef int shift  # starting this far to the north-west of the cell that it is said to be on
    cdef Frame frame
    cdef Regions regions
    cdef Landmarks landmarks  # or None
    cdef list idle
    cdef int64_t version  # the source's, when last refreshed
    cdef int refresh(self) except -1
    cdef Router take(self)
    cdef void give(self, Router router) noexcept


cdef Ground new_ground(Terrain source, Frame frame, int size, bint solid)
