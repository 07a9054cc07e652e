"""Moves a body from one event to the next, so that its arc is the same however time is cut up."""

from libc.math cimport INFINITY, ceil

from pathfind.core._path cimport route_add_point
from pathfind.core._plane cimport along, minus
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._branch cimport GRABS_RISING, drops_through
from pathfind.platformer._move cimport CLIMB, DROP, JUMP, RUN, heading, is_flight, take_off_point
from pathfind.platformer._physics cimport CLEARANCE, ROUNDING, centre_of, clamp, fall_depth, fall_time, rise_time
from pathfind.platformer._surfaces cimport Place, locate
from pathfind.platformer._tiles cimport BARRIER, FLOOR, LADDER, PLATFORM, SOLID, cells_in

cdef double IN_LINE = 0.02  # a game's physics may round; this near to a ladder or a ledge counts as at it


cdef inline int cells_across(Tiles tiles, const Physics* physics, double x, int top, int bottom) noexcept:
    cdef double half = physics.half_width - ROUNDING
    return cells_in(tiles, floor_of(x - half), top, floor_of(x + half), bottom)


cdef bint fits(Tiles tiles, const Physics* physics, Point feet) noexcept:
    if not (0 < feet.x < tiles.width and 0 < feet.y <= tiles.height + ROUNDING):
        return False
    cdef int top = floor_of(feet.y - physics.height + ROUNDING)
    return not cells_across(tiles, physics, feet.x, top, floor_of(feet.y - ROUNDING)) & SOLID


cdef bint has_floor(Tiles tiles, const Physics* physics, double x, int y, int floors) noexcept:
    return cells_across(tiles, physics, x, y, y) & floors != 0


cdef bint has_ladder(Tiles tiles, const Physics* physics, Point feet) noexcept:
    cdef int x = floor_of(feet.x)
    return cells_in(tiles, x, floor_of(feet.y - physics.height), x, floor_of(feet.y - ROUNDING)) & LADDER != 0


cdef inline double as_far_as(Tiles tiles, double half, double x, double to, int top, int bottom) noexcept:
    """Where a body that goes sideways through these rows is stopped."""
    cdef int column
    to = clamp(to, 0, tiles.width)
    if to > x:
        for column in range(floor_of(x + half - ROUNDING) + 1, floor_of(to + half) + 1):
            if cells_in(tiles, column, top, column, bottom) & SOLID:
                return max(column - half, x)
    elif to < x:
        for column in range(floor_of(x - half + ROUNDING) - 1, floor_of(to - half) - 1, -1):
            if cells_in(tiles, column, top, column, bottom) & SOLID:
                return min(column + 1 + half, x)
    return to


cdef double slide(Tiles tiles, const Physics* physics, Mover* mover, double to) noexcept:
    """Go along the ground until a wall or the floor's end, from which it falls. Returns the length."""
    cdef int y = floor_of(mover.feet.y + ROUNDING), top = floor_of(y - physics.height + ROUNDING)
    cdef double half = physics.half_width, start = mover.feet.x, way = 1 if to > start else -1
    cdef double x = start
    to = as_far_as(tiles, half, x, to, top, y - 1)
    while x != to and mover.stance == STANDING:
        x = way * min(floor_of(way * x - half + ROUNDING) + 1 + half, way * to)  # where its heel next leaves a cell
        if not has_floor(tiles, physics, x, y, FLOOR):
            mover.stance, mover.speed, mover.jumps = FLYING, 0, 0
    mover.feet.x = x
    return fabs(x - start)


cdef bint can_take_off(Tiles tiles, const Physics* physics, const Mover* mover, const Move* move) noexcept:
    """Whether the rest of its sidestep, if any, is free and on a ladder."""
    cdef Point to = take_off_point(move.start, move.steering.sidestep)
    cdef int top = floor_of(mover.feet.y - physics.height + ROUNDING), bottom = floor_of(to.y)
    return not is_sidestepping(mover, move) or has_ladder(tiles, physics, to) and not (
        cells_across(tiles, physics, mover.feet.x, top, bottom) | cells_across(tiles, physics, to.x, top, bottom)
    ) & SOLID


cdef void take_off(const Physics* physics, Mover* mover, const Move* move) noexcept:
    mover.stance, mover.jumps, mover.flown = FLYING, move.kind == JUMP and not move.steering.sidestep, 0
    mover.speed = -physics.jump * mover.jumps


