from libc.stdint cimport int32_t, uint32_t

from pathfind.mesh.storage._surface cimport NONE, Edge, Graph, Node, Surface


cdef uint32_t walk_from(Graph* graph, int32_t root, uint32_t order) noexcept nogil
cdef void bound_bridge(const Graph* graph, const Node* node, Edge* edges, bint bounded) noexcept nogil
cdef int find_dead_ends(Surface* surface, const int32_t* seams, Py_ssize_t seam_count) except -1 nogil


cdef inline bint is_past_bridge(const Node* node) noexcept nogil:
    """Whether a node's entry is the only arc to all that was reached through it."""
    return node.entry != NONE and node.lowest == node.order
