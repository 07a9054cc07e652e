"""Reads a body's stance from where the game has put it, and finds a landing for one that is off its plan."""

from libc.math cimport INFINITY, fabs

from pathfind.agents.body._body cimport teleport_distance
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._gait cimport Gait, watch_goal
from pathfind.agents.body._motion cimport CROSSING, move_to, take_displacement
from pathfind.agents.maps._platform_map cimport PlatformMap
from pathfind.agents.motion._arrival cimport in_range_from
from pathfind.core._plane cimport distance, same
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._move cimport FALL, RUN
from pathfind.platformer._mover cimport (
    HANGING, STANDING, Buttons, Mover, buttons_for, can_take_off, fits, fly, fly_on, has_floor, has_ladder,
    is_sidestepping,
)
from pathfind.platformer._physics cimport ROUNDING, Physics, centre_of, clamp, feet_of
from pathfind.platformer._route cimport PlatformRoute
from pathfind.platformer._search cimport are_joined, best_landing, locate_goal
from pathfind.platformer._surfaces cimport Place, Spot, is_on_ladder, locate, locate_landing, middle_of, spot_at
from pathfind.platformer._tiles cimport FLOOR, SOLID

# In cells. Engines leave a body that rests a little above the floor, or a little inside it.
cdef double HOVER = 0.03, SINK = 0.1, LEVEL = 1e-3
cdef double AT_START = 0.15  # one who is still this near to the start of a flight has not yet left


cdef Point origin_of(MoveGraph graph, const GaitState* gait) noexcept:
    """Where its next route starts. One who catches a ladder goes on by it, even if a floor is near."""
    cdef Point feet = gait.move.end if is_in_flight(gait) else gait.mover.feet
    cdef bint hangs = gait.move.steering.grabs if is_in_flight(gait) else gait.mover.stance == HANGING
    cdef Place place
    if not hangs:
        return feet
    return place.at if locate_landing(graph.surfaces, feet, &place) else rung_in_reach(graph, feet)


cdef Point rung_in_reach(MoveGraph graph, Point feet) noexcept:
    """For one who hangs where no route goes: a spot in a ladder's cell that it holds, or else where it is."""
    cdef double middle = middle_of(feet.x)
    cdef int y
    if fits(graph.tiles, &graph.physics, Point(middle, feet.y)):
        for y in range(floor_of(feet.y - ROUNDING) + 1, floor_of(feet.y - graph.physics.height), -1):
            if spot_at(graph.surfaces, middle, y) != NULL and is_on_ladder(graph.tiles, middle, y - 1):
                return Point(middle, y)
    return feet


cdef void put_body(Body body, MoveGraph graph, GaitState* gait) noexcept:
    gait.centre = centre_of(&graph.physics, gait.mover.feet)
    gait.origin_centre = gait.centre
    if gait.mover.stance != STANDING:
        gait.origin_centre = centre_of(&graph.physics, origin_of(graph, gait))
    move_to(&body.motion, gait.centre)


cdef int recover(MoveGraph graph, GaitState* gait) except -1:
    """Steer for where it was going, or the nearest landing to that. With none in reach it just falls."""
    cdef Move move
    cdef Point wanted = gait.move.end if is_flight(gait.move.kind) else gait.mover.feet
    gait.mover.jumps, gait.mover.flown = 0, 0
    set_move(gait, &move if best_landing(graph, gait.mover.feet, gait.mover.speed, wanted, &move) else NULL)
    return 0


