# The way ahead of a body as segments, for others to keep clear of and for detours to rejoin.

from libc.math cimport INFINITY

from pathfind.agents.body._body cimport Body
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, distance, dot, minus, squared_distance
from pathfind.core._read cimport Point


cdef enum:
    MOST_SEGMENTS = 48


cdef struct Segment:
    Point start, end


cdef struct Way:
    Segment segments[MOST_SEGMENTS]
    int count


cdef int add_way(Way* way, Body body, double length, bint through_links) except -1
cdef void add_path(Way* way, Point start, Path path) noexcept


cdef inline Point nearest_on(const Segment* segment, Point at) noexcept nogil:
    cdef Point span = minus(segment.end, segment.start)
    cdef double ahead = dot(minus(at, segment.start), span)
    if ahead <= 0:
        return segment.start
    return segment.end if ahead >= dot(span, span) else along(segment.start, span, ahead / dot(span, span))


cdef inline Point point_along(const Way* way, double length) noexcept nogil:
    """The point so far along a way that has segments, or its end."""
    cdef double span
    cdef int i
    for i in range(way.count):
        span = distance(way.segments[i].start, way.segments[i].end)
        if length < span:
            return along(way.segments[i].start, minus(way.segments[i].end, way.segments[i].start), length / span)
        length -= span
    return way.segments[way.count - 1].end


cdef inline double squared_distance_to(const Way* way, Point at) noexcept nogil:
    cdef double least = INFINITY
    cdef int i
    for i in range(way.count):
        least = min(least, squared_distance(nearest_on(&way.segments[i], at), at))
    return least
