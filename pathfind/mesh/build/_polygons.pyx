"""Makes a surface from polygons in arrays, and finds where loose polygons touch or overlap."""

from libc.math cimport fabs
from libc.stdint cimport int32_t
from libc.string cimport memset

from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point
from pathfind.mesh.build._dead_ends cimport find_dead_ends
from pathfind.mesh.build._half_edges cimport add_edge, close_ring, merge_triangles, pack
from pathfind.mesh.storage._locate cimport next_near
from pathfind.mesh.storage._surface cimport (
    NONE, WALL, Box, Edge, Polygon, SurfaceOwner, Surface, build_tree, end_of, mark_corner, nearest_on_segment,
    epsilon_for, origin_of, surface_free, turn,
)

import numpy as np

ROUNDING = epsilon_for(1)  # a surface's epsilon, as a share of its largest coordinate


def surface_of(
    const double[:, ::1] points, const Py_ssize_t[::1] starts, const Py_ssize_t[::1] twins, bint merge
):
    """A SurfaceOwner, and for each of its polygons the index of its first point.

    Ring i is points[starts[i]:starts[i + 1]], convex and anticlockwise. `twins` pairs up the edges, each
    known by its first point, with -1 for walls. With `merge` the rings are triangles, to be merged.
    """
    cdef SurfaceOwner owner = SurfaceOwner.__new__(SurfaceOwner)
    cdef Surface* surface = &owner.surface
    cdef Surface unpacked
    cdef Py_ssize_t ring, i
    cdef double extent = 0
    memset(&unpacked, 0, sizeof(Surface))
    try:
        for ring in range(starts.shape[0] - 1):
            for i in range(starts[ring], starts[ring + 1]):
                add_edge(&unpacked, Point(points[i, 0], points[i, 1]))
                unpacked.edges[i].twin = <int32_t>twins[i]
                extent = max(extent, fabs(points[i, 0]), fabs(points[i, 1]))
            close_ring(&unpacked, <int32_t>starts[ring])
        if merge:
            merge_triangles(&unpacked)
        pack(&unpacked, surface)
    finally:
        surface_free(&unpacked)
    firsts = np.array([surface.polygons[i].order for i in range(surface.polygon_count)], np.intp)
    surface.epsilon = epsilon_for(extent)
    for i in range(surface.edge_count):
        if surface.edges[i].twin == WALL:
            mark_corner(surface, <int32_t>i)
    find_dead_ends(surface, NULL, 0)
    build_tree(surface)
    return owner, firsts


def walls_near(SurfaceOwner owner, const Py_ssize_t[::1] firsts, const double[:, ::1] points, double reach):
    """Rows of (point, edge) for the walls within reach of each point, edges being numbered as they came."""
    cdef const Surface* surface = &owner.surface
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


def find_overlap(SurfaceOwner owner, double depth):
    """Two polygons that overlap by more than `depth`, or None."""
    cdef const Surface* surface = &owner.surface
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
