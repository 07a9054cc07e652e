"""Makes a surface from polygons in arrays, and finds where loose polygons touch or overlap."""

from libc.math cimport fabs
from libc.stdint cimport int32_t
from libc.string cimport memset

from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point
from pathfind.mesh._dead_ends cimport find_dead_ends
from pathfind.mesh._draft cimport add_edge, close_ring, merge_triangles, pack
from pathfind.mesh._locate cimport next_near
from pathfind.mesh._surface cimport (
    NONE, WALL, Box, Edge, Polygon, Shape, Surface, build_tree, end_of, mark_corner, nearest_on_segment,
    origin_of, surface_free, turn,
)

import numpy as np

ROUNDING = 2.0 ** -48  # a surface's slack, as a share of its largest coordinate


def shape_of(
    const double[:, ::1] points, const Py_ssize_t[::1] starts, const Py_ssize_t[::1] twins, bint merge
):
    """A Shape, and for each of its polygons the index of its first point.

    Ring i is points[starts[i]:starts[i + 1]], convex and anticlockwise. `twins` pairs up the edges, each
    known by its first point, with -1 for walls. With `merge` the rings are triangles, to be merged.
    """
    cdef Shape shape = Shape.__new__(Shape)
    cdef Surface* surface = &shape.surface
    cdef Surface draft
    cdef Py_ssize_t ring, i
    cdef double extent = 0
    memset(&draft, 0, sizeof(Surface))
    try:
        for ring in range(starts.shape[0] - 1):
            for i in range(starts[ring], starts[ring + 1]):
                add_edge(&draft, Point(points[i, 0], points[i, 1]))
                draft.edges[i].twin = <int32_t>twins[i]
                extent = max(extent, fabs(points[i, 0]), fabs(points[i, 1]))
            close_ring(&draft, <int32_t>starts[ring])
        if merge:
            merge_triangles(&draft)
        pack(&draft, surface)
    finally:
        surface_free(&draft)
    firsts = np.array([surface.polygons[i].order for i in range(surface.polygon_count)], np.intp)
    surface.slack = extent * ROUNDING
    for i in range(surface.edge_count):
        if surface.edges[i].twin == WALL:
            mark_corner(surface, <int32_t>i)
    find_dead_ends(surface, NULL, 0)
    build_tree(surface)
    return shape, firsts


def walls_near(Shape shape, const Py_ssize_t[::1] firsts, const double[:, ::1] points, double reach):
    """Rows of (point, edge) for the walls within reach of each point, edges being numbered as they came."""
    cdef const Surface* surface = &shape.surface
    cdef const Edge* edge
    cdef Py_ssize_t i, side
    cdef int32_t polygon
    cdef Point point, nearest
    found = []
    for i in range(points.shape[0]):
        point = Point(points[i, 0], points[i, 1])
        polygon = next_near(surface, point, reach, NONE)
        while polygon != NONE:
            for side in range(surface.polygons[polygon].count):
                edge = &surface.edges[surface.polygons[polygon].first + side]
                if edge.twin == WALL:
                    nearest = nearest_on_segment(origin_of(edge), end_of(surface, edge), point)
                    if distance(point, nearest) <= reach:
                        found.append((i, firsts[polygon] + side))
            polygon = next_near(surface, point, reach, polygon)
    return np.array(found, np.intp).reshape(-1, 2)


cdef bint has_parting_edge(const Surface* surface, Polygon own, Polygon other, double depth) noexcept:
    cdef Py_ssize_t i, j
    cdef Point a, b
    cdef double allowed
    for i in range(own.first, own.first + own.count):
        a, b = origin_of(&surface.edges[i]), end_of(surface, &surface.edges[i])
        allowed = depth * distance(a, b)
        for j in range(other.first, other.first + other.count):
            if turn(a, b, origin_of(&surface.edges[j])) > allowed:
                break
        else:
            return True
    return False


def find_overlap(Shape shape, double depth):
    """Two polygons that overlap by more than `depth`, or None."""
    cdef const Surface* surface = &shape.surface
    cdef int32_t first, second
    cdef Box box
    cdef Point middle
    cdef double reach
    for first in range(surface.polygon_count):
        box = surface.boxes[first]
        middle = Point((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2)
        reach = max(box.x1 - box.x0, box.y1 - box.y0) / 2
        second = next_near(surface, middle, reach, first)
        while second != NONE:
            if not (
                has_parting_edge(surface, surface.polygons[first], surface.polygons[second], depth)
                or has_parting_edge(surface, surface.polygons[second], surface.polygons[first], depth)
            ):
                return first, second
            second = next_near(surface, middle, reach, second)
    return None
