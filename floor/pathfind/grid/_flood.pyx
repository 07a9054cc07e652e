"""Dijkstra's algorithm over a whole terrain, behind distance fields and landmarks.

Its buckets are as wide as the cheapest step, so no cell can improve another in the same bucket, and
nothing needs sorting. It writes straight into the array that callers get, which is why it is not the
cell search with its heuristic off.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._bits cimport lowest_bit
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport release
from pathfind.core._queue cimport queue_free, queue_pop, queue_push, queue_reset
from pathfind.grid._quest cimport BETTER
from pathfind.grid._regions cimport add_cell
from pathfind.grid._steps cimport BY_LINK, DX, DY, NO_STEP, pack, step_back, unpack
from pathfind.grid._terrain cimport (
    LINKED, UNEVEN, Link, LinkList, at, cheapest_step, first_link, is_open, link_is_at, link_works,
)

import numpy as np


cdef Flood new_flood(Terrain terrain):
    cdef Flood flood = Flood.__new__(Flood)
    flood.terrain = terrain
    flood.distances = np.empty(terrain.costs.shape[0])
    flood.moves = np.empty(terrain.costs.shape[0], np.uint8)
    return flood


@cython.final
cdef class Flood:
    """Call `begin`, `seed` each goal, then `advance` until it returns true. Hold the grid's read lock."""

    def __dealloc__(self):
        queue_free(&self.queue)
        release(self.hops.items)

    cdef void begin(self, double ceiling, bint outward) noexcept nogil:
        """Measure costs to the seeds, or with `outward` from them, up to a ceiling."""
        cdef double* distances = &self.distances[0]
        cdef Py_ssize_t i
        for i in range(self.distances.shape[0]):
            distances[i] = INFINITY
        self.ceiling, self.outward = ceiling / BETTER, outward
        self.hops.count = self.expanded = 0
        queue_reset(&self.queue, 0, cheapest_step(self.terrain), False)

    cdef int seed(self, Cell cell, double distance) except -1 nogil:
        """Add a goal with a head start of zero or more. Blocked ones count for nothing."""
        if not is_open(self.terrain, cell.x, cell.y):
            return 0
        return offer(self, pack(cell.x, cell.y), at(self.terrain, cell.x, cell.y), distance, NO_STEP)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand at most `budget` cells. Returns whether the flood is over."""
        if self.outward:
            return spread(self, budget, True)
        return spread(self, budget, False)

    cdef int step_from(self, Cell* cell) noexcept nogil:
        """Move a cell whose distance is finite one step towards the seeds. Returns the move."""
        return step_back(cell, self.moves[at(self.terrain, cell.x, cell.y)], self.hops.items, self.hops.count)


cdef inline int offer(Flood flood, int item, Py_ssize_t index, double distance, int arrival) except -1 nogil:
    if not (distance < flood.distances[index] * BETTER and distance <= flood.ceiling):
        return False
    flood.distances[index], flood.moves[index] = distance, arrival
    queue_push(&flood.queue, distance, item)
    return True


cdef inline int spread(Flood flood, int64_t budget, bint outward) except -1 nogil:
    cdef double* distances = &flood.distances[0]
    cdef const double* costs = &flood.terrain.costs[0]
    cdef const uint8_t* flags = &flood.terrain.flags[0]
    cdef const uint8_t* neighbours = &flood.terrain.steps[0] if outward else &flood.terrain.entries[0]
    cdef Py_ssize_t index, other, stride = flood.terrain.stride
    cdef double cost, straight, diagonal, diagonal_cost = flood.terrain.diagonal_cost
    cdef int steps, direction
    cdef HeapEntry entry
    cdef Cell cell
    while budget > 0:
        if not queue_pop(&flood.queue, INFINITY, &entry):
            return True
        cell = unpack(entry.item)
        index = (cell.y + 1) * stride + cell.x + 1
        if entry.key != distances[index]:
            continue
        budget -= 1
        flood.expanded += 1
        if outward:
            cost = flood.terrain.least_cost
        else:  # every step into a cell pays that cell's cost
            cost = costs[index] if flags[index] & UNEVEN else flood.terrain.base_cost
        straight, diagonal = (entry.key + cost) * (1 / BETTER), (entry.key + cost * diagonal_cost) * (1 / BETTER)
        steps = 0
        for direction in range(8):
            other = index + DY[direction] * stride + DX[direction]
            steps |= ((straight if direction < 4 else diagonal) < distances[other]) << direction
        steps &= neighbours[index]
        while steps:
            direction = lowest_bit(steps)
            steps &= steps - 1
            other = index + flood.terrain.offsets[direction]
            offer(
                flood, pack(cell.x + DX[direction], cell.y + DY[direction]), other,
                entry.key + flood.terrain.lengths[direction] * (costs[other] if outward else cost), direction,
            )
        if flags[index] & LINKED:
            follow_links(flood, cell, entry.key)
    return False


cdef int follow_links(Flood flood, Cell cell, double distance) except -1 nogil:
    cdef const LinkList* links = &flood.terrain.links.leaving if flood.outward else &flood.terrain.links.arriving
    cdef Py_ssize_t i = first_link(links, cell)
    cdef const Link* link
    while link_is_at(links, i, cell):
        link = links.items + i
        if link_works(flood.terrain, link) and offer(
            flood, pack(link.far.x, link.far.y), at(flood.terrain, link.far.x, link.far.y),
            distance + link.cost, BY_LINK,
        ):
            add_cell(&flood.hops, link.far.x, link.far.y)
            add_cell(&flood.hops, cell.x, cell.y)
        i += 1
    return 0
