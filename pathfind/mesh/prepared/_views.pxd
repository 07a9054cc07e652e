cimport cython
from libc.stdint cimport int32_t, uint16_t

from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Endpoint, Scratch
from pathfind.mesh.storage._surface cimport Surface


cdef struct View:
    # A cone in which a corner sees a polygon, widened a little.
    # Twice its label, which is 2 * corner + whether a path bends left there on its way to the polygon; plus whether
    # the way from any hub but the corner itself can go on in this cone.
    int32_t tag
    uint16_t first, span  # of its bearings


@cython.final
cdef class Views:
    cdef const Surface* surface
    cdef const Point* places  # of the corners
    cdef Py_ssize_t corner_count
    cdef int32_t* arrivals  # per label: the bearing of the way from a hub that allows the most bends
    cdef View* items
    cdef int32_t* firsts  # per polygon: where its views begin, or NONE if they are not kept
    cdef int32_t* counts
    cdef void note_arrival(self, int32_t label, Point direction) noexcept nogil
    cdef int count_cones(self, Scratch scratch) except -1 nogil
    cdef int choose_polygons(self, Py_ssize_t most) except -1
    cdef int add_cones(self, Scratch scratch, int32_t label) except -1 nogil
    cdef bint add_access_nodes(self, Scratch scratch, const Endpoint* end, const double* hub_costs) except -1 nogil


cdef Views new_views(const Surface* surface, const Point* places, Py_ssize_t corner_count)
