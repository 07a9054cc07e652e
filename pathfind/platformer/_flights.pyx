"""FlightFinder: follows the branches of a flight through the tiles. The .pxd file gives the method."""

cimport cython
from libc.math cimport INFINITY

from pathfind.geometry._sweep cimport Box, floor_of
from pathfind.platformer._air_jumps cimport AirJump
from pathfind.platformer._branch cimport (
    EXACT, LATE, SPARE, STEPPED, Branch, Timing, begin_branch, drops_through, fall_sooner, frame_depth, head_start,
    height_of, highest, jumps_left, launch, let_go_at, let_go_below, limit, narrow, overshoot_at, restart, stop_rising,
    sure_top, take_worse_timing, timing_count, widen,
)
from pathfind.platformer._move cimport DROP, FALL, HALF_RUNG, JUMP, Kind, take_off_point
from pathfind.platformer._passages cimport forget_passages, is_followed_already
from pathfind.platformer._physics cimport CLEARANCE, ROUNDING, clamp, fall_depth, grip
from pathfind.platformer._surfaces cimport (
    Place, Row, Spot, can_hang_below, first_from, is_on_ladder, locate, middle_of, spot_at,
)
from pathfind.platformer._tiles cimport BARRIER, HAZARD, PLATFORM, Run, cells_in
from pathfind.platformer._walls cimport (
    TOUCHED, add_gate, advance, cell_by, clear_hazards, enter_gap, find_walls, is_open, leave_rows_above,
    leave_rows_below, room_in, run_by,
)

cdef double ABOVE_LEDGE = 0.15  # a jump that is cut short rises so far, for the time to get over the edge


@cython.final
cdef class FlightFinder:
    def __cinit__(self, Surfaces surfaces not None):
        self.surfaces, self.tiles, self.physics = surfaces, surfaces.tiles, surfaces.physics
        self.landings, self.air_jumps, self.walls = Landings(surfaces), AirJumps(), Walls(surfaces)
        self.passages = Passages(surfaces.row_count)

    cdef int from_section(self, int y, Section section) except -1:
        cdef const Spot* spots = self.surfaces.rows[y].spots
        cdef const Spot* first = spots + section.first
        cdef const Spot* last = spots + section.last
        cdef double step_off = grip(&self.physics) + CLEARANCE
        cdef Py_ssize_t i
        begin(self, first.x, last.x, y, first.first)
        self.start.hangs = first.hangs
        if first.hangs:
            find_own_ladder(self, middle_of(first.x), y)
        elif section.first == first.first:
            step_down(self, FALL, first.x, -step_off)
        if section.last == last.last and not last.hangs:
            step_down(self, FALL, last.x, step_off)
        for i in range(section.first, section.last + 1):
            step_down(self, FALL if first.hangs else DROP, spots[i].x, 0)
        if first.first < section.first and section.last < last.last:
            self.deepest = min(y + SHALLOW, self.deepest)
        take_off(self, first.x, last.x, y)
        for i in range(section.first, section.last + 1 if self.surfaces.ladder_reach else 0):
            if is_on_ladder(self.tiles, spots[i].x, y) or can_hang_below(self.surfaces, spots + i, y, HALF_RUNG):
                find_own_ladder(self, spots[i].x, y)
                jump_between_rungs(self, Point(spots[i].x, y), -self.surfaces.ladder_reach)
                jump_between_rungs(self, Point(spots[i].x, y), self.surfaces.ladder_reach)
        return 0

    cdef int from_air(self, Point feet, double speed) except -1:
        """For a body that is off the ground, with a downward speed. Its air jumps count as spent."""
        cdef Branch branch
        cdef int timing
        begin(self, feet.x, feet.x, feet.y, -1)
        self.start.speed = speed
        if not 0 < feet.y < self.tiles.height or not place(self, &branch, feet.x, feet.x, 0):
            return 0
        if speed < 0:
            for timing in range(2):
                launch(&self.physics, &branch, timing, feet.y, -speed)
            return rise(self, &branch, branch.top_row - 1)
        return drop(self, &branch, speed)


cdef void begin(FlightFinder finder, double low, double high, double y, int home) noexcept:
    finder.start = Start(
        kind=FALL, low=low, high=high, y=y, speed=0, home=home, hangs=False, ladder_top=0, ladder_bottom=-1, sidestep=0
    )
    finder.air_jumps.clear()
    finder.landings.count, finder.deepest = 0, finder.tiles.height - 1
    forget_passages(finder.passages)
    finder.walls.seen = Box(floor_of(low), floor_of(y - finder.physics.height), floor_of(high), <int>y)


