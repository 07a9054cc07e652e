"""Steering: moves the agents who may leave their leg, in a crowd or under an acceleration limit."""

from libc.math cimport INFINITY, ceil, fabs, sqrt

from pathfind.agents.body._body cimport Body, has_next_stop, has_next_waypoint
from pathfind.agents.body._corridor cimport FIELD, NO_LEG, ROUTE, STRAIGHT, Corridor, aim_at
from pathfind.agents.body._motion cimport (
    CROSSING, NO_FORCE, PUSH, WALL_PLANES, cross_link, face, move_to, note_displacement, set_velocity,
    spend_force, take_step, turn_towards,
)
from pathfind.agents.body._order cimport DRIVE, FOLLOW, NO_ORDER, set_goal
from pathfind.agents.body._replanning cimport CERTAIN, hurry
from pathfind.agents.body._watchdog cimport note_progress, reset_watchdog
from pathfind.agents.crowd._crowd cimport limited, prefer, return_to_post
from pathfind.agents.motion._arrival cimport distance_to_range, has_reached_goal, in_range, is_within, tolerance
from pathfind.agents.motion._following cimport AT_GOAL, UNDER_WAY, lock_map, progress_without_leg, within_limits
from pathfind.agents.motion._routing cimport needs_check
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._plane cimport (
    along, capped, cross, dot, minus, norm, point, same, times, turned, unit,
)
from pathfind.core._read cimport Point

cdef double LONGEST_SUBSTEP = 0.1, MOST_SUBSTEPS = 4096
# Among others, `facing` leans this much more to the preferred velocity than to the real one, stays put within
# the angle of this cosine, and turns by so many radians a second.
cdef double JOSTLED_BIAS = 2, JOSTLED_SLACK = 0.96, JOSTLED_TURN_RATE = 8


cdef inline double braking_speed(Body body, double distance, double dt) noexcept:
    """The highest speed from which the body can still stop within a distance."""
    cdef double half_change = body.traits.acceleration * dt / 2
    if body.traits.acceleration == INFINITY:
        return distance / dt
    cdef double squared = 2 * body.traits.acceleration * distance + half_change * half_change
    return min(distance / dt, sqrt(squared) - half_change)


cdef inline Point outwards(Point inward, Point onward) noexcept:
    """Away from the corner that two legs bend round, and longer the sharper the bend."""
    if norm(inward) == 0 or norm(onward) == 0:
        return point(0, 0)
    return minus(unit(inward), unit(onward))


cdef inline bint skids(Body body) noexcept:
    """Whether its own momentum holds it to a wall. It then makes for the very corner, and leaves from there."""
    return body.motion.on_wall and body.traits.acceleration != INFINITY and not body.avoidance.crowded


cdef inline Point along_wall(Body body, double speed, double dt) noexcept:
    """Slide briskly until level with the waypoint, and no further, so as to slip into a gap that just fits."""
    cdef double aside = cross(body.motion.wall, minus(body.corridor.waypoint, body.motion.position))
    cdef double sideways = min(braking_speed(body, fabs(aside), dt), 0.95 * speed)
    cdef Point inwards = times(body.motion.wall, sqrt(speed * speed - sideways * sideways))
    return along(inwards, turned(body.motion.wall), sideways if aside > 0 else -sideways)


cdef int move_steered(Following following, list steered, double dt) except -1:
    """Move crowds and accelerating agents, in substeps short enough that nobody skips a neighbour."""
    cdef HalfPlane planes[WALL_PLANES]
    cdef Body body
    cdef double steps = dt / LONGEST_SUBSTEP, substep, began = following.routing.now
    cdef bint moved
    cdef int turn
    for body in following.crowd.bodies:
        if body.order.kind != NO_ORDER:
            steps = max(steps, body.order.speed * dt / body.traits.radius)
    steps = max(ceil(steps - 1e-9), 1)
    substep = dt / steps
    for turn in range(<int>min(steps, MOST_SUBSTEPS)):
        moved = False
        for body in steered:
            lock_map(following, body)
            if turn and body.order.kind != NO_ORDER and needs_check(body, following.routing.now):
                following.routing.check_way(body)
            if body.motion.force == CROSSING:
                cross_link(&body.motion, substep)
                moved = True
                continue
            prefer(body, preferred_velocity(following, body, substep))
            moved |= body.order.kind != NO_ORDER or body.avoidance.off_post or body.motion.force == PUSH
            if not body.traits.group:
                take_step(
                    &body.motion, body.map, body.traits.footprint,
                    times(limited(body, body.avoidance.preferred, substep), substep), planes, 0, substep,
                )
                moved |= not same(body.motion.velocity, point(0, 0))
        if following.crowd.bodies:
            moved |= following.crowd.step(following.lock, substep)
        for body in steered:
            review(following, body, substep)
        following.routing.now += substep
        if not moved:
            break
    following.routing.now = began
    return 0


