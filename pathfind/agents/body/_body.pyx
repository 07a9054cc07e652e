"""Body: the parts of one agent, and how Python reads them and starts and ends orders on them."""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents.body._avoidance cimport DETOUR, GATHERED, NO_MANOEUVRE, WAIT, keep_manoeuvre, take_post
from pathfind.agents.body._corridor cimport FIELD, begin_corridor, clear_corridor, point_of
from pathfind.agents.body._gait cimport watch_goal
from pathfind.agents.body._motion cimport (
    CROSSING, NO_FORCE, PUSH, apply_force, displace, face_exactly, move_to, note_displacement, set_floor,
    set_velocity,
)
from pathfind.agents.body._order cimport (
    ARRIVED, BLOCKED, CHASE, IDLE, MOVING, NAVIGATE, State, arrive, begin_order, block, end_order,
    set_drive, set_options, set_roaming, set_speed, set_stop,
)
from pathfind.agents.body._replanning cimport (
    NOW, REQUESTED, begin_plan, hurry, invalidate, lift_throttle, saw_map, set_policy, withdraw,
)
from pathfind.agents.body._target cimport AGENT
from pathfind.agents.body._traits cimport init_traits, set_pace, set_traits, speed_factor
from pathfind.agents.body._watchdog cimport has_given_up, note_goal_moved, note_progress, reset_watchdog
from pathfind.agents.maps._site cimport holds
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release
from pathfind.core._path cimport route_add_point
from pathfind.core._plane cimport along, minus, norm, point, same, unit
from pathfind.core._random cimport random_direction, random_fraction
from pathfind.core._read cimport read_amount, read_point

from pathfind.agents.body.settings import Settings
from pathfind.agents.body.state import AgentState
from pathfind.core.errors import InvalidValueError
from pathfind.core.saves.structs import from_values, to_values

cdef Avoidance BLANK
cdef Map OPEN_PLANE = Map()
cdef object NO_SETTINGS = Settings()
cdef dict STATES = {
    IDLE: AgentState.IDLE, MOVING: AgentState.MOVING, ARRIVED: AgentState.ARRIVED, BLOCKED: AgentState.BLOCKED,
}
cdef dict STATE_CODES = {state: code for code, state in STATES.items()}
STATES_BY_CODE = [STATES[code] for code in sorted(STATES)]


cdef bint has_point(Path path, Py_ssize_t index) noexcept:
    return path is not None and not path.route.of_cells and 0 <= index < path.route.count


