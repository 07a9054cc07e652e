"""Stitches a map's tiles into one surface, and after an edit swaps in only the tiles that differ.

A surface must not change while anybody can read it. So readers hold a Lease on its arrays, which come back
as a spare when the last reader lets go of that. Only a spare is ever changed.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from pathfind.core._memory cimport release, zeroed
from pathfind.core._plane cimport same
from pathfind.core._read cimport Point
from pathfind.mesh.build._dead_ends cimport bound_bridge, is_past_bridge, walk_from
from pathfind.mesh.build._half_edges cimport join
from pathfind.mesh.storage._surface cimport (
    NONE, Edge, Arc, Node, Polygon, Range, Surface, Tile, empty_box, end_of, fan_left, fan_right, graph_reserve,
    mark_corner, origin_of, surface_reserve,
)
from pathfind.mesh.build._tiles cimport OPEN_CORNER, TILES_WITH_GIL, TileMesh, tile_beside


cdef enum:
    MOST_SPARES = 2  # one to change while a reader still has the other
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
    if stitched is None or stitched.surface.frame.side != tile_grid.frame.side:
        stitched = empty_surface(tile_grid)
    cdef Py_ssize_t count = 0, tile
    cdef int32_t* changed = <int32_t*>zeroed(tile_grid.columns * tile_grid.rows, sizeof(int32_t))
    cdef TileMesh** before = NULL if stitched.tile_grid is None else stitched.tile_grid.meshes
    try:
        for tile in range(tile_grid.columns * tile_grid.rows):
            if before == NULL or before[tile] != tile_grid.meshes[tile]:
                changed[count] = <int32_t>tile
                count += 1
        if count <= STITCHES_WITH_GIL:
            stitched.walks += swap_tiles(&stitched.surface, before, tile_grid, changed, count)
        else:
            with nogil:
                stitched.walks += swap_tiles(&stitched.surface, before, tile_grid, changed, count)
    finally:
        release(changed)
    stitched.tile_grid = tile_grid
    lease.surface, lease.stitched, lease.spares = stitched.surface, stitched, spares
    return lease


def stitch_in_steps(TileGrid tile_grid, list spares):
    """Add a surface to the spares. It is a generator, which yields the share done after each row of tiles."""
    cdef StitchedSurface stitched = empty_surface(tile_grid)
    cdef Py_ssize_t count = tile_grid.columns * tile_grid.rows, tile
    cdef int phase
    for tile in range(count):
        allocate_ranges(&stitched.surface, &stitched.surface.tiles[tile], &tile_grid.meshes[tile].surface)
    reserve_ranges(&stitched.surface, True)
    for phase in range(MARK + 1):
        for tile in range(count):
            stitch_tile(&stitched.surface, tile_grid, <int32_t>tile, phase, True, False)
            if (tile + 1) % tile_grid.columns == 0:
                yield <double>(phase * count + tile) / ((MARK + 1) * count)
    walk_clusters(&stitched.surface)
    bound_clusters(&stitched.surface, True)
    stitched.tile_grid = tile_grid
    spares.append(stitched)


cdef StitchedSurface empty_surface(TileGrid tile_grid):
    cdef StitchedSurface stitched = StitchedSurface.__new__(StitchedSurface)
    stitched.surface.tiles = <Tile*>zeroed(tile_grid.columns * tile_grid.rows, sizeof(Tile))
    stitched.surface.columns, stitched.surface.rows = <int32_t>tile_grid.columns, <int32_t>tile_grid.rows
    stitched.surface.frame, stitched.surface.epsilon = tile_grid.frame, tile_grid.epsilon
    return stitched


cdef int swap_tiles(
    Surface* whole, TileMesh** before, TileGrid tile_grid, const int32_t* changed, Py_ssize_t count
) except -1 nogil:
    """`before` has the meshes that are in the surface now, or is NULL. Returns whether it walked the clusters."""
    cdef int32_t tile
    cdef int phase
    cdef bint alike = before != NULL
    for tile in changed[:count]:
        alike = alike and have_same_clusters(before[tile], tile_grid.meshes[tile])
    if before != NULL and not alike:
        bound_clusters(whole, False)
    for tile in changed[:count]:
        allocate_ranges(whole, &whole.tiles[tile], &tile_grid.meshes[tile].surface)
    reserve_ranges(whole, before == NULL)
    for phase in range(MARK + 1):
        for tile in changed[:count]:
            stitch_tile(whole, tile_grid, tile, phase, before == NULL, alike)
    if not alike:
        walk_clusters(whole)
        bound_clusters(whole, True)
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
    elif phase == JOIN:
        for side in range(2 if is_new else 4):
            stitch_side(whole, tile_grid, tile, side)
    else:
        mark_open_corners(whole, tile_grid, tile, not is_new)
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


cdef void stitch_side(Surface* whole, TileGrid tile_grid, Py_ssize_t tile, int side) noexcept nogil:
    cdef Py_ssize_t other = tile_beside(tile_grid, tile, side), i
    if other == NONE:
        return
    cdef const TileMesh* mine = tile_grid.meshes[tile]
    cdef const TileMesh* theirs = tile_grid.meshes[other]
    cdef int32_t edge, twin
    for i in range(mine.starts[side + 1] - mine.starts[side]):
        edge = whole.tiles[tile].edges.first + mine.pending[mine.starts[side] + i]
        twin = whole.tiles[other].edges.first + theirs.pending[theirs.starts[side ^ 2] + i]
        join(whole.edges, edge, twin)
        connect_arc(whole, &whole.tiles[tile], edge, &whole.tiles[other], twin)
        connect_arc(whole, &whole.tiles[other], twin, &whole.tiles[tile], edge)
        if tile > other:
            weld(whole, &whole.tiles[tile], edge, &whole.tiles[other], twin)
        else:
            weld(whole, &whole.tiles[other], twin, &whole.tiles[tile], edge)


cdef void mark_open_corners(Surface* whole, TileGrid tile_grid, Py_ssize_t tile, int reach) noexcept nogil:
    """Mark the corners on the borders of the tiles within reach of one."""
    cdef Py_ssize_t x = tile % tile_grid.columns, y = tile // tile_grid.columns, row, column, i
    cdef const TileMesh* mesh
    for row in range(max(y - reach, 0), min(y + reach + 1, tile_grid.rows)):
        for column in range(max(x - reach, 0), min(x + reach + 1, tile_grid.columns)):
            tile = row * tile_grid.columns + column
            mesh = tile_grid.meshes[tile]
            for i in range(mesh.starts[OPEN_CORNER], mesh.starts[OPEN_CORNER + 1]):
                mark_corner(whole, whole.tiles[tile].edges.first + mesh.pending[i])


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


cdef void bound_clusters(Surface* whole, bint bounded) noexcept nogil:
    cdef int32_t tile, i
    for tile in range(whole.columns * whole.rows):
        for i in range(whole.tiles[tile].mesh.clusters.node_count):
            bound_cluster(whole, whole.tiles[tile].clusters.first + i, bounded)


cdef void walk_clusters(Surface* whole) noexcept nogil:
    cdef int32_t tile, i
    cdef uint32_t order = 0
    for i in range(whole.clusters.node_count):
        whole.clusters.nodes[i].region = NONE
    for tile in range(whole.columns * whole.rows):
        for i in range(whole.tiles[tile].mesh.clusters.node_count):
            order = walk_from(&whole.clusters, whole.tiles[tile].clusters.first + i, order)
