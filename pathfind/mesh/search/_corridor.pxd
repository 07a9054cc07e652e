from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._surface cimport Surface


cdef int corridor_path(const Surface* surface, Scratch scratch, bint smooth) except -1 nogil
cdef int corridor_towards(const Surface* surface, Scratch scratch, Point goal, bint smooth) except -1 nogil
