from pathfind.mesh._lattice cimport Patch
from pathfind.mesh._surface cimport Surface


cdef int triangulate(Patch* patch, Surface* draft) except -1 nogil
