"""Travel: the life cycle of orders in a world of several maps.

A body only ever moves in one region, towards one goal. While its target is best reached through a link, that
goal is the link's near end. Points here are in the coordinates of a region, unless they are part of a place.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from math import dist, inf
from typing import Any, NamedTuple, cast

from ...core import InvalidValueError, Path, Status
from ...core.types import Point
from ...graph import Route
from ...graph.atlas.route import Place
from ...grid import Grid
from ...mesh import NavMesh
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..crowd._landing import free_place_near
from ..events import AgentEventName, Event, Handler, read_function
from ..maps._map import Map
from ..maps._site import Site
from ..maps.regions import ORIGIN, Frame, moved, moved_path, named_map
from ..maps.registry import Maps, Nav
from ..member import Member, body_of
from ..perception.by_map import NeighborsByMap
from ..services import Services
from .life_cycle import BLOCKED, MOVING, LifeCycle
from .order import Fleeing, Intent, Kind, Order, Wandering
from .planner import Planner
from .targets import read_target

REVIEW_EVERY = 0.5  # seconds between a traveller's looks at its target and the atlas, and up to twice that


class Crossing(NamedTuple):
    """A link on a journey. It leads to the place `(map, entry)`."""

    exit: Point
    map: Any
    entry: Point
    duration: float
    kind: Any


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
    """It writes each body's `site`, and its `floor`, which is the number of its region."""

    def __init__(self, services: Services, planner: Planner, maps: Maps, bodies: Collection[Body]) -> None:
        super().__init__(services, planner)
        self.regions = cast(NeighborsByMap, self.neighbors).regions
        self.maps, self.atlas, self.bodies = maps, self.regions.atlas, bodies
        self.journeys: dict[Body, Journey] = {}
        self.origins: dict[Body, Point] = {}  # the offset of the map of its last `follow`, `wander` or `flee`

    # Where things are

    def site_of(self, name: Any) -> Site:
        self.regroup()
        site = self.regions.site_of(name)
        self.maps.of(site.region.nav)  # a graph without points is refused here
        return site

    def map_for(self, body: Body, nav: Nav | None) -> Map:
        if nav is not None:
            raise InvalidValueError("In an atlas an agent moves on the map that it is on. Leave out nav.")
        self.regroup()
        body.site.region.refresh()
        return body.map

    def own_map(self, body: Body) -> Map:
        """That whose cells the game means."""
        return self.maps.of(body.site.region.entries[body.site.name].nav)

    def split(self, source: Any) -> tuple[Any, Any]:
        """The name of a target's map, or None if it does not say; and the target without it."""
        if is_place(source):
            return self.atlas.read_place(source, "target")
        name = named_map(source)
        return name if isinstance(source, Member) or name in self.atlas else None, source

    def locate(self, body: Body, source: Any) -> tuple[Any, Target]:
        """The name of a target's map, and the target."""
        name, inner = self.split(source)
        name = body.site.name if name is None else name
        return name, self._read(inner, self.regions.offset_of(name))

    def _read(self, source: Any, offset: Point) -> Target:
        target = read_target(source)
        target.put_in(Frame(self.atlas, offset))
        return target

    def _target_of(self, journey: Journey) -> Target:
        return self._read(journey.source, self.regions.offset_of(journey.map))

    def aim(self, body: Body, source: Any) -> Target:
        self.regroup()
        name, inner = self.split(source)
        offset = self._origin_for(body, "flee", source) if name is None else self.regions.offset_of(name)
        return self._read(inner, offset)

    def _origin_for(self, body: Body, kind: Kind, target: Any) -> Point:
        """An order that is repeated keeps the map that it was first given on."""
        old: Intent | None = body.intent
        origin: Point = body.site.offset
        if old is None or old.kind != kind or (old.result and old.given < self.clock.ticks - 1):
            return origin
        by_value = type(target) is type(old.target) and isinstance(target, tuple | Path)
        same = target is old.target or (by_value and target == old.target)
        return self.origins.get(body, origin) if same else origin

    def stops_of(self, body: Body) -> Path[Point]:
        return moved_path(body.intent.target, self.origins[body])

    def path_of(self, body: Body) -> Path[Point]:
        return moved_path(body.path, body.site.offset, -1)

    def is_beside(self, body: Body, name: Any) -> bool:
        """Whether a map is in the body's region. None is its own."""
        return name is None or self.regions.floor_of(name) == self.regions.floor_of(body.site.name)

    def is_elsewhere(self, body: Body) -> bool:
        self.regroup()
        if (journey := self.journeys.get(body)) is not None:
            return bool(journey.crossings) or not self.is_beside(body, journey.map)
        target = body.intent.target
        return not self.is_beside(body, target[0] if is_place(target) else self.split(target)[0])

    def can_reach(self, body: Body, name: Any, goal: Point) -> bool:
        return self._route(body, self._place(name, goal), True).found

    def _place(self, name: Any, point: Point) -> Place:
        return name, moved(point, self.regions.offset_of(name), -1)

    # Coming and going

    def add(self, body: Body) -> None:
        body.floor = self.regions.floor_of(body.site.name)
        body.end(body.state, self.maps.of(body.site.region.nav))

    def remove(self, body: Body) -> None:
        self.origins.pop(body, None)
        body.position, body.site = body.own_position, None

    def put(self, body: Body, place: Place) -> None:
        """Teleport a body."""
        site = self.site_of(place[0])
        if site.region is body.site.region:
            body.site = site
            body.own_position = place[1]
        else:
            self._teleport(body, site, place[1])

    def _teleport(self, body: Body, site: Site, point: Point) -> None:
        velocity = body.progress["velocity"]
        self._enter(body, site, point, 0)
        if (journey := self.journeys.get(body)) is not None and body.intent.ending is None:
            self._restart(body, journey)
        elif body.intent is not None and body.intent.result is None:
            if body.intent.kind == "drive":
                body.drive(velocity, body.map, body.intent.options)
            else:
                self.stop(body)  # its points were on another map

    def _enter(self, body: Body, site: Site, entry: Point, seconds: float, gives_way: bool = False) -> None:
        self._drop_goal(body, body.state, self.maps.of(site.region.nav))
        body.site, body.floor = site, self.regions.floor_of(site.name)
        end = site.shared(entry)
        body.enter(free_place_near(self.bodies, body, end) if gives_way else end, seconds)
        self.neighbors.update(body)
        for other, journey in self.journeys.items():
            if journey.source is body.owner and other.intent.ending is None:
                journey.map = site.name
                self._restart(other, journey)

    def cross_borders(self, bodies: list[Body]) -> None:
        for body in bodies:
            if (site := body.site.region.site_at(body.position)) is not None:
                self._step_onto(body, site)

    def _step_onto(self, body: Body, site: Site) -> None:
        exit, body.site = body.own_position, site
        self._tell_link(body, (exit, body.own_position), None)

    def _announce_link(self, body: Body, ends: tuple[Point, Point], kind: Any) -> None:
        self._tell_link(body, (body.site.own(ends[0]), body.site.own(ends[1])), kind)

    def _tell_link(self, body: Body, ends: tuple[Point, Point], kind: Any) -> None:
        if body.listeners is not None:
            target = body.intent and body.intent.subject
            event = Event("link", body.owner, target, self.path_of(body), link=ends, kind=kind)
            self.events.announce(event, body.listeners)

    # Edits of the atlas

    def refresh(self) -> None:
        self.regroup()
        for region in self.regions.all:
            region.refresh()

    def regroup(self) -> None:
        """Put each body in the region that its map now belongs to."""
        if not self.regions.is_stale:
            return
        self.regions.regroup(dict.fromkeys(body.site for body in self.bodies))
        cast(NeighborsByMap, self.neighbors).regroup()
        for body in self.bodies:
            old, site = body.site, self.regions.sites[body.site.name]
            if site.offset != old.offset:
                self._teleport(body, site, body.own_position)
                continue
            body.site, body.floor = site, self.regions.floor_of(site.name)
            if site.region is not old.region:
                self._carry_on(body, self.maps.of(site.region.nav))

    def _carry_on(self, body: Body, map: Map) -> None:
        """Go on with the same order on another map that has the same coordinates."""
        intent, state, target, progress, facing = (
            body.intent,
            body.state,
            body.target,
            body.progress,
            body.facing,
        )
        kind = None if intent is None or intent.result else intent.kind
        journey = self.journeys.get(body)
        if journey is not None and isinstance(journey.source, Member) and journey.source.world is not None:
            journey.map = named_map(journey.source)
        self._drop_goal(body, state, map)
        if target is not None and journey is not None and self.is_elsewhere(body):
            self._restart(body, journey)
        elif target is not None:
            self.head_for(body, target.copy(), map)
            body.resume(state, progress["speed"])
        elif kind == "follow":
            body.follow(self.stops_of(body), progress["next_point"], map, intent.options)
        elif kind == "drive":
            body.drive(progress["velocity"], map, intent.options)
        if body.facing != facing:
            body.facing = facing

    # Giving orders

    def follow(self, body: Body, intent: Intent, map: Map) -> Order:
        self._note_origin(body, intent)
        return super().follow(body, intent, map)

    def follow_in_region(self, body: Body, intent: Intent, map: Map) -> Order:
        """Its points are in the region's coordinates, so that those of a formation can be swapped."""
        self.origins[body] = ORIGIN
        return super().follow(body, intent, map)

    def roam(self, body: Body, intent: Intent, map: Map) -> Order:
        origin = self._note_origin(body, intent)
        if isinstance(intent.roaming, Wandering) and intent.target is not None:
            intent.roaming.home = moved(intent.target, origin)
        elif isinstance(intent.roaming, Fleeing) and intent.roaming.threat.frame is not None:
            self.origins[body] = intent.roaming.threat.frame.offset  # it may name a map of its own
        return super().roam(body, intent, map)

    def _note_origin(self, body: Body, intent: Intent) -> Point:
        origin = self.origins[body] = self._origin_for(body, intent.kind, intent.target)
        return origin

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
        read, journey = read_target(inner), self.journeys.get(body)
        given = (name, inner) if is_place(source) else read.source
        if journey is not None:
            target = read.copy()
            target.put_in(Frame(self.atlas, self.regions.offset_of(journey.map if name is None else name)))
        if journey is not None and self._repeats(body, journey, kind, options, name, target):
            if journey.source is not target.source and body.target is not None and not journey.crossings:
                self.targets.move(body, target)
            journey.source = target.source
            if is_place(source):
                journey.map = name
            order = self._renew(body, given, options, on_arrive, on_blocked)
            if journey.crossings and body.target is not None:
                body.set_options(_for_exit(options))
            return order
        intent = Intent(kind=kind, target=given, options=options, on_arrive=on_arrive, on_blocked=on_blocked)
        name = body.site.name if name is None else name
        read.put_in(Frame(self.atlas, self.regions.offset_of(name)))
        return self._set_out(body, intent, read, name)

    def send(self, body: Body, source: Any, default_map: Any, options: Options) -> Order:
        """A `navigate_to` that is never a repeat, to a target on `default_map` unless it names its own."""
        name, inner = self.split(source)
        name = default_map if name is None else name
        target = self._read(inner, self.regions.offset_of(name))
        given = (name, inner) if is_place(source) else target.source
        return self._set_out(body, Intent(kind="navigate_to", target=given, options=options), target, name)

    def _repeats(
        self, body: Body, journey: Journey, kind: Kind, options: Options, name: Any, target: Target
    ) -> bool:
        old: Intent = body.intent
        if old.kind != kind or old.options[1:] != options[1:]:
            return False
        same = target.source is journey.source
        near = name is None or self.regions.floor_of(name) == self.regions.floor_of(journey.map)
        if not same and not (near and target.resembles(journey.source)):
            return False
        if old.ending is not None:
            unchanged = body.state is not BLOCKED or journey.version == self.atlas.version
            there = near and target.point == old.ending.goal
            return unchanged and there and self._still_holds(body)
        if same or target.source == journey.source:
            return name in (None, journey.map) or target.moves
        return self._drifts_little(body, dist(target.point, self._target_of(journey).point), target.point)

    def _set_out(self, body: Body, intent: Intent, target: Target, name: Any) -> Order:
        order = self.start(body, intent)
        journey = self.journeys[body] = Journey(target.source, name, target.point)
        if self.is_beside(body, name):
            self.head_for(body, target, body.map)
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
            self._set_out(body, again, self._target_of(journey), journey.map)
            return
        if journey is not None and old.ending is None:
            journey.version = -1
            self.decisions.set(body, self.clock.now)
        super().repath(body)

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
        spread = body.random_state % 1024 / 1024  # not a draw, which would change what it does on one grid
        self.decisions.set(body, self.clock.now + REVIEW_EVERY * (1 + spread))
        if body.force is not None and body.force["kind"] == "crossing":
            self.decisions.set(body, self.clock.now + body.force["seconds"] + 1e-6)
            return
        target, name = self._target_of(journey), self.split(journey.source)[0]
        if self.journeys.get(body) is not journey:  # the target's function has given a new order
            return
        if not target.locate():
            self.lose_target(body, target)
            return
        direct = body.target is not None and not journey.crossings and body.state is not BLOCKED
        has_moved = name not in (None, journey.map) or (
            not direct and dist(target.point, journey.point) > body.map.unit
        )
        settled = body.intent.options.repath_every[0] == inf and journey.version >= 0
        if body.target is None or (not settled and (has_moved or journey.version != self.atlas.version)):
            journey.map = journey.map if name is None else name
            self._replan(body, journey, target)

    def _replan(self, body: Body, journey: Journey, target: Target) -> None:
        was_direct = body.target is not None and not journey.crossings
        status = self._plan(body, journey, target)
        if journey.crossings:
            self._head_for_exit(body, journey)
        elif not self.is_beside(body, journey.map):
            self._fail(body, journey, status)
        elif not was_direct:
            self._head_on(body, journey, target)

    def _plan(self, body: Body, journey: Journey, target: Target) -> str:
        options, goal = body.intent.options, self._place(journey.map, target.point)
        journey.point, journey.version, journey.crossings = target.point, self.atlas.version, []
        beside = self.is_beside(body, journey.map)
        if beside and not self.atlas._links:  # there is nothing to choose
            return Status.FOUND
        route = self._route(body, goal, options.smooth)
        if route.status == "goal_blocked" and (options.partial or options.stop_distance):
            route = self._route(body, self._open_ground_near(goal), options.smooth)
        if not route and options.partial and not beside:
            route = self._route_towards(body, journey, options.smooth) or route
        for link, (here, before), (there, after) in zip(
            route.links, route.legs, route.legs[1:], strict=False
        ):
            if link is not None:
                exit = moved(before[-1], self.regions.offset_of(here))
                journey.crossings.append(Crossing(exit, there, after[0], link.duration, link.kind))
        return route.status

    def _route_towards(self, body: Body, journey: Journey, smooth: bool) -> Route | None:
        """Into the region of a target that is cut off: to the nearest link's end there that it can reach."""
        regions, floor = self.regions, self.regions.floor_of(journey.map)
        ends = [end for link in self.atlas.links for end in (link.end, link.start)[: 1 + link.two_way]]
        ends = [end for end in ends if regions.floor_of(end[0]) == floor]
        ends.sort(key=lambda end: dist(moved(end[1], regions.offset_of(end[0])), journey.point))
        return next(filter(None, (self._route(body, end, smooth) for end in ends)), None)

    def _route(self, body: Body, goal: Place, smooth: bool) -> Route:
        start, size = (body.site.name, body.own_position), body.settings.size
        if start[0] not in self.atlas or goal[0] not in self.atlas:
            return Route(Status.UNREACHABLE)
        if isinstance(mesh := self.atlas[start[0]], NavMesh):  # where an agent leaves a wall of any depth
            free = mesh.nearest_point(start[1], radius=None if size else body.radius or None, size=size)
            start = start[0], free or start[1]
        return self.atlas.path(start, goal, radius=0 if size else body.radius, size=size, smooth=smooth)

    def _open_ground_near(self, place: Place) -> Place:
        grid = self.atlas[place[0]]
        if isinstance(grid, Grid) and grid.in_bounds(cell := grid.cell_at(place[1])):
            return place[0], grid.cell_center(grid.nearest_free_cell(cell) or cell)
        return place

    def _head_for_exit(self, body: Body, journey: Journey) -> None:
        exit, old, map = journey.crossings[0].exit, body.target, body.map
        journey.reported = False
        if old is None or old.moves or old.point != exit or body.state is not MOVING:
            options = _for_exit(body.intent.options)
            self.planner.withdraw(body)
            body.head_for(self.targets.join(Target(exit), map, body, options), map, options, False, False)
            self.targets.leave(old)

    def _head_on(self, body: Body, journey: Journey, target: Target) -> None:
        journey.reported = False
        self.planner.withdraw(body)
        self.head_for(body, target, body.map)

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
            self._replan(body, journey, self._target_of(journey))
            if name == "arrive" and journey.crossings and _is_at(body, journey.crossings[0].exit):
                self._cross(body, journey)
        elif not self.is_beside(body, self.split(journey.source)[0]):  # it has just left
            self._restart(body, journey)
        elif name == "blocked" and detail != "crowded" and self._has_detour(body, journey):
            self._head_for_exit(body, journey)
        else:
            site = body.site.region.sites.get(journey.map)
            if name == "arrive" and site not in (None, body.site) and site.holds(body.position):
                self._step_onto(body, site)  # a goal on a border is on both maps
            super().report(body, name, detail)

    def _has_detour(self, body: Body, journey: Journey) -> bool:
        self._plan(body, journey, self._target_of(journey))
        return bool(journey.crossings)

    def _cross(self, body: Body, journey: Journey) -> None:
        exit, name, entry, seconds, kind = journey.crossings.pop(0)
        if body.listeners is not None:
            self._tell_link(body, (body.site.own(exit), entry), kind)
        self._enter(body, self.regions.site_of(name), entry, seconds, gives_way=True)
        if journey.crossings:
            self._head_for_exit(body, journey)
        elif self.is_beside(body, journey.map):
            self._head_on(body, journey, self._target_of(journey))
        else:
            self._restart(body, journey)

    # Saving

    def save(self) -> dict[str, Any]:
        journeys = [
            {"agent": body.owner} | {each.name: getattr(journey, each.name) for each in fields(Journey)}
            for body, journey in self.journeys.items()
        ]
        return {
            "regions": self.regions.save(),
            "names": [body.site.name for body in self.bodies],
            "origins": [(body.owner, origin) for body, origin in self.origins.items()],
            "journeys": journeys,
        }

    def load(self, saved: dict[str, Any], exact: bool) -> None:
        """Without `exact` working state, each way is planned anew."""
        self.regions.load(saved["regions"])
        self.origins = {body_of(agent): origin for agent, origin in saved["origins"]}
        for body, name in zip(self.bodies, saved["names"], strict=True):
            body.site, intent = self.regions.sites[name], body.intent
            if intent is None or intent.result:
                continue
            if isinstance(intent.roaming, Fleeing):
                intent.roaming.threat.frame = Frame(self.atlas, self.origins[body])
            elif not exact and intent.kind == "follow":
                self._carry_on(body, body.map)
            elif not exact and intent.seeking is not None and body.target is not None:
                body.target.frame = Frame(self.atlas, body.site.offset)
        for record in saved["journeys"]:
            body = body_of(record.pop("agent"))
            record["crossings"] = [Crossing(*each) for each in record["crossings"]]
            journey = self.journeys[body] = Journey(**record)
            if not exact and body.intent.ending is None:
                self._restart(body, journey)


def _for_exit(options: Options) -> Options:
    return options._replace(stop_distance=0.0, partial=False)


def _is_at(body: Body, exit: Point) -> bool:
    return dist(body.position, exit) <= body.map.unit + 3 * body.radius
