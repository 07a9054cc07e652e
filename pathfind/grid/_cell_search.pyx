"""A* from cell to cell: the one loop that serves every rule, hexagons included."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from pathfind.core._bits cimport lowest_bit, prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._path cimport route_mark_jump
from pathfind.core._queue cimport queue_push, queue_reset, queue_take
from pathfind.grid._aim cimport squared_gap
from pathfind.grid._estimate cimport COLUMNS, axis_bound, landmark_bound, remaining
from pathfind.grid._quest cimport BETTER, WAVE, list_steps, must_pause, note_reopening
from pathfind.grid._regions cimport add_cell
from pathfind.grid._steps cimport BY_LINK, CLEAR, DX, DY, NEVER, NO_STEP, pack, same_cell, step_back, unpack
from pathfind.grid._terrain cimport (
    IRREGULAR, LINKED, Link, LinkList, at, can_prune, cheapest_step, first_link, link_cost, link_is_at, link_works,
    onward, step_cost,
)

cdef enum:
    ARRIVAL = 15
    QUEUED = 16
    EXPANDED = 32
    GOAL = 64
    TOLLED = 128
    NEAR_TOLL = 256
    GENERATION_SHIFT = 9
    POCKET = 100  # cells
    RUN = 24  # cells; more would waste work on open ground


cdef struct Expansion:
    double paid
    Py_ssize_t index
    Cell cell
    uint32_t tag


cdef class StepRule:
    """A caller's own say on each step."""

    cdef double price(self, Cell start, Cell end, double cost, bint by_link) except -1 nogil:
        """What a step that the map allows at `cost` really costs; inf forbids it."""
        return cost


cdef double toll_at(const TollList* tolls, Cell cell) noexcept nogil:
    cdef Py_ssize_t low = 0, high = tolls.count, middle
    cdef int32_t key = pack(cell.x, cell.y)
    while low < high:
        middle = (low + high) >> 1
        if tolls.items[middle].cell < key:
            low = middle + 1
        else:
            high = middle
    return tolls.items[low].cost if low < tolls.count and tolls.items[low].cell == key else 0


