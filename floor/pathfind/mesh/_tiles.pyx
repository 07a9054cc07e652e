"""Builds a grid's surface tile by tile, so that an edit cuts up only the tiles near it again.

The pieces are then copied into one new surface. That keeps surfaces immutable, and makes them depend on the
cells alone, not on the edits that led there.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport highest_bit, lowest_bit
from pathfind.core._memory cimport release, reserve
from pathfind.core._read cimport Point
from pathfind.mesh._draft cimport hilbert_index, join, merge_triangles, pack
from pathfind.mesh._lattice cimport PATCH_STRIDE, TILE, Patch, lattice_for, patch_row, read_patch
from pathfind.mesh._rects cimport HIGH_X, HIGH_Y, LOW_X, LOW_Y, Rects, cut_rects, draft_rects
from pathfind.mesh._surface cimport (
    NONE,
    SEAM,
    WALL,
    Box,
    Edge,
    Polygon,
    Surface,
    end_of,
    mark_corner,
    minus,
    origin_of,
    surface_finish,
    surface_free,
    surface_reserve,
)
from pathfind.mesh._triangles cimport triangulate

import numpy as np


cdef enum:
    TILES_WITH_GIL = 64  # more are cut without it; joining them is far quicker


cdef struct Loose:
    # An edge that cannot be finished inside its tile.
    int32_t kind  # the Side of a seam, or OPEN_CORNER
    int32_t edge
    double place  # along the seam


cdef enum:
    OPEN_CORNER = 4


cdef struct Part:
    Surface surface
    Rects rects
    Loose* loose  # sorted
    Py_ssize_t loose_capacity
    Py_ssize_t starts[OPEN_CORNER + 2]  # of each kind among them


@cython.final
cdef class Piece:
    cdef Part part

    def __dealloc__(self):
        surface_free(&self.part.surface)
        release(self.part.rects.items)
        release(self.part.loose)


cdef struct Slot:
    Part* part
    int32_t first_edge  # in the whole surface


@cython.final
cdef class Tiling:
    pass


cdef Tiling tiling_of(Cells cells, double radius, bint of_rects, Tiling earlier):
    """`earlier` is None, or one of the same size, radius and kind, whose pieces are kept if possible."""
    cdef Tiling tiling = Tiling.__new__(Tiling)
    cdef Py_ssize_t i, count
    cdef Slot* slots = NULL
    cdef Py_ssize_t capacity = 0
    tiling.cells, tiling.lattice, tiling.of_rects = cells, lattice_for(cells, radius), of_rects
    tiling.columns, tiling.rows = cells.stride, (cells.height + TILE - 1) // TILE
    count = tiling.columns * tiling.rows
    cdef bytearray stale = bytearray(b"\1" if earlier is None else b"\0") * count
    if earlier is None:
        tiling.pieces, tiling.sequence = [None] * count, hilbert_sequence(tiling.columns, tiling.rows)
    else:
        tiling.pieces, tiling.sequence = earlier.pieces.copy(), earlier.sequence
        find_stale(tiling, earlier.cells, stale)
    try:
        reserve(&slots, &capacity, count, sizeof(Slot))
        for i in range(count):
            if stale[i]:
                tiling.pieces[i] = Piece.__new__(Piece)
            slots[i].part = &(<Piece>tiling.pieces[i]).part
        if of_rects:
            for_stale_tiles(tiling, slots, stale, cut_tile)
        for_stale_tiles(tiling, slots, stale, build_tile)
        tiling.shape = Shape.__new__(Shape)
        if count <= 16 * TILES_WITH_GIL:
            join_tiles(tiling, slots, &tiling.shape.surface)
        else:
            with nogil:
                join_tiles(tiling, slots, &tiling.shape.surface)
    finally:
        release(slots)
    return tiling


cdef int[::1] hilbert_sequence(Py_ssize_t columns, Py_ssize_t rows):
    cdef Py_ssize_t i
    cdef long long[::1] keys = np.empty(columns * rows, np.longlong)
    for i in range(columns * rows):
        keys[i] = hilbert_index(i % columns, i // columns, 16)
    return np.argsort(keys, kind="stable").astype(np.intc)


cdef void find_stale(Tiling tiling, Cells before, uint8_t* stale) noexcept:
    cdef Py_ssize_t reach = tiling.lattice.ahead[1] + 1, columns = tiling.columns, i, x, y, column, row
    cdef uint64_t changes
    for i in range(columns * before.height):
        changes = before.words[i] ^ tiling.cells.words[i]
        if not changes:
            continue
        x, y = i % columns * TILE, i // columns
        for row in range(max(y - reach, 0) // TILE, min((y + reach) // TILE + 1, tiling.rows)):
            for column in range(
                max(x + lowest_bit(changes) - reach, 0) // TILE,
                min((x + highest_bit(changes) + reach) // TILE + 1, columns),
            ):
                stale[row * columns + column] = 1
    # A tile's rectangles have a point wherever those of the next tile end.
    for i in range(columns * tiling.rows if tiling.of_rects else 0):
        for x in range(4 if stale[i] == 1 else 0):
            y = tile_beside(tiling, i, <int>x)
            if y != NONE and not stale[y]:
                stale[y] = 2


cdef inline Py_ssize_t tile_beside(Tiling tiling, Py_ssize_t tile, int side) noexcept nogil:
    cdef Py_ssize_t column = tile % tiling.columns + (side == HIGH_X) - (side == LOW_X)
    cdef Py_ssize_t row = tile // tiling.columns + (side == HIGH_Y) - (side == LOW_Y)
    return row * tiling.columns + column if 0 <= column < tiling.columns and 0 <= row < tiling.rows else NONE


ctypedef int (*TileWork)(Tiling, Slot*, Py_ssize_t, Patch*, Surface*) except -1 nogil


cdef int for_stale_tiles(Tiling tiling, Slot* slots, bytearray stale, TileWork work) except -1:
    cdef Py_ssize_t first, count = len(stale)
    cdef const uint8_t* flags = stale
    cdef Surface draft
    memset(&draft, 0, sizeof(Surface))
    try:
        if count - stale.count(0) <= TILES_WITH_GIL:
            return work_on_tiles(tiling, slots, flags, 0, count, work, &draft)
        for first in range(0, count, 4 * TILES_WITH_GIL):
            with nogil:
                work_on_tiles(
                    tiling, slots, flags, first, min(first + 4 * TILES_WITH_GIL, count), work, &draft
                )
            PyErr_CheckSignals()
    finally:
        surface_free(&draft)
    return 0


cdef int work_on_tiles(
    Tiling tiling, Slot* slots, const uint8_t* stale, Py_ssize_t first, Py_ssize_t stop, TileWork work,
    Surface* draft,
) except -1 nogil:
    cdef Patch patch
    cdef Py_ssize_t tile
    for tile in range(first, stop):
        if stale[tile]:
            read_patch(tiling.cells, &tiling.lattice, tile % tiling.columns, tile // tiling.columns, &patch)
            draft.edge_count = 0
            work(tiling, slots, tile, &patch, draft)
    return 0


cdef int cut_tile(
    Tiling _tiling, Slot* slots, Py_ssize_t tile, Patch* patch, Surface* _draft
) except -1 nogil:
    return cut_rects(patch_row(patch, 0), PATCH_STRIDE, patch.width, patch.height, &slots[tile].part.rects)


cdef int build_tile(
    Tiling tiling, Slot* slots, Py_ssize_t tile, Patch* patch, Surface* draft
) except -1 nogil:
    cdef Part* part = slots[tile].part
    cdef const Rects* beside[4]
    cdef Py_ssize_t other
    cdef int side
    if tiling.of_rects:
        for side in range(4):
            other = tile_beside(tiling, tile, side)
            beside[side] = &slots[other].part.rects if other != NONE else NULL
        draft_rects(patch, &part.rects, beside, draft)
    else:
        triangulate(patch, draft)
        merge_triangles(draft)
    if draft.edge_count:
        pack(draft, &part.surface)
        list_loose_edges(part)
    return 0


cdef int compare_loose(const void* first, const void* second) noexcept nogil:
    cdef const Loose* a = <const Loose*>first
    cdef const Loose* b = <const Loose*>second
    return a.kind - b.kind if a.kind != b.kind else (a.place > b.place) - (a.place < b.place)


cdef int list_loose_edges(Part* part) except -1 nogil:
    cdef Py_ssize_t count = 0
    cdef int32_t index, kind
    cdef Edge* edge
    cdef Point way
    for index in range(part.surface.edge_count):
        edge = &part.surface.edges[index]
        if edge.twin == SEAM:
            way = minus(end_of(&part.surface, edge), origin_of(edge))
            kind = LOW_Y if way.x > 0 else HIGH_Y if way.x < 0 else HIGH_X if way.y > 0 else LOW_X
        elif edge.twin == WALL and not mark_corner(&part.surface, index):
            kind = OPEN_CORNER
        else:
            continue
        reserve(&part.loose, &part.loose_capacity, count + 1, sizeof(Loose))
        part.loose[count] = Loose(kind, index, edge.x if kind == LOW_Y or kind == HIGH_Y else edge.y)
        part.starts[kind + 1] += 1
        count += 1
    for kind in range(OPEN_CORNER + 1):
        part.starts[kind + 1] += part.starts[kind]
    if count:
        qsort(part.loose, count, sizeof(Loose), compare_loose)
    return 0


cdef void append_part(Surface* whole, const Surface* part) noexcept nogil:
    cdef int32_t edges = <int32_t>whole.edge_count, polygons = <int32_t>whole.polygon_count, i
    cdef Edge* edge
    cdef Polygon* polygon
    for i in range(part.edge_count):
        edge = &whole.edges[edges + i]
        edge[0] = part.edges[i]
        edge.twin += edges * (edge.twin >= 0)
        edge.corner += edges * (edge.corner >= 0)
        edge.next += edges
        edge.previous += edges
        edge.polygon += polygons
    for i in range(part.polygon_count):
        polygon = &whole.polygons[polygons + i]
        polygon[0] = part.polygons[i]
        polygon.first += edges
    if part.polygon_count:
        memcpy(&whole.boxes[polygons], part.boxes, part.polygon_count * sizeof(Box))
    whole.edge_count += part.edge_count
    whole.polygon_count += part.polygon_count


cdef void sew(Surface* whole, const Slot* first, int side, const Slot* second) noexcept nogil:
    cdef const Loose* mine = first.part.loose
    cdef const Loose* theirs = second.part.loose
    cdef Py_ssize_t i, shift = second.part.starts[side ^ 2] - first.part.starts[side]
    for i in range(first.part.starts[side], first.part.starts[side + 1]):
        join(whole.edges, first.first_edge + mine[i].edge, second.first_edge + theirs[i + shift].edge)


cdef int join_tiles(Tiling tiling, Slot* slots, Surface* whole) except -1 nogil:
    cdef Py_ssize_t count = tiling.columns * tiling.rows, edges = 0, polygons = 0, tile, i
    cdef Part* part
    for tile in range(count):
        edges += slots[tile].part.surface.edge_count
        polygons += slots[tile].part.surface.polygon_count
    surface_reserve(whole, edges, polygons)
    whole.slack = tiling.lattice.slack
    for i in range(count):
        tile = tiling.sequence[i]
        slots[tile].first_edge = <int32_t>whole.edge_count
        append_part(whole, &slots[tile].part.surface)
    for tile in range(count):
        for i in range(HIGH_X, HIGH_Y + 1):
            if tile_beside(tiling, tile, <int>i) != NONE:
                sew(whole, &slots[tile], <int>i, &slots[tile_beside(tiling, tile, <int>i)])
    for tile in range(count):
        part = slots[tile].part
        for i in range(part.starts[OPEN_CORNER], part.starts[OPEN_CORNER + 1]):
            mark_corner(whole, slots[tile].first_edge + part.loose[i].edge)
    return surface_finish(whole)
