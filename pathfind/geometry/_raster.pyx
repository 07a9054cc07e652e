"""Finds the cells that a polygon's edges pass through."""

from libc.math cimport ceil, fabs, floor
from libc.stdint cimport uint8_t

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH, Sweep, span_of, sweep_within

TOUCH_DISTANCE = TOUCH


def draw_outline(uint8_t[:, ::1] mask, const double[:, ::1] corners, double margin):
    """Set the cells whose inside a closed outline overlaps, when it is grown by a square of `margin`.

    Corners are in cells from the mask's corner, within +-1e8.
    """
    cdef Py_ssize_t i, last = corners.shape[0] - 1
    cdef Point reach = Point(margin - TOUCH, margin - TOUCH)
    cdef Sweep sweep
    cdef Cell span
    cdef int x, y
    for i in range(corners.shape[0]):
        sweep = sweep_within(
            Point(corners[last, 0], corners[last, 1]), Point(corners[i, 0], corners[i, 1]), reach, False
        )
        for y in range(max(sweep.box.y0, 0), min(sweep.box.y1 + 1, mask.shape[0])):
            span = span_of(&sweep, y)
            for x in range(max(span.x, 0), min(span.y + 1, mask.shape[1])):
                mask[y, x] = True
        last = i


def draw_thin_edges(uint8_t[:, ::1] mask, const double[:, ::1] corners):
    """Where an edge runs along a line between two cells that are both unset, set the higher one."""
    cdef uint8_t[:, :] cells = mask
    cdef uint8_t[:, :] before = mask.copy()
    cdef Py_ssize_t i, last = corners.shape[0] - 1
    cdef int across, line, cell
    cdef double a, b
    for across in range(2):
        cells, before = cells.T, before.T
        for i in range(corners.shape[0]):
            a, b = corners[last, across], corners[i, across]
            line = <int>floor(a + 0.5)
            if 0 < line < cells.shape[0] and max(fabs(a - line), fabs(b - line)) <= 2 * TOUCH:
                a, b = corners[last, 1 - across], corners[i, 1 - across]
                for cell in range(
                    max(<int>floor(min(a, b) + TOUCH), 0), min(<int>ceil(max(a, b) - TOUCH), cells.shape[1])
                ):
                    cells[line, cell] |= not (before[line - 1, cell] or before[line, cell])
            last = i