cdef void find_own_ladder(FlightFinder finder, double x, int y) noexcept:
    cdef int top = y, bottom = y
    while is_on_ladder(finder.tiles, x, top - 1) and spot_at(finder.surfaces, x, top - 1) != NULL:
        top -= 1
    while is_on_ladder(finder.tiles, x, bottom) and spot_at(finder.surfaces, x, bottom + 1) != NULL:
        bottom += 1
    finder.start.ladder_top, finder.start.ladder_bottom = top, bottom


cdef bint place(FlightFinder finder, Branch* branch, double low, double high, double time) noexcept:
    """Start a branch at the height of the start. Returns whether the body fits there."""
    begin_branch(&finder.physics, branch, low, high, time)
    branch.top_row = floor_of(finder.start.y - finder.physics.height + ROUNDING)
    branch.bottom_row = floor_of(finder.start.y - ROUNDING)
    if not 0 < low < finder.tiles.width or branch.top_row < 0:
        return False
    if cells_in(finder.tiles, <int>low, branch.top_row, <int>low, branch.bottom_row) & BARRIER:
        return False
    find_walls(finder.walls, branch)
    if branch.wall_low > branch.wall_high + ROUNDING:
        return False
    branch.low = clamp(low, branch.wall_low, branch.wall_high)
    branch.high = clamp(high, branch.wall_low, branch.wall_high)
    return abs(branch.low - low) <= (CLEARANCE if finder.start.home < 0 else 0) + ROUNDING


cdef int step_down(FlightFinder finder, Kind kind, double x, double aside) except -1:
    """Run off an edge, let go of a ladder, or drop through a platform."""
    cdef Branch branch
    cdef double half = finder.physics.half_width, time = abs(aside) / finder.physics.run
    cdef int which
    if kind == DROP and not cells_in(
        finder.tiles, floor_of(x - half), <int>finder.start.y, floor_of(x + half), <int>finder.start.y
    ) & PLATFORM:
        return 0
    finder.start.kind, finder.start.low, finder.start.high = kind, x, x
    if not place(finder, &branch, x + aside, x + aside, time):
        return 0
    # Whichever axis moves first, a whole stride from its spot or beyond comes before the first step down.
    for which in range(2 if aside else 0):
        if aside > 0:
            restart(&finder.physics, &branch.timings[which].right, x, time, branch.timings[which].frame)
        else:
            restart(&finder.physics, &branch.timings[which].left, -x, time, branch.timings[which].frame)
    return drop(finder, &branch, 0)


cdef int drop(FlightFinder finder, Branch* branch, double speed) except -1:
    cdef int timing
    for timing in range(2):
        stop_rising(&finder.physics, branch, timing, finder.start.y, speed)
    return begin_fall(finder, branch)


cdef int take_off(FlightFinder finder, double low, double high, double y) except -1:
    """A whole jump; and with a variable jump, those that just clear each ledge or just keep below each ceiling."""
    cdef const Physics* physics = &finder.physics
    cdef double height = height_of(physics, max(physics.jump - head_start(physics, STEPPED), 0))
    cdef int body_rows = floor_of(physics.height - ROUNDING) + 1, rows
    cdef double headroom = body_rows - physics.height, below
    cdef Branch branch
    cdef AirJump again
    finder.start.kind, finder.start.speed = JUMP, -physics.jump
    finder.start.low, finder.start.high, finder.start.y = low, high, y
    jump(finder, INFINITY)
    for rows in range(min(floor_of(height) + 1, <int>y) if physics.variable_jump else 0):
        if rows + ABOVE_LEDGE < height - SPARE and (rows == 0 or has_tiles_near(finder, <int>y - rows)):
            jump(finder, rows + ABOVE_LEDGE)
        below = let_go_below(physics, height, rows + headroom - SPARE)
        if SPARE < below < height - SPARE and has_tiles_near(finder, <int>y - rows - body_rows - 1):
            jump(finder, below)
    while finder.air_jumps.take(&branch, &again, finder.walls.gates):
        jump_again(finder, branch, again)
    return 0


