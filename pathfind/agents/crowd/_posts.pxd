# One with no order keeps a post. When it is nudged off that, it lets the traffic pass, and then walks back.
#
# It has a few tries at that. Only those who are not such bystanders themselves renew them, so bystanders who jostle
# each other always come to rest.

from pathfind.agents.body._avoidance cimport GATHERED, RETURN_TRIES, WAITING, Avoidance, gives_way
from pathfind.agents.body._body cimport Body, is_going_somewhere
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._neighbours cimport MOVER, STANDING, Disc, Encounter
from pathfind.agents.crowd._throngs cimport in_throng_of
from pathfind.core._plane cimport along, cross, distance, dot, point, same, squared_distance, times, turned
from pathfind.core._read cimport Point


cdef extern from *:
    const double CALM "0.4"  # seconds for which one who was pushed stands before it walks back
    const double LET_PASS "0.6"  # seconds more, after traffic has come by
    const double OFF_POST "0.02"  # radii; to walk back from less would only jostle the next in turn
    const double OVERLAPPING "0.98"  # of the distance at which two touch, and nearer than any step brings them


cdef inline bint is_at_post(Body body) noexcept:
    return squared_distance(body.avoidance.post, body.motion.position) < 1e-12 * body.traits.radius * body.traits.radius


cdef inline bint walks_back(Body body) noexcept:
    cdef Avoidance* own = body.avoidance
    if not body.traits.group or is_at_post(body):
        own.post = body.motion.position
        if own.tries and not same(own.preferred, point(0, 0)):  # a try that succeeds is spent too
            own.tries -= 1
        return False
    if own.letting_pass > 0 or not own.tries:
        return False
    if not (same(own.preferred, point(0, 0)) and same(own.offset, point(0, 0))):
        return True  # it has set off, or its throng shifts
    return own.still > CALM and distance(own.post, body.motion.position) > OFF_POST * body.traits.radius


cdef inline bint is_near_enough(Body body, Body other) noexcept:
    """To its post, among others who stand. If it nudged them for the last bit, they would never all be still."""
    cdef Point post = body.avoidance.post
    return body.order.kind == NO_ORDER == other.order.kind and (
        distance(body.motion.position, post) < body.traits.radius
        or distance(other.avoidance.post, post) < (other.traits.radius + body.traits.radius) * (1 - 1e-6)
    )


cdef inline bint lets_be(Body body, Body other) noexcept:
    """On its way back, it shoves nobody whom an order has put there. That one would only shove it off in turn."""
    if body.order.kind != NO_ORDER or gives_way(body.avoidance):
        return False
    if other.order.kind == NO_ORDER:
        return other.avoidance.gathering == GATHERED and is_at_post(other)
    return other.avoidance.gathering == WAITING or not is_going_somewhere(other)


cdef inline void note_passer(Avoidance* own, Body other, bint moves) noexcept:
    """It lets traffic pass, and tries again whenever a neighbour's move may open the way.

    Bystanders hand both on, but with one try fewer.
    """
    if moves and is_going_somewhere(other):
        own.letting_pass = LET_PASS
    elif other.order.kind == NO_ORDER:
        if moves:
            own.tries = max(own.tries, other.avoidance.tries - 1)
        own.letting_pass = max(own.letting_pass, other.avoidance.letting_pass)


cdef inline void step_aside(const Disc* disc, const Disc* other, Point normal, Point* velocity) noexcept:
    """Or it would be carried along in front of the other. It keeps to the side that it has begun."""
    cdef double side, speed = (<Body>disc.body).order.speed
    if other.speed > 0 and dot(other.velocity, normal) < -0.3 * other.speed and same(velocity[0], point(0, 0)):
        side = cross(other.way, along(times(normal, -1), disc.velocity, 2 / other.speed))
        velocity[0] = times(turned(other.way), speed if side > 0 else -speed)


cdef inline void meet_at_post(const Disc* disc, Point at, const Encounter* met, Point* velocity) noexcept:
    cdef const Disc* other = met.other
    if (<Body>other.body).order.kind != NO_ORDER or not other.pushable:
        if met.apart < 0.999 * met.touch or (other.role == MOVER and not in_throng_of(disc, other)):
            disc.own.tries = RETURN_TRIES
    elif met.apart < OVERLAPPING * met.touch:
        disc.own.post = at  # those who were put on one spot cannot all go back to it
    if not same(disc.own.post, at):
        note_passer(disc.own, <Body>other.body, other.role == MOVER and not in_throng_of(disc, other))
        if disc.own.letting_pass > 0 and disc.role == STANDING and met.touching:
            step_aside(disc, other, met.normal, velocity)
