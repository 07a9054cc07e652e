# Where a body in the crowd heads in place of its corridor's waypoint: along a detour, or to its place in a throng.
# Steering asks these before each step.

from pathfind.agents.body._avoidance cimport DETOUR, GATHERED, JOINING, RETURN_TRIES, WAIT, WAITING, Avoidance
from pathfind.agents.body._body cimport Body, end_manoeuvre
from pathfind.agents.body._corridor cimport point_of
from pathfind.agents.body._motion cimport move_to
from pathfind.core._plane cimport (
    along, cross, distance, dot, minus, norm, point, same, squared_distance, times, turned, unit,
)
from pathfind.core._read cimport Point


cdef extern from *:
    const double SNAP "0.01"  # radii, from which one who is jostled steps onto a point that it must reach exactly
    const double NEAREST_UP "5.0"  # radii from its target, to which such a one moves up
    const double IN_LINE "0.8"  # a cosine: chasers this straight between their target and one who comes block it
    const double FAR_SIDE "(-0.5)"  # a cosine: chasers this far round from the one who comes need not move


cdef inline void prefer(Body body, Point velocity, Point aim) noexcept:
    body.avoidance.preferred, body.avoidance.aim = velocity, aim


cdef inline void note_way(Body body, Point end) noexcept:
    """One who waits its turn in a throng sets off again when the goal has moved."""
    cdef Avoidance* own = body.avoidance
    own.centre = end
    if own.gathering == WAITING and squared_distance(end, own.post) > 0.25 * body.traits.radius * body.traits.radius:
        own.gathering, own.tries = JOINING, RETURN_TRIES


cdef inline bint waits_its_turn(Body body) noexcept:
    return body.avoidance.gathering == WAITING


cdef inline int next_on_detour(Body body, Point* aim) except -1:
    """Find the point to head for. At the last, it ends a detour or begins to wait."""
    cdef Avoidance* own = body.avoidance
    cdef Point at = body.motion.position, after
    cdef double radius = body.traits.radius
    while own.point + 1 < body.detour.route.count:
        aim[0], after = point_of(body.detour, own.point), point_of(body.detour, own.point + 1)
        if squared_distance(at, aim[0]) > 0.1 * radius * radius and (
            dot(minus(at, aim[0]), minus(after, aim[0])) < 0 or distance(at, aim[0]) > 8 * radius
        ):
            return 0
        if not body.map.can_move(at, after, body.traits.footprint):
            if distance(at, aim[0]) > SNAP * radius or not body.map.can_move(at, aim[0], body.traits.footprint):
                return 0
            at = aim[0]
            move_to(&body.motion, at)
        own.point += 1
    aim[0] = point_of(body.detour, own.point)
    if own.manoeuvre == DETOUR:
        if distance(at, aim[0]) < 2 * radius and body.map.can_move(at, aim[0], body.traits.footprint):
            end_manoeuvre(body)
    elif distance(at, aim[0]) < 0.02 * radius:
        own.manoeuvre = WAIT
    return 0


cdef inline int shift_to_place(Body body, Point* goal) except -1:
    """To its own place in the throng, for one who goes straight there."""
    cdef Point place = along(goal[0], body.avoidance.offset, 1)
    if not same(place, goal[0]) and body.map.can_move(goal[0], place, body.traits.footprint):
        goal[0] = place
    return 0


cdef inline bint must_move_up(Body body, Point side) except -1:
    """Whether walls keep it from stepping aside with its target in sight, and it has room to go on instead."""
    cdef Point at = body.motion.position, spot = along(at, side, 2 * body.traits.radius)
    return distance(at, body.order.goal) > NEAREST_UP * body.traits.radius and not (
        body.map.can_move(at, spot, body.traits.footprint) and body.map.no_wall_between(spot, body.order.goal)
    )


cdef inline Point round_target(Body body) except *:
    """The way by which a chaser that is in range makes room: round its target, or nearer to it in a passage."""
    cdef Point inward = minus(body.order.goal, body.motion.position), shift = body.avoidance.offset
    if same(shift, point(0, 0)) or norm(inward) == 0 or body.avoidance.gathering != GATHERED:
        return point(0, 0)
    cdef double pull = min(max(4 * (norm(inward) / body.order.range - 0.92), -1), 0.2)  # to the edge of its range
    inward, shift = unit(inward), unit(shift)
    if dot(shift, inward) < FAR_SIDE:
        return point(0, 0)
    cdef Point side = turned(inward) if cross(inward, shift) > 0 else times(turned(inward), -1)
    if dot(shift, inward) > IN_LINE and must_move_up(body, side):
        return inward
    return along(side, inward, pull)
