# One thread's scratch, and the course of a query. Fill `query` after `clear`, then `begin` and `advance`.
# Hold the network's read lock during each call.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._hub_labels cimport HubLabels
from pathfind.core._priced cimport PricedList
from pathfind.graph.search._astar cimport AStar
from pathfind.graph.storage._edge_index cimport Joins
from pathfind.graph.storage._network cimport Network
from pathfind.graph.storage._query cimport Answer, Query


@cython.final
cdef class Planner:
    cdef Network network
    cdef HubLabels labels  # or None
    cdef AStar astar
    cdef Query query
    cdef Answer answer
    cdef Joins starts, ends  # for queries between points
    cdef double* via  # for the labels
    cdef Py_ssize_t via_capacity
    cdef bint over

    cdef void clear(self) noexcept nogil
    cdef int begin(self) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil
    cdef int spread(self) except -1 nogil
    cdef double measure(self) noexcept nogil
