cimport cython
from libc.stdint cimport int64_t

from pathfind.agents._body cimport Body
from pathfind.agents._fence cimport Fence
from pathfind.core._path cimport Route
from pathfind.core._read cimport Point


cdef class Ground:
    cdef object __weakref__
    cdef readonly object nav
    cdef readonly double unit  # a length that counts as nearby: a cell, on a grid
    cdef double skin  # the least radius of a body that slides along walls
    cdef int64_t version  # of the map, as of `enter`
    cdef double least_rate  # the lowest cost per unit of length anywhere
    cdef bint even  # every place costs the same

    cdef int enter(self) except -1
    cdef void leave(self) noexcept
    cdef bint clear(self, Point a, Point b, double radius) except -1
    cdef bint visible(self, Point a, Point b) except -1
    cdef bint in_view(self, Point a, Point b) except -1
    cdef double cost(self, Point a, Point b) except -1
    cdef double least_link_cost(self, Point a, Point b) noexcept
    cdef bint linked(self, Point a, Point b) noexcept
    cdef bint place(self, Point* at, double radius) except -1
    cdef bint obstruct(self, Point at, Point* to, double radius, Fence* wall) except -1
    cdef bint same_spot(self, Point a, Point b) noexcept
    cdef bint changed(self, int64_t version, Point low, Point high) noexcept


cdef enum Guidance:
    GUIDED  # the body has a new aim
    PENDING  # the field is being filled
    UNGUIDED  # the body needs a search of its own


cdef class Job:
    pass


cdef class Flow:
    cdef int guide(self, Body* body) except -1
    cdef int extend(self, const Body* body, Route* route) except -1


@cython.final
cdef class Lease:
    cdef Ground held
    cdef int hold(self, Ground ground) except -1
    cdef void drop(self) noexcept
