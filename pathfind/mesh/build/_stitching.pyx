"""Stitches a map's tiles into one surface, and after an edit swaps in only the tiles that differ.

A surface must not change while anybody can read it. So readers hold a Lease on its arrays, which come back
as a spare when the last reader lets go of that. Only a spare is ever changed.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport same
from pathfind.core._read cimport Point
from pathfind.mesh.build._dead_ends cimport bound_bridge, is_past_bridge, walk_from
from pathfind.mesh.build._half_edges cimport join
from pathfind.mesh.storage._surface cimport (
    NONE, Edge, Arc, Node, Polygon, Range, Surface, Tile, empty_box, end_of, fan_left, fan_right, graph_reserve,
    mark_corner, origin_of, surface_reserve,
)
from pathfind.mesh.storage._tiling cimport (
    LOW_X, LOW_Y, Window, all_tiles, box_of_tile, is_leaf, next_beside, next_tile, tile_beside, tiles_in,
)
from pathfind.mesh.build._tiles cimport OPEN_CORNER, TILES_WITH_GIL, TileMesh


cdef enum:
    MOST_SPARES = 2  # one to change while a reader still has the other
    TILES_PER_STEP = 32
    STITCHES_WITH_GIL = 16 * TILES_WITH_GIL  # stitching is far quicker than cutting


cdef enum Phase:  # each is done to all tiles before the next
    COPY, JOIN, MARK


@cython.final
cdef class StitchedSurface(SurfaceOwner):
    pass


@cython.final
@cython.no_gc
cdef class Lease(SurfaceOwner):
    def __dealloc__(self):
        memset(&self.surface, 0, sizeof(Surface))
        if self.spares is not None and len(self.spares) < MOST_SPARES:
            self.spares.append(self.stitched)


cdef Lease stitch(TileGrid tile_grid, list spares):
    cdef Lease lease = Lease.__new__(Lease)
    cdef StitchedSurface stitched
    if spares is None:
        spares = []
    try:
        stitched = spares.pop()
    except IndexError:
        stitched = None
    if stitched is None or stitched.surface.frame.count > tile_grid.frame.count:
        stitched = StitchedSurface.__new__(StitchedSurface)
    cdef Py_ssize_t count = 0, known = stitched.surface.frame.count, tile
    cdef TileMesh** before = NULL if stitched.tile_grid is None else stitched.tile_grid.meshes
    take_frame(stitched, tile_grid)
    cdef int32_t* changed = <int32_t*>zeroed(tile_grid.frame.count, sizeof(int32_t))
    try:
        for tile in range(tile_grid.frame.count):
            if tile >= known or before[tile] != tile_grid.meshes[tile]:
                changed[count] = <int32_t>tile
                count += 1
        if count <= STITCHES_WITH_GIL:
            stitched.walks += swap_tiles(&stitched.surface, before, known, tile_grid, changed, count)
        else:
            with nogil:
                stitched.walks += swap_tiles(&stitched.surface, before, known, tile_grid, changed, count)
    finally:
        release(changed)
    stitched.tile_grid = tile_grid
    lease.surface, lease.stitched, lease.spares = stitched.surface, stitched, spares
    return lease


def stitch_in_steps(TileGrid tile_grid, list spares):
    """Add a surface to the spares. It is a generator, which yields the share done after every few tiles."""
    cdef StitchedSurface stitched = StitchedSurface.__new__(StitchedSurface)
    cdef Py_ssize_t count = tile_grid.frame.count, tile
    cdef int phase
    take_frame(stitched, tile_grid)
    allocate_in_order(&stitched.surface, tile_grid)
    reserve_ranges(&stitched.surface, True)
    for phase in range(MARK + 1):
        for tile in range(count):
            stitch_tile(&stitched.surface, tile_grid, <int32_t>tile, phase, True, False)
            if (tile + 1) % TILES_PER_STEP == 0:
                yield <double>(phase * count + tile) / ((MARK + 1) * count)
    walk_clusters(&stitched.surface)
    bound_clusters(&stitched.surface, count, True)
    stitched.tile_grid = tile_grid
    spares.append(stitched)


cdef int take_frame(StitchedSurface stitched, TileGrid tile_grid) except -1:
    """The tiles that it gains have no mesh yet."""
    cdef Surface* whole = &stitched.surface
    reserve(&whole.tiles, &stitched.tile_capacity, tile_grid.frame.count, sizeof(Tile))
    memset(whole.tiles + whole.frame.count, 0, (tile_grid.frame.count - whole.frame.count) * sizeof(Tile))
    whole.frame, whole.epsilon = tile_grid.frame, tile_grid.epsilon
    return 0


cdef int swap_tiles(
    Surface* whole, TileMesh** before, Py_ssize_t known, TileGrid tile_grid, const int32_t* changed, Py_ssize_t count
) except -1 nogil:
    """`before` has the `known` meshes that are in the surface now. Returns whether it walked the clusters."""
    cdef int32_t tile
    cdef int phase
    cdef bint alike = known == tile_grid.frame.count
    for tile in changed[:count]:
        alike = alike and have_same_clusters(before[tile], tile_grid.meshes[tile])
    if not alike:
        bound_clusters(whole, known, False)
    if not known:
        allocate_in_order(whole, tile_grid)
    for tile in changed[:count if known else 0]:
        allocate_ranges(whole, &whole.tiles[tile], &tile_grid.meshes[tile].surface)
    reserve_ranges(whole, not known)
    for phase in range(MARK + 1):
        for tile in changed[:count]:
            stitch_tile(whole, tile_grid, tile, phase, not known, alike)
    if not alike:
        walk_clusters(whole)
        bound_clusters(whole, whole.frame.count, True)
    return not alike


cdef int reserve_ranges(Surface* whole, bint is_new) except -1 nogil:
    cdef Py_ssize_t margin = whole.edge_count // 8 if is_new else 0  # for the first tiles that move
    surface_reserve(whole, whole.edge_count + margin, whole.polygon_count + margin // 3)
    return graph_reserve(&whole.clusters, whole.clusters.node_count, whole.clusters.arc_count)


cdef void stitch_tile(
    Surface* whole, TileGrid tile_grid, int32_t tile, int phase, bint is_new, bint alike
) noexcept nogil:
    """A surface is new if all its tiles are being stitched, and alike if its graph of clusters stays the same."""
    cdef int side
    if phase == COPY:
        copy_polygons(whole, tile)
        copy_clusters(whole, &whole.tiles[tile], alike)
    elif not is_leaf(&whole.frame, tile):
        return
    elif phase == JOIN:
        for side in range(2 if is_new else 4):
            stitch_side(whole, tile_grid, tile, side)
    else:
        mark_open_corners(whole, tile_grid, tile)
        if not is_new:
            mark_corners_round(whole, tile_grid, tile)
        if alike:
            bound_tile(whole, &whole.tiles[tile])


cdef bint have_same_clusters(const TileMesh* old, const TileMesh* new) noexcept nogil:
    """Whether one part can take the place of another with no change to the graph of clusters."""
    cdef const Surface* a = &old.surface
    cdef const Surface* b = &new.surface
    cdef Py_ssize_t i
    if a.clusters.node_count != b.clusters.node_count:
        return False
    for i in range(OPEN_CORNER + 1):
        if old.starts[i] != new.starts[i]:
            return False
    for i in range(a.clusters.node_count):
        if a.clusters.nodes[i].count != b.clusters.nodes[i].count:
            return False
    for i in range(a.clusters.arc_count):
        if a.clusters.arcs[i].twin != b.clusters.arcs[i].twin:
            return False
    for i in range(old.starts[OPEN_CORNER]):
        if a.edges[old.pending[i]].arc != b.edges[new.pending[i]].arc:
            return False
    return True


cdef inline void fit(Range* slots, Py_ssize_t needed, Py_ssize_t* end) noexcept nogil:
    """A tile that outgrows its range moves to the end. It takes half as much again, which bounds the gaps."""
    if needed > slots.size:
        slots[0] = Range(<int32_t>end[0], <int32_t>max(needed, slots.size + slots.size // 2))
        end[0] += slots.size


cdef void allocate_ranges(Surface* whole, Tile* tile, const Surface* mesh) noexcept nogil:
    cdef int32_t i
    for i in range(tile.polygons.first, tile.polygons.first + tile.polygons.size):
        whole.boxes[i] = empty_box()
    tile.mesh = mesh
    fit(&tile.edges, mesh.edge_count, &whole.edge_count)
    fit(&tile.polygons, mesh.polygon_count, &whole.polygon_count)
    fit(&tile.clusters, mesh.clusters.node_count, &whole.clusters.node_count)
    fit(&tile.arcs, mesh.clusters.arc_count, &whole.clusters.arc_count)


cdef void allocate_in_order(Surface* whole, TileGrid tile_grid) noexcept nogil:
    cdef Window window = all_tiles(&whole.frame)
    cdef int32_t tile
    for tile in range(whole.frame.count):
        whole.tiles[tile].mesh = &tile_grid.meshes[tile].surface
    tile = next_tile(&whole.frame, &window, NONE)
    while tile != NONE:
        allocate_ranges(whole, &whole.tiles[tile], whole.tiles[tile].mesh)
        tile = next_tile(&whole.frame, &window, tile)


cdef void copy_polygons(Surface* whole, int32_t number) noexcept nogil:
    cdef Tile tile = whole.tiles[number]
    cdef int32_t edges = tile.edges.first, polygons = tile.polygons.first, i
    cdef Edge* edge
    cdef Polygon own
    for i in range(tile.mesh.edge_count):
        edge = &whole.edges[edges + i]
        edge[0] = tile.mesh.edges[i]
        edge.twin += edges * (edge.twin >= 0)
        edge.corner += edges * (edge.corner >= 0)
        edge.next += edges
        edge.previous += edges
        edge.polygon += polygons
        edge.goals.first += polygons
    for i in range(tile.mesh.polygon_count):
        own = tile.mesh.polygons[i]
        whole.polygons[polygons + i] = Polygon(
            own.first + edges, own.count, number, own.cluster + tile.clusters.first, own.order + polygons, own.cost
        )
        whole.boxes[polygons + i] = tile.mesh.boxes[i]
    for i in range(tile.mesh.polygon_count, tile.polygons.size):
        whole.boxes[polygons + i] = empty_box()


cdef void copy_clusters(Surface* whole, const Tile* tile, bint only_arcs) noexcept nogil:
    cdef Arc arc
    cdef int32_t i
    for i in range(tile.mesh.clusters.arc_count):
        arc = tile.mesh.clusters.arcs[i]
        whole.clusters.arcs[tile.arcs.first + i] = Arc(
            arc.edge + tile.edges.first, arc.twin + tile.arcs.first, arc.target + tile.clusters.first
        )
    for i in range(0 if only_arcs else tile.mesh.clusters.node_count):
        whole.clusters.nodes[tile.clusters.first + i] = tile.mesh.clusters.nodes[i]
        whole.clusters.nodes[tile.clusters.first + i].first += tile.arcs.first


cdef inline void connect_arc(
    Surface* whole, const Tile* tile, int32_t edge, const Tile* onto, int32_t twin
) noexcept nogil:
    cdef Arc* arc = &whole.clusters.arcs[tile.arcs.first + whole.edges[edge].arc]
    arc.twin = onto.arcs.first + whole.edges[twin].arc
    arc.target = whole.polygons[whole.edges[twin].polygon].cluster


cdef void move_vertex(Surface* whole, const Tile* tile, int32_t edge, Point to) noexcept nogil:
    """Move a point on a tile's border in all of the tile's polygons. `edge` begins there, and counts in the tile."""
    cdef const Edge* own = tile.mesh.edges
    cdef Edge* edges = whole.edges + tile.edges.first
    if same(origin_of(edges + edge), to):
        return
    while fan_right(own, edge) != NONE:
        edge = fan_right(own, edge)
    while edge >= 0:
        edges[edge].x, edges[edge].y = to.x, to.y
        edge = fan_left(own, edge)


cdef inline void weld(Surface* whole, const Tile* tile, int32_t edge, const Tile* onto, int32_t twin) noexcept nogil:
    """Give an edge its twin's very ends. Tiles agree only within a tolerance, and a jog in a wall misleads searches."""
    edge, twin = edge - tile.edges.first, twin - onto.edges.first
    move_vertex(whole, tile, edge, end_of(onto.mesh, onto.mesh.edges + twin))
    move_vertex(whole, tile, tile.mesh.edges[edge].next, origin_of(onto.mesh.edges + twin))


