"""A graph as agents see it. It has no walls: a move is straight if it keeps to one edge, or is off the graph."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from pathfind.agents.maps._map cimport Map, SlicedSearch
from pathfind.core._memory cimport release
from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance, same
from pathfind.core._read cimport Point, read_point
from pathfind.geometry._footprint cimport Footprint, longest_half
from pathfind.graph._graph cimport Graph, ready
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.search._point_planner cimport begin_between, straight_cost, write_route
from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._edge_index cimport Joins, tolerance_at
from pathfind.graph.storage._query cimport UNLIMITED

cdef double UNITS_PER_EDGE = 4
cdef double LANE_RADII = 4  # one who has been jostled this far, or by a unit, is still on its edge
cdef double VERGE_RADII = 3  # room beside an edge to pass another body


@cython.final
cdef class GraphMap(Map):
    cdef Searches searches
    cdef Joins starts, ends

    def __cinit__(self, Graph graph not None):
        self.nav, self.searches, self.uniform = graph, ready(graph).searches, False
        self.lock()
        self.unlock()

    def __dealloc__(self):
        release(self.starts.items)
        release(self.ends.items)

    cdef int lock(self) except -1:
        self.searches.begin_read(True)
        self.version, self.least_cost = self.searches.version, min(self.searches.network.least_rate, 1)
        self.unit = self.searches.network.typical_length() / UNITS_PER_EDGE
        return 0

    cdef void unlock(self) noexcept:
        self.searches.end_read()

    cdef double move_cost(self, Point a, Point b, double lane) except -1:
        """Infinite unless the move is straight. Off the graph, it may be no longer than the ways to the graph."""
        cdef double slack = tolerance_at(a, b), cost = INFINITY
        if same(a, b):
            return 0
        self.searches.index.find(a, &self.starts)
        self.searches.index.find(b, &self.ends)
        if self.starts.gap <= lane + slack and self.ends.gap <= 1e3 * slack:
            cost = straight_cost(self.searches.network, &self.starts, &self.ends)
        if cost == INFINITY and distance(a, b) <= self.starts.gap + self.ends.gap + slack < INFINITY:
            return distance(a, b)
        return cost + (self.starts.gap if self.starts.gap > slack else 0)

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        """No short step leads from open ground onto the verge, so a detour, which is made of them, keeps to it.

        The way out stays open, for targets off the graph, and the way back to an edge is longer than such a step.
        """
        cdef double verge = VERGE_RADII * longest_half(body)
        if self.move_cost(a, b, max(LANE_RADII * longest_half(body), self.unit)) == INFINITY:
            return False
        return not (0 < distance(a, b) <= verge and self.ends.gap <= verge < self.starts.gap)

    cdef bint no_wall_between(self, Point a, Point b) except -1:
        return True

    cdef double cost(self, Point a, Point b) except -1:
        cdef double cost = self.move_cost(a, b, INFINITY)
        return cost if cost < INFINITY else distance(a, b)

    def current_version(self):
        return self.searches.network.version

    def start_search(self, query):
        return GraphSearch(self, query)


@cython.final
cdef class GraphSearch(SlicedSearch):
    """It restarts and is saved as a grid's search is: see `GridSearch`."""

    cdef Searches searches
    cdef Planner planner
    cdef object query
    cdef int64_t spent, lost
    cdef readonly int64_t version

    def __cinit__(self, GraphMap map not None, query):
        self.searches, self.query, self.version = map.searches, query, -1

    cpdef close(self):
        if self.planner is not None:
            self.searches.idle.append(self.planner)
        self.planner = None

    def advance(self, int64_t nodes):
        cdef Path path = Path.__new__(Path)
        cdef Point start, goal
        cdef int64_t before
        cdef bint fresh = self.planner is None, partial = self.query.partial
        cdef int64_t limit = UNLIMITED if self.query.max_nodes is None else self.query.max_nodes
        read_point(self.query.start, "start", &start)
        read_point(self.query.goal, "goal", &goal)
        if fresh:
            self.planner = self.searches.borrow(True)
        else:
            self.searches.resume(self.planner, True)
        try:
            if self.version != self.searches.version:
                fresh, self.version, self.lost, self.spent = True, self.searches.version, self.lost + self.spent, 0
            if fresh:
                self.planner.query.partial, self.planner.query.max_nodes = partial, limit
                begin_between(self.planner, self.searches.index, start, goal, INFINITY)
                self.planner.advance(self.spent)
            before = self.spent
            done = self.planner.advance(max(nodes, self.lost))
            self.spent = self.planner.answer.expanded
            if done:
                write_route(self.planner, start, &path.route)
        finally:
            self.searches.pause(self.planner)
        return path if done else None, max(self.spent - before, 1)

    def save(self):
        return self.version, self.spent, self.lost

    def load(self, saved):
        self.version, self.spent, self.lost = saved
