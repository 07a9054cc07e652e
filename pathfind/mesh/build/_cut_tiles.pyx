"""Cuts the tiles whose recipes have changed, and makes their seams agree."""

from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport int32_t

from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._half_edges cimport pack
from pathfind.mesh.build._seams cimport Seams, agree, conform, seams_facing, seams_of
from pathfind.mesh.build._tiles cimport TileOwner, finish_tile, inherit_tiles, owner_of, renew_tile
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface, box_union, empty_box, overlap
from pathfind.mesh.storage._tiling cimport Window, box_of_tile, is_leaf, next_beside, next_tile, tiles_in


cdef class TileCutter:
    cdef Draft draft_of(self, Py_ssize_t tile, object recipe):
        cdef Draft draft = Draft.__new__(Draft)
        PyErr_CheckSignals()
        draft.tolerance, draft.epsilon = self.tolerance, self.made.epsilon
        self.fill(draft, tile, recipe)
        return draft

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
            if is_stale(earlier, tile, recipe):
                drafts[tile] = start_tile(self, tile, recipe, earlier)
        for tile in list(drafts) if earlier is not None else ():
            for side in range(4):
                for other in leaves_beside(made, tile, side):
                    if other not in drafts and seam_has_changed(self, earlier, other, side ^ 2):
                        drafts[other] = start_tile(self, other, owner_of(earlier, other).recipe, earlier)
        while drafts:
            tile, draft = drafts.popitem()
            end_tile(self, tile, draft)
        return made


def cut_in_steps(TileCutter cutter, recipe_of):
    """A first `cut`, as a generator that yields the share done after each tile."""
    cdef TileGrid made = cutter.made
    cdef Py_ssize_t tile, other, count = made.frame.count, steps = 0
    cdef dict drafts = {}
    inherit_tiles(made, None)
    for tile in range(count):
        for other in [tile] + [other for side in range(4) for other in leaves_beside(made, tile, side)]:
            if made.meshes[other] == NULL:
                drafts[other] = start_tile(cutter, other, recipe_of(other), None)
                steps += 1
                yield <double>steps / (count + 1)
        end_tile(cutter, tile, drafts.pop(tile))
    return made


cdef bint is_stale(TileGrid earlier, Py_ssize_t tile, object recipe) except -1:
    return earlier is None or tile >= earlier.frame.count or owner_of(earlier, tile).recipe != recipe


cdef list leaves_beside(TileGrid tile_grid, Py_ssize_t tile, int side):
    """There are none unless it is a leaf itself."""
    cdef list leaves = []
    cdef int32_t other = next_beside(&tile_grid.frame, tile, side, NONE) if is_leaf(&tile_grid.frame, tile) else NONE
    while other != NONE:
        leaves.append(other)
        other = next_beside(&tile_grid.frame, tile, side, other)
    return leaves


cdef Draft start_tile(TileCutter cutter, Py_ssize_t tile, object recipe, TileGrid earlier):
    """Only a leaf has a recipe and a draft."""
    cdef TileOwner owner = renew_tile(cutter.made, tile, earlier)
    if not is_leaf(&cutter.made.frame, tile):
        return None
    cdef Draft draft
    known, draft = cutter.ahead.pop(tile, (None, None)) if cutter.ahead else (None, None)
    if draft is None or known != recipe:
        draft = cutter.draft_of(tile, recipe)
    owner.recipe, owner.seams = recipe, seams_of(draft)
    return draft


cdef bint seam_has_changed(TileCutter cutter, TileGrid earlier, Py_ssize_t tile, int side) except -1:
    """Whether a tile beside one that was cut again would now split its edges elsewhere."""
    cdef Seams old = seams_facing(earlier, tile, side), new = seams_facing(cutter.made, tile, side)
    cdef Seams own = owner_of(earlier, tile).seams
    return not agree(old, new, side, 0) and not (
        agree(old, own, side, cutter.tolerance) and agree(new, own, side, cutter.tolerance)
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
    cdef int32_t i
    cdef int side
    if draft is None:
        return 0
    for side in range(4):
        conform(draft, owner_of(made, tile).seams, side, seams_facing(made, tile, side))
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
    made.frame, made.quads, made.epsilon = model.frame, model.quads, model.epsilon
    return made


cdef list tiles_under(const TileFrame* frame, Box box):
    cdef Window window = tiles_in(frame, box)
    cdef int32_t tile = next_tile(frame, &window, NONE)
    cdef list tiles = []
    while tile != NONE:
        tiles.append(tile)
        tile = next_tile(frame, &window, tile)
    return tiles


cdef list changed_tiles(TileGrid tile_grid, TileGrid earlier):
    cdef Py_ssize_t tile, known = 0 if earlier is None else earlier.frame.count
    return [
        tile for tile in range(tile_grid.frame.count) if tile >= known or earlier.meshes[tile] != tile_grid.meshes[tile]
    ]


cdef TileGrid if_older(TileGrid earlier, TileGrid tile_grid):
    """Tiles only grow in number. More of them come from another thread's history, and are of no use."""
    return earlier if earlier is not None and earlier.frame.count <= tile_grid.frame.count else None


cdef tuple changed_shapes(dict old, dict new):
    """Two tables: the shapes to remove from one, and then those to add, to get another.

    Both are in order of serial number. Going through them side by side is several times quicker than looking up.
    """
    cdef dict removed = {}, added = {}
    cdef Py_ssize_t in_old = 0, in_new = 0
    cdef PyObject* old_serial
    cdef PyObject* old_shape
    cdef PyObject* new_serial
    cdef PyObject* new_shape
    cdef bint has_old = PyDict_Next(old, &in_old, &old_serial, &old_shape)
    cdef bint has_new = PyDict_Next(new, &in_new, &new_serial, &new_shape)
    cdef bint kept, gone
    while has_old or has_new:
        kept = has_old and has_new and old_shape == new_shape
        gone = not kept and has_old and (not has_new or <object>old_serial <= <object>new_serial)
        if gone:
            removed[<object>old_serial] = <object>old_shape
        elif not kept:
            added[<object>new_serial] = <object>new_shape
        if kept or gone:
            has_old = PyDict_Next(old, &in_old, &old_serial, &old_shape)
        if not gone:
            has_new = PyDict_Next(new, &in_new, &new_serial, &new_shape)
    return removed, added


cdef dict shapes_by_tile(const TileFrame* frame, object shapes, object tiles):
    """For each of some tiles, a list of the shapes that may touch it, in order."""
    cdef dict found = {tile: [] for tile in tiles}
    cdef Box bounds = empty_box()
    cdef ConvexParts shape
    cdef double slack = 2 * frame.overhang
    for tile in found:
        bounds = box_union(bounds, box_of_tile(frame, tile))
    bounds = Box(bounds.x0 - slack, bounds.y0 - slack, bounds.x1 + slack, bounds.y1 + slack)
    for shape in shapes:
        if overlap(shape.box, bounds):
            for tile in tiles_under(frame, shape.box):
                if tile in found:
                    found[tile].append(shape)
    return found
