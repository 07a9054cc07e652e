cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.crowd._detours cimport Detours
from pathfind.agents.crowd._neighbours cimport Neighbours
from pathfind.agents.crowd._right_of_way cimport RightOfWay
from pathfind.agents.crowd._stepping cimport Stepping
from pathfind.agents.maps._map cimport MapLock


cdef extern from *:
    const double SLEEP_AFTER "0.6"  # seconds for which one must have stood still to be left out of the step


@cython.final
cdef class HoldUps:
    cdef Neighbours neighbours
    cdef Stepping stepping
    cdef RightOfWay right_of_way
    cdef Detours detours

    cdef int review(self, MapLock lock, double dt) except -1
