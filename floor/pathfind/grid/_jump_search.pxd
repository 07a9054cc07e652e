cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid._jumps cimport JumpGraph
from pathfind.grid._quest cimport Quest
from pathfind.grid._regions cimport CellList
from pathfind.grid._terrain cimport Terrain


@cython.final
cdef class JumpSearch:
    cdef Terrain terrain
    cdef JumpGraph graph
    cdef uint32_t generation
    cdef int reach
    cdef double horizon
    cdef int32_t last  # the node from which the best route runs straight to `goal`
    cdef Cell goal
    cdef int begin(self, Quest* quest, Py_ssize_t most_bytes) except -1 nogil
    cdef int advance(self, Quest* quest, int64_t stop) except -1 nogil
    cdef int trace(self, Quest* quest, Route* route) except -1 nogil
    cdef int list_seen(self, CellList* cells) except -1 nogil


cdef JumpSearch new_jump_search(Terrain terrain)
