"""Body: the parts of one agent, and how Python reads them and starts and ends orders on them."""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents.body._avoidance cimport forget_order, stand, take_post
from pathfind.agents.body._corridor cimport FIELD, NO_LEG, begin_corridor, clear_corridor, point_of
from pathfind.agents.body._motion cimport displace, face, init_motion, move_to, set_velocity
from pathfind.agents.body._order cimport (
    ARRIVED, BLOCKED, CHASE, DRIVE, IDLE, MOVING, NAVIGATE, State, arrive, begin_order, block, end_order,
    set_drive, set_options, set_speed,
)
from pathfind.agents.body._replanning cimport (
    NOW, REQUESTED, begin_plan, hurry, invalidate, lift_throttle, set_policy, withdraw,
)
from pathfind.agents.body._target cimport AGENT
from pathfind.agents.body._traits cimport set_traits, set_usual_speed
from pathfind.core._path cimport route_add_point
from pathfind.core._plane cimport distance, norm, point, same, unit
from pathfind.core._random cimport random_direction, random_fraction
from pathfind.core._read cimport read_amount, read_number, read_point

from pathfind.agents.body.state import AgentState
from pathfind.core.errors import InvalidValueError
from pathfind.core.saves.structs import from_values, to_values

cdef double LEAST_CROWD_RADIUS = 1e-9
cdef Map OPEN_PLANE = Map()
cdef dict STATES = {
    IDLE: AgentState.IDLE, MOVING: AgentState.MOVING, ARRIVED: AgentState.ARRIVED, BLOCKED: AgentState.BLOCKED,
}
cdef dict STATE_CODES = {state: code for code, state in STATES.items()}


cdef bint has_point(Path path, Py_ssize_t index) noexcept:
    return path is not None and not path.route.of_cells and 0 <= index < path.route.count


