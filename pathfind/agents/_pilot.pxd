cimport cython

from pathfind.agents._mover cimport Mover
from pathfind.core._path cimport Path
from pathfind.core._read cimport Point


@cython.final
cdef class Pilot:
    cdef double now
    cdef list requests

    cdef int look(self, Mover mover) except -1
    cdef int ask(self, Mover mover) except -1
    cdef int take(self, Mover mover, Path route, Point start, Point goal) except -1
    cdef int recheck(self, Mover mover) except -1


cdef void aim_at(Mover mover, Py_ssize_t index) noexcept
