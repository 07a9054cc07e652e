# The flights from one start: where each can land, and the gates that steer it there.

cimport cython

from pathfind.core._read cimport Point
from pathfind.platformer._branch cimport Branch
from pathfind.platformer._move cimport Gate, Kind, Steering
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._surfaces cimport Surfaces


cdef extern from *:
    const double MOST_SHIFT "1.0"  # of a take-off from its spot


cdef struct Flight:  # it can land anywhere from `low` to `high`, on one surface
    Kind kind
    int y
    int first  # the index in that row of the first spot that is not left of `low`, until the row is edited
    double low, high, duration
    float below  # how far its feet are below that row, if it catches the end of a ladder
    # Its slack, with which a jump can start beside its spot, and a flight need not be flown at full speed.
    double first_take_off, last_take_off
    float reach  # how far it can surely steer, if nothing holds it back
    float least_start, most_start  # from beyond these, it would miss a gap even at full speed
    float speed  # downwards, at the start
    Steering steering


cdef struct Start:
    Kind kind
    Point at
    Point take_offs  # the least and greatest x that it might start from instead
    double speed  # downwards
    int home  # the index of the first spot of the surface that it leaves, or -1
    bint hangs
    int ladder_top, ladder_bottom  # the first and last rows that it could climb to instead
    float sidestep  # by which it has come from its spot; see `Steering`


@cython.final
cdef class Landings:
    cdef Surfaces surfaces
    cdef Physics physics
    cdef Flight* flights
    cdef Py_ssize_t count, capacity
    cdef float hang_depth  # how far below a ladder its feet can be, and it still surely take hold

    cdef int land(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1
    cdef int grab_rising(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1
    cdef int catch_ladders(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1
