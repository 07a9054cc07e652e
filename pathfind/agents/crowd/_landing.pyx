"""Room at the far end of a link."""

from libc.math cimport INFINITY

from pathfind.agents.crowd._neighbours cimport place_of
from pathfind.core._plane cimport along, distance, point, rotated, rotation

cdef int RINGS = 10, SPOKES = 12  # of places to try; rings are half a radius apart


cdef bint find_landing(list crowd, Body body, Point* landing) except -1:
    """Move the far end of a link to the nearest place beside it that nobody holds, if there is one.

    If not, the body is held up by whoever stands nearest to that end.
    """
    cdef double radius = body.traits.radius, least = INFINITY, apart
    cdef Point end = landing[0], way = point(1, 0), turn = rotation(6.283185307179586 / SPOKES), place
    cdef Body other, nearest = None
    cdef list around = []
    cdef int ring
    for other in crowd if body.traits.avoids else ():
        if other is not body and other.traits.group & body.traits.avoids and other.motion.floor == body.motion.floor:
            apart = distance(place_of(other), end) - other.traits.radius
            if apart < (1 + RINGS / 2.0) * radius:
                around.append(other)
            if apart < least:
                least, nearest = apart, other
    if least >= radius:
        return True
    for ring in range(1, RINGS + 1):
        for _ in range(SPOKES):
            place, way = along(end, way, 0.5 * ring * radius), rotated(way, turn)
            for other in around:
                if distance(place_of(other), place) < radius + other.traits.radius:
                    break
            else:
                if body.map.can_move(end, place, body.traits.footprint):
                    landing[0] = place
                    return True
    body.blocker = nearest
    return False
