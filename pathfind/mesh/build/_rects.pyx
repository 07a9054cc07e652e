"""Cuts open cells into rectangles, and joins a tile's rectangles as half-edges."""

from libc.stdint cimport int16_t
from libc.string cimport memchr, memcpy, memset

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._read cimport Point
from pathfind.mesh.build._half_edges cimport add_edge, close_ring, join
from pathfind.mesh.build._lattice cimport RASTER_STRIDE
from pathfind.mesh.storage._surface cimport NONE, SEAM, WALL
from pathfind.mesh.storage._tiling cimport HIGH_X, HIGH_Y, LOW_X, LOW_Y

import numpy as np


cdef enum:
    LARGEST_SEED = 48


cdef inline bint column_is_open(const uint8_t* top, Py_ssize_t stride, int32_t height) noexcept nogil:
    cdef int32_t y
    for y in range(height):
        if not top[y * stride]:
            return False
    return True


cdef inline bint row_is_open(const uint8_t* left, int32_t width) noexcept nogil:
    return left[0] and memchr(left, 0, width) == NULL


cdef Rect take_rect(uint8_t* cells, Py_ssize_t stride, int32_t width, int32_t height, Rect r) noexcept nogil:
    """Grow an open rectangle on each side in turn for as long as it can, and clear its cells."""
    cdef bint right = True, down = True, left = True, up = True
    cdef int32_t y
    while right or down or left or up:
        right = right and r.x1 < width and column_is_open(&cells[r.y0 * stride + r.x1], stride, r.y1 - r.y0)
        r.x1 += right
        down = down and r.y1 < height and row_is_open(&cells[r.y1 * stride + r.x0], r.x1 - r.x0)
        r.y1 += down
        left = left and r.x0 > 0 and column_is_open(&cells[r.y0 * stride + r.x0 - 1], stride, r.y1 - r.y0)
        r.x0 -= left
        up = up and r.y0 > 0 and row_is_open(&cells[(r.y0 - 1) * stride + r.x0], r.x1 - r.x0)
        r.y0 -= up
    for y in range(r.y0, r.y1):
        memset(&cells[y * stride + r.x0], 0, r.x1 - r.x0)
    return r


cdef int take_squares(
    uint8_t* cells, Py_ssize_t stride, int32_t width, int32_t height, uint8_t side, uint8_t* runs,
    Rects* rects,
) except -1 nogil:
    """Grow a rectangle from each open square of one size. `runs` counts the open cells up each column."""
    cdef int32_t x, y, first
    cdef const uint8_t* row
    cdef const uint8_t* found
    cdef Rect rect
    memset(runs, 0, width)
    for y in range(height):
        row = &cells[y * stride]
        for x in range(width):
            runs[x] = (runs[x] + (runs[x] < side)) * row[x]
        x = 0
        while x < width:
            found = <const uint8_t*>memchr(&runs[x], side, width - x)
            if found == NULL:
                break
            x = first = <int32_t>(found - runs)
            while x < min(width, first + side) and runs[x] == side:
                x += 1
            if x - first == side:
                reserve(&rects.items, &rects.capacity, rects.count + 1, sizeof(Rect))
                rect = take_rect(cells, stride, width, height, Rect(first, y + 1 - side, x, y + 1))
                memset(&runs[rect.x0], 0, rect.x1 - rect.x0)
                rects.items[rects.count] = rect
                rects.count += 1
    return 0


cdef int cut_rects(
    uint8_t* cells, Py_ssize_t stride, int32_t width, int32_t height, Rects* rects
) except -1 nogil:
    """Cover the cells that are 1, clearing them, in a fixed number of passes.

    Rectangles grow from large squares first. That avoids long thin ones, which lead A* over portals astray.
    """
    cdef uint8_t* runs = <uint8_t*>zeroed(width, 1)
    cdef uint8_t side = LARGEST_SEED
    try:
        while side:
            take_squares(cells, stride, width, height, side, runs, rects)
            side = side * 2 // 3
    finally:
        release(runs)
    return 0


def rects_of(uint8_t[:, ::1] cells):
    """`(x0, y0, x1, y1)` rows that cover the cells that are 1, which are cleared."""
    cdef Rects rects = Rects(NULL, 0, 0)
    cdef int32_t[:, ::1] rows
    try:
        cut_rects(&cells[0, 0], cells.shape[1], <int32_t>cells.shape[1], <int32_t>cells.shape[0], &rects)
        result = rows = np.empty((rects.count, 4), np.int32)
        if rects.count:
            memcpy(&rows[0, 0], rects.items, rects.count * sizeof(Rect))
    finally:
        release(rects.items)
    return np.asarray(result)


cdef inline void paint(int16_t* owners, Rect rect, Py_ssize_t owner) noexcept nogil:
    cdef int32_t x, y
    for y in range(rect.y0, rect.y1):
        for x in range(rect.x0, rect.x1):
            owners[y * RASTER_STRIDE + x] = <int16_t>owner


cdef void paint_rim(int16_t* owners, const TileRaster* raster, const Rects** beside) noexcept nogil:
    """Give the next tiles' rectangles owners from SEAM down, so that both sides cut a seam alike."""
    cdef Py_ssize_t i
    cdef Rect rect
    cdef int side
    for side in range(4):
        for i in range(beside[side].count if beside[side] != NULL else 0):
            rect = beside[side].items[i]
            if side == LOW_Y and rect.y1 == raster.full_side:
                paint(owners, Rect(rect.x0, -1, rect.x1, 0), SEAM - i)
            elif side == HIGH_X and rect.x0 == 0:
                paint(owners, Rect(raster.width, rect.y0, raster.width + 1, rect.y1), SEAM - i)
            elif side == HIGH_Y and rect.y0 == 0:
                paint(owners, Rect(rect.x0, raster.height, rect.x1, raster.height + 1), SEAM - i)
            elif side == LOW_X and rect.x1 == raster.full_side:
                paint(owners, Rect(-1, rect.y0, 0, rect.y1), SEAM - i)


cdef int add_side_edges(
    const TileRaster* raster, const int16_t* outside, int x, int y, int dx, int dy, int length, Surface* unpacked
) except -1 nogil:
    """Add an edge for each neighbour along a side. Its `corner` holds that neighbour for now."""
    cdef int i, step = dy * RASTER_STRIDE + dx
    cdef int32_t edge
    for i in range(length):
        if i == 0 or outside[i * step] != outside[(i - 1) * step]:
            edge = add_edge(unpacked, Point(raster.xs[x + i * dx], raster.ys[y + i * dy]))
            unpacked.edges[edge].corner = outside[i * step]
    return 0


cdef int add_rect_edges(
    const TileRaster* raster, const Rects* rects, const Rects** beside, Surface* unpacked
) except -1 nogil:
    """`beside` has the rectangles of the tile on each side, or NULL."""
    cdef int16_t table[RASTER_STRIDE * RASTER_STRIDE]
    cdef int16_t* owners = &table[RASTER_STRIDE + 1]
    cdef int32_t* firsts = NULL
    cdef Py_ssize_t capacity = 0
    cdef int32_t i, edge, twin, other, w, h
    cdef Rect r
    memset(table, WALL, (raster.height + 2) * RASTER_STRIDE * sizeof(int16_t))
    paint_rim(owners, raster, beside)
    for i in range(rects.count):
        paint(owners, rects.items[i], i)
    try:
        reserve(&firsts, &capacity, rects.count, sizeof(int32_t))
        for i in range(rects.count):
            r = rects.items[i]
            w, h, firsts[i] = r.x1 - r.x0, r.y1 - r.y0, <int32_t>unpacked.edge_count
            add_side_edges(raster, &owners[(r.y0 - 1) * RASTER_STRIDE + r.x0], r.x0, r.y0, 1, 0, w, unpacked)
            add_side_edges(raster, &owners[r.y0 * RASTER_STRIDE + r.x1], r.x1, r.y0, 0, 1, h, unpacked)
            add_side_edges(raster, &owners[r.y1 * RASTER_STRIDE + r.x1 - 1], r.x1, r.y1, -1, 0, w, unpacked)
            add_side_edges(raster, &owners[(r.y1 - 1) * RASTER_STRIDE + r.x0 - 1], r.x0, r.y1, 0, -1, h, unpacked)
            close_ring(unpacked, firsts[i])
            for edge in range(firsts[i], unpacked.edge_count):
                other = unpacked.edges[edge].corner
                if other <= SEAM:
                    unpacked.edges[edge].twin = SEAM
                elif 0 <= other < i:
                    twin = firsts[other]
                    while unpacked.edges[twin].corner != i:
                        twin += 1
                    join(unpacked.edges, edge, twin)
    finally:
        release(firsts)
    for edge in range(unpacked.edge_count):
        unpacked.edges[edge].corner = NONE
    return 0
