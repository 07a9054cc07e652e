"""The compiled halves of an agent and of its target: the numbers that the kernels read and write."""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents._body cimport (
    ARRIVED, DRIVE, FIELD, FOLLOW, MOVING, NO_LEG, REST, ROUTE, STALE, Errand, Phase,
)
from pathfind.agents._dice cimport random_fraction, random_way
from pathfind.core._path cimport FOUND, route_add_point
from pathfind.core._plane cimport distance as gap, norm, point, same, times
from pathfind.core._read cimport read_amount, read_number, read_point

from reprlib import repr as brief

from pathfind.core._read import as_bounds
from pathfind.core.errors import InvalidTypeError, InvalidValueError

cdef enum:
    FIXED, AGENT, HAS_POSITION, HAS_POS, HAS_RECT, FUNCTION, RECT


cdef inline bint is_plain(number) noexcept:
    return type(number) is float or type(number) is int


cdef int kind_of(target) except -1:
    if type(target) is tuple:
        return FIXED
    if isinstance(target, Mover):
        return AGENT
    for kind, name in ((HAS_POSITION, "position"), (HAS_POS, "pos"), (HAS_RECT, "rect")):
        if hasattr(target, name):
            return kind
    if hasattr(target, "left") and hasattr(target, "top"):
        return RECT
    if callable(target):
        return FUNCTION
    if hasattr(target, "__getitem__"):
        return FIXED
    raise InvalidTypeError(
        "A target must be a point, a rect, an agent, an object with position, pos or rect, or a function "
        f"that returns a point, not {brief(target)}."
    )


@cython.final
cdef class Quarry:
    """A target, read once a tick for all the `members` who head for it."""

    def __init__(self, target):
        self.kind, self.source = kind_of(target), target
        if self.kind == FIXED:
            read_point(target, "target", &self.at)
            if not (type(target) is tuple and is_plain(target[0]) and is_plain(target[1])):
                self.source = self.point  # a copy that can be hashed, and that the game cannot change
        self.locate()

    @property
    def point(self):
        return self.at.x, self.at.y

    @property
    def moves(self):
        return self.kind != FIXED

    def resembles(self, target):
        """Whether both are points, rects or functions: things that a game may make anew in each frame."""
        return self.kind in (FIXED, RECT, FUNCTION) and kind_of(target) == self.kind

    cpdef int locate(self) except -1:
        """Read where the target is. This runs the game's code."""
        cdef Point at = self.at
        cdef Body* body
        if self.kind == AGENT:
            body = &(<Mover?>self.source).body
            at, self.radius, self.group = body.position, body.radius, body.group
        elif self.kind == HAS_POSITION:
            read_point(self.source.position, "The target's position", &at)
        elif self.kind == HAS_POS:
            read_point(self.source.pos, "The target's pos", &at)
        elif self.kind == HAS_RECT or self.kind == RECT:
            rect = self.source if self.kind == RECT else self.source.rect
            left, top, right, bottom = as_bounds(rect, "The target's rect")
            at = point((left + right) / 2, (top + bottom) / 2)
        elif self.kind == FUNCTION:
            read_point(self.source(), "What the target function returns", &at)
        self.at = at
        return 0

    def save(self):
        return self.source, self.kind, self.point, self.radius, self.group

    @staticmethod
    def load(saved):
        """The reverse of `save`. It leaves the source alone, which may still be half restored."""
        cdef Quarry quarry = Quarry.__new__(Quarry)
        quarry.source, quarry.kind, at, quarry.radius, quarry.group = saved
        read_point(at, "A saved target", &quarry.at)
        return quarry


cdef bint has_point(Path path, Py_ssize_t index) noexcept:
    return path is not None and not path.route.of_cells and 0 <= index < path.route.count


cdef Ground OPEN = Ground()


