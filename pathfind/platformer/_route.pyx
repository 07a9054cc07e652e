"""PlatformRoute and PlatformMove: what a search under gravity returns."""

cimport cython
from libc.math cimport INFINITY, fabs

from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport route_add_point, route_mark_link
from pathfind.core._plane cimport distance, same
from pathfind.core._read cimport read_amount, read_number, read_point, read_whole
from pathfind.platformer._move cimport FALL, JUMP, LINK, RUN, check_move, is_flight
from pathfind.platformer._mover cimport FLYING, HANGING, STANDING, Buttons, Mover, buttons_for, fly, take_off
from pathfind.platformer._physics cimport CLEARANCE, centre_of, feet_of

from pathfind.core.errors import InvalidValueError
from pathfind.core.saves import reduce_value
from pathfind.platformer.controls import Controls

cdef tuple KINDS = ("", "run", "climb", "link", "jump", "fall", "drop")


cdef PlatformRoute route_from(const Physics* physics, const Point* feet):
    """One with no moves yet, and no points either if `feet` is NULL."""
    cdef PlatformRoute route = PlatformRoute.__new__(PlatformRoute)
    cdef Point centre
    route.physics = physics[0]
    if feet != NULL:
        centre = centre_of(physics, feet[0])
        route_add_point(&route.route, centre.x, centre.y)
    return route


@cython.final
cdef class PlatformRoute(Path):
    """PlatformRoute(path, physics, stretches)\n--\n
    A `Path` of body centres under gravity, whose `cost` is in seconds. `Platformer.path` returns one."""

    def __init__(self, Path path not None, physics, stretches):
        cdef Stretch stretch
        Path.__init__(self, path, path.status, path.cost, path.length, path.expanded, path.jumps)
        self.physics = physics
        for stretch in stretches:
            check_move(&stretch.move)
            read_whole(stretch.last, "A move's last point", 0, self.route.count - 1)
            append(self, stretch)

    def __dealloc__(self):
        release(self.stretches)

    cdef int add(self, Tiles tiles, const Move* move) except -1:
        """Go on by a move. Runs and climbs in a row become one."""
        cdef Stretch stretch = Stretch(move[0], 0)
        cdef Move* before = &self.stretches[self.stretch_count - 1].move if self.stretch_count else NULL
        cdef Point end = centre_of(&self.physics, move.end)
        cdef Py_ssize_t first = self.route.count, i
        cdef Mover mover
        if is_flight(move.kind):
            mover.feet = move.start
            take_off(&self.physics, &mover, move)
            fly(tiles, &self.physics, &mover, move, 0, INFINITY, &self.route)
            self.route.count = max(self.route.count - 1, first)
        elif move.kind != LINK and same(move.start, move.end):
            return 0
        elif move.kind != LINK and before != NULL and before.kind == move.kind:
            first = self.route.count = self.route.count - 1
            self.stretch_count -= 1
            self.route.cost -= before.duration
            self.route.length -= distance(before.start, before.end) * self.physics.cell_size
            stretch.move.start = before.start
            stretch.move.duration = distance(before.start, move.end) / (
                self.physics.run if move.kind == RUN else self.physics.climb
            )
        route_add_point(&self.route, end.x, end.y)
        if move.kind == LINK:
            route_mark_link(&self.route, first)
        else:
            for i in range(first, self.route.count):
                self.route.length += distance((<Point*>self.route.items)[i - 1], (<Point*>self.route.items)[i])
        self.route.cost += stretch.move.duration
        stretch.last = self.route.count - 1
        return append(self, stretch)

    @property
    def moves(self):
        """Its runs, jumps, falls, drops, climbs and links, in order."""
        return tuple([PlatformMove(self, i) for i in range(self.stretch_count)])

    def __reduce__(self):
        return reduce_value(self, {
            "path": Path(self, self.status, self.cost, self.length, self.expanded, self.jumps),
            "physics": self.physics,
            "stretches": [self.stretches[i] for i in range(self.stretch_count)],
        })


cdef int append(PlatformRoute route, Stretch stretch) except -1:
    reserve(&route.stretches, &route.stretch_capacity, route.stretch_count + 1, sizeof(Stretch))
    route.stretches[route.stretch_count] = stretch
    route.stretch_count += 1
    return 0


@cython.final
cdef class PlatformMove:
    """PlatformMove(route, index)\n--\n
    One of a route's `moves`."""

    cdef PlatformRoute route
    cdef Py_ssize_t index

    def __cinit__(self, PlatformRoute route not None, index):
        self.route, self.index = route, read_whole(index, "index", 0, route.stretch_count - 1)

    @property
    def kind(self):
        """One of "run", "jump", "fall" (off an edge or a ladder), "drop" (through a platform), "climb" and "link"."""
        return KINDS[self.route.stretches[self.index].move.kind]

    @property
    def start(self):
        """Where the body's centre is before it."""
        return self.route[self.route.stretches[self.index - 1].last if self.index else 0]

    @property
    def end(self):
        """Where the body's centre is after it."""
        return self.route[self.route.stretches[self.index].last]

    @property
    def points(self):
        """The body's centres along it, with both ends."""
        first = self.route.stretches[self.index - 1].last if self.index else 0
        return self.route[first:self.route.stretches[self.index].last + 1]

    @property
    def duration(self):
        """The seconds that it takes."""
        return self.route.stretches[self.index].move.duration

    def controls(self, position, dt, *, fall_speed=0.0, jumps=0):
        """What to press in the next frame of this move, for a game that has no `World`.

        Args:
            position: The body's centre.
            dt: The seconds that the frame lasts.
            fall_speed: How fast it came down in the last frame; negative if it rose.
            jumps: How many jumps it has made in this move.
        """
        cdef const Physics* physics = &self.route.physics
        cdef const Move* move = &self.route.stretches[self.index].move
        cdef Mover mover = Mover(move.start, 0, FLYING, read_whole(jumps, "jumps", 0, 1000), 0)
        read_point(position, "position", &mover.feet)
        mover.feet = feet_of(physics, mover.feet)
        mover.speed = read_number(fall_speed, "fall_speed") / physics.cell_size
        if read_amount(dt, "dt") == 0:
            raise InvalidValueError("dt must be above 0.")
        if not mover.jumps and (move.kind == JUMP or fabs(mover.feet.y - move.start.y) < CLEARANCE):
            mover.speed = 0
            mover.stance = HANGING if move.kind == FALL and move.steering.from_ladder else STANDING
        cdef Buttons buttons = buttons_for(physics, &mover, move, dt)
        return Controls(buttons.run, buttons.jump, buttons.climb, buttons.drop)

    def __repr__(self):
        (x0, y0), (x1, y1) = self.start, self.end
        return f"<PlatformMove {self.kind} from ({x0:g}, {y0:g}) to ({x1:g}, {y1:g}) in {self.duration:.3g} s>"

    def __reduce__(self):
        return reduce_value(self, {"route": self.route, "index": self.index})
