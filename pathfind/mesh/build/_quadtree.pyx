"""Splits the tiles that are crowded with obstacles, so that an edit cuts few of those again however many there are.

Whether a tile is split follows from the obstacles alone. Each counts only where its centre is, so that a heap of
large ones does not split all that lies under it.
"""

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._cut_tiles cimport changed_shapes, tiles_under
from pathfind.mesh.build._tiles cimport owner_of
from pathfind.mesh.storage._surface cimport (
    LEAF, NONE, SPLIT, UNUSED, Box, Quad, QuadState, TileFrame, grown_by, overlap,
)
from pathfind.mesh.storage._tiling cimport box_of_tile


cdef enum:
    MOST_OBSTACLES = 8  # in a tile; fewer make an edit cheaper, and more make a search cheaper
    MOST_DEPTH = 14
    LEAST_SIDE = 64  # overhangs


@cython.final
cdef class Splitter:
    cdef TileGrid made, earlier
    cdef dict recipes

    cdef int set_quad(self, int32_t tile, Quad quad) except -1:
        """The tile may be one more."""
        if self.earlier is not None and self.made.quads is self.earlier.quads:
            self.made.quads = bytearray(self.made.quads)
        if tile == self.made.frame.count:
            self.made.quads.extend(bytes(sizeof(Quad)))
            self.made.frame.count += 1
        cdef Quad* quads = <Quad*><char*>self.made.quads
        quads[tile], self.made.frame.quads = quad, quads
        return 0

    cdef int set_state(self, int32_t tile, QuadState state) except -1:
        cdef Quad quad = self.made.frame.quads[tile]
        cdef int32_t i
        if state == quad.state:
            return 0
        for i in range(4 if quad.state == SPLIT else 0):
            self.set_state(quad.quarters + i, UNUSED)
        if state == SPLIT and quad.quarters == NONE:
            quad.quarters = self.made.frame.count
            for i in range(4):
                self.set_quad(quad.quarters + i, Quad(quarter_of(quad.box, i), tile, NONE, UNUSED))
        quad.state, self.recipes[tile] = state, None
        return self.set_quad(tile, quad)

    cdef dict shapes_of(self, int32_t leaf):
        return self.recipes[leaf] if leaf in self.recipes else owner_of(self.earlier, leaf).recipe

    cdef int settle(self, int32_t tile, int depth, dict shapes) except -1:
        """Make a tile that is not split a leaf with these shapes, or split it as far as they need."""
        cdef Box box = self.made.frame.quads[tile].box
        cdef int32_t i, quarter
        cdef bint is_smallest = depth == MOST_DEPTH or box.x1 - box.x0 < LEAST_SIDE * self.made.frame.overhang
        if is_smallest or not is_crowded(box, shapes):
            self.set_state(tile, LEAF)
            self.recipes[tile] = dict(sorted(shapes.items()))
            return 0
        self.set_state(tile, SPLIT)
        for i in range(4):
            quarter = self.made.frame.quads[tile].quarters + i
            self.settle(quarter, depth + 1, self.touching(quarter, shapes))
        return 0

    cdef int update(self, int32_t tile, int depth, dict removed, dict added) except -1:
        cdef Quad quad = self.made.frame.quads[tile]
        cdef dict shapes = {}
        cdef int32_t quarter
        if not (removed or added):
            return 0
        if quad.state == LEAF:
            shapes = {serial: shape for serial, shape in self.shapes_of(tile).items() if serial not in removed}
            return self.settle(tile, depth, shapes | added)
        for quarter in range(quad.quarters, quad.quarters + 4):
            self.update(quarter, depth + 1, self.touching(quarter, removed), self.touching(quarter, added))
        for quarter in range(quad.quarters, quad.quarters + 4):
            if self.made.frame.quads[quarter].state == SPLIT:
                return 0
            shapes.update(self.shapes_of(quarter))
        if not is_crowded(quad.box, shapes):
            self.set_state(tile, LEAF)
            self.settle(tile, depth, shapes)
        return 0

    cdef dict touching(self, int32_t tile, dict shapes):
        cdef double overhang = self.made.frame.overhang
        cdef Box box = grown_by(self.made.frame.quads[tile].box, Point(overhang, overhang))
        return {serial: shape for serial, shape in shapes.items() if overlap((<ConvexParts>shape).box, box)}


cdef Box quarter_of(Box box, int quarter) noexcept:
    cdef double x = (box.x0 + box.x1) / 2, y = (box.y0 + box.y1) / 2
    return Box(
        x if quarter & 1 else box.x0, y if quarter & 2 else box.y0,
        box.x1 if quarter & 1 else x, box.y1 if quarter & 2 else y,
    )


cdef bint is_crowded(Box box, dict shapes) except -1:
    cdef Py_ssize_t count = 0
    cdef ConvexParts shape
    cdef double x, y
    for shape in shapes.values():
        x, y = (shape.box.x0 + shape.box.x1) / 2, (shape.box.y0 + shape.box.y1) / 2
        count += box.x0 <= x < box.x1 and box.y0 <= y < box.y1
        if count > MOST_OBSTACLES:
            return True
    return False


cdef dict split_tiles(TileGrid made, TileGrid earlier):
    cdef Splitter splitter = Splitter.__new__(Splitter)
    cdef TileFrame roots = made.frame
    cdef int32_t root
    cdef dict removed, added, changes = {}
    splitter.made, splitter.earlier, splitter.recipes = made, earlier, {}
    if earlier is None:
        made.quads, made.frame.count = bytearray(), 0
        for root in range(roots.count):
            splitter.set_quad(root, Quad(box_of_tile(&roots, root), NONE, NONE, LEAF))
            splitter.recipes[root] = {}
    else:
        made.quads, made.frame = earlier.quads, earlier.frame
    for kind, shapes in enumerate(changed_shapes({} if earlier is None else earlier.shapes, made.shapes)):
        for serial, shape in shapes.items():
            for root in tiles_under(&roots, (<ConvexParts>shape).box):
                changes.setdefault(root, ({}, {}))[kind][serial] = shape
    for root, (removed, added) in changes.items():
        splitter.update(root, 0, splitter.touching(root, removed), splitter.touching(root, added))
    return splitter.recipes
