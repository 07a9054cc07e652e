cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.search._dead_ends cimport DeadEnds
from pathfind.grid.search._jump_graph cimport JumpGraph
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._regions cimport CellList
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class JumpPointSearch:
    cdef Terrain terrain
    cdef JumpGraph graph
    cdef DeadEnds dead_ends
    cdef uint32_t generation
    cdef int reach
    cdef double horizon
    cdef int32_t last  # the node from which the best route runs straight to `goal`
    cdef Cell goal
    cdef int begin(self, SearchState* state, Py_ssize_t most_bytes) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil
    cdef int trace(self, SearchState* state, Route* route) except -1 nogil
    cdef int scan_row(self, int y) except -1 nogil
    cdef int list_seen(self, CellList* cells) except -1 nogil


cdef JumpPointSearch new_jump_point_search(Terrain terrain)
