"""Safe interval path planning (Phillips and Likhachev 2011): one unit's best way among booked timetables.

A state is a cell and a span of time in which nobody is there. Only the lightest arrival in each is kept. Where
all steps weigh the same that is also the earliest, and the search is exact.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memmove, memset

from pathfind.core._heap cimport heap_free, heap_pop, heap_push
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._random cimport random_fraction
from pathfind.grid.joint._distances cimport distance_from
from pathfind.grid.joint._graph cimport Edges, edge_weight, exits_of, find_flanks, ground_weight, next_edge
from pathfind.grid.joint._timetable cimport resize


cdef struct Query:
    Table* table
    int32_t free_from  # the time from which nobody else comes to the goal
    double most


cdef Sipp new_sipp(Graph graph, uint64_t seed):
    cdef Sipp sipp = Sipp.__new__(Sipp)
    sipp.graph, sipp.random = graph, seed
    sipp.numbers = <int32_t*>allocate_zeroed(graph.size, sizeof(int32_t))
    if sipp.numbers == NULL:
        out_of_memory()
    add_timeline(sipp)
    return sipp


@cython.final
cdef class Sipp:
    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.timeline_count):
            release(self.timelines[i].stays)
        release(self.timelines)
        release(self.numbers)
        release(self.arrivals)
        release(self.labels)
        heap_free(&self.heap)

    cdef int book(self, int32_t unit, const Timetable* timetable) except -1 nogil:
        cdef int32_t first = 0, time
        cdef Timeline* timeline
        cdef Py_ssize_t i
        for time in range(<int32_t>timetable.count):
            if time + 1 < timetable.count and timetable.cells[time + 1] == timetable.cells[time]:
                continue
            timeline = own_timeline(self, timetable.cells[time])
            reserve(&timeline.stays, &timeline.capacity, timeline.count + 1, sizeof(Stay))
            i = stays_before(timeline, first)
            memmove(timeline.stays + i + 1, timeline.stays + i, (timeline.count - i) * sizeof(Stay))
            timeline.stays[i] = Stay(first, time if time + 1 < timetable.count else FOREVER, unit)
            timeline.count += 1
            first = time + 1
        self.work += timetable.count >> 2
        return 0

    cdef void cancel(self, const Timetable* timetable) noexcept nogil:
        cdef int32_t time
        cdef Timeline* timeline
        cdef Py_ssize_t i
        for time in range(<int32_t>timetable.count):
            if not time or timetable.cells[time - 1] != timetable.cells[time]:
                timeline = self.timelines + self.numbers[timetable.cells[time]]
                i = stays_before(timeline, time)
                timeline.count -= 1
                memmove(timeline.stays + i, timeline.stays + i + 1, (timeline.count - i) * sizeof(Stay))

    cdef int search(self, Table* table, int32_t start, int32_t goal, double most, Timetable* found) except -1 nogil:
        """Find a timetable that weighs at most `most`, and return whether there is one."""
        cdef const Timeline* timeline = timeline_at(self, goal)
        cdef Query query = Query(table, timeline.stays[timeline.count - 1].last + 1 if timeline.count else 0, most)
        cdef Arrival arrival
        cdef int32_t number
        self.searches += 1
        self.arrival_count = self.label_count = self.heap.size = 0
        arrive(self, &query, Arrival(start, 0, 0, -1, 0), distance_from(table, &self.graph, start))
        while self.heap.size:
            number = heap_pop(&self.heap).item
            arrival = self.arrivals[number]
            timeline = timeline_at(self, arrival.cell)
            if arrival.weight > self.labels[timeline.first_label + arrival.interval]:
                continue
            if arrival.cell == goal and arrival.interval == timeline.count:
                trace(self, number, found)
                return True
            self.work += 1
            expand(self, &query, number)
        return False


cdef int32_t add_timeline(Sipp sipp) except -1 nogil:
    reserve(&sipp.timelines, &sipp.timeline_capacity, sipp.timeline_count + 1, sizeof(Timeline))
    memset(sipp.timelines + sipp.timeline_count, 0, sizeof(Timeline))
    sipp.timeline_count += 1
    return <int32_t>sipp.timeline_count - 1


cdef inline Timeline* own_timeline(Sipp sipp, int32_t cell) except NULL nogil:
    if not sipp.numbers[cell]:
        sipp.numbers[cell] = add_timeline(sipp)
    return sipp.timelines + sipp.numbers[cell]


cdef inline int arrive(Sipp sipp, const Query* query, Arrival arrival, float distance) except -1 nogil:
    cdef double total = arrival.weight + max(distance, <float>(query.free_from - arrival.time))
    cdef Py_ssize_t i
    if total > query.most:
        return 0
    cdef Timeline* timeline = own_timeline(sipp, arrival.cell)
    if timeline.search != sipp.searches:
        reserve(&sipp.labels, &sipp.label_capacity, sipp.label_count + timeline.count + 1, sizeof(float))
        timeline.search, timeline.first_label = sipp.searches, sipp.label_count
        for i in range(timeline.count + 1):
            sipp.labels[sipp.label_count + i] = INFINITY
        sipp.label_count += timeline.count + 1
    if arrival.weight >= sipp.labels[timeline.first_label + arrival.interval]:
        return 0
    sipp.labels[timeline.first_label + arrival.interval] = arrival.weight
    reserve(&sipp.arrivals, &sipp.arrival_capacity, sipp.arrival_count + 1, sizeof(Arrival))
    sipp.arrivals[sipp.arrival_count] = arrival
    sipp.arrival_count += 1
    # Of equal totals the one nearer the goal goes first, and then any, so that another try finds another way.
    total += 1e-6 * (distance + random_fraction(&sipp.random))
    return heap_push(&sipp.heap, total, <int32_t>sipp.arrival_count - 1)


cdef inline bint is_crossed(Sipp sipp, const Edges* step, int32_t time) noexcept nogil:
    """Whether another's step crosses one that ends at a time."""
    cdef int32_t other
    cdef int32_t[2] flanks
    cdef int side
    if not find_flanks(&sipp.graph, step.origin, step.cell, step.direction, flanks):
        return False
    for side in range(2):
        other = unit_at(sipp, flanks[side], time - 1)
        if other and other == unit_at(sipp, flanks[1 - side], time):
            return True
    return False