cdef inline double jump_length(const Physics* physics) noexcept:
    return physics.run * (2 * physics.jump / physics.gravity + physics.frame)


cdef bint has_tiles_near(FlightFinder finder, int row) noexcept:
    """Whether a row has any that a whole jump might meet. An edit there may change the answer."""
    cdef double reach = jump_length(&finder.physics) + finder.physics.half_width
    cdef int left = floor_of(finder.start.low - reach), right = floor_of(finder.start.high + reach)
    cdef Box* seen = &finder.walls.seen
    seen.x0, seen.x1, seen.y0 = min(seen.x0, left), max(seen.x1, right), min(seen.y0, row)
    cdef Run run = run_by(finder.walls, <int>finder.start.low, max(row, -1), True)
    return not is_open(finder.walls, run, max(row, -1), False) or run.first > left or run.last < right


cdef int jump_between_rungs(FlightFinder finder, Point spot, float sidestep) except -1:
    """From a ladder's side, half a row below a spot. It may keep below a ceiling that no rung's jump would."""
    cdef Point at = take_off_point(spot, sidestep)
    cdef double half = finder.physics.half_width + CLEARANCE - ROUNDING
    cdef Place below
    if finder.landings.hang_depth < HALF_RUNG or not locate(finder.surfaces, Point(spot.x, at.y), &below) or cells_in(
        finder.tiles, floor_of(min(spot.x, at.x) - half), floor_of(spot.y - finder.physics.height + ROUNDING),
        floor_of(max(spot.x, at.x) + half), <int>spot.y,
    ) & BARRIER:
        return 0
    finder.start.sidestep = sidestep
    finder.deepest = min(<int>spot.y + SHALLOW, finder.tiles.height - 1)
    return take_off(finder, at.x, at.x, at.y)


cdef int jump(FlightFinder finder, double let_go_after) except -1:
    cdef Branch branch
    cdef int which
    if not finder.physics.jump or not place(finder, &branch, finder.start.low, finder.start.high, 0):
        return 0
    branch.jumps = 1
    for which in range(2):
        launch(&finder.physics, &branch, which, finder.start.y, finder.physics.jump)
    if let_go_after < INFINITY:
        let_go_at(&finder.physics, &branch, finder.start.y - let_go_after)
    return rise(finder, &branch, branch.top_row - 1)


# Rising

cdef int rise(FlightFinder finder, Branch* branch, int row) except -1:
    """Go on up. `row` is the next that the head enters."""
    cdef double y = row + 1 + finder.physics.height, half = finder.physics.half_width
    cdef Walls walls = finder.walls
    cdef Branch part
    cdef Run run
    if branch.jumps == 1 and jumps_left(&finder.physics, branch):
        jump_while_rising(finder, branch, row)
    if branch.jumps <= 1 and finder.surfaces.rows[branch.bottom_row].has_ladders:
        rise_to_ladders(finder, branch, y)
    leave_rows_below(walls, branch, y)
    if y <= highest(branch):
        advance(walls, branch, highest(branch), False)
        return begin_fall(finder, branch)
    advance(walls, branch, y, False)
    walls.seen.y0 = min(walls.seen.y0, row)
    cdef int last = floor_of(branch.high + half)
    run.last = floor_of(branch.low - half) - 1
    while run.last < last:
        run = run_by(walls, run.last + 1, row, False)
        if cell_by(walls, run.first, row) & BARRIER:
            meet_ceiling(finder, branch, run, row)
        elif run.last < last:
            part = branch[0]
            rise_through(finder, &part, room_in(walls, run), row)
        else:  # a copy is dear, and the last gap needs none
            rise_through(finder, branch, room_in(walls, run), row)
    return 0


cdef int rise_to_ladders(FlightFinder finder, const Branch* branch, double y) except -1:
    """Grab the ladders of the row that the feet are about to leave, if they surely do so before a height."""
    cdef Branch part = branch[0]
    if branch.bottom_row > max(y, sure_top(&finder.physics, branch)) and branch.bottom_row < finder.start.y:
        advance(finder.walls, &part, branch.bottom_row, False)
        finder.landings.grab_rising(&finder.start, &part, finder.walls.gates, branch.bottom_row)
    return 0


