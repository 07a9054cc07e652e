cimport cython
from libc.stdint cimport int64_t

from pathfind.agents.maps._map cimport Map
from pathfind.core._read cimport Point
from pathfind.grid.search._searches cimport Searches
from pathfind.grid.storage._frame cimport Frame
from pathfind.grid.storage._storage cimport Storage
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class GridMap(Map):
    cdef Storage storage
    cdef Searches searches
    cdef Terrain terrain
    cdef Frame frame
    cdef double least_link  # no link costs less,
    cdef int64_t links_version  # as of this version
