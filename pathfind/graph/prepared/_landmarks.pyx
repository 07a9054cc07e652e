"""Landmarks: choosing them, measuring them, and repairing them after edits."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy

from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.graph.storage._network cimport BACKWARD, CHEAPER, FORWARD, NONE, OPEN, Arc, arc_cost, first_arc

import numpy as np

from pathfind.core.errors import InvalidValueError

cdef int PROBES = 8


cdef Landmarks new_landmarks(Network network, object table):
    """None are chosen yet, unless there is a saved `table`."""
    cdef Landmarks landmarks = Landmarks.__new__(Landmarks)
    cdef const double[:, ::1] saved = table
    landmarks.network = network
    add_rows(landmarks)
    if table is not None:
        if table.shape != (network.count, ROW) or not (table >= 0).all():
            raise InvalidValueError("The landmarks do not fit the graph.")
        if network.count:
            memcpy(landmarks.rows, &saved[0, 0], network.count * ROW * sizeof(double))
        landmarks.chosen = LANDMARKS
    return landmarks


@cython.final
cdef class Landmarks:
    def __dealloc__(self):
        release(self.rows)
        heap_free(&self.heap)

    cdef int choose_next(self) except -1 nogil:
        """Add the node that is farthest from those chosen, in the largest part of the graph."""
        cdef int32_t node
        cdef int direction
        if self.chosen == LANDMARKS:
            return 0
        if not self.chosen:
            probe(self)
        node = farthest(self, max(self.chosen, 1))
        for direction in range(2):
            clear(self, direction * LANDMARKS + self.chosen)
            if node != NONE:
                measure(self, direction * LANDMARKS + self.chosen, node)
        self.chosen += 1
        return 0

    cdef int follow_changes(self) except -1:
        cdef Network network = self.network
        cdef int32_t node
        cdef int column, direction, i
        add_rows(self)
        for column in range(ROW):
            for node in network.changed.items[:network.changed.count]:
                if network.nodes[node].changes & CHEAPER:
                    relax(self, column, node)
                    direction = BACKWARD if column < LANDMARKS else FORWARD
                    for i in range(network.sides[direction].spans[node].count):
                        pull(self, column, node, first_arc(&network.sides[direction], node) + i, direction)
            spread(self, column)
        return 0

    cdef object table(self):
        cdef double[:, ::1] copy = np.empty((self.count, ROW))
        if self.count:
            memcpy(&copy[0, 0], self.rows, self.count * ROW * sizeof(double))
        return copy.base


cdef inline double* entry(Landmarks landmarks, int column, int32_t node) noexcept nogil:
    return landmarks.rows + <Py_ssize_t>node * ROW + column


cdef int add_rows(Landmarks landmarks) except -1:
    cdef Py_ssize_t i, count = landmarks.network.count
    reserve(&landmarks.rows, &landmarks.capacity, count, ROW * sizeof(double))
    for i in range(landmarks.count * ROW, count * ROW):
        landmarks.rows[i] = INFINITY
    landmarks.count = count
    return 0


cdef void clear(Landmarks landmarks, int column) noexcept nogil:
    cdef int32_t node
    for node in range(landmarks.count):
        entry(landmarks, column, node)[0] = INFINITY


cdef inline int lower(Landmarks landmarks, int column, int32_t node, double cost) except -1 nogil:
    if cost < entry(landmarks, column, node)[0]:
        heap_push(&landmarks.heap, cost, node)
        entry(landmarks, column, node)[0] = cost
    return 0


cdef int pull(Landmarks landmarks, int column, int32_t node, const Arc* arc, int direction) except -1 nogil:
    """Lower a node's entry to what it is by way of a neighbour."""
    cdef double cost = arc_cost(landmarks.network, node, arc, direction)
    return lower(landmarks, column, node, entry(landmarks, column, arc.node)[0] + cost)


cdef int relax(Landmarks landmarks, int column, int32_t node) except -1 nogil:
    cdef int direction = FORWARD if column < LANDMARKS else BACKWARD, i
    cdef const Arc* arcs = first_arc(&landmarks.network.sides[direction], node)
    cdef double cost = entry(landmarks, column, node)[0]
    for i in range(landmarks.network.sides[direction].spans[node].count):
        lower(landmarks, column, arcs[i].node, cost + arc_cost(landmarks.network, node, arcs + i, direction))
    return 0


cdef Py_ssize_t spread(Landmarks landmarks, int column) except -1 nogil:
    """Dijkstra's algorithm from the nodes in the heap. Returns how many entries it lowered."""
    cdef HeapEntry least
    cdef Py_ssize_t count = 0
    while landmarks.heap.size:
        least = heap_pop(&landmarks.heap)
        if least.key == entry(landmarks, column, least.item)[0]:
            relax(landmarks, column, least.item)
            count += 1
    return count


cdef Py_ssize_t measure(Landmarks landmarks, int column, int32_t node) except -1 nogil:
    lower(landmarks, column, node, 0)
    return spread(landmarks, column)


cdef int probe(Landmarks landmarks) except -1 nogil:
    """Fill the first column from whichever of a few nodes reaches the most."""
    cdef int32_t node, best = NONE
    cdef Py_ssize_t reached, most = 0, i, probes = 0
    for i in range(PROBES):
        for node in range(i * landmarks.count // PROBES, (i + 1) * landmarks.count // PROBES):
            if landmarks.network.nodes[node].state == OPEN and landmarks.network.sides[FORWARD].spans[node].count:
                if entry(landmarks, 0, node)[0] == INFINITY:
                    reached = measure(landmarks, 0, node)
                    probes += 1
                    if reached > most:
                        best, most = node, reached
                break
    if probes > 1:
        clear(landmarks, 0)
        measure(landmarks, 0, best)
    return 0


cdef int32_t farthest(Landmarks landmarks, int chosen) noexcept nogil:
    cdef int32_t node, best = NONE
    cdef double most = 0, nearest
    cdef int i
    for node in range(landmarks.count):
        nearest = INFINITY
        for i in range(chosen):
            nearest = min(nearest, entry(landmarks, i, node)[0], entry(landmarks, LANDMARKS + i, node)[0])
        if most < nearest < INFINITY:
            best, most = node, nearest
    return best
