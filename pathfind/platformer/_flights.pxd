# Finds every landing of a jump or a fall, however it is steered in the air.
#
# Height does not depend on steering, so a flight is followed from row to row with the interval of x that the body
# can be in. A row that it enters splits the interval into the gaps that it can pass, the ceilings that cut the
# jump short and the floors that it lands on.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._read cimport Point
from pathfind.platformer._air_jumps cimport AirJumps
from pathfind.platformer._landings cimport Landings, Start
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._surfaces cimport Surfaces
from pathfind.platformer._tiles cimport Tiles
from pathfind.platformer._walls cimport Walls


cdef struct Passage:  # an interval that a fall has been followed through already
    int64_t fall
    double low, high


@cython.final
cdef class FlightFinder:
    cdef Surfaces surfaces
    cdef Tiles tiles
    cdef Physics physics
    cdef Landings landings  # the answer
    cdef AirJumps air_jumps
    cdef Walls walls
    cdef Passage* passages  # for each row
    cdef int64_t falls
    cdef Start start
    cdef int deepest  # the last row that is followed

    cdef int from_spot(self, int y, Py_ssize_t index) except -1
    cdef int from_air(self, Point feet, double speed) except -1
