# A fence is a half-plane that limits one step: `dot(step, normal) <= room`. While no `room` is
# negative, standing still is allowed, and so there is an answer.

from libc.math cimport INFINITY

from pathfind.core._plane cimport along, cross, dot, times, turned
from pathfind.core._read cimport Point


cdef struct Fence:
    Point normal  # unit length, towards the obstacle
    double room
    Py_ssize_t owner  # the neighbour behind it, or -1 for a wall


cdef inline Fence fence(Point normal, double room, Py_ssize_t owner) noexcept nogil:
    cdef Fence made
    made.normal, made.room, made.owner = normal, room, owner
    return made


cdef inline Point nearest_step(Point wish, const Fence* fences, Py_ssize_t count) noexcept nogil:
    """The step nearest to `wish` that crosses no fence. If there is none, the later fences win."""
    cdef Point step = wish, foot, tangent
    cdef double low, high, slope, slack
    cdef Py_ssize_t i, j
    for i in range(count):
        if dot(step, fences[i].normal) <= fences[i].room:
            continue
        # The best step now lies on this fence, within the stretch that the earlier ones leave.
        foot = times(fences[i].normal, fences[i].room)
        tangent = turned(fences[i].normal)
        low, high = -INFINITY, INFINITY
        for j in range(i):
            slope = cross(fences[i].normal, fences[j].normal)
            slack = fences[j].room - dot(foot, fences[j].normal)
            if slope > 1e-9:
                high = min(high, slack / slope)
            elif slope < -1e-9:
                low = max(low, slack / slope)
        step = along(foot, tangent, min(max(dot(wish, tangent), low), high))
    return step
