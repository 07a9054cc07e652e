"""Copies a layer's geometry out as arrays in world units."""

from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer, made_exact, to_world
from pathfind.mesh.storage._surface cimport Box, Edge, end_of, origin_of

import numpy as np


cdef inline void put(double[:, :, ::1] rows, Py_ssize_t row, int column, Layer layer, Point point) noexcept:
    point = to_world(layer, made_exact(layer, point))
    rows[row, column, 0], rows[row, column, 1] = point.x, point.y


def boxes_of(Layer layer):
    """`(n, 2, 2)`: each polygon's least and greatest x and y."""
    cdef double[:, :, ::1] rows = np.empty((layer.surface.polygon_count, 2, 2))
    cdef Py_ssize_t i
    cdef Box box
    for i in range(layer.surface.polygon_count):
        box = layer.surface.boxes[i]
        put(rows, i, 0, layer, Point(box.x0, box.y0))
        put(rows, i, 1, layer, Point(box.x1, box.y1))
    return np.asarray(rows)


def edges_of(Layer layer):
    """Each edge's two ends, and its own polygon and the one beyond, which is -1 for a wall."""
    cdef double[:, :, ::1] ends = np.empty((layer.surface.edge_count, 2, 2))
    cdef Py_ssize_t[:, ::1] sides = np.empty((layer.surface.edge_count, 2), np.intp)
    cdef Py_ssize_t i
    cdef const Edge* edge
    for i in range(layer.surface.edge_count):
        edge = &layer.surface.edges[i]
        put(ends, i, 0, layer, origin_of(edge))
        put(ends, i, 1, layer, end_of(layer.surface, edge))
        sides[i, 0] = edge.polygon
        sides[i, 1] = layer.surface.edges[edge.twin].polygon if edge.twin >= 0 else -1
    return np.asarray(ends), np.asarray(sides)
