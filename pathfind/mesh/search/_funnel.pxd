from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Points


cdef int pull_string(Point start, Point goal, Points* portals, Points* path) except -1 nogil
cdef void straighten(Points* path, double epsilon) noexcept nogil
