"""A tile's neighbours, found as by Samet: up the quadtree to a common ancestor, and down its mirror image."""


cdef inline int bit_across(int side) noexcept nogil:
    """The bit of a quarter's number that changes across a side."""
    return 1 if side == LOW_X or side == HIGH_X else 2


cdef inline int first_quarter_on(int side) noexcept nogil:
    return bit_across(side) if side == HIGH_X or side == HIGH_Y else 0


cdef int32_t tile_beside(const TileFrame* frame, Py_ssize_t tile, int side) noexcept nogil:
    """One of the same size, which may be split, or else a larger leaf. NONE at the edge of the map."""
    cdef Py_ssize_t column, row
    if is_root(frame, tile):
        column = tile % frame.columns + (side == HIGH_X) - (side == LOW_X)
        row = tile // frame.columns + (side == HIGH_Y) - (side == LOW_Y)
        if not (0 <= column < frame.columns and 0 <= row < frame.rows):
            return NONE
        return <int32_t>(row * frame.columns + column)
    cdef int32_t parent = frame.quads[tile].parent
    cdef int quarter = <int>tile - frame.quads[parent].quarters
    if quarter & bit_across(side) == first_quarter_on(side):
        parent = tile_beside(frame, parent, side)
        if parent == NONE or not is_split(frame, parent):
            return parent
    return frame.quads[parent].quarters + (quarter ^ bit_across(side))


cdef int32_t next_beside(const TileFrame* frame, Py_ssize_t tile, int side, int32_t after) noexcept nogil:
    """The first leaf along a tile's side past `after` (NONE at first), or NONE."""
    cdef int32_t top = tile_beside(frame, tile, side), other = top
    cdef int first = first_quarter_on(side ^ 2)
    if after != NONE:
        while after != top and after != frame.quads[frame.quads[after].parent].quarters + first:
            after = frame.quads[after].parent
        other = NONE if after == top else after + (3 ^ bit_across(side))
    while other != NONE and is_split(frame, other):
        other = frame.quads[other].quarters + first
    return other