cdef inline Point preferred_velocity(Following following, Body body, double dt) except *:
    """The velocity that a steered body would have if it were alone."""
    cdef Corridor* corridor = &body.corridor
    cdef double stride = body.order.speed * dt, radius = body.traits.radius
    cdef double within = max(body.order.waypoint_radius, 2 * radius + stride), length, room
    cdef Point way, velocity
    if body.motion.force == PUSH:
        return within_limits(body, times(body.motion.forced, min(body.motion.forced_for / dt, 1)), dt)
    if body.traits.paused:
        return point(0, 0)
    if body.order.kind == NO_ORDER:
        return return_to_post(body, dt)
    if body.order.kind == DRIVE:  # a waypoint this near leaves the swerving to the player
        velocity = times(capped(body.order.velocity, body.order.own_speed), body.traits.speed_scale)
        velocity = within_limits(body, times(velocity, 1 / following.ground_cost(body, unit(body.order.velocity))), dt)
        set_goal(&body.order, along(body.motion.position, velocity, dt))
        aim_at(corridor, body.order.goal)
        return velocity
    if corridor.source == NO_LEG or in_range(body):
        return point(0, 0)
    if body.traits.acceleration != INFINITY:
        within += dot(body.motion.velocity, body.motion.velocity) / (2 * body.traits.acceleration)
    if corridor.source != STRAIGHT or body.order.kind == FOLLOW:
        following.cut_corner(body, within)
    way = minus(corridor.waypoint, body.motion.position)
    length = norm(way)
    if length < stride and has_next_waypoint(body) and not (corridor.at_link or skids(body)):
        way = along(way, capped(minus(corridor.next, corridor.waypoint), stride - length), 1)
    elif body.avoidance.crowded and (corridor.source == ROUTE or corridor.source == FIELD) and not corridor.at_link:
        # In company it takes corners wide, which leaves room for another abreast.
        way = along(way, outwards(way, minus(corridor.next, corridor.waypoint)), min(2 * radius, 0.5 * length))
    room = length = norm(way)
    if length == 0 or corridor.source == NO_LEG:
        return point(0, 0)
    way = times(way, 1 / length)
    if body.order.range > 0 and not has_next_stop(body):
        room = min(length, distance_to_range(body, way) + 1e-3 * body.order.range)
    velocity = times(way, min(body.order.speed / following.ground_cost(body, way), braking_speed(body, room, dt)))
    if body.motion.on_wall and dot(way, body.motion.wall) > 0:
        if not (skids(body) and body.map.can_move(
            body.motion.position, along(body.motion.position, way, min(length, stride)), body.traits.footprint
        )):
            return along_wall(body, norm(velocity), dt)
    return velocity


cdef inline void face_way(Body body, double dt) noexcept:
    """Face between where it wants to go and where it went, so that jostling does not turn its sprite."""
    cdef Point way = along(body.motion.velocity, body.avoidance.preferred, JOSTLED_BIAS * body.avoidance.crowded)
    cdef double speed = norm(way)
    if body.order.kind == DRIVE:  # even against a wall
        face(&body.motion, unit(body.order.velocity))
    elif speed > 0.2 * body.order.speed and not same(body.avoidance.preferred, point(0, 0)):
        way = times(way, 1 / speed)
        if not body.avoidance.crowded:
            face(&body.motion, way)
        elif dot(way, body.motion.facing) < JOSTLED_SLACK:
            turn_towards(&body.motion, way, JOSTLED_TURN_RATE * dt)


cdef inline double progress_made(Body body, double dt) noexcept:
    """How much nearer to its waypoint the step took it."""
    cdef Point way = minus(body.corridor.waypoint, body.motion.position)
    cdef double length = norm(way)
    return dot(body.motion.velocity, way) * dt / length if length > 0 else 0


cdef inline int review(Following following, Body body, double dt) except -1:
    """After a steered step: face the way it went, and see whether it has got anywhere."""
    cdef int progress = UNDER_WAY
    if body.motion.force == PUSH:
        note_displacement(&body.motion, norm(body.motion.velocity) * dt)
        spend_force(&body.motion, dt)
        if body.motion.force == NO_FORCE:
            set_velocity(&body.motion, point(0, 0))  # or it would coast on
        return 0
    if body.motion.force == CROSSING or body.traits.paused:
        return 0
    if body.traits.turn_rate == INFINITY:
        face_way(body, dt)
    if body.order.kind == NO_ORDER or body.order.kind == DRIVE:
        return 0
    lock_map(following, body)
    if body.corridor.source != NO_LEG:
        note_progress(&body.watchdog, progress_made(body, dt))
    if body.avoidance.waiting:
        reset_watchdog(&body.watchdog)
    if body.corridor.source != NO_LEG and is_within(body.motion.position, body.corridor.waypoint, tolerance(body)):
        move_to(&body.motion, body.corridor.waypoint)
        progress = following.reach_waypoint(body)
    elif has_reached_goal(body):
        progress = following.pass_stop(body) if has_next_stop(body) else AT_GOAL
    elif body.corridor.source == NO_LEG:
        progress = progress_without_leg(body)
    elif body.motion.on_wall:
        hurry(&body.replanning, CERTAIN)
    return following.conclude(body, progress, dt)
