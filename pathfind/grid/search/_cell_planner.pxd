cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Outcome, Route
from pathfind.grid.prepared._hierarchy_search cimport HierarchySearch
from pathfind.grid.search._abstract_search cimport AbstractSearch
from pathfind.grid.search._astar cimport AStar
from pathfind.grid.search._bidirectional cimport BidirectionalSearch
from pathfind.grid.search._bounded_search cimport BoundedSearch
from pathfind.grid.search._coarse_search cimport CoarseSearch
from pathfind.grid.search._dead_ends cimport DeadEnds
from pathfind.grid.search._heuristic cimport Metric
from pathfind.grid.search._jps cimport JumpPointSearch
from pathfind.grid.search._landmarks cimport Landmarks
from pathfind.grid.search._state cimport SearchState
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._nearest cimport Destination
from pathfind.grid.storage._regions cimport CellList, Regions
from pathfind.grid.storage._terrain cimport Terrain


cdef extern from *:
    const int64_t UNLIMITED "((int64_t)1 << 61)"  # as a budget or `max_nodes`


cdef enum Algorithm:
    ASTAR, ABSTRACT, JPS, BIDIRECTIONAL, COARSE, BOUNDED, HIERARCHY


cdef struct CellQuery:
    Cell start
    Destination destination  # what a partial path ends near
    int64_t max_nodes
    double slack
    Metric metric
    bint partial, adjacent


@cython.final
cdef class CellPlanner:
    cdef Terrain terrain  # as the mover sees it
    cdef Terrain source  # the grid's own
    cdef Size size
    cdef Regions regions
    cdef Landmarks landmarks  # or None
    cdef DeadEnds dead_ends
    cdef AStar astar
    cdef AbstractSearch abstract
    cdef JumpPointSearch jps
    cdef BidirectionalSearch bidirectional
    cdef CoarseSearch coarse
    cdef BoundedSearch bounded
    cdef HierarchySearch hierarchy

    cdef CellQuery query
    cdef CellList targets  # the cells asked for; fill it before `begin`
    cdef Route route  # the answer, once `advance` returns true

    cdef Outcome failure  # FOUND, or why the goals are the cells nearest to the targets instead
    cdef Algorithm algorithm
    cdef bint over
    cdef bint drops_goals  # since they lie in other regions
    cdef int restarts
    cdef int64_t allowed  # the budgets so far, added up
    cdef int64_t version, links_version
    cdef SearchState state

    cdef int begin(self, const CellQuery* query) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil
    cdef int spread(self, Cell start, double most) except -1 nogil
    cdef int list_seen(self, CellList* cells) except -1 nogil


cdef bint is_short(CellPlanner planner) noexcept nogil
cdef bint suits_jps(Terrain terrain) noexcept nogil
cdef CellPlanner new_cell_planner(Terrain terrain, Terrain source, Size size, Regions regions)
