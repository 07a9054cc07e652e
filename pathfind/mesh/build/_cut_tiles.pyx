"""Cuts the tiles whose recipes have changed, and makes their seams agree."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t

from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._draft cimport overlap
from pathfind.mesh.build._half_edges cimport pack
from pathfind.mesh.build._seams cimport Seams, agree, conform, seams_of
from pathfind.mesh.build._tiles cimport TileOwner, finish_tile, inherit_tiles, owner_of, renew_tile, tile_beside
from pathfind.mesh.storage._locate cimport Window, tiles_in
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface, box_union, empty_box


cdef class TileCutter:
    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1:
        """Put a tile's polygons in an empty draft."""
        raise NotImplementedError

    cdef bint only_copies(self, object recipe) except -1:
        """Whether a recipe leaves the source's tile as it is, so that the two can share their memory."""
        return False

    cdef TileGrid cut(self, dict recipes, TileGrid earlier):
        """`recipes` has every tile that may differ from `earlier`, which may be None."""
        cdef TileGrid made = self.made
        cdef dict drafts = {}
        cdef Py_ssize_t tile, other
        cdef int side
        inherit_tiles(made, earlier)
        for tile, recipe in recipes.items():
            if earlier is None or owner_of(earlier, tile).recipe != recipe:
                drafts[tile] = start_tile(self, tile, recipe, earlier)
        for tile in list(drafts) if earlier is not None else ():
            for side in range(4):
                other = tile_beside(made, tile, side)
                if other != NONE and other not in drafts and seam_has_changed(self, earlier, tile, side):
                    drafts[other] = start_tile(self, other, owner_of(earlier, other).recipe, earlier)
        while drafts:
            tile, draft = drafts.popitem()
            end_tile(self, tile, draft)
        return made


def cut_in_steps(TileCutter cutter, recipe_of):
    """A first `cut`, as a generator that yields the share done after each tile."""
    cdef TileGrid made = cutter.made
    cdef Py_ssize_t tile, count = made.columns * made.rows
    cdef dict drafts = {}
    inherit_tiles(made, None)
    for tile in range(count + made.columns):
        if tile < count:
            drafts[tile] = start_tile(cutter, tile, recipe_of(tile), None)
        if tile >= made.columns:  # all beside that one are now started
            end_tile(cutter, tile - made.columns, drafts.pop(tile - made.columns))
        yield <double>(tile + 1) / (count + made.columns)
    return made


cdef Draft start_tile(TileCutter cutter, Py_ssize_t tile, object recipe, TileGrid earlier):
    cdef Draft draft = Draft.__new__(Draft)
    cdef TileOwner owner = renew_tile(cutter.made, tile, earlier)
    PyErr_CheckSignals()
    draft.tolerance, draft.epsilon = cutter.tolerance, cutter.made.epsilon
    cutter.fill(draft, tile, recipe)
    owner.recipe, owner.seams = recipe, seams_of(draft)
    return draft


cdef bint seam_has_changed(TileCutter cutter, TileGrid earlier, Py_ssize_t tile, int side) except -1:
    """Whether the tile beside one that was cut again would now split its edges elsewhere."""
    cdef Seams old = owner_of(earlier, tile).seams, new = owner_of(cutter.made, tile).seams
    cdef Seams beside = owner_of(earlier, tile_beside(earlier, tile, side)).seams
    return not agree(old, side, new, side, 0) and not (
        agree(old, side, beside, side ^ 2, cutter.tolerance) and agree(new, side, beside, side ^ 2, cutter.tolerance)
    )


cdef bint has_same_edges(const Surface* a, const Surface* b) noexcept:
    cdef Py_ssize_t i
    for i in range(min(a.edge_count, b.edge_count)):
        if a.edges[i].twin != b.edges[i].twin:
            return False
    return a.edge_count == b.edge_count


cdef int end_tile(TileCutter cutter, Py_ssize_t tile, Draft draft) except -1:
    cdef TileGrid made = cutter.made
    cdef Surface* surface = &made.meshes[tile].surface
    cdef Py_ssize_t other
    cdef int32_t i
    cdef int side
    for side in range(4):
        other = tile_beside(made, tile, side)
        conform(draft, owner_of(made, tile).seams, side, None if other == NONE else owner_of(made, other).seams)
    if cutter.only_copies(owner_of(made, tile).recipe):
        if has_same_edges(&draft.unpacked, &made.source.meshes[tile].surface):
            made.meshes[tile] = made.source.meshes[tile]  # which the recipe keeps alive
            return 0
    cdef Edge* edges = draft.unpacked.edges
    for i in range(draft.unpacked.edge_count):  # packing needs `polygon`, so the piece is kept in `arc`
        edges[i].arc, edges[i].polygon = edges[i].polygon, NONE
    if draft.unpacked.edge_count:
        pack(&draft.unpacked, surface)
    for i in range(surface.polygon_count if draft.count else 0):
        surface.polygons[i].cost = draft.pieces[draft.unpacked.edges[surface.polygons[i].order].arc].cost
    surface.epsilon = made.epsilon
    return finish_tile(made.meshes[tile])


cdef TileGrid framed_like(TileGrid model):
    cdef TileGrid made = TileGrid.__new__(TileGrid)
    made.frame, made.epsilon, made.columns, made.rows = model.frame, model.epsilon, model.columns, model.rows
    return made


cdef Box box_of_tile(TileGrid tile_grid, Py_ssize_t tile) noexcept:
    cdef double x = tile_grid.frame.origin.x, y = tile_grid.frame.origin.y, side = tile_grid.frame.side
    cdef Py_ssize_t column = tile % tile_grid.columns, row = tile // tile_grid.columns
    return Box(x + column * side, y + row * side, x + (column + 1) * side, y + (row + 1) * side)


cdef list tiles_under(TileGrid tile_grid, Box box):
    cdef Window window = tiles_in(&tile_grid.frame, <int32_t>tile_grid.columns, <int32_t>tile_grid.rows, box)
    cdef Py_ssize_t row, column
    return [
        row * tile_grid.columns + column
        for row in range(window.top, window.bottom + 1)
        for column in range(window.left, window.right + 1)
    ]


cdef list changed_tiles(TileGrid tile_grid, TileGrid earlier):
    cdef Py_ssize_t tile
    return [
        tile for tile in range(tile_grid.columns * tile_grid.rows)
        if earlier is None or earlier.meshes[tile] != tile_grid.meshes[tile]
    ]


cdef set tiles_under_changes(TileGrid tile_grid, dict shapes, dict earlier):
    """The tiles under the shapes that only one of two tables has."""
    cdef set tiles = set()
    cdef dict table, other
    for table, other in (shapes, earlier), (earlier, shapes):
        for serial, shape in table.items():
            if other.get(serial) is not shape:
                tiles.update(tiles_under(tile_grid, (<ConvexParts>shape).box))
    return tiles


cdef dict shapes_by_tile(TileGrid tile_grid, dict shapes, object tiles):
    """For each of some tiles, a list of the shapes that may touch it, oldest first."""
    cdef dict found = {tile: [] for tile in tiles}
    cdef Box bounds = empty_box()
    cdef ConvexParts shape
    cdef double slack = 2 * tile_grid.frame.overhang
    for tile in found:
        bounds = box_union(bounds, box_of_tile(tile_grid, tile))
    bounds = Box(bounds.x0 - slack, bounds.y0 - slack, bounds.x1 + slack, bounds.y1 + slack)
    for shape in shapes.values():
        if overlap(shape.box, bounds):
            for tile in tiles_under(tile_grid, shape.box):
                if tile in found:
                    found[tile].append(shape)
    return found