@cython.final
cdef class Body:
    """Hold the world's lock to start, change or end an order.

    `owner` is the public Agent. `system` runs it, `intent` is that of its last order, and `listeners` are its
    handlers and brain; each may be None.
    """

    def __cinit__(self, owner):
        self.owner, self.map, self.settings = owner, OPEN_PLANE, NO_SETTINGS
        init_traits(&self.traits)
        face_exactly(&self.motion, point(0, 1))
        self.avoidance = &BLANK

    def __dealloc__(self):
        if self.avoidance != &BLANK:
            release(self.avoidance)

    def configure(self, settings, uint64_t group, uint64_t avoids):
        """Take on checked settings. One who has grown into a wall moves out of it."""
        cdef Point spot = self.motion.position
        cdef bint resized = self.system is not None and settings[:2] != self.settings[:2]
        cdef void* memory
        if self.avoidance == &BLANK and (group or settings.acceleration or settings.turn_rate):
            memory = allocate_zeroed(1, sizeof(Avoidance))
            if memory == NULL:
                out_of_memory()
            self.avoidance = <Avoidance*>memory
        note_end(self, False)
        set_traits(&self.traits, settings, group, avoids)
        self.settings = settings
        if resized:
            self.map.lock()
            try:
                self.map.place(&spot, self.traits.footprint)
            finally:
                self.map.unlock()
            move_to(&self.motion, spot)
            clear_corridor(&self.corridor, False)
            self.repath()
        note_displacement(&self.motion, 0)
        note_end(self, False)

    def seed(self, uint64_t seed, uint64_t serial):
        cdef uint64_t state = <uint64_t>(random_fraction(&seed) * 2.0 ** 53) + serial
        self.random = <uint64_t>(random_fraction(&state) * 2.0 ** 53)

    def random_fraction(self):
        return random_fraction(&self.random)

    def random_direction(self):
        cdef Point direction = random_direction(&self.random)
        return direction.x, direction.y

    def as_target(self):
        cdef Target target = Target.__new__(Target)
        target.kind, target.source, target.member = AGENT, self.owner, self
        target.motion, target.traits = &self.motion, &self.traits
        target.locate()
        return target

    @property
    def position(self):
        return self.motion.position.x, self.motion.position.y

    @position.setter
    def position(self, value):
        cdef Point to, was = self.motion.position, waypoint = self.corridor.waypoint
        read_point(value, "position", &to)
        if not displace(&self.motion, to):
            return
        if self.traits.steered:
            take_post(self.avoidance, to)
        if self.neighbors is not None:
            self.neighbors.update(self)
        if distance(was, to) > teleport_distance(self):
            note_end(self, False)
            reset_watchdog(&self.watchdog)
            apply_force(&self.motion, NO_FORCE, to, 0)
        elif self.corridor.source != NO_LEG:
            note_progress(&self.watchdog, distance(was, waypoint) - distance(to, waypoint))

    @property
    def own_position(self):
        """As the game sees it."""
        cdef Point at = own_position(self)
        return at.x, at.y

    @own_position.setter
    def own_position(self, value):
        cdef Point to
        if self.site is None:
            self.position = value
        else:
            read_point(value, "position", &to)
            if not same(to, own_position(self)):
                self.position = to.x + self.site.shift.x, to.y + self.site.shift.y

    @property
    def floor(self):
        return self.motion.floor

    @floor.setter
    def floor(self, int floor):
        set_floor(&self.motion, floor)

    def enter(self, entry, double seconds):
        """Appear at the far end of a link, and wait there for so many seconds."""
        cdef Point end
        read_point(entry, "entry", &end)
        move_to(&self.motion, end)
        apply_force(&self.motion, CROSSING, end, seconds)
        if self.traits.steered:
            take_post(self.avoidance, end)
        reset_watchdog(&self.watchdog)

    def step_clear(self):
        """If it hangs over the edge of its site where the next map has gone, glide to where it fits."""
        cdef Point at = self.motion.position, spot = at, half = point(self.traits.footprint.x, self.traits.footprint.y)
        if self.site is None or not self.traits.speed or self.motion.force == CROSSING or (
            holds(self.site, minus(at, half)) and holds(self.site, along(at, half, 1))
        ):
            return
        self.map.lock()
        try:
            self.map.place(&spot, self.traits.footprint)
        finally:
            self.map.unlock()
        if not same(spot, at):
            apply_force(&self.motion, CROSSING, spot, distance(at, spot) / self.traits.speed)
            if self.traits.steered:
                take_post(self.avoidance, spot)

    @property
    def velocity(self):
        return self.motion.velocity.x, self.motion.velocity.y

    @property
    def facing(self):
        return self.motion.facing.x, self.motion.facing.y

    @facing.setter
    def facing(self, value):
        cdef Point direction
        read_point(value, "facing", &direction)
        if norm(direction) == 0:
            raise InvalidValueError("facing must be a direction, such as (1, 0), not (0, 0).")
        face_exactly(&self.motion, unit(direction))

    @property
    def bearing(self):
        return self.motion.bearing_x, self.motion.bearing_y

    cdef void look_at(self, Point spot) noexcept:
        """So that a sprite faces the right way straight after an order."""
        if self.traits.turn_rate == INFINITY and not self.traits.paused and distance(spot, self.motion.position) > 0:
            face_exactly(&self.motion, unit(minus(spot, self.motion.position)))

    def push(self, velocity, duration):
        cdef Point forced
        read_point(velocity, "velocity", &forced)
        cdef double seconds = read_amount(duration, "duration")
        if self.motion.force != CROSSING:
            apply_force(&self.motion, PUSH, forced, seconds)

    @property
    def radius(self):
        return self.traits.radius

    @property
    def footprint(self):
        return self.traits.footprint

    @property
    def solid(self):
        """Whether it cannot slip between walls that meet at a corner, as an unsteered point can."""
        return self.traits.steered or self.traits.footprint.x > 0 or self.traits.footprint.y > 0

    @property
    def speed(self):
        return self.traits.speed

    @property
    def speed_scale(self):
        return self.traits.speed_scale

    @property
    def paused(self):
        return self.traits.paused != 0

    def set_speed(self, speed):
        """It replaces the speed of the present order too."""
        set_pace(&self.traits, read_amount(speed, "speed"), self.traits.speed_scale, self.traits.paused)
        set_speed(&self.order, self.traits.speed, speed_factor(&self.traits))

    def slow(self, speed_scale, bint paused):
        set_pace(&self.traits, self.traits.speed, read_amount(speed_scale, "speed_scale"), paused)
        set_speed(&self.order, self.order.own_speed, speed_factor(&self.traits))

    @property
    def state(self):
        return STATES[self.order.state]

    @property
    def goal(self):
        return self.order.goal.x, self.order.goal.y

    @property
    def waypoint(self):
        if self.order.state == MOVING and self.corridor.source != NO_LEG:
            return self.corridor.waypoint.x, self.corridor.waypoint.y
        return None

    @property
    def search_ends(self):
        """Under gravity, they are where it and its target will land."""
        if self.gait is None:
            return self.position, self.goal
        cdef Point start = self.gait.state.origin_centre, goal = self.gait.state.aim_centre
        return (start.x, start.y), (goal.x, goal.y)

    @property
    def awaits_search(self):
        return self.replanning.plan == REQUESTED

    @property
    def needs_leg(self):
        return needs_leg(self)

    @property
    def wants_partial(self):
        """With a `stop_distance`, the nearest place to a goal that cannot be reached may be near enough.

        One who is in a wall needs the start of a route, wherever that leads.
        """
        return self.order.partial or self.order.range > 0 or (
            self.gait is None and not self.map.can_walk(self.position, self.position, self.traits.footprint)
        )

    @property
    def path(self):
        cdef Corridor* corridor = &self.corridor
        cdef Path path = Path.__new__(Path)
        cdef Point end = self.motion.position if corridor.source == NO_LEG else corridor.waypoint
        if self.route is not None and corridor.outcome != UNPLANNED and (
            self.stops is None or self.order.state != ARRIVED
        ):
            return self.route
        if self.stops is not None:
            return self.stops
        if self.order.state != ARRIVED and (corridor.source == NO_LEG or corridor.outcome == UNPLANNED):
            return Path(status="unplanned")
        route_add_point(&path.route, corridor.origin.x, corridor.origin.y)
        if not same(corridor.origin, end):
            route_add_point(&path.route, end.x, end.y)
        path.route.length = distance(corridor.origin, end)
        self.map.lock()
        try:
            path.route.cost = self.map.cost(corridor.origin, end)
            if corridor.source == FIELD and self.target is not None and self.target.field is not None:
                self.target.field.extend(end, &path.route)
        finally:
            self.map.unlock()
        return path

    # Orders

    cdef void begin(self, Kind kind, Map map, Point goal, int stop) noexcept:
        """It keeps walking its old leg until it has a new one, and so does not stutter."""
        clear_corridor(&self.corridor, self.order.state == MOVING and map is self.map and kind != DRIVE)
        note_end(self, False)
        reset_watchdog(&self.watchdog)
        withdraw(&self.replanning)
        self.map, self.target, self.stops, self.route = map, None, None, None
        begin_order(&self.order, kind, goal, stop)
        begin_corridor(&self.corridor, self.motion.position, goal)
        begin_plan(&self.replanning, goal)
        if self.gait is not None:
            watch_goal(&self.gait.state, goal)
        if kind != DRIVE:
            hurry(&self.replanning, NOW)

    def head_for(
        self, Target target not None, Map map not None, options, bint chases=False, bint roams=False,
        bint goes_on=False,
    ):
        """With `goes_on`, it is the same order with another goal. Its watchdog runs on, and it still gives way."""
        cdef Watchdog watchdog = self.watchdog
        cdef Avoidance before = self.avoidance[0]
        cdef bint runs_on = goes_on and self.order.kind != NO_ORDER and not has_given_up(&watchdog)
        detour, superior = self.detour, self.superior
        note_goal_moved(&watchdog, distance(self.order.goal, target.at))
        self.set_options(options)
        self.begin(CHASE if chases else NAVIGATE, map, target.at, 0)
        set_roaming(&self.order, roams)
        if runs_on:
            self.watchdog = watchdog
        if goes_on and gives_way(&before):
            keep_manoeuvre(self.avoidance, &before)
            self.detour, self.superior = detour, superior
        self.target = target
        self.look_at(target.at)

    def follow(self, Path stops not None, Py_ssize_t first, Map map not None, options):
        if not has_point(stops, first):
            raise InvalidValueError(f"There is no point {first} to follow.")
        self.set_options(options)
        self.begin(FOLLOW, map, point_of(stops, first), first)
        self.stops = stops
        if same(self.order.goal, self.motion.position) and has_point(stops, first + 1):
            first += 1
        self.look_at(point_of(stops, first))

    def switch_stops(self, Path stops not None, Py_ssize_t first):
        """Go on with the same `follow` by other points. It keeps its rank in the crowd, and its watchdog runs on."""
        if not has_point(stops, first):
            raise InvalidValueError(f"There is no point {first} to follow.")
        self.stops, self.route = stops, None
        note_goal_moved(&self.watchdog, distance(self.order.goal, point_of(stops, first)))
        set_stop(&self.order, first, point_of(stops, first))
        clear_corridor(&self.corridor, True)
        begin_corridor(&self.corridor, self.motion.position, self.order.goal)
        withdraw(&self.replanning)
        begin_plan(&self.replanning, self.order.goal)
        hurry(&self.replanning, NOW)

    def drive(self, velocity, Map map not None, options):
        cdef Point wanted
        read_point(velocity, "velocity", &wanted)
        self.set_options(options)
        if self.order.kind != DRIVE:
            self.begin(DRIVE, map, self.order.goal, 0)
        set_drive(&self.order, wanted)
        self.look_at(along(self.motion.position, wanted, 1))

    def set_options(self, options):
        set_options(&self.order, options)
        cdef double speed = self.traits.speed if options.speed is None else options.speed
        set_speed(&self.order, speed, speed_factor(&self.traits))
        set_policy(&self.replanning, options)

    def retarget(self, Target target not None):
        self.target = target

    def change_map(self, Map map not None):
        """Go on as after an edit of all its map, on a grid that has the same coordinates."""
        self.map = map
        saw_map(&self.replanning, 0)

    def repath(self):
        invalidate(&self.replanning)
        lift_throttle(&self.replanning)
        hurry(&self.replanning, NOW)

    def end(self, state, Map map=None):
        """Drop the goal. An order that picks its own goals gives the map that they will be on."""
        end_order(&self.order, <State>STATE_CODES[state])
        set_speed(&self.order, self.traits.speed, speed_factor(&self.traits))
        clear_corridor(&self.corridor, False)
        withdraw(&self.replanning)
        note_end(self, self.order.state in (ARRIVED, BLOCKED) and self.avoidance.gathering >= GATHERED)
        self.target, self.map = None, self.map if map is None else map

    # Saving

    @property
    def progress(self):
        """What has become of the order since it was given."""
        return {
            "speed": self.order.own_speed,
            "next_point": self.order.stop,
            "velocity": (self.order.velocity.x, self.order.velocity.y),
        }

    @property
    def force(self):
        if self.motion.force == NO_FORCE:
            return None
        kind, forced = "push" if self.motion.force == PUSH else "crossing", self.motion.forced
        return {"kind": kind, "vector": (forced.x, forced.y), "seconds": self.motion.forced_for}

    @property
    def random_state(self):
        return self.random

    def restore(self, position, velocity, facing, force, uint64_t random):
        self.random = random
        if force is not None:
            x, y = force["vector"]
            apply_force(&self.motion, PUSH if force["kind"] == "push" else CROSSING, point(x, y), force["seconds"])
        move_to(&self.motion, point(position[0], position[1]))
        set_velocity(&self.motion, point(velocity[0], velocity[1]))
        face_exactly(&self.motion, point(facing[0], facing[1]))
        note_end(self, False)

    def resume(self, state, double speed):
        """Take up a restored order where it was, so that an event that has fired does not fire again."""
        set_speed(&self.order, speed, speed_factor(&self.traits))
        if state == AgentState.ARRIVED:
            arrive(&self.order)
        elif state == AgentState.BLOCKED:
            block(&self.order)

    cdef list parts(self):
        parts = [self.motion, self.order, self.corridor, self.replanning, self.watchdog]
        return [*parts, self.avoidance[0]] if self.traits.steered else parts

    def save_working_state(self):
        others = [None if each is None else each.owner for each in (self.superior, self.blocker)]
        paths, gait = (self.route, self.stops, self.detour), None if self.gait is None else self.gait.save()
        return {"values": to_values(self.parts()), "gait": gait, "paths": paths, "others": others}

    def load_working_state(self, saved, Target target, Body superior, Body blocker):
        motion, order, corridor, replanning, watchdog, *steered = from_values(self.parts(), saved["values"])
        route, stops, detour = saved["paths"]
        fits = order["state"] in STATES and (corridor["source"] != ROUTE or has_point(route, corridor["index"]))
        fits &= order["kind"] != FOLLOW or has_point(stops, order["stop"])
        for avoidance in steered:
            fits &= avoidance["manoeuvre"] in (NO_MANOEUVRE, WAIT) or has_point(detour, avoidance["point"])
            fits &= avoidance["manoeuvre"] <= DETOUR or superior is not None
        if not fits:
            raise ValueError("an agent is on a way that it does not have")
        self.motion, self.order, self.corridor = motion, order, corridor
        self.replanning, self.watchdog = replanning, watchdog
        for avoidance in steered:
            self.avoidance[0] = avoidance
        self.route, self.stops, self.detour = route, stops, detour
        self.target, self.superior, self.blocker = target, superior, blocker
        self.gait = None if saved["gait"] is None else Gait(saved["gait"])
