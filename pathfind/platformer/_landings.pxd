# The flights from one section: where each can land, and the gates that steer it there.

cimport cython

from pathfind.core._read cimport Point
from pathfind.platformer._branch cimport Branch
from pathfind.platformer._move cimport Gate, Kind, Steering
from pathfind.platformer._physics cimport Physics, clamp
from pathfind.platformer._surfaces cimport Surfaces


cdef struct Flight:  # it can land anywhere from `low` to `high`, on one surface
    Kind kind
    int y
    int surface  # the index in that row of the surface's first spot, until the row is edited
    double low, high, duration
    float below  # how far its feet are below that row, if it catches the end of a ladder
    double first_take_off, last_take_off  # the first makes its landings furthest left, and the last those to the right
    float reach  # how far it can surely steer, if nothing holds it back
    float least_start, most_start  # from beyond these, it would miss a gap even at full speed
    float speed  # downwards, at the start
    Steering steering


cdef struct Start:
    Kind kind
    double low, high, y  # it may be made from any x between
    double speed  # downwards
    int home  # the index of the first spot of the surface that it leaves, or -1
    bint hangs
    int ladder_top, ladder_bottom  # the first and last rows that it could climb to instead
    float sidestep  # by which it has come from its spot; see `Steering`


cdef inline Point landings_from(const Flight* flight, double x) noexcept nogil:
    """The least and greatest x that it can land at from one of its take-offs. They may be the wrong way round."""
    return Point(
        flight.low if x <= flight.first_take_off else max(flight.low, x - flight.reach),
        flight.high if x >= flight.last_take_off else min(flight.high, x + flight.reach),
    )


cdef inline double take_off_near(const Flight* flight, double landing_x, double x) noexcept nogil:
    """The nearest to x of the places from which it makes a landing."""
    x = clamp(x, landing_x - flight.reach, landing_x + flight.reach)
    return clamp(x, flight.first_take_off, flight.last_take_off)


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
