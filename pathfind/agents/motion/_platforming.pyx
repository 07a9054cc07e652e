"""Moves bodies under gravity along their runs, arcs and climbs, carrying leftover time from one to the next."""

from libc.math cimport fabs

from pathfind.agents.body._body cimport Body, has_next_stop
from pathfind.agents.body._corridor cimport NO_LEG, ROUTE, STRAIGHT, drop_leg, go_by_link, has_failed
from pathfind.agents.body._gait cimport GaitState
from pathfind.agents.body._motion cimport (
    CROSSING, NO_FORCE, PUSH, apply_force, cross_link, face, set_velocity, spend_force,
)
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.body._replanning cimport NOW, check_is_due, hurry, invalidate, replan_now
from pathfind.agents.body._watchdog cimport note_progress
from pathfind.agents.maps._platform_map cimport PlatformMap
from pathfind.agents.motion._arrival cimport distance_to_range, has_reached_goal, in_range
from pathfind.agents.motion._following cimport AT_GOAL, STUCK, UNDER_WAY, lock_map, progress_without_leg
from pathfind.agents.motion._footing cimport controls_lead_there, gait_of, put_body, recover, set_move
from pathfind.agents.motion._platform_routing cimport PlatformRouting
from pathfind.core._plane cimport along, distance, minus, point, same, times
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._move cimport CLIMB, LINK, NO_MOVE, RUN, is_flight
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._mover cimport FLYING, HANGING, STANDING, fits, fly, has_floor, slide, take_off
from pathfind.platformer._physics cimport ROUNDING, Physics, centre_of, feet_of
from pathfind.platformer._tiles cimport FLOOR

cdef int MOST_MISSES = 3  # of one landing, before the order counts as stuck
cdef int MOST_MOVES = 10_000  # in one tick


cdef int move_under_gravity(Following following, list bodies, double dt) except -1:
    cdef Body body
    for body in bodies:
        lock_map(following, body)
        move_body(following, body, (<PlatformMap>body.map).graph, dt)
    return 0


cdef inline int move_body(Following following, Body body, MoveGraph graph, double dt) except -1:
    cdef GaitState* gait = gait_of(body)
    cdef Point start = body.motion.position
    cdef double left = dt
    cdef int progress
    cdef bint controlled = gait.controlled
    gait.controlled = False
    gait.held, gait.holding = gait.holding, False
    gait.before, gait.dt, gait.acted, gait.stretch_before = gait.mover, dt, False, -1
    if body.order.kind != NO_ORDER:
        track_goal(body, gait, dt)
    elif gait.mover.stance != FLYING and body.motion.force == NO_FORCE:
        set_move(gait, NULL)
        set_velocity(&body.motion, point(0, 0))
        return 0
    if body.motion.force == PUSH:
        left -= be_pushed(body, graph, gait, dt)
    progress = go_on(following, body, graph, gait, left)
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    if body.order.kind == NO_ORDER or body.traits.paused:
        return 0
    if body.corridor.source != NO_LEG:
        note_progress(
            &body.watchdog,
            distance(start, body.corridor.waypoint) - distance(body.motion.position, body.corridor.waypoint),
        )
    if progress == AT_GOAL and controlled and not controls_lead_there(body, graph, gait):
        progress = UNDER_WAY
    if gait.misses >= MOST_MISSES:
        progress, gait.misses = STUCK, 0
    return following.conclude(body, progress, dt)


cdef inline void track_goal(Body body, GaitState* gait, double dt) noexcept:
    cdef Point step = minus(body.order.goal, gait.goal_centre)
    gait.goal_still = gait.goal_still + dt if same(step, point(0, 0)) else 0
    gait.goal_centre, gait.goal_velocity = body.order.goal, times(step, 1 / dt)


cdef double be_pushed(Body body, MoveGraph graph, GaitState* gait, double dt) except -1:
    """The upward part of a push is a kick, on which gravity then works. Returns the seconds that it lasted."""
    cdef const Physics* physics = &graph.physics
    cdef Point velocity = body.motion.forced
    cdef double drift = velocity.x / physics.cell_size, left, spent
    if not fits(graph.tiles, physics, gait.mover.feet):
        return spend_force(&body.motion, dt)
    if velocity.y or gait.mover.stance == HANGING:
        gait.mover.stance = FLYING
        gait.mover.speed = min(physics.down * velocity.y / physics.cell_size, physics.max_fall)
        apply_force(&body.motion, PUSH, point(velocity.x, 0), body.motion.forced_for)
    set_move(gait, NULL)
    left = spent = spend_force(&body.motion, dt)
    while left > 0:
        if gait.mover.stance == FLYING:
            left -= fly(graph.tiles, physics, &gait.mover, NULL, drift, left, NULL)
        elif drift:
            left -= slide(graph.tiles, physics, &gait.mover, gait.mover.feet.x + drift * left) / fabs(drift)
            left *= gait.mover.stance == FLYING
        else:
            break
    if body.motion.force == NO_FORCE and gait.mover.stance == FLYING:
        recover(graph, gait)
    put_body(body, graph, gait)
    return spent


