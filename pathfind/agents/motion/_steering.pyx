"""Steering: moves the agents who may leave their leg, in a crowd or under an acceleration limit."""

from libc.math cimport INFINITY, ceil, fabs, floor, sqrt

from pathfind.agents.body._avoidance cimport NO_MANOEUVRE, WAIT, gives_way, is_on_path, take_post
from pathfind.agents.body._body cimport Body, has_next_stop, has_next_waypoint
from pathfind.agents.body._corridor cimport NO_LEG, ROUTE, STRAIGHT, Corridor, has_failed, point_of
from pathfind.agents.body._motion cimport (
    CROSSING, NO_FORCE, PUSH, WALL_PLANES, cross_link, face, move_to, note_displacement, set_velocity,
    spend_force, take_step, turn_by, turn_towards,
)
from pathfind.agents.body._order cimport CHASE, DRIVE, FOLLOW, NAVIGATE, NO_ORDER
from pathfind.agents.body._replanning cimport CERTAIN, hurry
from pathfind.agents.body._watchdog cimport note_progress, reset_watchdog
from pathfind.agents.crowd._crowd cimport limited
from pathfind.agents.crowd._goals cimport (
    SNAP, next_on_detour, note_way, prefer, round_target, shift_to_place, waits_its_turn,
)
from pathfind.agents.crowd._posts cimport walks_back
from pathfind.agents.motion._arrival cimport distance_to_range, has_reached_goal, in_range, is_within, tolerance
from pathfind.agents.motion._following cimport (
    AT_GOAL, NO_WAY, UNDER_WAY, lock_map, progress_without_leg, within_limits,
)
from pathfind.agents.motion._routing cimport needs_check
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._plane cimport (
    along, capped, cross, distance, dot, minus, norm, point, rotation, same, times, turned, unit,
)
from pathfind.core._read cimport Point

cdef double LONGEST_SUBSTEP = 0.1, MOST_SUBSTEPS = 4096
# Among others, `facing` leans this much more to the preferred velocity than to the real one, stays put within
# the angle of this cosine, and turns by so many radians a second.
cdef double JOSTLED_BIAS = 2, JOSTLED_SLACK = 0.96, JOSTLED_TURN_RATE = 8
# One who turns slowly brakes with this share of its acceleration. The rest corrects its course, since it would have
# to turn right round after the least overshoot.
cdef double TURNING_BRAKES = 0.8
cdef double CROWDED_CORNER = 5  # radii from a corner, at which one in a crowd looks past it
cdef double ON_THE_SPOT = 1e-15  # a share of its speed that gives it a way to face, and takes it nowhere


cdef inline double braking_speed(Body body, double length, double dt) noexcept:
    """The highest speed from which the body can still stop within a distance."""
    cdef double braking = body.traits.acceleration * (1 if body.traits.turn_rate == INFINITY else TURNING_BRAKES)
    cdef double change = braking * dt
    if length <= change * dt:
        return length / dt
    # Speed falls in whole steps. The formula for smooth braking would overshoot, perhaps over a one-way edge.
    cdef double steps = floor(sqrt(0.25 + 2 * length / (change * dt)) - 0.5)
    return length / ((steps + 1) * dt) + change * steps / 2


cdef inline double braking_room(Body body, Point way, double length) noexcept:
    """What is left of a distance once its drift to the side is stopped, which takes from the same acceleration."""
    if body.avoidance.crowded or body.traits.acceleration == INFINITY:
        return length
    cdef double seconds = fabs(cross(body.motion.velocity, way)) / body.traits.acceleration
    return max(length - seconds * norm(body.motion.velocity), length / 4)


