cimport cython
from libc.stdint cimport int32_t

from pathfind.core._heap cimport Heap
from pathfind.core._plane cimport cross
from pathfind.core._read cimport Point
from pathfind.mesh._hubs cimport Hubs
from pathfind.mesh._scratch cimport Scratch
from pathfind.mesh._surface cimport span


cdef struct Arc:
    int32_t source, target


cdef struct Reach:
    # How the current sweep gets to a corner.
    double cost
    int32_t sweep
    int32_t parent
    bint leftwards
    int32_t note  # for the caller


@cython.final
cdef class CornerGraph:
    cdef Hubs hubs  # which keeps the corners and the arcs
    cdef Scratch scratch
    cdef int32_t* walls  # the edge that names each corner
    cdef Point* backs  # where its other wall begins
    cdef Arc* arcs  # until they are sorted
    cdef Py_ssize_t arc_count, arc_capacity
    cdef Reach* reached
    cdef Heap heap
    cdef int32_t sweep
    cdef long long work  # a count of steps, which stands in for time
    cdef int add_arcs(self, int32_t corner) except -1 nogil
    cdef int sort_arcs(self) except -1 nogil
    cdef int begin_sweep(self, int32_t corner) except -1 nogil
    cdef int32_t next_corner(self) noexcept nogil
    cdef int go_on_from(self, int32_t corner) except -1 nogil


cdef CornerGraph corner_graph(Hubs hubs)


cdef inline bint is_taut(Hubs hubs, Point way, Py_ssize_t source, Point onward) noexcept nogil:
    """Whether a path that comes along `way` bends round the corner, not away from it, to take an arc."""
    cdef double bend = cross(way, onward)
    return (-bend if source & 1 else bend) >= -2 * hubs.shape.surface.slack * (span(way) + span(onward))