cdef inline int go_on(Following following, Body body, MoveGraph graph, GaitState* gait, double left) except -1:
    """Use up the tick. The buttons are those of the move that it starts with."""
    cdef const Physics* physics = &graph.physics
    cdef double dt = gait.dt
    cdef int progress = UNDER_WAY, idle_turns = 0
    cdef bint landing = False
    for _ in range(MOST_MOVES):
        if body.motion.force == CROSSING:
            left = cross_link(&body.motion, left)
            gait.mover.feet, gait.centre = feet_of(physics, body.motion.position), body.motion.position
            if body.motion.force == NO_FORCE:
                come_to_rest(body, graph, gait, gait.move.end)
        if body.motion.force != NO_FORCE:
            return UNDER_WAY
        if gait.mover.stance != FLYING:
            if body.order.kind == NO_ORDER or body.traits.paused or body.corridor.source == NO_LEG:
                set_move(gait, NULL)
                if body.order.kind == NO_ORDER or body.traits.paused:
                    return UNDER_WAY
            if in_range(body):
                set_move(gait, NULL)
                return AT_GOAL
            if gait.move.kind == NO_MOVE and not (<PlatformRouting>following.routing).choose_move(body, gait):
                idle_turns += 1
                progress = end_way(following, body)
                if progress != UNDER_WAY or idle_turns > 2:
                    return progress
                continue
            if body.order.speed == 0:
                return UNDER_WAY
        if left <= 0:
            break
        # Taking hold of a ladder needs a frame in a game's physics, and so does landing.
        if left == dt and not landing:
            gait.before, gait.stretch_before, gait.acted, gait.speed = gait.mover, -1, True, body.order.speed
        landing |= gait.mover.stance == FLYING or gait.move.kind == CLIMB
        idle_turns = 0
        left -= advance(following, body, graph, gait, left)
    return AT_GOAL if body.order.kind != NO_ORDER and in_range(body) else UNDER_WAY


cdef inline double advance(Following following, Body body, MoveGraph graph, GaitState* gait, double dt) except -1:
    """Go on with the present move, and return the seconds spent."""
    cdef const Physics* physics = &graph.physics
    cdef double x = gait.mover.feet.x
    if gait.move.kind == LINK:
        go_by_link(&body.corridor, body.motion.position, centre_of(physics, gait.move.end))
        following.take_link(body)
        replan_now(&body.replanning)
        if body.motion.force == NO_FORCE:
            come_to_rest(body, graph, gait, gait.move.end)
        return 0
    if is_flight(gait.move.kind) or gait.mover.stance == FLYING:
        if gait.mover.stance != FLYING:
            take_off(physics, &gait.mover, &gait.move)
        dt = fly(graph.tiles, physics, &gait.mover, &gait.move if is_flight(gait.move.kind) else NULL, 0, dt, NULL)
        if gait.mover.stance != FLYING:
            set_move(gait, NULL)
        put_body(body, graph, gait)
    else:
        dt = go_on_foot(body, graph, gait, dt)
    if fabs(gait.mover.feet.x - x) > ROUNDING:
        face(&body.motion, point(1 if gait.mover.feet.x > x else -1, 0))
    return dt


cdef inline double go_on_foot(Body body, MoveGraph graph, GaitState* gait, double dt) except -1:
    cdef const Physics* physics = &graph.physics
    cdef Point way = minus(gait.move.end, gait.mover.feet)
    cdef double length = distance(gait.move.end, gait.mover.feet), edge
    cdef double share = 1 if gait.move.kind == RUN else physics.climb / physics.run
    cdef double speed = share * body.order.speed / physics.cell_size, stride = speed * dt
    if length > 0:
        way = times(way, 1 / length)
        if body.order.range > 0 and not has_next_stop(body):
            edge = distance_to_range(body, point(way.x, physics.down * way.y)) / physics.cell_size
            if ROUNDING < edge < min(stride, length):
                stride, dt = edge, edge / speed
    if stride >= length:
        come_to_rest(body, graph, gait, gait.move.end)
        return length / speed
    gait.mover.feet = along(gait.mover.feet, way, stride)
    if gait.move.kind != RUN:
        gait.mover.stance = HANGING
    put_body(body, graph, gait)
    return dt


cdef void come_to_rest(Body body, MoveGraph graph, GaitState* gait, Point feet) noexcept:
    cdef int y = floor_of(feet.y + ROUNDING)
    cdef bint stands = feet.y <= y + ROUNDING and has_floor(graph.tiles, &graph.physics, feet.x, y, FLOOR)
    gait.mover.feet, gait.mover.stance = feet, STANDING if stands else HANGING
    set_move(gait, NULL)
    put_body(body, graph, gait)


cdef int end_way(Following following, Body body) except -1:
    """It has no move to make. Say how the order stands, or look for more of a way."""
    if body.corridor.source == NO_LEG or (body.corridor.source == ROUTE and has_failed(&body.corridor)):
        return progress_without_leg(body)
    if body.corridor.source != STRAIGHT:
        invalidate(&body.replanning)
        hurry(&body.replanning, NOW)
        drop_leg(&body.corridor, False)
    elif has_reached_goal(body):
        return following.pass_stop(body) if has_next_stop(body) else AT_GOAL
    if check_is_due(&body.replanning, following.routing.now) or not same(body.corridor.goal, body.order.goal):
        following.routing.check_way(body)
    return UNDER_WAY
