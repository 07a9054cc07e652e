from pathfind.grid._cell_map cimport CellMap


cdef class SquareMap(CellMap):
    pass
