"""HubLabels: built by pruned Dijkstra searches, from each node in turn.

The next hub is a fork on the heaviest branch of the last one's tree, since many ways pass there.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy

from pathfind.core._bits cimport prefetch
from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._priced cimport Priced

cdef enum:
    NONE = -1


cdef HubLabels new_hub_labels(Py_ssize_t count, int sides, Py_ssize_t most_entries):
    """Give it each row's arcs, which lead away from a hub, and then `build` for as long as it is BUILDING."""
    cdef HubLabels labels = HubLabels.__new__(HubLabels)
    cdef Py_ssize_t node
    labels.count, labels.sides, labels.most_steps, labels.next_hub = count, sides, most_entries, NONE
    labels.starts = <int32_t*>zeroed(sides * count + 1, sizeof(int32_t))
    labels.labels = <Label*>zeroed(sides * count, sizeof(Label))
    labels.branches = <Branch*>zeroed(count, sizeof(Branch))
    labels.via = <double*>zeroed(count, sizeof(double))
    labels.reached = <int32_t*>zeroed(count, sizeof(int32_t))
    labels.tree = <int32_t*>zeroed(count, sizeof(int32_t))
    for node in range(count):
        labels.branches[node].cost = labels.via[node] = INFINITY
    return labels


cdef int reserve_costs(double** via, Py_ssize_t* capacity, Py_ssize_t count) except -1 nogil:
    """Make a thread's scratch for `meet` large enough for so many nodes."""
    cdef Py_ssize_t ready = capacity[0], i
    reserve(via, capacity, count, sizeof(double))
    for i in range(ready, capacity[0]):
        via[0][i] = INFINITY
    return 0


@cython.final
cdef class HubLabels:
    def __dealloc__(self):
        drop_scratch(self)
        release(self.starts)
        release(self.entries)
        release(self.steps)

    cdef int add_arc(self, TaggedArc arc) except -1 nogil:
        reserve(&self.arcs, &self.arc_capacity, self.arc_count + 1, sizeof(TaggedArc))
        self.arcs[self.arc_count] = arc
        self.arc_count += 1
        return 0

    cdef int end_row(self) except -1 nogil:
        cdef int32_t row = <int32_t>self.row_count
        self.row_count += 1
        self.starts[row + 1] = <int32_t>self.arc_count
        if row < self.count:  # the fraction breaks ties
            heap_push(&self.by_degree, row / <double>self.count - degree_of(self, row), row)
        return 0

    cdef int build(self, int64_t work) except -1 nogil:
        """Add about so many entries, and bring `progress` up to date."""
        cdef int32_t hub
        cdef int side
        work += self.step_count
        while self.progress == BUILDING and self.step_count < work:
            if self.step_count > self.most_steps:
                self.progress = ABANDONED
            elif self.next_hub != NONE:
                hub = self.next_hub
                for side in range(self.sides):
                    grow_tree(self, hub, side)
                    add_entries(self, hub, side)
                self.branches[hub].is_hub = True
                self.next_hub, self.hub_count = best_fork(self, hub), self.hub_count + 1
            elif self.by_degree.size:
                hub = heap_pop(&self.by_degree).item
                self.next_hub = NONE if self.branches[hub].is_hub else hub
            else:
                pack_labels(self)
                self.progress = BUILT
        return 0

    cdef Meeting meet(self, const PricedList* sources, const PricedList* goals, double* via) noexcept nogil:
        """The cheapest way from any source to any goal. `via` comes from `reserve_costs`, and is left as it was."""
        cdef const int32_t* to_hubs = self.starts + (self.sides - 1) * self.count
        cdef const Entry* entries = self.entries
        cdef Meeting best = Meeting(INFINITY, 0, 0, AT_HUB, AT_HUB)
        cdef Py_ssize_t i, j
        cdef int32_t hub = NONE
        cdef double least, cost
        cdef Priced end
        prefetch_labels(entries, to_hubs, sources)
        prefetch_labels(entries, self.starts, goals)
        for end in sources.items[:sources.count]:
            for j in range(to_hubs[end.node], to_hubs[end.node + 1]):
                via[entries[j].hub] = min(via[entries[j].hub], entries[j].cost + end.cost)
        for i in range(goals.count):
            end = goals.items[i]
            for j in range(self.starts[end.node], self.starts[end.node + 1]):
                cost = via[entries[j].hub] + entries[j].cost + end.cost
                if cost < best.cost:
                    best.cost, best.goal, best.goal_step, hub = cost, i, entries[j].step, entries[j].hub
        least = INFINITY
        for i in range(sources.count):
            end = sources.items[i]
            for j in range(to_hubs[end.node], to_hubs[end.node + 1]):
                via[entries[j].hub] = INFINITY
                if entries[j].hub == hub and entries[j].cost + end.cost < least:
                    least, best.source, best.source_step = entries[j].cost + end.cost, i, entries[j].step
        return best


cdef inline void prefetch_labels(const Entry* entries, const int32_t* starts, const PricedList* ends) noexcept nogil:
    cdef Priced end
    cdef int32_t line
    for end in ends.items[:ends.count]:
        for line in range(min((starts[end.node + 1] - starts[end.node] + 7) // 4, 32)):
            prefetch(entries + starts[end.node], 64 * line)


cdef void drop_scratch(HubLabels labels) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(labels.sides * labels.count if labels.labels != NULL else 0):
        release(labels.labels[row].entries)
    release(labels.labels)
    release(labels.arcs)
    release(labels.branches)
    release(labels.via)
    release(labels.reached)
    release(labels.tree)
    heap_free(&labels.heap)
    heap_free(&labels.by_degree)
    labels.labels, labels.arcs, labels.branches, labels.via = NULL, NULL, NULL, NULL
    labels.reached = labels.tree = NULL


cdef int pack_labels(HubLabels labels) except -1 nogil:
    """Give back the room that they had for growing."""
    cdef Py_ssize_t row
    cdef Label label
    labels.entries = <Entry*>zeroed(labels.step_count, sizeof(Entry))
    for row in range(labels.row_count):
        label = labels.labels[row]
        if label.count:
            memcpy(labels.entries + labels.starts[row], label.entries, label.count * sizeof(Entry))
        labels.starts[row + 1] = labels.starts[row] + <int32_t>label.count
    drop_scratch(labels)
    labels.step_capacity = 0
    return reserve(&labels.steps, &labels.step_capacity, labels.step_count, sizeof(Step))


cdef inline int32_t degree_of(HubLabels labels, int32_t node) noexcept nogil:
    return labels.starts[node + 1] - labels.starts[node]


cdef inline bint is_covered(const Label* label, const double* via, double cost) noexcept nogil:
    cdef Py_ssize_t i
    cost *= 1 + 1e-14
    for i in range(label.count - 1, -1, -1):  # the latest hubs are the nearest, and so the likeliest
        if via[label.entries[i].hub] + label.entries[i].cost <= cost:
            return True
    return False


cdef int grow_tree(HubLabels labels, int32_t hub, int side) except -1 nogil:
    """List in `tree`, parents first, the nodes whose way from the hub passes no earlier hub."""
    cdef Branch* branches = labels.branches
    cdef const Label* own = labels.labels + (labels.sides - 1 - side) * labels.count + hub
    cdef const int32_t* starts = labels.starts + side * labels.count
    cdef HeapEntry least
    cdef TaggedArc arc
    cdef Entry entry
    cdef int32_t node
    cdef double cost
    for node in labels.reached[:labels.reached_count]:
        branches[node].cost = INFINITY
    labels.reached_count = labels.tree_count = 0
    for entry in own.entries[:own.count]:
        labels.via[entry.hub] = entry.cost
    branches[hub].cost, branches[hub].parent, branches[hub].tag = 0, NONE, hub
    heap_push(&labels.heap, 0, hub)
    while labels.heap.size:
        least = heap_pop(&labels.heap)
        node = least.item
        if least.key > branches[node].cost:
            continue
        labels.reached[labels.reached_count] = node
        labels.reached_count += 1
        if branches[node].is_hub or is_covered(labels.labels + side * labels.count + node, labels.via, least.key):
            continue
        labels.tree[labels.tree_count] = node
        labels.tree_count += 1
        branches[node].size, branches[node].heaviest = 1, NONE
        for arc in labels.arcs[starts[node]:starts[node + 1]]:
            cost = least.key + arc.cost
            if cost < branches[arc.node].cost:
                branches[arc.node].cost, branches[arc.node].parent, branches[arc.node].tag = cost, node, arc.tag
                heap_push(&labels.heap, cost, arc.node)
    for entry in own.entries[:own.count]:
        labels.via[entry.hub] = INFINITY
    return 0


cdef int add_entries(HubLabels labels, int32_t hub, int side) except -1 nogil:
    """A node's heaviest child is stored right after it, so that a way is read from few cache lines."""
    cdef Branch* branch
    cdef Branch* parent
    cdef Label* label
    cdef int32_t node, following
    cdef Py_ssize_t i
    for i in range(labels.tree_count - 1, 0, -1):
        branch = &labels.branches[labels.tree[i]]
        parent = &labels.branches[branch.parent]
        parent.size += branch.size
        if parent.heaviest == NONE or branch.size > labels.branches[parent.heaviest].size:
            parent.heaviest = labels.tree[i]
    reserve(&labels.steps, &labels.step_capacity, labels.step_count + labels.tree_count, sizeof(Step))
    for node in labels.tree[:labels.tree_count]:
        branch = &labels.branches[node]
        branch.step, following = labels.step_count, AT_HUB
        if node != hub:
            parent = &labels.branches[branch.parent]
            branch.step, following = parent.step + 1, parent.step
            if node != parent.heaviest:
                branch.step = parent.free_step
                parent.free_step += branch.size
        branch.free_step = branch.step + 1 + (0 if branch.heaviest == NONE else labels.branches[branch.heaviest].size)
        labels.steps[branch.step] = Step(branch.tag, following)
        label = labels.labels + side * labels.count + node
        reserve(&label.entries, &label.capacity, label.count + 1, sizeof(Entry))
        label.entries[label.count] = Entry(branch.cost, labels.hub_count, branch.step)
        label.count += 1
    labels.step_count += labels.tree_count
    return 0


cdef int32_t best_fork(HubLabels labels, int32_t hub) noexcept nogil:
    """On the tree's heaviest branch, the node that has the most ways both before it and after it."""
    cdef int32_t node = labels.branches[hub].heaviest, best = NONE
    cdef int64_t score, most = 0, size
    while node != NONE:
        size = labels.branches[node].size
        score = size * (labels.branches[hub].size - size) * degree_of(labels, node)
        if score > most:
            best, most = node, score
        node = labels.branches[node].heaviest
    return best
