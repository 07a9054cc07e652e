"""HubLabels: built by pruned Dijkstra searches, from each node in turn.

The next hub is a fork on the heaviest branch of the last one's tree, since many ways pass there.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._path cimport FOUND, UNREACHABLE
from pathfind.graph.storage._network cimport (
    BACKWARD, FORWARD, NONE, OPEN, Arc, append_node, arc_cost, first_arc, step_cost,
)
from pathfind.graph.storage._query cimport Priced, reverse_nodes

import numpy as np

# Labels grow faster than the graph does, so past these sizes landmarks serve alone.
cdef Py_ssize_t MOST_LABELLED = 1 << 16, MOST_ENTRIES = 256  # nodes, and entries in the mean label
cdef double COST_RANGE = 1e9  # with a wider one, a loop could cost nothing and get into a path


cdef HubLabels new_hub_labels(Network network):
    """Labels that are ready to `build`, or None if this network does not suit them."""
    cdef HubLabels labels = HubLabels.__new__(HubLabels)
    cdef double least = INFINITY, most = 0, cost
    cdef int32_t node, i
    cdef const Arc* arc
    if not 0 < network.count <= MOST_LABELLED:
        return None
    labels.network, labels.version, labels.sides = network, network.version, 1
    cdef int32_t[::1] degrees = np.zeros(network.count, np.int32)
    for node in range(network.count):
        for i in range(network.sides[FORWARD].spans[node].count):
            arc = first_arc(&network.sides[FORWARD], node) + i
            cost = arc_cost(network, node, arc, FORWARD)
            if cost < INFINITY:
                least, most = min(least, cost), max(most, cost)
                degrees[node] -= 1
                if cost != step_cost(network, arc.node, node):
                    labels.sides = 2
    if least * COST_RANGE <= most:
        return None
    labels.by_degree, labels.next_hub = np.argsort(degrees, kind="stable").astype(np.int32), NONE
    labels.labels = <Label*>allocate_zeroed(labels.sides * network.count, sizeof(Label))
    labels.branches = <Branch*>allocate_zeroed(network.count, sizeof(Branch))
    labels.via = <double*>allocate_zeroed(network.count, sizeof(double))
    if labels.labels == NULL or labels.branches == NULL or labels.via == NULL:
        out_of_memory()
    labels.count = network.count
    for node in range(network.count):
        labels.branches[node].cost = labels.via[node] = INFINITY
    return labels


@cython.final
cdef class HubLabels:
    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.sides * self.count):
            release(self.labels[i].entries)
        release(self.labels)
        release(self.steps)
        release(self.branches)
        release(self.via)
        release(self.reached.items)
        release(self.tree.items)
        heap_free(&self.heap)

    cdef int build(self, int64_t work) except -1 nogil:
        """Add about so many entries, and bring `progress` up to date."""
        cdef int32_t hub
        cdef int direction
        work += self.step_count
        while self.progress == BUILDING and self.step_count < work:
            if self.version != self.network.version or self.step_count > MOST_ENTRIES * self.sides * self.count:
                self.progress = ABANDONED
            elif self.next_hub != NONE:
                hub = self.next_hub
                for direction in range(self.sides):
                    grow_tree(self, hub, direction)
                    add_entries(self, hub, direction)
                self.branches[hub].is_hub = True
                self.next_hub = best_fork(self, hub)
            elif self.taken < self.count:
                hub = self.by_degree[self.taken]
                self.taken += 1
                if not self.branches[hub].is_hub and self.network.nodes[hub].state == OPEN:
                    self.next_hub = hub
            else:
                self.progress = BUILT
        return 0

    cdef int answer(self, const Query* query, double* via, Answer* answer) except -1 nogil:
        """For a forward query without extras. `via` has an infinite cost for each node, before and after."""
        cdef const Label* label
        cdef const Entry* last = NULL
        cdef Priced end
        cdef double best = INFINITY, cost
        cdef Py_ssize_t i
        cdef int32_t step = NONE
        for end in query.sources.items[:query.sources.count]:
            scatter(label_of(self, end.node, BACKWARD), end.cost, via)
        for end in query.goals.items[:query.goals.count]:
            label = label_of(self, end.node, FORWARD)
            for i in range(label.count):
                cost = via[label.entries[i].hub] + label.entries[i].cost + end.cost
                if cost < best:
                    best, last = cost, label.entries + i
        cost = INFINITY if last == NULL else via[last.hub]
        for end in query.sources.items[:query.sources.count]:
            label = label_of(self, end.node, BACKWARD)
            for i in range(label.count):
                via[label.entries[i].hub] = INFINITY
                if last != NULL and label.entries[i].hub == last.hub and label.entries[i].cost + end.cost == cost:
                    step = label.entries[i].step
        if last == NULL or best > query.ceiling:
            answer.outcome = UNREACHABLE
            return 0
        answer.outcome, answer.cost = FOUND, best
        add_steps(self, step, answer)
        answer.nodes.count -= 1  # the hub comes again
        i = answer.nodes.count
        add_steps(self, last.step, answer)
        reverse_nodes(answer.nodes.items + i, answer.nodes.count - i)
        return 0


cdef inline Label* label_of(HubLabels labels, int32_t node, int direction) noexcept nogil:
    """The entries that were made by searches from the hubs in a direction."""
    return labels.labels + (direction if labels.sides == 2 else 0) * labels.count + node


cdef inline void scatter(const Label* label, double more, double* via) noexcept nogil:
    cdef Entry entry
    for entry in label.entries[:label.count]:
        via[entry.hub] = min(via[entry.hub], entry.cost + more)


cdef inline int add_steps(HubLabels labels, int32_t step, Answer* answer) except -1 nogil:
    while step != NONE:
        append_node(&answer.nodes, labels.steps[step].node)
        step = labels.steps[step].next
    return 0


cdef inline bint is_covered(const Label* label, const double* via, double cost) noexcept nogil:
    cdef Py_ssize_t i
    cost *= 1 + 1e-14
    for i in range(label.count - 1, -1, -1):  # the latest hubs are the nearest, and so the likeliest
        if via[label.entries[i].hub] + label.entries[i].cost <= cost:
            return True
    return False


cdef int grow_tree(HubLabels labels, int32_t hub, int direction) except -1 nogil:
    """List in `tree`, parents first, the nodes whose way from the hub passes no earlier hub."""
    cdef Branch* branches = labels.branches
    cdef const Label* own = label_of(labels, hub, 1 - direction)
    cdef const Arc* arcs
    cdef HeapEntry least
    cdef int32_t node, i
    cdef double cost
    for node in labels.reached.items[:labels.reached.count]:
        branches[node].cost = INFINITY
    labels.reached.count = labels.tree.count = 0
    scatter(own, 0, labels.via)
    branches[hub].cost, branches[hub].parent = 0, NONE
    heap_push(&labels.heap, 0, hub)
    while labels.heap.size:
        least = heap_pop(&labels.heap)
        node = least.item
        if least.key > branches[node].cost:
            continue
        append_node(&labels.reached, node)
        if branches[node].is_hub or is_covered(label_of(labels, node, direction), labels.via, least.key):
            continue
        append_node(&labels.tree, node)
        branches[node].size, branches[node].heaviest = 1, NONE
        arcs = first_arc(&labels.network.sides[direction], node)
        for i in range(labels.network.sides[direction].spans[node].count):
            cost = least.key + arc_cost(labels.network, node, arcs + i, direction)
            if cost < branches[arcs[i].node].cost:
                branches[arcs[i].node].cost, branches[arcs[i].node].parent = cost, node
                heap_push(&labels.heap, cost, arcs[i].node)
    for i in range(own.count):
        labels.via[own.entries[i].hub] = INFINITY
    return 0


cdef int add_entries(HubLabels labels, int32_t hub, int direction) except -1 nogil:
    """A node's heaviest child is stored right after it, so that a way is read from few cache lines."""
    cdef Branch* branch
    cdef Branch* parent
    cdef Label* label
    cdef int32_t node, following
    cdef Py_ssize_t i
    for i in range(labels.tree.count - 1, 0, -1):
        branch = &labels.branches[labels.tree.items[i]]
        parent = &labels.branches[branch.parent]
        parent.size += branch.size
        if parent.heaviest == NONE or branch.size > labels.branches[parent.heaviest].size:
            parent.heaviest = labels.tree.items[i]
    reserve(&labels.steps, &labels.step_capacity, labels.step_count + labels.tree.count, sizeof(Step))
    for node in labels.tree.items[:labels.tree.count]:
        branch = &labels.branches[node]
        branch.step, following = labels.step_count, NONE
        if node != hub:
            parent = &labels.branches[branch.parent]
            branch.step, following = parent.step + 1, parent.step
            if node != parent.heaviest:
                branch.step = parent.free_step
                parent.free_step += branch.size
        branch.free_step = branch.step + 1 + (0 if branch.heaviest == NONE else labels.branches[branch.heaviest].size)
        labels.steps[branch.step] = Step(node, following)
        label = label_of(labels, node, direction)
        reserve(&label.entries, &label.capacity, label.count + 1, sizeof(Entry))
        label.entries[label.count] = Entry(branch.cost, hub, branch.step)
        label.count += 1
    labels.step_count += labels.tree.count
    return 0


cdef int32_t best_fork(HubLabels labels, int32_t hub) noexcept nogil:
    """On the tree's heaviest branch, the node that has the most ways both before it and after it."""
    cdef int32_t node = labels.branches[hub].heaviest, best = NONE
    cdef int64_t score, most = 0, size
    while node != NONE:
        size = labels.branches[node].size
        score = size * (labels.branches[hub].size - size) * labels.network.sides[FORWARD].spans[node].count
        if score > most:
            best, most = node, score
        node = labels.branches[node].heaviest
    return best
