"""A quick first route on prepared terrain: A* over straight runs, between every few cells of every few rows.

Where costs change smoothly, it is very nearly the cheapest. It promises nothing, but it bounds the exact search that
follows. With slack, landmarks often show at once that it is good enough.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._bits cimport lowest_bit, prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport reserve
from pathfind.core._queue cimport queue_pop, queue_push, queue_reset
from pathfind.grid.search._astar cimport ARRIVAL, EXPANDED, Visit, is_current, new_generation
from pathfind.grid.search._heuristic cimport COLUMNS, remaining
from pathfind.grid.search._state cimport must_pause
from pathfind.grid.sight._lines cimport Leg, draw_run, leg_between
from pathfind.grid.storage._steps cimport CLEAR, DX, DY, NO_STEP, pack, steps_apart, unpack
from pathfind.grid.storage._terrain cimport at, cheapest_step

cdef enum:
    STRIDE = 6  # cells in a run

cdef double MOST_GAP = 1.25  # times the bound; a dearer route is likely a poor one, unless the slack allows it


@cython.final
cdef class CoarseSearch:
    cdef int begin(self, SearchState* state) except -1 nogil:
        cdef Py_ssize_t index = at(self.terrain, state.start.x, state.start.y)
        cdef double bound = remaining(&state.heuristic, state.start, index)
        self.ceiling = max(MOST_GAP, 1 + state.slack) * bound
        new_generation(self.scratch)
        queue_reset(&state.queue, bound, cheapest_step(self.terrain) / 2, False)
        self.scratch.visits[index] = Visit(0, self.scratch.generation | NO_STEP)
        return queue_push(&state.queue, bound, pack(state.start.x, state.start.y))

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` reaches `stop`. Returns whether the search is over."""
        cdef HeapEntry entry
        cdef Visit* visit
        cdef Cell cell
        while not must_pause(state, 1, stop):
            if not queue_pop(&state.queue, min(state.best, self.ceiling), &entry):
                return True
            cell = unpack(entry.item)
            visit = self.scratch.visits + at(self.terrain, cell.x, cell.y)
            if not visit.tag & EXPANDED:
                visit.tag |= EXPANDED
                state.expanded += 1
                expand(self, state, cell, visit.cost)
        return False

    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil:
        """Write the cost and every cell of the best route."""
        cdef Leg leg = leg_between(self.terrain.tiling, self.last, state.goals.items[0])
        cdef Py_ssize_t last = follow(self, NULL)
        route.count, route.cost = last + 1 + leg.first_count + leg.second_count, state.best
        reserve(&route.items, &route.capacity, route.count, sizeof(Cell))
        cdef Cell* cells = <Cell*>route.items + last
        cells[0] = self.last
        follow(self, cells)
        cdef Cell bend = draw_run(self.last, leg.first, leg.first_count, cells + 1)
        draw_run(bend, leg.second, leg.second_count, cells + 1 + leg.first_count)
        return 0


cdef double coarse_loss(Terrain terrain, const double[::1] distances, const Py_ssize_t[::1] sample) noexcept nogil:
    """The mean share of a run's cost that the best run from a cell wastes, given the true distances to some goals."""
    cdef Py_ssize_t i, index
    cdef double total = 0, least, cost, gain
    cdef int direction
    for i in range(sample.shape[0]):
        index, least = sample[i], MOST_GAP - 1
        for direction in range(8 if distances[index] < INFINITY else 0):
            cost = run_cost(terrain, index, direction, STRIDE)
            if cost < INFINITY:
                gain = distances[index] - distances[index + STRIDE * terrain.offsets[direction]]
                least = min(least, 1 - gain / cost)
        total += least
    return total / sample.shape[0]


cdef Py_ssize_t follow(CoarseSearch search, Cell* last) noexcept nogil:
    """Count the steps from the start to the last node. Given that one's place, write the cells before it."""
    cdef Cell cell = search.last
    cdef Py_ssize_t count = 0, i
    cdef int arrival
    while True:
        arrival = search.scratch.visits[at(search.terrain, cell.x, cell.y)].tag & ARRIVAL
        if arrival == NO_STEP:
            return count
        for i in range(count + 1, count + 1 + STRIDE):
            cell = Cell(cell.x - DX[arrival], cell.y - DY[arrival])
            if last != NULL:
                last[-i] = cell
        count += STRIDE


cdef inline double run_cost(Terrain terrain, Py_ssize_t index, int direction, int count) noexcept nogil:
    """The cost of so many steps in one direction, or inf if one is not allowed."""
    cdef double total = 0
    cdef int _
    for _ in range(count):
        if not terrain.steps[index] >> direction & 1:
            return INFINITY
        index += terrain.offsets[direction]
        total += terrain.costs[index]
    return total * terrain.lengths[direction]


cdef inline int expand(CoarseSearch search, SearchState* state, Cell cell, double paid) except -1 nogil:
    cdef Py_ssize_t index = at(search.terrain, cell.x, cell.y), other
    cdef int direction, steps = 0
    cdef double costs[8]
    cdef Visit* visit
    cdef Cell end
    cdef bint improves
    if steps_apart(CLEAR, cell, state.goals.items[0]) <= STRIDE:
        try_goal(search, state, cell, paid)
    for direction in range(8):  # a pass of its own, so that the cache misses overlap
        other = index + STRIDE * search.terrain.offsets[direction]
        prefetch(state.heuristic.table, other * COLUMNS * 2)
        prefetch(search.scratch.visits, other * sizeof(Visit))
    for direction in range(8):
        other = index + STRIDE * search.terrain.offsets[direction]
        costs[direction] = paid + run_cost(search.terrain, index, direction, STRIDE)
        if costs[direction] < INFINITY:
            visit = search.scratch.visits + other
            improves = (costs[direction] < visit.cost) & (not visit.tag & EXPANDED)
            steps |= (improves | (not is_current(search.scratch, visit.tag))) << direction
    while steps:
        direction = lowest_bit(steps)
        steps &= steps - 1
        other = index + STRIDE * search.terrain.offsets[direction]
        end = Cell(cell.x + STRIDE * DX[direction], cell.y + STRIDE * DY[direction])
        search.scratch.visits[other] = Visit(costs[direction], search.scratch.generation | direction)
        queue_push(&state.queue, costs[direction] + remaining(&state.heuristic, end, other), pack(end.x, end.y))
    return 0


cdef void try_goal(CoarseSearch search, SearchState* state, Cell cell, double paid) noexcept nogil:
    cdef Leg leg = leg_between(search.terrain.tiling, cell, state.goals.items[0])
    cdef Py_ssize_t index = at(search.terrain, cell.x, cell.y)
    paid += run_cost(search.terrain, index, leg.first, leg.first_count)
    paid += run_cost(
        search.terrain, index + leg.first_count * search.terrain.offsets[leg.first], leg.second, leg.second_count
    )
    if paid < min(state.best, search.ceiling):
        state.best, search.last = paid, cell
