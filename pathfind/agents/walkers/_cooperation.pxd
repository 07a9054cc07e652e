cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.agents.walkers._body cimport WalkerBody
from pathfind.agents.walkers._jams cimport Jams
from pathfind.agents.walkers._motion cimport Motion
from pathfind.agents.walkers._routes cimport Routes
from pathfind.grid.joint._pibt cimport Pibt, UnitList


cdef struct Entrant:
    double priority
    int64_t ticket
    int32_t number


@cython.final
cdef class Cooperation:
    cdef Motion motion
    cdef Pibt pibt
    cdef Routes routes
    cdef Jams jams
    cdef Entrant* entrants
    cdef Py_ssize_t entrant_count, entrant_capacity
    cdef UnitList postponed  # those who choose in the next tick
    cdef int64_t tickets  # given out so far
    cdef int64_t budget  # of table nodes for each tick

    cdef int enter(self, WalkerBody body) except -1
    cdef int choose(self) except -1
    cdef int postpone(self, WalkerBody body) except -1
    cdef int end_tick(self) except -1