@cython.final
cdef class CellSearch:
    """The scratch of one thread's cell searches: 12 bytes a cell, taken at first use."""

    def __dealloc__(self):
        release(self.visits)
        release(self.tolls.items)
        release(self.hops.items)
        release(self.listed.items)

    cdef int begin(self, Quest* quest, bint exact) except -1 nogil:
        cdef Py_ssize_t i, index
        cdef int direction
        cdef Cell cell
        forget(self)
        for i in range(quest.goals.count):
            mark(self, at(self.terrain, quest.goals.items[i].x, quest.goals.items[i].y), GOAL)
        for i in range(self.tolls.count):
            cell = unpack(self.tolls.items[i].cell)
            index = at(self.terrain, cell.x, cell.y)
            mark(self, index, TOLLED | NEAR_TOLL)
            for direction in range(8):
                mark(self, index + self.terrain.offsets[direction], NEAR_TOLL)
        self.prunes = self.rule is None and can_prune(self.terrain)
        self.runs_ahead = self.prunes and not (exact or self.tracks_nearest or mostly_uneven(self.terrain))
        self.hops.count = self.listed.count = 0
        self.end, self.end_gap = quest.start, INFINITY
        index = at(self.terrain, quest.start.x, quest.start.y)
        mark(self, index, QUEUED | NO_STEP)
        self.visits[index].cost = 0
        cdef double total = remaining(&quest.estimate, quest.start, index)
        queue_reset(&quest.queue, total, bucket_width(self, quest), exact)
        return queue_push(&quest.queue, total, pack(quest.start.x, quest.start.y))

    cdef int advance(self, Quest* quest, int64_t stop) except -1 nogil:
        """Search until `quest.expanded` reaches `stop`. Returns whether the search is over."""
        if self.rule is None and not self.tolls.count and quest.estimate.simple:
            if quest.estimate.table == NULL:
                return run(self, quest, stop, True, False)
            return run(self, quest, stop, True, True)
        return run(self, quest, stop, False, quest.estimate.table != NULL)

    cdef int goals_are_enclosed(self, const Quest* quest) except -1 nogil:
        """Whether the goals lie in a small pocket that tolls or one-way steps shut the start out of.

        Regions cannot see these, and a search would cover the whole map to find out. If so, `was_seen` then
        tells the pocket's cells.
        """
        cdef Py_ssize_t i, index, done = 0
        cdef int direction
        cdef Cell cell, other
        forget(self)
        self.listed.count = 0
        for i in range(quest.goals.count):
            mark(self, at(self.terrain, quest.goals.items[i].x, quest.goals.items[i].y), 0)
            add_cell(&self.listed, quest.goals.items[i].x, quest.goals.items[i].y)
        while done < self.listed.count <= POCKET + quest.goals.count:
            cell = self.listed.items[done]
            done += 1
            index = at(self.terrain, cell.x, cell.y)
            if same_cell(cell, quest.start) or self.terrain.flags[index] & LINKED:
                return False
            for direction in range(8):
                other = Cell(cell.x + DX[direction], cell.y + DY[direction])
                if self.terrain.entries[index] >> direction & 1 and not self.was_seen(other):
                    mark(self, index + self.terrain.offsets[direction], 0)
                    if toll_at(&self.tolls, other) < INFINITY or same_cell(other, quest.start):
                        add_cell(&self.listed, other.x, other.y)
        return done == self.listed.count

    cdef bint was_seen(self, Cell cell) noexcept nogil:
        return is_current(self, self.visits[at(self.terrain, cell.x, cell.y)].tag)

    cdef int trace(self, Route* route) except -1 nogil:
        """Write the cost and every cell of the route to `end`. Its jumps come out in falling order."""
        cdef Cell cell = self.end
        cdef Py_ssize_t count = 1, i
        while go_back(self, &cell) != NO_STEP:
            count += 1
        reserve(&route.items, &route.capacity, count, sizeof(Cell))
        cdef Cell* cells = <Cell*>route.items
        route.count = count
        cell = self.end
        for i in range(count - 1, -1, -1):
            cells[i] = cell
            if go_back(self, &cell) == BY_LINK:
                route_mark_jump(route, i)
        route.cost = self.visits[at(self.terrain, self.end.x, self.end.y)].cost
        return 0

    cdef double cost_of(self, const Route* route) noexcept nogil:
        """A finished route's cost on the map as it is now, tolls included; inf if it cannot be walked."""
        cdef const Cell* cells = <const Cell*>route.items
        cdef Py_ssize_t i, jump = 0
        cdef double total = 0
        for i in range(1, route.count):
            if jump < route.jump_count and route.jumps[jump] == i:
                jump += 1
                total += link_cost(self.terrain, cells[i - 1], cells[i])
            else:
                total += step_cost(self.terrain, cells[i - 1], cells[i])
            if self.tolls.count:
                total += toll_at(&self.tolls, cells[i])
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


cdef int forget(CellSearch search) except -1 nogil:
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


cdef inline bint mostly_uneven(Terrain terrain) noexcept nogil:
    return 4 * terrain.uneven_count > terrain.open_count


cdef inline double bucket_width(CellSearch search, const Quest* quest) noexcept nogil:
    """The better the estimate, the closer together the totals, and the finer they must be sorted."""
    cdef double step = cheapest_step(search.terrain)
    if not quest.goals.count:
        return step
    step = max(step, min(search.terrain.base_cost / 16, 256 * step))  # a few very cheap cells matter little
    if quest.estimate.table == NULL:
        return step / (2 if mostly_uneven(search.terrain) else 4)
    return step / (128 if mostly_uneven(search.terrain) else 16)


cdef inline bint is_current(CellSearch search, uint32_t tag) noexcept nogil:
    return tag >= search.generation


cdef inline void mark(CellSearch search, Py_ssize_t index, uint32_t bits) noexcept nogil:
    cdef Visit* visit = search.visits + index
    if not is_current(search, visit.tag):
        visit.cost, visit.tag = INFINITY, search.generation
    visit.tag |= bits


cdef inline void track_nearest(CellSearch search, const Quest* quest, Cell cell, double cost) noexcept nogil:
    cdef double gap = squared_gap(search.terrain, &quest.aim, cell.x, cell.y)
    if gap < search.end_gap - 1e-9 or (
        gap <= search.end_gap + 1e-9
        and cost < search.visits[at(search.terrain, search.end.x, search.end.y)].cost
    ):
        search.end, search.end_gap = cell, gap


