"""LaCAM (Okumura 2023): depth-first search over configurations, each of which gives every unit a cell.

The step generator makes a node's successors, one at a time. Each visit to a node imposes another set of moves
on its first few units, and then on more of them, so every successor comes up in the end and the search is
complete. Those constraints are counted through as one number with a digit for each unit, and take no memory.

The generator pulls units towards their goals, so it could take very long to come upon a plan in which several must
first go far from them, as out of a deep dead end. So when configurations keep coming up again, it scatters some.

A unit whose goal is NOWHERE may end in any cell.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcmp

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._random cimport random_fraction
from pathfind.grid.joint._distances cimport Table, distance_from
from pathfind.grid.joint._graph cimport NOWHERE, Edges, Graph, cell_of, exits_of, is_gentle_bend, next_edge
from pathfind.grid.joint._occupancy cimport NOBODY, Site, Unit
from pathfind.grid.joint._pibt cimport add_unit, table_for
from pathfind.grid.joint._timetable cimport resize
from pathfind.grid.storage._steps cimport NO_STEP

cdef enum:
    MOST_REPEATS = 64
    SCATTER_SCALES = 5  # units are scattered by up to 4 cells, or twice that, and so on

cdef double RESTART_CHANCE = 0.001  # of going back to the start when a configuration comes up again


@cython.final
cdef class Lacam:
    def __cinit__(self, Pibt pibt not None, int32_t count):
        self.pibt, self.count = pibt, count

    def __dealloc__(self):
        release(self.nodes)
        release(self.records)
        release(self.seen)
        release(self.stack.items)

    cdef int begin(self, const int32_t* order) except -1 nogil:
        """Start from the cells that the units have as `next`, with the most urgent unit first in `order`."""
        self.node_count = 1
        rehash(self, 1024)
        make_room(self)
        return visit(self, 0, order)

    cdef int advance(self, int64_t until) except -1 nogil:
        """Search until `work` reaches a number. Returns whether it is over: with a plan if `final` is set."""
        cdef int32_t node
        while self.stack.count and not self.final:
            if self.work >= until:
                return False
            node = self.stack.items[self.stack.count - 1]
            if self.nodes[node].constrained > self.count:
                self.stack.count -= 1
                continue
            self.work += self.count
            place(self, node)
            make_room(self)
            if constrain(self, node) and generate(self, node):
                visit(self, node, order_in(self, node))
            if self.repeats >= MOST_REPEATS:
                scatter(self)
        return True

    cdef int trace(self, Timetable* timetables) except -1 nogil:
        cdef int32_t node = self.final, unit, time = -1
        cdef const int32_t* goals = cells_in(self, node)
        cdef const int32_t* cells
        while node:
            node, time = self.nodes[node].parent, time + 1
        for unit in range(self.count):
            timetables[unit + 1].count = 0
        node = self.final
        while node:
            cells = cells_in(self, node)
            for unit in range(self.count):
                if not timetables[unit + 1].count:
                    if time and cells_in(self, self.nodes[node].parent)[unit] == goals[unit]:
                        continue
                    resize(timetables + unit + 1, time + 1)
                timetables[unit + 1].cells[time] = cells[unit]
            node, time = self.nodes[node].parent, time - 1
        return 0


cdef inline int32_t* cells_in(Lacam search, Py_ssize_t node) noexcept nogil:
    return search.records + 2 * node * search.count


cdef inline int32_t* order_in(Lacam search, Py_ssize_t node) noexcept nogil:
    return cells_in(search, node) + search.count


cdef inline bint is_at_goal(const Unit* unit, int32_t cell) noexcept nogil:
    return cell == unit.goal or unit.goal == NOWHERE


cdef inline int make_room(Lacam search) except -1 nogil:
    reserve(&search.nodes, &search.node_capacity, search.node_count + 1, sizeof(Node))
    reserve(&search.records, &search.record_capacity, 2 * (search.node_count + 1) * search.count, sizeof(int32_t))
    return rehash(search, 4 * search.seen_size) if 2 * search.node_count > search.seen_size else 0


cdef int rehash(Lacam search, Py_ssize_t size) except -1 nogil:
    cdef int32_t* seen = <int32_t*>allocate_zeroed(size, sizeof(int32_t))
    cdef int32_t node
    if seen == NULL:
        return out_of_memory()
    release(search.seen)
    search.seen, search.seen_size = seen, size
    for node in range(1, <int32_t>search.node_count):
        find(search, node)[0] = node
    return 0


cdef inline int32_t* find(Lacam search, int32_t node) noexcept nogil:
    """The place of the node that has the same configuration, or the empty place for it."""
    cdef uint64_t key = search.nodes[node].key
    cdef Py_ssize_t index = (key >> 24) & (search.seen_size - 1)
    while search.seen[index] and (
        search.nodes[search.seen[index]].key != key
        or memcmp(cells_in(search, search.seen[index]), cells_in(search, node), search.count * sizeof(int32_t))
    ):
        index = (index + 1) & (search.seen_size - 1)
    return search.seen + index


cdef void place(Lacam search, int32_t node) noexcept nogil:
    """Stand the step generator's units in a node's cells, with no claims."""
    cdef Site* sites = search.pibt.sites
    cdef const int32_t* cells = cells_in(search, node)
    cdef Unit* unit
    cdef int32_t number
    for number in range(1, search.count + 1):
        unit = search.pibt.units + number
        sites[unit.cell].holder = sites[unit.next].claimant = NOBODY
    for number in range(1, search.count + 1):
        unit = search.pibt.units + number
        unit.cell, unit.next = cells[number - 1], NOWHERE
        unit.wish = unit.cell if is_at_goal(unit, unit.cell) else NOWHERE
        sites[unit.cell].holder = number
    search.pibt.decided.count = 0


cdef bint constrain(Lacam search, int32_t number) except -1 nogil:
    """Impose a node's next set of moves, and return whether they agree with each other."""
    cdef Node* node = search.nodes + number
    cdef uint64_t rest = node.choices, options, digit
    cdef bint agreed = True, last = True
    cdef int32_t rank, unit, cell
    cdef Edges edges
    for rank in range(node.constrained):
        unit = order_in(search, number)[rank]
        cell = search.pibt.units[unit].cell
        edges, options = exits_of(&search.pibt.graph, cell), 1
        while next_edge(&search.pibt.graph, &edges):
            options += 1
        digit, rest = rest % options, rest // options
        last &= digit == options - 1
        digit = (digit + (node.key >> (rank & 31))) % options  # each node has an order of its own
        edges = exits_of(&search.pibt.graph, cell)
        edges.cell, edges.direction = cell, NO_STEP
        while digit:
            next_edge(&search.pibt.graph, &edges)
            digit -= 1
        agreed = agreed and search.pibt.impose(unit, edges.cell, edges.direction)
    node.choices = 0 if last else node.choices + 1
    node.constrained += last
    return agreed