@cython.final
cdef class Body:
    """Hold the world's lock to start, change or end an order.

    `owner` is the public Agent. `system` runs it, `handle` is its last order, and `listeners` are its
    handlers and brain; each may be None.
    """

    def __cinit__(self, owner):
        self.owner, self.map = owner, OPEN_PLANE
        set_traits(&self.traits, 0, INFINITY, 0, 0)
        init_motion(&self.motion)
        stand(&self.avoidance, self.motion.position)

    def set_up(self, Map map not None, radius, acceleration, uint64_t group, uint64_t avoids):
        cdef double size = read_amount(radius, "radius"), limit = INFINITY
        if acceleration is not None and read_number(acceleration, "acceleration") != INFINITY:
            limit = read_amount(acceleration, "acceleration")
            if limit == 0:
                raise InvalidValueError("acceleration must be above 0, or None for no limit.")
        if group and size < LEAST_CROWD_RADIUS:
            raise InvalidValueError("An agent that avoids others needs a size. Give it a radius above 0.")
        self.map = map
        set_traits(&self.traits, size, limit, group, avoids)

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
        target.kind, target.source, target.body = AGENT, self.owner, self
        target.motion, target.traits = &self.motion, &self.traits
        target.locate()
        return target

    @property
    def position(self):
        return self.motion.position.x, self.motion.position.y

    @position.setter
    def position(self, value):
        cdef Point to
        read_point(value, "position", &to)
        if displace(&self.motion, to):
            take_post(&self.avoidance, to)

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
        face(&self.motion, unit(direction))

    @property
    def radius(self):
        return self.traits.radius

    @property
    def footprint(self):
        return self.traits.footprint

    @property
    def acceleration(self):
        return None if self.traits.acceleration == INFINITY else self.traits.acceleration

    @property
    def groups(self):
        """The bit of its own group, and the bits of those that it avoids."""
        return self.traits.group, self.traits.avoids

    @property
    def solid(self):
        """Whether it cannot slip between walls that meet at a corner, as an unsteered point can."""
        return self.traits.steered or self.traits.radius > 0

    @property
    def speed(self):
        return self.traits.speed

    @speed.setter
    def speed(self, value):
        set_usual_speed(&self.traits, read_amount(value, "speed"))
        set_speed(&self.order, self.traits.speed)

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
    def awaits_search(self):
        return self.replanning.plan == REQUESTED

    @property
    def path(self):
        cdef Corridor* corridor = &self.corridor
        cdef Path path = Path.__new__(Path)
        cdef Point end = self.motion.position if corridor.source == NO_LEG else corridor.waypoint
        if self.route is not None and (self.stops is None or self.order.state != ARRIVED):
            return self.route
        if self.stops is not None:
            return self.stops
        if corridor.source == NO_LEG and self.order.state != ARRIVED:
            return Path()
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
        forget_order(&self.avoidance, self.motion.position, False)
        withdraw(&self.replanning)
        self.map, self.target, self.stops, self.route = map, None, None, None
        begin_order(&self.order, kind, goal, stop)
        begin_corridor(&self.corridor, self.motion.position, goal)
        begin_plan(&self.replanning, goal)
        if kind != DRIVE:
            hurry(&self.replanning, NOW)

    def head_for(self, Target target not None, Map map not None, options, bint chases):
        self.set_options(options)
        self.begin(CHASE if chases else NAVIGATE, map, target.at, 0)
        self.target = target

    def follow(self, Path stops not None, Py_ssize_t first, Map map not None, options):
        if not has_point(stops, first):
            raise InvalidValueError(f"There is no point {first} to follow.")
        self.set_options(options)
        self.begin(FOLLOW, map, point_of(stops, first), first)
        self.stops = stops

    def drive(self, velocity, Map map not None, options):
        cdef Point wanted
        read_point(velocity, "velocity", &wanted)
        self.set_options(options)
        if self.order.kind != DRIVE:
            self.begin(DRIVE, map, self.order.goal, 0)
        set_drive(&self.order, wanted)

    def set_options(self, options):
        set_options(&self.order, options, self.traits.speed)
        set_policy(&self.replanning, options)

    def retarget(self, Target target not None):
        self.target = target

    def repath(self):
        invalidate(&self.replanning)
        lift_throttle(&self.replanning)
        hurry(&self.replanning, NOW)

    def end(self, state, Map map=None):
        """Drop the goal. An order that picks its own goals gives the map that they will be on."""
        end_order(&self.order, <State>STATE_CODES[state])
        set_speed(&self.order, self.traits.speed)
        clear_corridor(&self.corridor, False)
        withdraw(&self.replanning)
        forget_order(&self.avoidance, self.motion.position, self.order.state == ARRIVED)
        self.target, self.map = None, self.map if map is None else map

    # Saving

    @property
    def progress(self):
        """What has become of the order since it was given."""
        return {
            "speed": self.order.speed,
            "next_point": self.order.stop,
            "velocity": (self.order.velocity.x, self.order.velocity.y),
        }

    @property
    def random_state(self):
        return self.random

    def restore(self, position, velocity, facing, uint64_t random):
        self.random = random
        move_to(&self.motion, point(position[0], position[1]))
        set_velocity(&self.motion, point(velocity[0], velocity[1]))
        face(&self.motion, point(facing[0], facing[1]))
        take_post(&self.avoidance, self.motion.position)

    def resume(self, state, double speed):
        """Take up a restored order where it was, so that an event that has fired does not fire again."""
        set_speed(&self.order, speed)
        if state == AgentState.ARRIVED:
            arrive(&self.order)
        elif state == AgentState.BLOCKED:
            block(&self.order)

    def save_working_state(self):
        parts = [self.motion, self.order, self.corridor, self.replanning, self.avoidance]
        return {"values": to_values(parts), "route": self.route, "stops": self.stops}

    def load_working_state(self, saved, Target target):
        parts = [self.motion, self.order, self.corridor, self.replanning, self.avoidance]
        motion, order, corridor, replanning, avoidance = from_values(parts, saved["values"])
        if (corridor["source"] == ROUTE and not has_point(saved["route"], corridor["index"])) or (
            order["kind"] == FOLLOW and not has_point(saved["stops"], order["stop"])
        ) or order["state"] not in STATES:
            raise ValueError("an agent is on a route that it does not have")
        self.motion, self.order, self.corridor = motion, order, corridor
        self.replanning, self.avoidance = replanning, avoidance
        self.route, self.stops, self.target = saved["route"], saved["stops"], target
