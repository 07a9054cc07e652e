"""Makes the edges along a seam the same on both of its sides."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport qsort

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport minus
from pathfind.mesh.build._tiles cimport owner_of, side_of_seam
from pathfind.mesh.storage._surface cimport NONE, SEAM, WALL, Box, Edge, end_of, grown_by, origin_of
from pathfind.mesh.storage._tiling cimport HIGH_X, HIGH_Y, LOW_Y, box_of_tile, next_beside


@cython.final
cdef class Seams:
    def __dealloc__(self):
        release(self.spans)


cdef inline bint runs_up(int side) noexcept nogil:
    return side == LOW_Y or side == HIGH_X


cdef inline bint runs_level(int side) noexcept nogil:
    return side == LOW_Y or side == HIGH_Y


cdef int compare_spans(const void* first, const void* second) noexcept nogil:
    cdef const Span* a = <const Span*>first
    cdef const Span* b = <const Span*>second
    return a.side - b.side if a.side != b.side else (a.low > b.low) - (a.low < b.low)


cdef Seams seams_of(Draft draft):
    cdef Seams seams = Seams.__new__(Seams)
    cdef Py_ssize_t count = 0
    cdef const Edge* edge
    cdef Point low, high
    cdef int32_t index
    cdef int side
    for index in range(draft.unpacked.edge_count):
        edge = &draft.unpacked.edges[index]
        if edge.twin != SEAM or edge.next == NONE:
            continue
        low, high = origin_of(edge), end_of(&draft.unpacked, edge)
        side = side_of_seam(minus(high, low))
        if not runs_up(side):
            low, high = high, low
        reserve(&seams.spans, &seams.capacity, count + 1, sizeof(Span))
        if runs_level(side):
            seams.spans[count] = Span(side, index, low.x, high.x, low, high)
        else:
            seams.spans[count] = Span(side, index, low.y, high.y, low, high)
        seams.starts[side + 1] += 1
        count += 1
    for side in range(4):
        seams.starts[side + 1] += seams.starts[side]
    if count:
        qsort(seams.spans, count, sizeof(Span), compare_spans)
    return seams


cdef Seams seams_facing(TileGrid tile_grid, Py_ssize_t tile, int side):
    """What the tiles beside one have along its side, as if it were its own. `low` and `high` are cut to its length."""
    cdef Seams facing = Seams.__new__(Seams), beside
    cdef double overhang = tile_grid.frame.overhang
    cdef Box box = grown_by(box_of_tile(&tile_grid.frame, tile), Point(overhang, overhang))
    cdef double low = box.x0 if runs_level(side) else box.y0, high = box.x1 if runs_level(side) else box.y1
    cdef int32_t other = next_beside(&tile_grid.frame, tile, side, NONE)
    cdef Py_ssize_t count = 0, i
    cdef Span span
    while other != NONE:
        beside = owner_of(tile_grid, other).seams
        for i in range(beside.starts[side ^ 2], beside.starts[(side ^ 2) + 1]):
            span = beside.spans[i]
            span.low, span.high = max(span.low, low), min(span.high, high)
            if span.low < span.high:
                reserve(&facing.spans, &facing.capacity, count + 1, sizeof(Span))
                facing.spans[count] = span
                count += 1
        other = next_beside(&tile_grid.frame, tile, side, other)
    facing.starts[side + 1] = count
    return facing


cdef bint agree(Seams first, Seams second, int side, double tolerance) noexcept:
    cdef Py_ssize_t count = first.starts[side + 1] - first.starts[side], i
    cdef Span a, b
    if count != second.starts[side + 1] - second.starts[side]:
        return False
    for i in range(count):
        a, b = first.spans[first.starts[side] + i], second.spans[second.starts[side] + i]
        if max(fabs(a.low - b.low), fabs(a.high - b.high)) > tolerance or min(a.high, b.high) - max(
            a.low, b.low
        ) <= tolerance:
            return False
    return True


cdef int conform(Draft draft, Seams own, int side, Seams facing) except -1:
    cdef Py_ssize_t i, j
    cdef Span mine, theirs
    cdef int32_t rest, part
    for i in range(own.starts[side], own.starts[side + 1]):
        mine = own.spans[i]
        rest = mine.edge  # from `mine.low` on
        draft.unpacked.edges[rest].twin = WALL
        for j in range(facing.starts[side], facing.starts[side + 1]):
            theirs = facing.spans[j]
            if min(own.spans[i].high, theirs.high) - max(own.spans[i].low, theirs.low) <= draft.tolerance:
                continue
            if theirs.low - mine.low > draft.tolerance:
                split_off(draft, &rest, theirs.low_end, side)
            part, mine.low = rest, theirs.high
            if mine.high - theirs.high > draft.tolerance:
                part = split_off(draft, &rest, theirs.high_end, side)
            draft.unpacked.edges[part].twin = SEAM
    return 0


cdef int32_t split_off(Draft draft, int32_t* rest, Point at, int side) except -1:
    """Returns the part of an edge that is lower along the seam, and leaves the other in `rest`."""
    cdef int32_t first = rest[0], second = draft.split_edge(first, at)
    rest[0] = second if runs_up(side) else first
    return first if runs_up(side) else second
