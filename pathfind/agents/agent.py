"""Agent: the game's view of a body that moves freely. It checks arguments, and its system does the work."""

from collections.abc import Callable, Hashable, Iterable
from math import atan2, pi
from typing import Any, Literal, Self, TypeAlias, get_args

from ..core import Path, saves
from ..core._read import as_point, read_amount
from ..core.errors import InvalidValueError, StateError
from ..core.types import Pair, Point
from ..geometry.anchors import Anchor
from ..geometry.game_objects import Key
from ..platformer import Controls
from .body._body import Body
from .body._target import Target
from .body.options import REPATH_EVERY, Options, read_options, read_span
from .body.state import AgentState
from .events import AgentEventName, Event, read_function
from .maps.registry import Nav
from .member import Member
from .motion._footing import buttons_of
from .orders.order import Fleeing, Intent, Kind, Order, Wandering
from .orders.targets import aimed, read_target
from .perception.nearest import Nearest, Seeking, nearest_to
from .perception.vision import sees
from .saving import load_removed_agent, save_agent
from .system import AgentSystem

Handler: TypeAlias = Callable[[Event["Agent"]], object]
Compass: TypeAlias = Literal["E", "SE", "S", "SW", "W", "NW", "N", "NE"]
COMPASS: tuple[Compass, ...] = get_args(Compass)


