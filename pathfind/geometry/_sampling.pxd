# Draws a point uniformly from the part of a map that a subclass accepts, by rejection. It tries the whole window
# first. If the part is too small to hit that way, the map lists boxes that cover it, and the points come from those.
# Points are in the map's own units.

from libc.stdint cimport int32_t, uint64_t

from pathfind.core._read cimport Point


cdef enum Verdict:
    REJECTED, ACCEPTED
    LIST_PIECES  # rejected, and listing the pieces is quicker than judging more points


cdef enum:
    ANY_PIECE = -1


cdef struct Piece:
    Point low, high
    double area  # of this one and all before it
    int32_t number  # the map's own


cdef class Sampler:
    cdef uint64_t random
    cdef bint has_near
    cdef Point center, low, high  # not `near`, which is a macro on Windows
    cdef double distance
    cdef Piece* pieces
    cdef Py_ssize_t count, capacity

    cdef int read(self, object rng, object near, object distance, Point origin, double scale) except -1
    cdef int judge(self, Point point, int32_t piece) except -1
    cdef int list_pieces(self) except -1
    cdef int add_piece(self, Point low, Point high, int32_t number) except -1
    cdef bint draw(self, Point low, Point high, Point* point) except -1
