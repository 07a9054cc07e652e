cimport cython

from pathfind.mesh.build._draft cimport Draft, Line
from pathfind.mesh.storage._surface cimport Box


cdef struct Part:
    Py_ssize_t first, count  # its lines
    Box box


@cython.final
cdef class ConvexParts:
    # An obstacle or an area. Immutable, and equal to any other of the same shape and cost.
    cdef readonly object shape
    cdef readonly double cost  # infinite for an obstacle
    cdef Box box
    cdef Line* lines
    cdef Part* parts
    cdef Py_ssize_t count
    cdef Py_hash_t hash
    cdef int lay_on(self, Draft draft) except -1
