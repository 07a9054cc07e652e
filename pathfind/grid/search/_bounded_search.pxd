cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.search._astar cimport AStar
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Stage:  # a cell of the known route
    Cell cell
    double rest  # what that route costs from there on


@cython.final
cdef class BoundedSearch:
    cdef Terrain terrain
    cdef AStar scratch  # whose visits it borrows
    cdef Stage* stages
    cdef Py_ssize_t stage_count, stage_capacity
    cdef Py_ssize_t passed  # how many stages the search has left behind
    cdef Py_ssize_t joint  # the stage at which the best route joins the known one
    cdef int begin(self, SearchState* state, const Route* route) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil
    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil
