# Where a surface's tiles lie. The roots are a grid of squares, numbered row by row, and each is a quadtree.
#
# Quarters are numbered as they are first needed, and keep their numbers. So the numbers depend on past edits, and
# whatever can affect an answer must go through the tiles by `next_tile`.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.mesh.storage._surface cimport LEAF, NONE, SPLIT, Box, TileFrame, overlap


cdef enum Side:  # of a tile or a rectangle, in the order of its edges
    LOW_Y, HIGH_X, HIGH_Y, LOW_X  # the opposite of each is `side ^ 2`


cdef struct Window:
    # A box, grown by the overhang, and the roots under it, with both ends included.
    Box box
    int32_t left, top, right, bottom


cdef inline bint is_root(const TileFrame* frame, Py_ssize_t tile) noexcept nogil:
    return tile < frame.columns * frame.rows


cdef inline bint is_leaf(const TileFrame* frame, Py_ssize_t tile) noexcept nogil:
    return frame.quads == NULL or (tile < frame.count and frame.quads[tile].state == LEAF)


cdef inline bint is_split(const TileFrame* frame, Py_ssize_t tile) noexcept nogil:
    return frame.quads != NULL and frame.quads[tile].state == SPLIT


cdef inline Box box_of_tile(const TileFrame* frame, Py_ssize_t tile) noexcept nogil:
    if frame.quads != NULL:
        return frame.quads[tile].box
    cdef double x = frame.origin.x, y = frame.origin.y, side = frame.side
    cdef Py_ssize_t column = tile % frame.columns, row = tile // frame.columns
    return Box(x + column * side, y + row * side, x + (column + 1) * side, y + (row + 1) * side)


cdef inline int32_t root_at(double place, int32_t count) noexcept nogil:
    return <int32_t>min(max(place, 0.0), count - 1.0)


cdef inline Window tiles_in(const TileFrame* frame, Box box) noexcept nogil:
    """The tiles whose polygons may meet a box."""
    cdef double scale = 1 / frame.side
    box = Box(box.x0 - frame.overhang, box.y0 - frame.overhang, box.x1 + frame.overhang, box.y1 + frame.overhang)
    return Window(
        box,
        root_at((box.x0 - frame.origin.x) * scale, frame.columns),
        root_at((box.y0 - frame.origin.y) * scale, frame.rows),
        root_at((box.x1 - frame.origin.x) * scale, frame.columns),
        root_at((box.y1 - frame.origin.y) * scale, frame.rows),
    )


cdef inline Window all_tiles(const TileFrame* frame) noexcept nogil:
    return tiles_in(frame, Box(-INFINITY, -INFINITY, INFINITY, INFINITY))


cdef inline int32_t tile_past(const TileFrame* frame, const Window* window, int32_t tile) noexcept nogil:
    while not is_root(frame, tile):
        if tile < frame.quads[frame.quads[tile].parent].quarters + 3:
            return tile + 1
        tile = frame.quads[tile].parent
    if tile == window.bottom * frame.columns + window.right:
        return NONE
    return tile + 1 if tile % frame.columns < window.right else tile + frame.columns - window.right + window.left


cdef inline int32_t next_tile(const TileFrame* frame, const Window* window, int32_t after) noexcept nogil:
    """The first leaf in a window past `after` (NONE at first), or NONE. The order is depth first."""
    cdef int32_t tile = window.top * frame.columns + window.left if after == NONE else tile_past(frame, window, after)
    while tile != NONE and frame.quads != NULL:
        if not (is_root(frame, tile) or overlap(frame.quads[tile].box, window.box)):
            tile = tile_past(frame, window, tile)
        elif frame.quads[tile].state == SPLIT:
            tile = frame.quads[tile].quarters
        else:
            break
    return tile


cdef int32_t tile_beside(const TileFrame* frame, Py_ssize_t tile, int side) noexcept nogil
cdef int32_t next_beside(const TileFrame* frame, Py_ssize_t tile, int side, int32_t after) noexcept nogil
