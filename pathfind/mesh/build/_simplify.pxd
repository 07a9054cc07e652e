from pathfind.mesh.build._draft cimport Draft


cdef int simplify(Draft draft) except -1
