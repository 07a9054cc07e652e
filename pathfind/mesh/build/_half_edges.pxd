# An unpacked Surface has only edges, in any order, linked by `next`, `previous` and `twin`.

from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve
from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport NONE, WALL, Edge, Surface, any_goal


cdef int merge_triangles(Surface* unpacked) except -1 nogil
cdef int pack(Surface* unpacked, Surface* packed) except -1 nogil


cdef inline int32_t add_edge(Surface* unpacked, Point start) except -1 nogil:
    """Add a wall edge that follows the one before it. `close_ring` ends the polygon."""
    cdef int32_t index = <int32_t>unpacked.edge_count
    reserve(&unpacked.edges, &unpacked.edge_capacity, unpacked.edge_count + 1, sizeof(Edge))
    unpacked.edges[index] = Edge(start.x, start.y, WALL, index + 1, index - 1, NONE, NONE, NONE, any_goal())
    unpacked.edge_count += 1
    return index


cdef inline void close_ring(Surface* unpacked, int32_t first) noexcept nogil:
    unpacked.edges[first].previous = <int32_t>unpacked.edge_count - 1
    unpacked.edges[unpacked.edge_count - 1].next = first


cdef inline void join(Edge* edges, int32_t edge, int32_t twin) noexcept nogil:
    """Make two edges twins. Either may be WALL or SEAM instead."""
    if edge >= 0:
        edges[edge].twin = twin
    if twin >= 0:
        edges[twin].twin = edge
