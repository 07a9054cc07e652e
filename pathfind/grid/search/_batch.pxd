from pathfind.core._batch cimport BatchRunner
from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._searches cimport Searches
from pathfind.grid.storage._frame cimport Size


cdef class Batch(BatchRunner):
    cdef Searches searches
    cdef Size size
    cdef bint solid
    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil
