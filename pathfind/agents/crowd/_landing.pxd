from pathfind.agents.body._body cimport Body
from pathfind.core._read cimport Point


cdef bint find_landing(list crowd, Body body, Point* landing) except -1
