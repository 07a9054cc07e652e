from pathfind.grid.search._cell_planner cimport CellPlanner, CellQuery
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._storage cimport Storage


cdef extern from *:
    const long long MOST_NODES "((long long)1 << 53)"  # the greatest budget that a caller may give

cdef enum:
    MOST_SLACK = 1000


cdef int read_cell_query(
    CellQuery* query, bint partial, bint adjacent, object max_nodes, object heuristic, object slack
) except -1
cdef double read_slack(object slack) except -1
cdef Size read_size(Storage storage, object size) except *
cdef list read_extras(Storage storage, object extra, Size size)
cdef int load_extras(CellPlanner search, list extras) except -1
cdef double read_price(object value, str name) except -1
