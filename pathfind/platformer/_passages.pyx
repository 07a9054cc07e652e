"""Passages: holds the rows. The work is inline, in the .pxd file."""

cimport cython

from pathfind.core._memory cimport release, zeroed


@cython.final
cdef class Passages:
    def __cinit__(self, Py_ssize_t row_count):
        self.rows = <RowPassages*>zeroed(row_count, sizeof(RowPassages))

    def __dealloc__(self):
        release(self.rows)
