# The square cells along a segment, in cell units: cell (x, y) covers [x, x+1) x [y, y+1).

from libc.math cimport fabs

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point


cdef extern from *:
    const double TOUCH "1e-9"  # things this close are touching


cdef struct Box:  # a range of cells, both ends included
    int x0, y0, x1, y1


cdef struct Sweep:
    # The cells that a point touches, or that a box overlaps, on its way along a segment: a DDA that
    # steps row by row, and gives each row's cells as one span. It is the same from either end.
    Point top, bottom
    Point reach  # to either side of the segment, on each axis
    double slope
    Box box
    bint level


cdef inline int floor_of(double value) noexcept nogil:
    """For values within the range of an int. Baseline x86-64 has no instruction for `floor`."""
    cdef int whole = <int>value
    return whole - (value < whole)


cdef inline Sweep sweep_within(Point a, Point b, Point reach, bint is_point) noexcept nogil:
    cdef Sweep sweep
    cdef bint swap = (b.y < a.y) | ((b.y == a.y) & (b.x < a.x))
    sweep.top, sweep.bottom = (b if swap else a), (a if swap else b)
    sweep.reach = reach
    sweep.level = sweep.bottom.y - sweep.top.y <= 4 * TOUCH
    sweep.slope = 0 if sweep.level else (sweep.bottom.x - sweep.top.x) / (sweep.bottom.y - sweep.top.y)
    # What a point touches only at an end of its way does not count.
    cdef double x_margin = -TOUCH if is_point and fabs(a.x - b.x) > 4 * TOUCH else reach.x
    cdef double y_margin = -TOUCH if is_point and not sweep.level else reach.y
    sweep.box = Box(
        floor_of(min(a.x, b.x) - x_margin), floor_of(sweep.top.y - y_margin),
        floor_of(max(a.x, b.x) + x_margin), floor_of(sweep.bottom.y + y_margin),
    )
    return sweep


cdef inline bint is_solid(Point half) noexcept nogil:
    """Whether a body of this half-width and half-height is more than a point."""
    return half.x >= 2 * TOUCH


cdef inline Sweep sweep_of(Point a, Point b, Point half) noexcept nogil:
    """A point's sweep takes in what it touches, and a body's only what it overlaps."""
    return sweep_within(a, b, Point(max(half.x - TOUCH, TOUCH), max(half.y - TOUCH, TOUCH)), not is_solid(half))


cdef inline Cell span_of(const Sweep* sweep, int y) noexcept nogil:
    """The first and last x of a row of the sweep."""
    if sweep.level:
        return Cell(sweep.box.x0, sweep.box.x1)
    cdef double upper = sweep.top.x + max(y - sweep.reach.y - sweep.top.y, 0.0) * sweep.slope
    cdef double lower = sweep.top.x + (min(y + 1 + sweep.reach.y, sweep.bottom.y) - sweep.top.y) * sweep.slope
    return Cell(
        max(floor_of(min(upper, lower) - sweep.reach.x), sweep.box.x0),
        min(floor_of(max(upper, lower) + sweep.reach.x), sweep.box.x1),
    )
