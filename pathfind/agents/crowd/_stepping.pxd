cimport cython
from libc.stdint cimport int32_t, uint8_t

from pathfind.agents.crowd._neighbours cimport Neighbours
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._read cimport Point


cdef enum Stage:
    ASLEEP  # it stands, far from anybody who moves, and is left out of the step
    WOKEN, AWAKE, MOVING_NEXT, MOVED


cdef struct Step:  # of one disc
    int32_t first, count  # its near neighbours in `adjacent`
    int32_t blocker  # the neighbour who is most in its way, or -1
    uint8_t stage


@cython.final
cdef class Stepping:
    cdef Neighbours neighbours
    cdef Step* steps
    cdef int32_t* adjacent
    cdef int32_t* awake
    cdef int32_t* stack
    cdef HalfPlane* planes
    cdef Py_ssize_t adjacent_count, awake_count
    cdef Py_ssize_t adjacent_capacity
    cdef Py_ssize_t capacities[4]

    cdef int begin(self) except -1
    cdef int move(self, const Point* velocities, MapLock lock, double dt) except -1


cdef inline void wake(Stepping stepping, int32_t index) noexcept:
    if stepping.steps[index].stage == ASLEEP:
        stepping.steps[index].stage = WOKEN
        stepping.awake[stepping.awake_count] = index
        stepping.awake_count += 1