cdef double sidestep(const Physics* physics, Mover* mover, const Move* move, double dt) noexcept:
    """Climb to the take-off, and jump once there. Returns the seconds spent."""
    cdef Point to = take_off_point(move.start, move.steering.sidestep), way = minus(to, mover.feet)
    cdef double time = max(fabs(way.x) / physics.run, fabs(way.y) / physics.climb)
    if time > dt:
        mover.feet = along(mover.feet, way, dt / time)
        return dt
    mover[0] = Mover(to, -physics.jump, FLYING, 1, 0)
    return time


cdef inline bint passes_platforms(const Physics* physics, const Move* move, int jumps, double y) noexcept:
    return drops_through(physics, move.kind, jumps, take_off_point(move.start, move.steering.sidestep).y - y)


cdef inline int stage_of(const Mover* mover) noexcept:
    return 2 * mover.jumps + (mover.speed >= 0)


cdef inline bint jumps_in_air(const Mover* mover, const Move* move) noexcept:
    if mover.jumps == 1 and move.steering.jumps_rising:
        return mover.speed >= 0 or mover.feet.y <= move.steering.air_jumps[0]
    return 0 < mover.jumps <= move.steering.air_jump_count and mover.speed >= 0 and (
        mover.feet.y >= move.steering.air_jumps[mover.jumps - 1]
    )


cdef inline bint grabs(const Physics* physics, const Mover* mover, const Move* move, double within) noexcept:
    """Whether it comes to its ladder within so many seconds."""
    if move.steering.grabs == GRABS_RISING and mover.speed < 0:
        if mover.feet.y + next_speed(physics, mover, within) * within > move.end.y + ROUNDING:
            return False
    elif not move.steering.grabs or mover.speed < 0 or (
        mover.feet.y + fall_depth(physics, mover.speed, within) < move.end.y - ROUNDING
    ):
        return False
    return (
        fabs(mover.feet.x - move.end.x) <= IN_LINE + physics.run * within
        and (move.kind != JUMP or mover.jumps > move.steering.air_jump_count)
    )


cdef inline bint lets_go(const Mover* mover, const Move* move) noexcept:
    return mover.jumps > move.steering.air_jump_count and mover.feet.y <= move.steering.let_go


cdef inline double next_height(const Mover* mover, const Move* move, double edge) noexcept:
    """The first height up to a row's edge at which the steering changes."""
    cdef int stage = stage_of(mover), i
    cdef double way = 1 if mover.speed >= 0 else -1, here = way * mover.feet.y, nearest = way * edge, y
    for i in range(move.steering.gate_count):
        y = way * move.steering.gates[i].y
        if move.steering.gates[i].stage == stage and here < y < nearest:
            nearest = y
    if 0 < mover.jumps <= move.steering.air_jump_count:
        if way > 0 or (mover.jumps == 1 and move.steering.jumps_rising):
            nearest = min(nearest, way * move.steering.air_jumps[mover.jumps - 1])
    elif way < 0:
        nearest = min(nearest, -move.steering.let_go)
    elif move.steering.grabs and here < move.end.y:
        nearest = min(nearest, move.end.y)
    return way * nearest


cdef inline double pace(const Physics* physics, const Move* move, double x, double to, double left) noexcept:
    """The sideways speed towards `to`: if it will do, the even one that gets above the landing in `left` seconds.

    It keeps ahead of a body that starts as far back as any could and flies at full speed, so it makes every gap.
    """
    cdef double way = 1 if move.end.x > move.start.x else -1
    if left > 0 and way * x < way * to <= way * move.end.x + ROUNDING:
        return min(fabs(move.end.x - x) / left, physics.run)
    return physics.run


cdef inline int add_to_trail(Route* trail, const Physics* physics, Point feet) except -1:
    cdef Point centre = centre_of(physics, feet)
    return 0 if trail == NULL else route_add_point(trail, centre.x, centre.y)


