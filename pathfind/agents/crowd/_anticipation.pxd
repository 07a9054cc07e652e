# The velocity that a disc wishes for before it touches anybody: its preferred one, turned to miss those ahead
# and to go along with those beside it.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport gives_way
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._motion cimport NO_FORCE
from pathfind.agents.body._order cimport DRIVE, FOLLOW
from pathfind.agents.crowd._neighbours cimport (
    MOVER, STANDING, Disc, Neighbours, blend, heeds, is_target_of, one_course, outweighs,
)
from pathfind.agents.crowd._throngs cimport covers_goal, share_goal
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._plane cimport (
    along, capped, cross, distance, dot, minus, norm, point, same, squared_distance, times, turned, unit,
)
from pathfind.core._random cimport random_fraction
from pathfind.core._read cimport Point


cdef extern from *:
    # Shares of the distance at which two discs touch.
    const double BERTH "1.15"  # by which a swerve aims to pass
    const double KEEP_HAND "0.35"  # how far off centre it still passes on its usual hand
    # See `blend`. The second damps trembling.
    const double SWERVE_INERTIA "0.2"
    const double CONTACT_INERTIA "0.15"
    const double SWERVE_EVERY "0.5"  # radii of its way, on average
    const double ALIGNMENT "2.0"  # the weight of the flow round it, beside its own way


cdef inline bint may_swerve(const Disc* disc, Point at) noexcept:
    """Not one who turns on the spot to face its way."""
    return disc.speed > 1e-9 * (<Body>disc.body).order.speed and (
        squared_distance(disc.own.aim, at) > 4 * disc.stride * disc.stride and not gives_way(disc.own)
        and (<Body>disc.body).order.kind != DRIVE and (<Body>disc.body).motion.force == NO_FORCE
    )


cdef inline bint looks_ahead(const Disc* disc) noexcept:
    """Those far off change little in one short step. The gaps vary, so that not all look in the same step."""
    disc.own.until_swerve -= disc.stride / disc.radius
    if disc.own.until_swerve > 0:
        return False
    disc.own.until_swerve = SWERVE_EVERY * (0.5 + random_fraction(&(<Body>disc.body).random))
    return True


cdef inline bint will_meet(Point offset, Point closing, double touch, double horizon) noexcept nogil:
    cdef double approach = dot(offset, closing), miss = cross(closing, offset)
    cdef double squared = dot(closing, closing), berth = BERTH * touch
    return (approach > 0) & (approach < horizon * squared) & (miss * miss < berth * berth * squared)


cdef inline bint is_avoided(const Disc* disc, const Disc* other, Point place) noexcept:
    """Whether to swerve round a neighbour, rather than queue behind it, head for it or count on it to move."""
    if is_target_of(other, disc):
        return False
    if other.role != MOVER:
        if (other.own.gathering and share_goal(disc, other)) or covers_goal(other, place, disc):
            return False
        return not (other.role == STANDING and outweighs(disc, other))
    if share_goal(disc, other):
        if other.own.gathering or other.own.pace < 0.5 or fabs(other.speed - disc.speed) < 0.05 * disc.speed:
            return False
    # Where a corner or a door is coming, swerving would only spoil the queue.
    return not one_course(disc, other) or (
        (<Body>disc.body).corridor.source == STRAIGHT and (<Body>other.body).corridor.source == STRAIGHT
    )


cdef inline Point swerve_round(const Disc* disc, const Disc* other, Point offset) noexcept nogil:
    """The change of velocity that turns a coming collision into a near miss."""
    cdef Point closing = minus(disc.own.preferred, other.velocity)
    cdef double touch = disc.radius + other.radius, speed = norm(closing), miss = cross(closing, offset)
    cdef double share = 1.2 * (BERTH * touch * speed - fabs(miss)) / max(dot(offset, closing), touch * speed)
    cdef double alike = dot(disc.way, other.way)
    # Keeping to one hand makes lanes of two-way traffic, and a roundabout of a ring.
    cdef int usual_hand = miss > -KEEP_HAND * touch * speed * (alike < 0.9)
    return times(turned(closing), share * (0.5 - usual_hand) * (1 + (alike <= 0)))


