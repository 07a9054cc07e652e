# Finds the edges that are nearest to a point. A tree of boxes holds the edges as they were when it was built,
# and the nodes that have changed shape since are scanned one by one. A node counts as an edge of no length.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from pathfind.core._read cimport Point
from pathfind.graph.storage._network cimport Network, NodeList


cdef struct Join:  # a place on the graph: a node if `a == b`, and else between the nodes `a < b`
    int32_t a, b
    double share  # of the way from a to b
    Point at


cdef struct Joins:
    Join* items
    Py_ssize_t count, capacity
    double gap  # from the point to them


cdef struct Segment:
    uint32_t key  # its place on a Z-order curve
    int32_t a, b


cdef struct Box:
    Point low, high


@cython.final
cdef class EdgeIndex:
    cdef Network network
    cdef Segment* segments
    cdef Box* boxes  # the children of box i are 2i and 2i + 1
    cdef Py_ssize_t count, capacity, box_capacity, leaves
    cdef NodeList reshaped
    cdef bint follow_changes(self) except -1
    cdef int find(self, Point spot, Joins* joins) except -1 nogil


cdef EdgeIndex index_edges(Network network)
cdef double share_along(Point a, Point b, Point spot) noexcept nogil
cdef double tolerance_at(Point a, Point b) noexcept nogil
