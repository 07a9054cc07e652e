cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._path cimport Cell
from pathfind.grid.storage._regions cimport PITCH, Regions, node_of


cdef enum:
    NEAR = 32  # steps; a query that is so short is seldom worth making the tree for


cdef struct TreeNode:
    int32_t parent  # in a spanning tree of its region
    int32_t rank  # above that of its children
    int32_t degree  # in that tree, less the children that are ranked
    int32_t size  # for the node that names a component: the ends of gates in it, which stand in for its area
    int64_t stamp  # and the last query that had to cross it


@cython.final
cdef class DeadEnds:
    cdef Regions regions
    cdef TreeNode* nodes
    cdef int32_t* components  # per node: the topmost one that no bridge parts from it
    cdef Py_ssize_t node_capacity, component_capacity
    cdef int64_t gates_version, stamp
    cdef bint active  # whether the present search skips them
    cdef int aim(self, Cell start, Cell goal) except -1 nogil


cdef inline bint in_dead_end(DeadEnds dead_ends, Cell cell) noexcept nogil:
    """Whether no cheapest path passes an open cell. A cell of a gate lies on both its sides, so it is kept."""
    return (
        dead_ends.active
        and dead_ends.nodes[dead_ends.components[node_of(dead_ends.regions, cell)]].stamp != dead_ends.stamp
        and <unsigned>cell.x % PITCH != 0 and <unsigned>cell.y % PITCH != 0
    )
