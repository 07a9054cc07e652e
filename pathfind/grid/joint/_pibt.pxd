cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pathfind.grid.joint._distances cimport Table
from pathfind.grid.joint._graph cimport Graph
from pathfind.grid.joint._occupancy cimport Mobility, Site, Unit


cdef struct Choice:
    int32_t cell
    int direction
    float weight  # of the whole way through it


cdef struct Attempt:  # one unit's part in a chain of pushes
    int32_t unit
    int32_t partner  # who is to follow it as it backs out of a corridor, or NOBODY
    Py_ssize_t first, end  # the choices that it has yet to try
    float best


cdef struct UnitList:
    int32_t* items
    Py_ssize_t count, capacity


cdef class Guide:
    cdef Table* table_of(self, int32_t unit) except NULL nogil


@cython.final
cdef class Pibt:
    cdef Graph graph
    cdef Guide guide
    cdef Site* sites
    cdef Pibt lender  # whose sites they are, or None
    cdef Unit* units
    cdef Table** tables  # per unit; NULL until the guide is asked
    cdef Py_ssize_t unit_capacity, table_capacity
    cdef uint64_t random
    cdef Mobility immovable
    cdef bint rotates  # a ring of units may all move at once

    cdef UnitList decided  # those whose `next` has been set; the caller empties it
    cdef UnitList obstacles  # those who kept the last `plan` from a cell
    cdef bint granted  # the unit that the last `plan` was called for did not settle for a worse cell than its best

    cdef Attempt* attempts
    cdef Choice* choices
    cdef Py_ssize_t depth, attempt_capacity, choice_capacity

    cdef int make_room(self, Py_ssize_t count) except -1 nogil
    cdef int impose(self, int32_t unit, int32_t cell, int direction) except -1 nogil
    cdef int plan(self, int32_t unit) except -1 nogil


cdef Pibt new_pibt(Graph graph, Guide guide, uint64_t seed, Pibt lender)
cdef int add_unit(UnitList* units, int32_t unit) except -1 nogil


cdef inline Table* table_for(Pibt pibt, int32_t unit) except NULL nogil:
    if pibt.tables[unit] == NULL:
        pibt.tables[unit] = pibt.guide.table_of(unit)
    return pibt.tables[unit]
