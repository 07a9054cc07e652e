"""LocalSearch: a joint plan for a few units within a small area of a map, by LaCAM, in slices.

Its time and memory depend on the area alone. For each slice it borrows the sites of another step generator, in
and round the area, and then puts them back as they were. It is saved as its problem and a count of work, and replayed.
"""

cimport cython
from libc.stdint cimport INT64_MAX

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release
from pathfind.grid.joint._distances cimport add_source, begin_table, distance_from, free_table
from pathfind.grid.joint._graph cimport (
    NOWHERE, Edges, Graph, edge_weight, entries_of, exits_of, ground_weight, is_on_map, next_edge,
)
from pathfind.grid.joint._occupancy cimport FIXED, NOBODY, Site, Traffic
from pathfind.grid.joint._pibt cimport UnitList, add_unit, new_pibt
from pathfind.grid.joint._timetable cimport Timetable


cdef LocalSearch new_local_search(Pibt lender, list area, list starts, list goals, uint64_t seed):
    cdef LocalSearch search = LocalSearch.__new__(LocalSearch)
    search.area, search.starts, search.goals, search.seed = area, starts, goals, seed
    search.digest = digest_of(&lender.graph, area)
    return search


cdef LocalSearch restore_local_search(Pibt lender, dict saved):
    area, starts, goals = saved["area"], saved["starts"], saved["goals"]
    if not (
        all([is_on_map(&lender.graph, cell) for cell in area]) and len(set(starts)) == len(starts) == len(goals)
        and set(area).issuperset(starts) and {NOWHERE, *area}.issuperset(goals)
    ):
        raise ValueError("a search for a joint plan is broken")
    cdef LocalSearch search = new_local_search(lender, area, starts, goals, saved["seed"])
    search.digest, search.work = saved["digest"], saved["work"]
    return search


@cython.final
cdef class LocalSearch:
    def __dealloc__(self):
        cdef int32_t i
        for i in range(self.table_count):
            free_table(self.tables + i)
        release(self.tables)

    cdef bint is_outdated(self, Pibt lender) except -1:
        """Whether the area has been edited. It must not be advanced then."""
        return self.digest != digest_of(&lender.graph, self.area)

    cdef bint advance(self, Pibt lender, int64_t work) except -1:
        """Do some more work. Returns whether it is over: with a plan if `timetables` is set."""
        cdef Site* sites = lender.sites
        cdef int32_t cell, wall = len(self.starts) + 1  # the unit that stands in the whole fence
        cdef bint over
        fence = fence_of(&lender.graph, self.area)
        borrowed = [(cell, sites[cell].holder, sites[cell].claimant) for cell in self.area + fence]
        try:
            for cell in self.area:
                sites[cell] = Site(NOBODY, NOBODY)
            for cell in fence:
                sites[cell] = Site(wall, wall)
            if self.lacam is None:
                begin(self, lender)
            self.lacam.pibt.graph = lender.graph
            over = self.lacam.advance(self.work + work)
        finally:
            for cell, holder, claimant in borrowed:
                sites[cell] = Site(holder, claimant)
        self.work = self.lacam.work
        if self.lacam.final:
            self.timetables = trimmed(trace(self.lacam))
        return over

    cdef dict save(self):
        return {
            "area": self.area, "starts": self.starts, "goals": self.goals, "seed": self.seed, "digest": self.digest,
            "work": self.work,
        }


cdef uint64_t digest_of(const Graph* graph, list area) except? 0:
    cdef uint64_t digest = 0
    cdef int32_t cell
    cdef Edges edges
    for cell in area:
        edges, digest = exits_of(graph, cell), mixed(digest, cell, ground_weight(graph, cell))
        while next_edge(graph, &edges):
            digest = mixed(digest, edges.cell, edge_weight(graph, &edges, edges.cell))
    return digest


