"""Travel: the life cycle of orders in a world of several maps.

A body only ever moves on one map, towards one goal. While its target is best reached through another map,
that goal is the next exit. The rest of the package knows nothing of atlases.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from math import dist, inf
from typing import Any

from ...core import InvalidValueError, Status
from ...core.types import Point
from ...geometry.anchors import Part
from ...graph import Atlas, Route
from ...graph.atlas.padding import Padded
from ...graph.atlas.route import Place
from ...grid import Grid
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..events import AgentEventName, Event, Handler, read_function
from ..maps._map import Map
from ..maps.registry import Maps, Nav
from ..member import Member, body_of
from ..services import Services
from .crossings import Crossing, crossings_of, margin_for
from .life_cycle import ARRIVED, BLOCKED, MOVING, LifeCycle
from .order import Fleeing, Intent, Kind, Order
from .planner import Planner
from .targets import read_target

REVIEW_EVERY = 0.5  # seconds between a traveller's looks at its target and the atlas, and up to twice that
WATCH_EVERY = 0.1  # seconds between looks at a target that is in range over a border


@dataclass(slots=True)
class Journey:
    """A `navigate_to` or `chase`."""

    source: Any  # the target, without the name of its map
    map: Any  # where that is, unless it says so itself
    point: Point  # where it was when the crossings were planned
    crossings: list[Crossing] = field(default_factory=list)
    version: int = -1  # of the atlas, when they were planned
    reported: bool = False  # a chase has said that it is blocked


def is_place(source: Any) -> bool:
    return type(source) is tuple and len(source) == 2 and hasattr(source[1], "__len__")


class Travel(LifeCycle):
    """It writes each body's floor, which is the number of its map's name."""

    def __init__(self, services: Services, planner: Planner, maps: Maps, atlas: Atlas) -> None:
        super().__init__(services, planner)
        self.maps, self.atlas = maps, atlas
        self.floors: dict[Any, int] = {}
        self.names: list[Any] = []
        self.journeys: dict[Body, Journey] = {}
        self.padded: dict[tuple[Any, int, int], Padded] = {}  # by name, the id of the grid, and margin
        self.padded_version = -1  # of the atlas

    # Where things are

    def name_of(self, body: Body) -> Any:
        return self.names[body.floor]

    def floor_of(self, name: Any) -> int:
        if name not in self.floors:
            self.floors[name] = len(self.names)
            self.names.append(name)
        return self.floors[name]

    def map_for(self, body: Body, nav: Nav | None) -> Map:
        if nav is not None:
            raise InvalidValueError("In an atlas an agent moves on the map that it is on. Leave out nav.")
        return self._map_to(body)

    def _map_to(self, body: Body, *goal: Point) -> Map:
        """For a walk on the map that it is on, from where it stands or is about to land."""
        name, force = self.name_of(body), body.force
        at = force["vector"] if force is not None and force["kind"] == "crossing" else body.position
        return self._map_on(body, name, at, *goal) if name in self.atlas else body.map

    def _map_on(self, body: Body, name: Any, *points: Point) -> Map:
        atlas = self.atlas
        nav = atlas[name]
        margin = atlas.position(name) is not None and margin_for(
            nav, body.radius, body.settings.size, *points
        )
        if not margin:
            return self.maps.of(nav)
        if (padded := self.padded.get((name, id(nav), margin))) is None:
            padded = self.padded[name, id(nav), margin] = Padded(name, nav, margin)
        with atlas._lock:
            padded.refresh(atlas._entries, atlas._edits)
        return self.maps.of(padded.nav)

    def refresh(self, bodies: Iterable[Body]) -> None:
        """Bring the padded grids up to date. That of a removed map is kept while anybody is on it."""
        atlas = self.atlas
        if not self.padded or (version := atlas.version) == self.padded_version:
            return
        self.padded_version, in_use = version, {id(body.map.nav) for body in bodies}
        with atlas._lock:
            for key, padded in list(self.padded.items()):
                if id(padded.nav) in in_use:
                    padded.refresh(atlas._entries, atlas._edits)
                elif not padded.is_among(atlas._entries):
                    del self.padded[key]

    def split(self, source: Any) -> tuple[Any, Any]:
        """The name of a target's map, or None if it does not say; and the target without it."""
        if is_place(source):
            return self.atlas.read_place(source, "target")
        name = getattr(source.thing if isinstance(source, Part) else source, "map", None)
        return name if isinstance(source, Member) or name in self.atlas else None, source

    def is_elsewhere(self, body: Body) -> bool:
        if isinstance(body.intent.roaming, Fleeing):
            return self.split(body.intent.roaming.threat.source)[0] not in (None, self.name_of(body))
        if (journey := self.journeys.get(body)) is None:
            return self.split(body.intent.target)[0] not in (None, self.name_of(body))
        return bool(journey.crossings or journey.map != self.name_of(body))

    def can_reach(self, body: Body, goal: Place) -> bool:
        return self._route(body, goal, True).found

    def add(self, body: Body, name: Any) -> None:
        body.floor = self.floor_of(name)
        body.end(body.state, self.map_for(body, None))

    def put(self, body: Body, place: Place) -> None:
        """Teleport a body."""
        if place[0] == self.name_of(body) and self._is_on(body, place[0]):
            body.position = place[1]
            return
        self._enter(body, place[0], place[1], place[1], 0)
        if (journey := self.journeys.get(body)) is not None and body.intent.ending is None:
            self._restart(body, journey)
        elif body.intent is not None and body.intent.result is None:
            self.stop(body)  # its points were on another map

    def _is_on(self, body: Body, name: Any) -> bool:
        """Whether it moves on the map that has this name now, padded or not."""
        nav, used = self.atlas[name], body.map.nav
        if used is nav or not (isinstance(used, Grid) and isinstance(nav, Grid)):
            return used is nav
        padded = self.padded.get((name, id(nav), (used.width - nav.width) // 2))
        return padded is not None and padded.nav is used

    def _enter(self, body: Body, name: Any, origin: Point, entry: Point, seconds: float) -> None:
        map = self._map_on(body, name, entry)
        self._drop_goal(body, body.state, map)
        body.enter(self.floor_of(name), origin, entry, seconds)
        self.neighbors.update(body)
        for other, journey in self.journeys.items():
            if journey.source is body.owner and other.intent.ending is None:
                journey.map = name
                self._restart(other, journey)

    # Giving orders

    def pursue(
        self,
        body: Body,
        kind: Kind,
        source: Any,
        options: Options,
        map: Map,
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> Order:
        read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
        name, inner = self.split(source)
        target, journey = read_target(inner), self.journeys.get(body)
        given = (name, inner) if is_place(source) else target.source
        if journey is not None and self._repeats(body, journey, kind, options, name, target):
            if journey.source is not target.source and body.target is not None and not journey.crossings:
                self.targets.move(body, target)
            journey.source = target.source
            order = self._renew(body, given, options, on_arrive, on_blocked)
            if journey.crossings and body.target is not None:
                body.set_options(_for_exit(options))
            return order
        intent = Intent(kind=kind, target=given, options=options, on_arrive=on_arrive, on_blocked=on_blocked)
        return self._set_out(body, intent, target, self.name_of(body) if name is None else name)

    def _repeats(
        self, body: Body, journey: Journey, kind: Kind, options: Options, name: Any, target: Target
    ) -> bool:
        old: Intent = body.intent
        if old.kind != kind or old.options[1:] != options[1:]:
            return False
        same = target.source is journey.source
        if not same and not (name in (None, journey.map) and target.resembles(journey.source)):
            return False
        if old.ending is not None:
            unchanged = body.state is not BLOCKED or journey.version == self.atlas.version
            there = name in (None, journey.map) and target.point == old.ending.goal
            return unchanged and there and self._still_holds(body)
        if same or target.source == journey.source:
            return name in (None, journey.map) or target.moves
        return self._drifts_little(body, dist(target.point, read_target(journey.source).point), target.point)

    def _set_out(self, body: Body, intent: Intent, target: Target, name: Any) -> Order:
        order = self.start(body, intent)
        journey = self.journeys[body] = Journey(target.source, name, target.point)
        if name == self.name_of(body):
            self.head_for(body, target, self._map_to(body, target.point))
            self.decisions.set(body, self.clock.now)
        else:
            self._restart(body, journey)
        return order

    def _restart(self, body: Body, journey: Journey) -> None:
        """It stands until it has a route, which is in the next tick unless very many need one."""
        journey.crossings, journey.version = [], -1
        self._drop_goal(body, BLOCKED if journey.reported else MOVING)
        self.decisions.set(body, self.clock.now)

    def start(self, body: Body, intent: Intent) -> Order:
        self.journeys.pop(body, None)
        return super().start(body, intent)

    def stop(self, body: Body, result: str = "stopped", map: Map | None = None) -> None:
        self.journeys.pop(body, None)
        super().stop(body, result, map)

    def repath(self, body: Body) -> None:
        journey, old = self.journeys.get(body), body.intent
        if journey is not None and old.ending is not None and body.state is BLOCKED:
            again = Intent(
                kind=old.kind,
                target=old.target,
                options=old.options,
                on_arrive=old.on_arrive,
                on_blocked=old.on_blocked,
            )
            self._set_out(body, again, read_target(journey.source), journey.map)
            return
        if journey is not None and old.ending is None:
            journey.version = -1
            self.decisions.set(body, self.clock.now)
        super().repath(body)

    def refit(self, body: Body) -> None:
        """Another size may need another padding."""
        super().refit(body)
        journey = self.journeys.get(body)
        if journey is not None and body.intent.ending is None and self.map_for(body, None) is not body.map:
            self._restart(body, journey)

    # On the way

    def _pick_place(self, body: Body) -> None:
        journey = self.journeys.get(body)
        if journey is None:
            super()._pick_place(body)
        elif body.intent.ending is None:
            self._review(body, journey)

    def _keep_away(self, body: Body, fleeing: Fleeing) -> None:
        if self.is_elsewhere(body):
            self._stop_fleeing(body, fleeing, "arrive", None)
        else:
            super()._keep_away(body, fleeing)

    def _review(self, body: Body, journey: Journey) -> None:
        """Plan again if the atlas has changed, or a target that it is not heading straight for has moved."""
        self.decisions.set(body, self.clock.now + REVIEW_EVERY * (1 + body.random_fraction()))
        if body.force is not None and body.force["kind"] == "crossing":
            self.decisions.set(body, self.clock.now + body.force["seconds"] + 1e-6)
            return
        target, name = read_target(journey.source), self.split(journey.source)[0]
        if self.journeys.get(body) is not journey:  # the target's function has given a new order
            return
        if not target.locate():
            self.lose_target(body, target)
            return
        if self._stops_short(body, journey, target, journey.map if name is None else name):
            return
        direct = body.target is not None and not journey.crossings and body.state is not BLOCKED
        moved = name not in (None, journey.map) or (
            not direct and dist(target.point, journey.point) > body.map.unit
        )
        settled = body.intent.options.repath_every[0] == inf and journey.version >= 0
        if body.target is None or (not settled and (moved or journey.version != self.atlas.version)):
            journey.map = journey.map if name is None else name
            self._replan(body, journey, target)

    def _stops_short(self, body: Body, journey: Journey, target: Target, name: Any) -> bool:
        """Arrive if the target is in range over a border. If not, look again by the time that it could be."""
        intent, here = body.intent, self.name_of(body)
        reach = intent.options.stop_distance
        if not reach or name == here:
            return False
        gap, clear = self.atlas._gap((here, body.position), (name, target.point))
        if body.state is ARRIVED:
            reach += body.radius  # so that jostling does not make a chaser arrive again and again
        if gap > reach or not clear:
            closing = _speed_of(body) + (target.source.speed if isinstance(target.source, Member) else 0)
            wait = (gap - reach if gap > reach else body.map.unit / 4) / (closing or 1)
            if wait < REVIEW_EVERY * 2:
                self.decisions.set(body, self.clock.now + min(wait, REVIEW_EVERY))
            return False
        journey.map, journey.point, journey.crossings, journey.reported = name, target.point, [], False
        if body.state is not ARRIVED:
            self._announce(body, "arrive", None)
        if intent.kind == "chase":
            self._drop_goal(body, ARRIVED)
            self.decisions.set(body, self.clock.now + WATCH_EVERY)
        else:
            self._end(body, ARRIVED, None, target.point)
        if gap and body.settings.turn_rate is None:
            (x, y), (to_x, to_y) = self.atlas.position(here) or (0, 0), self.atlas.position(name) or (0, 0)
            body.facing = (
                target.point[0] + to_x - body.position[0] - x,
                target.point[1] + to_y - body.position[1] - y,
            )
        return True

    def _replan(self, body: Body, journey: Journey, target: Target) -> None:
        was_direct = body.target is not None and not journey.crossings
        status = self._plan(body, journey, target)
        if journey.crossings:
            self._head_for_exit(body, journey)
        elif journey.map != self.name_of(body):
            self._fail(body, journey, status)
        elif not was_direct:
            self._head_on(body, journey, target)

    def _plan(self, body: Body, journey: Journey, target: Target) -> str:
        options, goal = body.intent.options, (journey.map, target.point)
        journey.point, journey.version = target.point, self.atlas.version
        route = self._route(body, goal, options.smooth)
        if route.status == "goal_blocked" and (options.partial or options.stop_distance):
            route = self._route(body, self._open_ground_near(goal), options.smooth)
        journey.crossings = crossings_of(self.atlas, route, body.radius, body.settings.size)
        return route.status

    def _route(self, body: Body, goal: Place, smooth: bool) -> Route:
        start, size = (self.name_of(body), body.position), body.settings.size
        if start[0] not in self.atlas or goal[0] not in self.atlas:
            return Route(Status.UNREACHABLE)
        return self.atlas.path(start, goal, radius=0 if size else body.radius, size=size, smooth=smooth)

    def _open_ground_near(self, place: Place) -> Place:
        grid = self.atlas[place[0]]
        if isinstance(grid, Grid) and grid.in_bounds(cell := grid.cell_at(place[1])):
            return place[0], grid.cell_center(grid.nearest_free_cell(cell) or cell)
        return place

    def _head_for_exit(self, body: Body, journey: Journey) -> None:
        exit, old = journey.crossings[0].exit, body.target
        map = self._map_to(body, exit)
        journey.reported = False
        if old is None or old.moves or old.point != exit or body.state is not MOVING:
            options = _for_exit(body.intent.options)
            self.planner.withdraw(body)
            body.head_for(self.targets.join(Target(exit), map, body, options), map, options, False, False)
            self.targets.leave(old)

    def _head_on(self, body: Body, journey: Journey, target: Target) -> None:
        journey.reported = False
        self.planner.withdraw(body)
        self.head_for(body, target, self._map_to(body, target.point))

    def _fail(self, body: Body, journey: Journey, reason: str) -> None:
        journey.crossings = []
        if not journey.reported:
            journey.reported = True
            self._announce(body, "blocked", reason)
        if body.intent.kind == "chase":
            self._drop_goal(body, BLOCKED)
        else:
            self._end(body, BLOCKED, reason, journey.point)

    def report(self, body: Body, name: AgentEventName, detail: Any) -> None:
        journey = self.journeys.get(body)
        intent: Intent = body.intent
        if intent.seeking is not None and intent.roaming is None and self.is_elsewhere(body):
            self._pick_target(body)
        elif journey is None or name == "link":
            super().report(body, name, detail)
        elif journey.crossings and journey.version == self.atlas.version:
            if name == "arrive":
                self._cross(body, journey)
            else:
                self._fail(body, journey, detail)
        elif journey.crossings:
            self._drop_goal(body, MOVING)
            self._replan(body, journey, read_target(journey.source))
            if name == "arrive" and journey.crossings and _is_at(body, journey.crossings[0].exit):
                self._cross(body, journey)
        elif self.split(journey.source)[0] not in (None, self.name_of(body)):  # it has just left
            self._restart(body, journey)
        elif name == "blocked" and detail != "crowded" and self._has_detour(body, journey):
            self._head_for_exit(body, journey)
        else:
            super().report(body, name, detail)

    def _has_detour(self, body: Body, journey: Journey) -> bool:
        self._plan(body, journey, read_target(journey.source))
        return bool(journey.crossings)

    def _cross(self, body: Body, journey: Journey) -> None:
        """Over a border, it glides from where it fits on one map to where it fits on the next."""
        exit, name, entry, shift, seconds, kind = journey.crossings.pop(0)
        origin, path = entry, body.path
        if shift is not None:
            origin = body.position[0] + shift[0], body.position[1] + shift[1]
            seconds = dist(origin, entry) / (_speed_of(body) or inf)
        self._enter(body, name, origin, entry, seconds)
        if body.listeners is not None:
            event = Event("link", body.owner, body.intent.subject, path, link=(exit, entry), kind=kind)
            self.events.announce(event, body.listeners)
        if journey.crossings:
            self._head_for_exit(body, journey)
        elif journey.map == name:
            self._head_on(body, journey, read_target(journey.source))
        else:
            self._restart(body, journey)
        if origin != entry and body.settings.turn_rate is None:
            body.facing = entry[0] - origin[0], entry[1] - origin[1]

    # Saving

    def save(self, bodies: list[Body]) -> dict[str, Any]:
        journeys = [
            {"agent": body.owner} | {each.name: getattr(journey, each.name) for each in fields(Journey)}
            for body, journey in self.journeys.items()
        ]
        padded = [(each.name, each.grid, each.margin, each.nav) for each in self.padded.values()]
        floors = [body.floor for body in bodies]
        return {"names": self.names, "floors": floors, "journeys": journeys, "padded": padded}

    def load(self, saved: dict[str, Any], bodies: list[Body], exact: bool) -> None:
        """Without `exact` working state, each journey is planned anew."""
        for name in saved["names"]:
            self.floor_of(name)
        for name, grid, margin, nav in saved["padded"]:
            self.padded[name, id(grid), margin] = Padded(name, grid, margin, nav)
        for body, floor in zip(bodies, saved["floors"], strict=True):
            body.floor = self.floors[self.names[floor]]
        for record in saved["journeys"]:
            body = body_of(record.pop("agent"))
            record["crossings"] = [Crossing(*each) for each in record["crossings"]]
            journey = self.journeys[body] = Journey(**record)
            if not exact and body.intent.ending is None:
                self._restart(body, journey)


def _for_exit(options: Options) -> Options:
    return options._replace(stop_distance=0.0, partial=False)


def _speed_of(body: Body) -> float:
    speed: float = body.speed if body.intent.options.speed is None else body.intent.options.speed
    return speed * body.speed_scale


def _is_at(body: Body, exit: Point) -> bool:
    return dist(body.position, exit) <= body.map.unit + 3 * body.radius
