cimport cython
from libc.stdint cimport int64_t, uint32_t

from pathfind.core._path cimport Cell
from pathfind.grid.search._heuristic cimport Corner
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class AbstractSearch:
    cdef Terrain terrain
    cdef Corner* corners  # with a border, like cells
    cdef int64_t* tile_versions  # at which each tile's blocks were priced
    cdef Py_ssize_t stride
    cdef uint32_t generation
    cdef double horizon  # inf until the start is reached; no corner with a greater total is expanded
    cdef int begin(self, SearchState* state) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil


cdef bint blocks_pay(Terrain terrain, const SearchState* state) noexcept nogil
