cimport cython
from libc.stdint cimport int32_t

from pathfind.core._heap cimport Heap
from pathfind.core._plane cimport cross
from pathfind.core._read cimport Point
from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._surface cimport l1_norm


cdef struct CornerArc:
    int32_t source, target


cdef struct Visit:
    # How the current search gets to a corner.
    double cost
    int32_t stamp  # the visit is void unless this is the graph's
    int32_t parent
    bint leftwards
    int32_t step  # in the index, while a hub is added


@cython.final
cdef class VisibilityGraph:
    cdef CornerIndex index  # which keeps the corners and the arcs
    cdef Scratch scratch
    cdef int32_t* walls  # the edge that names each corner
    cdef Point* backs  # where its other wall begins
    cdef CornerArc* arcs  # until they are sorted
    cdef Py_ssize_t arc_count, arc_capacity
    cdef Visit* reached
    cdef Heap heap
    cdef int32_t stamp
    cdef long long work  # a count of steps, which stands in for time
    cdef int add_arcs(self, int32_t corner) except -1 nogil
    cdef int list_cones(self, int32_t label) except -1 nogil
    cdef int sort_arcs(self) except -1 nogil
    cdef int begin_dijkstra(self, int32_t corner) except -1 nogil
    cdef int32_t settle_next(self) noexcept nogil
    cdef int relax_arcs(self, int32_t corner) except -1 nogil


cdef VisibilityGraph visibility_graph(CornerIndex index)


cdef inline bint is_taut(CornerIndex index, Point way, Py_ssize_t source, Point onward) noexcept nogil:
    """Whether a path that comes along `way` bends round the corner, not away from it, to take an arc."""
    cdef double bend = cross(way, onward)
    return (-bend if source & 1 else bend) >= -2 * index.owner.surface.epsilon * (l1_norm(way) + l1_norm(onward))
