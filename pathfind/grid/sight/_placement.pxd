from pathfind.core._read cimport Point
from pathfind.grid.storage._terrain cimport Terrain


cdef bint place_nearby(Terrain terrain, Point* point, Point half, double within) noexcept nogil
cdef bint place_goal(Terrain terrain, Point* goal, Point half) noexcept nogil
