# The way in to a network for compiled code: it lends planners, and keeps what is derived up to date.
#
#     searches = Searches(network_of(...))
#     lock_write(&network.lock); network.put_arc(...); unlock_write(&network.lock)
#     planner = searches.borrow()      # cleared, with the read lock held
#     add_priced(&planner.query.sources, ...); add_priced(&planner.query.goals, ...)
#     planner.begin(); planner.advance(UNLIMITED); planner.answer...
#     searches.hand_back(planner)
#
# A sliced search keeps its planner, and calls `pause` and `resume` round each gap.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._hub_labels cimport HubLabels
from pathfind.graph.prepared._landmarks cimport Landmarks
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.storage._edge_index cimport EdgeIndex
from pathfind.graph.storage._network cimport Network


@cython.final
cdef class Searches:
    cdef Network network
    cdef int64_t version  # of the network, when the rest was last brought up to date
    cdef Landmarks landmarks  # these three may be None
    cdef HubLabels labels
    cdef EdgeIndex index
    cdef list idle

    cdef int begin_read(self, bint with_index=*) except -1
    cdef void end_read(self) noexcept
    cdef Planner borrow(self, bint with_index=*)
    cdef int hand_back(self, Planner planner) except -1
    cdef void pause(self, Planner planner) noexcept
    cdef int resume(self, Planner planner, bint with_index=*) except -1
    cdef int prepare(self, object progress) except -1
    cdef int restore(self, object table, bint with_labels) except -1