class Agent(Member[Body, AgentEventName]):
    """A body that finds its own way. `world.add_agent` makes one.

    A target is a point, a rect, a sprite, another agent, `Nearest`, an object with `rect`, `position` or
    `pos`, or a function that returns a point; in an atlas, also `(name, point)`. A new order replaces the
    old. Giving the same order in every frame is the same as giving it once. Events are "arrive",
    "blocked" and "link".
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
        position: Point = self._body.own_position
        return position

    @position.setter
    def position(self, position: Pair) -> None:
        self._body.own_position = position

    @property
    def map(self) -> Any:
        """In an atlas, the name of the map that it is on; else `None`."""
        system: AgentSystem | None = self._body.system
        return None if system is None or system.travel is None else self._body.site.name

    @property
    def place(self) -> tuple[Any, Point]:
        """Its `(map, position)`. In an atlas, set it to teleport to any map."""
        return self.map, self.position

    @place.setter
    def place(self, place: tuple[Hashable, Pair]) -> None:
        system: AgentSystem = self._system()
        if system.travel is None:
            raise StateError("This agent's world has one map. Set its position.")
        with system.services.lock:
            system.travel.put(self._body, system.travel.atlas.read_place(place))
            system.services.neighbors.update(self._body)

    @property
    def plane_position(self) -> Point:
        """Its `position` plus the `at` of its map in an atlas, even if that map has been removed."""
        return self._body.position

    @property
    def velocity(self) -> Point:
        """World units per second, over the last tick."""
        return self._body.velocity

    @property
    def facing(self) -> Point:
        """A unit vector: where it goes or last went, or towards the target that it has caught. Settable."""
        return self._body.facing

    @facing.setter
    def facing(self, direction: Pair) -> None:
        self._body.facing = direction

    def direction(self, count: Literal[4, 8] = 4) -> Compass:
        """The nearest of 4 or 8 compass names to `facing`, steady enough to pick a sprite by. "N" is -y."""
        if not isinstance(count, int) or count not in (4, 8):
            raise InvalidValueError(f"count must be 4 or 8, not {count!r}.")
        x, y = self._body.bearing
        if count == 4:  # on an exact diagonal it shows its side
            return ("E" if x > 0 else "W") if abs(x) >= abs(y) - 1e-6 else "S" if y > 0 else "N"
        return COMPASS[round(atan2(y, x) / (pi / 4))]

    @property
    def speed(self) -> float:
        """World units per second. Setting it also replaces the `speed` of the present order."""
        return self._body.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if self._body.system is None:
            self._body.set_speed(speed)
        else:
            with self._services().lock:
                self._system().orders.set_speed(self._body, speed)

    @property
    def speed_scale(self) -> float:
        """A factor on its speed, for slows and hastes. The order and its own speed stay as they are."""
        return self._body.speed_scale

    @speed_scale.setter
    def speed_scale(self, speed_scale: float) -> None:
        self._body.slow(speed_scale, self._body.paused)

    @property
    def paused(self) -> bool:
        """While true it stands still and keeps its order, as when stunned. A `push` still moves it."""
        return self._body.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._body.slow(self._body.speed_scale, bool(paused))

    @property
    def radius(self) -> float:
        """The radius of its disc against other agents, and against walls unless it has a `size`."""
        return self._body.radius

    @radius.setter
    def radius(self, radius: float | None) -> None:
        self._configure(radius=radius)

    @property
    def size(self) -> Point | None:
        """The width and height of its box against walls, or `None`."""
        return self._body.settings.size

    @size.setter
    def size(self, size: Pair | None) -> None:
        self._configure(size=size)

    @property
    def avoid(self) -> bool | list[Hashable]:
        """`True`, `False`, or the groups that it avoids, as for `add_agent`."""
        return avoid if isinstance(avoid := self._body.settings.avoid, bool) else list(avoid)

    @avoid.setter
    def avoid(self, avoid: bool | Iterable[Hashable]) -> None:
        self._configure(avoid=avoid)

    @property
    def group(self) -> Hashable:
        """A name by which others can avoid it or look for it."""
        return self._body.settings.group

    @group.setter
    def group(self, group: Hashable) -> None:
        self._configure(group=group)

    @property
    def acceleration(self) -> float | None:
        """The most that its velocity may change in a second, or `None` for no limit."""
        return self._body.settings.acceleration

    @acceleration.setter
    def acceleration(self, acceleration: float | None) -> None:
        self._configure(acceleration=acceleration)

    @property
    def turn_rate(self) -> float | None:
        """The radians that it can turn in a second, or `None` for no limit."""
        return self._body.settings.turn_rate

    @turn_rate.setter
    def turn_rate(self, turn_rate: float | None) -> None:
        self._configure(turn_rate=turn_rate)

    @property
    def mass(self) -> float:
        """In a crowd, the lighter of two gives more of the way."""
        return self._body.settings.mass

    @mass.setter
    def mass(self, mass: float) -> None:
        self._configure(mass=mass)

    @property
    def pushable(self) -> bool:
        """Whether others in the crowd can move it."""
        return self._body.settings.pushable

    @pushable.setter
    def pushable(self, pushable: bool) -> None:
        self._configure(pushable=pushable)

    @property
    def order(self) -> Order | None:
        """The order that it is carrying out, or carried out last."""
        return None if self._body.intent is None else self._body.intent.order

    @property
    def waypoint(self) -> Point | None:
        """The point that it is walking straight towards, or `None`."""
        waypoint, site = self._body.waypoint, self._body.site
        return waypoint if waypoint is None or site is None else site.own(waypoint)

    @property
    def controls(self) -> Controls:
        """On a `Platformer`, what it pressed in the last tick, for a game that runs its own physics."""
        return Controls(*buttons_of(self._body))

    @property
    def state(self) -> AgentState:
        """One of "idle", "moving", "arrived" and "blocked"."""
        return self._body.state

    @property
    def target(self) -> Any:
        """The target of the last order, or `None` after `stop`. For `Nearest`, the one chosen, if any."""
        return None if self._body.intent is None else self._body.intent.subject

    @property
    def path(self) -> Path[Point]:
        """The way that it last planned, from where it planned it. Empty and "unplanned" until it has one."""
        if self._body.system is None or self._body.intent is None or self._body.intent.kind == "drive":
            return Path(status="unplanned")
        with self._services().lock:
            system: AgentSystem = self._system()
            return system.orders.path_of(self._body)

    @property
    def sees_target(self) -> bool:
        """Whether no wall lies between it and its target, as of the last tick."""
        intent = self._body.intent
        if intent is None or intent.kind in ("wander", "drive") or intent.target is None:
            return False
        goal = intent.roaming.threat.point if intent.roaming else self._body.goal
        with self._services().lock:
            if (travel := self._system().travel) is not None and travel.is_elsewhere(self._body):
                return False
            return self._body.map.can_see(self._body.position, goal)

    def navigate_to(
        self,
        target: Any,
        *,
        key: Key = None,
        anchor: Anchor = "center",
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
    ) -> Order:
        """Go to a target. The order that it returns ends with one "arrive" or one "blocked".

        Args:
            target: Where to go. One that moves is followed until it is reached.
            key: The part of a game's object to go to: an attribute's name, such as "hitbox", or a function.
            anchor: The point of that rectangle, such as "midbottom".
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
        return self._pursue("navigate_to", aimed(target, key, anchor), options, nav, on_arrive, on_blocked)

    def chase(
        self,
        target: Any,
        *,
        key: Key = None,
        anchor: Anchor = "center",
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
    ) -> Order:
        """Keep following a target, with the options of `navigate_to`.

        "arrive" fires each time it comes into range anew. If the target is in a wall or cut off, the agent
        goes as near as it can, fires "blocked" once, and waits for a way.
        """
        options = read_options(
            speed, stop_distance, partial, smooth, repath_every, repath_tolerance, waypoint_radius, max_nodes
        )
        return self._pursue("chase", aimed(target, key, anchor), options, nav, on_arrive, on_blocked)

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
    ) -> Order:
        """Visit points in order: straight where the way is clear, and round any wall between them.

        `points` may be a `Path`, of cells too. "arrive" fires at the last point, so never with `loop=True`.
        """
        system: AgentSystem = self._system()
        options = read_options(speed, 0.0, False, True, REPATH_EVERY, None, waypoint_radius, None, loop)
        with system.services.lock:
            map = system.map_for(self._body, nav)
            own = map if system.travel is None else system.travel.own_map(self._body)
            stops = own.in_world_units(points if isinstance(points, Path) else Path(points))
            if not stops:
                raise InvalidValueError("follow needs at least one point. Check that the path was found.")
            return system.orders.follow(
                self._body, _intent("follow", stops, options, on_arrive, on_blocked), map
            )

    def flee(
        self,
        threat: Any,
        *,
        distance: float,
        key: Key = None,
        anchor: Anchor = "center",
        speed: float | None = None,
        nav: Nav | None = None,
        on_arrive: Handler | None = None,
        on_blocked: Handler | None = None,
    ) -> Order:
        """Keep at least `distance` from a target.

        "arrive" fires each time it gets that far away, and "blocked" each time it is cornered.
        """
        intent = _intent("flee", aimed(threat, key, anchor), read_options(speed), on_arrive, on_blocked)
        system: AgentSystem = self._system()
        with system.services.lock:
            if isinstance(threat, Nearest):
                here = self._body.position
                intent.target, intent.seeking, found = None, Seeking(threat, here), Target(here)
            else:
                found = system.orders.aim(self._body, intent.target)
            intent.roaming = Fleeing(read_amount(distance, "distance"), found)
            return self._roam(intent, nav)

    def wander(
        self,
        *,
        distance: float,
        around: Pair | None = None,
        pause: float | tuple[float, float] = (0.5, 2.0),
        speed: float | None = None,
        nav: Nav | None = None,
    ) -> Order:
        """Stroll to random places within `distance` of `around` (by default, of where it is now).

        It is idle for `pause` seconds at each, and fires no events.
        """
        centre = None if around is None else as_point(around, "around")
        intent = _intent("wander", centre, read_options(speed))
        home = centre or self._body.position
        intent.roaming = Wandering(read_amount(distance, "distance"), read_span(pause, "pause"), home)
        return self._roam(intent, nav)

    def drive(self, velocity: Pair, *, speed: float | None = None, nav: Nav | None = None) -> Order:
        """Move at a velocity until the next order, sliding along walls. It fires no events.

        This is for a body that keys or a stick control. A velocity above the agent's speed, or above `speed`,
        is cut down to it, so diagonals are no faster. `(0, 0)` is the same as `stop()`.
        """
        system: AgentSystem = self._system()
        velocity = as_point(velocity, "velocity")
        options = read_options(speed, 0.0, True)  # partial, for the search that takes it out of a wall
        with system.services.lock:
            return system.orders.drive(
                self._body, _intent("drive", None, options), system.map_for(self._body, nav), velocity
            )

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

    def can_reach(self, target: Any, *, nav: Nav | None = None) -> bool:
        """Whether there is a way for its body to a target, others apart. It searches now, with no budget."""
        system: AgentSystem = self._system()
        with system.services.lock:
            map, (name, found) = system.map_for(self._body, nav), self._locate(target)
            if found is not None and system.travel is not None:
                return system.travel.journeys.can_reach(self._body, name, found.point)
            return found is not None and system.can_reach(self._body, found, map)

    def can_see(self, target: Any, distance: float | None = None, fov: float | None = None) -> bool:
        """Whether a target's centre is in sight. Other agents hide nothing.

        `distance` limits its range, and `fov` is the whole angle round `facing`, in radians.
        """
        system: AgentSystem = self._system()
        with system.services.lock:
            map, (name, found) = system.map_for(self._body, None), self._locate(target)
            is_there = found is not None and (found.member is None or found.member.system is not None)
            is_there = is_there and (system.travel is None or system.travel.is_beside(self._body, name))
            return sees(self._body, found.point if found and is_there else None, map, distance, fov)

    def push(self, velocity: Pair, duration: float) -> None:
        """Knock it back: for `duration` seconds it moves at `velocity`, as far as walls and the crowd allow.

        It keeps its order and its facing. A new push replaces one that is under way.
        """
        with self._services().lock:
            self._body.push(velocity, duration)

    def _locate(self, target: Any) -> tuple[Any, Target | None]:
        """The name of a target's map, and the target."""
        if isinstance(target, Nearest):
            target = nearest_to(self._body, target, self._services().neighbors)
            if target is None:
                return self.map, None
        if (travel := self._system().travel) is None:
            return None, read_target(target)
        located: tuple[Any, Target] = travel.locate(self._body, target)
        return located

    def _pursue(
        self,
        kind: Kind,
        target: Any,
        options: Options,
        nav: Nav | None,
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> Order:
        system: AgentSystem = self._system()
        if target is self:
            raise InvalidValueError("An agent cannot be its own target.")
        with system.services.lock:
            map = system.map_for(self._body, nav)
            if isinstance(target, Nearest):
                intent = _intent(kind, None, options, on_arrive, on_blocked)
                intent.seeking = Seeking(target, self._body.position)
                return system.orders.seek(self._body, intent, map)
            return system.orders.pursue(self._body, kind, target, options, map, on_arrive, on_blocked)

    def _roam(self, intent: Intent, nav: Nav | None) -> Order:
        system: AgentSystem = self._system()
        with system.services.lock:
            return system.orders.roam(self._body, intent, system.map_for(self._body, nav))

    def _configure(self, **changes: Any) -> None:
        system: AgentSystem = self._system()
        with system.services.lock:
            system.configure(self._body, **changes)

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


def _intent(
    kind: Kind,
    target: Any,
    options: Options,
    on_arrive: Handler | None = None,
    on_blocked: Handler | None = None,
) -> Intent:
    arrive, blocked = read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
    return Intent(kind=kind, target=target, options=options, on_arrive=arrive, on_blocked=blocked)