cdef void stitch_side(Surface* whole, TileGrid tile_grid, int32_t tile, int side) noexcept nogil:
    """Join the whole of a seam, from the side of the larger tile."""
    cdef int32_t other = tile_beside(&whole.frame, tile, side), edge, twin
    if other == NONE:
        return
    if tile_beside(&whole.frame, other, side ^ 2) != tile:
        tile, side = other, side ^ 2
    cdef const TileMesh* mine = tile_grid.meshes[tile]
    cdef const TileMesh* theirs
    cdef Py_ssize_t done = mine.starts[side], i
    other = next_beside(&whole.frame, tile, side, NONE)
    while other != NONE:
        theirs = tile_grid.meshes[other]
        for i in range(theirs.starts[side ^ 2], theirs.starts[(side ^ 2) + 1]):
            edge = whole.tiles[tile].edges.first + mine.pending[done]
            twin = whole.tiles[other].edges.first + theirs.pending[i]
            done += 1
            join(whole.edges, edge, twin)
            connect_arc(whole, &whole.tiles[tile], edge, &whole.tiles[other], twin)
            connect_arc(whole, &whole.tiles[other], twin, &whole.tiles[tile], edge)
            if side == LOW_X or side == LOW_Y:
                weld(whole, &whole.tiles[tile], edge, &whole.tiles[other], twin)
            else:
                weld(whole, &whole.tiles[other], twin, &whole.tiles[tile], edge)
        other = next_beside(&whole.frame, tile, side, other)


