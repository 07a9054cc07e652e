# Finds every landing of a jump or a fall, however it is steered in the air.
#
# Height does not depend on steering, so a flight is followed from row to row with the interval of x that the body
# can be in. A row that it enters splits the interval into the gaps that it can pass, the ceilings that cut the
# jump short and the floors that it lands on. A jump starts as an interval too, so one serves a whole section.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._read cimport Point
from pathfind.platformer._air_jumps cimport AirJumps
from pathfind.platformer._landings cimport Landings, Start
from pathfind.platformer._passages cimport Passages
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._surfaces cimport Section, Surfaces
from pathfind.platformer._tiles cimport Tiles
from pathfind.platformer._walls cimport Walls


cdef enum:
    SHALLOW = 3  # rows; a jump from within a surface goes no deeper, as those from its ends reach further


@cython.final
cdef class FlightFinder:
    cdef Surfaces surfaces
    cdef Tiles tiles
    cdef Physics physics
    cdef Landings landings  # the answer
    cdef AirJumps air_jumps
    cdef Walls walls
    cdef Passages passages
    cdef int64_t falls
    cdef Start start
    cdef int deepest  # the last row that is followed

    cdef int from_section(self, int y, Section section) except -1
    cdef int from_air(self, Point feet, double speed) except -1
