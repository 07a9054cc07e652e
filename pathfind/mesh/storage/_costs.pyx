"""Walls off each region of one cost, so that the search for shortest paths works inside it."""

cimport cython
from libc.stdint cimport int32_t, uint32_t

from pathfind.core._memory cimport release, zeroed
from pathfind.mesh.storage._surface cimport (
    NONE, WALL, Edge, GoalBounds, Polygon, Range, any_goal, box_union, empty_box, mark_corner,
)

cdef Py_ssize_t RECENT_PATCHES = 32
cdef double COMPACT = 1.3  # two squares side by side come to 1.25


@cython.final
cdef class CostSurface:
    def __dealloc__(self):
        release(self.walled.edges)
        release(self.patches)


cdef CostSurface cost_surface(SurfaceOwner owner, double usual_cost):
    cdef CostSurface costs = CostSurface.__new__(CostSurface)
    costs.owner, costs.open, costs.usual_cost, costs.least_cost = owner, &owner.surface, usual_cost, usual_cost
    if not find_patches(costs):
        return None
    cdef Edge* edges = <Edge*>zeroed(costs.open.edge_count, sizeof(Edge))
    cdef int32_t i
    costs.walled = owner.surface
    costs.walled.edges = edges
    for i in range(costs.open.edge_count):
        edges[i] = costs.open.edges[i]
        edges[i].corner = NONE
        if edges[i].twin >= 0 and cost_beside(costs.open, i) != cost_beside(costs.open, edges[i].twin):
            edges[i].twin = WALL
    for i in range(costs.open.edge_count):
        if edges[i].twin == WALL:
            mark_corner(&costs.walled, i)
    open_dead_ends(costs)
    return costs


cdef inline bint holds_any(GoalBounds bounds, const int32_t* before, uint32_t count) noexcept:
    """`before` has, for each order up to `count`, how many things have a lower one."""
    cdef uint32_t stop = bounds.first + bounds.span
    cdef int32_t held = before[min(stop, count)] - before[min(bounds.first, count)]
    return held + (before[count] if stop < bounds.first else 0) > 0


cdef int open_dead_ends(CostSurface costs) except -1:
    """A dead end may hold a cheaper way if its mouth is dear, or if there is cheap ground in it."""
    cdef const Surface* surface = costs.open
    cdef uint32_t count = <uint32_t>max(surface.polygon_count, surface.clusters.node_count)
    cdef int32_t* by_polygon = <int32_t*>zeroed(2 * (count + 1), sizeof(int32_t))
    cdef int32_t* by_cluster = by_polygon + count + 1
    cdef Edge* edge
    cdef Polygon polygon
    cdef int32_t i
    for polygon in surface.polygons[:surface.polygon_count]:
        if polygon.cost < costs.usual_cost:
            by_polygon[polygon.order + 1] = by_cluster[surface.clusters.nodes[polygon.cluster].order + 1] = 1
    for i in range(<int32_t>count):
        by_polygon[i + 1] += by_polygon[i]
        by_cluster[i + 1] += by_cluster[i]
    for i in range(surface.edge_count):
        edge = &costs.walled.edges[i]
        if cost_beside(surface, i) > costs.usual_cost or holds_any(
            edge.goals, by_cluster if edge.arc >= 0 else by_polygon, count
        ):
            edge.goals = any_goal()
    release(by_polygon)
    return 0


cdef void add_patch(CostSurface costs, Patch patch) noexcept:
    """Join it to recent ones where the result is compact, as the parts of one area in several tiles are."""
    cdef Py_ssize_t i = costs.patch_count
    cdef Patch* other
    cdef Patch both
    while i > max(costs.patch_count - RECENT_PATCHES, 0):
        i -= 1
        other = &costs.patches[i]
        both = Patch(box_union(patch.box, other.box), min(patch.cost, other.cost))
        if width_of(&both) ** 2 <= COMPACT * (width_of(&patch) ** 2 + width_of(other) ** 2):
            patch, i = both, costs.patch_count - 1
            other[0], costs.patch_count = costs.patches[i], i
    costs.patches[costs.patch_count] = patch
    costs.patch_count += 1


cdef bint find_patches(CostSurface costs) except -1:
    """At most one for each tile that has cheap ground. False if all ground has the usual cost."""
    cdef const Surface* surface = costs.open
    cdef bint varies = False
    cdef int32_t tile, i
    cdef Range polygons
    cdef Patch patch
    costs.patches = <Patch*>zeroed(surface.columns * surface.rows, sizeof(Patch))
    for tile in range(surface.columns * surface.rows):
        patch, polygons = Patch(empty_box(), costs.usual_cost), surface.tiles[tile].polygons
        for i in range(polygons.first, polygons.first + polygons.size):
            varies |= surface.polygons[i].cost != costs.usual_cost
            if surface.polygons[i].cost < costs.usual_cost:
                patch = Patch(box_union(patch.box, surface.boxes[i]), min(patch.cost, surface.polygons[i].cost))
        if patch.cost < costs.usual_cost:
            costs.least_cost = min(costs.least_cost, patch.cost)
            add_patch(costs, patch)
    return varies