cdef inline int rise_through(FlightFinder finder, Branch* branch, Point room, int row) except -1:
    if not narrow(&finder.physics, branch, room):
        return 0
    add_gate(finder.walls, branch, room, row + 1 + finder.physics.height - TOUCHED, False)
    branch.top_row = min(branch.top_row, row)
    branch.wall_low, branch.wall_high = max(branch.wall_low, room.x), min(branch.wall_high, room.y)
    return rise(finder, branch, row - 1)


cdef int meet_ceiling(FlightFinder finder, const Branch* branch, Run run, int row) except -1:
    """Try each stretch of it between hazards."""
    cdef double half = finder.physics.half_width, overhang = half - grip(&finder.physics)
    cdef double low = run.first - overhang, high
    cdef int x, last = min(run.last, floor_of(branch.high + half) + 1)
    for x in range(max(run.first, floor_of(branch.low - half) - 1), last + 1):
        if cell_by(finder.walls, x, row) & HAZARD:
            bump(finder, branch, Point(max(low, branch.low - 1), x - half - CLEARANCE), row)
            low = x + 1 + half + CLEARANCE
    high = min(run.last + 1 + overhang, branch.high + 1)
    return bump(finder, branch, Point(max(low, branch.low - 1), high), row)


cdef int bump(FlightFinder finder, const Branch* rising, Point room, int row) except -1:
    if room.x > rising.high + ROUNDING or room.y < rising.low - ROUNDING:
        return 0
    cdef Branch branch = rising[0]
    cdef double y = row + 1 + finder.physics.height
    cdef Timing* timing
    cdef int which
    widen(&finder.physics, &branch, y, False, 16)  # the fall begins from here, so a small gain is kept to the end
    # A jump with no room to rise could not be told from one that was never made.
    if (branch.jumps == 1 and y > finder.start.y - ROUNDING) or not narrow(&finder.physics, &branch, room):
        return 0
    for which in range(timing_count(&branch)):
        timing = &branch.timings[which]
        if timing.top < y:  # engines may leave the head a little below the ceiling
            stop_rising(&finder.physics, &branch, which, y + CLEARANCE * (which != EXACT), 0)
            restart(&finder.physics, &timing.left, -branch.low, timing.top_time, timing.frame)
            restart(&finder.physics, &timing.right, branch.high, timing.top_time, timing.frame)
    # A frame may end just as the head touches, with all its speed. So the gate holds until the rise is seen to end.
    add_gate(finder.walls, &branch, room, -INFINITY, False)
    limit(&finder.physics, &branch, room.x, room.y, 2, 2)
    # Fixed steps may jump in the air, or let go, on time. Then only the exact timing tells if they meet the ceiling.
    if branch.jumps > 1 or branch.let_go > -INFINITY:
        if (rising.timings[EXACT].top < y) != (rising.timings[STEPPED].top < y):
            fall_sooner(&finder.physics, &branch.timings[EXACT])
    branch.cut_short = True
    return begin_fall(finder, &branch)


# Falling

cdef int begin_fall(FlightFinder finder, Branch* branch) except -1:
    """Rows that the feet only may have left are entered again, so that the body keeps off their floors."""
    cdef const Physics* physics = &finder.physics
    cdef double top = max(branch.timings[STEPPED].top, branch.timings[EXACT].top)
    cdef double late = top + fall_depth(physics, 0, 1.5 * physics.frame)  # when the apex is seen to be past
    cdef int row = -floor_of(ROUNDING - highest(branch))
    if jumps_left(physics, branch) and not branch.cut_short and late < branch.bottom_row + 1 - SPARE:
        jump_in_air(finder, branch, AirJump(highest(branch) - 1, late, 0, 0), row)
    finder.falls += 1
    return fall(finder, branch, min(row, branch.bottom_row + 1), finder.falls)


