cimport cython
from libc.stdint cimport int64_t

from pathfind.grid.storage._storage cimport Storage
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh.storage._surface cimport Box as WorldBox


@cython.final
cdef class GridReader:
    cdef object grid
    cdef Storage storage
    cdef bint walls_only
    cdef dict latest  # one item, which any thread may replace: a version of the grid, and its cells
    cdef int check(self) except -1
    cdef int64_t version(self) noexcept
    cdef bint changed_since(self, int64_t version, WorldBox box) noexcept
    cdef int64_t links_version(self) noexcept
    cdef list links(self)
    cdef OpenCells blank(self, OpenCells like)
    cdef OpenCells read(self)


cdef bint is_blank_grid(object grid) except -1
