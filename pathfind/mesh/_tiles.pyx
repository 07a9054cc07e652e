"""Cuts a grid into polygons tile by tile, so that an edit cuts up only the tiles near it again."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport highest_bit, lowest_bit
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport minus
from pathfind.core._read cimport Point
from pathfind.mesh._dead_ends cimport find_dead_ends
from pathfind.mesh._draft cimport merge_triangles, pack
from pathfind.mesh._lattice cimport PATCH_STRIDE, Patch, lattice_for, patch_row, read_patch, row_of
from pathfind.mesh._rects cimport cut_rects, draft_rects
from pathfind.mesh._surface cimport (
    SEAM, TILE, WALL, Edge, build_tree, end_of, mark_corner, origin_of, surface_free, zeroed,
)
from pathfind.mesh._triangles cimport triangulate


cdef struct Loose:
    int32_t kind
    int32_t edge
    double place  # along the seam


@cython.final
cdef class Piece:
    cdef Part part

    def __dealloc__(self):
        surface_free(&self.part.surface)
        release(self.part.rects.items)
        release(self.part.loose)


@cython.final
cdef class Tiling:
    def __dealloc__(self):
        release(self.parts)


cdef Tiling tiling_of(Cells cells, double radius, bint of_rects, Tiling earlier):
    """`earlier` is None, or one of the same size, radius and kind, whose parts are kept if possible."""
    cdef Tiling tiling = Tiling.__new__(Tiling)
    cdef Py_ssize_t tile, row, count
    cdef Piece piece
    tiling.cells, tiling.lattice, tiling.of_rects = cells, lattice_for(cells, radius), of_rects
    tiling.columns, tiling.rows = cells.stride, len(cells.bands)
    count = tiling.columns * tiling.rows
    tiling.parts = <Part**>zeroed(count, sizeof(Part*))
    if earlier is None:
        tiling.pieces, stale = [[None] * tiling.columns] * tiling.rows, range(count)
    else:
        tiling.pieces, stale = earlier.pieces.copy(), sorted(find_stale(tiling, earlier.cells))
        memcpy(tiling.parts, earlier.parts, count * sizeof(Part*))
    cdef int32_t* tiles = <int32_t*>zeroed(len(stale), sizeof(int32_t))
    try:
        count, row = 0, NONE
        for tile in stale:
            if row != tile // tiling.columns:
                row = tile // tiling.columns
                tiling.pieces[row] = list(tiling.pieces[row])
            piece = tiling.pieces[row][tile % tiling.columns] = Piece.__new__(Piece)
            tiling.parts[tile], tiles[count] = &piece.part, <int32_t>tile
            count += 1
        if of_rects:
            for_tiles(tiling, tiles, count, cut_tile)
        for_tiles(tiling, tiles, count, build_tile)
    finally:
        release(tiles)
    return tiling


cdef set find_stale(Tiling tiling, Cells before):
    cdef Py_ssize_t reach = tiling.lattice.ahead[1] + 1, columns = tiling.columns, band, x, y, column, row
    cdef uint64_t changes
    cdef set stale = set()
    cdef int side
    for band in range(tiling.rows):
        if before.words[band] == tiling.cells.words[band]:
            continue
        for y in range(band * TILE, min((band + 1) * TILE, before.height)):
            for x in range(columns):
                changes = row_of(before, y)[x] ^ row_of(tiling.cells, y)[x]
                if not changes:
                    continue
                for row in range(max(y - reach, 0) // TILE, min((y + reach) // TILE + 1, tiling.rows)):
                    for column in range(
                        max(x * TILE + lowest_bit(changes) - reach, 0) // TILE,
                        min((x * TILE + highest_bit(changes) + reach) // TILE + 1, columns),
                    ):
                        stale.add(row * columns + column)
    if tiling.of_rects:  # a tile's rectangles have a point wherever those of the next tile end
        stale |= {tile_beside(tiling, x, side) for x in stale for side in range(4)} - {NONE}
    return stale


ctypedef int (*TileWork)(Tiling, Py_ssize_t, Patch*, Surface*) except -1 nogil


cdef int for_tiles(Tiling tiling, const int32_t* tiles, Py_ssize_t count, TileWork work) except -1:
    cdef Py_ssize_t first
    cdef Surface draft
    memset(&draft, 0, sizeof(Surface))
    try:
        if count <= TILES_WITH_GIL:
            return work_on_tiles(tiling, tiles, count, work, &draft)
        for first in range(0, count, 4 * TILES_WITH_GIL):
            with nogil:
                work_on_tiles(tiling, &tiles[first], min(4 * TILES_WITH_GIL, count - first), work, &draft)
            PyErr_CheckSignals()
    finally:
        surface_free(&draft)
    return 0


cdef int work_on_tiles(
    Tiling tiling, const int32_t* tiles, Py_ssize_t count, TileWork work, Surface* draft
) except -1 nogil:
    cdef Patch patch
    cdef int32_t tile
    for tile in tiles[:count]:
        read_patch(tiling.cells, &tiling.lattice, tile % tiling.columns, tile // tiling.columns, &patch)
        draft.edge_count = 0
        work(tiling, tile, &patch, draft)
    return 0


cdef int cut_tile(Tiling tiling, Py_ssize_t tile, Patch* patch, Surface* _draft) except -1 nogil:
    return cut_rects(patch_row(patch, 0), PATCH_STRIDE, patch.width, patch.height, &tiling.parts[tile].rects)


cdef int build_tile(Tiling tiling, Py_ssize_t tile, Patch* patch, Surface* draft) except -1 nogil:
    cdef Part* part = tiling.parts[tile]
    cdef const Rects* beside[4]
    cdef Py_ssize_t other
    cdef int side
    if tiling.of_rects:
        for side in range(4):
            other = tile_beside(tiling, tile, side)
            beside[side] = &tiling.parts[other].rects if other != NONE else NULL
        draft_rects(patch, &part.rects, beside, draft)
    else:
        triangulate(patch, draft)
        merge_triangles(draft)
    if draft.edge_count:
        pack(draft, &part.surface)
        list_loose_edges(part)
        find_dead_ends(&part.surface, part.loose, part.starts[OPEN_CORNER])
        build_tree(&part.surface)
    return 0


cdef int compare_loose(const void* first, const void* second) noexcept nogil:
    cdef const Loose* a = <const Loose*>first
    cdef const Loose* b = <const Loose*>second
    return a.kind - b.kind if a.kind != b.kind else (a.place > b.place) - (a.place < b.place)


cdef int list_loose_edges(Part* part) except -1 nogil:
    cdef Loose* loose = NULL
    cdef Py_ssize_t count = 0, capacity = 0
    cdef int32_t index, kind
    cdef Edge* edge
    cdef Point way
    try:
        for index in range(part.surface.edge_count):
            edge = &part.surface.edges[index]
            if edge.twin == SEAM:
                way = minus(end_of(&part.surface, edge), origin_of(edge))
                kind = LOW_Y if way.x > 0 else HIGH_Y if way.x < 0 else HIGH_X if way.y > 0 else LOW_X
            elif edge.twin == WALL and not mark_corner(&part.surface, index):
                kind = OPEN_CORNER
            else:
                continue
            reserve(&loose, &capacity, count + 1, sizeof(Loose))
            loose[count] = Loose(kind, index, edge.x if kind == LOW_Y or kind == HIGH_Y else edge.y)
            part.starts[kind + 1] += 1
            count += 1
        for kind in range(OPEN_CORNER + 1):
            part.starts[kind + 1] += part.starts[kind]
        if count:
            qsort(loose, count, sizeof(Loose), compare_loose)
        part.loose = <int32_t*>zeroed(count, sizeof(int32_t))
        for index in range(count):
            part.loose[index] = loose[index].edge
    finally:
        release(loose)
    return 0