cdef int fall(FlightFinder finder, Branch* branch, int row, int64_t which_fall) except -1:
    """Go on down. `row` is the next that the feet enter. Only a split recurses, so a long fall takes no stack."""
    cdef const Physics* physics = &finder.physics
    cdef Walls walls = finder.walls
    cdef Landings landings = finder.landings
    cdef Branch part
    cdef Run run
    cdef bint solid_only
    while row <= finder.deepest:
        walls.seen.y1 = max(walls.seen.y1, row)
        reach_for_ladders(finder, branch, row)
        if jumps_left(physics, branch) and row <= finder.start.y + height_of(physics, physics.jump):
            jump_while_falling(finder, branch, row)
        leave_rows_above(walls, branch, row)
        if is_followed_already(finder.passages, physics, branch, row, finder.deepest, which_fall):
            return 0
        if row > sure_top(&finder.physics, branch) and may_land(finder, branch, row):
            landings.land(&finder.start, branch, walls.gates, row)
        clear_hazards(walls, branch, row)
        solid_only = drops_through(physics, finder.start.kind, branch.jumps, finder.start.y - row)
        run = run_by(walls, <int>branch.low, row, not solid_only)
        while run.last < <int>branch.high:
            if is_open(walls, run, row, solid_only):
                part = branch[0]
                if enter_gap(walls, &part, run, row):
                    fall(finder, &part, row + 1, which_fall)
            run = run_by(walls, run.last + 1, row, not solid_only)
        if not (is_open(walls, run, row, solid_only) and enter_gap(walls, branch, run, row)):
            return 0
        row += 1
    return 0


cdef inline bint may_land(FlightFinder finder, const Branch* branch, int row) noexcept:
    """A quick test, which spares most rows a search of their spots."""
    cdef Run run = run_by(finder.walls, <int>branch.low, row, True)
    cdef double half = finder.physics.half_width
    return (
        (run.first > branch.low - half) | (run.last + 1 < branch.high + half)
        | (not is_open(finder.walls, run, row, False)) | finder.surfaces.rows[row].has_ladders
    )


cdef inline int reach_for_ladders(FlightFinder finder, const Branch* branch, int row) except -1:
    """Before the feet enter a row, catch the lower ends of the ladders that the head is about to leave."""
    cdef double depth = finder.landings.hang_depth
    cdef int y = row + floor_of(min(-depth, 0))
    cdef Branch part
    if 0 < y < row and finder.surfaces.rows[y].has_ladders and y + depth > sure_top(&finder.physics, branch):
        part = branch[0]
        leave_rows_above(finder.walls, &part, y + depth)
        finder.landings.catch_ladders(&finder.start, &part, finder.walls.gates, y)
    return 0


# Jumps in the air

cdef int jump_while_rising(FlightFinder finder, Branch* branch, int row) except -1:
    """Before the head enters a row, at the height from which the second jump just clears a ledge."""
    cdef const Physics* physics = &finder.physics
    cdef double sag = physics.variable_jump * physics.gravity * physics.frame ** 2  # while the button is up
    cdef double height = height_of(physics, max(physics.jump - head_start(physics, STEPPED), 0)) - sag - 2 * SPARE
    cdef double entry = row + 1 + physics.height, y = floor_of(entry - height) + 1 + height
    # The button must have been up for a frame since the first jump.
    if not sure_top(physics, branch) + SPARE < y < finder.start.y - physics.jump * physics.frame - SPARE:
        return 0
    leave_rows_below(finder.walls, branch, y)
    advance(finder.walls, branch, y, False)
    cdef double overshoot = physics.frame * (physics.jump - physics.gravity * branch.times[EXACT])
    if not sag:
        finder.air_jumps.add(branch, AirJump(y, y, overshoot, 0), finder.walls.gates)
    elif y + sag < branch.bottom_row + 1 - SPARE:
        jump_in_air(finder, branch, AirJump(y, y + sag, overshoot, 0), -floor_of(ROUNDING + overshoot - y))
    return 0


cdef int jump_while_falling(FlightFinder finder, Branch* branch, int row) except -1:
    """Just before the feet enter a row. The last jump is also made as late as still clears a ledge."""
    cdef const Physics* physics = &finder.physics
    cdef double height = height_of(physics, max(physics.jump - head_start(physics, STEPPED), 0)) - 2 * SPARE
    cdef double step = frame_depth(physics, branch, row), lowest = row - SPARE
    # The button must have been up for a frame.
    cdef double first = max(row - 1, sure_top(physics, branch) + fall_depth(physics, 0, 2.5 * physics.frame))
    cdef int ledge = floor_of(lowest - height)
    if branch.jumps == physics.air_jumps and first < ledge + height - step and has_spots_near(finder, branch, ledge):
        jump_at(finder, branch, AirJump(ledge + height - step, ledge + height, 0, ledge))
    return jump_at(finder, branch, AirJump(lowest - step, lowest, 0, 0)) if first < lowest - step else 0


