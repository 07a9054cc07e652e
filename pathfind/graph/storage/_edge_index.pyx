"""EdgeIndex: where a point joins a graph."""

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdlib cimport qsort

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, distance, dot, minus, norm, point
from pathfind.graph.storage._network cimport (
    FORWARD, REMOVED, RESHAPED, Arc, append_node, find_arc, first_arc, is_placed,
)

import numpy as np

cdef enum:
    LEAF = 8  # segments
cdef Box EMPTY = Box(Point(INFINITY, INFINITY), Point(-INFINITY, -INFINITY))


cdef double tolerance_at(Point a, Point b) noexcept nogil:
    """How far rounding may put a mover off the line between two points."""
    return 1e-11 * (fabs(a.x) + fabs(a.y) + fabs(b.x) + fabs(b.y))


cdef double share_along(Point a, Point b, Point spot) noexcept nogil:
    """How far from a to b the segment's nearest point is. It is exactly 0 or 1 at the ends."""
    cdef Point way = minus(b, a)
    cdef double ahead = dot(minus(spot, a), way), whole = dot(way, way), slack = tolerance_at(a, b) * sqrt(whole)
    return 0 if ahead <= slack else 1 if ahead >= whole - slack else ahead / whole


cdef inline Box enclosing(Box box, Point low, Point high) noexcept nogil:
    return Box(
        point(min(box.low.x, low.x), min(box.low.y, low.y)), point(max(box.high.x, high.x), max(box.high.y, high.y))
    )


cdef inline double gap_to(const Box* box, Point spot) noexcept nogil:
    return norm(point(
        max(box.low.x - spot.x, spot.x - box.high.x, 0), max(box.low.y - spot.y, spot.y - box.high.y, 0)
    ))


cdef inline uint32_t spread_bits(uint32_t bits) noexcept nogil:
    bits = (bits | bits << 8) & 0x00FF00FF
    bits = (bits | bits << 4) & 0x0F0F0F0F
    bits = (bits | bits << 2) & 0x33333333
    return (bits | bits << 1) & 0x55555555


cdef inline uint32_t z_key(Box bounds, Point spot) noexcept nogil:
    cdef double side = max(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y, 1e-300)
    spot = minus(spot, bounds.low)
    return spread_bits(<uint32_t>(spot.x / side * 65535)) | spread_bits(<uint32_t>(spot.y / side * 65535)) << 1


def z_order(const double[:, ::1] points):
    """The order that keeps near points together."""
    cdef Box bounds = EMPTY
    cdef uint32_t[::1] keys = np.empty(points.shape[0], np.uint32)
    cdef Py_ssize_t i
    for i in range(points.shape[0]):
        bounds = enclosing(bounds, point(points[i, 0], points[i, 1]), point(points[i, 0], points[i, 1]))
    for i in range(points.shape[0]):
        keys[i] = z_key(bounds, point(points[i, 0], points[i, 1]))
    return np.argsort(keys, kind="stable")


cdef int by_key(const void* a, const void* b) noexcept nogil:
    return ((<Segment*>a).key > (<Segment*>b).key) - ((<Segment*>a).key < (<Segment*>b).key)


cdef int by_ends(const void* a, const void* b) noexcept nogil:
    return (<Join*>a).a - (<Join*>b).a or (<Join*>a).b - (<Join*>b).b


