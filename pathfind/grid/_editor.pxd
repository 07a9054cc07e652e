from libc.stdint cimport uint8_t

from pathfind.grid.storage._storage cimport Store


cdef class Editor(Store):
    cdef _mark(self, cell, uint8_t which, uint8_t marks)
