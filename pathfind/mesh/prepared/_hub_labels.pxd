# Hub labels over a surface's corners. Each corner lists its distance to some others, its hubs, such that
# any shortest path between two corners passes a hub of both. A corner has two labels, one for each way
# round it, of which a given path can use only one.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.prepared._views cimport Views
from pathfind.mesh.search._scratch cimport Endpoint, Scratch
from pathfind.mesh.storage._surface cimport SurfaceOwner


cdef struct Entry:
    double cost
    int32_t hub  # its rank while the labels are being built, and then its corner
    int32_t step  # the first of the way to it


cdef struct Label:
    Entry* entries
    Py_ssize_t count, capacity


cdef struct Step:
    int32_t corner
    int32_t next  # NONE at the hub


@cython.final
cdef class CornerIndex:
    # Distances between a surface's corners: hub labels, or else the visibility graph with landmarks.
    cdef SurfaceOwner owner
    cdef Py_ssize_t count  # of corners
    cdef int32_t* numbers  # for each edge that names a corner
    cdef Point* places
    # Label 2 * corner + leftwards holds the hubs from which a path would bend that way at the corner.
    # Label 2 * count + corner holds only the corner itself.
    cdef Label* growing  # the labels while they are being built
    cdef Entry* entries  # and all of them, once they are whole; or NULL
    cdef int32_t* label_starts
    cdef Views views  # or None
    cdef Step* steps
    cdef Py_ssize_t step_count, step_capacity
    # The graph is kept only in place of labels, with each corner's distances to the landmarks.
    # Each end of an arc is 2 * corner + whether a path from the other end bends left there.
    cdef int32_t* targets
    cdef Py_ssize_t* starts  # of the arcs from each source
    cdef double* to_landmarks
    cdef int pack_labels(self) except -1 nogil
    cdef void drop_labels(self) noexcept nogil
    cdef void drop_graph(self) noexcept nogil


cdef int add_access_nodes(
    CornerIndex index, Scratch scratch, const Endpoint* end, const Endpoint* goal, const double* hub_costs
) except -1 nogil
cdef void lower_costs(CornerIndex index, Scratch scratch, Py_ssize_t stop, double shift, double* costs) noexcept nogil
cdef double meet(
    CornerIndex index, Scratch scratch, Py_ssize_t first, Py_ssize_t stop, const double* costs, Entry* best
) noexcept nogil
cdef double hub_path(CornerIndex index, Scratch scratch, const Endpoint* start, const Endpoint* goal) except -1 nogil
