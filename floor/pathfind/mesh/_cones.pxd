from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh._scratch cimport End, Scratch
from pathfind.mesh._surface cimport Surface


cdef int shortest_path(const Surface* surface, Scratch scratch) except -1 nogil
cdef int path_towards(const Surface* surface, Scratch scratch, Point goal) except -1 nogil
cdef int look_from_end(
    const Surface* surface, Scratch scratch, const End* end, const End* goal
) except -1 nogil
cdef int look_from_corner(const Surface* surface, Scratch scratch, int32_t corner) except -1 nogil