cdef inline int expand(Sipp sipp, const Query* query, int32_t number) except -1 nogil:
    cdef const Graph* graph = &sipp.graph
    cdef Arrival here = sipp.arrivals[number]
    cdef Timeline timeline = timeline_at(sipp, here.cell)[0]
    cdef Stay comer = timeline.stays[here.interval] if here.interval < timeline.count else Stay(FOREVER, FOREVER, 0)
    cdef float wait = ground_weight(graph, here.cell), distance, weight
    cdef Edges edges = exits_of(graph, here.cell)
    cdef int32_t time, latest
    cdef Py_ssize_t i
    while next_edge(graph, &edges):
        weight = here.weight + edge_weight(graph, &edges, edges.cell)
        distance = distance_from(query.table, graph, edges.cell)
        if weight + distance > query.most:
            continue
        timeline = timeline_at(sipp, edges.cell)[0]
        for i in range(stays_before(&timeline, here.time + 1), timeline.count + 1):
            time = max(here.time, timeline.stays[i - 1].last if i else 0) + 1
            if time > comer.first or weight + wait * (time - here.time - 1) + distance > query.most:
                break
            latest = min(comer.first, timeline.stays[i].first - 1 if i < timeline.count else FOREVER)
            if time == comer.first and i and timeline.stays[i - 1].unit == comer.unit:
                if timeline.stays[i - 1].last == time - 1:
                    break  # head on
            while time <= latest and is_crossed(sipp, &edges, time):
                time += 1
            if time <= latest:
                arrive(
                    sipp, query, Arrival(edges.cell, <int32_t>i, time, number, weight + wait * (time - here.time - 1)),
                    distance,
                )
    return 0


cdef int trace(Sipp sipp, int32_t number, Timetable* found) except -1 nogil:
    cdef int32_t time = sipp.arrivals[number].time
    resize(found, time + 1)
    found.weight = sipp.arrivals[number].weight
    while time >= 0:
        if time < sipp.arrivals[number].time:
            number = sipp.arrivals[number].parent
        found.cells[time] = sipp.arrivals[number].cell
        time -= 1
    return 0
