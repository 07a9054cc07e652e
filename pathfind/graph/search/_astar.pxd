# A* on a network, which is Dijkstra's algorithm when the query has no goals. It can pause under a budget.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from pathfind.core._queue cimport Queue
from pathfind.core._read cimport Point
from pathfind.graph.prepared._landmarks cimport ROW, Landmarks
from pathfind.graph.storage._network cimport Network, NodeList
from pathfind.graph.storage._query cimport Query


cdef enum:
    MOST_AIMS = 8  # with more goals than this, a heuristic costs more than it saves

cdef enum:  # the bits of a visit's marks
    LISTED = 1
    CLOSED = 2
    GOAL = 4
    EXTRA = 8


cdef struct Visit:
    double cost  # infinite until it is reached
    int32_t parent  # NONE at a source
    uint8_t marks


cdef struct Charges:  # each is read only where the visit has its mark
    double goal, extra


cdef struct Aim:
    Point at
    double cost
    double row[ROW]


cdef struct Candidate:
    double cost
    int32_t node, parent


@cython.final
cdef class AStar:
    cdef Network network
    cdef Landmarks landmarks  # or None
    cdef const Query* query
    cdef Visit* visits
    cdef Charges* charges
    cdef Py_ssize_t count, capacity, charge_capacity
    cdef NodeList listed  # every node whose visit is not blank
    cdef Candidate* candidates
    cdef Py_ssize_t candidate_capacity
    cdef Aim aims[MOST_AIMS]
    cdef int aim_count
    cdef double rate  # the heuristic's cost per unit of length
    cdef double limit  # no key from here up is of use
    cdef double best
    cdef int32_t end  # the goal that `best` is the cost of, or NONE
    cdef int64_t expanded, reopened
    cdef Queue queue

    cdef int begin(self, const Query* query) except -1 nogil
    cdef int advance(self, int64_t until) except -1 nogil
    cdef int trace(self, int32_t end, NodeList* nodes) except -1 nogil


cdef inline double extra_at(AStar search, int32_t node) noexcept nogil:
    return search.charges[node].extra if search.visits[node].marks & EXTRA else 0
