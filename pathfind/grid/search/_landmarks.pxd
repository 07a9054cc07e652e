cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

from pathfind.grid.prepared._hierarchy cimport Hierarchy
from pathfind.grid.search._heuristic cimport COLUMNS, Heuristic
from pathfind.grid.storage._regions cimport CellList
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:
    MOST_QUANTA = 32767  # the greatest distance that the table holds


cdef enum Change:
    UNCHANGED
    DEARER  # some step is gone, or costs more
    CHEAPER  # some step is new, or costs less


@cython.final
cdef class Landmarks:
    cdef int16_t[:, ::1] table  # [cell index, column]: a distance in quanta, rounded down
    cdef double quantum
    cdef bint two_way  # costs are the same both ways; if not, even columns lead to a landmark, odd ones from it
    cdef double coarse_loss  # about the share by which the coarse search's routes were too dear

    # The map that the table was measured on.
    cdef uint8_t[::1] old_entries
    cdef double[::1] old_costs  # only one if `two_way`
    cdef Hierarchy hierarchy  # or None

    # How far later edits may have undercut each column's differences, falling and rising.
    cdef int32_t[:, ::1] tile_slack
    cdef int64_t slack[2 * COLUMNS]
    cdef int32_t link_slack[2 * COLUMNS]
    cdef int32_t margins[2 * COLUMNS]
    cdef uint8_t[::1] tile_changes  # a Change each
    cdef Py_ssize_t change_counts[3]  # of tiles
    cdef bint useful
    cdef int64_t version

    cdef void refresh(self, Terrain terrain) noexcept nogil
    cdef void strengthen(self, Heuristic* heuristic, Terrain terrain, const CellList* goals) noexcept nogil
    cdef int add_hierarchy(self, Terrain terrain, object report) except -1
    cdef dict state(self)


cdef Landmarks new_landmarks(Terrain terrain)
cdef Landmarks restore_landmarks(Terrain terrain, dict state)
