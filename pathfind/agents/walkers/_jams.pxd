cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.agents.walkers._body cimport WalkerBody
from pathfind.agents.walkers._motion cimport Motion
from pathfind.grid.joint._local cimport LocalSearch


@cython.final
cdef class Jam:
    cdef list members  # the first is the one who stalled, at least until there is a plan
    cdef LocalSearch search  # None once there is a plan
    cdef list timetables  # each member's cells in that plan, from the last back to the one that it should be in
    cdef int32_t scope  # an index in SCOPES
    cdef bint crowded  # someone who has a move has been left out
    cdef bint whole  # the area is all that its members could reach, and nobody who may move has been left out


@cython.final
cdef class Jams:
    cdef Motion motion
    cdef int64_t work  # of the searches, in this tick

    cdef bint has_budget(self) noexcept
    cdef int form(self, WalkerBody body, int32_t scope) except -1
    cdef int search(self, Jam jam) except -1
    cdef list next_moves(self, Jam jam)
    cdef int note_moves(self, Jam jam) except -1
    cdef int disband(self, Jam jam) except -1
    cdef dict save(self, Jam jam)
    cdef int restore(self, dict saved, list members) except -1
