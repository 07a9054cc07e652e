from pathfind.grid._editor cimport Editor


cdef class CellMap(Editor):
    pass
