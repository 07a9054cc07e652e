"""Agent: a body that moves freely, and the life cycle of its orders."""

from collections.abc import Iterable
from math import dist, inf
from typing import TYPE_CHECKING, Any

from ..core import Path, Status
from ..core._read import as_point, read_amount
from ..core.errors import InvalidValueError
from ..core.saving import reduce_to
from ..core.types import Pair
from . import _roaming
from ._actor import Actor, Handler, read_function
from ._ground import Ground
from ._mover import Mover, Quarry
from ._orders import (
    ARRIVED,
    BLOCKED,
    CHASE,
    DRIVE,
    FLEE,
    FOLLOW,
    GO,
    IDLE,
    REPATH_EVERY,
    WANDER,
    Options,
    Order,
    read_options,
    read_span,
)
from .events import AgentState, Event

if TYPE_CHECKING:
    from .world import Nav

STATES = tuple(AgentState)
REASONS = (*Status, "crowded")  # by the kernels' failure codes


class Agent(Mover, Actor):
    """A body that finds its own way. `world.add_agent` makes one.

    A target is a point, a rect, another agent, an object with `position`, `pos` or `rect`, or a function that
    returns a point. A new order replaces the old. Giving the same order in every frame is the same as giving
    it once. Events are "arrive", "blocked" and "link".
    """

    _EVENTS = ("arrive", "blocked", "link")
    _order: Order | None

    @property
    def state(self) -> AgentState:
        """One of "idle", "moving", "arrived" and "blocked"."""
        return STATES[self._phase]

    @property
    def target(self) -> Any:
        """The target of the last order, or `None` after `stop`."""
        return None if self._order is None else self._order.target

    @property
    def path(self) -> Path:
        """The way that it last planned, from where it planned it. Empty when it has none."""
        if self._world is None or self._order is None:
            return Path()
        with self._world._lock:
            return self._trail()

    @property
    def sees_target(self) -> bool:
        """Whether no wall lies between it and its target, as of the last tick."""
        order = self._order
        if order is None or order.kind in (WANDER, DRIVE):
            return False
        goal = order.roam["threat"].point if order.roam else self._goal
        with self._home()._lock:
            return self._ground.can_see(self.position, goal)

    def navigate_to(
        self,
        target: Any,
        *,
        speed: float | None = None,
        stop_distance: float = 0.0,
        partial: bool = False,
        smooth: bool = True,
        repath_every: float | tuple[float, float] | None = REPATH_EVERY,
        repath_tolerance: float | None = None,
        waypoint_radius: float = 0.0,
        max_nodes: int | None = None,
        nav: "Nav | None" = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Go to a target. The order ends with one "arrive" or one "blocked".

        Args:
            target: Where to go. One that moves is followed until it is reached.
            speed: Replaces the agent's speed for this order.
            stop_distance: Arrive this far from the target, centre to centre, with no wall between.
            partial: If there is no way, go as near as possible before "blocked".
            smooth: Go at any angle. `False` keeps to the map's own steps.
            repath_every: The least seconds between searches, or a range to draw them from. `None`: never
                search again.
            repath_tolerance: How far the target must move to be worth a new search. By default it must
                change cell.
            waypoint_radius: A waypoint counts as passed from this near, once the way on is clear.
            max_nodes: Give up a search after this many nodes.
            nav: A grid or mesh to use in place of the world's.
            on_arrive: A handler of "arrive" for this order only.
            on_blocked: A handler of "blocked" for this order only.
        """
        options = read_options(
            speed, stop_distance, partial, smooth, repath_every, repath_tolerance, waypoint_radius, max_nodes
        )
        self._pursue(GO, target, options, nav, on_arrive, on_blocked)

    def chase(
        self,
        target: Any,
        *,
        speed: float | None = None,
        stop_distance: float = 0.0,
        partial: bool = True,
        smooth: bool = True,
        repath_every: float | tuple[float, float] | None = REPATH_EVERY,
        repath_tolerance: float | None = None,
        waypoint_radius: float = 0.0,
        max_nodes: int | None = None,
        nav: "Nav | None" = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Keep following a target, with the options of `navigate_to`.

        "arrive" fires each time it comes into range anew. If the target is in a wall or cut off, the agent
        goes as near as it can, fires "blocked" once, and waits for a way.
        """
        options = read_options(
            speed, stop_distance, partial, smooth, repath_every, repath_tolerance, waypoint_radius, max_nodes
        )
        self._pursue(CHASE, target, options, nav, on_arrive, on_blocked)

    def follow(
        self,
        points: Iterable[Pair],
        *,
        loop: bool = False,
        speed: float | None = None,
        waypoint_radius: float = 0.0,
        nav: "Nav | None" = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Visit points in order: straight where the way is clear, and round any wall between them.

        `points` may be a `Path`, of cells too. "arrive" fires at the last point, so never with `loop=True`.
        """
        world = self._home()
        options = read_options(speed, 0.0, False, True, REPATH_EVERY, None, waypoint_radius, None, loop)
        with world._lock:
            ground = world._ground_of(nav)
            stops = ground.in_world_units(points if isinstance(points, Path) else Path(points))
            if not stops:
                raise InvalidValueError("follow needs at least one point. Check that the path was found.")
            order = self._make_order(FOLLOW, stops, options, on_arrive, on_blocked)
            if not (self._goes_on(FOLLOW, options, ground) and self.target == stops and self._renew(order)):
                self._start(order)
                world._quarries.leave(self._quarry)
                self._begin(FOLLOW, None, stops, ground, options)

    def flee(
        self,
        threat: Any,
        *,
        distance: float,
        speed: float | None = None,
        nav: "Nav | None" = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Keep at least `distance` from a target.

        "arrive" fires each time it gets that far away, and "blocked" each time it is cornered.
        """
        order = self._make_order(FLEE, threat, read_options(speed), on_arrive, on_blocked)
        self._roam(order, nav, {"distance": read_amount(distance, "distance")}, threat=Quarry(threat))

    def wander(
        self,
        *,
        distance: float,
        around: Pair | None = None,
        pause: float | tuple[float, float] = (0.5, 2.0),
        speed: float | None = None,
        nav: "Nav | None" = None,
    ) -> None:
        """Stroll to random places within `distance` of `around` (by default, of where it is now).

        It is idle for `pause` seconds at each, and fires no events.
        """
        centre = None if around is None else as_point(around, "around")
        settings = {
            "distance": read_amount(distance, "distance"),
            "pause": read_span(pause, "pause"),
            "around": centre,
        }
        order = self._make_order(WANDER, centre, read_options(speed), None, None)
        self._roam(order, nav, settings, home=centre or self.position)

    def drive(self, velocity: Pair, *, speed: float | None = None, nav: "Nav | None" = None) -> None:
        """Move at a velocity until the next order, sliding along walls. It fires no events.

        This is for a body that keys or a stick control. A velocity above the agent's speed, or above `speed`,
        is cut down to it, so diagonals are no faster. `(0, 0)` is the same as `stop()`.
        """
        world, velocity = self._home(), as_point(velocity, "velocity")
        options = read_options(speed, 0.0, True)  # partial, for the search that takes it out of a wall
        with world._lock:
            ground = world._ground_of(nav)
            if velocity == (0, 0):
                self._start(None)
                return
            if self._goes_on(DRIVE, options, ground):
                self._renew(self._make_order(DRIVE, None, options, None, None))
            else:
                self._finish(IDLE)
                self._start(self._make_order(DRIVE, None, options, None, None))
            self._drive(velocity, ground, options)

    def stop(self) -> None:
        """Drop the order and stand idle. No event fires."""
        if self._world is not None:
            with self._world._lock:
                self._start(None)

    def repath(self) -> None:
        """Plan again in the next tick, whatever `repath_every` says. An order that was blocked is retried."""
        with self._home()._lock:
            order = self._order
            if order is None or order.ended is None:
                self._repath()
            elif self._phase == BLOCKED and order.kind == FOLLOW:
                order.ended = None
                self._resume_stops(order.options)
            elif self._phase == BLOCKED:
                quarry = Quarry(order.target)
                order.ended = None
                self._head_for(order.kind, quarry, self._ground, order.options)

    # The life cycle. The world's lock is held throughout.

    def _make_order(
        self, kind: int, target: Any, options: Options, on_arrive: Handler | None, on_blocked: Handler | None
    ) -> Order:
        arrive, blocked = read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
        return Order(kind, target, options, arrive, blocked, self._home()._ticks)

    def _pursue(
        self,
        kind: int,
        target: Any,
        options: Options,
        nav: "Nav | None",
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> None:
        world = self._home()
        if target is self:
            raise InvalidValueError("An agent cannot be its own target.")
        with world._lock:
            ground = world._ground if nav is None else world._ground_of(nav)
            old = self._order
            if old is not None and old.target is target and old.ended is None and old.options is options:
                unchanged = old.on_arrive is on_arrive and old.on_blocked is on_blocked
                if unchanged and old.kind == kind and self._ground is ground:
                    old.given = world._ticks
                    return
            quarry = Quarry(target)
            order = self._make_order(kind, quarry.source, options, on_arrive, on_blocked)
            if not (self._goes_on(kind, options, ground) and self._keeps_course(order, quarry)):
                self._start(order)
                self._head_for(kind, quarry, ground, options)

    def _goes_on(self, kind: int, options: Options, ground: Ground) -> bool:
        """Whether a new order is of the same sort as the last, so that it may be a repeat of it."""
        old = self._order
        if old is None or old.kind != kind or self._ground is not ground:
            return False
        return old.options[1:] == options[1:]  # the first is the speed, which may change on the way

    def _keeps_course(self, order: Order, quarry: Quarry) -> bool:
        """Treat a repeat as one order, even if it names the same moving thing by a new point or function."""
        old, world = self._order, self._home()
        assert old is not None
        if old.target is order.target or (quarry.point == self._goal and quarry.resembles(old.target)):
            if old.ended is not None:
                return quarry.point == old.ended[1] and self._renew(order)
        elif not (
            old.ended is None
            and old.given >= world._ticks - 1
            and order.options.repath_every[0] != inf
            and quarry.resembles(old.target)
            and dist(quarry.point, self._goal) <= 2 * self._ground.unit + self.radius
        ):
            return False
        old_quarry = self._quarry
        self._retarget(world._quarries.join(quarry, self._ground, self, order.options))
        world._quarries.leave(old_quarry)
        return self._renew(order)

    def _renew(self, order: Order) -> bool:
        """Let a repeat stand for the last order. One that has ended stays so while nothing changes."""
        old, world = self._order, self._home()
        assert old is not None
        if old.ended is not None and (
            world._dispatching
            or old.given < world._ticks - 1
            or (self._phase == BLOCKED and old.ended[2] != self._ground.revision())
            or dist(old.ended[0], self.position) > self.radius
        ):
            return False
        if old.options != order.options and self._phase != IDLE and old.ended is None:
            self._retune(order.options)
        old.target, old.given, old.options = order.target, order.given, order.options
        old.on_arrive, old.on_blocked = order.on_arrive, order.on_blocked
        self._listen()
        return True

    def _roam(self, order: Order, nav: "Nav | None", settings: dict[str, Any], **memory: Any) -> None:
        world = self._home()
        with world._lock:
            ground, old = world._ground_of(nav), self._order
            if old and old.roam and self._goes_on(order.kind, order.options, ground):
                same_threat = order.kind == WANDER or memory["threat"].resembles(old.target)
                if (same_threat or old.target is order.target) and settings.items() <= old.roam.items():
                    if order.kind == FLEE:
                        old.roam.update(memory)
                    self._renew(order)
                    return
            order.roam = settings | memory
            self._start(order)
            self._rejoin(ground, None)
            world._wake(self, 0.0)

    def _start(self, order: Order | None) -> None:
        """Drop the old order. Unless the new one is `None`, the old leg is walked until there is another."""
        world = self._home()
        world._planner.withdraw(self)
        world._alarms.cancel(self)
        self._order = order
        if order is None or order.roam is not None:
            self._finish(IDLE)
        self._listen()

    def _listen(self) -> None:
        order = self._order
        self._listens = bool(
            self._handlers or self._brain is not None or (order and (order.on_arrive or order.on_blocked))
        )

    def _head_for(self, errand: int, quarry: Quarry, ground: Ground, options: Options) -> None:
        quarries, old = self._home()._quarries, self._quarry
        self._begin(errand, quarries.join(quarry, ground, self, options), None, ground, options)
        quarries.leave(old)

    def _finish(self, phase: int) -> None:
        world = self._home()
        world._quarries.leave(self._quarry)
        world._planner.withdraw(self)
        self._end(phase)

    def _report(self, name: str, detail: Any) -> None:
        """Take in what the kernels report: the end of a way, or a jump through a link."""
        order = self._order
        assert order is not None
        if name == "link":
            self._announce(Event(name, self, order.target, self.path, link=detail))
        elif order.roam is not None:
            _roaming.reached(self, order, name == "arrive")
        else:
            self._conclude(name, None if name == "arrive" else REASONS[detail], ends=order.kind != CHASE)

    def _conclude(self, name: str, reason: str | None, *, ends: bool) -> None:
        order = self._order
        assert order is not None
        if self._listens:
            once = order.on_arrive if name == "arrive" else order.on_blocked
            self._announce(Event(name, self, order.target, self.path, reason), once)
        if ends:
            order.ended = self.position, self._goal, self._ground.revision()
            self._finish(ARRIVED if name == "arrive" else BLOCKED)

    def __reduce__(self) -> tuple[Any, ...]:
        # The order refers to other agents, and is saved by the world.
        return reduce_to(self, state=(self._save(), self._world, vars(self)))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        body, self._world, attributes = state
        self._load(body)
        vars(self).update(attributes)

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Agent {self.state} at ({x:g}, {y:g})>"
