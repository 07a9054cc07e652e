# How much of the way each of two discs gives when they touch.

from pathfind.agents.body._avoidance cimport GATHERED, RETREAT, WAIT, gives_way
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport NO_FORCE
from pathfind.agents.crowd._leaders cimport spares
from pathfind.agents.crowd._neighbours cimport (
    MOVER, Disc, blend, heeds, is_after, is_solid, is_target_of, one_course, outweighs,
)
from pathfind.agents.crowd._patience cimport is_jammed
from pathfind.agents.crowd._right_of_way cimport outranks, root_of
from pathfind.agents.crowd._throngs cimport has_place_before, share_goal, way_to_centre
from pathfind.core._plane cimport along, capped, dot, minus, norm, point, same, squared_distance, unit
from pathfind.core._read cimport Point


cdef extern from *:
    const double WHOLLY "1000.0"  # a weight that leaves the other next to nothing to give
    const double LET_IN "5.0"  # how much more readily than one who joins it a throng gives way
    const double MARGIN "0.12"  # of the smaller radius: the room that two movers like to keep
    const double FILE_MARGIN "0.4"  # the same in a file that retreats, which would wedge at a bend if it were packed
    const double HEADWAY "0.5"  # how slowly they close to that; see `blend`
    const double ABREAST "0.7"  # of the distance at which two touch
    const double MERGING "8.0"  # radii of its way that count towards who is ahead


cdef inline double way_to_go(const Disc* disc, Point course) noexcept:
    """To a line far ahead, across a course, by way of its waypoint. Only differences mean anything."""
    cdef Point at = (<Body>disc.body).motion.position, leg = capped(minus(disc.own.aim, at), MERGING * disc.radius)
    return norm(leg) - dot(along(at, leg, 1), course)


cdef inline bint is_ahead(const Disc* a, const Disc* b, double head_start) noexcept:
    """Of two on one course. Where they are about abreast, it is the one with less way to go."""
    cdef Point offset = minus((<Body>a.body).motion.position, (<Body>b.body).motion.position)
    cdef double lead = dot(along(a.way, b.way, 1), offset) + head_start
    if abs(lead) > ABREAST * (a.radius + b.radius):
        return lead > 0
    cdef Point course = unit(along(a.course, b.course, 1))
    return way_to_go(a, course) - head_start < way_to_go(b, course)


cdef inline bint clear_one_way(const Disc* a, const Disc* b) noexcept:
    """Whether two movers retreat for the same one, or one does for the other."""
    return (a.own.manoeuvre == RETREAT or b.own.manoeuvre == RETREAT) and a.role == MOVER and b.role == MOVER and (
        root_of(<Body>a.body) is root_of(<Body>b.body)
    )


cdef inline bint trails(const Disc* disc, const Disc* other, Point normal) noexcept:
    """Of two who clear one way, whether it is the one that it is cleared for, or else walks into the other."""
    if disc.own.manoeuvre != other.own.manoeuvre:
        return other.own.manoeuvre == RETREAT
    return dot(along(disc.way, other.way, 1), normal) > 0


cdef inline bint goes_first(const Disc* a, const Disc* b) noexcept:
    """Of two movers. In one stream they push alike, which keeps it full, until the one ahead is held up."""
    cdef double head_start = 2 * (a.radius - b.radius)  # or small ones would slip in front until it came last
    if share_goal(a, b) and not (gives_way(a.own) or gives_way(b.own)) and (
        is_jammed(<Body>a.body) or not one_course(a, b)
    ):
        # One order for all of them, so that none wait for each other in a ring, as in an arch over a door.
        return way_to_centre(a) - head_start < way_to_centre(b)
    if not one_course(a, b):
        return outranks(<Body>a.body, <Body>b.body)
    return outweighs(a, b) or (a.own.impeded > 0 and is_ahead(a, b, head_start))


cdef inline bint has_slowed(const Disc* disc) noexcept:
    """Of its own will, as for its goal or at the mouth of a gap that just fits. It must be left to do that exactly."""
    return disc.speed < 0.5 * (<Body>disc.body).order.speed


