cimport cython
from libc.stdint cimport int64_t

from pathfind.grid.search._dijkstra cimport Dijkstra
from pathfind.grid.storage._storage cimport Store


@cython.final
cdef class DistanceField:
    cdef Store grid
    cdef Dijkstra dijkstra
    cdef int64_t grid_version


cdef DistanceField field_from_goals(Store grid, object goal_cells, double ceiling)
cdef list read_cells(Store grid, object cells, str name)
