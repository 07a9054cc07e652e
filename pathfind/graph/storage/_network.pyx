"""Network: a graph's nodes and arcs, and the edits of them."""

cimport cython
from libc.math cimport ilogb, ldexp
from libc.string cimport memmove

from pathfind.core._heap cimport heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release
from pathfind.core._plane cimport distance

import numpy as np

from pathfind.core.errors import InvalidValueError


@cython.final
cdef class Network:
    def __cinit__(self):
        self.least_rate = INFINITY

    def __dealloc__(self):
        cdef int direction
        for direction in range(2):
            release(self.sides[direction].spans)
            release(self.sides[direction].arcs)
        release(self.nodes)
        release(self.changed.items)
        heap_free(&self.spare)

    cdef int32_t add_node(self, Point at, double cost) except -1:
        """Returns its number: the lowest that is free."""
        cdef int32_t node = self.count
        cdef Adjacency* side
        cdef int direction
        if self.spare.size:
            node = heap_pop(&self.spare).item
        else:
            if self.count == MOST_NODES:
                raise InvalidValueError(f"A graph can have at most {MOST_NODES:,} nodes.")
            reserve(&self.nodes, &self.capacity, node + 1, sizeof(Node))
            # With room for every node, noting a change cannot fail halfway through an edit.
            reserve(&self.changed.items, &self.changed.capacity, node + 1, sizeof(int32_t))
            for direction in range(2):
                side = &self.sides[direction]
                reserve(&side.spans, &side.span_capacity, node + 1, sizeof(Span))
                side.spans[node] = Span(0, 0, 0)
            self.nodes[node].changes = 0
            self.count += 1
        self.nodes[node] = Node(at, cost, OPEN, self.nodes[node].changes)
        self.unplaced += not is_placed(at)
        note(self, node, RESHAPED)
        return node

    cdef int remove_node(self, int32_t node) except -1:
        cdef Adjacency* leaving = &self.sides[FORWARD]
        cdef Adjacency* entering = &self.sides[BACKWARD]
        heap_push(&self.spare, node, node)
        while leaving.spans[node].count:
            self.remove_arc(node, first_arc(leaving, node)[leaving.spans[node].count - 1].node)
        while entering.spans[node].count:
            self.remove_arc(first_arc(entering, node)[entering.spans[node].count - 1].node, node)
        self.unplaced -= not is_placed(self.nodes[node].at)
        self.nodes[node].state = REMOVED
        self.version += 1
        return 0

    cdef int move_node(self, int32_t node, Point at) except -1:
        cdef int direction, i
        cdef int32_t tail, head
        cdef Arc arc
        tally_all(self, node, -1)
        self.unplaced += is_placed(self.nodes[node].at) - is_placed(at)
        self.nodes[node].at = at
        tally_all(self, node, 1)
        note(self, node, RESHAPED)
        for direction in range(2):
            for i in range(self.sides[direction].spans[node].count):
                arc = first_arc(&self.sides[direction], node)[i]
                tail, head = (node, arc.node) if direction == FORWARD else (arc.node, node)
                arc.node = head
                self.put_arc(tail, arc)
                note(self, tail, RESHAPED)
        return 0

    cdef int set_node(self, int32_t node, double cost, bint blocked) except -1:
        cdef uint8_t state = BLOCKED if blocked else OPEN
        if cost != self.nodes[node].cost or state != self.nodes[node].state:
            self.nodes[node].cost, self.nodes[node].state = cost, state
            note(self, node, CHEAPER)
        return 0

    cdef int reserve_arcs(self, int32_t node, int direction, int32_t count) except -1:
        """Room for so many in all, which saves moving them as they are put."""
        return make_room(&self.sides[direction], node, count - self.sides[direction].spans[node].count)

    cdef int put_arc(self, int32_t tail, Arc arc) except -1:
        """Add an arc to `arc.node`, which is not the tail, in place of any that is there."""
        cdef int32_t head = arc.node
        cdef Arc* old = find_arc(self, tail, head)
        if arc.by_length:
            arc.cost = distance(self.nodes[tail].at, self.nodes[head].at)
            if isnan(arc.cost):
                arc.cost = 1
        if old == NULL:
            if self.arc_count == MOST_ARCS:
                raise InvalidValueError(f"A graph can have at most {MOST_ARCS:,} one-way edges.")
            make_room(&self.sides[FORWARD], tail, 1)
            make_room(&self.sides[BACKWARD], head, 1)
            leaving, entering = insert(&self.sides[FORWARD], tail, head), insert(&self.sides[BACKWARD], head, tail)
            self.arc_count += 1
        elif old.cost == arc.cost and old.blocked == arc.blocked and old.by_length == arc.by_length:
            return 0
        else:
            tally(self, tail, old, -1)
            leaving = old
            entering = first_arc(&self.sides[BACKWARD], head) + rank_of(&self.sides[BACKWARD], head, tail)
        tally(self, tail, &arc, 1)
        note(self, tail, CHEAPER | (RESHAPED if old == NULL else 0))
        leaving[0] = entering[0] = arc
        entering.node = tail
        return 0

    cdef bint remove_arc(self, int32_t tail, int32_t head) noexcept:
        """Returns whether there was one."""
        cdef Arc* arc = find_arc(self, tail, head)
        if arc == NULL:
            return False
        tally(self, tail, arc, -1)
        delete(&self.sides[FORWARD], tail, head)
        delete(&self.sides[BACKWARD], head, tail)
        self.arc_count -= 1
        self.version += 1
        return True

    cdef void settle(self) noexcept:
        """Forget the changes, which all have seen, and make `least_rate` as high as it can be."""
        cdef int32_t node, i
        for node in self.changed.items[:self.changed.count]:
            self.nodes[node].changes = 0
        self.changed.count = 0
        if not self.at_least_rate:
            self.least_rate, self.costs, self.lengths = INFINITY, Magnitude(0, 0), Magnitude(0, 0)
            for node in range(self.count):
                for i in range(self.sides[FORWARD].spans[node].count):
                    tally(self, node, first_arc(&self.sides[FORWARD], node) + i, 1)

    cdef double typical_cost(self) noexcept nogil:
        return typical(self.costs)

    cdef double typical_length(self) noexcept nogil:
        return typical(self.lengths)


