"""Walls off each region of one cost, so that the search for shortest paths works inside it.

The walled edges are kept with the stitched surface that they copy, so an edit redoes only the tiles round it.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from pathfind.core._memory cimport release, reserve
from pathfind.mesh.build._cut_tiles cimport changed_tiles, tiles_under
from pathfind.mesh.build._stitching cimport Lease, StitchedSurface, stitch
from pathfind.mesh.build._tiles cimport OPEN_CORNER, TileMesh
from pathfind.mesh.storage._costs cimport Patch, cost_beside, width_of
from pathfind.mesh.storage._surface cimport (
    NONE, WALL, Edge, GoalBounds, Polygon, Surface, Tile, TileFrame, any_goal, box_union, empty_box, fan_right,
    mark_corner,
)
from pathfind.mesh.storage._tiling cimport Window, all_tiles, box_of_tile, is_leaf, next_tile

cdef Py_ssize_t RECENT_PATCHES = 32
cdef double COMPACT = 1.3  # two squares side by side come to 1.25


cdef struct TileCosts:
    Patch cheap  # it has the usual cost if no ground is cheaper
    bint varies  # from the usual cost


@cython.final
cdef class Borders:
    cdef TileGrid tile_grid  # what they show,
    cdef Py_ssize_t walks  # and after how many walks of the clusters
    cdef double usual_cost, least_cost
    cdef TileCosts* tiles
    cdef Py_ssize_t varied_count  # of tiles
    cdef Patch* patches
    cdef Py_ssize_t patch_count
    cdef Edge* edges
    cdef uint8_t* is_cheap  # per cluster: whether it has cheap ground
    cdef int32_t* cheap_clusters  # for each order, how many of those have a lower one
    cdef int32_t* cheap_polygons  # the same within one tile
    cdef Py_ssize_t tile_capacity, patch_capacity, edge_capacity, flag_capacity, cluster_capacity, polygon_capacity

    def __dealloc__(self):
        release(self.tiles)
        release(self.patches)
        release(self.edges)
        release(self.is_cheap)
        release(self.cheap_clusters)
        release(self.cheap_polygons)


cdef CostSurface cost_surface(TileGrid tile_grid, double usual_cost, list spares):
    cdef Lease lease = stitch(tile_grid, spares)
    for _ in catch_up(lease.stitched, usual_cost):
        pass
    cdef Borders borders = lease.stitched.derived
    cdef CostSurface costs = CostSurface.__new__(CostSurface)
    costs.owner, costs.open, costs.walled = lease, &lease.surface, lease.surface
    costs.walled.edges = borders.edges
    costs.usual_cost, costs.least_cost = usual_cost, borders.least_cost
    costs.patches, costs.patch_count = borders.patches, borders.patch_count
    return costs if borders.varied_count else None


cdef int add_tiles(Borders borders, Py_ssize_t count) except -1:
    cdef Py_ssize_t tile
    reserve(&borders.patches, &borders.patch_capacity, count, sizeof(Patch))
    reserve(&borders.tiles, &borders.tile_capacity, count, sizeof(TileCosts))
    for tile in range(0 if borders.tile_grid is None else borders.tile_grid.frame.count, count):
        borders.tiles[tile] = TileCosts(Patch(empty_box(), borders.usual_cost), False)
    return 0


def catch_up(StitchedSurface stitched, double usual_cost):
    """Renew the borders of a surface that nobody reads. It is a generator, which yields the share done."""
    cdef TileGrid tile_grid = stitched.tile_grid
    cdef Borders borders = stitched.derived
    stitched.derived = None  # they are of no use if this fails part way
    if borders is None or borders.usual_cost != usual_cost:
        borders = Borders.__new__(Borders)
        borders.usual_cost = borders.least_cost = usual_cost
    add_tiles(borders, tile_grid.frame.count)
    reserve(&borders.edges, &borders.edge_capacity, stitched.surface.edge_capacity, sizeof(Edge))
    cdef list changed = changed_tiles(tile_grid, borders.tile_grid)
    cdef const Surface* surface = &stitched.surface
    cdef Surface walled = stitched.surface
    walled.edges = borders.edges
    cdef bint touches_cheap = False
    cdef Py_ssize_t tile, done
    reserve(&borders.is_cheap, &borders.flag_capacity, surface.clusters.node_count + 1, sizeof(uint8_t))
    for tile in changed:
        touches_cheap |= note_costs(borders, surface, tile)
    if touches_cheap:
        list_patches(borders, &surface.frame)
    cdef bint recounts = touches_cheap or stitched.walks != borders.walks or borders.tile_grid is None
    if recounts:
        count_cheap_clusters(borders, surface)
    near = changed if borders.tile_grid is None else tiles_round(tile_grid, changed)
    for done, tile in enumerate(near):
        copy_edges(borders, surface, &surface.tiles[tile])
        yield 0.5 * done / len(near)
    for done, tile in enumerate(near):
        mark_corners(&walled, &surface.tiles[tile], tile_grid.meshes[tile])
        yield 0.5 + 0.5 * done / len(near)
    for tile in range(surface.frame.count if recounts and len(near) < surface.frame.count else 0):
        bound_arcs(borders, surface, &surface.tiles[tile])
    borders.tile_grid, borders.walks = tile_grid, stitched.walks
    stitched.derived = borders


cdef set tiles_round(TileGrid tile_grid, list tiles):
    cdef const TileFrame* frame = &tile_grid.frame
    return {near for tile in tiles if is_leaf(frame, tile) for near in tiles_under(frame, box_of_tile(frame, tile))}


cdef bint note_costs(Borders borders, const Surface* surface, Py_ssize_t number) noexcept:
    """Returns whether a tile has cheap ground, or had any before."""
    cdef const Tile* tile = &surface.tiles[number]
    cdef TileCosts old = borders.tiles[number], new = TileCosts(Patch(empty_box(), borders.usual_cost), False)
    cdef int32_t i
    memset(borders.is_cheap + tile.clusters.first, 0, tile.clusters.size)
    for i in range(tile.polygons.first, tile.polygons.first + tile.mesh.polygon_count):
        new.varies |= surface.polygons[i].cost != borders.usual_cost
        if surface.polygons[i].cost < borders.usual_cost:
            new.cheap = Patch(box_union(new.cheap.box, surface.boxes[i]), min(new.cheap.cost, surface.polygons[i].cost))
            borders.is_cheap[surface.polygons[i].cluster] = True
    borders.tiles[number] = new
    borders.varied_count += new.varies - old.varies
    return min(old.cheap.cost, new.cheap.cost) < borders.usual_cost


cdef void add_patch(Borders borders, Patch patch) noexcept:
    """Join it to recent ones where the result is compact, as the parts of one area in several tiles are."""
    cdef Py_ssize_t i = borders.patch_count
    cdef Patch* other
    cdef Patch both
    while i > max(borders.patch_count - RECENT_PATCHES, 0):
        i -= 1
        other = &borders.patches[i]
        both = Patch(box_union(patch.box, other.box), min(patch.cost, other.cost))
        if width_of(&both) ** 2 <= COMPACT * (width_of(&patch) ** 2 + width_of(other) ** 2):
            patch, i = both, borders.patch_count - 1
            other[0], borders.patch_count = borders.patches[i], i
    borders.patches[borders.patch_count] = patch
    borders.patch_count += 1


cdef void list_patches(Borders borders, const TileFrame* frame) noexcept:
    cdef Window window = all_tiles(frame)
    cdef int32_t tile = next_tile(frame, &window, NONE)
    borders.patch_count, borders.least_cost = 0, borders.usual_cost
    while tile != NONE:
        if borders.tiles[tile].cheap.cost < borders.usual_cost:
            borders.least_cost = min(borders.least_cost, borders.tiles[tile].cheap.cost)
            add_patch(borders, borders.tiles[tile].cheap)
        tile = next_tile(frame, &window, tile)


cdef inline void accumulate(int32_t* counts, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        counts[i + 1] += counts[i]


cdef int count_cheap_clusters(Borders borders, const Surface* surface) except -1:
    cdef Py_ssize_t count = surface.clusters.node_count, number, i
    cdef const Tile* tile
    reserve(&borders.cheap_clusters, &borders.cluster_capacity, count + 1, sizeof(int32_t))
    memset(borders.cheap_clusters, 0, (count + 1) * sizeof(int32_t))
    for number in range(surface.frame.count):
        tile = &surface.tiles[number]
        if borders.tiles[number].cheap.cost < borders.usual_cost:
            for i in range(tile.clusters.first, tile.clusters.first + tile.mesh.clusters.node_count):
                borders.cheap_clusters[surface.clusters.nodes[i].order + 1] = borders.is_cheap[i]
    accumulate(borders.cheap_clusters, count)
    return 0


cdef inline bint holds_any(GoalBounds bounds, const int32_t* before, uint32_t count) noexcept:
    """`before` has, for each order up to `count`, how many things have a lower one."""
    cdef uint32_t stop = bounds.first + bounds.span
    cdef int32_t held = before[min(stop, count)] - before[min(bounds.first, count)]
    return held + (before[count] if stop < bounds.first else 0) > 0


cdef int copy_edges(Borders borders, const Surface* surface, const Tile* tile) except -1:
    """A dead end may hold a cheaper way if its mouth is dear, or if there is cheap ground in it.

    The way out of one that lies in a tile is always open, so that it depends on no other tile.
    """
    cdef uint32_t count = <uint32_t>tile.mesh.polygon_count
    cdef Polygon polygon
    cdef Edge* edge
    cdef int32_t i
    reserve(&borders.cheap_polygons, &borders.polygon_capacity, count + 1, sizeof(int32_t))
    borders.cheap_polygons[0] = 0
    for polygon in tile.mesh.polygons[:count]:
        borders.cheap_polygons[polygon.order + 1] = polygon.cost < borders.usual_cost
    accumulate(borders.cheap_polygons, count)
    for i in range(tile.edges.first, tile.edges.first + tile.mesh.edge_count):
        edge = &borders.edges[i]
        edge[0] = surface.edges[i]
        edge.corner = NONE
        if edge.twin >= 0 and cost_beside(surface, i) != cost_beside(surface, edge.twin):
            edge.twin = WALL
        if cost_beside(surface, i) > borders.usual_cost or edge.goals.span > count or holds_any(
            tile.mesh.edges[i - tile.edges.first].goals, borders.cheap_polygons, count
        ):
            edge.goals = any_goal()
    bound_arcs(borders, surface, tile)
    return 0


cdef void bound_arcs(Borders borders, const Surface* surface, const Tile* tile) noexcept:
    """Apply `copy_edges`' rule to the edges between clusters."""
    cdef uint32_t count = <uint32_t>surface.clusters.node_count
    cdef int32_t i, edge
    cdef GoalBounds goals
    for i in range(tile.arcs.first, tile.arcs.first + tile.mesh.clusters.arc_count):
        edge = surface.clusters.arcs[i].edge
        goals = surface.edges[edge].goals
        if cost_beside(surface, edge) > borders.usual_cost or holds_any(goals, borders.cheap_clusters, count):
            goals = any_goal()
        borders.edges[edge].goals = goals


cdef void mark_corners(Surface* walled, const Tile* tile, const TileMesh* mesh) noexcept:
    """Mark those at which a tile's edges begin. At a seam, the wall that names one may be in another tile."""
    cdef int32_t i, seam, edge
    for i in range(tile.edges.first, tile.edges.first + tile.mesh.edge_count):
        if walled.edges[i].twin == WALL:
            mark_corner(walled, i)
    for i in range(mesh.starts[OPEN_CORNER]):
        seam = tile.edges.first + mesh.pending[i]
        edge = fan_right(walled.edges, seam)
        while edge != NONE and edge != seam:
            if walled.edges[edge].twin == WALL:
                mark_corner(walled, edge)
            edge = fan_right(walled.edges, edge)
