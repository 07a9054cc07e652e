"""Dijkstra's algorithm over a whole terrain, behind distance fields and landmarks.

Its buckets are as wide as the cheapest step, so no cell can improve another in the same bucket, and
nothing needs sorting. It writes straight into the array that callers get, which is why it is not
A* with its heuristic off.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport release, zeroed
from pathfind.core._queue cimport queue_free, queue_push, queue_reset, queue_take
from pathfind.grid.search._state cimport BETTER, WAVE, list_steps, note_link_parent
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NO_STEP, pack, unpack
from pathfind.grid.storage._terrain cimport (
    IRREGULAR, LINKED, WALL, Link, LinkCursor, at, can_prune, cheapest_step, is_open, links_at, next_link, onward,
)

import numpy as np

cdef enum:
    SPARSE = 4  # a search counts as near if it can reach at most one in so many cells


cdef Dijkstra new_dijkstra(Terrain terrain):
    cdef Dijkstra dijkstra = Dijkstra.__new__(Dijkstra)
    dijkstra.terrain = terrain
    dijkstra.distances = np.empty(terrain.costs.shape[0])
    dijkstra.moves = np.empty(terrain.costs.shape[0], np.uint8)
    return dijkstra


@cython.final
cdef class Dijkstra:
    """Call `begin`, `seed` each goal, then `advance` until it returns true. Hold the grid's read lock."""

    def __dealloc__(self):
        queue_free(&self.queue)
        release(self.link_parents.items)
        release(self.spans)

    cdef void clear(self, Py_ssize_t count) noexcept nogil:
        """Reset the first `count` distances now, which leaves less for `begin` to do."""
        clear_range(self, self.cleared, min(count, self.distances.shape[0]))
        self.cleared = max(self.cleared, count)

    cdef void begin(self, double ceiling, bint outward) noexcept nogil:
        """Measure costs to the seeds, or with `outward` from them, up to a ceiling."""
        if self.spans == NULL:
            self.clear(self.distances.shape[0])
        self.ceiling, self.outward = ceiling / BETTER, outward
        self.link_parents.count = self.expanded = self.cleared = 0
        queue_reset(&self.queue, 0, cheapest_step(self.terrain), False)

    cdef int begin_near(self, double ceiling, Py_ssize_t seed_count) except -1 nogil:
        """`begin` a new search's only run. If it cannot get far, it sets only the distances that it might reach."""
        cdef double side = 2 * reach_of(self, ceiling) + 1
        if side * side * max(seed_count, 1) * SPARSE < self.distances.shape[0]:
            self.spans = <Span*>zeroed(self.terrain.height + 2, sizeof(Span))
        self.begin(ceiling, False)
        return 0

    cdef int begin_all_goals(self) except -1 nogil:
        """`begin` a new search's only run, with every open cell a goal. It spreads only from reseeded ones."""
        cdef const uint8_t* flags = &self.terrain.flags[0]
        cdef uint8_t* moves = &self.moves[0]
        cdef Py_ssize_t i
        self.spans = <Span*>zeroed(self.terrain.height + 2, sizeof(Span))
        self.all_goals = True
        for i in range(self.moves.shape[0]):
            moves[i] = 0 if flags[i] & WALL else NO_STEP
        self.begin(INFINITY, False)
        return 0

    cdef int reseed(self, Cell cell, double distance) except -1 nogil:
        """`seed`, even with a greater head start than the cell has."""
        if not is_open(self.terrain, cell.x, cell.y):
            return 0
        clear_round(self, cell, distance)
        self.distances[at(self.terrain, cell.x, cell.y)] = INFINITY
        return offer(self, pack(cell.x, cell.y), at(self.terrain, cell.x, cell.y), distance, NO_STEP)

    cdef void clear_rest(self) noexcept nogil:
        """Set the distances that lie outside the spans, for one who reads the whole array."""
        cdef Py_ssize_t first = 0
        cdef Span span
        if self.spans == NULL or self.cleared:
            return
        for span in self.spans[:self.terrain.height + 2]:
            if span.stop:
                clear_range(self, first, span.first)
                first = span.stop
        clear_range(self, first, self.distances.shape[0])
        self.cleared = self.distances.shape[0]

    cdef int seed(self, Cell cell, double distance) except -1 nogil:
        """Add a goal with a head start of zero or more. Blocked ones count for nothing."""
        if not is_open(self.terrain, cell.x, cell.y):
            return 0
        clear_round(self, cell, distance)
        return offer(self, pack(cell.x, cell.y), at(self.terrain, cell.x, cell.y), distance, NO_STEP)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand at most `budget` cells. Returns whether the search is over."""
        if self.outward:
            return spread(self, budget, True)
        return spread(self, budget, False)


cdef inline void clear_range(Dijkstra dijkstra, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    cdef double* distances = &dijkstra.distances[0]
    cdef const uint8_t* moves = &dijkstra.moves[0]
    cdef Py_ssize_t i
    if dijkstra.all_goals:
        for i in range(first, stop):
            distances[i] = 0 if moves[i] == NO_STEP else INFINITY
    else:
        for i in range(first, stop):
            distances[i] = INFINITY


cdef inline double reach_of(Dijkstra dijkstra, double cost) noexcept nogil:
    """How many cells away a search may look that has so much left to spend on steps."""
    return max(cost, 0.0) / cheapest_step(dijkstra.terrain) + 2


cdef inline void clear_round(Dijkstra dijkstra, Cell cell, double distance) noexcept nogil:
    """Widen the spans to hold all that steps from a cell could lead to."""
    if dijkstra.spans == NULL:
        return
    cdef int reach = 1 if dijkstra.all_goals else <int>reach_of(dijkstra, dijkstra.ceiling - distance), y
    cdef Py_ssize_t first, stop
    cdef Span* span
    for y in range(max(cell.y - reach, -1), min(cell.y + reach, dijkstra.terrain.height) + 1):
        first = at(dijkstra.terrain, max(cell.x - reach, -1), y)
        stop = at(dijkstra.terrain, min(cell.x + reach, dijkstra.terrain.width), y) + 1
        span = &dijkstra.spans[y + 1]
        if not span.stop:
            span[0] = Span(first, first)
        clear_range(dijkstra, first, span.first)
        clear_range(dijkstra, span.stop, stop)
        span[0] = Span(min(first, span.first), max(stop, span.stop))


cdef inline int offer(Dijkstra dijkstra, int item, Py_ssize_t index, double distance, int arrival) except -1 nogil:
    if not (distance < dijkstra.distances[index] * BETTER and distance <= dijkstra.ceiling):
        return False
    dijkstra.distances[index], dijkstra.moves[index] = distance, arrival
    queue_push(&dijkstra.queue, distance, item)
    return True


cdef inline int spread(Dijkstra dijkstra, int64_t budget, bint outward) except -1 nogil:
    cdef const double* distances = &dijkstra.distances[0]
    cdef const double* costs = &dijkstra.terrain.costs[0]
    cdef const uint8_t* flags = &dijkstra.terrain.flags[0]
    cdef const uint8_t* neighbours = &dijkstra.terrain.steps[0] if outward else &dijkstra.terrain.entries[0]
    cdef Py_ssize_t index, other, stride = dijkstra.terrain.stride
    cdef double cost
    cdef int steps, direction, count, taken, offered, i
    cdef bint prunes = can_prune(dijkstra.terrain), uneven = dijkstra.terrain.uneven_count
    cdef HeapEntry wave[WAVE]
    cdef Py_ssize_t indices[WAVE]
    cdef uint8_t offers[8 * WAVE + 8]
    cdef Cell cell
    while budget > 0:
        taken = queue_take(&dijkstra.queue, INFINITY, wave, <int>min(budget, WAVE))
        if not taken:
            return True
        count = offered = 0
        for i in range(taken):  # drop the entries of cells that have improved since
            cell = unpack(wave[i].item)
            index, cost = (cell.y + 1) * stride + cell.x + 1, wave[i].key
            wave[count], indices[count] = wave[i], index
            count += cost <= distances[index]
        budget -= count
        dijkstra.expanded += count
        for i in range(count):
            index = indices[i]
            if prunes and not flags[index] & IRREGULAR:
                steps = onward(dijkstra.terrain, index, dijkstra.moves[index])
            else:
                if flags[index] & LINKED:
                    offer_links(dijkstra, unpack(wave[i].item), wave[i].key)
                cost = costs[index]  # every step into a cell pays its cost
                steps = 0
                for direction in range(8):
                    other = index + DY[direction] * stride + DX[direction]
                    cost = costs[other] if outward else cost
                    steps |= (
                        wave[i].key + (cost if direction < 4 else cost * dijkstra.terrain.diagonal_cost)
                        < distances[other]
                    ) << direction
                steps &= neighbours[index]
            offered += list_steps(offers + offered, i, steps)
        for i in range(offered):
            taken, direction = offers[i] >> 3, offers[i] & 7
            other = indices[taken] + dijkstra.terrain.offsets[direction]
            cost = costs[other if outward else indices[taken]] if uneven else dijkstra.terrain.base_cost
            offer(
                dijkstra, wave[taken].item + DY[direction] * 0x10000 + DX[direction], other,
                wave[taken].key + cost * dijkstra.terrain.lengths[direction], direction,
            )
    return False


cdef int offer_links(Dijkstra dijkstra, Cell cell, double distance) except -1 nogil:
    cdef LinkCursor cursor = links_at(
        &dijkstra.terrain.links.leaving if dijkstra.outward else &dijkstra.terrain.links.arriving, cell
    )
    cdef Link link
    while next_link(dijkstra.terrain, &cursor, &link):
        clear_round(dijkstra, link.end, distance + link.cost)
        if offer(
            dijkstra, pack(link.end.x, link.end.y), at(dijkstra.terrain, link.end.x, link.end.y),
            distance + link.cost, BY_LINK,
        ):
            note_link_parent(&dijkstra.link_parents, &link)
    return 0
