# A half-plane limits one step: `dot(step, normal) <= room`. While no `room` is negative, standing still is
# allowed, and so there is an answer.

from libc.math cimport INFINITY

from pathfind.core._plane cimport along, cross, dot, times, turned
from pathfind.core._read cimport Point


cdef struct HalfPlane:
    Point normal  # unit length, towards the obstacle
    double room
    Py_ssize_t owner  # the neighbour behind it, or -1 for a wall


cdef inline HalfPlane half_plane(Point normal, double room, Py_ssize_t owner) noexcept nogil:
    cdef HalfPlane made
    made.normal, made.room, made.owner = normal, room, owner
    return made


cdef inline Point nearest_step(Point wish, const HalfPlane* planes, Py_ssize_t count) noexcept nogil:
    """The step nearest to `wish` that is in every half-plane. If there is none, the later planes win."""
    cdef Point step = wish, foot, tangent
    cdef double low, high, slope, slack
    cdef Py_ssize_t i, j
    for i in range(count):
        if dot(step, planes[i].normal) <= planes[i].room:
            continue
        # The best step now lies on this line, within the stretch that the earlier ones leave.
        foot = times(planes[i].normal, planes[i].room)
        tangent = turned(planes[i].normal)
        low, high = -INFINITY, INFINITY
        for j in range(i):
            slope = cross(planes[i].normal, planes[j].normal)
            slack = planes[j].room - dot(foot, planes[j].normal)
            if slope > 1e-9:
                high = min(high, slack / slope)
            elif slope < -1e-9:
                low = max(low, slack / slope)
        step = along(foot, tangent, min(max(dot(wish, tangent), low), high))
    return step