cdef inline int improving_steps(CellSearch search, Py_ssize_t index, double paid, int first) noexcept nogil:
    """Which of four neighbours a step could improve. It has no branches, as they could not be predicted."""
    cdef const double* costs = &search.terrain.costs[0]
    cdef double length = search.terrain.lengths[first]
    cdef Py_ssize_t other, stride = search.terrain.stride
    cdef int steps = 0, direction
    for direction in range(first, first + 4):
        other = index + DY[direction] * stride + DX[direction]
        steps |= (
            (not is_current(search, search.visits[other].tag))
            | (paid + length * costs[other] < search.visits[other].cost)
        ) << direction
    return steps


cdef inline int outdone_diagonals(CellSearch search, Py_ssize_t index, double paid) noexcept nogil:
    """The diagonal steps to cells that a straight step from a side cell will reach for less.

    Most improvements of a queued cell are of this kind, so this nearly halves the queue's work.
    """
    cdef const double* costs = &search.terrain.costs[0]
    cdef const Visit* side
    cdef Py_ssize_t stride = search.terrain.stride
    cdef double surplus = (search.terrain.diagonal_cost - 1) * BETTER, bar
    cdef int steps = 0, direction
    paid *= BETTER
    for direction in range(4, 8):
        bar = paid + surplus * costs[index + DY[direction] * stride + DX[direction]]
        side = search.visits + index + DX[direction]
        steps |= (is_current(search, side.tag) & (side.cost < bar)) << direction
        side = search.visits + index + DY[direction] * stride
        steps |= (is_current(search, side.tag) & (side.cost < bar)) << direction
    return steps


cdef inline int run(CellSearch search, Quest* quest, int64_t stop, bint bare, bint sharp) except -1 nogil:
    """The search loop. `bare` promises no rule, no tolls and a simple estimate; `sharp` means landmarks."""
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
        # Waves grow with the search, since a short one gains more from following one lead at a time.
        taken = <int>max(min(quest.expanded >> 6, quest.max_nodes - quest.expanded, WAVE), 1)
        if must_pause(quest, taken, stop):
            return False
        taken = queue_take(&quest.queue, quest.best, entries, taken)
        if not taken:
            return True
        count = offered = 0
        for i in range(taken):
            cell = unpack(entries[i].item)
            index = (cell.y + 1) * stride + cell.x + 1
            tag = visits[index].tag
            if tag & GOAL:
                if visits[index].cost < quest.best:
                    quest.best, search.end, search.end_gap = visits[index].cost, cell, -1
                continue
            if quest.expanded >= quest.max_nodes and tag & QUEUED:
                return False
            visits[index].tag = tag & ~QUEUED | EXPANDED
            wave[count] = Expansion(visits[index].cost, index, cell, tag)
            count += (tag & QUEUED) != 0
        quest.expanded += count
        for i in range(count):
            steps = steps_to_try(search, quest, wave + i, bare)
            offered += list_steps(offers + offered, i, steps)
        if sharp:
            for i in range(offered):
                index = wave[offers[i] >> 3].index + search.terrain.offsets[offers[i] & 7]
                prefetch(quest.estimate.table, index * COLUMNS * 2)
        for i in range(offered):
            source, direction = wave + (offers[i] >> 3), offers[i] & 7
            index = source.index + search.terrain.offsets[direction]
            cell = Cell(source.cell.x + DX[direction], source.cell.y + DY[direction])
            cost = costs[index] if search.terrain.uneven_count else search.terrain.base_cost
            cost *= search.terrain.lengths[direction]
            if not bare and search.rule is not None:
                if is_current(search, visits[index].tag) and visits[index].cost <= source.paid:
                    continue
                cost = search.rule.price(source.cell, cell, cost, False)
                if cost == INFINITY:
                    continue
            if bare and search.runs_ahead:
                run_ahead(search, quest, cell, index, direction, source.paid + cost, sharp)
            else:
                relax(search, quest, cell, index, direction, source.paid + cost, bare, sharp)


cdef inline int steps_to_try(CellSearch search, Quest* quest, const Expansion* source, bint bare) except -1 nogil:
    cdef Py_ssize_t index = source.index
    cdef int flags = search.terrain.flags[index], steps
    if search.tracks_nearest:
        track_nearest(search, quest, source.cell, source.paid)
    if not bare and search.lists_cells and not source.tag & EXPANDED:
        add_cell(&search.listed, source.cell.x, source.cell.y)
    if search.prunes and not flags & IRREGULAR and (bare or not source.tag & NEAR_TOLL):
        return onward(search.terrain, index, source.tag & ARRIVAL)
    if flags & LINKED:
        follow_links(search, quest, source.cell, source.paid)
    if not bare and search.rule is not None:
        return search.terrain.steps[index]
    steps = improving_steps(search, index, source.paid, 0)
    if search.terrain.tiling != NEVER:
        steps |= improving_steps(search, index, source.paid, 4)
    if search.terrain.tiling == CLEAR:
        steps &= ~outdone_diagonals(search, index, source.paid)
    return steps & search.terrain.steps[index]


