"""Dijkstra's algorithm from the start and the goals at once, for maps on which links leave no useful heuristic.

Each link that a search reaches starts a new front, so two searches of half the cost cover far fewer cells than
one. Both sides share a queue, and a cell belongs to whichever is nearer. Buckets are no wider than the cheapest
move, so an expanded cell is final.
"""

cimport cython
from libc.stdint cimport uint8_t

from pathfind.core._bits cimport prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport reserve
from pathfind.core._path cimport route_mark_link
from pathfind.core._queue cimport queue_push, queue_reset, queue_take
from pathfind.grid.search._astar cimport ARRIVAL, BACKWARD, EXPANDED, Visit, is_current, new_generation
from pathfind.grid.search._state cimport BETTER, WAVE, list_steps, must_pause, note_link_parent, reverse_links
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NO_STEP, pack, step_back, steps_apart, unpack
from pathfind.grid.storage._terrain cimport LINKED, Link, LinkCursor, at, cheapest_step, links_at, next_link

cdef enum:
    FINEST_BUCKET = 16  # to a step; cheaper links than that need a heap


cdef bint has_shortcuts(Terrain terrain, Py_ssize_t least) noexcept nogil:
    """Whether at least so many links cost less than any walk between their ends could."""
    cdef const Link* link
    cdef Py_ssize_t i, count = 0
    for i in range(terrain.links.leaving.count):
        link = terrain.links.leaving.items + i
        count += link.cost < cheapest_step(terrain) * steps_apart(terrain.tiling, link.start, link.end)
        if count >= least:
            return True
    return False


@cython.final
cdef class BidirectionalSearch:
    cdef int begin(self, SearchState* state) except -1 nogil:
        cdef double step = cheapest_step(self.terrain), least = step
        cdef Py_ssize_t i
        for i in range(self.terrain.links.leaving.count):
            least = min(least, self.terrain.links.leaving.items[i].cost)
        new_generation(self.scratch)
        self.scratch.link_parents.count = 0
        queue_reset(&state.queue, 0, max(least, step / FINEST_BUCKET), least < step / FINEST_BUCKET)
        offer(self, state, state.start, Approach(state.start, NO_STEP), 0, 0)
        for i in range(state.goals.count):
            offer(self, state, state.goals.items[i], Approach(state.goals.items[i], NO_STEP), 0, BACKWARD)
        return 0

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` reaches `stop`. Returns whether the search is over."""
        cdef HeapEntry wave[WAVE]
        cdef int i, taken
        cdef Cell cell
        cdef Visit* visit
        while True:
            taken = <int>max(min(state.max_nodes - state.expanded, WAVE), 1)
            if must_pause(state, taken, stop):
                return False
            # A route that has not been found yet is at least twice as dear as the next cell.
            taken = queue_take(&state.queue, state.best / (2 + 2 * state.slack), wave, taken)
            if not taken:
                return True
            for i in range(taken):
                cell = unpack(wave[i].item)
                visit = self.scratch.visits + at(self.terrain, cell.x, cell.y)
                if visit.tag & EXPANDED:
                    continue
                if state.expanded >= state.max_nodes:
                    return False
                state.expanded += 1
                visit.tag |= EXPANDED
                expand(self, state, cell, visit.cost, visit.tag & BACKWARD)

    cdef int trace(self, const SearchState* state, Route* route) except -1 nogil:
        """Write the cost and every cell of the best route. Its links come out in falling order."""
        cdef Py_ssize_t middle = follow(self, self.approaches[0], NULL, 0, 0)
        route.count = middle + 1 + follow(self, self.approaches[1], NULL, 0, 0)
        reserve(&route.items, &route.capacity, route.count, sizeof(Cell))
        (<Cell*>route.items)[middle] = self.meeting
        follow(self, self.approaches[1], route, middle, 1)
        reverse_links(route)
        follow(self, self.approaches[0], route, middle, -1)
        route.cost = state.best
        return 0


cdef inline Approach approach_to(BidirectionalSearch search, Cell cell) noexcept nogil:
    cdef int arrival = search.scratch.visits[at(search.terrain, cell.x, cell.y)].tag & ARRIVAL
    arrival = step_back(&cell, arrival, search.scratch.link_parents.items, search.scratch.link_parents.count)
    return Approach(cell, arrival)


cdef Py_ssize_t follow(
    BidirectionalSearch search, Approach approach, Route* route, Py_ssize_t place, int way
) except -1 nogil:
    """Count the cells from the meeting back to one side's end. Given a route, write them one `way` from a place."""
    cdef Py_ssize_t count = 0
    while approach.arrival != NO_STEP:
        count += 1
        if route != NULL:
            if approach.arrival == BY_LINK:
                route_mark_link(route, max(place, place + way))
            place += way
            (<Cell*>route.items)[place] = approach.previous
        approach = approach_to(search, approach.previous)
    return count


cdef inline int offer(
    BidirectionalSearch search, SearchState* state, Cell cell, Approach approach, double cost, int side
) except -1 nogil:
    """Offer a cell a cost from one side. Returns whether it was taken."""
    cdef Visit* visit = search.scratch.visits + at(search.terrain, cell.x, cell.y)
    if is_current(search.scratch, visit.tag):
        if (visit.tag ^ side) & BACKWARD and cost + visit.cost < state.best * BETTER:
            state.best, search.meeting = cost + visit.cost, cell
            search.approaches[side != 0], search.approaches[side == 0] = approach, approach_to(search, cell)
        if visit.tag & EXPANDED or cost >= visit.cost * BETTER:
            return False
    visit.cost, visit.tag = cost, search.scratch.generation | side | approach.arrival
    queue_push(&state.queue, cost, pack(cell.x, cell.y))
    return True


cdef inline int expand(
    BidirectionalSearch search, SearchState* state, Cell cell, double paid, int side
) except -1 nogil:
    cdef Py_ssize_t index = at(search.terrain, cell.x, cell.y), other
    cdef const Visit* visit
    cdef uint8_t directions[8]
    cdef int i, direction, steps = 0
    cdef double cost = search.terrain.base_cost, least = paid + cheapest_step(search.terrain)
    cdef LinkCursor cursor
    cdef Link link
    for direction in range(8):  # with no branches, as they could not be predicted
        visit = search.scratch.visits + index + DY[direction] * search.terrain.stride + DX[direction]
        steps |= (
            (not is_current(search.scratch, visit.tag)) | ((visit.tag ^ side) & BACKWARD != 0) | (least < visit.cost)
        ) << direction
    steps &= search.terrain.entries[index] if side else search.terrain.steps[index]
    for i in range(list_steps(directions, 0, steps)):
        direction = directions[i]
        other = index + search.terrain.offsets[direction]
        if search.terrain.uneven_count:
            cost = search.terrain.costs[index if side else other]
        prefetch(search.scratch.visits, (other + search.terrain.offsets[direction]) * sizeof(Visit))
        offer(
            search, state, Cell(cell.x + DX[direction], cell.y + DY[direction]), Approach(cell, direction),
            paid + cost * search.terrain.lengths[direction], side,
        )
    if search.terrain.flags[index] & LINKED:
        cursor = links_at(&search.terrain.links.arriving if side else &search.terrain.links.leaving, cell)
        while next_link(search.terrain, &cursor, &link):
            if offer(search, state, link.end, Approach(cell, BY_LINK), paid + link.cost, side):
                note_link_parent(&search.scratch.link_parents, &link)
    return 0