cdef inline uint64_t mixed(uint64_t digest, int32_t cell, float weight) noexcept:
    return ((digest ^ digest >> 29) + (<uint64_t>cell << 32) + <uint64_t>(256 * weight)) * 0x9E3779B97F4A7C15ULL


cdef list fence_of(const Graph* graph, list area):
    """Every other cell whose site a step in the area could read: beside it, or at the other end of a link."""
    cdef set fence = set()
    cdef int32_t cell
    cdef int direction
    cdef Edges edges
    for cell in area:
        for direction in range(8):
            fence.add(cell + graph.offsets[direction])
        for direction in range(0 if graph.leaving == NULL else 2):
            edges = exits_of(graph, cell) if direction else entries_of(graph, cell)
            while next_edge(graph, &edges):
                fence.add(edges.cell)
    return list(fence.difference(area))


cdef int begin(LocalSearch search, Pibt lender) except -1:
    """Measure the whole area for each unit, while no unit stands in it. The first unit is the most urgent."""
    cdef int32_t count = len(search.starts), unit, cell
    cdef Pibt pibt = new_pibt(lender.graph, None, search.seed, lender)
    cdef Table* table
    cdef int64_t nodes = 0
    pibt.make_room(count + 1)
    pibt.immovable, pibt.rotates, pibt.units[count + 1].mobility = FIXED, True, FIXED
    search.tables = <Table*>allocate_zeroed(count + 1, sizeof(Table))
    if search.tables == NULL:
        return out_of_memory()
    search.table_count = count + 1
    for unit, goal in enumerate([*search.goals, NOWHERE], 1):
        table = pibt.tables[unit] = search.tables + unit - 1
        table.traffic, pibt.units[unit].goal = Traffic(pibt.sites, pibt.units, NULL, unit, FIXED), goal
        begin_table(table, &pibt.graph, search.starts[0], INT64_MAX)
        if unit <= count:
            pibt.units[unit].next = search.starts[unit - 1]
            for cell in [goal] if goal else search.area:
                add_source(table, &pibt.graph, cell, 0)
        distance_from(table, &pibt.graph, NOWHERE)
        table.traffic.sites = NULL
        nodes += table.nodes
    search.lacam = Lacam(pibt, count)
    search.lacam.keeps_clear, search.lacam.work = True, nodes
    cdef UnitList order = UnitList(NULL, 0, 0)
    try:
        for unit in range(1, count + 1):
            add_unit(&order, unit)
        return search.lacam.begin(order.items)
    finally:
        release(order.items)


cdef list trace(Lacam lacam):
    """Each unit's cells, to the end of the whole plan."""
    cdef Timetable* timetables = <Timetable*>allocate_zeroed(lacam.count + 1, sizeof(Timetable))
    cdef Timetable each
    if timetables == NULL:
        out_of_memory()
    try:
        lacam.trace(timetables)
        found = [[cell for cell in each.cells[:each.count]] for each in timetables[1:lacam.count + 1]]
    finally:
        for each in timetables[:lacam.count + 1]:
            release(each.cells)
        release(timetables)
    length = max(map(len, found))
    return [cells + cells[len(cells) - 1:] * (length - len(cells)) for cells in found]


cdef list trimmed(list timetables):
    """LaCAM wanders. Have a unit wait in place of each round trip from a cell that no other uses meanwhile."""
    cdef Py_ssize_t time, since, unit
    cdef bint changed = True
    cdef list cells
    while changed:
        changed, last_visits = False, {}
        for time in range(len(timetables[0])):
            for unit, cells in enumerate(timetables):
                cell = cells[time]
                visitor, since = last_visits.get(cell, (-1, 0))
                if visitor == unit and cells[time - 1] != cell and cells[since] == cell:
                    cells[since:time], changed = [cell] * (time - since), True
                last_visits[cell] = unit, time
    steps = list(zip(*timetables))
    steps = [step for time, step in enumerate(steps) if not time or step != steps[time - 1]]
    return [list(each) for each in zip(*steps)]
