from pathfind.grid._base_grid cimport BaseGrid


cdef class Grid(BaseGrid):
    cdef readonly object _obstacle_layer