cdef inline double typical(Magnitude magnitude) noexcept nogil:
    """Near the geometric mean."""
    return ldexp(1, max(magnitude.exponents // magnitude.count, -900)) if magnitude.count else 1


cdef inline void count_in(Magnitude* magnitude, double value, int sign) noexcept:
    if value > 0:
        magnitude.exponents += sign * ilogb(value)
        magnitude.count += sign


cdef inline void note(Network network, int32_t node, uint8_t changes) noexcept:
    if not network.nodes[node].changes:
        network.changed.items[network.changed.count] = node
        network.changed.count += 1
    network.nodes[node].changes |= changes
    network.version += 1


cdef void tally(Network network, int32_t tail, const Arc* arc, int sign) noexcept:
    """Count an arc into the network's statistics, or with a `sign` of -1 out of them."""
    if arc.blocked:
        return
    cdef double length = distance(network.nodes[tail].at, network.nodes[arc.node].at)
    cdef double rate = 0 if isnan(length) else arc.cost / length if length else INFINITY
    if rate < network.least_rate:
        network.least_rate, network.at_least_rate = rate, 0
    if rate == network.least_rate:
        network.at_least_rate += sign
    count_in(&network.costs, arc.cost, sign)
    count_in(&network.lengths, length, sign)


cdef void tally_all(Network network, int32_t node, int sign) noexcept:
    cdef int direction, i
    for direction in range(2):
        for i in range(network.sides[direction].spans[node].count):
            tally(network, node, first_arc(&network.sides[direction], node) + i, sign)


cdef int make_room(Adjacency* side, int32_t node, int32_t more) except -1:
    """A full span moves to the end and doubles, so the gaps left behind never outgrow the spans."""
    cdef Span* span = &side.spans[node]
    cdef int32_t capacity = max(span.count + more, 2 * span.capacity)
    if span.count + more > span.capacity:
        if side.size + capacity >= 1 << 31:
            raise InvalidValueError("This graph has no room for more edges.")
        reserve(&side.arcs, &side.capacity, side.size + capacity, sizeof(Arc))
        memmove(side.arcs + side.size, side.arcs + span.first, span.count * sizeof(Arc))
        span.first, span.capacity = side.size, capacity
        side.size += capacity
    return 0


cdef Arc* insert(Adjacency* side, int32_t node, int32_t other) noexcept:
    cdef int32_t rank = rank_of(side, node, other)
    cdef Arc* place = first_arc(side, node) + rank
    if rank < side.spans[node].count:
        memmove(place + 1, place, (side.spans[node].count - rank) * sizeof(Arc))
    place.node = other
    side.spans[node].count += 1
    return place


cdef void delete(Adjacency* side, int32_t node, int32_t other) noexcept:
    cdef int32_t rank = rank_of(side, node, other)
    cdef Arc* place = first_arc(side, node) + rank
    side.spans[node].count -= 1
    memmove(place, place + 1, (side.spans[node].count - rank) * sizeof(Arc))


cdef Network network_of(const double[:, ::1] points, tails, heads, costs, blocked):
    """From checked arrays, with a row of `points` for each node. A cost of NaN stands for the arc's length.

    Loops are left out, and of several arcs between the same nodes the cheapest open one is kept.
    """
    cdef Network network = Network()
    cdef const int32_t[::1] starts = np.ascontiguousarray(tails, np.int32), ends = np.ascontiguousarray(heads, np.int32)
    cdef const double[::1] prices = np.ascontiguousarray(costs, np.float64)
    cdef const uint8_t[::1] closed = np.ascontiguousarray(blocked, np.uint8)
    cdef const Py_ssize_t[::1] degrees, order
    cdef Py_ssize_t i, row
    cdef int direction
    cdef Arc arc
    cdef Arc* old
    for i in range(points.shape[0]):
        network.add_node(Point(points[i, 0], points[i, 1]), 0)
    for direction in range(2):
        degrees = np.bincount(starts if direction == FORWARD else ends, minlength=network.count)
        reserve(&network.sides[direction].arcs, &network.sides[direction].capacity, starts.shape[0], sizeof(Arc))
        for i in range(network.count):
            make_room(&network.sides[direction], i, degrees[i])
    order = np.argsort(np.asarray(starts, np.int64) * network.count + ends)  # so that each arc goes at the end
    for i in range(order.shape[0]):
        row = order[i]
        if starts[row] == ends[row]:
            continue
        arc = Arc(prices[row], ends[row], closed[row], isnan(prices[row]) != 0)
        old = find_arc(network, starts[row], ends[row])
        if old == NULL or old.blocked > arc.blocked or (old.blocked == arc.blocked and arc.cost < old.cost):
            network.put_arc(starts[row], arc)
    return network
