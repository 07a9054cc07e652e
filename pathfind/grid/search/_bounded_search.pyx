"""Branch and bound: Dijkstra's algorithm, less the cells that landmarks show cannot beat a known route.

Given a very good route, it expands a few more cells than A* would, in about half the time each. The order does not
wait for the heuristic, which is read once a cell, and wide buckets make full waves. Whenever it reaches a cell of the
known route for less, the bound falls by as much.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from pathfind.core._bits cimport prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport release, reserve
from pathfind.core._queue cimport queue_push, queue_reset, queue_take
from pathfind.grid.search._astar cimport (
    EXPANDED, Visit, dominated_diagonals, improving_steps, is_current, new_generation,
)
from pathfind.grid.search._heuristic cimport COLUMNS, landmark_bound
from pathfind.grid.search._state cimport BETTER, WAVE, list_steps, must_pause, note_link_parent, note_reopening
from pathfind.grid.storage._steps cimport BY_LINK, CLEAR, DX, DY, NO_STEP, direction_of, pack, unpack
from pathfind.grid.storage._terrain cimport LINKED, Link, LinkCursor, at, cheapest_step, links_at, next_link

cdef double BUCKET_SHARE = 0.4  # of the known route's mean step; wider buckets reopen too many cells


@cython.final
cdef class BoundedSearch:
    def __dealloc__(self):
        release(self.stages)

    cdef int begin(self, SearchState* state, const Route* route) except -1 nogil:
        """The route leads to the only goal, and takes no link."""
        cdef const Cell* cells = <const Cell*>route.items
        cdef Py_ssize_t i
        cdef double rest = 0
        cdef int direction
        reserve(&self.stages, &self.stage_capacity, route.count, sizeof(Stage))
        for i in range(route.count - 1, 0, -1):
            self.stages[i] = Stage(cells[i], rest)
            direction = direction_of(cells[i].x - cells[i - 1].x, cells[i].y - cells[i - 1].y)
            rest += self.terrain.lengths[direction] * self.terrain.costs[at(self.terrain, cells[i].x, cells[i].y)]
        self.stages[0], self.stage_count, self.passed, self.joint = Stage(state.start, rest), route.count, 0, 0
        state.best, self.scratch.link_parents.count = rest, 0
        new_generation(self.scratch)
        queue_reset(&state.queue, 0, max(cheapest_step(self.terrain), BUCKET_SHARE * rest / route.count), False)
        return offer_cell(self, state, state.start, 0, NO_STEP)

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` reaches `stop`. Returns whether the search is over."""
        cdef HeapEntry wave[WAVE]
        cdef int taken
        while not must_pause(state, WAVE, stop):
            taken = queue_take(&state.queue, INFINITY, wave, WAVE)
            if not taken:
                self.passed = 0  # a stage may have improved after it was passed
                pass_stages(self, state, INFINITY)
                return True
            pass_stages(self, state, wave[0].key)
            expand(self, state, wave, taken)
        return False

    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil:
        """Write the cost and every cell of the best route. Its links come out in falling order."""
        cdef Stage stage
        self.scratch.end = self.stages[self.joint].cell
        self.scratch.trace(route)
        reserve(&route.items, &route.capacity, route.count + self.stage_count - self.joint, sizeof(Cell))
        for stage in self.stages[self.joint + 1:self.stage_count]:
            (<Cell*>route.items)[route.count] = stage.cell
            route.count += 1
        route.cost = state.best
        return 0


cdef inline void pass_stages(BoundedSearch search, SearchState* state, double paid) noexcept nogil:
    """Try to join the known route at each cell that the best route reaches for less than `paid`."""
    cdef const Stage* stage
    cdef const Visit* visit
    while search.passed < search.stage_count and state.best - search.stages[search.passed].rest < paid:
        stage = search.stages + search.passed
        visit = search.scratch.visits + at(search.terrain, stage.cell.x, stage.cell.y)
        if is_current(search.scratch, visit.tag) and visit.cost + stage.rest < state.best:
            state.best, search.joint = visit.cost + stage.rest, search.passed
        search.passed += 1


cdef inline int offer(
    BoundedSearch search, SearchState* state, int32_t item, Py_ssize_t index, double cost, int arrival
) except -1 nogil:
    """Offer a cell a cost. Returns whether it was taken."""
    cdef Visit* visit = search.scratch.visits + index
    if is_current(search.scratch, visit.tag) & (cost >= visit.cost * BETTER):
        return False
    if max(visit.tag, search.scratch.generation) & EXPANDED:
        note_reopening(state)
    visit.cost, visit.tag = cost, search.scratch.generation | arrival
    prefetch(state.heuristic.table, index * COLUMNS * 2)
    queue_push(&state.queue, cost, item)
    return True


cdef int offer_cell(BoundedSearch search, SearchState* state, Cell cell, double cost, int arrival) except -1 nogil:
    return offer(search, state, pack(cell.x, cell.y), at(search.terrain, cell.x, cell.y), cost, arrival)


cdef int offer_links(BoundedSearch search, SearchState* state, Cell cell, double paid) except -1 nogil:
    cdef LinkCursor cursor = links_at(&search.terrain.links.leaving, cell)
    cdef Link link
    while next_link(search.terrain, &cursor, &link):
        if offer_cell(search, state, link.end, paid + link.cost, BY_LINK):
            note_link_parent(&search.scratch.link_parents, &link)
    return 0


cdef inline int expand(BoundedSearch search, SearchState* state, HeapEntry* wave, int taken) except -1 nogil:
    cdef Py_ssize_t indices[WAVE]
    cdef uint8_t offers[8 * WAVE + 8]
    cdef Visit* visits = search.scratch.visits
    cdef Py_ssize_t index
    cdef int i, fresh = 0, count = 0, offered = 0, steps, direction, source
    cdef double paid, limit = state.best / (1 + state.slack)
    cdef Cell cell
    for i in range(taken):  # drop the entries of cells that have improved since
        cell = unpack(wave[i].item)
        index, paid = at(search.terrain, cell.x, cell.y), wave[i].key
        wave[fresh], indices[fresh] = wave[i], index
        fresh += paid <= visits[index].cost
    for i in range(fresh):
        index, paid = indices[i], wave[i].key
        wave[count], indices[count] = wave[i], index
        count += paid + landmark_bound(&state.heuristic, index) < limit
    state.expanded += count
    for i in range(count):
        index, paid = indices[i], wave[i].key
        visits[index].tag |= EXPANDED
        if search.terrain.links.leaving.count and search.terrain.flags[index] & LINKED:
            offer_links(search, state, unpack(wave[i].item), paid)
        steps = improving_steps(search.scratch, index, paid, 0) | improving_steps(search.scratch, index, paid, 4)
        if search.terrain.tiling == CLEAR:
            steps &= ~dominated_diagonals(search.scratch, index, paid)
        offered += list_steps(offers + offered, i, steps & search.terrain.steps[index])
    for i in range(offered):
        source, direction = offers[i] >> 3, offers[i] & 7
        index = indices[source] + search.terrain.offsets[direction]
        offer(
            search, state, wave[source].item + DY[direction] * 0x10000 + DX[direction], index,
            wave[source].key + search.terrain.costs[index] * search.terrain.lengths[direction], direction,
        )
    return 0