cdef inline Point sum_swerves(Neighbours neighbours, int32_t me, Py_ssize_t found) noexcept:
    """Round those of `neighbours.found` whom it would meet before it reaches its aim."""
    cdef const Disc* discs = neighbours.discs
    cdef const Disc* disc = &discs[me]
    cdef const Point* places = neighbours.places
    cdef Point at = places[me], wish = disc.own.preferred, swerve = point(0, 0)
    cdef double horizon = distance(disc.own.aim, at) / disc.speed
    cdef int32_t* ahead = neighbours.found
    cdef int32_t j, count = 0
    for j in neighbours.found[:found]:
        ahead[count] = j
        count += will_meet(minus(places[j], at), minus(wish, discs[j].velocity), disc.radius + discs[j].radius, horizon)
    for j in ahead[:count]:
        if heeds(disc, &discs[j]) and is_avoided(disc, &discs[j], places[j]):
            swerve = along(swerve, swerve_round(disc, &discs[j], minus(places[j], at)), 1)
    return swerve


cdef inline bint would_turn_to_wall(const Disc* disc, Point at, MapLock lock) except -1:
    """Of one who turns slowly. It would have to stop there and turn back, where others just slide along."""
    cdef Body body = <Body>disc.body
    if body.traits.turn_rate == INFINITY or same(disc.own.wanted_swerve, point(0, 0)):
        return False
    lock.hold(body.map)
    cdef Point way = unit(along(disc.own.preferred, disc.own.wanted_swerve, 1))
    return not body.map.can_move(at, along(at, way, disc.radius), body.traits.footprint)


cdef inline Point swerved(const Disc* disc, Point swerve, double dt) noexcept:
    """The preferred velocity, turned by the sum of the swerves as that changes smoothly."""
    cdef Point smooth = along(disc.own.swerve, minus(swerve, disc.own.swerve), blend(disc, SWERVE_INERTIA, dt))
    if dot(smooth, smooth) < 1e-6 * disc.speed * disc.speed or (
        (<Body>disc.body).motion.on_wall and dot(smooth, (<Body>disc.body).motion.wall) > 0
    ):
        smooth = point(0, 0)
    disc.own.swerve = smooth
    if same(smooth, point(0, 0)):
        return disc.own.preferred
    return capped(along(disc.own.preferred, capped(smooth, 1.5 * disc.speed), 1), disc.speed)


cdef inline Point aligned(const Disc* disc, Point velocity, Point flow) noexcept:
    """Every route touches the corner, so alone they would merge into single file. Going along with the `flow`
    of its neighbours keeps a crowd abreast."""
    cdef Point way = unit(along(disc.way, capped(flow, disc.speed), ALIGNMENT / disc.speed))
    return along(velocity, minus(way, disc.way), disc.speed)


cdef inline bint is_held_to_its_line(Body body) noexcept:
    return body.order.kind == DRIVE or (body.order.kind == FOLLOW and body.corridor.source == STRAIGHT)


cdef inline Point tempered(const Disc* disc, Point velocity, Point flow, bint in_contact, double dt) noexcept:
    """By the neighbours' flow, and by its own last velocity, unless it is about to reach its aim."""
    cdef double squared_to_aim = squared_distance(disc.own.aim, (<Body>disc.body).motion.position)
    if not (same(flow, point(0, 0)) or disc.own.gathering or is_held_to_its_line(<Body>disc.body)):
        if disc.speed > 0 and squared_to_aim > 36 * disc.radius * disc.radius:
            velocity = capped(aligned(disc, velocity, flow), disc.speed)
    if (<Body>disc.body).traits.acceleration != INFINITY:
        return velocity  # it is damped already, and any more lag would make it overshoot narrow gaps
    if in_contact and squared_to_aim > 4 * disc.stride * disc.stride:
        return along(disc.velocity, minus(velocity, disc.velocity), blend(disc, CONTACT_INERTIA, dt))
    return velocity
