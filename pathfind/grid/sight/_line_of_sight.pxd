# Straight lines over square cells. Everything here is in cell units: cell (x, y) covers [x, x+1) x [y, y+1).

from libc.stdint cimport uint8_t

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Contact:
    Cell cell
    Point point, normal
    double share  # of the way from the ray's start to its end


cdef inline bint on_map(Terrain terrain, Point point, double radius) noexcept nogil:
    cdef double low = radius - TOUCH
    return (point.x >= low) & (point.y >= low) & (point.x <= terrain.width - low) & (point.y <= terrain.height - low)


cdef bint line_is_clear(
    Terrain terrain, Point a, Point b, double radius, uint8_t flag, bint ignore_start
) noexcept nogil
cdef bint body_passes(Terrain terrain, Point a, Point b, double radius) noexcept nogil
cdef double segment_cost(Terrain terrain, Point a, Point b) noexcept nogil
cdef bint cast_ray(Terrain terrain, Point a, Point b, bint ignore_start, Contact* contact) noexcept nogil
cdef bint passages_allow(Terrain terrain, Point a, Point b, double radius) noexcept nogil
