cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point


cdef struct Link:
    # One way. A two-way link is two of these.
    Point start, end
    double cost


cdef struct PlacedLink:
    # A link as one body can use it, in the surface's units.
    Point start, end
    double cost
    int32_t start_polygon, end_polygon
    int32_t start_region, end_region  # NONE at a point where walls meet, which may be in several


@cython.final
cdef class Links:
    # All of a mesh's links at one moment, in world units. Immutable.
    cdef Link* items
    cdef Py_ssize_t count
    cdef list crossings  # the cost, duration and kind of each
    cdef Py_ssize_t nearest(self, Point start, Point end) noexcept
    cdef double least_cost(self, Point start, Point goal, double cost_per_length) noexcept


@cython.final
cdef class PlacedLinks:
    cdef PlacedLink* items
    cdef Py_ssize_t count


cdef Links links_of(list rows)
