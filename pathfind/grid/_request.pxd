cimport cython
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Path
from pathfind.grid._ground cimport Ground
from pathfind.grid._router cimport Router
from pathfind.grid._search cimport UNLIMITED, Query, Search
from pathfind.grid._store cimport Store


@cython.final
cdef class PathSearch:
    cdef Store grid
    cdef Query query
    cdef int size
    cdef list targets, tolls
    cdef object can_step, step_cost
    cdef Ground ground
    cdef Router router
    cdef Path result
    cdef int64_t result_version
    cdef long busy
    cdef Path run(self, int64_t budget)
    cdef int step_once(self, Store grid, int64_t budget) except -1


cdef int read_query(Query* query, bint partial, bint adjacent, object max_nodes, object heuristic) except -1
cdef int read_size(Store grid, object size) except -1
cdef list read_tolls(Store grid, object extra, int size)
cdef int load_tolls(Search search, list tolls) except -1
cdef Store snapshot_of(Store grid)
cdef PathSearch new_path_search(
    Store grid, const Query* query, list targets, int size, list tolls, object can_step, object step_cost
)