cdef double fly(
    Tiles tiles, const Physics* physics, Mover* mover, const Move* move, double drift, double dt, Route* trail
) except -1:
    """Fly for up to `dt` seconds, and return those spent. Without a `move` it goes sideways at `drift`.

    A `trail` gets the centre at each event. No line between two of them meets a wall.
    """
    cdef double spent = 0, time, y, edge, reached, to, sideways, gravity = physics.gravity
    cdef int top, bottom
    cdef bint drops
    if is_sidestepping(mover, move):
        spent = sidestep(physics, mover, move, dt)
        if not mover.jumps:
            return dt
        add_to_trail(trail, physics, mover.feet)
    while True:
        y = mover.feet.y
        if move != NULL:
            if mover.speed < 0 and lets_go(mover, move):
                mover.speed = 0
            if jumps_in_air(mover, move):
                mover.speed, mover.jumps = -physics.jump, mover.jumps + 1
            elif grabs(physics, mover, move, 0):
                mover.stance, mover.speed = HANGING, 0
                return spent
        if mover.speed < 0:
            top, bottom = floor_of(y - physics.height - ROUNDING), floor_of(y - ROUNDING)
            if y - physics.height >= top + 1 - ROUNDING and has_floor(tiles, physics, mover.feet.x, top, SOLID):
                mover.speed = 0
                continue
            edge = max(top + physics.height, bottom)
        else:
            top, bottom = floor_of(y - physics.height + ROUNDING), floor_of(y + ROUNDING)
            drops = move != NULL and passes_platforms(physics, move, mover.jumps, bottom)
            if y <= bottom + ROUNDING and has_floor(tiles, physics, mover.feet.x, bottom, SOLID if drops else FLOOR):
                mover.stance, mover.speed, mover.feet.y = STANDING, 0, bottom
                if move == NULL or mover.jumps or bottom != move.start.y:
                    return spent
                # A fall begins with the run to the edge.
                to, time = heading(move, 1, y, y), physics.run * (dt - spent)
                time = slide(tiles, physics, mover, clamp(to, mover.feet.x - time, mover.feet.x + time)) / physics.run
                spent, mover.flown = spent + time, mover.flown + time
                if mover.stance == STANDING:
                    mover.stance = FLYING if spent >= dt - ROUNDING else STANDING
                    return dt if mover.stance == FLYING else spent
                add_to_trail(trail, physics, mover.feet)
                continue
            edge = min(top + 1 + physics.height, bottom + 1)
        if spent >= dt:
            return dt
        to, sideways = INFINITY if drift > 0 else -INFINITY, fabs(drift)
        if move != NULL:
            edge, to = next_height(mover, move, edge), heading(move, stage_of(mover), y, y)
            sideways = pace(physics, move, mover.feet.x, to, move.steering.due_time - mover.flown)
        time = dt - spent
        if mover.speed < 0:
            if time * gravity >= -mover.speed:
                time = -mover.speed / gravity
            reached = y + (mover.speed + gravity * time / 2) * time
            if reached < edge:
                time, reached = min(rise_time(physics, -mover.speed, y - edge), time), edge
            mover.speed = 0 if time >= -mover.speed / gravity else mover.speed + gravity * time
        else:
            reached = y + fall_depth(physics, mover.speed, time) if time < INFINITY else INFINITY
            if reached >= edge:
                time, reached = min(fall_time(physics, mover.speed, edge - y), time), edge
            mover.speed = min(mover.speed + gravity * time, physics.max_fall)
        to = clamp(to, mover.feet.x - time * sideways, mover.feet.x + time * sideways)
        mover.feet = Point(as_far_as(tiles, physics.half_width, mover.feet.x, to, top, bottom), reached)
        spent, mover.flown = dt if time >= dt - spent else spent + time, mover.flown + time
        add_to_trail(trail, physics, mover.feet)


cdef inline bint must_let_go(const Physics* physics, const Mover* mover, const Move* move, double dt) noexcept:
    """Of a variable jump: to cut it short, or because the button must go down again in the next frame."""
    if lets_go(mover, move) or jumps_in_air(mover, move):
        return True
    return 0 < mover.jumps <= move.steering.air_jump_count and -mover.speed <= 1.01 * physics.gravity * dt and (
        mover.feet.y >= move.steering.air_jumps[mover.jumps - 1]
    )


cdef inline double next_speed(const Physics* physics, const Mover* mover, double dt) noexcept:
    """In the coming frame, for as long as it goes the same way."""
    return min(mover.speed + physics.gravity * dt, 0 if mover.speed < 0 else physics.max_fall)


