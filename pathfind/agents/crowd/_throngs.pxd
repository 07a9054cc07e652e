# How those who share a goal settle round it.
#
# Each of a pack that sees the goal heads for its own part of the disc that they will fill, so the first go on
# to the far side. One settles when it is inside that disc and rests against the throng, or can get no nearer.
# While more are coming, those who have gathered shift together to keep the throng centred on the goal, unless walls
# cut its disc. Those outside it slide round to the emptier side.

cimport cython

from pathfind.agents.body._avoidance cimport ALONE, GATHERED, NO_MANOEUVRE, WAITING, Avoidance
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport FIELD, ROUTE, Corridor, way_left
from pathfind.agents.body._order cimport CHASE
from pathfind.agents.crowd._neighbours cimport FIRM, MOVER, RESTING, Disc, Encounter, Neighbours, is_target_of
from pathfind.agents.crowd._rings cimport Ring, Touch, is_in_range, waits_behind
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._plane cimport cross, distance, dot, minus, squared_distance
from pathfind.core._read cimport Point


cdef extern from *:
    const double DEAD_AHEAD "0.8"  # a cosine
    const double HAIR "0.05"  # radii by which a neighbour who has brushed against it can keep it off its goal


cdef struct Mass:
    Point moment  # about the throng's centre
    double area  # the sum of squared radii


cdef struct Throng:
    Point centre
    double nearest  # the distance of its nearest member from the centre
    double area  # of all who have this goal in sight; 0 for a free slot
    double spread  # by which walls that cut its disc widen it; 0 until that is measured
    Mass pack  # those of them who are not far behind the nearest
    int coming  # of the pack, those who still move
    bint round_target  # some are after a thing at its centre, which may itself have come to rest there
    Ring ring


@cython.final
cdef class Throngs:
    cdef Neighbours neighbours
    cdef Throng* table
    cdef Throng** throng_of  # by disc, or NULL
    cdef Py_ssize_t capacities[2]
    cdef Py_ssize_t mask

    cdef int measure(self, MapLock lock) except -1
    cdef int update(self, Py_ssize_t index, const Touch* touch, Point* velocity, MapLock lock) except -1


cdef inline bint is_one_goal(const Avoidance* a, const Avoidance* b, double least_radius) noexcept nogil:
    return squared_distance(a.centre, b.centre) < least_radius * least_radius


cdef inline bint are_after_different_things(Body a, Body b) noexcept:
    return a.target is not None and b.target is not None and a.target.member is not b.target.member


cdef inline bint share_goal(const Disc* a, const Disc* b) noexcept:
    """A chaser's goal is its target. That does not put it in the throng of whatever place the target is at."""
    return is_one_goal(a.own, b.own, min(a.radius, b.radius)) and not (
        is_target_of(a, b) or is_target_of(b, a) or are_after_different_things(<Body>a.body, <Body>b.body)
    )


cdef inline double way_to_centre(const Disc* disc) noexcept:
    """A throng may reach round a corner."""
    cdef const Corridor* corridor = &(<Body>disc.body).corridor
    if corridor.source == ROUTE or corridor.source == FIELD:
        return way_left(corridor, (<Body>disc.body).motion.position)
    return distance((<Body>disc.body).motion.position, disc.own.centre)


cdef inline bint is_after_something(Body body) noexcept:
    return body.order.kind == CHASE or (body.target is not None and body.target.member is not None)


cdef inline bint has_place_before(const Disc* disc, const Disc* other) noexcept:
    """Round a target, whether it is nearer than the other, and the other has no need to get past it."""
    if not (disc.own.gathering and is_after_something(<Body>other.body) and share_goal(disc, other)):
        return False
    cdef double apart = way_to_centre(disc)
    if is_in_range(disc):
        return other.own.gathering != GATHERED and apart < (<Body>other.body).order.range + 2 * disc.radius
    return apart - disc.radius < way_to_centre(other) - other.radius


cdef inline bint in_throng_of(const Disc* other, const Disc* disc) noexcept:
    return other.own.gathering != ALONE and share_goal(other, disc)


cdef inline bint has_gathered_at_goal_of(Body other, Body body) noexcept:
    return other.avoidance.gathering >= GATHERED and (
        is_one_goal(other.avoidance, body.avoidance, min(other.traits.radius, body.traits.radius))
    )


cdef inline bint covers_goal(const Disc* other, Point place, const Disc* disc) noexcept:
    """Where it must touch its target, it is not enough to touch one who stands beside that."""
    cdef Body body = <Body>disc.body
    cdef double touch = (disc.radius + other.radius) * (1 - 1e-6)
    return other.role != MOVER and other.own.manoeuvre == NO_MANOEUVRE and (
        squared_distance(place, disc.own.centre) < touch * touch
        and (body.target is None or not body.target.group & disc.avoids or is_target_of(other, disc))
    )


cdef inline bint is_all_but_there(const Disc* disc) noexcept:
    return squared_distance((<Body>disc.body).motion.position, disc.own.centre) < (HAIR * disc.radius) ** 2


cdef inline void meet_in_throng(Touch* touch, const Disc* disc, const Encounter* met, Point place) noexcept:
    cdef const Disc* other = met.other
    cdef Body body = <Body>disc.body
    cdef bint member = in_throng_of(other, disc)
    if member and met.apart < RESTING * met.touch:
        if way_to_centre(other) < max(way_to_centre(disc), met.touch):
            touch.supports += 1
            touch.pressed += met.touching
            touch.gathered |= other.own.gathering >= GATHERED
        if dot(disc.way, met.normal) > DEAD_AHEAD:
            touch.aside += 1 if cross(met.normal, disc.way) >= 0 else -1
    elif disc.own.gathering == WAITING and met.apart < RESTING * met.touch + disc.stride:
        touch.supports += waits_behind(body, <Body>other.body, other.role == MOVER) and (
            dot(met.normal, minus(body.corridor.waypoint, body.motion.position)) > 0
        )
    if disc.role == MOVER and met.touching:
        touch.covered |= is_all_but_there(disc) or (
            (other.role == FIRM or not member) and covers_goal(other, place, disc)
        )


cdef inline Touch touch_through_link(Body body) noexcept:
    """A throng that leaves it no room to land holds it up as if they touched."""
    cdef bint touches = body.blocker is not None and has_gathered_at_goal_of(body.blocker, body)
    return Touch(touches, touches, 0, touches, False)


cdef inline bint is_near_throng(Throngs throngs, Py_ssize_t index, const Touch* touch) noexcept:
    """If not, `update` would change nothing."""
    return throngs.throng_of[index] != NULL or touch.supports or touch.aside or touch.covered or (
        (<Body>throngs.neighbours.discs[index].body).order.kind == CHASE
    )
