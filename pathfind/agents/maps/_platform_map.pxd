cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.agents.maps._map cimport FlowField, Map
from pathfind.core._read cimport Point
from pathfind.graph.search._planner cimport Planner
from pathfind.platformer._move cimport Move
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._surfaces cimport Place


@cython.final
cdef class PlatformMap(Map):
    cdef MoveGraph graph
    cdef Map walls  # of the grid


@cython.final
cdef class PlatformField(FlowField):
    # Its points are feet, in cells.
    cdef PlatformMap map
    cdef int64_t version  # of the map, when it was filled
    cdef Point goal, wanted  # what it leads to, and what its followers last aimed for
    cdef double next_fill, now
    cdef Planner planner  # of the fill that is under way, or None
    cdef Point next_goal
    cdef int64_t next_version
    cdef int64_t spent, lost  # nodes: on that fill, and on those that edits have cut short
    cdef double[::1] seconds  # by node
    cdef int32_t[::1] following

    cdef bint leads_from(self, const Place* place) noexcept
    cdef bint next_move(self, const Place* place, Move* move) noexcept