cdef inline double axis(double gap, double stride) noexcept:
    return 0 if fabs(gap) <= ROUNDING else clamp(gap / stride, -1, 1)


cdef Buttons buttons_for(const Physics* physics, const Mover* mover, const Move* move, double dt) noexcept:
    """For the next frame. One who has not left the start of a flight is told to."""
    cdef Buttons buttons = Buttons(0, 0, False, False)
    cdef Mover next = mover[0]
    cdef double x = move.end.x, share = 1
    cdef bint holds = physics.variable_jump and mover.speed < 0
    cdef Point way = minus(take_off_point(move.start, move.steering.sidestep), mover.feet)
    if is_sidestepping(mover, move) and max(fabs(way.x), fabs(way.y)) > IN_LINE:
        buttons.climb, x = axis(-way.y, physics.climb * dt), mover.feet.x + way.x
    elif move.kind == CLIMB or (is_flight(move.kind) and mover.stance == FLYING and grabs(physics, mover, move, dt)):
        buttons.climb = axis(mover.feet.y - move.end.y, physics.climb * dt) or ROUNDING
    elif is_flight(move.kind):
        if is_sidestepping(mover, move):
            sidestep(physics, &next, move, INFINITY)
        elif mover.stance != FLYING:
            take_off(physics, &next, move)
        elif jumps_in_air(mover, move) and not holds:
            next.jumps, next.speed = next.jumps + 1, -physics.jump
        x = heading(move, stage_of(&next), next.feet.y, next.feet.y + next_speed(physics, &next, dt) * dt)
        if (mover.stance == FLYING or move.kind == JUMP) and next.jumps <= 1:
            # The downward speed serves as a clock, which a ceiling or letting go only puts forward.
            share = pace(physics, move, next.feet.x, x, (move.steering.due_speed - next.speed) / physics.gravity)
            share /= physics.run
        buttons.jump = not must_let_go(physics, mover, move, dt) if holds else next.speed < min(mover.speed, 0)
        if move.kind == JUMP:
            buttons.drop = passes_platforms(physics, move, next.jumps, ceil(mover.feet.y - IN_LINE))
        else:
            buttons.drop = mover.feet.y <= move.start.y + IN_LINE and (move.kind == DROP or mover.stance == HANGING)
    elif move.kind != RUN:
        return buttons
    buttons.run = clamp(axis(x - mover.feet.x, physics.run * dt), -share, share)
    return buttons


cdef bint can_come_down(Surfaces surfaces, Point feet, double x, Point end) noexcept:
    """Whether x is above the surface that `end` is on, with nothing in the way down to either."""
    cdef double half = surfaces.physics.half_width + CLEARANCE - ROUNDING
    cdef Place landing, below
    return (
        locate(surfaces, end, &landing) and locate(surfaces, Point(x, end.y), &below)
        and below.before.first == landing.before.first and not cells_in(
            surfaces.tiles, floor_of(min(x, feet.x, end.x) - half), floor_of(feet.y - surfaces.physics.height),
            floor_of(max(x, feet.x, end.x) + half), <int>end.y - 1,
        ) & (BARRIER | PLATFORM)
    )


cdef void fly_on(
    Surfaces surfaces, const Mover* mover, const Move* move, double to, double dt, Buttons* buttons
) noexcept:
    """Spend a flight's spare frames on the run that follows it, and save its spare height by letting go sooner."""
    cdef const Physics* physics = &surfaces.physics
    cdef double run = axis(to - mover.feet.x, physics.run * dt), x = mover.feet.x + run * physics.run * dt
    if mover.stance != FLYING or not is_flight(move.kind) or move.steering.grabs:
        return
    if mover.feet.y > move.end.y + ROUNDING or (move.kind == JUMP and mover.jumps <= move.steering.air_jump_count):
        return
    if mover.speed < 0:
        if physics.variable_jump and mover.feet.y + physics.gravity * dt * dt + IN_LINE < move.end.y:
            if can_come_down(surfaces, mover.feet, x, move.end):
                buttons.run, buttons.jump = run, False
    elif fabs(to - x) < fabs(to - move.end.x):
        if can_come_down(surfaces, mover.feet, x, move.end):
            buttons.run = run
        elif buttons.run * run < 0 and can_come_down(surfaces, mover.feet, mover.feet.x, move.end):
            buttons.run = 0  # it keeps what it has gained
