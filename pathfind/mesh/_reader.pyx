"""The only place where a mesh reads a grid."""

cimport cython

from pathfind.core.errors import InvalidTypeError


@cython.final
cdef class GridReader:
    def __init__(self, grid, walls_only):
        raise InvalidTypeError("Make a mesh with NavMesh.from_polygons or NavMesh.from_convex.")

    cdef int64_t version(self) except -1:
        raise NotImplementedError

    cdef Cells blank(self):
        raise NotImplementedError

    cdef Cells read(self):
        raise NotImplementedError
