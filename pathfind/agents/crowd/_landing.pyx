"""Room at the far end of a link."""

from libc.math cimport INFINITY, M_PI

from pathfind.agents.crowd._neighbours cimport place_of
from pathfind.agents.crowd._throngs cimport has_gathered_at_goal_of
from pathfind.core._plane cimport along, distance, point, rotated, rotation, squared_distance

# In radii from the far end: how far off it may land, and how far where those who came before it will stay.
cdef double BESIDE = 5, BEYOND_THRONG = 30
cdef int FEWEST_SPOKES = 12


cdef inline bint is_heeded(Body other, Body body) noexcept:
    return other is not body and other.traits.group & body.traits.avoids and other.motion.floor == body.motion.floor


cdef bint is_free(Point place, double radius, list around) except -1:
    cdef Body other
    for other in around:
        if squared_distance(place_of(other), place) < (radius + other.traits.radius) * (radius + other.traits.radius):
            return False
    return True


cdef bint find_place(list crowd, Body body, Point* landing, double furthest) except -1:
    """On rings half a radius apart."""
    cdef double radius = body.traits.radius
    cdef Point end = landing[0], way, turn, place
    cdef Body other
    cdef list around = [
        other for other in crowd if is_heeded(other, body)
        and distance(place_of(other), end) - other.traits.radius < (1 + furthest) * radius
    ]
    cdef int ring, spokes
    for ring in range(1, <int>(2 * furthest) + 1):
        spokes = max(FEWEST_SPOKES, ring)
        way, turn = point(0.5 * ring * radius, 0), rotation(2 * M_PI / spokes)
        for _ in range(spokes):
            place, way = along(end, way, 1), rotated(way, turn)
            if is_free(place, radius, around) and body.map.can_move(end, place, body.traits.footprint):
                landing[0] = place
                return True
    return False


cdef bint find_landing(list crowd, Body body, Point* landing) except -1:
    """Move the far end of a link to the nearest place beside it that nobody holds, if there is one.

    If not, the body is held up by whoever stands nearest to that end.
    """
    cdef double least = body.traits.radius, apart
    cdef Body other, nearest = None
    for other in crowd if body.traits.avoids else ():
        apart = distance(place_of(other), landing[0]) - other.traits.radius if is_heeded(other, body) else INFINITY
        if apart < least:
            least, nearest = apart, other
    if nearest is None:
        return True
    if find_place(crowd, body, landing, BEYOND_THRONG if has_gathered_at_goal_of(nearest, body) else BESIDE):
        return True
    body.blocker = nearest
    return False


def free_place_near(bodies, Body body not None, end):
    """Where to land for one who cannot wait for room: at the end itself, if that is free or nothing near it is."""
    cdef Point landing = point(end[0], end[1])
    cdef list crowd = [other for other in bodies if is_heeded(other, body)] if body.traits.avoids else []
    if not is_free(landing, body.traits.radius, crowd):
        body.map.lock()
        try:
            find_place(crowd, body, &landing, BEYOND_THRONG)
        finally:
            body.map.unlock()
    return landing.x, landing.y
