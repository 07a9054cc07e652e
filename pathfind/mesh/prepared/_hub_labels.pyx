"""The prepared search: look round from both ends, and meet at the best hub of the corners seen."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy

from pathfind.core._bits cimport prefetch
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.mesh.prepared._views cimport View
from pathfind.mesh.search._polyanya cimport look_from_end
from pathfind.mesh.search._scratch cimport AccessNode, Turn, add_point, reverse_points
from pathfind.mesh.storage._surface cimport NONE


@cython.final
cdef class CornerIndex:
    def __dealloc__(self):
        self.drop_labels()
        self.drop_graph()
        release(self.numbers)
        release(self.places)
        release(self.to_landmarks)

    cdef int pack_labels(self) except -1 nogil:
        """Give back the room that the labels had for growing."""
        cdef Py_ssize_t i, capacity = 0
        cdef Label label
        self.label_starts = <int32_t*>zeroed(3 * self.count + 1, sizeof(int32_t))
        self.entries = <Entry*>zeroed(self.step_count + 2 * self.count, sizeof(Entry))
        for i in range(3 * self.count):
            label = self.growing[i]
            if label.count:
                memcpy(self.entries + self.label_starts[i], label.entries, label.count * sizeof(Entry))
            self.label_starts[i + 1] = self.label_starts[i] + <int32_t>label.count
        drop_growing(self)
        name_hubs(self)
        return reserve(&self.steps, &capacity, self.step_count, sizeof(Step))

    cdef void drop_labels(self) noexcept nogil:
        drop_growing(self)
        release(self.entries)
        release(self.label_starts)
        release(self.steps)
        self.entries, self.label_starts, self.steps, self.step_count = NULL, NULL, NULL, 0

    cdef void drop_graph(self) noexcept nogil:
        release(self.targets)
        release(self.starts)
        self.targets, self.starts = NULL, NULL


cdef int name_hubs(CornerIndex index) except -1 nogil:
    cdef int32_t* corners = <int32_t*>zeroed(index.count, sizeof(int32_t))
    cdef Py_ssize_t i
    for i in range(index.count):
        corners[index.entries[index.label_starts[2 * index.count + i]].hub] = <int32_t>i
    for i in range(index.label_starts[3 * index.count]):
        index.entries[i].hub = corners[index.entries[i].hub]
    release(corners)
    return 0


cdef void drop_growing(CornerIndex index) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(3 * index.count if index.growing != NULL else 0):
        release(index.growing[i].entries)
    release(index.growing)
    index.growing = NULL


cdef inline Label label_of(CornerIndex index, int32_t number) noexcept nogil:
    cdef int32_t first = index.label_starts[number]
    return Label(index.entries + first, index.label_starts[number + 1] - first, 0)


cdef int add_access_nodes(
    CornerIndex index, Scratch scratch, const Endpoint* end, const Endpoint* goal, const double* hub_costs
) except -1 nogil:
    """Add the corners at which a path from an end could first bend to the scratch's access nodes."""
    cdef Py_ssize_t i
    cdef const Turn* turn
    cdef int32_t corner
    if index.views is not None and index.views.add_access_nodes(scratch, end, hub_costs):
        return 0
    look_from_end(&index.owner.surface, scratch, end, goal)
    reserve(&scratch.access, &scratch.access_capacity, scratch.access_count + scratch.turn_count, sizeof(AccessNode))
    for i in range(1, scratch.turn_count):
        turn = &scratch.turns[i]
        corner = index.numbers[index.owner.surface.edges[turn.edge].corner]
        scratch.access[scratch.access_count] = AccessNode(turn.cost, 2 * corner + (not turn.leftwards))
        scratch.access_count += 1
    return 0


