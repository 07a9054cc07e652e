# A directed graph of numbered nodes, with at most one arc from one node to another.
#
# Each arc is kept twice: among those that leave its tail, and those that enter its head. A node's arcs lie
# together, sorted by their other end, so an edit is local and no answer depends on the order of past edits.
# A way costs the sum of its arcs, and of its nodes but the first.

cimport cython
from libc.math cimport INFINITY, isnan
from libc.stdint cimport int32_t, int64_t, uint8_t

from pathfind.core._heap cimport Heap
from pathfind.core._lock cimport Lock
from pathfind.core._memory cimport reserve
from pathfind.core._read cimport Point


cdef enum:
    NONE = -1
    MOST_NODES = 1 << 24
    MOST_ARCS = 1 << 27

cdef enum:  # a node's state
    OPEN, BLOCKED, REMOVED

cdef enum:  # the bits of a node's `changes`
    CHEAPER = 1  # it, or an arc that leaves it, may cost less
    RESHAPED = 2  # it, or an arc that leaves it, is new or lies elsewhere

cdef enum:  # a direction of travel along the arcs
    FORWARD, BACKWARD


cdef struct Node:
    Point at  # NaN if it has no point
    double cost
    uint8_t state, changes


cdef struct Arc:
    double cost  # finite
    int32_t node  # the other end
    uint8_t blocked
    uint8_t by_length  # its cost follows its ends


cdef struct Span:
    int32_t first, count, capacity


cdef struct Adjacency:
    Span* spans
    Arc* arcs
    Py_ssize_t span_capacity, size, capacity


cdef struct Magnitude:  # of some numbers above 0; whole numbers, so that no order of edits can change it
    int64_t exponents, count


cdef struct NodeList:
    int32_t* items
    Py_ssize_t count, capacity


@cython.final
cdef class Network:
    # Hold `lock` for writing round the methods.
    cdef Lock lock
    cdef Node* nodes
    cdef Py_ssize_t count, capacity  # of numbers, those of removed nodes included
    cdef Py_ssize_t unplaced  # how many nodes have no point
    cdef Py_ssize_t arc_count
    cdef Adjacency sides[2]  # by direction
    cdef Heap spare  # the numbers of removed nodes
    cdef int64_t version
    cdef NodeList changed  # the nodes with `changes`, until `settle`
    cdef double least_rate  # no open arc costs less per unit of length
    cdef Py_ssize_t at_least_rate  # how many cost exactly that
    cdef Magnitude costs, lengths  # of the open arcs

    cdef int32_t add_node(self, Point at, double cost) except -1
    cdef int remove_node(self, int32_t node) except -1
    cdef int move_node(self, int32_t node, Point at) except -1
    cdef int set_node(self, int32_t node, double cost, bint blocked) except -1
    cdef int reserve_arcs(self, int32_t node, int direction, int32_t count) except -1
    cdef int put_arc(self, int32_t tail, Arc arc) except -1
    cdef bint remove_arc(self, int32_t tail, int32_t head) noexcept
    cdef void settle(self) noexcept
    cdef double typical_cost(self) noexcept nogil
    cdef double typical_length(self) noexcept nogil


cdef Network network_of(const double[:, ::1] points, tails, heads, costs, blocked)


cdef inline int append_node(NodeList* nodes, int32_t node) except -1 nogil:
    reserve(&nodes.items, &nodes.capacity, nodes.count + 1, sizeof(int32_t))
    nodes.items[nodes.count] = node
    nodes.count += 1
    return 0


cdef inline bint is_placed(Point at) noexcept nogil:
    return not isnan(at.x)


cdef inline Arc* first_arc(const Adjacency* side, int32_t node) noexcept nogil:
    return side.arcs + side.spans[node].first


cdef inline int32_t rank_of(const Adjacency* side, int32_t node, int32_t other) noexcept nogil:
    """How many of a node's arcs come before that to `other`."""
    cdef const Arc* arcs = first_arc(side, node)
    cdef int32_t low = 0, high = side.spans[node].count, middle
    while low < high:
        middle = (low + high) >> 1
        if arcs[middle].node < other:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline Arc* find_arc(Network network, int32_t tail, int32_t head) noexcept nogil:
    """NULL if there is none. It is good until the next edit."""
    cdef Adjacency* side = &network.sides[FORWARD]
    cdef int32_t rank = rank_of(side, tail, head)
    if rank < side.spans[tail].count and first_arc(side, tail)[rank].node == head:
        return first_arc(side, tail) + rank
    return NULL


cdef inline double arc_cost(Network network, int32_t node, const Arc* arc, int direction) noexcept nogil:
    """What one of a node's arcs costs, with the cost of its head; infinite if it or an end is blocked."""
    if arc == NULL or arc.blocked or network.nodes[node].state != OPEN or network.nodes[arc.node].state != OPEN:
        return INFINITY
    return arc.cost + network.nodes[arc.node if direction == FORWARD else node].cost


cdef inline double step_cost(Network network, int32_t tail, int32_t head) noexcept nogil:
    return arc_cost(network, tail, find_arc(network, tail, head), FORWARD)