cdef int find_footing(Body body) except -1:
    cdef MoveGraph graph = (<PlatformMap>body.map).graph
    cdef const Physics* physics = &graph.physics
    if body.gait is None:
        body.gait = Gait()
        watch_goal(&body.gait.state, body.order.goal)
    cdef GaitState* gait = &body.gait.state
    cdef Point feet = feet_of(physics, body.motion.position)
    cdef bint is_new = gait.map_version < 0, edited = gait.map_version != body.map.version
    take_displacement(&body.motion)
    if body.motion.force == CROSSING:
        return 0
    gait.map_version = body.map.version
    if is_new or distance(gait.centre, body.motion.position) > teleport_distance(body):
        gait.move.kind = NO_MOVE
        gait.mover = Mover(feet, is_new * physics.down * body.motion.velocity.y / physics.cell_size, FLYING, 0, 0)
        if gait.mover.speed >= 0 and not stands(graph, &gait.mover) and has_ladder(graph.tiles, physics, feet):
            gait.mover = Mover(Point(middle_of(feet.x), feet.y), 0, HANGING, 0, 0)
        edited = True
    elif not same(gait.centre, body.motion.position):
        observe(graph, gait, feet)
    if edited or not fits(graph.tiles, physics, gait.mover.feet):
        check_support(graph, gait)
    if fits(graph.tiles, physics, gait.mover.feet):
        put_body(body, graph, gait)
    else:
        gait.centre = gait.origin_centre = body.motion.position
    return 0


cdef bint stands(MoveGraph graph, Mover* mover) noexcept:
    """If its feet are at a floor, put them exactly on it."""
    if not (0 < mover.feet.x < graph.tiles.width and 0 < mover.feet.y < graph.tiles.height + SINK):
        return False
    cdef int y = floor_of(mover.feet.y + 0.5)
    cdef double depth = mover.feet.y - y
    cdef int floors = FLOOR if depth <= LEVEL else SOLID
    if -HOVER <= depth <= SINK and has_floor(graph.tiles, &graph.physics, mover.feet.x, y, floors):
        mover[0] = Mover(Point(mover.feet.x, y), 0, STANDING, 0, 0)
        return True
    return False


cdef inline bint is_below_top(MoveGraph graph, Point feet) noexcept:
    """Whether a climb has a little left. However little, the side of a ledge would stop the run that follows."""
    return feet.y > floor_of(feet.y + 0.5) + ROUNDING and has_ladder(graph.tiles, &graph.physics, feet)


cdef void hang(MoveGraph graph, Mover* mover) noexcept:
    """If it is all but at a ladder's middle, or level with one of its spots, put it exactly there."""
    cdef double middle = middle_of(mover.feet.x), x = mover.feet.x, y = mover.feet.y
    cdef const Spot* spot = spot_at(graph.surfaces, middle, floor_of(y + 0.5))
    if spot != NULL and spot.hangs and is_level_with(&graph.physics, y, floor_of(y + 0.5)):
        y = floor_of(y + 0.5)
    mover[0] = Mover(Point(middle if fabs(x - middle) <= IN_PLACE else x, y), 0, HANGING, 0, 0)


cdef inline const Move* last_move(const GaitState* gait) noexcept:
    """The one that the last tick began with."""
    return &gait.move_before if gait.stretch_before >= 0 else &gait.move


cdef Buttons last_buttons(const Physics* physics, const GaitState* gait) noexcept:
    if not gait.acted:
        return Buttons(0, 0, False, False)
    cdef const Move* move = last_move(gait)
    cdef Buttons buttons = buttons_for(physics, &gait.before, move, gait.dt)
    cdef double share = min(gait.speed / (physics.run * physics.cell_size), 1)
    if not is_flight(move.kind):
        buttons.run, buttons.climb = clamp(buttons.run, -share, share), clamp(buttons.climb, -share, share)
    elif gait.held and gait.before.speed >= 0:  # a jump needs a new press
        buttons.run *= gait.before.stance == FLYING
        buttons.jump = False
    return buttons


cdef double after_landing(Body body, const GaitState* gait) except? -1:
    """The x that it runs to after the last tick's move, or else that move's end."""
    cdef int stretch = gait.stretch_before if gait.stretch_before >= 0 else gait.stretch
    cdef Point end = last_move(gait).end
    cdef const Move* run
    if body.corridor.source == STRAIGHT and gait.aim.y == end.y:
        return gait.aim.x
    if isinstance(body.route, PlatformRoute) and 0 <= stretch < (<PlatformRoute>body.route).stretch_count:
        run = &(<PlatformRoute>body.route).stretches[stretch].move
        if run.kind == RUN and same(run.start, end):
            return run.end.x
    # An order that ended in the tick has left no route.
    return gait.mover.feet.x if gait.mover.stance == STANDING and gait.mover.feet.y == end.y else end.x


