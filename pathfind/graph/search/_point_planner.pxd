from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.storage._edge_index cimport EdgeIndex, Joins
from pathfind.graph.storage._network cimport Network


cdef int begin_between(Planner planner, EdgeIndex index, Point start, Point goal, double snap) except -1 nogil
cdef int write_route(Planner planner, Point start, Route* route) except -1 nogil
cdef double straight_cost(Network network, const Joins* starts, const Joins* ends) noexcept nogil
