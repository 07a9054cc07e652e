cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.grid.joint._distances cimport Table
from pathfind.grid.joint._sipp cimport Sipp
from pathfind.grid.joint._timetable cimport Timetable


cdef enum:
    LARGEST_GROUP = 4  # in a dense plan, larger groups seldom all find a way


@cython.final
cdef class Lns:
    cdef Sipp sipp
    cdef int32_t count  # of units
    cdef Table* tables  # these two are the caller's, by unit
    cdef Timetable* timetables
    cdef double* least  # per unit: the weight of its way if it were alone
    cdef double delay  # the sum of what the timetables weigh beyond that
    cdef int32_t turn  # the last unit that a group was formed round
    cdef int32_t group[LARGEST_GROUP]
    cdef Timetable drafts[LARGEST_GROUP]
    cdef int size

    cdef int begin(self, Table* tables, Timetable* timetables) except -1 nogil
    cdef int advance(self, int64_t until) except -1 nogil