cdef bint is_held_past_edge(MoveGraph graph, const Mover* mover, const Move* move) noexcept:
    """One who has climbed to a floor keeps its hold, so it must let go to fall off that floor beside the ladder."""
    return (
        move.kind == FALL and fabs(mover.feet.y - move.start.y) <= IN_PLACE
        and has_ladder(graph.tiles, &graph.physics, mover.feet)
        and not has_floor(graph.tiles, &graph.physics, mover.feet.x, floor_of(move.start.y + 0.5), FLOOR)
    )


def buttons_of(Body body not None):
    if body.gait is None or not isinstance(body.map, PlatformMap):
        return 0.0, False, 0.0, False
    body.gait.state.controlled = True
    if not body.gait.state.acted:
        return 0.0, False, 0.0, False
    cdef MoveGraph graph = (<PlatformMap>body.map).graph
    cdef const GaitState* gait = &body.gait.state
    cdef Buttons buttons = last_buttons(&graph.physics, gait)
    fly_on(graph.surfaces, &gait.before, last_move(gait), after_landing(body, gait), gait.dt, &buttons)
    buttons.drop |= is_held_past_edge(graph, &gait.before, last_move(gait))
    return buttons.run, buttons.jump, buttons.climb, buttons.drop


cdef bint controls_lead_there(Body body, MoveGraph graph, const GaitState* gait) except -1:
    """Whether a game's physics is sure to bear out an arrival in this tick.

    It makes only the move that the tick began with, and its arcs are not quite the exact ones.
    """
    cdef const Physics* physics = &graph.physics
    cdef Buttons buttons = last_buttons(physics, gait)
    cdef Point feet = gait.before.feet
    if gait.before.stance == FLYING or (gait.acted and is_flight(last_move(gait).kind)):
        return not buttons.jump and in_range_from(body, centre_of(physics, feet))
    feet = Point(feet.x + buttons.run * physics.run * gait.dt, feet.y - buttons.climb * physics.climb * gait.dt)
    return distance(feet, gait.mover.feet) <= IN_PLACE or in_range_from(body, centre_of(physics, feet))


cdef int observe(MoveGraph graph, GaitState* gait, Point feet) except -1:
    """The game's physics has made the last tick's step, so what was worked out for that tick is undone."""
    cdef const Mover* before = &gait.before
    cdef Mover* mover = &gait.mover
    cdef double speed = (feet.y - before.feet.y) / gait.dt if gait.dt > 0 else 0
    cdef Buttons buttons = last_buttons(&graph.physics, gait)
    # While it rises, the button is either held for a variable jump, or pressed for another.
    cdef bint jumped = buttons.jump and (speed < 0 if before.speed >= 0 else not graph.physics.variable_jump)
    cdef bint flew = jumped or before.stance == FLYING
    cdef int jumps = jumped + (before.jumps if before.stance == FLYING else 0)
    gait.holding = buttons.jump
    if gait.stretch_before >= 0:
        gait.move, gait.stretch = gait.move_before, gait.stretch_before
    mover[0] = Mover(feet, min(speed, graph.physics.max_fall), FLYING, jumps, INFINITY)
    if is_sidestepping(mover, &gait.move) and gait.acted and not buttons.jump:
        if has_ladder(graph.tiles, &graph.physics, feet) and middle_of(feet.x) == gait.move.start.x:
            mover.speed = 0
            return 0
    # Only a body that has slowed has landed. One that just reaches a floor may not be able to jump yet.
    # An engine that pushes it out of the floor may even lift it a little.
    if not flew or (not jumped and speed <= before.speed - 1e-6 * fabs(before.speed)):
        if not (buttons.climb > 0 and speed < 0 and is_below_top(graph, feet)):
            stands(graph, mover)
    if mover.stance == FLYING and (buttons.climb or before.stance == HANGING):
        if not (jumped or buttons.drop) and has_ladder(graph.tiles, &graph.physics, feet):
            hang(graph, mover)
    if mover.stance == FLYING:
        if not is_flight(gait.move.kind):
            recover(graph, gait)
        elif was_knocked(&graph.physics, gait, buttons.run, jumped):
            check_support(graph, gait)
    elif not is_flight(gait.move.kind) or is_over(&gait.move, mover, flew):
        if flew and is_flight(gait.move.kind):
            count_misses(graph, gait)
        set_move(gait, NULL)
    return 0


