# The velocity that a disc wishes for before it touches anybody: its preferred one, turned to miss those ahead
# and to go along with those beside it.

from libc.math cimport fabs

from pathfind.agents.body._avoidance cimport RETREAT
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.crowd._neighbours cimport MOVER, STANDING, Disc, blend, is_target_of, one_course, outweighs
from pathfind.agents.crowd._throngs cimport covers_goal, share_goal
from pathfind.core._plane cimport (
    along, capped, cross, dot, minus, norm, point, same, squared_distance, times, turned, unit,
)
from pathfind.core._read cimport Point


cdef extern from *:
    # Shares of the distance at which two discs touch.
    const double BERTH "1.15"  # by which a swerve aims to pass
    const double KEEP_HAND "0.35"  # how far off centre it still passes on its usual hand
    const double SWERVE_INERTIA "0.2"  # see `blend`
    const double ALIGNMENT "2.0"  # the weight of the flow round it, beside its own way


cdef inline bint will_meet(Point offset, Point closing, double touch, double horizon) noexcept nogil:
    cdef double approach = dot(offset, closing), miss = cross(closing, offset)
    cdef double squared = dot(closing, closing), berth = BERTH * touch
    return (approach > 0) & (approach < horizon * squared) & (miss * miss < berth * berth * squared)


cdef inline bint is_avoided(const Disc* disc, const Disc* other, Point place) noexcept:
    """Whether to swerve round a neighbour, rather than queue behind it, head for it or count on it to move."""
    if other.role != MOVER:
        if (other.own.gathering and share_goal(disc, other)) or covers_goal(other, place, disc):
            return False
        if other.role == STANDING and outweighs(disc, other):  # unless it has been carried along
            return other.own.still < 0 and squared_distance(place, other.own.post) > 16 * other.radius * other.radius
        return not is_target_of(other, disc)
    if share_goal(disc, other):
        if other.own.gathering or other.own.pace < 0.5 or fabs(other.speed - disc.speed) < 0.05 * disc.speed:
            return False
    if one_course(disc, other) and not (
        (<Body>disc.body).corridor.source == STRAIGHT and (<Body>other.body).corridor.source == STRAIGHT
    ):
        return False  # a corner or a door is coming, where swerving would only spoil the queue
    return other.own.manoeuvre != RETREAT and not is_target_of(other, disc)


cdef inline Point swerve_round(const Disc* disc, const Disc* other, Point offset) noexcept nogil:
    """The change of velocity that turns a coming collision into a near miss."""
    cdef Point closing = minus(disc.own.preferred, other.velocity)
    cdef double touch = disc.radius + other.radius, speed = norm(closing), miss = cross(closing, offset)
    cdef double share = 1.2 * (BERTH * touch * speed - fabs(miss)) / max(dot(offset, closing), touch * speed)
    cdef double alike = dot(disc.way, other.way)
    # Keeping to one hand makes lanes of two-way traffic, and a roundabout of a ring.
    cdef int usual_hand = miss > -KEEP_HAND * touch * speed * (alike < 0.9)
    return times(turned(closing), share * (0.5 - usual_hand) * (1 + (alike <= 0)))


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


cdef inline void step_aside(const Disc* disc, const Disc* other, Point normal, Point* velocity) noexcept:
    """For one who stands, and would be carried along in front of the other. It keeps to the side that it has begun."""
    cdef double side, speed = (<Body>disc.body).order.speed
    if other.speed > 0 and dot(other.velocity, normal) < -0.3 * other.speed and same(velocity[0], point(0, 0)):
        side = cross(other.way, along(times(normal, -1), disc.velocity, 2 / other.speed))
        velocity[0] = times(turned(other.way), speed if side > 0 else -speed)
