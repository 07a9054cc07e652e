"""Merges triangles into convex polygons (Hertel and Mehlhorn), and packs neighbours together in memory."""

from libc.stdint cimport uint8_t, uint32_t

from pathfind.core._heap cimport Heap, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, zeroed
from pathfind.core._plane cimport dot, minus
from pathfind.mesh.storage._surface cimport Box, Polygon, box_union, empty_box, end_of, origin_of, surface_reserve, turn


cdef enum:
    # Bits for each axis of the Hilbert curve. With few edges a coarse one serves, and is quicker.
    COARSE_BITS = 7
    FINE_BITS = 15
    FEW_EDGES = 4096


cdef int merge_triangles(Surface* unpacked) except -1 nogil:
    """Remove the longest portals first, wherever the polygon stays convex. Triangle i has edges 3i to 3i+2.

    Dead ends stay apart from through ways, so that a search can skip them.
    """
    cdef Edge* edges = unpacked.edges
    cdef Heap longest = Heap(NULL, 0, 0)
    cdef Point side
    cdef int32_t edge, twin
    cdef uint8_t* exits = <uint8_t*>zeroed(unpacked.edge_count // 3, 1)
    try:
        count_exits(unpacked, exits)
        for edge in range(unpacked.edge_count):
            twin = edges[edge].twin
            if twin > edge and (exits[edge // 3] == 0) == (exits[twin // 3] == 0):
                side = minus(origin_of(&edges[edge]), origin_of(&edges[twin]))
                heap_push(&longest, -dot(side, side), edge)
        while longest.size:
            edge = heap_pop(&longest).item
            twin = edges[edge].twin
            if stays_convex(unpacked, edge, twin) and stays_convex(unpacked, twin, edge):
                bypass(edges, edge, twin)
                bypass(edges, twin, edge)
                edges[edge].next = edges[twin].next = NONE
    finally:
        release(exits)
        heap_free(&longest)
    return 0


cdef void count_exits(const Surface* unpacked, uint8_t* exits) noexcept nogil:
    """Each triangle's portals that do not lead into dead ends; 0 for a triangle that is in one."""
    cdef int32_t edge, first, triangle, twin, onward
    for edge in range(unpacked.edge_count):
        exits[edge // 3] += unpacked.edges[edge].twin != WALL
    for first in range(unpacked.edge_count // 3):
        triangle = first
        while triangle != NONE and exits[triangle] == 1:
            onward = NONE
            for edge in range(3 * triangle, 3 * triangle + 3):
                twin = unpacked.edges[edge].twin
                if twin >= 0 and exits[twin // 3]:
                    onward = twin // 3
                    exits[triangle] = 0
                    exits[onward] -= 1
            triangle = onward


cdef inline bint stays_convex(const Surface* unpacked, int32_t edge, int32_t twin) noexcept nogil:
    cdef const Edge* edges = unpacked.edges
    cdef Point before = origin_of(&edges[edges[edge].previous]), at = origin_of(&edges[edge])
    cdef Point after = end_of(unpacked, &edges[edges[twin].next])
    cdef double bend = turn(at, after, before)
    return bend > 0 or (bend == 0 and dot(minus(before, at), minus(after, at)) < 0)


cdef inline void bypass(Edge* edges, int32_t edge, int32_t twin) noexcept nogil:
    edges[edges[edge].previous].next = edges[twin].next
    edges[edges[twin].next].previous = edges[edge].previous


cdef uint32_t hilbert_index(uint32_t x, uint32_t y, int bits) noexcept nogil:
    """How far along Hilbert's curve a cell is, in a square 2**bits wide."""
    cdef uint32_t index = 0, right, up, mirror, swap
    while bits > 0:
        bits -= 1
        right, up = (x >> bits) & 1, (y >> bits) & 1
        index = (index << 2) | ((3 * right) ^ up)
        mirror = 0 - (right & ~up)
        swap = (x ^ y) & (up - 1)
        x, y = x ^ swap ^ mirror, y ^ swap ^ mirror
    return index


cdef inline Box ring_box(const Edge* edges, int32_t first) noexcept nogil:
    cdef Box box = Box(edges[first].x, edges[first].y, edges[first].x, edges[first].y)
    cdef int32_t edge = edges[first].next
    while edge != first:
        box = box_union(box, Box(edges[edge].x, edges[edge].y, edges[edge].x, edges[edge].y))
        edge = edges[edge].next
    return box


cdef int queue_rings(Surface* unpacked, Heap* rings) except -1 nogil:
    """Queue each polygon's first edge by its place on a Hilbert curve, which keeps the box tree tight."""
    cdef Edge* edges = unpacked.edges
    cdef Box box, bounds = empty_box()
    cdef int32_t first, edge
    cdef int bits = COARSE_BITS if unpacked.edge_count < FEW_EDGES else FINE_BITS
    for edge in range(unpacked.edge_count):
        bounds = box_union(bounds, Box(edges[edge].x, edges[edge].y, edges[edge].x, edges[edge].y))
    cdef double size = max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0)
    for first in range(unpacked.edge_count):
        if edges[first].next == NONE or edges[first].polygon != NONE:
            continue
        edge = first
        while edges[edge].polygon == NONE:
            edges[edge].polygon = first
            edge = edges[edge].next
        box = ring_box(edges, first)
        heap_push(
            rings,
            hilbert_index(
                <uint32_t>(((box.x0 + box.x1) / 2 - bounds.x0) / size * ((1 << bits) - 1)),
                <uint32_t>(((box.y0 + box.y1) / 2 - bounds.y0) / size * ((1 << bits) - 1)),
                bits,
            ),
            first,
        )
    return 0


cdef int pack(Surface* unpacked, Surface* packed) except -1 nogil:
    """Copy polygons into an empty surface, with their boxes but no corners. Spoils `unpacked`.

    Each polygon's `order` is left as the index of its first edge in `unpacked`.
    """
    cdef Heap rings = Heap(NULL, 0, 0)
    cdef Edge* edges = unpacked.edges
    cdef int32_t first, edge, polygon, start, live = 0
    for edge in range(unpacked.edge_count):
        live += edges[edge].next != NONE
    try:
        queue_rings(unpacked, &rings)
        surface_reserve(packed, live, rings.size)
        packed.polygon_count = rings.size
        for polygon in range(packed.polygon_count):
            edge = first = heap_pop(&rings).item
            start = <int32_t>packed.edge_count
            while edges[edge].corner == NONE:
                edges[edge].corner = add_edge(packed, origin_of(&edges[edge]))  # where it went
                packed.edges[packed.edge_count - 1].twin = edges[edge].twin
                packed.edges[packed.edge_count - 1].polygon = polygon
                edge = edges[edge].next
            close_ring(packed, start)
            packed.polygons[polygon] = Polygon(start, <int32_t>packed.edge_count - start, 0, NONE, first, 1)
            packed.boxes[polygon] = ring_box(packed.edges, start)
    finally:
        heap_free(&rings)
    for edge in range(packed.edge_count):
        if packed.edges[edge].twin >= 0:
            packed.edges[edge].twin = edges[packed.edges[edge].twin].corner
    return 0
