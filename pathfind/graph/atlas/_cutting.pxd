cimport cython

from pathfind.core._path cimport Path
from pathfind.core._read cimport Point
from pathfind.grid.storage._storage cimport Storage


cdef struct Piece:  # a row of the array of pieces
    Point low, high  # in the mosaic
    Point offset  # from its own coordinates to the mosaic's


cpdef long long sum_of_versions(list grids) except? -1


@cython.final
cdef class Cutter:
    cdef Storage storage
    cdef const double[:, ::1] rows  # keeps `pieces` alive
    cdef const Piece* pieces
    cdef Py_ssize_t piece
    cdef double slack
    cdef Point at
    cdef Path leg
    cdef list legs, names
    cdef list neighbors  # by piece, the numbers of those that touch it; None until they are needed
    cdef dict numbers

    cdef list touching(self, Py_ssize_t piece)
    cdef int begin_leg(self, Py_ssize_t piece) except -1
    cdef int add_point(self) except -1
    cdef int pin(self, tuple given) except -1
    cdef int go_to(self, Point to, bint by_link) except -1
    cdef int walk_to(self, Point b) except -1
    cdef list cut(self, Path path, tuple start, tuple goal)
