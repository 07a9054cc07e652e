"""The tiles of a mesh of polygons: its ground less its obstacles, and that less its walls grown by a body."""

cimport cython
from libc.math cimport INFINITY, ceil, sqrt
from libc.stdint cimport int32_t
from libc.stdlib cimport qsort

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along
from pathfind.core._read cimport Point
from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._cut_tiles cimport TileCutter, changed_tiles, framed_like, if_older, is_stale, tiles_under
from pathfind.mesh.build._draft cimport Draft, Line
from pathfind.mesh.build._quadtree cimport split_tiles
from pathfind.mesh.build._simplify cimport simplify
from pathfind.mesh.build._tiles cimport owner_of
from pathfind.mesh.storage._grown_wall cimport MOST_FACES, GrownWall, Wall, grow_wall, reach_of, wall_at
from pathfind.mesh.storage._locate cimport next_near
from pathfind.mesh.storage._surface cimport (
    NONE, WALL, Box, Edge, Surface, Tile, TileFrame, bounds_of, box_around, end_of, grown_by, origin_of, overlap,
)
from pathfind.mesh.storage._tiling cimport box_of_tile, is_leaf

from pathfind.mesh.build._cut_tiles import cut_in_steps

cdef double CORNERS_PER_TILE = 32  # fewer make an edit cheaper, and more make a search cheaper
cdef double MOST_ACROSS = 256
# The tiles begin this share of a side before the ground. It is no round number, so that walls seldom lie on a seam.
cdef double MARGIN = 0.0137035999


@cython.final
cdef class GroundCutter(TileCutter):
    """A recipe is the table of a tile's obstacles."""

    cdef SurfaceOwner ground
    cdef int32_t* polygons
    cdef Py_ssize_t capacity

    def __dealloc__(self):
        release(self.polygons)

    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1:
        cdef Box box = box_of_tile(&self.made.frame, tile)
        cdef Point low = Point(box.x0, box.y0), high = Point(box.x1, box.y1)
        cdef Point middle = Point((low.x + high.x) / 2, (low.y + high.y) / 2)
        cdef double reach = (high.x - low.x) / 2 + self.made.frame.overhang
        cdef int32_t polygon = next_near(&self.ground.surface, middle, reach, NONE)
        cdef Py_ssize_t count = 0
        cdef ConvexParts obstacle
        while polygon != NONE:
            reserve(&self.polygons, &self.capacity, count + 1, sizeof(int32_t))
            self.polygons[count] = polygon
            count += 1
            polygon = next_near(&self.ground.surface, middle, reach, polygon)
        draft.copy(&self.ground.surface, self.polygons, count)
        draft.clip(Line(low, Point(-1, 0)))
        draft.clip(Line(high, Point(1, 0)))
        draft.clip(Line(low, Point(0, -1)))
        draft.clip(Line(high, Point(0, 1)))
        for obstacle in recipe.values():
            obstacle.lay_on(draft)
        return simplify(draft)


