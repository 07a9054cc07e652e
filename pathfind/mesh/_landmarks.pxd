from libc.stdint cimport int32_t

from pathfind.mesh._corners cimport CornerGraph
from pathfind.mesh._hubs cimport Hubs
from pathfind.mesh._scratch cimport End, Scratch


cdef enum:
    LANDMARKS = 8


cdef int add_landmark(CornerGraph graph, int32_t number) except -1 nogil
cdef double landmark_path(
    Hubs hubs, Scratch scratch, const End* start, const End* goal, double most
) except -1 nogil
cdef bint landmarks_pay(CornerGraph graph) except -1 nogil
