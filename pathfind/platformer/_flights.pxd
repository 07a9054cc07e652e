# Finds every landing of a jump or a fall, however it is steered in the air.
#
# Height does not depend on steering, so a flight is followed from row to row with the interval of x that the body
# can be in. A row that it enters splits the interval into the gaps that it can pass, the ceilings that cut the
# jump short and the floors that it lands on.
#
# Two timings are followed together: exact physics, and fixed steps of the longest frame, which jump lower and fall
# sooner. Every frame rate between lies between them. A frame is also lost whenever a wall lets the body go.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport Box
from pathfind.platformer._move cimport Gate, Kind, Steering
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._surfaces cimport Surfaces
from pathfind.platformer._tiles cimport Tiles


cdef struct Flight:  # it can land anywhere from `low` to `high`, on one surface
    Kind kind
    int y
    int first  # the index in that row of the first spot that is not left of `low`, until the row is edited
    double low, high, duration
    Steering steering


cdef struct Passage:  # an interval that a fall has been followed through already
    int64_t fall
    double low, high


@cython.final
cdef class FlightFinder:
    cdef Surfaces surfaces
    cdef Tiles tiles
    cdef Physics physics
    cdef Flight* flights  # the answer
    cdef Py_ssize_t count, capacity
    cdef Box seen  # the cells that the answer depends on

    cdef Gate* gates  # of the branch being followed
    cdef Py_ssize_t gate_capacity
    cdef Passage* passages  # for each row
    cdef int64_t falls
    cdef Kind kind
    cdef Point start
    cdef int home  # the index of the first spot of the surface that it left, or -1
    cdef int deepest  # the last row that is followed

    cdef int from_spot(self, int y, Py_ssize_t index) except -1
    cdef int from_air(self, Point feet, double speed) except -1
