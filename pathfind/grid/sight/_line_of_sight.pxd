# Straight lines over square cells. Everything here is in cell units: cell (x, y) covers [x, x+1) x [y, y+1).
# A body is given by `half` its width and height, which for a point are 0.

from libc.stdint cimport uint8_t, uint64_t

from pathfind.core._bits cimport load_word
from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Contact:
    Cell cell
    Point point, normal
    double share  # of the way from the ray's start to its end


cdef inline bint on_map(Terrain terrain, Point point, Point half) noexcept nogil:
    cdef double x = half.x - TOUCH, y = half.y - TOUCH
    return (point.x >= x) & (point.y >= y) & (point.x <= terrain.width - x) & (point.y <= terrain.height - y)


cdef inline bint any_flagged_in(uint64_t word, int count, uint8_t flag) noexcept nogil:
    """Among the first `count` of a word's eight cells."""
    return word & (<uint64_t>0x0101010101010101 * flag) >> (8 * (8 - count) & 63) != 0


cdef inline bint any_flagged(const uint8_t* flags, int count, uint8_t flag) noexcept nogil:
    """Tests eight cells at a time, so that most spans need no loop. It may say yes to an empty span."""
    while count > 8:
        if any_flagged_in(load_word(flags), 8, flag):
            return True
        flags += 8
        count -= 8
    return any_flagged_in(load_word(flags), count, flag)


cdef bint line_is_clear(
    Terrain terrain, Point a, Point b, Point half, uint8_t flag, bint ignore_start
) noexcept nogil
cdef bint body_passes(Terrain terrain, Point a, Point b, Point half) noexcept nogil
cdef double segment_cost(Terrain terrain, Point a, Point b) noexcept nogil
cdef bint cast_ray(Terrain terrain, Point a, Point b, bint ignore_start, Contact* contact) noexcept nogil
cdef bint passages_allow(Terrain terrain, Point a, Point b, Point half) noexcept nogil
