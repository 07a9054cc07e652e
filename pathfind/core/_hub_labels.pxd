# Hub labels. Each node lists its cost to some hubs and from some hubs, such that a cheapest way between any two
# nodes passes a hub that both list. They are built from their own copy of a graph's arcs.

cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._heap cimport Heap
from pathfind.core._priced cimport PricedList


cdef enum:
    AT_HUB = -1  # in place of a next step


cdef struct TaggedArc:
    double cost
    int32_t node  # the other end
    int32_t tag  # whatever its owner needs to follow it


cdef struct Entry:
    double cost
    int32_t hub  # its rank
    int32_t step  # the first of the way to the hub


cdef struct Label:
    Entry* entries
    Py_ssize_t count, capacity


cdef struct Step:
    int32_t tag  # of the arc that the search from the hub came by; at the hub, that node
    int32_t next


cdef struct Branch:  # a node in the tree that is being grown from a hub
    double cost
    int32_t parent, tag
    int32_t heaviest  # the child with the most descendants
    int32_t size  # of its subtree
    int32_t step, free_step
    bint is_hub


cdef struct Meeting:
    double cost  # inf if there is no way
    Py_ssize_t source, goal  # which of the ends
    int32_t source_step, goal_step


cdef enum Progress:
    BUILDING, BUILT, ABANDONED


@cython.final
cdef class HubLabels:
    cdef Progress progress
    cdef Py_ssize_t count  # of nodes
    cdef int sides  # 1 if every way costs the same in reverse
    # A row is a node's arcs or label: first those from the hubs, then with two sides those to the hubs.
    cdef int32_t* starts  # of each row, in `arcs` and at last in `entries`
    cdef Entry* entries
    cdef Step* steps
    cdef Py_ssize_t step_count, step_capacity, most_steps
    # Only for building:
    cdef TaggedArc* arcs
    cdef Py_ssize_t row_count, arc_count, arc_capacity
    cdef Label* labels
    cdef Branch* branches
    cdef double* via
    cdef int32_t* reached
    cdef int32_t* tree
    cdef Py_ssize_t reached_count, tree_count
    cdef Heap heap, by_degree
    cdef int32_t next_hub, hub_count

    cdef int add_arc(self, TaggedArc arc) except -1 nogil
    cdef int end_row(self) except -1 nogil
    cdef int build(self, int64_t work) except -1 nogil
    cdef Meeting meet(self, const PricedList* sources, const PricedList* goals, double* via) noexcept nogil


cdef HubLabels new_hub_labels(Py_ssize_t count, int sides, Py_ssize_t most_entries)
cdef int reserve_costs(double** via, Py_ssize_t* capacity, Py_ssize_t count) except -1 nogil
