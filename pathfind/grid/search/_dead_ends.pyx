"""DeadEnds: the parts of a map that a query's path cannot pass, found on the small graph that joins regions.

That graph has a node for each label of a patch, and an edge for each gate. A gate is straight, so on even ground a
cheapest path never leaves it and comes back. It therefore crosses a gate that is a bridge only towards the goal,
and stays in the components, which the bridges part, that lie between its ends.
"""

cimport cython

from pathfind.core._memory cimport release, reserve
from pathfind.grid.storage._regions cimport Gate, find
from pathfind.grid.storage._steps cimport CLEAR, steps_apart
from pathfind.grid.storage._terrain cimport can_prune, is_plain, used_cells

cdef enum:
    CELLS_PER_NODE = 32  # with more nodes, the tree would take too much memory


@cython.final
cdef class DeadEnds:
    """Belongs to one search scratch. What it says holds until the next edit."""

    def __dealloc__(self):
        release(self.nodes)
        release(self.components)

    cdef int aim(self, Cell start, Cell goal) except -1 nogil:
        """Mark the components between two cells of one region, and set `active` if skipping the rest pays."""
        self.active = False
        if not (
            is_plain(self.regions.terrain) and can_prune(self.regions.terrain)
            and steps_apart(CLEAR, start, goal) > NEAR
            and self.regions.root_count * CELLS_PER_NODE <= used_cells(self.regions.terrain)
        ):
            return 0
        if self.gates_version != self.regions.gates_version:
            span_regions(self)
            merge_loops(self)
            self.gates_version = self.regions.gates_version
        cdef int32_t lower = self.components[node_of(self.regions, start)]
        cdef int32_t upper = self.components[node_of(self.regions, goal)]
        cdef Py_ssize_t size = 0
        self.stamp += 1
        while True:
            if self.nodes[lower].rank > self.nodes[upper].rank:
                lower, upper = upper, lower
            self.nodes[lower].stamp = self.stamp
            size += self.nodes[lower].size
            if lower == upper:
                break
            lower = self.components[self.nodes[lower].parent]
        self.active = size < self.regions.gate_count  # half of all their ends
        return 0


cdef int span_regions(DeadEnds dead_ends) except -1 nogil:
    """Root the tree of the gates that close no loop, by taking its leaves off one by one.

    Until then `parent` is the exclusive or of a node's neighbours, which for a leaf is the only one.
    """
    cdef Py_ssize_t count = dead_ends.regions.root_count
    reserve(&dead_ends.nodes, &dead_ends.node_capacity, count, sizeof(TreeNode))
    reserve(&dead_ends.components, &dead_ends.component_capacity, count, sizeof(int32_t))
    cdef TreeNode* nodes = dead_ends.nodes
    cdef int32_t node, leaf, parent, side, rank = 0
    cdef Gate gate
    for node in range(count):
        nodes[node], dead_ends.components[node] = TreeNode(0, <int32_t>count, 0, 0, 0), node
    for gate in dead_ends.regions.gates[:dead_ends.regions.gate_count]:
        for side in range(2):
            nodes[gate.nodes[side]].size += 1
            if not gate.closes_loop:
                nodes[gate.nodes[side]].parent ^= gate.nodes[1 - side]
                nodes[gate.nodes[side]].degree += 1
    for node in range(count):
        leaf = node
        while nodes[leaf].degree == 1:
            parent = nodes[leaf].parent
            nodes[leaf].degree, nodes[leaf].rank = 0, rank
            nodes[parent].parent ^= leaf
            nodes[parent].degree -= 1
            leaf, rank = parent, rank + 1
    return 0


cdef void merge_loops(DeadEnds dead_ends) noexcept nogil:
    """Make each loop one component. The edges of the tree that are left between components are the bridges."""
    cdef TreeNode* nodes = dead_ends.nodes
    cdef int32_t* components = dead_ends.components
    cdef int32_t lower, upper, above, node
    cdef Gate gate
    for gate in dead_ends.regions.gates[:dead_ends.regions.gate_count]:
        if not gate.closes_loop:
            continue
        lower, upper = find(components, gate.nodes[0]), find(components, gate.nodes[1])
        while lower != upper:
            if nodes[lower].rank > nodes[upper].rank:
                lower, upper = upper, lower
            components[lower] = above = find(components, nodes[lower].parent)
            nodes[above].size += nodes[lower].size
            lower = above
    for node in range(dead_ends.regions.root_count):
        components[node] = find(components, node)
