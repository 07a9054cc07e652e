cimport cython

from pathfind.agents._ground cimport Ground
from pathfind.core._read cimport Point
from pathfind.grid._router cimport Frame
from pathfind.grid._store cimport Store
from pathfind.grid._terrain cimport Terrain


@cython.final
cdef class GridGround(Ground):
    cdef Store grid
    cdef Terrain terrain
    cdef Frame frame
