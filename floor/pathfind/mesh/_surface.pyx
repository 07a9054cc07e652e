"""Derives what searches need from a surface's polygons: corners, regions, dead ends and a box tree."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, UINT32_MAX
from libc.string cimport memset

from pathfind.core._memory cimport release, reserve


cdef struct Visit:
    int32_t polygon
    int32_t entry  # its own edge by which the walk came in
    int32_t edge  # the next one to look through
    uint32_t lowest  # the least order that a portal leads to from here or from further on


@cython.final
cdef class Shape:
    def __dealloc__(self):
        surface_free(&self.surface)


cdef void surface_free(Surface* surface) noexcept nogil:
    release(surface.edges)
    release(surface.polygons)
    release(surface.boxes)
    memset(surface, 0, sizeof(Surface))


cdef int surface_reserve(Surface* surface, Py_ssize_t edges, Py_ssize_t polygons) except -1 nogil:
    if edges > INT32_MAX:
        out_of_memory()
    cdef Py_ssize_t boxes = polygons + polygons // (FAN_OUT - 1) + (FAN_OUT + 1) * MAX_LEVELS
    reserve(&surface.edges, &surface.edge_capacity, edges, sizeof(Edge))
    reserve(&surface.polygons, &surface.polygon_capacity, polygons, sizeof(Polygon))
    return reserve(&surface.boxes, &surface.box_capacity, boxes, sizeof(Box))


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
    if cross(leaving, back) <= surface.slack * (span(leaving) + span(back)):
        edge = wall
        while edge >= 0:
            edges[edge].corner = wall
            edge = fan_left(edges, edge)
    return True


cdef int surface_finish(Surface* surface) except -1 nogil:
    """Complete a surface whose edges, corners and polygons' boxes are in place."""
    cdef Visit* stack = NULL
    cdef Py_ssize_t capacity = 0
    reserve(&stack, &capacity, surface.polygon_count, sizeof(Visit))
    find_regions(surface, stack)
    release(stack)
    build_tree(surface)
    return 0


cdef void find_regions(Surface* surface, Visit* stack) noexcept nogil:
    """Number the polygons depth first, and gate the portals at each cut vertex of their graph."""
    cdef Edge* edges = surface.edges
    cdef Polygon* polygons = surface.polygons
    cdef Visit* top
    cdef uint32_t order = 0
    cdef int32_t root, twin, beyond
    cdef Py_ssize_t depth
    for root in range(surface.polygon_count):
        polygons[root].order = UINT32_MAX
    for root in range(surface.polygon_count):
        if polygons[root].region != NONE:
            continue
        polygons[root].region, polygons[root].order = root, order
        stack[0] = Visit(root, NONE, polygons[root].first, order)
        order += 1
        depth = 0
        while depth >= 0:
            top = &stack[depth]
            if top.edge == polygons[top.polygon].first + polygons[top.polygon].count:
                depth -= 1
                if depth >= 0:
                    stack[depth].lowest = min(stack[depth].lowest, top.lowest)
                    gate_portals(surface, &polygons[stack[depth].polygon], top, order)
                continue
            twin = edges[top.edge].twin
            top.edge += 1
            if twin < 0 or top.edge - 1 == top.entry:
                continue
            beyond = edges[twin].polygon
            if polygons[beyond].region != NONE:
                top.lowest = min(top.lowest, polygons[beyond].order)
                continue
            polygons[beyond].region, polygons[beyond].order = root, order
            depth += 1
            stack[depth] = Visit(beyond, twin, polygons[beyond].first, order)
            order += 1


cdef inline void gate_portals(Surface* surface, Polygon* parent, Visit* child, uint32_t stop) noexcept nogil:
    """A shortest path never comes back to a convex polygon, so it shuns what hangs from that alone."""
    cdef Edge* edges = surface.edges
    cdef Edge* edge
    cdef uint32_t first = surface.polygons[child.polygon].order
    cdef int32_t index
    if child.lowest > parent.order:
        edge = &edges[child.entry]
        edge.first_goal, edge.goal_span = stop, UINT32_MAX - (stop - first) + 1
        edges[edge.twin].first_goal, edges[edge.twin].goal_span = first, stop - first
    elif child.lowest == parent.order:
        for index in range(parent.first, parent.first + parent.count):
            edge = &edges[index]
            if edge.twin >= 0 and surface.polygons[edges[edge.twin].polygon].order - first < stop - first:
                edge.first_goal, edge.goal_span = first, stop - first


cdef void build_tree(Surface* surface) noexcept nogil:
    cdef Box* boxes = surface.boxes
    cdef Py_ssize_t start = 0, count = surface.polygon_count, i, j
    cdef int level = 0
    while True:
        surface.level_starts[level] = start
        while count % FAN_OUT or count == 0:
            boxes[start + count] = Box(INFINITY, INFINITY, -INFINITY, -INFINITY)
            count += 1
        if count == FAN_OUT:
            surface.top_level = level
            return
        for i in range(count // FAN_OUT):
            boxes[start + count + i] = boxes[start + FAN_OUT * i]
            for j in range(1, FAN_OUT):
                boxes[start + count + i] = box_union(boxes[start + count + i], boxes[start + FAN_OUT * i + j])
        start, count, level = start + count, count // FAN_OUT, level + 1
