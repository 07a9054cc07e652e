# What a search on a network is asked, and what it answers. Zeroed structs are empty.

from libc.stdint cimport int32_t, int64_t

from pathfind.core._path cimport Outcome
from pathfind.core._priced cimport PricedList
from pathfind.core._read cimport Point
from pathfind.graph.storage._network cimport NodeList


cdef extern from *:
    const int64_t UNLIMITED "(1LL << 60)"


cdef struct Query:
    PricedList sources  # each with the cost of getting there
    PricedList goals  # each with the cost of ending there; with none, the search spreads as far as it can
    PricedList extras  # added to these nodes' costs
    double ceiling  # dearer ways are of no use
    int64_t max_nodes
    int direction
    bint partial
    Point destination  # what a partial path gets near to; NaN if it has no point


cdef struct Answer:
    NodeList nodes  # from a source to a goal
    double cost  # with those of the source and the goal
    int64_t expanded
    Outcome outcome


cdef inline Py_ssize_t cheapest_at(const PricedList* among, int32_t node) noexcept nogil:
    """The index of a node's cheapest entry, or -1."""
    cdef Py_ssize_t i, best = -1
    for i in range(among.count):
        if among.items[i].node == node and (best < 0 or among.items[i].cost < among.items[best].cost):
            best = i
    return best


cdef inline void reverse_nodes(int32_t* nodes, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count // 2):
        nodes[i], nodes[count - 1 - i] = nodes[count - 1 - i], nodes[i]
