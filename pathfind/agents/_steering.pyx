"""Moves the agents who may leave their line: those in a crowd, and those with an acceleration limit."""

from libc.math cimport INFINITY, ceil, fabs, sqrt

from pathfind.agents._body cimport DRIVE, FIELD, FOLLOW, NO_LEG, REST, ROUTE, STRAIGHT, Body
from pathfind.agents._crowd cimport WALL_FENCES, take_step
from pathfind.agents._fence cimport Fence
from pathfind.agents._legs cimport (
    BALKED, THERE, UNDER_WAY, attend, distance_to_range, face_and_drive, has_next_stop, has_next_waypoint,
    in_range,
)
from pathfind.agents._mover cimport Mover
from pathfind.agents._pilot cimport has_news
from pathfind.core._plane cimport (
    along, capped, cross, distance as gap, dot, minus, norm, point, same, squared_distance as squared_gap,
    times, turned,
)
from pathfind.core._read cimport Point

cdef double LONGEST_SUBSTEP = 0.1, MOST_SUBSTEPS = 4096
cdef double PATIENCE = 10  # seconds stuck at a wall, or at one who cannot move
cdef double CALM = 1  # seconds before one who was shoved walks back
cdef int TRIES = 3  # at walking back


cdef inline double braking_pace(Body* body, double distance, double dt) noexcept:
    """The highest speed from which the body can still stop within a distance."""
    cdef double half_change = body.acceleration * dt / 2
    if body.acceleration == INFINITY:
        return distance / dt
    cdef double squared = 2 * body.acceleration * distance + half_change * half_change
    return min(distance / dt, sqrt(squared) - half_change)


cdef inline Point outwards(Point inward, Point onward) noexcept:
    """Away from the corner that two legs bend round, and longer the sharper the bend."""
    if norm(inward) == 0 or norm(onward) == 0:
        return point(0, 0)
    return minus(times(inward, 1 / norm(inward)), times(onward, 1 / norm(onward)))


cdef inline bint skids(Body* body) noexcept:
    """Whether its own momentum holds it to a wall. It then makes for the very corner, and leaves from there."""
    return body.scraped and body.acceleration != INFINITY and not body.crowded


cdef inline Point along_wall(Body* body, double dt) noexcept:
    """Slide briskly until level with the aim, and no further, so as to slip into a gap that just fits."""
    cdef double aside = cross(body.wall, minus(body.aim, body.position)), pace = norm(body.want)
    cdef double sideways = min(braking_pace(body, fabs(aside), dt), 0.95 * pace)
    cdef Point inwards = times(body.wall, sqrt(pace * pace - sideways * sideways))
    return along(inwards, turned(body.wall), sideways if aside > 0 else -sideways)


cdef int move_steered(Legs legs, Crowd crowd, list steered, double dt) except -1:
    """Move crowds and accelerating agents, in substeps short enough that nobody skips a neighbour."""
    cdef Fence fences[WALL_FENCES]
    cdef Mover mover
    cdef double steps = dt / LONGEST_SUBSTEP, substep, began = legs.pilot.now
    cdef bint moved
    cdef int turn
    for mover in legs.crowded:
        if mover.body.errand != REST:
            steps = max(steps, mover.body.pace * dt / mover.body.radius)
    steps = max(ceil(steps - 1e-9), 1)
    substep = dt / steps
    for turn in range(<int>min(steps, MOST_SUBSTEPS)):
        moved = False
        for mover in steered:
            attend(legs, mover)
            if turn and mover.body.errand != REST:
                if legs.pilot.now >= mover.body.next_look and has_news(mover):
                    legs.pilot.look(mover)
            choose_want(legs, mover, substep)
            moved |= mover.body.errand != REST or mover.body.astray
            if not mover.body.group:
                take_step(&mover.body, mover.ground, times(mover.body.want, substep), fences, 0, substep)
                moved |= not same(mover.body.velocity, point(0, 0))
        if legs.crowded:
            moved |= crowd.step(legs.crowded, legs.lease, substep)
        for mover in steered:
            review(legs, mover, substep)
        legs.pilot.now += substep
        if not moved:
            break
    legs.pilot.now = began
    return 0