cdef EdgeIndex index_edges(Network network):
    """Every node must have a point."""
    cdef EdgeIndex index = EdgeIndex.__new__(EdgeIndex)
    cdef Box bounds = EMPTY
    cdef Box* box
    cdef Point a, b
    cdef int32_t node, other
    cdef Py_ssize_t i
    index.network = network
    for node in range(network.count):
        if network.nodes[node].state == REMOVED:
            continue
        bounds = enclosing(bounds, network.nodes[node].at, network.nodes[node].at)
        add_segment(index, node, node)
        for i in range(network.sides[FORWARD].spans[node].count):
            other = first_arc(&network.sides[FORWARD], node)[i].node
            if node < other or find_arc(network, other, node) == NULL:
                add_segment(index, node, other)
    for i in range(index.count):
        a, b = network.nodes[index.segments[i].a].at, network.nodes[index.segments[i].b].at
        index.segments[i].key = z_key(bounds, point((a.x + b.x) / 2, (a.y + b.y) / 2))
    if index.count:
        qsort(index.segments, index.count, sizeof(Segment), by_key)
    index.leaves = 1
    while index.leaves * LEAF < index.count:
        index.leaves *= 2
    reserve(&index.boxes, &index.box_capacity, 2 * index.leaves, sizeof(Box))
    for i in range(2 * index.leaves):
        index.boxes[i] = EMPTY
    for i in range(index.count):
        a, b = network.nodes[index.segments[i].a].at, network.nodes[index.segments[i].b].at
        box = &index.boxes[index.leaves + i // LEAF]
        box[0] = enclosing(enclosing(box[0], a, a), b, b)
    for i in range(index.leaves - 1, 0, -1):
        index.boxes[i] = enclosing(index.boxes[2 * i], index.boxes[2 * i + 1].low, index.boxes[2 * i + 1].high)
    return index


cdef int add_segment(EdgeIndex index, int32_t a, int32_t b) except -1:
    reserve(&index.segments, &index.capacity, index.count + 1, sizeof(Segment))
    index.segments[index.count] = Segment(0, a, b)
    index.count += 1
    return 0


@cython.final
cdef class EdgeIndex:
    def __dealloc__(self):
        release(self.segments)
        release(self.boxes)
        release(self.reshaped.items)

    cdef bint follow_changes(self) except -1:
        """Take in the network's changes. Returns False if a new index would serve better."""
        cdef int32_t node
        for node in self.network.changed.items[:self.network.changed.count]:
            if self.network.nodes[node].changes & RESHAPED:
                append_node(&self.reshaped, node)
        return not self.network.unplaced and self.reshaped.count <= 16 + 2 * sqrt(<double>self.count)

    cdef int find(self, Point spot, Joins* joins) except -1 nogil:
        """List the nearest places, blocked or not. There are several where they tie."""
        cdef int32_t node
        cdef Py_ssize_t i, kept = 0
        cdef const Arc* arcs
        cdef Join join
        joins.count, joins.gap = 0, INFINITY
        descend(self, 1, spot, joins)
        for node in self.reshaped.items[:self.reshaped.count]:
            consider(self.network, node, node, spot, joins)
            arcs = first_arc(&self.network.sides[FORWARD], node)
            for i in range(self.network.sides[FORWARD].spans[node].count):
                consider(self.network, node, arcs[i].node, spot, joins)
        if joins.count > 1:
            qsort(joins.items, joins.count, sizeof(Join), by_ends)
        for i in range(joins.count):
            join = joins.items[i]
            if distance(join.at, spot) <= joins.gap + slack_of(self.network, &join) and (
                not kept or by_ends(&join, &joins.items[kept - 1])
            ):
                joins.items[kept] = join
                kept += 1
        joins.count = kept
        return 0


cdef inline double slack_of(Network network, const Join* join) noexcept nogil:
    return tolerance_at(network.nodes[join.a].at, network.nodes[join.b].at)


cdef int descend(EdgeIndex index, Py_ssize_t box, Point spot, Joins* joins) except -1 nogil:
    cdef Py_ssize_t i, child
    cdef double gaps[2]
    if box >= index.leaves:
        for i in range((box - index.leaves) * LEAF, min((box - index.leaves + 1) * LEAF, index.count)):
            consider(index.network, index.segments[i].a, index.segments[i].b, spot, joins)
        return 0
    gaps[0], gaps[1] = gap_to(&index.boxes[2 * box], spot), gap_to(&index.boxes[2 * box + 1], spot)
    for i in range(2):
        child = 2 * box + (i ^ (gaps[1] < gaps[0]))
        if gaps[child & 1] < INFINITY and (
            gaps[child & 1] <= joins.gap + 4 * tolerance_at(index.boxes[child].low, index.boxes[child].high)
        ):
            descend(index, child, spot, joins)
    return 0


cdef int consider(Network network, int32_t one, int32_t other, Point spot, Joins* joins) except -1 nogil:
    cdef Join join = Join(min(one, other), max(one, other), 0, spot)
    cdef Point a = network.nodes[join.a].at, b = network.nodes[join.b].at
    if not is_placed(a) or not is_placed(b):
        return 0
    join.share = share_along(a, b, spot)
    join.at = b if join.share == 1 else along(a, minus(b, a), join.share)
    cdef double gap = distance(join.at, spot)
    if gap > joins.gap + tolerance_at(a, b) or network.nodes[one].state == REMOVED:
        return 0
    if one != other and find_arc(network, one, other) == NULL and find_arc(network, other, one) == NULL:
        return 0
    if join.share == 0 or join.share == 1:
        join.a = join.b = join.b if join.share else join.a
    reserve(&joins.items, &joins.capacity, joins.count + 1, sizeof(Join))
    joins.items[joins.count] = join
    joins.count += 1
    joins.gap = min(joins.gap, gap)
    return 0