cdef bint generate(Lacam search, int32_t node) except -1 nogil:
    cdef int32_t unit
    for unit in order_in(search, node)[:search.count]:
        if search.pibt.units[unit].next == NOWHERE and not search.pibt.plan(unit):
            return False
    return not (search.keeps_clear and has_sharp_ring(search))


cdef bint has_sharp_ring(Lacam search) noexcept nogil:
    cdef const Graph* graph = &search.pibt.graph
    cdef const Site* sites = search.pibt.sites
    cdef const Unit* units = search.pibt.units
    cdef int32_t unit, leader
    for unit in range(1, search.count + 1):
        leader = sites[units[unit].next].holder
        if leader != NOBODY and leader != unit and not is_gentle_bend(
            graph, cell_of(graph, units[unit].cell), cell_of(graph, units[unit].next),
            cell_of(graph, units[leader].next),
        ):
            while leader != NOBODY and leader != unit:
                leader = sites[units[leader].next].holder
            if leader == unit:
                return True
    return False


cdef int scatter(Lacam search) except -1 nogil:
    """Go on by steps in which all who are near the goal of some unit, which is not there, move away from it."""
    cdef int32_t node = search.stack.items[search.stack.count - 1], away = 0, unit
    cdef int radius = 4 << <int>(random_fraction(&search.pibt.random) * SCATTER_SCALES), _step
    for unit in range(1, search.count + 1):
        away += not is_at_goal(search.pibt.units + unit, cells_in(search, node)[unit - 1])
    unit = order_in(search, node)[<int32_t>(random_fraction(&search.pibt.random) * away)]
    radius -= <int>(random_fraction(&search.pibt.random) * radius / 2)
    for _step in range(radius):
        node = search.stack.items[search.stack.count - 1]
        search.work += search.count
        place(search, node)
        make_room(search)
        if search.final or not step_away(search, table_for(search.pibt, unit), radius):
            break
        visit(search, node, order_in(search, node))
    search.repeats = 0
    return 0


