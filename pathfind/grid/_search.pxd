cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Outcome, Route
from pathfind.grid._aim cimport Aim
from pathfind.grid._cell_search cimport CellSearch
from pathfind.grid._estimate cimport Heuristic
from pathfind.grid._jump_search cimport JumpSearch
from pathfind.grid._landmarks cimport Landmarks
from pathfind.grid._quest cimport Quest
from pathfind.grid._regions cimport CellList, Regions
from pathfind.grid._terrain cimport Terrain


cdef extern from *:
    const int64_t UNLIMITED "((int64_t)1 << 61)"  # as a budget or `max_nodes`


cdef struct Query:
    Cell start
    Aim aim  # what a partial path ends near
    int64_t max_nodes
    Heuristic heuristic
    bint partial, adjacent


@cython.final
cdef class Search:
    cdef Terrain terrain  # as the mover sees it
    cdef Terrain source  # the grid's own
    cdef int size
    cdef Regions regions
    cdef Landmarks landmarks  # or None
    cdef CellSearch cells
    cdef JumpSearch jumps

    cdef Query query
    cdef CellList targets  # the cells asked for; fill it before `begin`
    cdef Route route  # the answer, once `advance` returns true

    cdef Outcome failure  # FOUND, or why the goals are stand-ins for the targets
    cdef bint over, jumping
    cdef int restarts
    cdef int64_t allowed  # the budgets so far, added up
    cdef int64_t version, links_version
    cdef Quest quest

    cdef int begin(self, const Query* query) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil
    cdef int spread(self, Cell start, double most) except -1 nogil
    cdef int list_seen(self, CellList* cells) except -1 nogil


cdef bint jumps_pay(Terrain terrain) noexcept nogil
cdef Search new_search(Terrain terrain, Terrain source, int size, Regions regions)
