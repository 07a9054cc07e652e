# Points and straight moves on a surface.

from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport Box, Surface


cdef struct Location:
    Point at
    int32_t polygon  # one that holds it, or NONE


cdef enum Containment:
    OUTSIDE, ON_BORDER, INSIDE


cdef Containment containment(const Surface* surface, int32_t polygon, Point point) noexcept nogil
cdef int32_t next_near(const Surface* surface, Point point, double reach, int32_t after) noexcept nogil
cdef int32_t next_containing(const Surface* surface, Point point, int32_t after) noexcept nogil
cdef Point nearest_in_polygon(const Surface* surface, int32_t polygon, Point point) noexcept nogil
cdef Location nearest_location(const Surface* surface, Point point, int32_t region) noexcept nogil
cdef bint walk_straight(const Surface* surface, Location* location, Point goal) noexcept nogil
cdef Location location_near(const Surface* surface, Point point) noexcept nogil
cdef double cost_of_walk(const Surface* surface, Location* location, Point goal) noexcept nogil
cdef bint in_sight(const Surface* surface, Location start, Point goal) noexcept nogil
