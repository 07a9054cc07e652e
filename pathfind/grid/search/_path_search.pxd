cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Path
from pathfind.grid.search._cell_planner cimport CellQuery
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.search._searches cimport Searches
from pathfind.grid.storage._frame cimport Size


@cython.final
cdef class PathSearch:
    cdef Searches searches
    cdef CellQuery query
    cdef Size size
    cdef list targets, extras
    cdef object can_step, step_cost
    cdef PlannerPool pool
    cdef PathPlanner planner
    cdef Path result
    cdef int64_t result_version
    cdef long busy
    cdef Path run(self, int64_t budget)
    cdef int step_once(self, Searches searches, int64_t budget) except -1


cdef PathSearch new_path_search(
    Searches searches, const CellQuery* query, list targets, Size size, list extras, object can_step, object step_cost
)
