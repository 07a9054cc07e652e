"""Builds a corner index by pruned labelling: Dijkstra's search from each corner, the busiest first.

How busy a corner is comes from sample trees of shortest paths: each pick is the corner on the most paths that
no earlier pick is on. Work is counted in steps, not seconds, so the outcome is the same on every machine.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t

from pathfind.core._heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport minus
from pathfind.mesh.prepared._visibility_graph cimport VisibilityGraph, Visit, visibility_graph
from pathfind.mesh.prepared._hub_labels cimport Entry, Label, Step
from pathfind.mesh.prepared._landmarks cimport LANDMARKS, add_landmark, landmarks_pay
from pathfind.mesh.prepared._views cimport Views, new_views
from pathfind.mesh.storage._surface cimport NONE, Surface


cdef enum:
    SLICE_WORK = 1_500_000  # about 10 ms
    MOST_TREES = 128
    # Budgets for a map of 512x512 cells. Past one of them, labels would not pay for their time and memory.
    MOST_WORK = 160_000_000
    MOST_ARCS = 1_500_000
    MOST_ENTRIES = 1_100_000
    MOST_NODES = 600_000

# The progress that is reported after each phase.
cdef double ARCS_DONE = 0.15, TREES_DONE = 0.4, HUBS_DONE = 0.8, COUNTS_DONE = 0.9, LANDMARKS_DONE = 0.99
cdef double HUBS_POWER = 0.4  # the first hubs take far the longest, so progress is this power of their share


cdef struct Node:
    # A corner in a sample tree.
    int32_t parent, child, sibling
    int32_t size  # of its subtree, less what earlier hubs cover


ctypedef int (*Task)(Builder, int32_t) except -1 nogil


@cython.final
cdef class Builder:
    cdef CornerIndex index
    cdef VisibilityGraph graph
    cdef Views views
    cdef double scale  # of the budgets
    cdef Node* trees
    cdef int32_t tree_count
    cdef int32_t* pending
    cdef double* scores
    cdef Heap busiest
    cdef double* costs  # from the current hub to earlier hubs

    def __dealloc__(self):
        release(self.trees)
        release(self.pending)
        release(self.scores)
        release(self.costs)
        heap_free(&self.busiest)

    cdef bint within_budget(self) noexcept nogil:
        return (
            self.graph.work <= MOST_WORK * self.scale
            and self.graph.arc_count <= MOST_ARCS * self.scale
            and self.index.step_count <= MOST_ENTRIES * self.scale
        )

    cdef bint run(
        self, Task task, Py_ssize_t count, progress, double begun, double ended, double power
    ) except -1:
        """Do a task `count` times, in slices without the GIL. False once over budget."""
        cdef int32_t done = 0
        cdef long long until
        while done < count and self.within_budget():
            until = self.graph.work + SLICE_WORK
            with nogil:
                while done < count and self.graph.work < until and self.within_budget():
                    task(self, done)
                    done += 1
            PyErr_CheckSignals()
            if progress is not None:
                progress(begun + (ended - begun) * (<double>done / count) ** power)
        return self.within_budget()


cdef CornerIndex build_index(SurfaceOwner owner, double scale, object progress):
    """Labels for a surface, or else landmarks, or None where neither would pay. `scale` sizes the budgets."""
    cdef Builder builder = Builder.__new__(Builder)
    cdef CornerIndex index = CornerIndex.__new__(CornerIndex)
    cdef bint pays
    index.owner = owner
    builder.index, builder.graph, builder.scale = index, visibility_graph(index), scale
    if not builder.run(add_arcs, index.count, progress, 0, ARCS_DONE, 1):
        return None
    with nogil:
        builder.graph.sort_arcs()
    cdef double least_entries = 2 * index.count * sqrt(count_holes(&owner.surface))
    if least_entries <= MOST_ENTRIES * scale and add_labels(builder, progress):
        index.drop_graph()
        index.pack_labels()
        add_views(builder, progress)
        return index
    index.drop_labels()
    builder.graph.work = 0
    if not builder.run(add_next_landmark, LANDMARKS, progress, HUBS_DONE, LANDMARKS_DONE, 1):
        return None
    with nogil:
        pays = landmarks_pay(builder.graph)
    return index if pays else None


cdef bint add_labels(Builder builder, object progress) except -1:
    cdef CornerIndex index = builder.index
    cdef int32_t corner
    builder.tree_count = <int32_t>min(MOST_NODES * builder.scale / (index.count + 1), index.count, MOST_TREES)
    builder.trees = <Node*>zeroed(builder.tree_count * index.count, sizeof(Node))
    index.growing = <Label*>zeroed(3 * index.count, sizeof(Label))
    builder.views = new_views(&index.owner.surface, index.places, index.count)
    builder.pending = <int32_t*>zeroed(index.count, sizeof(int32_t))
    builder.scores = <double*>zeroed(index.count, sizeof(double))
    builder.costs = <double*>zeroed(index.count, sizeof(double))
    if not builder.run(add_tree, builder.tree_count, progress, ARCS_DONE, TREES_DONE, 1):
        return False
    for corner in range(index.count):
        # Where the samples say nothing, a corner with more arcs goes first.
        builder.scores[corner] += 1 - 1 / (2.0 + index.starts[2 * corner + 2] - index.starts[2 * corner])
        heap_push(&builder.busiest, -builder.scores[corner], corner)
        builder.costs[corner] = INFINITY
    return builder.run(add_hub, index.count, progress, TREES_DONE, HUBS_DONE, HUBS_POWER)


cdef int add_views(Builder builder, object progress) except -1:
    """They get the memory that packing the labels gave back."""
    cdef CornerIndex index = builder.index
    builder.graph.work = 0
    if builder.run(count_views, 2 * index.count, progress, HUBS_DONE, COUNTS_DONE, 1):
        builder.views.choose_polygons(index.step_count * 2 // 3 + 7 * index.count)
        if builder.run(keep_views, 2 * index.count, progress, COUNTS_DONE, LANDMARKS_DONE, 1):
            index.views = builder.views
    return 0


cdef int count_views(Builder builder, int32_t label) except -1 nogil:
    builder.graph.list_cones(label)
    return builder.views.count_cones(builder.graph.scratch)


cdef int keep_views(Builder builder, int32_t label) except -1 nogil:
    builder.graph.list_cones(label)
    return builder.views.add_cones(builder.graph.scratch, label)


cdef Py_ssize_t count_holes(const Surface* surface) noexcept:
    """The cycles among the polygons. A corner needs over twice its square root in hubs."""
    cdef Py_ssize_t portals = 0, regions = 0, i
    for i in range(surface.edge_count):
        portals += surface.edges[i].twin > i
    for i in range(surface.clusters.node_count):
        regions += surface.clusters.nodes[i].region == i
    return portals - surface.polygon_count + regions


cdef int add_arcs(Builder builder, int32_t corner) except -1 nogil:
    return builder.graph.add_arcs(corner)


cdef int add_next_landmark(Builder builder, int32_t number) except -1 nogil:
    return add_landmark(builder.graph, number)


cdef int add_tree(Builder builder, int32_t number) except -1 nogil:
    cdef Node* tree = &builder.trees[number * builder.index.count]
    cdef Py_ssize_t count = 0
    cdef int32_t corner = <int32_t>((number + 0.5) * builder.index.count / builder.tree_count), parent
    builder.graph.begin_dijkstra(corner)
    while True:
        corner = builder.graph.settle_next()
        if corner == NONE:
            break
        parent = builder.graph.reached[corner].parent
        tree[corner] = Node(parent, NONE, tree[parent].child if parent != NONE else NONE, 1)
        if parent != NONE:
            tree[parent].child = corner
        builder.pending[count] = corner
        count += 1
        builder.graph.relax_arcs(corner)
    while count > 1:
        count -= 1
        corner = builder.pending[count]
        tree[tree[corner].parent].size += tree[corner].size
        builder.scores[corner] += tree[corner].size
    return 0


cdef void cover_paths(Builder builder, Node* tree, int32_t hub) noexcept nogil:
    """Take the paths through a hub out of a sample tree, and out of the scores. A root has no score."""
    cdef int32_t size = tree[hub].size, corner = tree[hub].parent
    cdef Py_ssize_t count = 1
    while corner != NONE:
        tree[corner].size -= size
        builder.scores[corner] -= size * (tree[corner].parent != NONE)
        corner = tree[corner].parent
        builder.graph.work += 2
    builder.pending[0] = hub
    while count:
        count -= 1
        corner = builder.pending[count]
        builder.scores[corner] -= tree[corner].size * (tree[corner].parent != NONE)
        tree[corner].size = 0
        corner = tree[corner].child
        while corner != NONE:
            if tree[corner].size:
                builder.pending[count] = corner
                count += 1
            corner = tree[corner].sibling


cdef int32_t pick_hub(Builder builder) except -1 nogil:
    cdef HeapEntry top = heap_pop(&builder.busiest)
    cdef Py_ssize_t i
    while top.key != -builder.scores[top.item]:
        heap_push(&builder.busiest, -builder.scores[top.item], top.item)
        top = heap_pop(&builder.busiest)
    for i in range(builder.tree_count):
        if builder.trees[i * builder.index.count + top.item].size:
            cover_paths(builder, &builder.trees[i * builder.index.count], top.item)
    return top.item


cdef inline bint is_covered(Builder builder, int32_t corner, double cost) noexcept nogil:
    """Whether earlier hubs already give a way from the current hub that is as short."""
    cdef const Label* labels = &builder.index.growing[2 * corner]
    cdef const double* costs = builder.costs
    cdef const Entry* entries
    cdef Py_ssize_t side, i
    for side in range(2):
        entries = labels[side ^ builder.graph.reached[corner].leftwards].entries
        for i in range(labels[side ^ builder.graph.reached[corner].leftwards].count - 1, -1, -1):
            if entries[i].cost + costs[entries[i].hub] <= cost:
                return True
    builder.graph.work += (labels[0].count + labels[1].count) // 2
    return False


cdef inline void set_costs(Builder builder, int32_t corner, bint known) noexcept nogil:
    cdef const Label* label
    cdef Py_ssize_t side, i
    for side in range(2):
        label = &builder.index.growing[2 * corner + side]
        for i in range(label.count):
            builder.costs[label.entries[i].hub] = label.entries[i].cost if known else INFINITY


cdef inline int add_entry(Label* label, Entry entry) except -1 nogil:
    if label.entries == NULL:  # begin small: in a maze most labels stay so
        label.entries, label.capacity = <Entry*>zeroed(3, sizeof(Entry)), 3
    reserve(&label.entries, &label.capacity, label.count + 1, sizeof(Entry))
    label.entries[label.count] = entry
    label.count += 1
    return 0


cdef int add_hub(Builder builder, int32_t rank) except -1 nogil:
    cdef int32_t hub = pick_hub(builder), corner
    cdef Visit* reach
    cdef double epsilon = 4 * builder.index.owner.surface.epsilon
    set_costs(builder, hub, True)
    builder.graph.begin_dijkstra(hub)
    while True:
        corner = builder.graph.settle_next()
        if corner == NONE:
            break
        reach = &builder.graph.reached[corner]
        if corner != hub and is_covered(builder, corner, reach.cost + epsilon):
            continue
        reach.step = <int32_t>builder.index.step_count
        reserve(&builder.index.steps, &builder.index.step_capacity, reach.step + 1, sizeof(Step))
        builder.index.steps[reach.step] = Step(
            corner, NONE if corner == hub else builder.graph.reached[reach.parent].step
        )
        builder.index.step_count += 1
        add_entry(&builder.index.growing[2 * corner + reach.leftwards], Entry(reach.cost, rank, reach.step))
        if corner == hub:
            add_entry(&builder.index.growing[2 * corner + 1], Entry(0, rank, reach.step))
            add_entry(&builder.index.growing[2 * builder.index.count + corner], Entry(0, rank, reach.step))
        else:
            builder.views.note_arrival(
                2 * corner + reach.leftwards, minus(builder.index.places[corner], builder.index.places[reach.parent])
            )
        builder.graph.relax_arcs(corner)
    set_costs(builder, hub, False)
    return 0
