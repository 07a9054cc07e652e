from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.storage._terrain cimport Terrain


cdef int look_ahead(Terrain terrain, Cell start, Cell goal, int64_t budget, Route* route) except -1 nogil
