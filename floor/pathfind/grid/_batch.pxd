from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.grid._router cimport Router
from pathfind.grid._store cimport Store


cdef class Batch:
    cdef Store grid
    cdef int size
    cdef bint solid
    cdef const double[:, ::1] starts, goals
    cdef size_t[::1] routes  # the address of each result's route
    cdef int answer(self, Router router, Point start, Point goal, Route* route) except -1 nogil
    cdef int answer_all(self, Router router, Py_ssize_t first, Py_ssize_t stop) except -1 nogil
    cdef list run(self, object workers)