cdef void mark_open_corners(Surface* whole, TileGrid tile_grid, int32_t tile) noexcept nogil:
    """Mark the corners on a tile's border."""
    cdef const TileMesh* mesh = tile_grid.meshes[tile]
    cdef Py_ssize_t i
    for i in range(mesh.starts[OPEN_CORNER], mesh.starts[OPEN_CORNER + 1]):
        mark_corner(whole, whole.tiles[tile].edges.first + mesh.pending[i])


cdef void mark_corners_round(Surface* whole, TileGrid tile_grid, int32_t tile) noexcept nogil:
    cdef Window window = tiles_in(&whole.frame, box_of_tile(&whole.frame, tile))
    cdef int32_t other = next_tile(&whole.frame, &window, NONE)
    while other != NONE:
        if other != tile:
            mark_open_corners(whole, tile_grid, other)
        other = next_tile(&whole.frame, &window, other)


cdef inline void bound_cluster(Surface* whole, int32_t cluster, bint bounded) noexcept nogil:
    cdef const Node* node = &whole.clusters.nodes[cluster]
    if is_past_bridge(node):
        bound_bridge(&whole.clusters, node, whole.edges, bounded)


cdef void bound_tile(Surface* whole, const Tile* tile) noexcept nogil:
    cdef int32_t i
    for i in range(tile.mesh.clusters.node_count):
        bound_cluster(whole, tile.clusters.first + i, True)
    for i in range(tile.mesh.clusters.arc_count):
        bound_cluster(whole, whole.clusters.arcs[tile.arcs.first + i].target, True)


cdef void bound_clusters(Surface* whole, Py_ssize_t tile_count, bint bounded) noexcept nogil:
    cdef Py_ssize_t tile
    cdef int32_t i
    for tile in range(tile_count):
        for i in range(whole.tiles[tile].mesh.clusters.node_count):
            bound_cluster(whole, whole.tiles[tile].clusters.first + i, bounded)


cdef void walk_clusters(Surface* whole) noexcept nogil:
    cdef int32_t tile, i
    cdef uint32_t order = 0
    for i in range(whole.clusters.node_count):
        whole.clusters.nodes[i].region = NONE
    for tile in range(whole.frame.count):
        for i in range(whole.tiles[tile].mesh.clusters.node_count):
            order = walk_from(&whole.clusters, whole.tiles[tile].clusters.first + i, order)
