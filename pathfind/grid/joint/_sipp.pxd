cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pathfind.core._heap cimport Heap
from pathfind.grid.joint._distances cimport Table
from pathfind.grid.joint._graph cimport Graph
from pathfind.grid.joint._timetable cimport Timetable


cdef enum:
    FOREVER = 1 << 30


cdef struct Stay:  # a unit is in a cell from the first time step to the last
    int32_t first, last, unit


cdef struct Timeline:  # one cell's stays, in order. Safe interval `i` is the gap before stay `i`.
    Stay* stays
    Py_ssize_t count, capacity
    int64_t search  # the last that came here
    Py_ssize_t first_label  # where that search keeps the weights of these intervals


cdef struct Arrival:
    int32_t cell, interval, time, parent
    float weight


@cython.final
cdef class Sipp:
    cdef Graph graph
    cdef int32_t* numbers  # per cell: its timeline, or 0 for the empty one
    cdef Timeline* timelines
    cdef Py_ssize_t timeline_count, timeline_capacity
    cdef Arrival* arrivals
    cdef Py_ssize_t arrival_count, arrival_capacity
    cdef float* labels
    cdef Py_ssize_t label_count, label_capacity
    cdef Heap heap
    cdef int64_t searches, work
    cdef uint64_t random

    cdef int book(self, int32_t unit, const Timetable* timetable) except -1 nogil
    cdef void cancel(self, const Timetable* timetable) noexcept nogil
    cdef int search(self, Table* table, int32_t start, int32_t goal, double most, Timetable* found) except -1 nogil


cdef Sipp new_sipp(Graph graph, uint64_t seed)


cdef inline const Timeline* timeline_at(Sipp sipp, int32_t cell) noexcept nogil:
    return sipp.timelines + sipp.numbers[cell]


cdef inline Py_ssize_t stays_before(const Timeline* timeline, int32_t time) noexcept nogil:
    """How many stays are over before a time."""
    cdef Py_ssize_t low = 0, count = timeline.count, half
    while count > 1:
        half = count >> 1
        low += half if timeline.stays[low + half - 1].last < time else 0
        count -= half
    return low + (1 if count and timeline.stays[low].last < time else 0)


cdef inline int32_t unit_at(Sipp sipp, int32_t cell, int32_t time) noexcept nogil:
    cdef const Timeline* timeline = timeline_at(sipp, cell)
    cdef Py_ssize_t i = stays_before(timeline, time)
    return timeline.stays[i].unit if i < timeline.count and timeline.stays[i].first <= time else 0