cdef inline bint would_lose_leg(Body body, Point aim, Point way, double speed, double dt) except -1:
    """Whether setting off askew would put a wall between it and its aim, as at the mouth of a gap that just fits."""
    cdef Point at = body.motion.position, drift = body.motion.velocity
    cdef double turn = body.traits.turn_rate * dt
    if body.avoidance.crowded and turn != INFINITY:
        return False
    if turn != INFINITY and distance(body.motion.facing, way) > 0.9 * min(turn, 1):
        drift = times(body.motion.facing, speed)
    elif not norm(drift) <= 2 * body.traits.acceleration * dt < INFINITY or fabs(cross(drift, way)) < 1e-12 * speed:
        return False
    return not body.map.can_move(along(at, drift, dt), aim, body.traits.footprint) and (
        body.map.can_move(at, aim, body.traits.footprint)
    )


cdef inline bint turns_alone(Body body) noexcept:
    """Whether it turns slowly, with nobody near. It then holds one aim: it could never face two that alternate."""
    return body.traits.turn_rate != INFINITY and not body.avoidance.crowded


cdef inline bint walks_freely(Body body) noexcept:
    return body.traits.acceleration == INFINITY and body.traits.turn_rate == INFINITY and not body.avoidance.crowded


cdef inline bint skids(Body body) noexcept:
    """Whether its own momentum holds it to a wall. It then makes for the very corner, and leaves from there."""
    return body.motion.on_wall and body.traits.acceleration != INFINITY and not body.avoidance.crowded


cdef inline Point along_wall(Body body, Point aim, double speed, double dt) noexcept:
    """Slide briskly until level with the aim, and no further, so as to slip into a gap that just fits."""
    cdef double aside = cross(body.motion.wall, minus(aim, body.motion.position))
    cdef double sideways = min(braking_speed(body, fabs(aside), dt), 0.95 * speed)
    cdef Point inwards = times(body.motion.wall, sqrt(speed * speed - sideways * sideways))
    return along(inwards, turned(body.motion.wall), sideways if aside > 0 else -sideways)


cdef int move_steered(Following following, list steered, double dt) except -1:
    """Move crowds and agents with limits on change, in substeps short enough for the crowd."""
    cdef HalfPlane planes[WALL_PLANES]
    cdef Body body
    cdef double steps = max(ceil(dt / LONGEST_SUBSTEP - 1e-9), following.crowd.substeps(dt))
    cdef double substep = dt / steps, began = following.routing.now
    cdef Point jostled_turn = rotation(JOSTLED_TURN_RATE * substep)
    cdef bint busy
    cdef int turn
    for turn in range(<int>min(steps, MOST_SUBSTEPS)):
        busy = False
        for body in steered:
            lock_map(following, body)
            if turn and body.order.kind != NO_ORDER and needs_check(body, following.routing.now):
                following.routing.check_way(body)
            busy |= body.order.kind != NO_ORDER or body.motion.force != NO_FORCE
            if body.motion.force == CROSSING:
                face_far_end(body, substep)
                cross_link(&body.motion, substep)
                stand(body)
                continue
            steer(following, body, substep)
            if not body.traits.group:
                take_step(
                    &body.motion, body.map, body.traits.footprint,
                    times(limited(body, body.avoidance.preferred, substep, 0), substep), planes, 0, substep,
                )
                busy |= not same(body.motion.velocity, point(0, 0))
        if following.crowd.bodies:
            busy |= following.crowd.step(following.lock, substep)
        for body in steered:
            review(following, body, jostled_turn, substep)
        following.routing.now += substep
        if not busy:
            break
    following.routing.now = began
    return 0


cdef inline void face_far_end(Body body, double dt) noexcept:
    cdef Point way = minus(body.motion.forced, body.motion.position)
    if norm(way) > 0:
        turn_towards(&body.motion, unit(way), body.traits.turn_rate * dt)


cdef inline int stand(Body body) noexcept:
    prefer(body, point(0, 0), body.motion.position)
    return 0


cdef inline Point end_of_way(Body body) noexcept:
    if body.corridor.source == ROUTE and has_failed(&body.corridor):
        return point_of(body.route, body.route.route.count - 1)
    return body.order.goal


