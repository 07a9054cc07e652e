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
    Point velocity
    int32_t first, count  # its near neighbours in `adjacent`
    int32_t blocker  # the neighbour who is most in its way, or -1
    uint8_t stage
    uint8_t touching


cdef struct Contact:  # two discs, or with `b` of -1 a disc and a wall
    Point normal  # from a to b
    double limit  # the most by which they may close in a second
    double share_a, share_b  # of a correction
    double impulse
    int32_t a, b


@cython.final
cdef class Contacts:
    cdef Neighbours neighbours
    cdef Step* steps
    cdef int32_t* adjacent
    cdef int32_t* awake
    cdef int32_t* stack
    cdef Contact* contacts
    cdef HalfPlane* planes
    cdef Py_ssize_t adjacent_count, awake_count, contact_count
    cdef Py_ssize_t capacities[6]
    cdef bint jammed  # some overlap in this step, or make no headway

    cdef int begin(self) except -1
    cdef int make_room(self, Py_ssize_t count) except -1
    cdef int add(self, int32_t a, int32_t b, Point normal, double limit, double weight_a, double weight_b) except -1
    cdef int solve(self, MapLock lock, double dt) except -1
    cdef int move(self, MapLock lock, double dt) except -1


cdef inline void wake(Contacts contacts, int32_t index) noexcept:
    if contacts.steps[index].stage == ASLEEP:
        contacts.steps[index].stage = WOKEN
        contacts.awake[contacts.awake_count] = index
        contacts.awake_count += 1
