"""A* over the graph of jump points.

The graph knows no goal. Instead, a node whose scans came near a goal tries to walk straight to it.
Scans are cut off at a `reach` that suits the query, so that a short one never looks across a huge open
map. If the search gets as far as a cut, it starts again with four times the reach.
"""

cimport cython
from libc.math cimport INFINITY, M_SQRT2
from libc.stdint cimport uint8_t

from pathfind.core._bits cimport prefetch
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport reserve
from pathfind.core._path cimport route_mark_link
from pathfind.core._queue cimport queue_pop, queue_reset
from pathfind.grid.search._dead_ends cimport in_dead_end
from pathfind.grid.search._heuristic cimport COLUMNS, remaining
from pathfind.grid.search._jump_graph cimport HEADER, START, Edge, Node, Successors, numbered, successors_at
from pathfind.grid.search._state cimport BETTER, enqueue, must_pause, note_reopening
from pathfind.grid.sight._lines cimport (
    Leg, draw_hex_line, draw_hex_runs, draw_line, draw_run, hex_leg_between, leg_between,
)
from pathfind.grid.storage._headings cimport headings_of, steps_by_heading, turns_from
from pathfind.grid.storage._regions cimport add_cell
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NEVER, NO_STEP, Tiling, is_hex, steps_apart
from pathfind.grid.storage._terrain cimport JUMP_POINT, UNEVEN, Link, LinkCursor, at, links_at, next_link, onward

cdef enum:
    FIRST_REACH = 64  # these are in cells
    FULL_REACH = 32767  # more than any side of a grid
    SCAN_REACH = 1024  # for `prepare`
    BRANCHES_PER_NODE = 8  # of scanning, that take as long as a node of A*


cdef JumpPointSearch new_jump_point_search(Terrain terrain):
    cdef JumpPointSearch search = JumpPointSearch.__new__(JumpPointSearch)
    search.terrain = terrain
    search.graph = JumpGraph.__new__(JumpGraph)
    search.graph.terrain = terrain
    # Pruning on squares needs a diagonal to be strictly between one and two straight steps.
    search.graph.diagonal = 1 if is_hex(terrain.tiling) else min(max(terrain.diagonal_cost, 1 + 2e-7), 2 - 2e-7)
    return search


