cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from pathfind.core._hub_labels cimport TaggedArc
from pathfind.core._path cimport Cell
from pathfind.grid.prepared._moves cimport Moves
from pathfind.grid.storage._steps cimport Tiling


cdef struct Arcs:  # each tagged with its way; a zeroed list is empty
    TaggedArc* items
    Py_ssize_t count, capacity


cdef struct Block:  # 64 cells of a row
    uint64_t subgoals
    Py_ssize_t first  # the number of its first subgoal


@cython.final
cdef class Subgoals:
    cdef Tiling tiling
    cdef double diagonal  # what such a step costs, rounded so that sums are exact and equal ways tie
    cdef Py_ssize_t count
    cdef int[:, ::1] cells  # only for building
    # Bits of cells, counted from the border. Scans stop at walls and subgoals.
    cdef uint8_t[:, ::1] row_stops, column_stops
    cdef Block[:, ::1] blocks

    cdef int list_direct(self, Cell cell, Arcs* arcs) except -1 nogil
    cdef int list_access(self, Cell cell, Arcs* arcs) except -1 nogil
    cdef bint can_walk(self, Cell cell, const Moves* moves) noexcept nogil


cdef Subgoals find_subgoals(object is_open, Tiling tiling, double diagonal_cost)
