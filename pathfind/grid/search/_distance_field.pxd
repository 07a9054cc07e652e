cimport cython
from libc.stdint cimport int64_t

from pathfind.grid.search._dijkstra cimport Dijkstra
from pathfind.grid.storage._storage cimport Storage


@cython.final
cdef class DistanceField:
    cdef Storage storage
    cdef Dijkstra dijkstra
    cdef int64_t grid_version


cdef DistanceField field_from_goals(Storage storage, object goal_cells, double ceiling)
