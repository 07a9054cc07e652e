"""The prepared search: look round from both ends, and meet at the best hub of the corners seen."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release, reserve
from pathfind.mesh._cones cimport look_from_end
from pathfind.mesh._scratch cimport Gate, Turn, add_point, reverse_points
from pathfind.mesh._surface cimport NONE


@cython.final
cdef class Hubs:
    def __dealloc__(self):
        self.drop_labels()
        self.drop_graph()
        release(self.numbers)
        release(self.places)
        release(self.to_landmarks)

    cdef void drop_labels(self) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(2 * self.count if self.labels != NULL else 0):
            release(self.labels[i].entries)
        release(self.labels)
        release(self.steps)
        self.labels, self.steps, self.step_count = NULL, NULL, 0

    cdef void drop_graph(self) noexcept nogil:
        release(self.targets)
        release(self.starts)
        self.targets, self.starts = NULL, NULL


cdef int add_gates(Hubs hubs, Scratch scratch, const End* end, const End* goal) except -1 nogil:
    """Add the corners at which a path from an end could first bend to the scratch's gates."""
    cdef Py_ssize_t i
    cdef const Turn* turn
    cdef int32_t corner
    look_from_end(&hubs.shape.surface, scratch, end, goal)
    reserve(&scratch.gates, &scratch.gate_capacity, scratch.gate_count + scratch.turn_count, sizeof(Gate))
    for i in range(1, scratch.turn_count):
        turn = &scratch.turns[i]
        corner = hubs.numbers[hubs.shape.surface.edges[turn.edge].corner]
        scratch.gates[scratch.gate_count] = Gate(turn.cost, 2 * corner + (not turn.leftwards))
        scratch.gate_count += 1
    return 0


cdef int find_gates(Hubs hubs, Scratch scratch, const End* start, const End* goal) except -1 nogil:
    scratch.gate_count = 0
    add_gates(hubs, scratch, start, goal)
    scratch.start_gates = scratch.gate_count
    return add_gates(hubs, scratch, goal, start)


cdef void lower_costs(
    Hubs hubs, Scratch scratch, Py_ssize_t stop, double shift, double* costs
) noexcept nogil:
    """Lower each hub's cost to that of the way through the gates before `stop`, plus `shift`."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double cost
    for i in range(stop):
        label, cost = hubs.labels[scratch.gates[i].label], scratch.gates[i].cost + shift
        for j in range(label.count):
            costs[label.entries[j].hub] = min(costs[label.entries[j].hub], cost + label.entries[j].cost)


cdef double meet(
    Hubs hubs, Scratch scratch, Py_ssize_t first, Py_ssize_t stop, const double* costs, Entry* best
) noexcept nogil:
    """The least cost through a range of gates to a hub, plus that hub's own; and the entry that gives it."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double least = INFINITY, left
    for i in range(first, stop):
        label = hubs.labels[scratch.gates[i].label]
        left = least - scratch.gates[i].cost
        for j in range(label.count):
            if label.entries[j].cost + costs[label.entries[j].hub] < left:
                left = label.entries[j].cost + costs[label.entries[j].hub]
                least, best[0] = left + scratch.gates[i].cost, label.entries[j]
    return least


cdef int32_t clear_costs(Hubs hubs, Scratch scratch, Py_ssize_t stop, int32_t hub) noexcept nogil:
    """Undo `lower_costs`. Returns the first step of the best way to one hub."""
    cdef Py_ssize_t i, j
    cdef Label label
    cdef double least = INFINITY
    cdef double* costs = scratch.hub_costs
    cdef int32_t step = NONE
    for i in range(stop):
        label = hubs.labels[scratch.gates[i].label]
        for j in range(label.count):
            costs[label.entries[j].hub] = INFINITY
            if label.entries[j].hub == hub and scratch.gates[i].cost + label.entries[j].cost < least:
                least, step = scratch.gates[i].cost + label.entries[j].cost, label.entries[j].step
    return step


cdef inline int add_steps(Hubs hubs, Scratch scratch, int32_t step) except -1 nogil:
    while step != NONE:
        add_point(&scratch.path, hubs.places[hubs.steps[step].corner])
        step = hubs.steps[step].next
    return 0


cdef double hub_path(Hubs hubs, Scratch scratch, const End* start, const End* goal) except -1 nogil:
    """Write the shortest way between ends that are out of each other's sight, and return its length."""
    cdef Py_ssize_t ready = scratch.hub_capacity, from_start, i
    cdef Entry best = Entry(0, NONE, NONE)
    reserve(&scratch.hub_costs, &scratch.hub_capacity, hubs.count, sizeof(double))
    for i in range(ready, scratch.hub_capacity):
        scratch.hub_costs[i] = INFINITY
    find_gates(hubs, scratch, start, goal)
    from_start = scratch.start_gates
    lower_costs(hubs, scratch, from_start, 0, scratch.hub_costs)
    cdef double length = meet(hubs, scratch, from_start, scratch.gate_count, scratch.hub_costs, &best)
    cdef int32_t step = clear_costs(hubs, scratch, from_start, best.hub)
    scratch.path.count = 0
    add_point(&scratch.path, start.at)
    add_steps(hubs, scratch, step)
    i = scratch.path.count
    add_point(&scratch.path, goal.at)
    add_steps(hubs, scratch, best.step)
    reverse_points(&scratch.path, i)
    return length
