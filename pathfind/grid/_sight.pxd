# Straight lines over square cells. Everything here is in cell units: cell (x, y) covers [x, x+1) x [y, y+1).

from libc.math cimport fabs
from libc.stdint cimport uint8_t

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.grid._terrain cimport Box, Terrain


cdef extern from *:
    const double TOUCH "1e-9"  # things this close are touching


cdef struct Sweep:
    # The cells that a point touches, or that a square overlaps, on its way along a segment: a DDA that
    # steps row by row, and gives each row's cells as one span. It is the same from either end.
    Point top, bottom
    double reach, slope
    Box box
    bint level


cdef struct Contact:
    Cell cell
    Point point, normal
    double share  # of the way from the ray's start to its end


cdef inline int floor_of(double value) noexcept nogil:
    """For values within the range of an int. Baseline x86-64 has no instruction for `floor`."""
    cdef int whole = <int>value
    return whole - (value < whole)


# A body of `radius` cells fits in a block of `body_size` cells a side. Every place where it fits overlaps such
# a block of open cells, and can reach the block's middle, so searching the blocks misses no gap.

cdef inline int body_size(double radius) noexcept nogil:
    return max(floor_of(min(2 * radius, 1e6) - 2 * TOUCH) + 1, 1)


cdef inline int block_at(int size, double centre) noexcept nogil:
    """On one axis, the block whose middle is nearest to a body's centre. Rounding does not settle a tie."""
    return floor_of(centre + 0.5 * (1 - (size & 1)) + TOUCH)


cdef inline bint on_map(Terrain terrain, Point point, double radius) noexcept nogil:
    cdef double low = radius - TOUCH
    return (point.x >= low) & (point.y >= low) & (point.x <= terrain.width - low) & (point.y <= terrain.height - low)


cdef inline Sweep sweep_within(Point a, Point b, double reach, bint is_point) noexcept nogil:
    cdef Sweep sweep
    cdef bint swap = (b.y < a.y) | ((b.y == a.y) & (b.x < a.x))
    sweep.top, sweep.bottom = (b if swap else a), (a if swap else b)
    sweep.reach = reach
    sweep.level = sweep.bottom.y - sweep.top.y <= 4 * TOUCH
    sweep.slope = 0 if sweep.level else (sweep.bottom.x - sweep.top.x) / (sweep.bottom.y - sweep.top.y)
    # What a point touches only at an end of its way does not count.
    cdef double x_margin = -TOUCH if is_point and fabs(a.x - b.x) > 4 * TOUCH else sweep.reach
    cdef double y_margin = -TOUCH if is_point and not sweep.level else sweep.reach
    sweep.box = Box(
        floor_of(min(a.x, b.x) - x_margin), floor_of(sweep.top.y - y_margin),
        floor_of(max(a.x, b.x) + x_margin), floor_of(sweep.bottom.y + y_margin),
    )
    return sweep


cdef inline Sweep sweep_of(Point a, Point b, double radius) noexcept nogil:
    """A point's sweep takes in what it touches, and a body's only what it overlaps."""
    return sweep_within(a, b, max(radius - TOUCH, TOUCH), radius < 2 * TOUCH)


cdef inline Cell span_of(const Sweep* sweep, int y) noexcept nogil:
    """The first and last x of a row of the sweep."""
    if sweep.level:
        return Cell(sweep.box.x0, sweep.box.x1)
    cdef double upper = sweep.top.x + max(y - sweep.reach - sweep.top.y, 0.0) * sweep.slope
    cdef double lower = sweep.top.x + (min(y + 1 + sweep.reach, sweep.bottom.y) - sweep.top.y) * sweep.slope
    return Cell(
        max(floor_of(min(upper, lower) - sweep.reach), sweep.box.x0),
        min(floor_of(max(upper, lower) + sweep.reach), sweep.box.x1),
    )


cdef bint line_is_clear(
    Terrain terrain, Point a, Point b, double radius, uint8_t flag, bint ignore_start
) noexcept nogil
cdef bint body_passes(Terrain terrain, Point a, Point b, double radius) noexcept nogil
cdef double segment_cost(Terrain terrain, Point a, Point b) noexcept nogil
cdef bint cast_ray(Terrain terrain, Point a, Point b, bint ignore_start, Contact* contact) noexcept nogil
cdef bint passages_allow(Terrain terrain, Point a, Point b, double radius) noexcept nogil
cdef bint has_thin_wall(Terrain terrain, Py_ssize_t index, int direction) noexcept nogil
