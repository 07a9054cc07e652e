cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.search._astar cimport AStar
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Approach:  # how one side came to the cell at which the two meet
    Cell previous
    int arrival


@cython.final
cdef class BidirectionalSearch:
    cdef Terrain terrain
    cdef AStar scratch  # whose visits it borrows
    cdef Cell meeting
    cdef Approach approaches[2]  # forward, then backward
    cdef int begin(self, SearchState* state) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil
    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil


cdef bint has_shortcuts(Terrain terrain, Py_ssize_t least) noexcept nogil