cdef inline int steer(Following following, Body body, double dt) except -1:
    """Choose the velocity that a steered body would have if it were alone."""
    cdef Point aim, velocity
    if body.motion.force == PUSH or (body.order.kind == DRIVE and not body.traits.paused):
        if body.motion.force == PUSH:
            velocity = times(body.motion.forced, min(body.motion.forced_for / dt, 1))
        else:
            velocity = times(capped(body.order.velocity, body.order.own_speed), body.traits.speed_scale)
            velocity = times(velocity, 1 / following.ground_cost(body, unit(body.order.velocity)))
        velocity = within_limits(body, velocity, dt)
        prefer(body, velocity, along(body.motion.position, velocity, 1))
        return 0
    if gives_way(body.avoidance) and body.order.kind != NO_ORDER:
        note_way(body, end_of_way(body))  # its target may move meanwhile
    if body.order.speed == 0 or body.avoidance.manoeuvre == WAIT:
        return stand(body)
    if body.avoidance.manoeuvre != NO_MANOEUVRE:
        next_on_detour(body, &aim)
        if body.avoidance.manoeuvre == WAIT:
            return stand(body)
        if body.avoidance.manoeuvre != NO_MANOEUVRE:
            return head_for(following, body, aim, minus(aim, body.motion.position), INFINITY, dt)
    if body.order.kind != NO_ORDER:
        return follow_corridor(following, body, dt)
    if walks_back(body):
        aim = body.avoidance.post
        return head_for(following, body, aim, minus(aim, body.motion.position), INFINITY, dt)
    return stand(body)


cdef inline int follow_corridor(Following following, Body body, double dt) except -1:
    cdef Corridor* corridor = &body.corridor
    cdef double stride = body.order.speed * dt, room = INFINITY, length
    cdef double within = max(body.order.waypoint_radius, 2 * body.traits.radius + stride)
    cdef Point way, end
    note_way(body, end_of_way(body))
    if in_range(body):
        way = times(round_target(body), 4 * body.traits.radius)
        return head_for(following, body, along(body.motion.position, way, 1), way, INFINITY, dt)
    if corridor.source == NO_LEG or waits_its_turn(body):
        return stand(body)
    if corridor.source != STRAIGHT or body.order.kind == FOLLOW:
        if corridor.source == STRAIGHT and walks_freely(body):
            within = body.order.waypoint_radius  # nothing keeps it from the very point
        elif body.traits.acceleration != INFINITY:
            within += dot(body.motion.velocity, body.motion.velocity) / (2 * body.traits.acceleration)
        if body.avoidance.crowded and body.order.kind != FOLLOW and not corridor.at_link:
            within = max(within, CROWDED_CORNER * body.traits.radius)
            if dot(minus(body.motion.position, corridor.waypoint), minus(corridor.next, corridor.waypoint)) > 0:
                within = INFINITY  # the crowd has carried it past
        following.cut_corner(body, within)
        if corridor.source == NO_LEG or body.motion.force != NO_FORCE:
            return stand(body)
    end = corridor.waypoint
    if corridor.source == STRAIGHT and body.order.kind == NAVIGATE:
        shift_to_place(body, &end)
    way = minus(end, body.motion.position)
    length = norm(way)
    if length < stride and has_next_waypoint(body) and not (corridor.at_link or skids(body) or turns_alone(body)):
        way = along(way, capped(minus(corridor.next, corridor.waypoint), stride - length), 1)
    elif length > 0 and body.order.range > 0 and not has_next_stop(body):
        room = distance_to_range(body, times(way, 1 / length)) + 1e-3 * body.order.range
    return head_for(following, body, end, way, room, dt)


