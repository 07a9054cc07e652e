"""Planner: sorts out a query's ends, picks labels or A*, and says how it ended."""

cimport cython
from libc.math cimport INFINITY, NAN, isnan
from libc.stdint cimport int32_t

from pathfind.core._hub_labels cimport reserve_costs
from pathfind.core._memory cimport release
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE
from pathfind.core._plane cimport point, squared_distance
from pathfind.core._priced cimport Priced
from pathfind.graph.prepared._labelling cimport answer_by_labels
from pathfind.graph.search._astar cimport extra_at
from pathfind.graph.storage._network cimport FORWARD, NONE, OPEN, step_cost
from pathfind.graph.storage._query cimport UNLIMITED, cheapest_at


@cython.final
cdef class Planner:
    def __cinit__(self, Network network not None):
        self.astar = AStar.__new__(AStar)
        self.network = self.astar.network = network

    def __dealloc__(self):
        release(self.query.sources.items)
        release(self.query.goals.items)
        release(self.query.extras.items)
        release(self.answer.nodes.items)
        release(self.starts.items)
        release(self.ends.items)
        release(self.via)

    cdef void clear(self) noexcept nogil:
        self.query.sources.count = self.query.goals.count = self.query.extras.count = 0
        self.query.ceiling, self.query.max_nodes, self.query.destination = INFINITY, UNLIMITED, point(NAN, NAN)
        self.query.direction, self.query.partial = FORWARD, False

    cdef int begin(self) except -1 nogil:
        """Blocked sources and goals are dropped from the query."""
        cdef Query* query = &self.query
        cdef bint had_goals = query.goals.count > 0
        self.answer.nodes.count = self.answer.expanded = 0
        self.answer.outcome, self.over = UNREACHABLE, True
        keep_open(self, &query.sources)
        keep_open(self, &query.goals)
        drop_barred_goals(self)
        if not query.sources.count:
            self.answer.outcome = START_BLOCKED
            return 0
        if not query.goals.count:
            self.answer.outcome = GOAL_BLOCKED if had_goals else UNREACHABLE
        elif self.labels is not None and not query.extras.count:
            ask_labels(self)
        else:
            self.over = False
        if not self.over or (query.partial and self.answer.outcome != FOUND):
            self.over = False
            self.astar.begin(query)
        return 0

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand about `budget` nodes. Returns whether `answer` is ready."""
        cdef bint complete
        if self.over:
            return True
        complete = self.astar.advance(self.astar.expanded + budget)
        self.answer.expanded = self.astar.expanded
        if not complete and self.astar.expanded < self.query.max_nodes:
            return False
        self.over = True
        if complete and self.astar.end != NONE:
            self.answer.outcome, self.answer.cost = FOUND, self.astar.best
            self.astar.trace(self.astar.end, &self.answer.nodes)
            return True
        if not complete and self.answer.outcome == UNREACHABLE:
            self.answer.outcome = LIMIT
        if self.query.partial:
            self.astar.trace(nearest_reached(self), &self.answer.nodes)
            self.answer.cost = self.measure()
        return True

    cdef int spread(self) except -1 nogil:
        """Run a query without goals. The costs are then in the visits of the nodes in `astar.listed`."""
        keep_open(self, &self.query.sources)
        self.astar.begin(&self.query)
        return self.astar.advance(UNLIMITED)

    cdef double measure(self) noexcept nogil:
        """What the nodes that A* answered with cost now, with the source's cost; infinite if they are cut."""
        cdef const int32_t* nodes = self.answer.nodes.items
        cdef Py_ssize_t i
        if not self.answer.nodes.count or self.network.nodes[nodes[0]].state != OPEN:
            return INFINITY
        cdef double cost = self.astar.visits[nodes[0]].cost
        for i in range(1, self.answer.nodes.count):
            cost += step_cost(self.network, nodes[i - 1], nodes[i]) + extra_at(self.astar, nodes[i])
        return cost


cdef void keep_open(Planner planner, PricedList* ends) noexcept nogil:
    cdef Py_ssize_t i, kept = 0
    for i in range(ends.count):
        ends.items[kept] = ends.items[i]
        kept += planner.network.nodes[ends.items[i].node].state == OPEN
    ends.count = kept


cdef void drop_barred_goals(Planner planner) noexcept nogil:
    """A goal that an extra cost blocks is still good for one who stands on it."""
    cdef Query* query = &planner.query
    cdef Priced goal
    cdef Py_ssize_t extra
    for goal in query.goals.items[:query.goals.count if query.extras.count else 0]:
        extra = cheapest_at(&query.extras, goal.node)
        if extra < 0 or query.extras.items[extra].cost < INFINITY or cheapest_at(&query.sources, goal.node) >= 0:
            return
    if query.extras.count:
        query.goals.count = 0


cdef int ask_labels(Planner planner) except -1 nogil:
    reserve_costs(&planner.via, &planner.via_capacity, planner.labels.count)
    return answer_by_labels(planner.labels, &planner.query, planner.via, &planner.answer)


cdef int32_t nearest_reached(Planner planner) noexcept nogil:
    """The node nearest to the destination, and of those the cheapest. Without points, that is a source."""
    cdef int32_t node, best = NONE
    cdef double gap, least_gap = INFINITY, cost, least_cost = INFINITY
    for node in planner.astar.listed.items[:planner.astar.listed.count]:
        gap = squared_distance(planner.network.nodes[node].at, planner.query.destination)
        gap, cost = INFINITY if isnan(gap) else gap, planner.astar.visits[node].cost
        if cost < INFINITY and (gap < least_gap or (gap == least_gap and cost < least_cost)):
            best, least_gap, least_cost = node, gap, cost
    return best
