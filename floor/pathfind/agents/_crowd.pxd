cimport cython
from libc.stdint cimport int32_t

from pathfind.agents._body cimport Body
from pathfind.agents._buckets cimport Buckets
from pathfind.agents._fence cimport Fence
from pathfind.agents._ground cimport Ground, Lease
from pathfind.agents._manners cimport Around
from pathfind.core._read cimport Point


cdef enum:
    SIZE_CLASSES = 8
    WALL_FENCES = 3  # room that `take_step` needs after the given fences


@cython.final
cdef class Crowd:
    cdef Around around
    cdef Buckets tables[SIZE_CLASSES]
    cdef int class_count
    cdef int32_t* starts
    cdef Py_ssize_t capacities[6]

    cdef int sort(self, list movers) except -1
    cdef void find_neighbours(self, Py_ssize_t me, Buckets* own) noexcept
    cdef bint step(self, list movers, Lease lease, double dt) except -1


cdef Point take_step(
    Body* body, Ground ground, Point wish, Fence* fences, Py_ssize_t count, double dt
) except *