cdef void lower_costs(
    CornerIndex index, Scratch scratch, Py_ssize_t stop, double shift, double* costs
) noexcept nogil:
    """Lower each hub's cost to that of the way through the access nodes before `stop`, plus `shift`."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double cost
    for i in range(stop):
        label, cost = label_of(index, scratch.access[i].label), scratch.access[i].cost + shift
        for j in range(label.count):
            costs[label.entries[j].hub] = min(costs[label.entries[j].hub], cost + label.entries[j].cost)


cdef double meet(
    CornerIndex index, Scratch scratch, Py_ssize_t first, Py_ssize_t stop, const double* costs, Entry* best
) noexcept nogil:
    """The least cost through a range of access nodes to a hub, plus that hub's own; and its entry."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double least = INFINITY, left
    for i in range(first, stop):
        label = label_of(index, scratch.access[i].label)
        left = least - scratch.access[i].cost
        for j in range(label.count):
            if label.entries[j].cost + costs[label.entries[j].hub] < left:
                left = label.entries[j].cost + costs[label.entries[j].hub]
                least, best[0] = left + scratch.access[i].cost, label.entries[j]
    return least


cdef int32_t clear_costs(CornerIndex index, Scratch scratch, Py_ssize_t stop, int32_t hub) noexcept nogil:
    """Undo `lower_costs`. Returns the first step of the best way to one hub."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double least = INFINITY
    cdef double* costs = scratch.hub_costs
    cdef int32_t step = NONE
    for i in range(stop):
        label = label_of(index, scratch.access[i].label)
        for j in range(label.count):
            costs[label.entries[j].hub] = INFINITY
            if label.entries[j].hub == hub and scratch.access[i].cost + label.entries[j].cost < least:
                least, step = scratch.access[i].cost + label.entries[j].cost, label.entries[j].step
    return step


cdef inline int add_steps(CornerIndex index, Scratch scratch, int32_t step) except -1 nogil:
    while step != NONE:
        add_point(&scratch.path, index.places[index.steps[step].corner])
        step = index.steps[step].next
    return 0


cdef inline int32_t view_count(CornerIndex index, const Endpoint* end) noexcept nogil:
    return 0 if index.views is None else index.views.counts[end.polygons[0]]


cdef inline void prefetch_views(CornerIndex index, const Endpoint* end) noexcept nogil:
    cdef int line
    for line in range(16 if view_count(index, end) else 0):
        prefetch(index.views.items, index.views.firsts[end.polygons[0]] * sizeof(View) + 64 * line)


cdef inline void prefetch_labels(CornerIndex index, Scratch scratch, Py_ssize_t first) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(first, scratch.access_count):
        prefetch(label_of(index, scratch.access[i].label).entries, 0)
        prefetch(label_of(index, scratch.access[i].label).entries, 64)


cdef double hub_path(CornerIndex index, Scratch scratch, const Endpoint* start, const Endpoint* goal) except -1 nogil:
    """Write the shortest way between ends that are out of each other's sight, and return its length.

    It goes from the end with fewer views, since the hubs of the first rule out most views of the second.
    """
    cdef Py_ssize_t ready = scratch.hub_capacity, i
    cdef Entry best = Entry(0, NONE, NONE)
    cdef bint backwards = view_count(index, start) > view_count(index, goal)
    reserve(&scratch.hub_costs, &scratch.hub_capacity, index.count, sizeof(double))
    for i in range(ready, scratch.hub_capacity):
        scratch.hub_costs[i] = INFINITY
    cdef const Endpoint* first = goal if backwards else start
    cdef const Endpoint* second = start if backwards else goal
    prefetch_views(index, first)
    prefetch_views(index, second)
    scratch.access_count = 0
    add_access_nodes(index, scratch, first, second, NULL)
    scratch.goal_access = scratch.access_count
    prefetch_labels(index, scratch, 0)
    lower_costs(index, scratch, scratch.goal_access, 0, scratch.hub_costs)
    cdef double length
    cdef int32_t step
    try:
        add_access_nodes(index, scratch, second, first, scratch.hub_costs)
        prefetch_labels(index, scratch, scratch.goal_access)
        length = meet(index, scratch, scratch.goal_access, scratch.access_count, scratch.hub_costs, &best)
    finally:
        step = clear_costs(index, scratch, scratch.goal_access, best.hub)
    scratch.path.count = 0
    add_point(&scratch.path, start.at)
    add_steps(index, scratch, best.step if backwards else step)
    i = scratch.path.count
    add_point(&scratch.path, goal.at)
    add_steps(index, scratch, step if backwards else best.step)
    reverse_points(&scratch.path, i)
    return length
