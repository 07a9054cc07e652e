from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._read cimport Point
from pathfind.grid.storage._terrain cimport Terrain


cdef bint find_wall(Terrain terrain, Point start, Point end, Point half, HalfPlane* wall) noexcept nogil
