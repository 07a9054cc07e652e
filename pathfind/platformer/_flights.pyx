"""FlightFinder: follows the rise and fall of an interval of bodies. The .pxd file gives the method."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._move cimport DROP, FALL, JUMP, MOST_GATES
from pathfind.platformer._physics cimport (
    CLEARANCE, ROUNDING, clamp, fall_depth, fall_speed, fall_time, grip, rise_time,
)
from pathfind.platformer._surfaces cimport Row, Spot, first_from
from pathfind.platformer._tiles cimport BARRIER, HAZARD, PLATFORM, Run, cell_at, cells_in, run_at

cdef enum:
    STEPPED, EXACT  # the timings

cdef double TOUCHED = 1e-4  # a gate is passed this far beyond the edge of its row
# Beside walls it is passed later, which costs nothing. Some engines lift a body that presses on a ledge's very top.
cdef double BELOW_LEDGE = 0.5
cdef double SPARE = 0.05  # of height, when letting go or jumping in the air
cdef int SHALLOW = 3  # rows; a jump from within a surface is followed no deeper, as those from its ends reach further


cdef struct Timing:
    double time, y, speed  # as the rise began
    double top, top_time, top_speed  # as the fall begins
    double left, right  # at time t it can have got as far as `left - run * t` and `right + run * t`


cdef struct Branch:
    Timing timings[2]
    double times[2]  # now
    double low, high  # it can surely be anywhere between
    double wall_low, wall_high  # the bounds that the rows beside it set
    int top_row, bottom_row  # those rows
    int jumps, gate_count
    bint cut_short  # by a ceiling or by letting go
    float air_jumps[3]
    float let_go


@cython.final
cdef class FlightFinder:
    def __cinit__(self, Surfaces surfaces not None):
        self.surfaces, self.tiles, self.physics = surfaces, surfaces.tiles, surfaces.physics
        self.passages = <Passage*>allocate_zeroed(surfaces.row_count, sizeof(Passage))
        if self.passages == NULL:
            out_of_memory()

    def __dealloc__(self):
        release(self.flights)
        release(self.gates)
        release(self.passages)

    cdef int from_spot(self, int y, Py_ssize_t index) except -1:
        cdef const Spot* spot = &self.surfaces.rows[y].spots[index]
        cdef double step_off = grip(&self.physics) + CLEARANCE
        begin(self, Point(spot.x, y), spot.first)
        if spot.hangs:
            step_down(self, FALL, 0)
        else:
            if index == spot.first:
                step_down(self, FALL, -step_off)
            if index == spot.last:
                step_down(self, FALL, step_off)
            step_down(self, DROP, 0)
        if spot.first < index < spot.last:
            self.deepest = min(y + SHALLOW, self.deepest)
        return take_off(self)

    cdef int from_air(self, Point feet, double speed) except -1:
        """For a body that is off the ground, with a downward speed. Its air jumps count as spent."""
        cdef Branch branch
        cdef int timing
        begin(self, feet, -1)
        self.kind = FALL
        if not 0 < feet.y < self.tiles.height or not place(self, &branch, feet.x, 0):
            return 0
        if speed < 0:
            for timing in range(2):
                launch(self, &branch, timing, feet.y, -speed)
            return rise(self, &branch, branch.top_row - 1)
        return drop(self, &branch, speed)


cdef void begin(FlightFinder finder, Point start, int home) noexcept:
    finder.start, finder.home, finder.count, finder.deepest = start, home, 0, finder.tiles.height - 1
    finder.seen = Box(floor_of(start.x), floor_of(start.y - finder.physics.height), floor_of(start.x), <int>start.y)


cdef bint place(FlightFinder finder, Branch* branch, double x, double time) noexcept:
    """Start a branch at the height of the start. Returns whether the body fits there."""
    cdef int timing
    cdef double lead = finder.physics.run * (time + finder.physics.frame)
    memset(branch, 0, sizeof(Branch))
    branch.low = branch.high = x
    branch.top_row = floor_of(finder.start.y - finder.physics.height + ROUNDING)
    branch.bottom_row, branch.let_go = floor_of(finder.start.y - ROUNDING), -INFINITY
    for timing in range(2):
        branch.times[timing], branch.timings[timing].left, branch.timings[timing].right = time, x + lead, x - lead
    if not 0 < x < finder.tiles.width or branch.top_row < 0:
        return False
    if cells_in(finder.tiles, <int>x, branch.top_row, <int>x, branch.bottom_row) & BARRIER:
        return False
    find_walls(finder, branch)
    if branch.wall_low > branch.wall_high + ROUNDING:
        return False
    branch.low = branch.high = clamp(x, branch.wall_low, branch.wall_high)
    return abs(branch.low - x) <= (CLEARANCE if finder.home < 0 else 0) + ROUNDING


cdef int step_down(FlightFinder finder, Kind kind, double aside) except -1:
    """Run off an edge, let go of a ladder, or drop through a platform."""
    cdef Branch branch
    cdef double x = finder.start.x, half = finder.physics.half_width
    if kind == DROP and not cells_in(
        finder.tiles, floor_of(x - half), <int>finder.start.y, floor_of(x + half), <int>finder.start.y
    ) & PLATFORM:
        return 0
    finder.kind = kind
    if place(finder, &branch, x + aside, abs(aside) / finder.physics.run):
        drop(finder, &branch, 0)
    return 0


cdef int drop(FlightFinder finder, Branch* branch, double speed) except -1:
    cdef int timing
    for timing in range(2):
        stop_rising(finder, branch, timing, finder.start.y, speed)
    return begin_fall(finder, branch)


cdef int take_off(FlightFinder finder) except -1:
    """A whole jump; and with a variable jump, those that just clear each ledge or just keep below each row."""
    cdef const Physics* physics = &finder.physics
    cdef double height = height_of(physics, max(physics.jump - head_start(physics, STEPPED), 0))
    cdef double headroom = floor_of(physics.height - ROUNDING) + 1 - physics.height, below
    cdef int rows
    finder.kind = JUMP
    jump(finder, INFINITY)
    for rows in range(min(floor_of(height) + 1, <int>finder.start.y) if physics.variable_jump else 0):
        if rows + 3 * SPARE < height - SPARE:
            jump(finder, rows + 3 * SPARE)
        below = rows + headroom - SPARE - physics.frame * physics.jump
        if SPARE < below < height - SPARE:
            jump(finder, below)
    return 0


cdef int jump(FlightFinder finder, double let_go_after) except -1:
    cdef const Physics* physics = &finder.physics
    cdef Branch branch
    cdef Timing* timing
    cdef double y = finder.start.y, overshoot
    cdef int which
    if not finder.physics.jump or not place(finder, &branch, finder.start.x, 0):
        return 0
    branch.jumps, branch.let_go, branch.cut_short = 1, y - let_go_after, let_go_after < INFINITY
    for which in range(2):
        launch(finder, &branch, which, y, physics.jump)
        timing = &branch.timings[which]
        if let_go_after < INFINITY:  # fixed steps see the height up to a frame late
            overshoot = timing.speed - physics.gravity * rise_time(physics, timing.speed, let_go_after)
            overshoot *= physics.frame * (which == STEPPED)
            timing.top = max(timing.top, branch.let_go - overshoot)
            timing.top_time = rise_time(physics, timing.speed, y - timing.top)
            timing.top_speed = head_start(physics, which)
            limit(finder, &branch, branch.low, branch.high, 1.5, 1.5)
    return rise(finder, &branch, branch.top_row - 1)


cdef inline double height_of(const Physics* physics, double speed) noexcept:
    return speed * speed / (2 * physics.gravity)


cdef inline double head_start(const Physics* physics, int timing) noexcept:
    """Fixed steps follow the parabola of a body that began with this much more downward speed."""
    return min(physics.gravity * physics.frame / 2, physics.max_fall) if timing == STEPPED else 0


cdef void launch(FlightFinder finder, Branch* branch, int which, double y, double speed) noexcept:
    cdef Timing* timing = &branch.timings[which]
    speed = max(speed - head_start(&finder.physics, which), 0)
    timing.time, timing.y, timing.speed = branch.times[which], y, speed
    timing.top, timing.top_speed = y - height_of(&finder.physics, speed), 0
    timing.top_time = timing.time + speed / finder.physics.gravity


cdef void stop_rising(FlightFinder finder, Branch* branch, int which, double y, double speed) noexcept:
    cdef Timing* timing = &branch.timings[which]
    timing.top, timing.top_time = y, branch.times[which]
    timing.top_speed = min(speed + head_start(&finder.physics, which), finder.physics.max_fall)


# The interval

cdef inline void advance(FlightFinder finder, Branch* branch, double y, bint falling) noexcept:
    """Let time pass until the feet are at a height."""
    cdef const Physics* physics = &finder.physics
    cdef const Timing* timing
    cdef double low = -INFINITY, high = INFINITY, time
    cdef int which
    for which in range(2):
        timing = &branch.timings[which]
        if falling:
            time = timing.top_time + fall_time(physics, timing.top_speed, y - timing.top)
        else:
            time = min(timing.time + rise_time(physics, timing.speed, timing.y - y), timing.top_time)
        branch.times[which] = time
        low, high = max(low, timing.left - physics.run * time), min(high, timing.right + physics.run * time)
    branch.low = max(min(branch.low, low), branch.wall_low)
    branch.high = min(max(branch.high, high), branch.wall_high)
    finder.seen.x0, finder.seen.x1 = min(finder.seen.x0, <int>branch.low), max(finder.seen.x1, <int>branch.high)


cdef inline void limit(
    FlightFinder finder, Branch* branch, double low, double high, double low_frames, double high_frames
) noexcept:
    """It has been kept within bounds until now, and gets past each only after so many frames."""
    cdef const Physics* physics = &finder.physics
    cdef Timing* timing
    cdef int which
    for which in range(2):
        timing = &branch.timings[which]
        timing.left = max(timing.left, low + physics.run * (branch.times[which] + low_frames * physics.frame))
        timing.right = min(timing.right, high - physics.run * (branch.times[which] + high_frames * physics.frame))


cdef inline Point room_in(FlightFinder finder, Run run) noexcept:
    """The least and greatest x of a body among open cells."""
    cdef double half = finder.physics.half_width + CLEARANCE
    return Point(run.first + half, max(run.last + 1 - half, run.first + half) if (
        run.last + 1 - run.first >= 2 * half - ROUNDING
    ) else -INFINITY)


cdef inline void find_walls(FlightFinder finder, Branch* branch) noexcept:
    cdef Point room
    cdef int row
    branch.wall_low, branch.wall_high = -INFINITY, INFINITY
    for row in range(branch.top_row, branch.bottom_row + 1):
        room = room_in(finder, run_at(finder.tiles, <int>branch.low, row, False))
        branch.wall_low, branch.wall_high = max(branch.wall_low, room.x), min(branch.wall_high, room.y)


cdef inline int add_gate(FlightFinder finder, Branch* branch, Point room, double y, bint falling) except -1:
    reserve(&finder.gates, &finder.gate_capacity, branch.gate_count + 1, sizeof(Gate))
    finder.gates[branch.gate_count] = Gate(room.x, room.y, y, 2 * branch.jumps + falling)
    branch.gate_count += 1
    return 0


cdef inline bint narrow(Branch* branch, Point room) noexcept:
    branch.low, branch.high = max(branch.low, room.x), min(branch.high, room.y)
    if branch.low > branch.high + ROUNDING:
        return False
    branch.high = max(branch.low, branch.high)
    return True


cdef inline int leave_row(FlightFinder finder, Branch* branch, double y, bint falling, int frames) except -1:
    """A wall may be pressed on until it ends. A hazard needs a gate, which is seen to be passed a frame later."""
    cdef int row = branch.top_row if falling else branch.bottom_row
    cdef Run run = run_at(finder.tiles, <int>branch.low, row, False)
    cdef Point room = room_in(finder, run)
    cdef bint left = cell_at(finder.tiles, run.first - 1, row) & HAZARD != 0
    cdef bint right = cell_at(finder.tiles, run.last + 1, row) & HAZARD != 0
    advance(finder, branch, y, falling)
    limit(finder, branch, room.x, room.y, frames + left, frames + right)
    if left or right:
        room = Point(room.x if left else -INFINITY, room.y if right else INFINITY)
        add_gate(finder, branch, room, y + (TOUCHED if falling else -TOUCHED), falling)
    branch.top_row += falling
    branch.bottom_row -= not falling
    find_walls(finder, branch)
    return 0


cdef inline double sure_top(FlightFinder finder, const Branch* branch) noexcept:
    """The feet get above this at any frame rate. A frame may miss the very apex."""
    cdef const Physics* physics = &finder.physics
    cdef double top = max(branch.timings[STEPPED].top, branch.timings[EXACT].top)
    return top + physics.gravity * physics.frame * physics.frame / 8


cdef inline double highest(const Branch* branch) noexcept:
    return min(branch.timings[STEPPED].top, branch.timings[EXACT].top)


# Rising

cdef int rise(FlightFinder finder, Branch* branch, int row) except -1:
    """Go on up. `row` is the next that the head enters."""
    cdef double y = row + 1 + finder.physics.height, half = finder.physics.half_width
    cdef Branch part
    cdef Run run
    cdef Point room
    while branch.bottom_row > max(y, sure_top(finder, branch)):
        leave_row(finder, branch, branch.bottom_row, False, 1)
    if y <= highest(branch):
        advance(finder, branch, highest(branch), False)
        return begin_fall(finder, branch)
    advance(finder, branch, y, False)
    finder.seen.y0 = min(finder.seen.y0, row)
    run.last = floor_of(branch.low - half) - 1
    while run.last < floor_of(branch.high + half):
        run, part = run_at(finder.tiles, run.last + 1, row, False), branch[0]
        if cell_at(finder.tiles, run.first, row) & BARRIER:
            meet_ceiling(finder, branch, run, row)
            continue
        room = room_in(finder, run)
        if narrow(&part, room):
            add_gate(finder, &part, room, y - TOUCHED, False)
            part.top_row = min(part.top_row, row)
            part.wall_low, part.wall_high = max(part.wall_low, room.x), min(part.wall_high, room.y)
            rise(finder, &part, row - 1)
    return 0


cdef int meet_ceiling(FlightFinder finder, const Branch* branch, Run run, int row) except -1:
    """Try each stretch of it between hazards."""
    cdef double half = finder.physics.half_width, overhang = half - grip(&finder.physics)
    cdef double low = run.first - overhang, high
    cdef int x, last = min(run.last, floor_of(branch.high + half) + 1)
    for x in range(max(run.first, floor_of(branch.low - half) - 1), last + 1):
        if cell_at(finder.tiles, x, row) & HAZARD:
            bump(finder, branch[0], Point(max(low, branch.low - 1), x - half - CLEARANCE), row)
            low = x + 1 + half + CLEARANCE
    high = min(run.last + 1 + overhang, branch.high + 1)
    return bump(finder, branch[0], Point(max(low, branch.low - 1), high), row)


cdef int bump(FlightFinder finder, Branch branch, Point room, int row) except -1:
    cdef double y = row + 1 + finder.physics.height
    cdef Timing* timing
    cdef int which, frames = 2 if sure_top(finder, &branch) < y else 3  # until the gate is seen to be passed
    if not narrow(&branch, room):
        return 0
    for which in range(2):
        timing = &branch.timings[which]
        if timing.top < y:  # engines may leave the head a little below the ceiling
            stop_rising(finder, &branch, which, y + CLEARANCE * (which == STEPPED), 0)
            # The fall begins on a frame, so from here none is lost.
            timing.left = min(timing.left, branch.low + finder.physics.run * timing.top_time)
            timing.right = max(timing.right, branch.high - finder.physics.run * timing.top_time)
    add_gate(finder, &branch, room, y + TOUCHED, False)
    limit(finder, &branch, room.x, room.y, frames, frames)
    branch.cut_short = True
    return begin_fall(finder, &branch)


# Falling

cdef inline bint may_jump_again(FlightFinder finder, const Branch* branch) noexcept:
    return 0 < branch.jumps <= finder.physics.air_jumps and branch.let_go == -INFINITY


cdef int begin_fall(FlightFinder finder, Branch* branch) except -1:
    """Rows that the feet only may have left are entered again, so that the body keeps off their floors."""
    cdef const Physics* physics = &finder.physics
    cdef double top = max(branch.timings[STEPPED].top, branch.timings[EXACT].top)
    cdef double late = top + fall_depth(physics, 0, 1.5 * physics.frame)  # when the apex is seen to be past
    cdef int row = -floor_of(ROUNDING - highest(branch))
    if may_jump_again(finder, branch) and not branch.cut_short and late < branch.bottom_row + 1 - SPARE:
        jump_in_air(finder, branch[0], highest(branch) - 1, late)
    finder.falls += 1
    return fall(finder, branch, min(row, branch.bottom_row + 1), finder.falls)


cdef int jump_in_air(FlightFinder finder, Branch branch, double y, double late) except -1:
    """Jump once the feet have fallen to `y`, which fixed steps may only see at `late`."""
    cdef double run = finder.physics.run
    cdef int which
    for which in range(2):  # a frame rate may fare worse in one jump, and in the other way in the next
        limit(
            finder, &branch, branch.timings[which].left - run * branch.times[which],
            branch.timings[which].right + run * branch.times[which], 0, 0,
        )
    branch.air_jumps[branch.jumps - 1] = y
    branch.jumps, branch.cut_short = branch.jumps + 1, False
    launch(finder, &branch, STEPPED, late, finder.physics.jump)
    launch(finder, &branch, EXACT, max(y, branch.timings[EXACT].top), finder.physics.jump)
    return rise(finder, &branch, floor_of(late - finder.physics.height) - 1)


cdef int leave_rows_above(FlightFinder finder, Branch* branch, double y) except -1:
    cdef double height = finder.physics.height, seen_by = sure_top(finder, branch)
    while branch.top_row + 1 + height < y:
        leave_row(finder, branch, branch.top_row + 1 + height, True, 3 if branch.top_row + 1 + height < seen_by else 1)
    advance(finder, branch, y, True)
    return 0


cdef int fall(FlightFinder finder, Branch* branch, int row, int64_t which_fall) except -1:
    """Go on down. `row` is the next that the feet enter. Only a split recurses, so a long fall takes no stack."""
    cdef const Physics* physics = &finder.physics
    cdef Branch part
    cdef Run run
    cdef double step, let_up = sure_top(finder, branch) + fall_depth(physics, 0, 2.5 * physics.frame)
    cdef bint solid_only
    while row <= finder.deepest:
        finder.seen.y1 = max(finder.seen.y1, row)
        if may_jump_again(finder, branch) and row <= finder.start.y + height_of(physics, physics.jump):
            step = frame_depth(finder, branch, row)
            if max(row - 1, let_up) < row - SPARE - step:  # the button must have been up for a frame
                leave_rows_above(finder, branch, row - SPARE - step)
                jump_in_air(finder, branch[0], row - SPARE - step, row - SPARE)
        leave_rows_above(finder, branch, row)
        if is_followed_already(finder, branch, row, which_fall):
            return 0
        if row > sure_top(finder, branch):
            land(finder, branch, row)
        solid_only = finder.kind == DROP and row == finder.start.y
        run = run_at(finder.tiles, <int>branch.low, row, not solid_only)
        while run.last < <int>branch.high:
            part = branch[0]
            if enter_gap(finder, &part, run, row, solid_only):
                fall(finder, &part, row + 1, which_fall)
            run = run_at(finder.tiles, run.last + 1, row, not solid_only)
        if not enter_gap(finder, branch, run, row, solid_only):
            return 0
        row += 1
    return 0


cdef inline double frame_depth(FlightFinder finder, const Branch* branch, int row) noexcept:
    """How far it may fall in one frame, as it comes to a row."""
    cdef double speed = branch.timings[STEPPED].top_speed
    return finder.physics.frame * fall_speed(&finder.physics, speed, row - highest(branch))


cdef inline bint is_followed_already(FlightFinder finder, const Branch* branch, int row, int64_t which_fall) noexcept:
    """Branches meet again below a platform. They come from left to right, so one interval a row records them."""
    cdef Passage* passage = &finder.passages[row]
    if passage.fall != which_fall or branch.low > passage.high or branch.high < passage.low:
        passage[0] = Passage(which_fall, branch.low, branch.high)
    elif passage.low <= branch.low and branch.high <= passage.high:
        return True
    else:
        passage.low, passage.high = min(passage.low, branch.low), max(passage.high, branch.high)
    return False


cdef inline bint enter_gap(FlightFinder finder, Branch* branch, Run run, int row, bint solid_only) except -1:
    cdef Tiles tiles = finder.tiles
    cdef Point room = room_in(finder, run)
    cdef bint left, right
    if cell_at(tiles, run.first, row) & (BARRIER if solid_only else BARRIER | PLATFORM) or not narrow(branch, room):
        return False
    # A platform does not hold the body back once the feet are past it, so its gate must end at once.
    left = not cell_at(tiles, run.first - 1, row) & BARRIER and room.x > branch.low - 2
    right = not cell_at(tiles, run.last + 1, row) & BARRIER and room.y < branch.high + 2
    add_gate(finder, branch, room, row + (TOUCHED if left or right else BELOW_LEDGE), True)
    if left or right:
        limit(finder, branch, room.x, room.y, 3, 3)
    branch.bottom_row = max(branch.bottom_row, row)
    room = room_in(finder, run_at(tiles, <int>branch.low, row, False))
    branch.wall_low, branch.wall_high = max(branch.wall_low, room.x), min(branch.wall_high, room.y)
    return True


cdef int land(FlightFinder finder, const Branch* branch, int y) except -1:
    cdef const Row* row = &finder.surfaces.rows[y]
    cdef Py_ssize_t index = first_from(row, branch.low)
    cdef const Spot* spot
    while index < row.count and row.spots[row.spots[index].first].x <= branch.high + ROUNDING:
        spot = row.spots + index
        if (y != finder.start.y or spot.first != finder.home) and (not spot.hangs or can_grab(finder, branch, spot, y)):
            add_flight(finder, branch, row, index, y)
        index = spot.last + 1
    return 0


cdef bint can_grab(FlightFinder finder, const Branch* branch, const Spot* spot, int y) noexcept:
    """A frame later it must still be on the ladder, and off what is below. Its own ladder it climbs instead."""
    cdef double half = finder.physics.half_width
    return (
        frame_depth(finder, branch, y) < min(finder.physics.height, 1) - SPARE and spot.x != finder.start.x
        and not cells_in(finder.tiles, floor_of(spot.x - half), y, floor_of(spot.x + half), y) & BARRIER
    )


cdef inline bint is_no_better(FlightFinder finder, const Flight* flight, const Flight* other, const Row* row) noexcept:
    """Whether another flight, and a run after it, gets to all of its landings as soon."""
    if other.y != flight.y or row.spots[other.first].first != row.spots[flight.first].first:
        return False
    cdef double further = max(other.low - flight.low, flight.high - other.high, 0)
    return other.duration + further / finder.physics.run <= flight.duration


cdef int add_flight(FlightFinder finder, const Branch* branch, const Row* row, Py_ssize_t index, int y) except -1:
    """Only the gates that could turn the body aside are kept."""
    cdef const Spot* spot = row.spots + index
    cdef Gate kept[MOST_GATES]
    cdef const Gate* gate
    cdef int count = 0, i
    reserve(&finder.flights, &finder.capacity, finder.count + 1, sizeof(Flight))
    cdef Flight* flight = finder.flights + finder.count
    memset(flight, 0, sizeof(Flight))
    flight.low = clamp(branch.low, row.spots[spot.first].x, row.spots[spot.last].x)
    flight.high = clamp(branch.high, row.spots[spot.first].x, row.spots[spot.last].x)
    flight.kind, flight.y, flight.first, flight.duration = finder.kind, y, index, branch.times[EXACT]
    for i in range(finder.count):
        if is_no_better(finder, flight, finder.flights + i, row):
            return 0
    cdef float low = flight.low, high = flight.high
    for i in range(branch.gate_count - 1, -1, -1):
        gate = finder.gates + i
        if low < gate.low or high > gate.high:
            if count == MOST_GATES:
                return 0
            low, high = clamp(low, gate.low, gate.high), clamp(high, gate.low, gate.high)
            kept[count] = Gate(low, high, gate.y, gate.stage)
            count += 1
    for i in range(count):
        flight.steering.gates[i] = kept[count - 1 - i]
    flight.steering.gate_count, flight.steering.grabs, flight.steering.let_go = count, spot.hangs, branch.let_go
    if finder.home >= 0:
        flight.steering.from_ladder = finder.surfaces.rows[<int>finder.start.y].spots[finder.home].hangs
    if finder.kind == JUMP:
        flight.steering.air_jump_count = branch.jumps - 1
        for i in range(branch.jumps - 1):
            flight.steering.air_jumps[i] = branch.air_jumps[i]
    finder.count += 1
    return 0
