"""Rays, and visibility polygons by triangular expansion: a wedge narrows at each portal until it meets walls."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, cross, distance as between, dot, minus, same, times, turned, unit
from pathfind.geometry._visibility cimport View, Wedge
from pathfind.mesh._layer cimport can_go_straight, find_location, to_surface, to_world
from pathfind.mesh.storage._locate cimport Location, next_containing, next_near, walk_straight
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface, end_of, l1_norm, nearest_on_segment, origin_of

from pathfind.grid.sight.hit import Hit

cdef double THINNEST = 1e-14  # a narrower angle is rounding
cdef double INTO_WALL = 1e-6  # cells; a hit is moved this far to find its cell


cdef struct Window:  # the part of an edge that is seen, between two directions from the eye
    Point right, left
    int32_t edge


cdef inline bint is_wide(Point right, Point left) noexcept:
    return cross(right, left) > THINNEST * l1_norm(right) * l1_norm(left)


cdef inline Point ray_meets(Point direction, Point a, Point b) noexcept:
    """Where a ray from the eye meets the edge from `a` to `b`."""
    if same(direction, b):
        return b
    cdef Point side = minus(b, a)
    return along(a, side, min(max(cross(a, direction) / cross(direction, side), 0.0), 1.0))


@cython.final
cdef class MeshView(View):
    cdef const Surface* surface
    cdef Point eye_on_surface
    cdef Window* stack  # with the rightmost on top
    cdef Py_ssize_t stack_count, stack_capacity

    def __dealloc__(self):
        release(self.stack)

    cdef inline int push(self, int32_t number, Point right, Point left) except -1:
        """Push what is seen of an edge between two directions, if anything."""
        cdef const Edge* edge = &self.surface.edges[number]
        cdef Point a = minus(origin_of(edge), self.eye_on_surface)
        cdef Point b = minus(end_of(self.surface, edge), self.eye_on_surface)
        if cross(right, b) <= 0 and cross(right, a) <= 0:
            return 0
        if cross(a, b) <= self.surface.epsilon * l1_norm(minus(b, a)):  # seen from behind, or edge on
            return 0
        if cross(right, a) >= 0:
            if cross(a, left) <= 0:
                return 0
            right = a
        if cross(b, left) >= 0:
            left = b
        if is_wide(right, left):
            reserve(&self.stack, &self.stack_capacity, self.stack_count + 1, sizeof(Window))
            self.stack[self.stack_count] = Window(right, left, number)
            self.stack_count += 1
        return 0

    cdef int push_round_eye(self, Wedge wedge) except -1:
        """An eye on an edge or a corner is in several polygons, so their edges have to be sorted."""
        cdef int32_t polygon = next_containing(self.surface, self.eye_on_surface, NONE), first, edge
        cdef Py_ssize_t i, j
        while polygon != NONE:
            first = self.surface.polygons[polygon].first
            for edge in range(first + self.surface.polygons[polygon].count - 1, first - 1, -1):
                self.push(edge, wedge.right, wedge.left)
            polygon = next_containing(self.surface, self.eye_on_surface, polygon)
        for i in range(1, self.stack_count):
            j = i
            while j and cross(self.stack[j - 1].right, self.stack[j].right) > 0:
                self.stack[j - 1], self.stack[j] = self.stack[j], self.stack[j - 1]
                j -= 1
        return 0

    cdef int trace(self, Wedge wedge) except -1:
        cdef Point reached = wedge.right
        cdef Window window
        self.push_round_eye(wedge)
        while self.stack_count:
            window = self.stack[self.stack_count - 1]
            if is_wide(reached, window.right):  # the eye is against a wall
                self.add_corner(Point(0, 0))
            self.expand(self.stack_count - 1)
            reached = window.left
        return self.add_corner(Point(0, 0)) if is_wide(reached, wedge.left) else 0

    cdef int expand(self, Py_ssize_t until) except -1:
        """Look through windows until the stack is down to a size."""
        cdef const Edge* edges = self.surface.edges
        cdef Window window
        cdef Point a, b, nearest
        cdef int32_t twin, edge
        while self.stack_count > until:
            self.stack_count -= 1
            window = self.stack[self.stack_count]
            twin = edges[window.edge].twin
            a = minus(origin_of(&edges[window.edge]), self.eye_on_surface)
            b = minus(end_of(self.surface, &edges[window.edge]), self.eye_on_surface)
            if twin < 0:
                self.add_wall(ray_meets(window.right, a, b), ray_meets(window.left, a, b))
                continue
            if self.range < INFINITY:
                nearest = nearest_on_segment(a, b, Point(0, 0))
                if dot(nearest, nearest) >= self.range * self.range:
                    self.add_arc(window.right, window.left)
                    continue
            edge = edges[twin].previous
            while edge != twin:
                self.push(edge, window.right, window.left)
                edge = edges[edge].previous
        return 0


cdef object visibility_polygon(Layer layer, object point, object distance, object facing, object fov):
    cdef MeshView view = MeshView.__new__(MeshView)
    view.read(point, distance, facing, fov, layer.scale)
    cdef Location eye = find_location(layer, view.eye)
    if eye.polygon != NONE:
        view.surface, view.eye_on_surface, view.epsilon = layer.surface, eye.at, 4 * layer.surface.epsilon
        view.trace_all()
    return view.polygon()


cdef Point furthest_along(const Surface* surface, Point start, Point end) noexcept:
    """How far a ray gets. From where two walls meet, it may leave on either side."""
    cdef int32_t polygon = next_containing(surface, start, NONE)
    cdef Point furthest = start
    cdef Location location
    while polygon != NONE:
        location = Location(start, polygon)
        walk_straight(surface, &location, end)
        if between(start, location.at) > between(start, furthest):
            furthest = location.at
        polygon = next_containing(surface, start, polygon)
    return furthest


cdef Point wall_normal(const Surface* surface, Point at, Point way) noexcept:
    """Of the walls through a point, the normal of the one that faces a ray most squarely."""
    cdef double reach = 16 * surface.epsilon, least = INFINITY
    cdef int32_t polygon = next_near(surface, at, reach, NONE), i
    cdef const Edge* edge
    cdef Point best = Point(0, 0), normal, a, b
    while polygon != NONE:
        for i in range(surface.polygons[polygon].count):
            edge = &surface.edges[surface.polygons[polygon].first + i]
            a, b = origin_of(edge), end_of(surface, edge)
            if edge.twin < 0 and not same(a, b) and between(nearest_on_segment(a, b, at), at) <= reach:
                normal = times(turned(minus(b, a)), 1 / between(a, b))
                if dot(normal, way) < least:
                    best, least = normal, dot(normal, way)
        polygon = next_near(surface, at, reach, polygon)
    return best


cdef object raycast(Layer layer, object grid, Point start, Point end):
    cdef Location eye = find_location(layer, start)
    cdef Point point = start, normal = Point(0, 0), behind = start, way = minus(end, start)
    if eye.polygon != NONE:
        if can_go_straight(layer, start, end):
            return None
        point = furthest_along(layer.surface, eye.at, to_surface(layer, end))
        normal, point = wall_normal(layer.surface, point, way), to_world(layer, point)
        behind = along(point, minus(unit(way), normal), INTO_WALL * layer.scale)
    cell = None if grid is None else grid.cell_at((behind.x, behind.y))
    return Hit((point.x, point.y), cell, (normal.x + 0.0, normal.y + 0.0), between(start, point))
