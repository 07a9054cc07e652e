# Hub labels. Each node lists its cost to some hubs and from some hubs, such that a cheapest way between any two
# nodes passes a hub that both list. They are true only for the version of the network that they were built on.

cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._heap cimport Heap
from pathfind.graph.storage._network cimport Network, NodeList
from pathfind.graph.storage._query cimport Answer, Query


cdef struct Entry:
    double cost
    int32_t hub
    int32_t step  # the first of the way to the hub


cdef struct Label:
    Entry* entries
    Py_ssize_t count, capacity


cdef struct Step:
    int32_t node
    int32_t next  # NONE at the hub


cdef struct Branch:  # a node in the tree that is being grown from a hub
    double cost
    int32_t parent, heaviest  # the child with the most descendants
    int32_t size  # of its subtree; 0 if it is pruned
    int32_t step, free_step
    bint is_hub


cdef enum Progress:
    BUILDING, BUILT, ABANDONED


@cython.final
cdef class HubLabels:
    cdef Network network
    cdef int64_t version
    cdef Progress progress
    cdef Py_ssize_t count  # of nodes
    cdef int sides  # 1 if every way costs the same in reverse
    cdef Label* labels  # those from the hubs, then with two sides those to the hubs
    cdef Step* steps
    cdef Py_ssize_t step_count, step_capacity
    # Only for building:
    cdef Branch* branches
    cdef double* via
    cdef NodeList reached, tree
    cdef Heap heap
    cdef int32_t next_hub
    cdef int32_t[::1] by_degree
    cdef Py_ssize_t taken  # from `by_degree`

    cdef int build(self, int64_t work) except -1 nogil
    cdef int answer(self, const Query* query, double* via, Answer* answer) except -1 nogil


cdef HubLabels new_hub_labels(Network network)