cdef inline int choose_want(Legs legs, Mover mover, double dt) except -1:
    """The velocity that a steered mover would have if it were alone."""
    cdef Body* body = &mover.body
    cdef double near = max(body.waypoint_radius, 2 * body.radius + body.pace * dt), length, room
    cdef Point way, ahead
    body.want = point(0, 0)
    if body.errand == REST:
        if body.astray or body.rank != INFINITY:
            return_to_post(mover, dt)
        else:
            body.post = body.position
        return 0
    if body.errand == DRIVE:  # an aim this near leaves the swerving to the player
        body.want = face_and_drive(body, dt)
        body.goal = body.aim = along(body.position, body.want, dt)
        return 0
    if body.leg == NO_LEG or in_range(mover):
        return 0
    if body.acceleration != INFINITY:
        near += dot(body.velocity, body.velocity) / (2 * body.acceleration)
    if body.leg != STRAIGHT or body.errand == FOLLOW:
        legs.cut_corner(mover, near)
    way = minus(body.aim, body.position)
    length = norm(way)
    if length < body.pace * dt and has_next_waypoint(mover) and not (body.leaps or skids(body)):
        way = along(way, capped(minus(body.onward, body.aim), body.pace * dt - length), 1)
    elif body.crowded and (body.leg == ROUTE or body.leg == FIELD) and not body.leaps:
        # In company it takes corners wide, which leaves room for another abreast.
        way = along(way, outwards(way, minus(body.onward, body.aim)), min(2 * body.radius, 0.5 * length))
    room = length = norm(way)
    if length > 0 and body.leg != NO_LEG:
        way = times(way, 1 / length)
        if body.range > 0 and not has_next_stop(mover):
            room = min(length, distance_to_range(body, way) + 1e-3 * body.range)
        body.want = times(way, min(body.pace, braking_pace(body, room, dt)))
        if body.scraped and dot(way, body.wall) > 0:
            ahead = along(body.position, way, min(length, body.pace * dt))
            if not (skids(body) and mover.ground.clear(body.position, ahead, body.radius)):
                body.want = along_wall(body, dt)
    return 0


cdef int return_to_post(Mover mover, double dt) except -1:
    cdef Body* body = &mover.body
    if not body.astray:
        body.astray, body.tries = True, TRIES
    body.calm_for = 0 if body.rank != INFINITY else body.calm_for + dt
    if body.calm_for < CALM:
        body.stuck = 0
    elif body.stuck * body.pace > 2 * body.radius:
        body.calm_for, body.tries = 0, body.tries - 1
        body.astray = body.tries > 0
    elif (
        gap(body.position, body.post) < 1e-6 * body.radius
        or not mover.ground.clear(body.position, body.post, body.radius)
    ):
        body.astray = False
    else:
        body.aim = body.post
        body.want = capped(times(minus(body.post, body.position), 1 / dt), body.pace)
    return 0


cdef inline int review(Legs legs, Mover mover, double dt) except -1:
    """After a steered step: face the way it went, and see whether it has got anywhere."""
    cdef Body* body = &mover.body
    cdef double pace = norm(body.velocity), near
    cdef int progress = UNDER_WAY
    if body.errand == DRIVE:
        return 0
    if pace > 0.2 * body.pace:
        body.facing = times(body.velocity, 1 / pace)
    if body.errand == REST:
        return 0
    attend(legs, mover)
    near = 1e-6 * (body.radius or mover.ground.unit)
    if body.hemmed and has_next_stop(mover):
        legs.pass_stop(mover)
    elif body.hemmed or in_range(mover):
        progress = THERE
    elif body.leg == NO_LEG:
        progress = legs.standstill(body)
    elif squared_gap(body.position, body.aim) < near * near:
        body.position = body.aim
        progress = legs.turn(mover)
    elif body.balked > PATIENCE * (1 + min(body.era, 5)):  # a jam of two files takes long to clear
        progress = BALKED
    elif body.scraped:
        body.doubtful = True
        if pace == 0 and not body.crowded:
            body.balked += dt
    elif not body.group:
        body.balked = 0
    return legs.conclude(mover, progress)