cdef inline int run_ahead(
    CellSearch search, Quest* quest, Cell cell, Py_ssize_t index, int arrival, double cost, bint sharp
) except -1 nogil:
    """`relax`, but pass straight through cells that offer no choice, such as those of a corridor."""
    cdef Visit* visit
    cdef int steps, _
    for _ in range(RUN):
        visit = search.visits + index
        if is_current(search, visit.tag):
            if cost >= visit.cost * BETTER:
                return False
            if visit.tag & GOAL:
                break
        steps = onward(search.terrain, index, arrival)
        if steps & (steps - 1) or search.terrain.flags[index] & IRREGULAR:
            break
        visit.cost, visit.tag = cost, search.generation | arrival
        if not steps:
            return False
        arrival = lowest_bit(steps)
        index += search.terrain.offsets[arrival]
        cell = Cell(cell.x + DX[arrival], cell.y + DY[arrival])
        cost += search.terrain.base_cost * search.terrain.lengths[arrival]
    return relax(search, quest, cell, index, arrival, cost, True, sharp)


cdef inline void fetch_ahead(
    CellSearch search, const Quest* quest, Py_ssize_t index, int arrival, bint sharp
) noexcept nogil:
    """Start loading what a cell's expansion will be the first to read."""
    cdef Py_ssize_t ahead = index + search.terrain.offsets[arrival]
    cdef Py_ssize_t aside = 1 if DY[arrival] else search.terrain.stride, side
    prefetch(search.visits, ahead * sizeof(Visit))
    prefetch(&search.terrain.costs[0], ahead * sizeof(double))
    for side in range(-1, 2 if sharp else -1):
        prefetch(quest.estimate.table, (ahead - DX[arrival] * (DY[arrival] & 1) + side * aside) * COLUMNS * 2)


cdef inline int relax(
    CellSearch search, Quest* quest, Cell cell, Py_ssize_t index, int arrival, double cost, bint bare, bint sharp
) except -1 nogil:
    """Offer a cell a cost. Returns whether it was taken."""
    cdef Visit* visit = search.visits + index
    cdef uint32_t tag = max(visit.tag, search.generation)
    if not bare and tag & TOLLED:
        cost += toll_at(&search.tolls, cell)
    if is_current(search, visit.tag) & (cost >= visit.cost * BETTER):
        return False
    if tag & (EXPANDED | QUEUED) == EXPANDED:
        if not search.reopens:
            return False
        note_reopening(quest)
    visit.cost, visit.tag = cost, tag & ~ARRIVAL | QUEUED | arrival
    cdef double rest
    if bare:
        rest = axis_bound(&quest.estimate, cell, quest.estimate.anchors[0].cell)
        if sharp:
            rest = max(rest, landmark_bound(&quest.estimate, index))
        fetch_ahead(search, quest, index, arrival, sharp)
    else:
        rest = remaining(&quest.estimate, cell, index)
    queue_push(&quest.queue, cost + rest, pack(cell.x, cell.y))
    return True


cdef int follow_links(CellSearch search, Quest* quest, Cell cell, double paid) except -1 nogil:
    cdef const LinkList* links = &search.terrain.links.leaving
    cdef Py_ssize_t i = first_link(links, cell)
    cdef Link link
    while link_is_at(links, i, cell):
        link = links.items[i]
        i += 1
        if not link_works(search.terrain, &link):
            continue
        if search.rule is not None:
            link.cost = search.rule.price(cell, link.far, link.cost, True)
        if link.cost < INFINITY and relax(
            search, quest, link.far, at(search.terrain, link.far.x, link.far.y), BY_LINK, paid + link.cost,
            False, False,
        ):
            add_cell(&search.hops, link.far.x, link.far.y)
            add_cell(&search.hops, cell.x, cell.y)
    return 0


cdef inline int go_back(CellSearch search, Cell* cell) noexcept nogil:
    """Move to the cell that this one was reached from, and return the way it was reached."""
    cdef int arrival = search.visits[at(search.terrain, cell.x, cell.y)].tag & ARRIVAL
    return step_back(cell, arrival, search.hops.items, search.hops.count)