cdef class Mover:
    """The base of `Agent`. The world's lock must be held for every method that starts with `_`."""

    def __cinit__(self):
        self.ground = OPEN
        self.body.facing = point(0, 1)
        self.body.acceleration = self.body.rank = INFINITY

    @property
    def position(self):
        """The centre, in world units. Set it to teleport, or to report where physics put the body."""
        return self.body.position.x, self.body.position.y

    @position.setter
    def position(self, value):
        cdef Body* body = &self.body
        cdef Point to
        read_point(value, "position", &to)
        if not same(to, body.position):
            body.strayed += gap(to, body.position)
            body.position = body.post = to
            body.disturbed, body.astray = True, False

    @property
    def velocity(self):
        """World units per second, over the last tick."""
        return self.body.velocity.x, self.body.velocity.y

    @property
    def facing(self):
        """A unit vector: the way it last moved, or towards the target that it has caught. Settable."""
        return self.body.facing.x, self.body.facing.y

    @facing.setter
    def facing(self, value):
        cdef Point way
        read_point(value, "facing", &way)
        if norm(way) == 0:
            raise InvalidValueError("facing must be a direction, such as (1, 0), not (0, 0).")
        self.body.facing = times(way, 1 / norm(way))

    @property
    def radius(self):
        """Half the side of its square against walls, and the radius of its disc against other agents."""
        return self.body.radius

    @property
    def speed(self):
        """World units per second. Setting it also replaces the `speed` of the present order."""
        return self.body.speed

    @speed.setter
    def speed(self, value):
        self.body.speed = self.body.pace = read_amount(value, "speed")

    @property
    def waypoint(self):
        """The point that it is walking straight towards, or `None`."""
        cdef Body* body = &self.body
        return (body.aim.x, body.aim.y) if body.phase == MOVING and body.leg != NO_LEG else None

    @property
    def _phase(self):
        return <int>self.body.phase

    @property
    def _goal(self):
        return self.body.goal.x, self.body.goal.y

    @property
    def _ground(self):
        return self.ground

    @property
    def _quarry(self):
        return self.quarry

    @property
    def _solid(self):
        """Whether it cannot slip between walls that meet at a corner, as an unsteered point can."""
        return self.body.steered or self.body.radius > 0

    @property
    def _queued(self):
        return self.body.queued

    def _shape(self, Ground ground not None, radius, acceleration, uint64_t group, uint64_t avoids):
        cdef Body* body = &self.body
        body.radius = read_amount(radius, "radius")
        if acceleration is not None and read_number(acceleration, "acceleration") != INFINITY:
            body.acceleration = read_amount(acceleration, "acceleration")
            if body.acceleration == 0:
                raise InvalidValueError("acceleration must be above 0, or None for no limit.")
        if group and body.radius < 1e-9:
            raise InvalidValueError("An agent that avoids others needs a size. Give it a radius above 0.")
        self.ground, body.group, body.avoids = ground, group, avoids
        body.steered = group != 0 or body.acceleration != INFINITY

    def _seed(self, uint64_t seed, uint64_t serial):
        """Give it a random stream of its own, so that what others draw does not affect it."""
        cdef uint64_t dice = <uint64_t>(random_fraction(&seed) * 2.0 ** 53) + serial
        self.body.dice = <uint64_t>(random_fraction(&dice) * 2.0 ** 53)

    def _random(self):
        return random_fraction(&self.body.dice)

    def _random_way(self):
        cdef Point way = random_way(&self.body.dice)
        return way.x, way.y

    def _begin(self, int errand, Quarry quarry, Path stops, Ground ground not None, options):
        """Start an errand. It keeps walking its old leg until it has a new one, and so does not stutter."""
        cdef Body* body = &self.body
        cdef bint walking = body.phase == MOVING and body.leg != NO_LEG and ground is self.ground
        self._end(MOVING)
        self._retune(options)
        self.quarry, self.stops, self.route, self.ground = quarry, stops, None, ground
        body.errand, body.stop_index = <Errand>errand, 0
        body.goal = quarry.at if quarry is not None else (<Point*>stops.route.items)[0]
        body.planned = body.searched = body.goal
        body.next_look = body.next_search = body.rate = 0
        body.origin, body.outdated, body.failure = body.position, True, FOUND
        if walking:
            body.leg = STALE

    def _drive(self, velocity, Ground ground not None, options):
        cdef Body* body = &self.body
        if body.errand != DRIVE:
            self._end(MOVING)
            self.stops, self.route, body.errand, body.next_search = None, None, DRIVE, 0
        self._retune(options)
        self.ground = ground
        read_point(velocity, "velocity", &body.onward)

    def _retune(self, options):
        cdef Body* body = &self.body
        body.pace = body.speed if options.speed is None else options.speed
        body.range = body.stop_distance = options.stop_distance
        body.repath_least, body.repath_most = options.repath_every
        body.repath_tolerance = -1 if options.repath_tolerance is None else options.repath_tolerance
        body.waypoint_radius = options.waypoint_radius
        body.smooth, body.partial, body.loop = options.smooth, options.partial, options.loop

    def _retarget(self, Quarry quarry not None):
        self.quarry = quarry

    def _end(self, int phase):
        cdef Body* body = &self.body
        body.gave_up &= phase == ARRIVED  # those who come later learn from it
        self.quarry, body.post, body.rank = None, body.position, INFINITY
        body.errand, body.phase, body.leg, body.pace = REST, <Phase>phase, NO_LEG, body.speed
        body.queued = body.thwarted = body.leaps = body.hemmed = body.astray = False
        body.circled = body.company = 0
        body.stuck = body.beyond = body.veer = body.pressed = body.balked = body.trapped = body.era = body.waiting = 0

    def _repath(self):
        self.body.outdated = True
        self.body.next_look = self.body.next_search = 0

    def _resume_stops(self, options):
        cdef Py_ssize_t index = self.body.stop_index
        if has_point(self.stops, index):
            self._begin(FOLLOW, None, self.stops, self.ground, options)
            self.body.stop_index = index
            self.body.goal = self.body.planned = self.body.searched = (<Point*>self.stops.route.items)[index]

    def _trail(self):
        cdef Body* body = &self.body
        cdef Path path = Path.__new__(Path)
        cdef Point end = body.position if body.leg == NO_LEG else body.aim
        if self.route is not None and (self.stops is None or body.phase != ARRIVED):
            return self.route
        if self.stops is not None:
            return self.stops
        if body.leg == NO_LEG and body.phase != ARRIVED:
            return Path()
        route_add_point(&path.route, body.origin.x, body.origin.y)
        if not same(body.origin, end):
            route_add_point(&path.route, end.x, end.y)
        path.route.length = gap(body.origin, end)
        self.ground.enter()
        try:
            path.route.cost = self.ground.cost(body.origin, end)
            if body.leg == FIELD and self.quarry is not None and self.quarry.flow is not None:
                self.quarry.flow.extend(body, &path.route)
        finally:
            self.ground.leave()
        return path

    def _save(self):
        return self.body, self.route, self.stops, self.seen, self._listens

    def _load(self, saved):
        numbers, route, stops, seen, listens = saved
        cdef Body body = {**<dict>self.body, **numbers}
        if (body.leg == ROUTE and not has_point(route, body.index)) or (
            body.errand == FOLLOW and not has_point(stops, body.stop_index)
        ):
            raise InvalidValueError("This saved agent is damaged: it is on a route that it does not have.")
        self.route, self.stops, self.seen, self._listens, self.body = route, stops, seen, listens, body

    def _rejoin(self, Ground ground not None, Quarry quarry):
        self.ground, self.quarry = ground, quarry
