"""Cuts a grid into polygons tile by tile, so that an edit cuts up only the tiles near it again."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport highest_bit, lowest_bit
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport minus
from pathfind.mesh.build._dead_ends cimport find_dead_ends
from pathfind.mesh.build._half_edges cimport merge_triangles, pack
from pathfind.mesh.build._lattice cimport RASTER_STRIDE, TileRaster, lattice_for, raster_row, read_raster, row_of
from pathfind.mesh.build._rects cimport cut_rects, add_rect_edges
from pathfind.mesh.storage._surface cimport (
    NONE, SEAM, TILE, WALL, Edge, build_tree, end_of, mark_corner, origin_of, surface_free,
)
from pathfind.mesh.storage._tiling cimport tile_beside
from pathfind.mesh.build._triangles cimport triangulate


cdef enum:
    TILES_PER_SLICE = 4 * TILES_WITH_GIL  # between checks for Ctrl-C


cdef struct PendingEdge:
    int32_t kind
    int32_t edge
    double place  # along the seam


@cython.final
cdef class TileOwner:
    def __dealloc__(self):
        surface_free(&self.mesh.surface)
        release(self.mesh.rects.items)
        release(self.mesh.pending)


@cython.final
cdef class TileGrid:
    def __dealloc__(self):
        release(self.meshes)


cdef TileGrid build_tiles(OpenCells cells, Footprint body, bint of_rects, TileGrid earlier):
    """`earlier` is None, or one of the same size, body and kind, whose meshes are kept if possible."""
    cdef TileGrid tile_grid = begin_tiles(cells, body, of_rects, earlier)
    stale = range(tile_grid.frame.count) if earlier is None else find_stale(tile_grid, earlier.cells)
    start_tiles(tile_grid, stale, earlier)
    for_tiles(tile_grid, stale, build_tile)
    return tile_grid


def tiles_in_steps(OpenCells cells, Footprint body, bint of_rects):
    """A first `build_tiles`, as a generator that yields the share done after each row of tiles."""
    cdef TileGrid tile_grid = begin_tiles(cells, body, of_rects, None)
    start_tiles(tile_grid, range(tile_grid.frame.columns), None)
    tiles = range(tile_grid.frame.count)
    for first in tiles[::tile_grid.frame.columns]:
        stop = first + tile_grid.frame.columns
        start_tiles(tile_grid, tiles[stop:stop + tile_grid.frame.columns], None)  # a tile needs those beside it started
        for_tiles(tile_grid, tiles[first:stop], build_tile)
        yield stop / len(tiles)
    return tile_grid


cdef TileGrid begin_tiles(OpenCells cells, Footprint body, bint of_rects, TileGrid earlier):
    cdef TileGrid tile_grid = TileGrid.__new__(TileGrid)
    tile_grid.cells, tile_grid.lattice, tile_grid.of_rects = cells, lattice_for(cells, body), of_rects
    cdef int32_t columns = <int32_t>cells.stride, rows = <int32_t>len(cells.bands)
    # For a body with a size, a tile's polygons lie up to half a cell further on than its cells.
    tile_grid.frame = TileFrame(Point(0.5, 0.5), TILE, 0.5, columns, rows, columns * rows, NULL)
    tile_grid.epsilon = tile_grid.lattice.epsilon
    inherit_tiles(tile_grid, earlier)
    return tile_grid


cdef int start_tiles(TileGrid tile_grid, object tiles, TileGrid earlier) except -1:
    for tile in tiles:
        renew_tile(tile_grid, tile, earlier)
    return for_tiles(tile_grid, tiles, cut_tile) if tile_grid.of_rects else 0


cdef int inherit_tiles(TileGrid tile_grid, TileGrid earlier) except -1:
    """Begin with the tiles of another, or with none. Those that it lacks must then be renewed."""
    tile_grid.meshes = <TileMesh**>zeroed(tile_grid.frame.count, sizeof(TileMesh*))
    tile_grid.owners = [] if earlier is None else earlier.owners.copy()
    while len(tile_grid.owners) * OWNERS_PER_PAGE < tile_grid.frame.count:
        tile_grid.owners.append([None] * OWNERS_PER_PAGE)
    if earlier is not None:
        memcpy(tile_grid.meshes, earlier.meshes, earlier.frame.count * sizeof(TileMesh*))
    return 0


cdef TileOwner renew_tile(TileGrid tile_grid, Py_ssize_t tile, TileGrid earlier):
    """Give a tile an empty mesh of its own."""
    cdef Py_ssize_t page = tile // OWNERS_PER_PAGE
    cdef TileOwner owner = TileOwner.__new__(TileOwner)
    if earlier is not None and page < len(earlier.owners) and tile_grid.owners[page] is earlier.owners[page]:
        tile_grid.owners[page] = list(earlier.owners[page])
    tile_grid.owners[page][tile % OWNERS_PER_PAGE], tile_grid.meshes[tile] = owner, &owner.mesh
    return owner


cdef set find_stale(TileGrid tile_grid, OpenCells before):
    cdef Py_ssize_t reach = max(tile_grid.lattice.x.ahead[1], tile_grid.lattice.y.ahead[1]) + 1
    cdef Py_ssize_t columns = tile_grid.frame.columns, band, x, y, column, row
    cdef uint64_t changes
    cdef set stale = set()
    cdef int side
    for band in range(tile_grid.frame.rows):
        if before.words[band] == tile_grid.cells.words[band]:
            continue
        for y in range(band * TILE, min((band + 1) * TILE, before.height)):
            for x in range(columns):
                changes = row_of(before, y)[x] ^ row_of(tile_grid.cells, y)[x]
                if not changes:
                    continue
                for row in range(max(y - reach, 0) // TILE, min((y + reach) // TILE + 1, tile_grid.frame.rows)):
                    for column in range(
                        max(x * TILE + lowest_bit(changes) - reach, 0) // TILE,
                        min((x * TILE + highest_bit(changes) + reach) // TILE + 1, columns),
                    ):
                        stale.add(row * columns + column)
    if tile_grid.of_rects:  # a tile's rectangles have a point wherever those of the next tile end
        stale |= {tile_beside(&tile_grid.frame, x, side) for x in stale for side in range(4)} - {NONE}
    return stale


ctypedef int (*TileWork)(TileGrid, Py_ssize_t, TileRaster*, Surface*) except -1 nogil


cdef int for_tiles(TileGrid tile_grid, object numbers, TileWork work) except -1:
    cdef Py_ssize_t first, count = len(numbers), i
    cdef int32_t* tiles = <int32_t*>zeroed(count, sizeof(int32_t))
    cdef Surface unpacked
    memset(&unpacked, 0, sizeof(Surface))
    try:
        for i, number in enumerate(numbers):
            tiles[i] = number
        if count <= TILES_WITH_GIL:
            return work_on_tiles(tile_grid, tiles, count, work, &unpacked)
        for first in range(0, count, TILES_PER_SLICE):
            with nogil:
                work_on_tiles(tile_grid, &tiles[first], min(TILES_PER_SLICE, count - first), work, &unpacked)
            PyErr_CheckSignals()
    finally:
        surface_free(&unpacked)
        release(tiles)
    return 0


cdef int work_on_tiles(
    TileGrid tile_grid, const int32_t* tiles, Py_ssize_t count, TileWork work, Surface* unpacked
) except -1 nogil:
    cdef TileRaster raster
    cdef int32_t tile, columns = tile_grid.frame.columns
    for tile in tiles[:count]:
        read_raster(tile_grid.cells, &tile_grid.lattice, tile % columns, tile // columns, &raster)
        unpacked.edge_count = 0
        work(tile_grid, tile, &raster, unpacked)
    return 0


cdef int cut_tile(TileGrid tile_grid, Py_ssize_t tile, TileRaster* raster, Surface* _draft) except -1 nogil:
    return cut_rects(raster_row(raster, 0), RASTER_STRIDE, raster.width, raster.height, &tile_grid.meshes[tile].rects)


cdef int build_tile(TileGrid tile_grid, Py_ssize_t tile, TileRaster* raster, Surface* unpacked) except -1 nogil:
    cdef TileMesh* mesh = tile_grid.meshes[tile]
    cdef const Rects* beside[4]
    cdef Py_ssize_t other
    cdef int side
    if tile_grid.of_rects:
        for side in range(4):
            other = tile_beside(&tile_grid.frame, tile, side)
            beside[side] = &tile_grid.meshes[other].rects if other != NONE else NULL
        add_rect_edges(raster, &mesh.rects, beside, unpacked)
    else:
        triangulate(raster, unpacked)
        merge_triangles(unpacked)
    if unpacked.edge_count:
        pack(unpacked, &mesh.surface)
    return finish_tile(mesh)


cdef int finish_tile(TileMesh* mesh) except -1 nogil:
    if mesh.surface.edge_count:
        list_pending_edges(mesh)
        find_dead_ends(&mesh.surface, mesh.pending, mesh.starts[OPEN_CORNER])
        build_tree(&mesh.surface)
    return 0


cdef int compare_pending(const void* first, const void* second) noexcept nogil:
    cdef const PendingEdge* a = <const PendingEdge*>first
    cdef const PendingEdge* b = <const PendingEdge*>second
    return a.kind - b.kind if a.kind != b.kind else (a.place > b.place) - (a.place < b.place)


cdef int list_pending_edges(TileMesh* mesh) except -1 nogil:
    cdef PendingEdge* pending = NULL
    cdef Py_ssize_t count = 0, capacity = 0
    cdef int32_t index, kind
    cdef Edge* edge
    try:
        for index in range(mesh.surface.edge_count):
            edge = &mesh.surface.edges[index]
            if edge.twin == SEAM:
                kind = side_of_seam(minus(end_of(&mesh.surface, edge), origin_of(edge)))
            elif edge.twin == WALL and not mark_corner(&mesh.surface, index):
                kind = OPEN_CORNER
            else:
                continue
            reserve(&pending, &capacity, count + 1, sizeof(PendingEdge))
            pending[count] = PendingEdge(kind, index, edge.x if kind == LOW_Y or kind == HIGH_Y else edge.y)
            mesh.starts[kind + 1] += 1
            count += 1
        for kind in range(OPEN_CORNER + 1):
            mesh.starts[kind + 1] += mesh.starts[kind]
        if count:
            qsort(pending, count, sizeof(PendingEdge), compare_pending)
        mesh.pending = <int32_t*>zeroed(count, sizeof(int32_t))
        for index in range(count):
            mesh.pending[index] = pending[index].edge
    finally:
        release(pending)
    return 0
