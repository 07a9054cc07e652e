"""Agent: the game's view of a body that moves freely. It checks arguments, and its system does the work."""

from collections.abc import Callable, Iterable
from typing import Any, Self, TypeAlias, get_args

from ..core import Path, saves
from ..core._read import as_point, read_amount
from ..core.errors import InvalidValueError
from ..core.types import Pair, Point
from .body._body import Body
from .body.options import REPATH_EVERY, Options, read_options, read_span
from .body.state import AgentState
from .events import AgentEventName, Event, read_function
from .maps.registry import Nav
from .member import Member
from .orders.order import Fleeing, Kind, Order, Wandering
from .orders.targets import read_target
from .saving import load_removed_agent, save_agent
from .system import AgentSystem

Handler: TypeAlias = Callable[[Event["Agent"]], object]


class Agent(Member[Body, AgentEventName]):
    """A body that finds its own way. `world.add_agent` makes one.

    A target is a point, a rect, another agent, an object with `position`, `pos` or `rect`, or a function that
    returns a point. A new order replaces the old. Giving the same order in every frame is the same as giving
    it once. Events are "arrive", "blocked" and "link".
    """

    __slots__ = ()
    _EVENTS = get_args(AgentEventName)

    def __new__(cls, *arguments: object, **options: object) -> Self:
        agent = super().__new__(cls)
        agent._body = Body(agent)
        return agent

    @property
    def position(self) -> Point:
        """The centre, in world units. Set it to teleport, or to report where physics put the body."""
        return self._body.position

    @position.setter
    def position(self, position: Pair) -> None:
        self._body.position = position

    @property
    def velocity(self) -> Point:
        """World units per second, over the last tick."""
        return self._body.velocity

    @property
    def facing(self) -> Point:
        """A unit vector: the way it last moved, or towards the target that it has caught. Settable."""
        return self._body.facing

    @facing.setter
    def facing(self, direction: Pair) -> None:
        self._body.facing = direction

    @property
    def radius(self) -> float:
        """Half the side of its square against walls, and the radius of its disc against other agents."""
        return self._body.radius

    @property
    def speed(self) -> float:
        """World units per second. Setting it also replaces the `speed` of the present order."""
        return self._body.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._body.speed = speed

    @property
    def waypoint(self) -> Point | None:
        """The point that it is walking straight towards, or `None`."""
        return self._body.waypoint

    @property
    def state(self) -> AgentState:
        """One of "idle", "moving", "arrived" and "blocked"."""
        return self._body.state

    @property
    def target(self) -> Any:
        """The target of the last order, or `None` after `stop`."""
        return None if self._body.handle is None else self._body.handle.target

    @property
    def path(self) -> Path[Point]:
        """The way that it last planned, from where it planned it. Empty when it has none."""
        if self._body.handle is None:
            return Path()
        with self._services().lock:
            return self._body.path

    @property
    def sees_target(self) -> bool:
        """Whether no wall lies between it and its target, as of the last tick."""
        order = self._body.handle
        if order is None or order.kind in ("wander", "drive"):
            return False
        goal = order.roaming.threat.point if order.roaming else self._body.goal
        with self._services().lock:
            return self._body.map.can_see(self.position, goal)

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
        nav: Nav | None = None,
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
        self._pursue("navigate_to", target, options, nav, on_arrive, on_blocked)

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
        nav: Nav | None = None,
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
        self._pursue("chase", target, options, nav, on_arrive, on_blocked)

    def follow(
        self,
        points: Iterable[Pair],
        *,
        loop: bool = False,
        speed: float | None = None,
        waypoint_radius: float = 0.0,
        nav: Nav | None = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Visit points in order: straight where the way is clear, and round any wall between them.

        `points` may be a `Path`, of cells too. "arrive" fires at the last point, so never with `loop=True`.
        """
        system: AgentSystem = self._system()
        options = read_options(speed, 0.0, False, True, REPATH_EVERY, None, waypoint_radius, None, loop)
        with system.services.lock:
            map = system.maps.of(nav)
            stops = map.in_world_units(points if isinstance(points, Path) else Path(points))
            if not stops:
                raise InvalidValueError("follow needs at least one point. Check that the path was found.")
            system.orders.follow(
                self._body, self._order("follow", stops, options, on_arrive, on_blocked), map
            )

    def flee(
        self,
        threat: Any,
        *,
        distance: float,
        speed: float | None = None,
        nav: Nav | None = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> None:
        """Keep at least `distance` from a target.

        "arrive" fires each time it gets that far away, and "blocked" each time it is cornered.
        """
        order = self._order("flee", threat, read_options(speed), on_arrive, on_blocked)
        order.roaming = Fleeing(read_amount(distance, "distance"), read_target(threat))
        self._roam(order, nav)

    def wander(
        self,
        *,
        distance: float,
        around: Pair | None = None,
        pause: float | tuple[float, float] = (0.5, 2.0),
        speed: float | None = None,
        nav: Nav | None = None,
    ) -> None:
        """Stroll to random places within `distance` of `around` (by default, of where it is now).

        It is idle for `pause` seconds at each, and fires no events.
        """
        centre = None if around is None else as_point(around, "around")
        order = self._order("wander", centre, read_options(speed))
        home = centre or self.position
        order.roaming = Wandering(read_amount(distance, "distance"), read_span(pause, "pause"), home)
        self._roam(order, nav)

    def drive(self, velocity: Pair, *, speed: float | None = None, nav: Nav | None = None) -> None:
        """Move at a velocity until the next order, sliding along walls. It fires no events.

        This is for a body that keys or a stick control. A velocity above the agent's speed, or above `speed`,
        is cut down to it, so diagonals are no faster. `(0, 0)` is the same as `stop()`.
        """
        system: AgentSystem = self._system()
        velocity = as_point(velocity, "velocity")
        options = read_options(speed, 0.0, True)  # partial, for the search that takes it out of a wall
        with system.services.lock:
            map = system.maps.of(nav)
            if velocity == (0, 0):
                system.orders.stop(self._body)
            else:
                system.orders.drive(self._body, self._order("drive", None, options), map, velocity)

    def stop(self) -> None:
        """Drop the order and stand idle. No event fires."""
        if (system := self._body.system) is not None:
            with system.services.lock:
                system.orders.stop(self._body)

    def repath(self) -> None:
        """Plan again in the next tick, whatever `repath_every` says. An order that was blocked is retried."""
        system: AgentSystem = self._system()
        with system.services.lock:
            system.orders.repath(self._body)

    def _order(
        self,
        kind: Kind,
        target: Any,
        options: Options,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> Order:
        arrive, blocked = read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
        return Order(kind, target, options, arrive, blocked, self._system().services.clock.ticks)

    def _pursue(
        self,
        kind: Kind,
        target: Any,
        options: Options,
        nav: Nav | None,
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> None:
        system: AgentSystem = self._system()
        if target is self:
            raise InvalidValueError("An agent cannot be its own target.")
        with system.services.lock:
            map = system.maps.usual if nav is None else system.maps.of(nav)
            old = self._body.handle
            if old is not None and old.target is target and old.ending is None and old.options is options:
                unchanged = old.on_arrive is on_arrive and old.on_blocked is on_blocked
                if unchanged and old.kind == kind and self._body.map is map:
                    old.given = system.services.clock.ticks
                    return
            system.orders.pursue(self._body, self._order(kind, target, options, on_arrive, on_blocked), map)

    def _roam(self, order: Order, nav: Nav | None) -> None:
        system: AgentSystem = self._system()
        with system.services.lock:
            system.orders.roam(self._body, order, system.maps.of(nav))

    def __reduce__(self) -> tuple[Any, ...]:
        # The world saves its own agents, so that pickle does not recurse from one to the next.
        world = self.world
        return saves.reduce(
            self, {"world": world, "removed": save_agent(self._body) if world is None else None}
        )

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, lambda saved: load_removed_agent(self._body, saved["removed"]))

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Agent {self.state} at ({x:g}, {y:g})>"