cdef TileFrame roots_for(const Surface* ground, double tolerance) except *:
    cdef Box bounds = bounds_of(ground) if ground.polygon_count else Box(0, 0, 1, 1)
    cdef double width = bounds.x1 - bounds.x0, height = bounds.y1 - bounds.y0
    cdef double corners = 1 << int(ground.edge_count // 3).bit_length()
    cdef double side = max(sqrt(width * height * CORNERS_PER_TILE / corners), max(width, height) / MOST_ACROSS)
    cdef int32_t columns = <int32_t>ceil(width / side + 2 * MARGIN), rows = <int32_t>ceil(height / side + 2 * MARGIN)
    cdef Point origin = Point(bounds.x0 - MARGIN * side, bounds.y0 - MARGIN * side)
    return TileFrame(origin, side, 4 * tolerance, columns, rows, columns * rows, NULL)


cdef TileGrid ground_tiles(SurfaceOwner ground, dict obstacles, double tolerance, TileGrid earlier):
    cdef GroundCutter cutter = GroundCutter.__new__(GroundCutter)
    cdef TileGrid made = TileGrid.__new__(TileGrid)
    made.frame, made.epsilon, made.shapes = roots_for(&ground.surface, tolerance), ground.surface.epsilon, obstacles
    cutter.made, cutter.ground, cutter.tolerance = made, ground, tolerance
    return cutter.cut(split_tiles(made, earlier), earlier)


cdef int compare_walls(const void* first, const void* second) noexcept nogil:
    cdef const double* a = <const double*>first
    cdef const double* b = <const double*>second
    cdef int i = sizeof(Wall) // sizeof(double) - 1
    while i > 0 and a[i] == b[i]:
        i -= 1
    return (a[i] > b[i]) - (a[i] < b[i])


@cython.final
cdef class BodyCutter(TileCutter):
    """A recipe is the source's tile, and a hash of the walls that reach into it."""

    cdef const Surface* surface
    cdef Footprint body
    cdef Wall* walls
    cdef Py_ssize_t count, capacity

    def __dealloc__(self):
        release(self.walls)

    cdef Box reach_of_tile(self, Py_ssize_t tile) noexcept:
        return grown_by(box_of_tile(&self.made.frame, tile), reach_of(self.body))

    cdef int find_walls(self, Py_ssize_t tile) except -1:
        """They are sorted, since a tile that is cut again numbers the same walls in another order."""
        cdef Box box = self.reach_of_tile(tile)
        cdef const Tile* near
        cdef const Edge* edge
        cdef Py_ssize_t other
        cdef int32_t index
        self.count = 0
        for other in tiles_under(&self.made.frame, box):
            near = &self.surface.tiles[other]
            for index in range(near.edges.first, near.edges.first + near.mesh.edge_count):
                edge = &self.surface.edges[index]
                if edge.twin == WALL and overlap(box_around(origin_of(edge), end_of(self.surface, edge)), box):
                    reserve(&self.walls, &self.capacity, self.count + 1, sizeof(Wall))
                    self.walls[self.count] = wall_at(self.surface, index)
                    self.count += 1
        if self.count:
            qsort(self.walls, self.count, sizeof(Wall), compare_walls)
        return 0

    cdef tuple recipe_of(self, Py_ssize_t tile):
        if not is_leaf(&self.made.frame, tile):
            return None
        self.find_walls(tile)
        walls = (<char*>self.walls)[:self.count * sizeof(Wall)] if self.count else b""
        return owner_of(self.made.source, tile), hash(walls)

    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1:
        cdef const Surface* source = &self.made.source.meshes[tile].surface
        cdef Line lines[MOST_FACES]
        cdef GrownWall grown
        cdef Wall wall
        cdef int i
        draft.copy(source, NULL, source.polygon_count)
        self.find_walls(tile)
        for wall in self.walls[:self.count]:
            grow_wall(wall, self.body, &grown)
            for i in range(grown.count):
                lines[i] = Line(along(wall.begin, grown.faces[i].normal, grown.faces[i].offset), grown.faces[i].normal)
            draft.cover(lines, grown.count, grown_by(box_around(wall.begin, wall.end), reach_of(self.body)), INFINITY)
        return simplify(draft)


cdef BodyCutter body_cutter(TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance):
    cdef BodyCutter cutter = BodyCutter.__new__(BodyCutter)
    cdef double most = source.frame.side * max(source.frame.columns, source.frame.rows)
    cutter.made, cutter.surface, cutter.tolerance = framed_like(source), &stitched.surface, tolerance
    cutter.made.source, cutter.body = source, Footprint(min(body.x, most), min(body.y, most), body.is_box)
    return cutter


def body_in_steps(TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance):
    """A first `body_tiles`, by `cut_in_steps`."""
    cdef BodyCutter cutter = body_cutter(source, stitched, body, tolerance)
    return (yield from cut_in_steps(cutter, lambda tile: cutter.recipe_of(tile)))


cdef set doubtful_tiles(BodyCutter cutter, TileGrid earlier):
    """Those whose recipes may have changed."""
    cdef TileGrid source = cutter.made.source
    cdef set tiles = set(changed_tiles(source, None if earlier is None else earlier.source))
    for tile in list(tiles) if earlier is not None else ():
        if is_leaf(&source.frame, tile):
            tiles.update(tiles_under(&source.frame, cutter.reach_of_tile(tile)))
    return tiles


cdef TileGrid body_tiles(
    TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance, TileGrid earlier, dict ahead
):
    cdef BodyCutter cutter = body_cutter(source, stitched, body, tolerance)
    earlier, cutter.ahead = if_older(earlier, source), ahead
    return cutter.cut({tile: cutter.recipe_of(tile) for tile in doubtful_tiles(cutter, earlier)}, earlier)


cdef int draft_body_tiles(
    TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance, TileGrid earlier, dict ahead,
    Py_ssize_t most,
) except -1:
    cdef BodyCutter cutter = body_cutter(source, stitched, body, tolerance)
    for tile in doubtful_tiles(cutter, earlier):
        known = ahead.get(tile)
        if most and is_leaf(&source.frame, tile) and (known is None or known[0][0] is not owner_of(source, tile)):
            recipe = cutter.recipe_of(tile)
            draft = cutter.draft_of(tile, recipe) if is_stale(earlier, tile, recipe) else None
            ahead[tile] = recipe, draft
            most -= draft is not None
    return 0
