cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pathfind.grid.joint._pibt cimport Pibt, UnitList
from pathfind.grid.joint._timetable cimport Timetable


cdef struct Node:
    uint64_t key  # a hash of its configuration
    uint64_t choices  # with `constrained`, the next constraint to try
    int32_t constrained
    int32_t parent, time


@cython.final
cdef class Lacam:
    cdef Pibt pibt
    cdef int32_t count  # of units
    cdef bint keeps_clear  # a ring may turn only if all its bends are gentle
    cdef Node* nodes  # from 1
    cdef int32_t* records  # per node: each unit's cell, then the units in order of priority
    cdef Py_ssize_t node_count, node_capacity, record_capacity
    cdef int32_t* seen  # a hash table of nodes
    cdef Py_ssize_t seen_size
    cdef UnitList stack
    cdef int32_t final  # the node in which all are at their goals, or 0
    cdef int64_t work
    cdef int32_t repeats  # of configurations, since the units were last scattered

    cdef int begin(self, const int32_t* order) except -1 nogil
    cdef int advance(self, int64_t until) except -1 nogil
    cdef int trace(self, Timetable* timetables) except -1 nogil
