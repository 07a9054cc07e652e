from libc.stdint cimport int32_t

from pathfind.core._read cimport Point


cdef extern from *:
    const double ROUNDING "1e-11"  # a shortcut may cost this share more, and still count as no dearer

# What going straight from a to b costs, or inf if it cannot be done.
ctypedef double (*SegmentCost)(void* context, Point a, Point b) except -1 nogil


cdef struct Waypoint:
    Point point
    double paid  # the cost of the unsmoothed way up to here


cdef Py_ssize_t pull_string(
    const Waypoint* waypoints, int32_t count, SegmentCost cost_of, void* context, int32_t* kept
) except -1 nogil
