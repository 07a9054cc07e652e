cimport cython

from pathfind.core._path cimport Path
from pathfind.core._read cimport Point
from pathfind.platformer._move cimport Move
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._tiles cimport Tiles


cdef struct Stretch:
    Move move
    int last  # the index of the point at which it ends


@cython.final
cdef class PlatformRoute(Path):
    cdef Physics physics
    cdef Stretch* stretches
    cdef Py_ssize_t stretch_count, stretch_capacity

    cdef int add(self, Tiles tiles, const Move* move) except -1


cdef PlatformRoute route_from(const Physics* physics, const Point* feet)