cdef inline int head_for(Following following, Body body, Point aim, Point way, double room, double dt) except -1:
    """Prefer to go by `way`, and to be able to stop at its end or within `room`."""
    cdef double length = norm(way), speed = body.order.speed
    if length == 0:
        return stand(body)
    way = times(way, 1 / length)
    if following.terrain_speed:
        speed /= following.ground_cost(body, way)
    speed = min(speed, braking_speed(body, braking_room(body, way, min(length, room)), dt))
    if would_lose_leg(body, aim, way, speed, dt):
        prefer(body, times(way, ON_THE_SPOT * speed), aim)
    elif body.motion.on_wall and dot(way, body.motion.wall) > 0 and not turns_alone(body) and not (
        skids(body) and body.map.can_move(
            body.motion.position, along(body.motion.position, way, min(length, body.order.speed * dt)),
            body.traits.footprint,
        )
    ):
        prefer(body, along_wall(body, aim, speed, dt), aim)
    else:
        prefer(body, times(way, speed), aim)
    return 0


cdef inline void face_way(Body body, Point jostled_turn) noexcept:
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
            turn_by(&body.motion, way, jostled_turn)


cdef inline double progress_made(Body body, double dt) noexcept:
    """How much nearer to its waypoint, or to that of its detour, the step took it."""
    cdef Point way = body.avoidance.aim if is_on_path(body.avoidance) else body.corridor.waypoint
    way = minus(way, body.motion.position)
    cdef double length = norm(way)
    return dot(body.motion.velocity, way) * dt / length if length > 0 else 0


cdef inline double snap(Body body) noexcept:
    """From how near it steps onto its waypoint. Jostled or skidding, it might never quite reach the mouth of a door."""
    if body.corridor.source != STRAIGHT and body.corridor.beyond > 0:
        return (SNAP if body.avoidance.crowded else 1e-4) * body.traits.radius + tolerance(body)
    return tolerance(body)


cdef inline bint is_on_waypoint(Body body, double dt) except -1:
    """One who has all but stopped a hair from its waypoint steps onto it, and does not turn round for that."""
    cdef Point at = body.motion.position, waypoint = body.corridor.waypoint
    return is_within(at, waypoint, snap(body)) or (
        turns_alone(body) and is_within(at, waypoint, min(0.01 * body.traits.radius, body.order.speed * dt))
        and norm(body.motion.velocity) <= min(body.traits.acceleration * dt, 0.1 * body.order.speed)
        and body.map.can_move(at, waypoint, body.traits.footprint)
    )


cdef inline int review(Following following, Body body, Point jostled_turn, double dt) except -1:
    """After a steered step: face the way it went, and see whether it has got anywhere."""
    cdef int progress = UNDER_WAY
    if body.motion.force == PUSH:
        note_displacement(&body.motion, norm(body.motion.velocity) * dt)
        spend_force(&body.motion, dt)
        if body.motion.force == NO_FORCE:
            set_velocity(&body.motion, point(0, 0))  # or it would coast on
            take_post(body.avoidance, body.motion.position)
        return 0
    if body.motion.force == CROSSING or body.traits.paused or (
        body.order.kind == NO_ORDER and same(body.avoidance.preferred, point(0, 0))
    ):
        return 0
    if body.traits.turn_rate == INFINITY:
        face_way(body, jostled_turn)
    if body.order.kind == NO_ORDER or body.order.kind == DRIVE:
        return 0
    lock_map(following, body)
    if body.corridor.source != NO_LEG:
        note_progress(&body.watchdog, progress_made(body, dt))
    if waits_its_turn(body):
        reset_watchdog(&body.watchdog)
    if gives_way(body.avoidance) and body.order.kind != CHASE:
        pass  # if it arrived in passing, it would stop in the other's way
    elif body.corridor.source != NO_LEG and not body.avoidance.settled and is_on_waypoint(body, dt):
        move_to(&body.motion, body.corridor.waypoint)
        progress = following.reach_waypoint(body)
    elif has_reached_goal(body):
        progress = following.pass_stop(body) if has_next_stop(body) else AT_GOAL
    elif has_failed(&body.corridor) and (body.avoidance.settled or waits_its_turn(body)):
        progress = NO_WAY
    elif body.corridor.source == NO_LEG:
        progress = progress_without_leg(body)
    elif body.motion.on_wall:
        hurry(&body.replanning, CERTAIN)
    return following.conclude(body, progress, dt)