@cython.final
cdef class JumpPointSearch:
    """The scratch of one thread's jump point searches."""

    cdef int begin(self, SearchState* state, Py_ssize_t most_bytes) except -1 nogil:
        if not self.graph.nodes.count or self.graph.size_in_bytes() > most_bytes:
            self.graph.reset()
        cdef int distance = steps_apart(NEVER, state.start, state.goals.items[0])
        self.reach = FIRST_REACH
        while self.reach < 2 * distance:
            self.reach = min(4 * self.reach, FULL_REACH)
            if self.reach == FULL_REACH:
                break
        return restart(self, state)

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` and `state.charged` add up to `stop`. Returns whether the search is over."""
        cdef HeapEntry entry
        while True:
            if must_pause(state, 1, stop - state.charged):
                return False
            if queue_pop(&state.queue, min(state.best, self.horizon), &entry):
                if not numbered(self.graph, entry.item).queued:
                    continue
                if state.expanded >= state.max_nodes:
                    return False
                state.expanded += 1
                expand(self, state, entry.item, entry.key)
                continue
            if state.best <= self.horizon:
                return True
            self.reach = min(4 * self.reach, FULL_REACH)
            restart(self, state)

    cdef int trace(self, SearchState* state, Route* route) except -1 nogil:
        """Write every cell of the best route, last leg first."""
        cdef Cell end = self.goal, begin
        cdef Py_ssize_t count = 1, diagonals = 0
        cdef int32_t item = self.last, arrival = NO_STEP
        cdef const Node* node
        cdef Leg leg
        while item >= 0:
            node = numbered(self.graph, item)
            begin = Cell(node.x, node.y)
            count += 1 if arrival == BY_LINK else steps_apart(self.terrain.tiling, begin, end)
            end, arrival, item = begin, node.arrival, node.parent
        reserve(&route.items, &route.capacity, count, sizeof(Cell))
        cdef Cell* cells = <Cell*>route.items
        route.count = count
        end, arrival, item = self.goal, NO_STEP, self.last
        while item >= 0:
            node = numbered(self.graph, item)
            begin = Cell(node.x, node.y)
            if arrival == BY_LINK:
                count -= 1
                cells[count] = end
                route_mark_link(route, count)
            elif is_hex(self.terrain.tiling):
                leg = hex_leg_between(self.terrain.tiling, begin, end)
                count -= leg.first_count + leg.second_count
                if not draw_hex_line(self.terrain, begin, leg, cells + count):
                    draw_hex_runs(self.terrain.tiling, begin, leg, cells + count)
            else:
                leg = leg_between(self.terrain.tiling, begin, end)
                count -= leg.first_count + leg.second_count
                diagonals += leg.first_count
                if not (
                    leg.first_count and leg.second_count
                    and not self.terrain.flags[at(self.terrain, end.x, end.y)] & UNEVEN
                    and draw_line(self.terrain, begin, leg, UNEVEN, cells + count)
                ):
                    end = draw_run(begin, leg.first, leg.first_count, cells + count)
                    draw_run(end, leg.second, leg.second_count, cells + count + leg.first_count)
            end, arrival, item = begin, node.arrival, node.parent
        cells[0] = end
        if self.terrain.tiling == NEVER:
            diagonals = 0
        route.length = route.count - 1 - route.link_count - diagonals + M_SQRT2 * diagonals
        route.cost = state.best
        return 0

    cdef int scan_row(self, int y) except -1 nogil:
        """Find the successors of a row's jump points now, so that no search has to."""
        cdef int x, arrival
        cdef Node* node
        cdef Py_ssize_t index
        if not self.graph.nodes.count:
            self.graph.reset()
        for x in range(self.terrain.width):
            index = at(self.terrain, x, y)
            for arrival in range(5 if self.terrain.flags[index] & JUMP_POINT else 0):
                if turns_after(self.terrain, Cell(x, y), arrival):
                    node = numbered(self.graph, self.graph.node_at(x, y))
                    node.arrival = arrival
                    self.graph.successors_of(node, SCAN_REACH)
        return 0

    cdef int list_seen(self, CellList* cells) except -1 nogil:
        cdef const Node* node
        cdef int32_t item
        for item in range(self.graph.nodes.count):
            node = numbered(self.graph, item)
            if node.stamp == self.generation:
                add_cell(cells, node.x, node.y)
        return 0


cdef inline bint turns_after(Terrain terrain, Cell cell, int arrival) noexcept nogil:
    """Whether a scan can arrive at a cell this way, and find a turn there."""
    cdef Py_ssize_t index = at(terrain, cell.x, cell.y)
    cdef int allowed
    if is_hex(terrain.tiling):
        allowed = headings_of(terrain.tiling, cell, terrain.steps[index])
        return not arrival & 1 and allowed >> (arrival + 3) % 6 & 1 and turns_from(allowed, arrival)
    return arrival < 4 and terrain.entries[index] >> (arrival ^ 2) & 1 and (
        onward(terrain, index, arrival) & ~terrain.onward_steps[arrival][0]
    )


cdef int restart(JumpPointSearch search, SearchState* state) except -1 nogil:
    cdef Node* start = numbered(search.graph, START)
    cdef int32_t i
    search.generation += 1
    if not search.generation:
        for i in range(search.graph.nodes.count):
            numbered(search.graph, i).stamp = 0
        search.generation = 1
    start.x, start.y, start.stamp = state.start.x, state.start.y, search.generation
    start.cost, start.parent, start.arrival, start.queued = 0, -1, NO_STEP, True
    start.estimate = remaining(&state.heuristic, state.start, at(search.terrain, start.x, start.y))
    state.best = search.horizon = INFINITY
    queue_reset(&state.queue, (1 + state.slack) * start.estimate, 0.5 * search.terrain.base_cost, False)
    return enqueue(state, 0, start.estimate, False, START)


cdef inline int expand(JumpPointSearch search, SearchState* state, int32_t item, double total) except -1 nogil:
    cdef Node* node = numbered(search.graph, item)
    cdef double paid = node.cost
    cdef int32_t place = node.successors[node.arrival & 7]
    cdef Py_ssize_t i
    cdef Cell goal
    node.queued = False
    if item == START:
        for i in range(state.goals.count):
            try_goal(search, state, item, state.goals.items[i])
        if state.best <= total:
            return 0
    cdef const Successors* found = successors_at(search.graph, place)
    if not place or found.version != search.terrain.version or found.cut_short:
        found = search.graph.successors_of(node, search.reach)
    cdef bint cut = found.cut_short or found.extent > search.reach
    if cut:
        search.horizon = min(search.horizon, paid + search.reach * search.terrain.base_cost)
    if state.charges_scans:  # by the same amount whatever was kept, so that a search can be replayed
        state.charged += (search.reach if cut else found.branches) // BRANCHES_PER_NODE
    for i in range(state.goals.count if item != START else 0):
        goal = state.goals.items[i]
        if cut | ((found.x0 <= goal.x) & (goal.x <= found.x1) & (found.y0 <= goal.y) & (goal.y <= found.y1)):
            try_goal(search, state, item, goal)
    cdef const Edge* edges = <const Edge*>found + HEADER
    for i in range(found.count if state.heuristic.table != NULL else 0):
        prefetch(numbered(search.graph, edges[i].node), 0)
        prefetch(state.heuristic.table, <Py_ssize_t>(edges[i].landing >> 3) * COLUMNS * 2)
    for i in range(found.count):
        relax(search, state, item, edges[i].node, edges[i].landing & 7, paid + edges[i].cost)
    if found.linked:
        relax_links(search, state, item)
    return 0


cdef inline int relax(
    JumpPointSearch search, SearchState* state, int32_t parent, int32_t item, int arrival, double cost
) except -1 nogil:
    cdef Node* node = numbered(search.graph, item)
    cdef bint reopened = False
    if node.stamp != search.generation:
        if in_dead_end(search.dead_ends, Cell(node.x, node.y)):
            return 0
        node.stamp = search.generation
        node.estimate = remaining(&state.heuristic, Cell(node.x, node.y), at(search.terrain, node.x, node.y))
    elif cost >= node.cost * BETTER:
        return 0
    elif not node.queued:
        reopened = True
        note_reopening(state)
    node.cost, node.parent, node.arrival, node.queued = cost, parent, arrival, True
    prefetch(successors_at(search.graph, node.successors[arrival & 7]), 0)
    return enqueue(state, cost, node.estimate, reopened, item)


cdef int relax_links(JumpPointSearch search, SearchState* state, int32_t item) except -1 nogil:
    cdef const Node* node = numbered(search.graph, item)
    cdef LinkCursor cursor = links_at(&search.terrain.links.leaving, Cell(node.x, node.y))
    cdef Link link
    cdef int32_t end
    while next_link(search.terrain, &cursor, &link):
        end = search.graph.node_at(link.end.x, link.end.y)
        relax(search, state, item, end, BY_LINK, node.cost + link.cost)
    return 0


cdef inline bint walk(Terrain terrain, Py_ssize_t* index, int direction, int count, Py_ssize_t goal) noexcept nogil:
    """Move an index along allowed steps over cells of the base cost. Only the goal may have another."""
    cdef const uint8_t* steps = &terrain.steps[0]
    cdef const uint8_t* flags = &terrain.flags[0]
    cdef Py_ssize_t here = index[0], offset = terrain.offsets[direction]
    cdef int _
    for _ in range(count):
        if not steps[here] >> direction & 1:
            return False
        here += offset
        if flags[here] & UNEVEN and here != goal:
            return False
    index[0] = here
    return True


cdef inline bint walk_hexagons(Terrain terrain, Cell cell, Leg leg) noexcept nogil:
    """`walk` both runs of a leg of headings."""
    cdef Py_ssize_t index = at(terrain, cell.x, cell.y)
    cdef int i, direction
    for i in range(leg.first_count + leg.second_count):
        direction = steps_by_heading(terrain.tiling, cell)[leg.first if i < leg.first_count else leg.second]
        if not terrain.steps[index] >> direction & 1 or (i and terrain.flags[index] & UNEVEN):
            return False
        index += terrain.offsets[direction]
        cell = Cell(cell.x + DX[direction], cell.y + DY[direction])
    return True


cdef void try_goal(JumpPointSearch search, SearchState* state, int32_t item, Cell goal) noexcept nogil:
    cdef const Node* node = numbered(search.graph, item)
    cdef Cell cell = Cell(node.x, node.y)
    cdef Tiling tiling = search.terrain.tiling
    cdef Leg leg = hex_leg_between(tiling, cell, goal) if is_hex(tiling) else leg_between(tiling, cell, goal)
    cdef Py_ssize_t index = at(search.terrain, node.x, node.y), end = at(search.terrain, goal.x, goal.y)
    cdef double first = 1 if tiling == NEVER else search.graph.diagonal
    cdef double length = leg.first_count * first + leg.second_count, last = 0
    if search.terrain.flags[end] & UNEVEN and index != end:
        last = 1 if leg.second_count else first
    cdef double cost = node.cost + (length - last) * search.terrain.base_cost
    if last:
        cost += last * search.terrain.costs[end]
    if cost < state.best * BETTER and (
        walk_hexagons(search.terrain, cell, leg) if is_hex(tiling)
        else walk(search.terrain, &index, leg.first, leg.first_count, end)
        and walk(search.terrain, &index, leg.second, leg.second_count, end)
    ):
        state.best, search.last, search.goal = cost, item, goal
