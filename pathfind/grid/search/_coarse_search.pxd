cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.search._astar cimport AStar
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class CoarseSearch:
    cdef Terrain terrain
    cdef AStar scratch  # whose visits it borrows
    cdef double ceiling  # a dearer route would be of no use
    cdef Cell last  # from which the best route runs straight to the goal
    cdef int begin(self, SearchState* state) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil
    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil


cdef double coarse_loss(Terrain terrain, const double[::1] distances, const Py_ssize_t[::1] sample) noexcept nogil
