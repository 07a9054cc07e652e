# Points and straight moves on a surface.

from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport Box, Surface, TileFrame


cdef struct Location:
    Point at
    int32_t polygon  # one that holds it, or NONE


cdef struct Window:
    # Some tiles, with both ends included.
    int32_t left, top, right, bottom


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


cdef inline int32_t tile_at(double place, int32_t count) noexcept nogil:
    return <int32_t>min(max(place, 0.0), count - 1.0)


cdef inline Window tiles_in(const TileFrame* frame, int32_t columns, int32_t rows, Box box) noexcept nogil:
    """The tiles whose polygons may meet a box."""
    cdef double scale = 1 / frame.side
    return Window(
        tile_at((box.x0 - frame.overhang - frame.origin.x) * scale, columns),
        tile_at((box.y0 - frame.overhang - frame.origin.y) * scale, rows),
        tile_at((box.x1 + frame.overhang - frame.origin.x) * scale, columns),
        tile_at((box.y1 + frame.overhang - frame.origin.y) * scale, rows),
    )
