# Routes on a MoveGraph, which must be held. Points are feet, in cells.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._priced cimport PricedList
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport most_goal_shift, of_size
from pathfind.graph.search._planner cimport Planner
from pathfind.platformer._move cimport Move
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._route cimport PlatformRoute
from pathfind.platformer._surfaces cimport Place, locate


@cython.final
cdef class RouteSearch:
    # It can pause, and the graph be let go meanwhile.
    cdef MoveGraph graph
    cdef Planner planner  # None unless it is under way
    cdef PlatformRoute route
    cdef Point goal  # as asked for
    cdef Point source, end  # the places to rest that it joins
    cdef double direct  # the seconds of one run or climb between them

    cdef bint begin(self, MoveGraph graph, Point start, Point goal, bint partial, bint repeatable) except -1
    cdef bint advance(self, int64_t nodes) except -1
    cdef int close(self) except -1


cdef bint come_down(MoveGraph graph, Point feet, Point velocity, Place* place) except -1
cdef bint are_joined(MoveGraph graph, const Place* a, const Place* b) noexcept
cdef double least_by_link(MoveGraph graph, Point a, Point b) noexcept
cdef bint best_landing(MoveGraph graph, Point feet, double speed, Point wanted, Move* move) except -1
cdef int add_ends(MoveGraph graph, PricedList* ends, const Place* place) except -1
cdef int begin_without_landmarks(Planner planner, bint in_order) except -1


cdef inline bint locate_goal(MoveGraph graph, Point feet, Place* place) noexcept:
    """By the rule of every map: a goal moves only a little, and never across a wall."""
    return locate(graph.surfaces, feet, place) or graph.surfaces.locate_near(
        feet, most_goal_shift(of_size(2 * graph.physics.half_width, graph.physics.height)), place
    )
