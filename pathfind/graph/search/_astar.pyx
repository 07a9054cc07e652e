"""AStar: the one search loop of graphs."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport distance
from pathfind.core._priced cimport Priced
from pathfind.core._queue cimport queue_free, queue_make_exact, queue_push, queue_reset, queue_take
from pathfind.graph.prepared._landmarks cimport aim_at, landmark_bound
from pathfind.graph.storage._network cimport (
    BACKWARD, FORWARD, NONE, OPEN, Adjacency, Arc, Node, append_node, first_arc, is_placed,
)
from pathfind.graph.storage._query cimport reverse_nodes

cdef enum:
    WAVE = 16  # nodes that are expanded together
cdef enum Heuristic:
    ZERO, ONE_POINT, GENERAL
cdef double BETTER = 1 - 1e-12  # ways that differ by rounding alone are not worth a search
# The widths of the queue's buckets, in typical arcs. With a heuristic, keys lie closer together.
cdef double BLIND_WIDTH = 1.0 / 4, GUIDED_WIDTH = 1.0 / 16, LANDMARK_WIDTH = 1.0 / 64


@cython.final
cdef class AStar:
    def __dealloc__(self):
        release(self.visits)
        release(self.charges)
        release(self.listed.items)
        release(self.candidates)
        queue_free(&self.queue)

    cdef int begin(self, const Query* query) except -1 nogil:
        """The query must outlive the search."""
        cdef Priced each
        cdef int32_t node
        cdef double least = INFINITY, width
        for node in self.listed.items[:self.listed.count]:
            self.visits[node] = Visit(INFINITY, NONE, 0)
        self.listed.count = self.expanded = self.reopened = 0
        self.query, self.best, self.end = query, INFINITY, NONE
        self.limit = query.ceiling * (1 + 1e-12) + 1e-300
        fit(self)
        for each in query.extras.items[:query.extras.count]:
            self.charges[each.node].extra = each.cost
            mark(self, each.node, EXTRA)
        for each in query.goals.items[:query.goals.count]:
            if not self.visits[each.node].marks & GOAL or each.cost < self.charges[each.node].goal:
                self.charges[each.node].goal = each.cost
            mark(self, each.node, GOAL)
        take_aim(self)
        for each in query.sources.items[:query.sources.count]:
            least = min(least, each.cost + estimate(self, each.node, GENERAL))
        width = BLIND_WIDTH if not self.aim_count else GUIDED_WIDTH if self.landmarks is None else LANDMARK_WIDTH
        queue_reset(&self.queue, least if least < INFINITY else 0, width * self.network.typical_cost(), False)
        for each in query.sources.items[:query.sources.count]:
            reach(self, Candidate(each.cost, each.node, NONE), GENERAL)
        return 0

    cdef int advance(self, int64_t until) except -1 nogil:
        """Go on until so many nodes have been expanded, or a wave more. Returns whether the search is complete."""
        fit(self)
        take_aim(self)  # the landmarks may be new since a pause
        until = min(until, self.query.max_nodes)
        if not self.aim_count:
            return run(self, until, ZERO)
        if self.aim_count == 1 and self.landmarks is None:
            return run(self, until, ONE_POINT)
        return run(self, until, GENERAL)

    cdef int trace(self, int32_t end, NodeList* nodes) except -1 nogil:
        nodes.count = 0
        while end != NONE:
            append_node(nodes, end)
            end = self.visits[end].parent
        reverse_nodes(nodes.items, nodes.count)
        return 0


cdef int fit(AStar search) except -1 nogil:
    cdef Py_ssize_t i, count = search.network.count
    reserve(&search.visits, &search.capacity, count, sizeof(Visit))
    reserve(&search.charges, &search.charge_capacity, count, sizeof(Charges))
    reserve(&search.listed.items, &search.listed.capacity, count + 1, sizeof(int32_t))
    for i in range(search.count, count):
        search.visits[i] = Visit(INFINITY, NONE, 0)
    search.count = count
    return 0


cdef inline void mark(AStar search, int32_t node, uint8_t marks) noexcept nogil:
    search.listed.items[search.listed.count] = node
    search.listed.count += not search.visits[node].marks
    search.visits[node].marks |= LISTED | marks


cdef void take_aim(AStar search) noexcept nogil:
    cdef const Query* query = search.query
    cdef Aim* aim
    cdef int i
    search.rate = 0 if search.network.unplaced or search.network.least_rate == INFINITY else search.network.least_rate
    search.aim_count = 0
    if query.goals.count > MOST_AIMS or query.direction == BACKWARD or (not search.rate and search.landmarks is None):
        return
    search.aim_count = query.goals.count
    for i in range(search.aim_count):
        aim = &search.aims[i]
        aim.at, aim.cost = search.network.nodes[query.goals.items[i].node].at, query.goals.items[i].cost
        if search.landmarks is not None:
            aim_at(search.landmarks, query.goals.items[i].node, aim.row)


cdef inline double estimate(AStar search, int32_t node, Heuristic heuristic) noexcept nogil:
    cdef Point at = search.network.nodes[node].at
    cdef double least = INFINITY, bound, raised
    cdef int i
    if heuristic == ZERO or (heuristic == GENERAL and not search.aim_count):
        return 0
    if heuristic == ONE_POINT:
        return search.rate * distance(at, search.aims[0].at) + search.aims[0].cost
    for i in range(search.aim_count):
        bound = search.rate * distance(at, search.aims[i].at) if search.rate and is_placed(at) else 0
        if search.landmarks is not None:
            raised = landmark_bound(search.landmarks, node, search.aims[i].row)
            if raised < INFINITY or not search.query.partial:  # a partial path may end at any node
                bound = max(bound, raised)
        least = min(least, bound + search.aims[i].cost)
    return least


cdef inline int reach(AStar search, Candidate way, Heuristic heuristic) except -1 nogil:
    cdef Visit* visit = &search.visits[way.node]
    if not way.cost < visit.cost:
        return 0
    cdef double key = way.cost + estimate(search, way.node, heuristic)
    if key < search.limit:
        queue_push(&search.queue, key, way.node)
        search.reopened += visit.marks & CLOSED != 0
        mark(search, way.node, 0)
        visit.cost, visit.parent, visit.marks = way.cost, way.parent, visit.marks & ~CLOSED
    return 0


cdef inline int run(AStar search, int64_t until, Heuristic heuristic) except -1 nogil:
    """Arcs are first sifted without a branch, since which of them improve a node cannot be predicted."""
    cdef bint forward = search.query.direction == FORWARD
    cdef const Adjacency* side = &search.network.sides[search.query.direction]
    cdef const Node* nodes = search.network.nodes
    cdef Visit* visits = search.visits
    cdef HeapEntry wave[WAVE]
    cdef Candidate* candidates
    cdef Candidate way
    cdef const Arc* arcs
    cdef int32_t node, degree, i
    cdef int taken, place
    cdef Py_ssize_t count
    cdef double cost, through
    while search.expanded < until:
        taken = queue_take(&search.queue, search.limit, wave, min(WAVE, search.query.max_nodes - search.expanded))
        if not taken:
            return True
        count = 0
        for place in range(taken):
            node = wave[place].item
            if visits[node].marks & CLOSED:
                continue
            visits[node].marks |= CLOSED
            search.expanded += 1
            cost = visits[node].cost
            if visits[node].marks & GOAL and cost + search.charges[node].goal < search.best:
                search.best, search.end = cost + search.charges[node].goal, node
                search.limit = min(search.limit, search.best * BETTER)
            if not forward:
                cost += nodes[node].cost + extra_at(search, node)
            arcs, degree = first_arc(side, node), side.spans[node].count
            reserve(&search.candidates, &search.candidate_capacity, count + degree, sizeof(Candidate))
            candidates = search.candidates
            for i in range(degree):
                through = cost + arcs[i].cost
                candidates[count] = Candidate(through, arcs[i].node, node)
                count += (through < visits[arcs[i].node].cost) & (arcs[i].blocked == 0)
        for way in search.candidates[:count]:
            if nodes[way.node].state == OPEN:
                if forward:
                    way.cost += nodes[way.node].cost + extra_at(search, way.node)
                reach(search, way, heuristic)
        if search.reopened > 64 + search.expanded // 4 and not search.queue.exact:
            queue_make_exact(&search.queue)
    return False
