"""A navmesh as agents see it. Its layers never change, so holding it takes no lock."""

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._half_planes cimport HalfPlane, half_plane
from pathfind.agents.maps._grid_map cimport GridMap
from pathfind.agents.maps._map cimport Map
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, capped, distance, dot, minus, point, times
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer, can_go_straight, locate, move_onto
from pathfind.mesh._navmesh cimport NavMesh
from pathfind.mesh.storage._surface cimport FAN_OUT, Box, Surface, box_union

cdef double UNITS_ACROSS = 100  # polygons have no cells, so "nearby" is a share of the whole map
# A body of no size stops this many units short of a wall. At a point where two walls meet it would be on both
# sides of them, and its next route could leave by the wrong one.
cdef double SHORT = 1e-4
cdef double TOUCHING = 5e-7  # the same for one who steers, which must still count as reaching a waypoint
cdef double GRAZE = 1e-8  # a step that ends no deeper in a wall is off by rounding alone
cdef int BISECTIONS = 30


cdef Path stopping_short(Path path, double by):
    cdef Point* points = <Point*>path.route.items
    cdef Py_ssize_t last = path.route.count - 1
    cdef Point end = along(points[last], capped(minus(points[last - 1], points[last]), by), 1)
    return Path([*path[:last], (end.x, end.y)], path.status, path.cost, expanded=path.expanded)


@cython.final
cdef class MeshMap(Map):
    """No polygon hints are kept: on a border they could change an answer, and they are not saved."""

    cdef NavMesh mesh
    cdef double own_radius
    cdef dict layers  # by radius, for `version`
    cdef Layer latest

    def __cinit__(self, NavMesh mesh not None):
        cdef const Surface* surface
        cdef Box bounds
        cdef int i
        self.nav = self.mesh = mesh
        self.own_radius, self.layers, self.version = mesh.radius, {}, -1
        if mesh.grid is not None:
            self.unit = mesh.grid.cell_size
            return
        layer = mesh.layer_for(0)
        surface = layer.surface
        if surface.polygon_count:
            bounds = surface.boxes[surface.level_starts[surface.top_level]]
            for i in range(1, FAN_OUT):
                bounds = box_union(bounds, surface.boxes[surface.level_starts[surface.top_level] + i])
            self.unit = distance(point(bounds.x0, bounds.y0), point(bounds.x1, bounds.y1)) / UNITS_ACROSS

    cdef int lock(self) except -1:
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

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        cdef double radius = body.x
        return can_go_straight(self.layer(radius or self.own_radius), a, b, NULL)

    cdef bint no_wall_between(self, Point a, Point b) except -1:
        return can_go_straight(self.layer(0), a, b, NULL)

    cdef bint place(self, Point* at, Footprint body) except -1:
        cdef double radius = body.x
        cdef Layer layer = self.layer(radius or self.own_radius)
        cdef Point spot = at[0]
        if locate(layer, spot, NULL) >= 0:
            return True
        if locate(self.layer(0), spot, NULL) < 0 or not move_onto(layer, &spot, NULL):
            return False
        if distance(spot, at[0]) > 1.5 * layer.radius or not self.no_wall_between(at[0], spot):
            return False
        at[0] = spot
        return True

    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1:
        """Bisect the step for a point just inside the first wall on it. The way out from there is the normal."""
        cdef double radius = body.x
        cdef Layer layer = self.layer(radius or self.own_radius)
        cdef double length = distance(to[0], at), free = 0, barred = length, reach = length
        cdef double graze = GRAZE * self.unit
        cdef Point way = times(minus(to[0], at), 1 / length), probe = to[0], nearest, normal
        cdef int32_t hint = -1, polygon = locate(layer, at, &hint)
        for _ in range(BISECTIONS if polygon >= 0 else 0):
            nearest, hint = probe, polygon
            move_onto(layer, &nearest, &hint)
            hint = polygon
            if distance(nearest, probe) > graze:
                normal = times(minus(probe, nearest), 1 / distance(nearest, probe))
                if dot(minus(nearest, at), normal) > -graze / 2 - layer.build_error:
                    wall[0] = half_plane(normal, max(dot(minus(nearest, at), normal), 0), -1)
                    return True
                barred = reach
            elif not can_go_straight(layer, at, nearest, &hint):
                barred = reach
            elif reach < length:
                free = reach
            else:
                if not (layer.radius or can_go_straight(layer, at, along(nearest, way, SHORT * self.unit), &hint)):
                    nearest = along(nearest, minus(at, nearest), min(TOUCHING * self.unit / length, 1))
                to[0] = nearest
                return False
            reach = (free + barred) / 2
            probe = along(at, way, reach)
        wall[0] = half_plane(way, free, -1)
        return True

    def current_version(self):
        return self.mesh.current_version()

    def in_world_units(self, path):
        if self.mesh.grid is None:
            return Map.in_world_units(self, path)
        return GridMap(self.mesh.grid).in_world_units(path)

    def search(self, query, nodes):
        path = self.mesh.path(
            query.start, query.goal, radius=query.radius or None, exact=query.smooth, smooth=query.smooth,
            partial=query.partial, max_nodes=query.max_nodes,
        )
        if path.partial and len(path) > 1 and not (query.radius or self.own_radius):
            path = stopping_short(path, SHORT * self.unit)
        return path, path.expanded
