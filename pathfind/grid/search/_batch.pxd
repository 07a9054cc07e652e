from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.storage._storage cimport Store


cdef class Batch:
    cdef Store grid
    cdef int size
    cdef bint solid
    cdef const double[:, ::1] starts, goals
    cdef size_t[::1] routes  # the address of each result's route
    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil
    cdef int answer_all(self, PathPlanner planner, Py_ssize_t first, Py_ssize_t stop) except -1 nogil
    cdef list run(self, object workers)
