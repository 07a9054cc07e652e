from pathfind.core._path cimport Route
from pathfind.grid._cell_search cimport CellSearch


cdef int straighten_route(CellSearch search, Route* route) except -1 nogil