cdef bint step_away(Lacam search, Table* table, float radius) except -1 nogil:
    """Claim a cell for each unit: up a table if it is within a radius, and else its own. Returns whether any moves."""
    cdef Unit* units = search.pibt.units
    cdef int32_t unit
    cdef Py_ssize_t movers = -1
    while movers < search.pibt.decided.count:  # one that moves makes room for another
        movers = search.pibt.decided.count
        for unit in range(1, search.count + 1):
            if units[unit].next == NOWHERE:
                step_up(search, unit, table, radius)
    for unit in range(1, search.count + 1):
        if units[unit].next == NOWHERE:
            search.pibt.impose(unit, units[unit].cell, NO_STEP)
    return movers > 0


cdef int step_up(Lacam search, int32_t unit, Table* table, float radius) except -1 nogil:
    """Claim one of the cells beside a unit that are farther in a table, and empty or being left, at random."""
    cdef const Graph* graph = &search.pibt.graph
    cdef Edges edges = exits_of(graph, search.pibt.units[unit].cell), chosen = edges
    cdef float here = distance_from(table, graph, edges.origin)
    cdef int32_t holder, options = 0
    while here < radius and next_edge(graph, &edges):
        holder = search.pibt.sites[edges.cell].holder
        if search.pibt.sites[edges.cell].claimant == NOBODY and (holder == NOBODY or search.pibt.units[holder].next):
            if here < distance_from(table, graph, edges.cell) < INFINITY:
                options += 1
                if random_fraction(&search.pibt.random) * options < 1:
                    chosen = edges
    return search.pibt.impose(unit, chosen.cell, chosen.direction) if options else 0


cdef int visit(Lacam search, int32_t parent, const int32_t* order) except -1 nogil:
    """Go on from the configuration that the units have claimed."""
    cdef const Unit* units = search.pibt.units
    cdef int32_t node = <int32_t>search.node_count, unit, away = 0, home
    cdef int32_t time = search.nodes[parent].time + 1 if parent else 0
    cdef int32_t* cells = cells_in(search, node)
    cdef uint64_t key = 0
    for unit in range(1, search.count + 1):
        cells[unit - 1] = units[unit].next
        key = (key + <uint64_t>units[unit].next) * 0x9E3779B97F4A7C15ULL
        away += not is_at_goal(units + unit, units[unit].next)
    search.nodes[node] = Node((key ^ key >> 29) * 0xBF58476D1CE4E5B9ULL, 0, 0, parent, time)
    cdef int32_t* known = find(search, node)
    if known[0]:
        search.repeats += 1
        if time < search.nodes[known[0]].time:
            search.nodes[known[0]].parent, search.nodes[known[0]].time = parent, time
        return add_unit(&search.stack, 1 if random_fraction(&search.pibt.random) < RESTART_CHANCE else known[0])
    known[0] = node
    search.node_count += 1
    if not away:
        search.final = node
    # Those at their goals go to the back, so the longer a unit has been away, the sooner it chooses.
    home, away, cells = away, 0, order_in(search, node)
    for unit in order[:search.count]:
        if is_at_goal(units + unit, units[unit].next):
            cells[home] = unit
            home += 1
        else:
            cells[away] = unit
            away += 1
    return add_unit(&search.stack, node)
