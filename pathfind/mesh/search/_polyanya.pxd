from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Endpoint, Scratch
from pathfind.mesh.storage._surface cimport Surface


cdef int shortest_path(const Surface* surface, Scratch scratch, double most) except -1 nogil
cdef int path_towards(const Surface* surface, Scratch scratch, Point goal) except -1 nogil
cdef int path_to_frontier(const Surface* surface, Scratch scratch) except -1 nogil
cdef int look_from_end(
    const Surface* surface, Scratch scratch, const Endpoint* end, const Endpoint* goal
) except -1 nogil
cdef int look_from_corner(const Surface* surface, Scratch scratch, int32_t corner) except -1 nogil
