# Routes on a MoveGraph, which must be held. Points are feet, in cells.

from pathfind.core._read cimport Point
from pathfind.graph.storage._query cimport PricedList
from pathfind.platformer._move cimport Move
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._route cimport PlatformRoute
from pathfind.platformer._surfaces cimport Place


cdef bint locate_goal(MoveGraph graph, Point feet, Place* place) noexcept
cdef bint come_down(MoveGraph graph, Point feet, Point velocity, Place* place) except -1
cdef bint are_joined(MoveGraph graph, const Place* a, const Place* b) noexcept
cdef double least_by_link(MoveGraph graph, Point a, Point b) noexcept
cdef bint best_landing(MoveGraph graph, Point feet, double speed, Point wanted, Move* move) except -1
cdef int add_ends(MoveGraph graph, PricedList* ends, const Place* place) except -1
cdef PlatformRoute find_route(MoveGraph graph, Point start, Point goal, bint partial)