cdef inline bint is_over(const Move* flight, const Mover* resting, bint flew) noexcept:
    """Or else it has yet to take off. A hop from a ladder to a ledge may end very near to its start."""
    cdef double gone = distance(resting.feet, flight.start)
    return gone > AT_START or (flew and (resting.stance == HANGING or distance(resting.feet, flight.end) < gone))


cdef inline bint was_knocked(const Physics* physics, const GaitState* gait, double run, bint jumped) noexcept:
    """Whether the game has moved it up or sideways in a way that its controls could not."""
    cdef double step = gait.mover.feet.x - gait.before.feet.x
    return (
        not jumped and (min(gait.before.speed, 0) - gait.mover.speed) * gait.dt > IN_PLACE
        or fabs(step) > (0 if step * run < 0 else physics.run * gait.dt) + IN_PLACE
    )


cdef void count_misses(MoveGraph graph, GaitState* gait) noexcept:
    cdef bint again = distance(gait.missed, gait.move.start) < 1
    if not has_landed_well(graph, gait):
        gait.misses, gait.missed = gait.misses + 1 if again else 1, gait.move.start
    elif again:
        gait.misses = 0


cdef bint has_landed_well(MoveGraph graph, const GaitState* gait) noexcept:
    cdef Place here, wanted
    if gait.move.steering.grabs and gait.mover.stance == HANGING:
        return middle_of(gait.mover.feet.x) == middle_of(gait.move.end.x)
    return (
        locate_goal(graph, gait.mover.feet, &here) and locate(graph.surfaces, gait.move.end, &wanted)
        and are_joined(graph, &here, &wanted)
    )


cdef int check_support(MoveGraph graph, GaitState* gait) except -1:
    """One who is in a wall comes out if there is room near, and otherwise stays there."""
    cdef const Physics* physics = &graph.physics
    cdef Mover* mover = &gait.mover
    cdef Mover ahead = mover[0]
    cdef Place place
    cdef double x, half = physics.half_width
    drop_ground_move(gait)
    if not fits(graph.tiles, physics, mover.feet):
        x = clamp(mover.feet.x, 0, graph.tiles.width)
        for x in (floor_of(x + half) - half, floor_of(x - half) + 1 + half):
            if fabs(x - mover.feet.x) <= SINK and fits(graph.tiles, physics, Point(x, mover.feet.y)):
                mover.feet.x = x
                return check_support(graph, gait)
        mover.stance, mover.speed = HANGING, 0
        set_move(gait, NULL)
        if not locate_goal(graph, mover.feet, &place):
            return 0
        mover.feet = place.at
    if mover.stance == FLYING:
        if is_flight(gait.move.kind) and can_take_off(graph.tiles, physics, mover, &gait.move):
            fly(graph.tiles, physics, &ahead, &gait.move, 0, INFINITY, NULL)
            if distance(ahead.feet, gait.move.end) < AT_START and locate_landing(graph.surfaces, gait.move.end, &place):
                return 0
    elif fabs(mover.feet.y - floor_of(mover.feet.y + 0.5)) <= ROUNDING and stands(graph, mover):
        return 0
    elif mover.stance == HANGING and has_ladder(graph.tiles, physics, mover.feet):
        return 0
    mover.stance = FLYING
    return recover(graph, gait)
