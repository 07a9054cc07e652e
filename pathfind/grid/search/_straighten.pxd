from pathfind.core._path cimport Route
from pathfind.grid.search._astar cimport AStar


cdef int straighten_route(AStar search, Route* route) except -1 nogil
