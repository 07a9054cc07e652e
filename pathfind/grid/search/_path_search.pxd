cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Path
from pathfind.grid.search._cell_planner cimport UNLIMITED, CellPlanner, CellQuery
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.storage._storage cimport Store


@cython.final
cdef class PathSearch:
    cdef Store grid
    cdef CellQuery query
    cdef int size
    cdef list targets, extras
    cdef object can_step, step_cost
    cdef PlannerPool pool
    cdef PathPlanner planner
    cdef Path result
    cdef int64_t result_version
    cdef long busy
    cdef Path run(self, int64_t budget)
    cdef int step_once(self, Store grid, int64_t budget) except -1


cdef int read_cell_query(CellQuery* query, bint partial, bint adjacent, object max_nodes, object heuristic) except -1
cdef int read_size(Store grid, object size) except -1
cdef list read_extras(Store grid, object extra, int size)
cdef int load_extras(CellPlanner search, list extras) except -1
cdef Store snapshot_of(Store grid)
cdef PathSearch new_path_search(
    Store grid, const CellQuery* query, list targets, int size, list extras, object can_step, object step_cost
)
