"""A navmesh as agents see it. Its layers never change, so holding it takes no lock."""

cimport cython
from libc.stdint cimport int32_t

from pathfind.agents._fence cimport Fence, fence
from pathfind.agents._grid_ground cimport GridGround
from pathfind.agents._ground cimport Ground
from pathfind.agents._plane cimport dot, gap, minus, norm, point, times
from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer, can_go_straight, locate, move_onto, slide
from pathfind.mesh._navmesh cimport NavMesh
from pathfind.mesh._surface cimport Box, Surface

cdef double UNITS_ACROSS = 100  # polygons have no cells, so "nearby" is a share of the whole map


@cython.final
cdef class MeshGround(Ground):
    """No polygon hints are kept: on a border they could change an answer, and they are not saved."""

    cdef NavMesh mesh
    cdef double own_radius
    cdef dict layers  # by radius, for `version`
    cdef Layer latest

    def __cinit__(self, NavMesh mesh not None):
        cdef const Surface* surface
        cdef Box bounds
        self.nav = self.mesh = mesh
        self.own_radius, self.layers, self.version = mesh.radius, {}, -1
        if mesh.grid is not None:
            self.unit = mesh.grid.cell_size
            return
        layer = mesh.layer_for(0)
        surface = layer.surface
        if surface.polygon_count:
            bounds = surface.boxes[surface.level_starts[surface.top_level]]
            self.unit = gap(point(bounds.x0, bounds.y0), point(bounds.x1, bounds.y1)) / UNITS_ACROSS

    cdef int enter(self) except -1:
        version = self.mesh.current_version()
        if version != self.version:
            self.layers, self.latest, self.version = {}, None, version
        return 0

    cdef Layer layer(self, double radius):
        if self.latest is None or self.latest.radius != radius:
            layer = self.layers.get(radius)
            if layer is None:
                layer = self.layers[radius] = self.mesh.layer_for(radius)
            self.latest = layer
        return self.latest

    cdef bint clear(self, Point a, Point b, double radius) except -1:
        return can_go_straight(self.layer(radius or self.own_radius), a, b, NULL)

    cdef bint visible(self, Point a, Point b) except -1:
        return can_go_straight(self.layer(0), a, b, NULL)

    cdef bint place(self, Point* at, double radius) except -1:
        cdef Layer layer = self.layer(radius or self.own_radius)
        cdef Point spot = at[0]
        if locate(layer, spot, NULL) >= 0:
            return True
        if locate(self.layer(0), spot, NULL) < 0 or not move_onto(layer, &spot, NULL):
            return False
        if gap(spot, at[0]) > 1.5 * layer.radius or not self.visible(at[0], spot):
            return False
        at[0] = spot
        return True

    cdef bint obstruct(self, Point at, Point* to, double radius, Fence* wall) except -1:
        cdef Layer layer = self.layer(radius or self.own_radius)
        cdef int32_t hint = -1
        if locate(layer, at, &hint) < 0:
            wall[0] = fence(times(minus(to[0], at), 1 / gap(to[0], at)), 0, -1)
            return True
        cdef Point end = slide(layer, at, to[0], &hint), excess = minus(to[0], end)
        if norm(excess) < 1e-8 * self.unit:  # it only grazes the wall
            to[0] = end
            return False
        excess = times(excess, 1 / norm(excess))
        wall[0] = fence(excess, max(dot(minus(end, at), excess), 0), -1)
        return True

    def revision(self):
        return self.mesh.current_version()

    def in_world_units(self, path):
        if self.mesh.grid is None:
            return Ground.in_world_units(self, path)
        return GridGround(self.mesh.grid).in_world_units(path)

    def search(self, query, nodes):
        path = self.mesh.path(
            query.start, query.goal, radius=query.radius or None, exact=query.smooth, smooth=query.smooth,
            partial=query.partial, max_nodes=query.max_nodes,
        )
        return path, path.expanded
