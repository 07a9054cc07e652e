cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pathfind.grid.joint._distances cimport Table
from pathfind.grid.joint._lacam cimport Lacam
from pathfind.grid.joint._pibt cimport Pibt


@cython.final
cdef class LocalSearch:
    cdef list area, starts, goals  # indices of cells; a unit whose goal is NOWHERE may end anywhere
    cdef uint64_t seed
    cdef uint64_t digest  # of the area's edges when the search began
    cdef int64_t work  # done so far
    cdef list timetables  # each unit's cells, if a plan has been found; else None

    cdef Table* tables
    cdef int32_t table_count
    cdef Lacam lacam  # None until it is first advanced

    cdef bint is_outdated(self, Pibt lender) except -1
    cdef bint advance(self, Pibt lender, int64_t work) except -1
    cdef dict save(self)


cdef LocalSearch new_local_search(Pibt lender, list area, list starts, list goals, uint64_t seed)
cdef LocalSearch restore_local_search(Pibt lender, dict saved)
