cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._regions cimport Regions
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class ClearanceMap:
    cdef Terrain terrain  # a cell is open where the whole mover fits
    cdef Terrain source  # the grid's own
    cdef Size size  # the mover covers so many cells,
    cdef Cell shift  # starting this far to the north-west of the cell that it is said to be on
    cdef Regions regions
    cdef int64_t version  # the source's, when last refreshed
    cdef int built  # how many rows have been eroded,
    cdef int64_t eroded_version  # none before this version of the source
    cdef int build(self, int rows) except -1
    cdef int refresh(self) except -1


cdef ClearanceMap new_clearance_map(Terrain source, Size size, bint solid)
