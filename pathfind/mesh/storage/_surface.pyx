"""A surface's memory, its corners and its box tree."""

from libc.string cimport memset

from pathfind.core._memory cimport out_of_memory, release, reserve
from pathfind.core._plane cimport cross, minus


cdef class SurfaceOwner:
    def __dealloc__(self):
        surface_free(&self.surface)


cdef void surface_free(Surface* surface) noexcept nogil:
    release(surface.edges)
    release(surface.polygons)
    release(surface.boxes)
    release(surface.clusters.nodes)
    release(surface.clusters.arcs)
    release(surface.tiles)
    memset(surface, 0, sizeof(Surface))


cdef int surface_reserve(Surface* surface, Py_ssize_t edges, Py_ssize_t polygons) except -1 nogil:
    if edges > INT32_MAX:
        out_of_memory()
    cdef Py_ssize_t boxes = polygons + polygons // (FAN_OUT - 1) + (FAN_OUT + 1) * MAX_LEVELS
    reserve(&surface.edges, &surface.edge_capacity, edges, sizeof(Edge))
    reserve(&surface.polygons, &surface.polygon_capacity, polygons, sizeof(Polygon))
    return reserve(&surface.boxes, &surface.box_capacity, boxes, sizeof(Box))


cdef int graph_reserve(Graph* graph, Py_ssize_t nodes, Py_ssize_t arcs) except -1 nogil:
    reserve(&graph.nodes, &graph.node_capacity, nodes, sizeof(Node))
    return reserve(&graph.arcs, &graph.arc_capacity, arcs, sizeof(Arc))


cdef bint mark_corner(Surface* surface, int32_t wall) noexcept nogil:
    """Note whether a wall edge begins at a corner. False if a seam hides the answer for now.

    A point in a straight wall counts, so that a path can follow the wall from one such point to the next.
    """
    cdef Edge* edges = surface.edges
    cdef int32_t last = last_in_fan(edges, wall), edge
    if fan_left(edges, last) == SEAM:
        return False
    cdef Point at = origin_of(&edges[wall])
    cdef Point leaving = minus(end_of(surface, &edges[wall]), at)
    cdef Point back = minus(origin_of(&edges[edges[last].previous]), at)
    if cross(leaving, back) <= surface.epsilon * (l1_norm(leaving) + l1_norm(back)):
        edge = wall
        while edge >= 0:
            edges[edge].corner = wall
            edge = fan_left(edges, edge)
    return True


cdef Box bounds_of(const Surface* surface) noexcept nogil:
    cdef Box bounds = empty_box()
    cdef TileFrame frame = surface.frame
    cdef Point far = Point(frame.origin.x + frame.columns * frame.side, frame.origin.y + frame.rows * frame.side)
    cdef int i
    if surface.tiles != NULL:
        return grown_by(box_around(frame.origin, far), Point(frame.overhang, frame.overhang))
    for i in range(FAN_OUT):
        bounds = box_union(bounds, surface.boxes[surface.level_starts[surface.top_level] + i])
    return bounds


cdef void build_tree(Surface* surface) noexcept nogil:
    cdef Box* boxes = surface.boxes
    cdef Py_ssize_t start = 0, count = surface.polygon_count, i, j
    cdef int level = 0
    while True:
        surface.level_starts[level] = start
        while count % FAN_OUT or count == 0:
            boxes[start + count] = empty_box()
            count += 1
        if count == FAN_OUT:
            surface.top_level = level
            return
        for i in range(count // FAN_OUT):
            boxes[start + count + i] = boxes[start + FAN_OUT * i]
            for j in range(1, FAN_OUT):
                boxes[start + count + i] = box_union(boxes[start + count + i], boxes[start + FAN_OUT * i + j])
        start, count, level = start + count, count // FAN_OUT, level + 1