cdef inline int jump_at(FlightFinder finder, Branch* branch, AirJump jump) except -1:
    leave_rows_above(finder.walls, branch, jump.y)
    return finder.air_jumps.add(branch, jump, finder.walls.gates)


cdef inline bint has_spots_near(FlightFinder finder, const Branch* branch, int y) noexcept:
    """Whether a row has any within the length of a jump. An edit there may change the answer."""
    cdef const Physics* physics = &finder.physics
    cdef double reach = jump_length(physics)
    if not 0 < y <= finder.deepest:
        return False
    cdef Box* seen = &finder.walls.seen
    seen.x0, seen.x1 = min(seen.x0, floor_of(branch.low - reach)), max(seen.x1, floor_of(branch.high + reach))
    seen.y0 = min(seen.y0, floor_of(y - physics.height))
    cdef const Row* row = &finder.surfaces.rows[y]
    cdef Py_ssize_t index = first_from(row, branch.low - reach)
    return index < row.count and row.spots[index].x <= branch.high + reach


cdef int jump_in_air(FlightFinder finder, const Branch* branch, AirJump jump, int row) except -1:
    """The feet may have left the rows from `row` down, so until the jump the body keeps off their floors."""
    cdef Branch part
    cdef Run run
    cdef Point room
    if row > branch.bottom_row:
        return finder.air_jumps.add(branch, jump, finder.walls.gates)
    cdef bint solid_only = drops_through(&finder.physics, JUMP, branch.jumps, finder.start.y - row)
    run.last = <int>branch.low - 1
    while run.last < <int>branch.high:
        run, part = run_by(finder.walls, run.last + 1, row, not solid_only), branch[0]
        room = room_in(finder.walls, run)
        if is_open(finder.walls, run, row, solid_only) and narrow(&finder.physics, &part, room):
            add_gate(finder.walls, &part, room, INFINITY, True)
            limit(&finder.physics, &part, room.x, room.y, 1, 1)
            jump_in_air(finder, &part, jump, row + 1)
    return 0


cdef int jump_again(FlightFinder finder, Branch branch, AirJump jump) except -1:
    cdef const Physics* physics = &finder.physics
    cdef int which
    take_worse_timing(physics, &branch)
    branch.air_jumps[branch.jumps - 1] = jump.y
    branch.jumps, branch.cut_short = branch.jumps + 1, False
    launch(physics, &branch, STEPPED, jump.lowest, physics.jump)
    if jump.overshoot:
        branch.has_late = True
        branch.timings[LATE], branch.times[LATE] = branch.timings[STEPPED], branch.times[STEPPED]
        launch(physics, &branch, EXACT, jump.y, physics.jump)
        launch(physics, &branch, LATE, jump.y - jump.overshoot, physics.jump)
    else:
        if not branch.has_late:  # it also stands for fixed steps that jump on time, and so pass each row the quickest
            branch.timings[EXACT].frame = physics.frame
        for which in range(EXACT, timing_count(&branch)):
            launch(physics, &branch, which, max(jump.y, branch.timings[which].top), physics.jump)
    cdef int row = floor_of(jump.lowest - physics.height) - 1
    if jump.ledge:
        return rise_for(finder, &branch, row, jump.ledge)
    if physics.variable_jump:
        stop_at_ledges(finder, &branch, row, min(jump.y - jump.overshoot, branch.timings[EXACT].y))
    return rise(finder, &branch, row)


cdef int stop_at_ledges(FlightFinder finder, const Branch* branch, int row, double start) except -1:
    """Let go of a jump in the air just above each floor that it may reach."""
    cdef int ledge
    cdef Branch part
    for ledge in range(floor_of(start), 0, -1):
        if ledge - ABOVE_LEDGE - overshoot_at(&finder.physics, branch, ledge - ABOVE_LEDGE) <= (
            branch.timings[STEPPED].top
        ):
            break
        if has_spots_near(finder, branch, ledge):
            part = branch[0]
            let_go_at(&finder.physics, &part, ledge - ABOVE_LEDGE)
            rise_for(finder, &part, row, ledge)
    return 0


cdef int rise_for(FlightFinder finder, Branch* branch, int row, int ledge) except -1:
    """Follow it no deeper than its ledge, so that what is found does not depend on spots out of its reach."""
    cdef int deepest = finder.deepest
    finder.deepest = ledge
    rise(finder, branch, row)
    finder.deepest = deepest
    return 0
