cimport cython
from libc.stdint cimport int64_t

from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint


cdef class Map:
    cdef object __weakref__
    cdef readonly object nav
    cdef readonly double unit  # a length that counts as nearby: a cell, on a grid
    cdef public double default_radius  # that a body of no size has on it
    cdef public bint has_cells  # its walls lie on the lines of a lattice of `unit`, through `origin`
    cdef Point origin
    cdef double skin  # the least radius of a body that slides along walls
    cdef int64_t version  # of the map, as of `lock`
    cdef double least_cost  # the lowest cost per unit of length anywhere
    cdef bint uniform  # every place costs the same

    cdef int lock(self) except -1
    cdef void unlock(self) noexcept
    cdef bint can_move(self, Point a, Point b, Footprint body) except -1
    cdef bint no_wall_between(self, Point a, Point b) except -1
    cdef bint sees(self, Point a, Point b) except -1
    cdef double cost(self, Point a, Point b) except -1
    cdef double least_link_cost(self, Point a, Point b) noexcept
    cdef bint linked(self, Point a, Point b, Footprint body) except -1
    cdef double link_duration(self, Point a, Point b) except -1
    cdef bint place(self, Point* at, Footprint body) except -1
    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1
    cdef bint same_cell(self, Point a, Point b) noexcept
    cdef bint changed(self, int64_t version, Point low, Point high) noexcept


cdef struct Leg:  # a straight piece of a way
    Point end
    Point next  # where the way goes after it: the far end of a link, if `at_link`
    double beyond  # the length left after it
    bint at_link


cdef class SlicedSearch:
    pass


cdef class FlowField:
    cdef public object target
    cdef bint guide(self, Point position, Footprint body, bint partial, Leg* leg) except -1
    cdef int extend(self, Point start, Route* route) except -1


@cython.final
cdef class MapLock:
    cdef Map held
    cdef int hold(self, Map map) except -1
    cdef void release(self) noexcept
