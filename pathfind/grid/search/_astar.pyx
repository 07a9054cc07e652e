"""A* from cell to cell: the one loop that serves every rule, hexagons included."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from pathfind.core._bits cimport lowest_bit, prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._path cimport route_mark_link
from pathfind.core._queue cimport Queue, queue_push, queue_reset, queue_take
from pathfind.grid.search._dead_ends cimport in_dead_end
from pathfind.grid.search._heuristic cimport COLUMNS, axis_bound, block_bound, landmark_bound, remaining
from pathfind.grid.search._state cimport (
    BETTER, WAVE, enqueue, list_steps, must_pause, note_link_parent, note_reopening,
)
from pathfind.grid.storage._nearest cimport TIE, squared_distance_to
from pathfind.grid.storage._regions cimport add_cell
from pathfind.grid.storage._steps cimport BY_LINK, CLEAR, DX, DY, NEVER, NO_STEP, pack, same_cell, step_back, unpack
from pathfind.grid.storage._terrain cimport (
    IRREGULAR, LINKED, Link, LinkCursor, at, can_prune, cheapest_step, cost_at, link_cost, links_at, next_link,
    neighbor_cost, onward,
)

cdef enum:
    POCKET = 100  # cells; the largest enclosure that is looked for round the goals
    RUN = 20  # cells that are passed without queueing; more would often have to be passed again for less
    DIAGONAL_RUN = 4
    HEAP_SPELL = 2048  # expansions between tries to do without the heap that slack has called for
    NO_GAIN = -1  # these two stand in for a set of steps
    MUST_QUEUE = 255


cdef struct Expansion:
    double paid
    Py_ssize_t index
    Cell cell
    uint32_t tag


cdef class StepRule:
    """Lets a caller forbid or price each step."""

    cdef double price(self, Cell start, Cell end, double cost, bint by_link) except -1 nogil:
        """What a step that the map allows at `cost` really costs; inf forbids it."""
        return cost


cdef double extra_at(const ExtraCosts* extras, Cell cell) noexcept nogil:
    cdef Py_ssize_t low = 0, high = extras.count, middle
    cdef int32_t key = pack(cell.x, cell.y)
    while low < high:
        middle = (low + high) >> 1
        if extras.items[middle].cell < key:
            low = middle + 1
        else:
            high = middle
    return extras.items[low].cost if low < extras.count and extras.items[low].cell == key else 0


@cython.final
cdef class AStar:
    """The scratch of one thread's A* searches: 12 bytes a cell, taken at first use."""

    def __dealloc__(self):
        release(self.visits)
        release(self.extras.items)
        release(self.link_parents.items)
        release(self.listed.items)

    cdef int begin(self, SearchState* state, bint exact) except -1 nogil:
        cdef Py_ssize_t i, index
        cdef int direction
        cdef Cell cell
        new_generation(self)
        for i in range(state.goals.count):
            mark(self, at(self.terrain, state.goals.items[i].x, state.goals.items[i].y), GOAL)
        for i in range(self.extras.count):
            cell = unpack(self.extras.items[i].cell)
            index = at(self.terrain, cell.x, cell.y)
            mark(self, index, HAS_EXTRA | NEAR_EXTRA)
            for direction in range(8):
                mark(self, index + self.terrain.offsets[direction], NEAR_EXTRA)
        self.prunes = self.rule is None and can_prune(self.terrain)
        self.runs_ahead = self.prunes and not (exact or self.tracks_nearest or mostly_irregular(self.terrain))
        self.link_parents.count = self.listed.count = 0
        self.end, self.end_gap = state.start, INFINITY
        index = at(self.terrain, state.start.x, state.start.y)
        mark(self, index, QUEUED | NO_STEP)
        self.visits[index].cost = 0
        cdef double total = remaining(&state.heuristic, state.start, index)
        queue_reset(&state.queue, (1 + state.slack) * total, bucket_width(self, state), exact)
        return enqueue(state, 0, total, False, pack(state.start.x, state.start.y))

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` reaches `stop`. Returns whether the search is over."""
        if self.rule is None and not self.extras.count and state.heuristic.simple:
            if state.heuristic.table == NULL:
                return run(self, state, stop, True, False)
            return run(self, state, stop, True, True)
        return run(self, state, stop, False, state.heuristic.table != NULL)

    cdef int goals_are_enclosed(self, const SearchState* state) except -1 nogil:
        """Whether the goals lie in a small pocket that extra costs or one-way steps shut the start out of.

        Regions cannot see these, and a search would cover the whole map to find out. If so, `was_seen` then
        tells the pocket's cells.
        """
        cdef Py_ssize_t i, index, done = 0
        cdef int direction
        cdef Cell cell, other
        new_generation(self)
        self.listed.count = 0
        for i in range(state.goals.count):
            mark(self, at(self.terrain, state.goals.items[i].x, state.goals.items[i].y), 0)
            add_cell(&self.listed, state.goals.items[i].x, state.goals.items[i].y)
        while done < self.listed.count <= POCKET + state.goals.count:
            cell = self.listed.items[done]
            done += 1
            index = at(self.terrain, cell.x, cell.y)
            if same_cell(cell, state.start) or self.terrain.flags[index] & LINKED:
                return False
            for direction in range(8):
                other = Cell(cell.x + DX[direction], cell.y + DY[direction])
                if self.terrain.entries[index] >> direction & 1 and not self.was_seen(other):
                    mark(self, index + self.terrain.offsets[direction], 0)
                    if extra_at(&self.extras, other) < INFINITY or same_cell(other, state.start):
                        add_cell(&self.listed, other.x, other.y)
        return done == self.listed.count

    cdef bint was_seen(self, Cell cell) noexcept nogil:
        return is_current(self, self.visits[at(self.terrain, cell.x, cell.y)].tag)

    cdef int trace(self, Route* route) except -1 nogil:
        """Write the cost and every cell of the route to `end`. Its links come out in falling order."""
        cdef Cell cell = self.end
        cdef Py_ssize_t count = 0, index = at(self.terrain, cell.x, cell.y), i
        cdef int arrival = 0
        while arrival != NO_STEP:
            reserve(&self.listed.items, &self.listed.capacity, count + 1, sizeof(Cell))
            self.listed.items[count] = cell
            count += 1
            arrival = self.visits[index].tag & ARRIVAL
            arrival = step_back(&cell, arrival, self.link_parents.items, self.link_parents.count)
            if arrival < NO_STEP:
                index -= self.terrain.offsets[arrival]
            elif arrival == BY_LINK:
                index = at(self.terrain, cell.x, cell.y)
                route_mark_link(route, count)
        reserve(&route.items, &route.capacity, count, sizeof(Cell))
        cdef Cell* cells = <Cell*>route.items
        route.count = count
        for i in range(count):
            cells[i] = self.listed.items[count - 1 - i]
        for i in range(route.link_count):
            route.links[i] = <int32_t>count - route.links[i]
        route.cost = self.visits[at(self.terrain, self.end.x, self.end.y)].cost
        return 0

    cdef double cost_of(self, const Route* route) noexcept nogil:
        """A finished route's cost on the map as it is now, extra costs included; inf if it cannot be walked."""
        cdef const Cell* cells = <const Cell*>route.items
        cdef Py_ssize_t i, link_index = 0
        cdef double total = 0
        for i in range(1, route.count):
            if link_index < route.link_count and route.links[link_index] == i:
                link_index += 1
                total += link_cost(self.terrain, cells[i - 1], cells[i])
            else:
                total += neighbor_cost(self.terrain, cells[i - 1], cells[i])
            if self.extras.count:
                total += extra_at(&self.extras, cells[i])
        return total

    cdef int list_seen(self, CellList* cells) except -1 nogil:
        cdef int x, y
        cdef uint32_t tag
        for y in range(self.terrain.height):
            for x in range(self.terrain.width):
                tag = self.visits[at(self.terrain, x, y)].tag
                if is_current(self, tag) and tag & EXPANDED:
                    add_cell(cells, x, y)
        return 0


cdef int new_generation(AStar search) except -1 nogil:
    """Make every visit stale by starting a new generation."""
    cdef Py_ssize_t cells = search.terrain.costs.shape[0]
    if search.visits == NULL:
        search.visits = <Visit*>allocate_zeroed(cells, sizeof(Visit))
        if search.visits == NULL:
            return out_of_memory()
    search.generation += 1 << GENERATION_SHIFT
    if not search.generation:
        memset(search.visits, 0, cells * sizeof(Visit))
        search.generation = 1 << GENERATION_SHIFT
    return 0


cdef inline double bucket_width(AStar search, const SearchState* state) noexcept nogil:
    """The better the heuristic, the closer together the totals, and the finer they must be sorted.

    Slack spreads them out again.
    """
    cdef double step = cheapest_step(search.terrain)
    if not state.goals.count:
        return step
    step = max(step, min(search.terrain.base_cost / 16, 256 * step))  # a few very cheap cells matter little
    if state.heuristic.table == NULL:
        return step / (2 if mostly_irregular(search.terrain) else 4)
    return step * max(1.0 / (128 if mostly_irregular(search.terrain) else 16), min(state.slack, 0.25))


cdef inline void mark(AStar search, Py_ssize_t index, uint32_t bits) noexcept nogil:
    cdef Visit* visit = search.visits + index
    if not is_current(search, visit.tag):
        visit.cost, visit.tag = INFINITY, search.generation
    visit.tag |= bits


cdef inline void track_nearest(AStar search, const SearchState* state, Cell cell, double cost) noexcept nogil:
    cdef double gap = squared_distance_to(search.terrain, &state.destination, cell.x, cell.y)
    if gap < search.end_gap - TIE or (
        gap <= search.end_gap + TIE
        and cost < search.visits[at(search.terrain, search.end.x, search.end.y)].cost
    ):
        search.end, search.end_gap = cell, gap


cdef int return_to_buckets(Queue* queue) except -1 nogil:
    """Keys fall only while a search with slack makes headway. Behind an obstacle, buckets are far quicker."""
    cdef Py_ssize_t count = queue.heap.size, i
    if count:
        queue_reset(queue, queue.heap.entries[0].key, queue.width, False)
    for i in range(count):
        queue_push(queue, queue.heap.entries[i].key, queue.heap.entries[i].item)
    return 0


cdef inline int run(AStar search, SearchState* state, int64_t stop, bint basic, bint uses_landmarks) except -1 nogil:
    """The search loop, compiled once for each pair of flags.

    `basic` promises no callbacks, no extra costs and a simple heuristic.
    """
    cdef HeapEntry entries[WAVE]
    cdef Expansion wave[WAVE]
    cdef uint8_t offers[8 * WAVE + 8]
    cdef Visit* visits = search.visits
    cdef const double* costs = &search.terrain.costs[0]
    cdef const Expansion* source
    cdef Py_ssize_t index, stride = search.terrain.stride
    cdef int i, taken, count, offered, steps, direction
    cdef uint32_t tag
    cdef double cost
    cdef Cell cell
    while True:
        # Waves grow with the search, since a short one gains more from expanding its best node first.
        taken = <int>max(min(state.expanded >> 6, state.max_nodes - state.expanded, WAVE), 1)
        if must_pause(state, taken, stop):
            return False
        if state.queue.exact and state.slack and state.expanded % HEAP_SPELL == HEAP_SPELL - 1 and search.reopens:
            return_to_buckets(&state.queue)
        taken = queue_take(&state.queue, state.best, entries, taken)
        if not taken:
            return True
        count = offered = 0
        for i in range(taken):
            cell = unpack(entries[i].item)
            index = (cell.y + 1) * stride + cell.x + 1
            tag = visits[index].tag
            if tag & GOAL:
                if visits[index].cost < state.best:
                    state.best, search.end, search.end_gap = visits[index].cost, cell, -1
                continue
            if state.expanded >= state.max_nodes and tag & QUEUED:
                return False
            visits[index].tag = tag & ~QUEUED | EXPANDED
            wave[count] = Expansion(visits[index].cost, index, cell, tag)
            count += (tag & QUEUED) != 0
        state.expanded += count
        for i in range(count):
            steps = steps_to_try(search, state, wave + i, basic)
            offered += list_steps(offers + offered, i, steps)
        if uses_landmarks:
            for i in range(offered):
                index = wave[offers[i] >> 3].index + search.terrain.offsets[offers[i] & 7]
                prefetch(state.heuristic.table, index * COLUMNS * 2)
        for i in range(offered):
            source, direction = wave + (offers[i] >> 3), offers[i] & 7
            index = source.index + search.terrain.offsets[direction]
            cell = Cell(source.cell.x + DX[direction], source.cell.y + DY[direction])
            cost = costs[index] if search.terrain.uneven_count else search.terrain.base_cost
            cost *= search.terrain.lengths[direction]
            if not basic and search.rule is not None:
                if is_current(search, visits[index].tag) and visits[index].cost <= source.paid:
                    continue
                cost = search.rule.price(source.cell, cell, cost, False)
                if cost == INFINITY:
                    continue
            if basic and search.runs_ahead:
                run_diagonal(search, state, cell, index, direction, source.paid + cost, uses_landmarks)
            else:
                relax(search, state, cell, index, direction, source.paid + cost, basic, uses_landmarks)


cdef inline int steps_to_try(AStar search, SearchState* state, const Expansion* source, bint basic) except -1 nogil:
    cdef Py_ssize_t index = source.index
    cdef int flags = search.terrain.flags[index], steps
    if search.tracks_nearest:
        track_nearest(search, state, source.cell, source.paid)
    if not basic and search.lists_cells and not source.tag & EXPANDED:
        add_cell(&search.listed, source.cell.x, source.cell.y)
    if search.prunes and not flags & IRREGULAR and (basic or not source.tag & NEAR_EXTRA):
        return onward(search.terrain, index, source.tag & ARRIVAL)
    if flags & LINKED:
        relax_links(search, state, source.cell, source.paid)
    if not basic and search.rule is not None:
        return search.terrain.steps[index]
    steps = improving_steps(search, index, source.paid, 0)
    if search.terrain.tiling != NEVER:
        steps |= improving_steps(search, index, source.paid, 4)
    if search.terrain.tiling == CLEAR:
        steps &= ~dominated_diagonals(search, index, source.paid)
    return steps & search.terrain.steps[index]


cdef inline int steps_past(AStar search, Py_ssize_t index, int arrival, double cost) noexcept nogil:
    """The steps that would follow if a cell were reached at a cost and expanded at once."""
    cdef const Visit* visit = search.visits + index
    if is_current(search, visit.tag):
        if cost >= visit.cost * BETTER:
            return NO_GAIN
        if visit.tag & GOAL:
            return MUST_QUEUE
    return MUST_QUEUE if search.terrain.flags[index] & IRREGULAR else onward(search.terrain, index, arrival)


cdef inline int run_diagonal(
    AStar search, SearchState* state, Cell cell, Py_ssize_t index, int arrival, double cost, bint uses_landmarks
) except -1 nogil:
    """`run_ahead`, but first pass diagonally through open ground, running ahead to both sides of each cell.

    A map of one cost comes to A* only if it is cluttered, and there this would seldom get far.
    """
    cdef double price = cost_at(search.terrain, index)
    cdef int turn, side, _
    for _ in range(DIAGONAL_RUN if search.terrain.uneven_count and arrival >= 4 else 0):
        if steps_past(search, index, arrival, cost) != search.terrain.onward_steps[arrival][0]:
            break
        search.visits[index] = Visit(cost, search.generation | arrival)
        for turn in range(2):
            side = (arrival + turn) & 3
            run_ahead(
                search, state, Cell(cell.x + DX[side], cell.y + DY[side]), index + search.terrain.offsets[side],
                side, cost + price, uses_landmarks,
            )
        index += search.terrain.offsets[arrival]
        cell = Cell(cell.x + DX[arrival], cell.y + DY[arrival])
        cost += price * search.terrain.lengths[arrival]
    return run_ahead(search, state, cell, index, arrival, cost, uses_landmarks)


cdef inline int run_ahead(
    AStar search, SearchState* state, Cell cell, Py_ssize_t index, int arrival, double cost, bint uses_landmarks
) except -1 nogil:
    """`relax`, but pass through cells that offer no choice, such as those of a corridor."""
    cdef double price = cost_at(search.terrain, index)  # all that a regular cell leads to cost the same
    cdef int steps, _
    for _ in range(RUN):
        steps = steps_past(search, index, arrival, cost)
        if steps == NO_GAIN:
            return False
        if steps & (steps - 1):
            break
        search.visits[index] = Visit(cost, search.generation | arrival)
        if steps != 1 << arrival:  # a branch, so that the loads of a straight run need not wait for each other
            if not steps:
                return False
            arrival = lowest_bit(steps)
        index += search.terrain.offsets[arrival]
        cell = Cell(cell.x + DX[arrival], cell.y + DY[arrival])
        cost += price * search.terrain.lengths[arrival]
    return relax(search, state, cell, index, arrival, cost, True, uses_landmarks)


cdef inline void fetch_ahead(
    AStar search, const SearchState* state, Py_ssize_t index, int arrival, bint uses_landmarks
) noexcept nogil:
    """Start loading what a cell's expansion will be the first to read."""
    cdef Py_ssize_t ahead = index + search.terrain.offsets[arrival]
    cdef Py_ssize_t aside = 1 if DY[arrival] else search.terrain.stride, side
    prefetch(search.visits, ahead * sizeof(Visit))
    prefetch(&search.terrain.costs[0], ahead * sizeof(double))
    for side in range(-1, 2 if uses_landmarks else -1):
        prefetch(state.heuristic.table, (ahead - DX[arrival] * (DY[arrival] & 1) + side * aside) * COLUMNS * 2)


cdef inline int relax(
    AStar search, SearchState* state, Cell cell, Py_ssize_t index, int arrival, double cost, bint basic,
    bint uses_landmarks,
) except -1 nogil:
    """Offer a cell a cost. Returns whether it was taken."""
    cdef Visit* visit = search.visits + index
    cdef uint32_t tag = max(visit.tag, search.generation)
    if not basic and tag & HAS_EXTRA:
        cost += extra_at(&search.extras, cell)
    if is_current(search, visit.tag) & (cost >= visit.cost * BETTER):
        return False
    if in_dead_end(search.dead_ends, cell):
        return False
    if tag & (EXPANDED | QUEUED) == EXPANDED:
        if not search.reopens:
            return False
        note_reopening(state)
    visit.cost, visit.tag = cost, tag & ~ARRIVAL | QUEUED | arrival
    cdef double rest
    if basic:
        rest = axis_bound(&state.heuristic, cell, state.heuristic.anchors[0].cell)
        if uses_landmarks:
            rest = max(rest, landmark_bound(&state.heuristic, index))
        elif state.heuristic.blocks.corners != NULL:
            rest = max(rest, block_bound(&state.heuristic, cell))
        fetch_ahead(search, state, index, arrival, uses_landmarks)
    else:
        rest = remaining(&state.heuristic, cell, index)
    enqueue(state, cost, rest, tag & EXPANDED, pack(cell.x, cell.y))
    return True


cdef int relax_links(AStar search, SearchState* state, Cell cell, double paid) except -1 nogil:
    cdef LinkCursor cursor = links_at(&search.terrain.links.leaving, cell)
    cdef Link link
    while next_link(search.terrain, &cursor, &link):
        if search.rule is not None:
            link.cost = search.rule.price(cell, link.end, link.cost, True)
        if link.cost < INFINITY and relax(
            search, state, link.end, at(search.terrain, link.end.x, link.end.y), BY_LINK, paid + link.cost,
            False, False,
        ):
            note_link_parent(&search.link_parents, &link)
    return 0
