"""Landings: turns the branches that come to a floor into flights."""

cimport cython
from libc.string cimport memset

from pathfind.core._memory cimport release, reserve
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._branch cimport EXACT, GRABS_RISING, SPARE, STEPPED, Timing, frame_depth, lag_of
from pathfind.platformer._move cimport JUMP, MOST_GATES, sidestep_time
from pathfind.platformer._physics cimport CLEARANCE, ROUNDING, clamp
from pathfind.platformer._surfaces cimport Row, Spot, can_hang_below, first_from, is_on_ladder, middle_of, spot_at
from pathfind.platformer._tiles cimport BARRIER, cells_in

cdef double SAME_TIME = 0.005  # seconds


@cython.final
cdef class Landings:
    def __cinit__(self, Surfaces surfaces not None):
        self.surfaces, self.physics = surfaces, surfaces.physics
        # Fixed steps may fall a little further than was foreseen, and see an apex late.
        self.hang_depth = self.physics.height - SPARE - 2 * self.physics.gravity * self.physics.frame ** 2

    def __dealloc__(self):
        release(self.flights)

    cdef int land(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1:
        """Add a flight to each surface and ladder that a branch meets in a row, but for its own."""
        cdef const Row* row = &self.surfaces.rows[y]
        cdef Py_ssize_t index = first_from(row, branch.low)
        cdef const Spot* spot
        while index < row.count and row.spots[row.spots[index].first].x <= branch.high + ROUNDING:
            spot = row.spots + index
            if (y != <int>start.y or spot.first != start.home) and (
                not spot.hangs or (is_other_ladder(start, spot, y) and can_grab(self, branch, spot, y))
            ):
                add_flight(self, start, branch, gates, index, y, 0)
            index = spot.last + 1
        return 0

    cdef int grab_rising(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1:
        """Add a flight to each ladder in a row that a branch rises to."""
        cdef const Row* row = &self.surfaces.rows[y]
        cdef Py_ssize_t index = first_from(row, branch.low), count
        cdef const Spot* spot
        if self.physics.jump * self.physics.frame >= 1 - SPARE:
            return 0
        while index < row.count and row.spots[row.spots[index].first].x <= branch.high + ROUNDING:
            spot, count = row.spots + index, self.count
            if spot.hangs and can_hang_short_of(self, middle_of(spot.x), y):
                if is_other_ladder(start, spot, y) and is_in_column(&self.physics, branch, spot):
                    add_flight(self, start, branch, gates, index, y, 0)
                    if self.count > count:
                        self.flights[count].steering.grabs = GRABS_RISING
            index = spot.last + 1
        return 0

    cdef int catch_ladders(self, const Start* start, const Branch* branch, const Gate* gates, int y) except -1:
        """Add a flight to each ladder that ends in a row, for a branch that is `hang_depth` below it."""
        cdef const Row* row = &self.surfaces.rows[y]
        cdef Py_ssize_t index = first_from(row, branch.low)
        cdef const Spot* middle
        while index < row.count and row.spots[row.spots[index].first].x <= branch.high + ROUNDING:
            middle = spot_at(self.surfaces, middle_of(row.spots[index].x), y) if row.spots[index].hangs else NULL
            if can_hang_below(self.surfaces, middle, y, self.physics.height):
                if is_other_ladder(start, middle, y) and can_grab(self, branch, middle, y):
                    add_flight(self, start, branch, gates, index, y, self.hang_depth)
            index = row.spots[index].last + 1
        return 0


cdef inline bint is_other_ladder(const Start* start, const Spot* spot, int y) noexcept:
    """A body climbs the ladder that it is at, and does not hop along it."""
    return middle_of(spot.x) != middle_of(start.low) or not start.ladder_top <= y <= start.ladder_bottom


cdef inline bint can_hang_short_of(Landings landings, double middle, int y) noexcept:
    """A rising body takes hold up to a frame below the row that it aims for."""
    cdef Surfaces surfaces = landings.surfaces
    return is_on_ladder(surfaces.tiles, middle, y) or (
        landings.physics.jump * landings.physics.frame < landings.hang_depth
        and can_hang_below(surfaces, spot_at(surfaces, middle, y), y, landings.physics.height)
    )


cdef inline bint is_in_column(const Physics* physics, const Branch* branch, const Spot* spot) noexcept:
    """Whether it can be in a ladder's column as the frame that brings it there begins."""
    cdef const Timing* timing = &branch.timings[STEPPED]
    return (
        branch.low + lag_of(physics, &timing.left, timing.frame) <= floor_of(spot.x) + 1 - CLEARANCE
        and branch.high - lag_of(physics, &timing.right, timing.frame) >= floor_of(spot.x) + CLEARANCE
    )


cdef bint can_grab(Landings landings, const Branch* branch, const Spot* spot, int y) noexcept:
    """It takes hold in the frame that would bring it there, or else in the next. It must keep off what is below."""
    cdef double half = landings.physics.half_width
    if not is_on_ladder(landings.surfaces.tiles, middle_of(spot.x), y):  # at its end, the next frame is too late
        if not is_in_column(&landings.physics, branch, spot):
            return False
    return (
        landings.hang_depth > 0 and frame_depth(&landings.physics, branch, y) < 1 - SPARE
        and not cells_in(landings.surfaces.tiles, floor_of(spot.x - half), y, floor_of(spot.x + half), y) & BARRIER
    )


cdef inline bint is_no_better(const Physics* physics, const Flight* flight, const Flight* other) noexcept:
    """Whether another flight, with runs before and after it, does all that it does as soon."""
    if other.y != flight.y or other.surface != flight.surface:
        return False
    cdef double before = max(other.first_take_off - flight.first_take_off, flight.last_take_off - other.last_take_off)
    cdef double after = max(other.low - flight.low, flight.high - other.high)
    cdef double longest = max(flight.high - flight.first_take_off, flight.last_take_off - flight.low)
    cdef double further = max(max(before, 0) + max(after, 0), min(longest, flight.reach) - other.reach)
    cdef double on_foot = further / physics.run + (other.below - flight.below) / physics.climb
    return other.duration + on_foot <= flight.duration + SAME_TIME


cdef inline bint find_take_offs(Flight* flight, const Start* start, const Branch* branch) noexcept:
    """The branch is sure of its limits only from the ends of its start. From between, a flight has just its `reach`."""
    cdef double first = clamp(branch.least_start, start.low, start.high)
    cdef double last = clamp(branch.most_start, start.low, start.high)
    if first > start.low:
        flight.low = max(flight.low, first - flight.reach)
    if last < start.high:
        flight.high = min(flight.high, last + flight.reach)
    flight.first_take_off, flight.last_take_off = first - start.sidestep, last - start.sidestep
    return first <= last and flight.low <= flight.high


cdef int add_flight(
    Landings landings, const Start* start, const Branch* branch, const Gate* gates, Py_ssize_t index, int y, float below
) except -1:
    """Only the gates that could turn the body aside are kept."""
    cdef const Row* row = &landings.surfaces.rows[y]
    cdef const Spot* spot = row.spots + index
    cdef Gate kept[MOST_GATES]
    cdef const Gate* gate
    cdef int count = 0, i
    reserve(&landings.flights, &landings.capacity, landings.count + 1, sizeof(Flight))
    cdef Flight* flight = landings.flights + landings.count
    memset(flight, 0, sizeof(Flight))
    flight.low = clamp(branch.low, row.spots[spot.first].x, row.spots[spot.last].x)
    flight.high = clamp(branch.high, row.spots[spot.first].x, row.spots[spot.last].x)
    flight.kind, flight.y, flight.surface, flight.below = start.kind, y, spot.first, below
    flight.duration = sidestep_time(&landings.physics, start.sidestep) + branch.times[EXACT]
    flight.speed, flight.reach = start.speed, landings.physics.run * max(branch.steered, 0)
    flight.least_start, flight.most_start = branch.least_start, branch.most_start
    if not find_take_offs(flight, start, branch):
        return 0
    for i in range(landings.count):
        if is_no_better(&landings.physics, flight, landings.flights + i):
            return 0
    cdef float low = flight.low, high = flight.high
    for i in range(branch.gate_count - 1, -1, -1):
        gate = gates + i
        if low < gate.low or high > gate.high:
            if count == MOST_GATES:
                return 0
            kept[count] = Gate(
                clamp(low, gate.low, gate.high), clamp(high, gate.low, gate.high), gate.y, gate.stage, gate.foreseen
            )
            if gate.foreseen:  # it may open before the gates that come first, so they are needed too
                low, high = min(low, kept[count].low), max(high, kept[count].high)
            else:
                low, high = kept[count].low, kept[count].high
            count += 1
    for i in range(count):
        flight.steering.gates[i] = kept[count - 1 - i]
    flight.steering.gate_count, flight.steering.grabs, flight.steering.let_go = count, spot.hangs, branch.let_go
    flight.steering.from_ladder, flight.steering.sidestep = start.hangs, start.sidestep
    if start.kind == JUMP:
        flight.steering.air_jump_count = branch.jumps - 1
        for i in range(branch.jumps - 1):
            flight.steering.air_jumps[i] = branch.air_jumps[i]
        flight.steering.jumps_rising = branch.has_late
    landings.count += 1
    return 0
