"""Walls off each region of one cost, so that the search for shortest paths works inside it."""

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._memory cimport release
from pathfind.mesh.storage._surface cimport NONE, WALL, Edge, Range, any_goal, box_union, empty_box, mark_corner, zeroed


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
        edges[i].corner, edges[i].goals = NONE, any_goal()  # a dead end may hold a cheaper way
        if edges[i].twin >= 0 and cost_beside(costs.open, i) != cost_beside(costs.open, edges[i].twin):
            edges[i].twin = WALL
    for i in range(costs.open.edge_count):
        if edges[i].twin == WALL:
            mark_corner(&costs.walled, i)
    return costs


cdef bint find_patches(CostSurface costs) except -1:
    """One for each tile that has cheap ground. False if all ground has the usual cost."""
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
            costs.patches[costs.patch_count], costs.least_cost = patch, min(costs.least_cost, patch.cost)
            costs.patch_count += 1
    return varies
