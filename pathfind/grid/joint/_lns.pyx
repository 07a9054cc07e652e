"""Large neighbourhood search (Li and others 2021), which makes a plan cheaper.

It takes out a delayed unit and a few who are in its way, plans them again one after another, and keeps the
result unless it is dearer.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release
from pathfind.core._random cimport random_fraction
from pathfind.grid.joint._distances cimport distance_from
from pathfind.grid.joint._graph cimport Edges, edge_weight, exits_of, next_edge
from pathfind.grid.joint._sipp cimport Timeline, timeline_at, unit_at
from pathfind.grid.joint._timetable cimport weigh

cdef double ROUNDING = 1e-3


@cython.final
cdef class Lns:
    def __cinit__(self, Sipp sipp not None, int32_t count):
        self.sipp, self.count = sipp, count
        self.least = <double*>allocate_zeroed(count + 1, sizeof(double))
        if self.least == NULL:
            out_of_memory()

    def __dealloc__(self):
        cdef int i
        release(self.least)
        for i in range(LARGEST_GROUP):
            release(self.drafts[i].cells)

    cdef int begin(self, Table* tables, Timetable* timetables) except -1 nogil:
        cdef int32_t unit
        self.tables, self.timetables = tables, timetables
        for unit in range(1, self.count + 1):
            timetables[unit].weight = weigh(&self.sipp.graph, timetables + unit)
            self.least[unit] = distance_from(tables + unit, &self.sipp.graph, timetables[unit].cells[0])
            self.delay += timetables[unit].weight - self.least[unit]
            self.sipp.book(unit, timetables + unit)
        return 0

    cdef int advance(self, int64_t until) except -1 nogil:
        """Go on until the searches' work reaches a number. Returns whether the plan can get no cheaper."""
        while self.sipp.work < until:
            if self.delay <= ROUNDING:
                return True
            self.sipp.work += 1
            self.turn = self.turn % self.count + 1
            if self.timetables[self.turn].weight > self.least[self.turn] + ROUNDING:
                form_group(self, self.turn)
                replan_group(self)
        return False


cdef inline int32_t random_below(Lns search, Py_ssize_t count) noexcept nogil:
    return <int32_t>(random_fraction(&search.sipp.random) * count)


cdef inline void enlist(Lns search, int32_t unit) noexcept nogil:
    cdef int i
    for i in range(search.size):
        if search.group[i] == unit:
            return
    if unit:
        search.group[search.size] = unit
        search.size += 1


cdef int form_group(Lns search, int32_t unit) except -1 nogil:
    cdef int size = 1 + random_below(search, LARGEST_GROUP), _walk, i, j
    search.size = 0
    enlist(search, unit)
    for _walk in range(2 * size):
        if search.size < size:
            enlist_blockers(search, unit, size)
            unit = search.group[random_below(search, search.size)]
    for i in range(2, search.size):  # the delayed one stays first
        j = 1 + random_below(search, i)
        search.group[i], search.group[j] = search.group[j], search.group[i]
    return 0


cdef int enlist_blockers(Lns search, int32_t unit, int size) except -1 nogil:
    """Add the last to cross a unit's goal if that holds it up, and those whom it would meet on a best way there."""
    cdef const Timetable* timetable = search.timetables + unit
    cdef int32_t goal = timetable.cells[timetable.count - 1]
    cdef int32_t time = random_below(search, timetable.count), cell = timetable.cells[time], best
    cdef const Timeline* timeline = timeline_at(search.sipp, goal)
    cdef double least, weight
    cdef Edges edges
    if timeline.count > 1 and timeline.stays[timeline.count - 2].last + 2 >= timetable.count:
        enlist(search, timeline.stays[timeline.count - 2].unit)
    while cell != goal and search.size < size and time < timetable.count:
        edges, least, best = exits_of(&search.sipp.graph, cell), INFINITY, cell
        while next_edge(&search.sipp.graph, &edges):
            weight = edge_weight(&search.sipp.graph, &edges, edges.cell) + 0.5 * random_fraction(&search.sipp.random)
            weight += distance_from(search.tables + unit, &search.sipp.graph, edges.cell)
            if weight < least:
                least, best = weight, edges.cell
        cell, time = best, time + 1
        enlist(search, unit_at(search.sipp, cell, time) or unit_at(search.sipp, cell, time - 1))
        search.sipp.work += 1
    return 0


cdef int replan_group(Lns search) except -1 nogil:
    cdef double slack = 0
    cdef int planned = 0, i
    cdef int32_t unit
    cdef Timetable* old
    for unit in search.group[:search.size]:
        slack += search.timetables[unit].weight - search.least[unit]
        search.sipp.cancel(search.timetables + unit)
    for unit in search.group[:search.size]:
        old = search.timetables + unit
        if not search.sipp.search(
            search.tables + unit, old.cells[0], old.cells[old.count - 1],
            search.least[unit] + slack + ROUNDING, search.drafts + planned,
        ):
            break
        slack -= search.drafts[planned].weight - search.least[unit]
        search.sipp.book(unit, search.drafts + planned)
        planned += 1
    if planned == search.size:
        search.delay -= slack
        for i in range(planned):
            old = search.timetables + search.group[i]
            old[0], search.drafts[i] = search.drafts[i], old[0]
        return 0
    for i in range(planned):
        search.sipp.cancel(search.drafts + i)
    for unit in search.group[:search.size]:
        search.sipp.book(unit, search.timetables + unit)
    return 0