cdef inline bint is_relentless(const Disc* other, const Disc* disc) noexcept:
    """Whether nothing that `disc` does will turn `other` aside."""
    return not heeds(other, disc) or (<Body>other.body).motion.force != NO_FORCE


cdef inline bint is_let_in(const Disc* other) noexcept:
    """A throng yields to those who join it or centre it, but not to its own jostling, which would never end."""
    return not same(other.own.offset, point(0, 0)) or other.own.gathering < GATHERED


cdef inline bint is_spared_by(const Disc* disc, const Disc* other) noexcept:
    """Nobody shoves its own target. One who clears the way spares those whom its superior is after instead."""
    cdef Body body = <Body>other.body
    if gives_way(other.own):
        return is_after(body.superior, disc.body) or spares(body.superior, <Body>disc.body)
    return is_after(body, disc.body)


cdef inline bint is_pushed_by(const Disc* disc, const Disc* other) noexcept:
    """Two movers who cannot be pushed still jostle each other, or they would never get into one door."""
    if is_spared_by(disc, other):
        return False
    return disc.pushable or (
        disc.role == MOVER == other.role and not (other.pushable or is_solid(disc) or is_solid(other))
    )


cdef inline bint stops_short_of(const Disc* disc, const Disc* other) noexcept:
    """One who cannot be pushed shoves nobody, unless it has to in order to get by."""
    return not disc.pushable and (is_solid(disc) or not (disc.own.nudging > 0 or gives_way(other.own)))


cdef inline double readiness(const Disc* disc, const Disc* other, Point normal) noexcept:
    """The weight with which a disc gives way to another. `normal` points to the other."""
    cdef double lightness = 1 / (<Body>disc.body).traits.mass
    if is_relentless(disc, other):
        return 0
    if clear_one_way(disc, other):
        return trails(disc, other, normal)
    if not is_pushed_by(disc, other):  # but it gives when it walks into the other
        lightness *= dot(disc.way, normal) > 0 and dot(other.velocity, normal) >= 0
        return WHOLLY * WHOLLY * lightness if stops_short_of(disc, other) else lightness
    if other.role != MOVER or is_relentless(other, disc):
        return lightness
    if has_place_before(disc, other) and not outweighs(other, disc):
        return 0
    if disc.role == MOVER:
        if has_slowed(disc) and other.speed > disc.speed and other.pushable:
            return 0
        # In a stream, a large body that gave way as much as a small one would be shouldered to the back.
        return lightness * (WHOLLY if goes_first(other, disc) else other.radius / disc.radius)
    if disc.own.gathering and share_goal(disc, other) and not gives_way(other.own):
        return LET_IN / (<Body>other.body).traits.mass * is_let_in(other)
    if other.own.nudging > 0 or outweighs(other, disc) or gives_way(other.own) or disc.own.manoeuvre == WAIT:
        return lightness * WHOLLY
    return 0 if other.pushable else lightness


cdef inline bint needs_all_room(const Disc* disc, const Disc* other) noexcept:
    """In a throng, to touch its target, or to reach a point, such as the mouth of a gap that just fits."""
    return (disc.own.gathering and not gives_way(disc.own)) or is_target_of(other, disc) or (
        squared_distance(disc.own.aim, (<Body>disc.body).motion.position) < 4 * (MARGIN * disc.radius) ** 2
    )


cdef inline double closing_limit(const Disc* a, const Disc* b, double gap, double dt) noexcept:
    """How fast two may close. It is negative where they should part."""
    if gap < 0:  # the game put them there; rounding alone does not set them moving
        return 0 if gap > -1e-4 * a.radius else gap / 2 / dt
    cdef bint in_file = clear_one_way(a, b)
    cdef double margin = FILE_MARGIN if in_file else MARGIN
    if in_file or (a.role == MOVER and b.role == MOVER and not (needs_all_room(a, b) or needs_all_room(b, a))):
        # A little slack keeps a jam from setting solid.
        gap = (gap - margin * min(a.radius, b.radius)) * min(blend(a, HEADWAY, dt), blend(b, HEADWAY, dt))
    return gap / dt
