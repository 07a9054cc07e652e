"""Journeys: `navigate_to` and `chase` in an atlas, which may lead through links.

While a target is best reached through a link, the body's goal is the link's near end. Points here are in the
coordinates of a region, unless they are part of a place.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from math import dist, inf
from typing import Any, NamedTuple

from ...core import Status
from ...core.types import Point
from ...graph import Route
from ...graph.atlas.route import Place
from ...grid import Grid
from ...mesh import NavMesh
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..events import AgentEventName, Handler, read_function
from ..maps.regions import Frame, Regions, moved, named_map
from ..member import Member, body_of
from .life_cycle import BLOCKED, MOVING, LifeCycle
from .order import Intent, Kind, Order
from .targets import is_place, read_target, read_target_in, split_target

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


class Journeys:
    """A part of the life cycle `orders`, whose `take_link` puts a body down at a link's far end."""

    def __init__(
        self, orders: LifeCycle, regions: Regions, take_link: Callable[[Body, Crossing], None]
    ) -> None:
        self.orders, self.regions, self.atlas, self._take_link = orders, regions, regions.atlas, take_link
        self.all: dict[Body, Journey] = {}

    def target_on(self, name: Any, source: Any) -> Target:
        return read_target_in(Frame(self.atlas, self.regions.offset_of(name)), source)

    def _target_of(self, journey: Journey) -> Target:
        return self.target_on(journey.map, journey.source)

    def _is_beside(self, body: Body, name: Any) -> bool:
        return name is None or self.regions.are_joined(name, body.site.name)

    def can_reach(self, body: Body, name: Any, goal: Point) -> bool:
        return self._route(body, self._place(name, goal), True).found

    def _place(self, name: Any, point: Point) -> Place:
        return name, moved(point, self.regions.offset_of(name), -1)

    # Giving orders

    def pursue(
        self,
        body: Body,
        kind: Kind,
        source: Any,
        options: Options,
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> Order:
        read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
        name, inner = split_target(self.atlas, source)
        read, journey = read_target(inner), self.all.get(body)
        given = (name, inner) if is_place(source) else read.source
        if journey is not None:
            target = read.copy()
            target.put_in(Frame(self.atlas, self.regions.offset_of(journey.map if name is None else name)))
        if journey is not None and self._repeats(body, journey, kind, options, name, target):
            if journey.source is not target.source and body.target is not None and not journey.crossings:
                self.orders.targets.move(body, target)
            journey.source = target.source
            if is_place(source):
                journey.map = name
            order = self.orders._renew(body, given, options, on_arrive, on_blocked)
            if journey.crossings and body.target is not None:
                body.set_options(_for_exit(options))
            return order
        intent = Intent(kind=kind, target=given, options=options, on_arrive=on_arrive, on_blocked=on_blocked)
        name = body.site.name if name is None else name
        read.put_in(Frame(self.atlas, self.regions.offset_of(name)))
        return self._set_out(body, intent, read, name)

    def send(self, body: Body, source: Any, default_map: Any, options: Options) -> Order:
        """A `navigate_to` that is never a repeat, to a target on `default_map` unless it names its own."""
        name, inner = split_target(self.atlas, source)
        name = default_map if name is None else name
        target = self.target_on(name, inner)
        given = (name, inner) if is_place(source) else target.source
        return self._set_out(body, Intent(kind="navigate_to", target=given, options=options), target, name)

    def _repeats(
        self, body: Body, journey: Journey, kind: Kind, options: Options, name: Any, target: Target
    ) -> bool:
        old: Intent = body.intent
        if old.kind != kind or old.options[1:] != options[1:]:
            return False
        same = target.source is journey.source
        near = name is None or self.regions.are_joined(name, journey.map)
        if not same and not (near and target.resembles(journey.source)):
            return False
        if old.ending is not None:
            unchanged = body.state is not BLOCKED or journey.version == self.atlas.version
            there = near and target.point == old.ending.goal
            return unchanged and there and self.orders._still_holds(body)
        if same or target.source == journey.source:
            return name in (None, journey.map) or target.moves
        return self.orders._drifts_little(
            body, dist(target.point, self._target_of(journey).point), target.point
        )

    def _set_out(self, body: Body, intent: Intent, target: Target, name: Any) -> Order:
        order = self.orders.start(body, intent)
        journey = self.all[body] = Journey(target.source, name, target.point)
        if self._is_beside(body, name):
            self.orders.head_for(body, target, body.map)
            self.orders.decisions.set(body, self.orders.clock.now)
        else:
            self.restart(body, journey)
        return order

    def restart(self, body: Body, journey: Journey) -> None:
        """It stands until it has a route, which is in the next tick unless very many need one."""
        journey.crossings, journey.version = [], -1
        self.orders._drop_goal(body, BLOCKED if journey.reported else MOVING)
        self.orders.decisions.set(body, self.orders.clock.now)

    def repath(self, body: Body) -> bool:
        """Returns whether it has given the order again."""
        journey, old = self.all.get(body), body.intent
        if journey is not None and old.ending is not None and body.state is BLOCKED:
            again = Intent(kind=old.kind, target=old.target, options=old.options)
            again.on_arrive, again.on_blocked = old.on_arrive, old.on_blocked
            self._set_out(body, again, self._target_of(journey), journey.map)
            return True
        if journey is not None and old.ending is None:
            journey.version = -1
            self.orders.decisions.set(body, self.orders.clock.now)
        return False

    def alert_pursuers(self, body: Body) -> None:
        """It has come to another region."""
        for other, journey in self.all.items():
            if journey.source is body.owner and other.intent.ending is None:
                journey.map = body.site.name
                self.restart(other, journey)

    def regroup(self) -> None:
        """Maps have come or gone, which may have parted a body from the target that it heads straight for."""
        floor_of = self.regions.floor_of
        for body, journey in self.all.items():
            if isinstance(source := journey.source, Member) and source.world is not None:
                journey.map = named_map(source)
            if body.floor != floor_of(journey.map) and body.target is not None and not journey.crossings:
                self.restart(body, journey)

    # On the way

    def review(self, body: Body, journey: Journey) -> None:
        """Plan again if the atlas has changed, or a target that it is not heading straight for has moved."""
        spread = body.random_state % 1024 / 1024  # not a draw, which would change what it does on one grid
        self.orders.decisions.set(body, self.orders.clock.now + REVIEW_EVERY * (1 + spread))
        if body.force is not None and body.force["kind"] == "crossing":
            self.orders.decisions.set(body, self.orders.clock.now + body.force["seconds"] + 1e-6)
            return
        target, name = self._target_of(journey), split_target(self.atlas, journey.source)[0]
        if self.all.get(body) is not journey:  # the target's function has given a new order
            return
        if not target.locate():
            self.orders.lose_target(body, target)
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
        elif not self._is_beside(body, journey.map):
            self._fail(body, journey, status)
        elif not was_direct:
            self._head_on(body, journey, target)

    def _plan(self, body: Body, journey: Journey, target: Target) -> str:
        options, goal = body.intent.options, self._place(journey.map, target.point)
        journey.point, journey.version, journey.crossings = target.point, self.atlas.version, []
        beside = self._is_beside(body, journey.map)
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
        mesh = self.atlas[start[0]]
        if isinstance(mesh, NavMesh):  # where an agent leaves a narrow gap of any depth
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
            self.orders.planner.withdraw(body)
            body.head_for(self.orders.targets.join(Target(exit), map, body, options), map, options)
            self.orders.targets.leave(old)

    def _head_on(self, body: Body, journey: Journey, target: Target) -> None:
        journey.reported = False
        self.orders.planner.withdraw(body)
        self.orders.head_for(body, target, body.map)

    def _fail(self, body: Body, journey: Journey, reason: str) -> None:
        journey.crossings = []
        if not journey.reported:
            journey.reported = True
            self.orders._announce(body, "blocked", reason)
        if body.intent.kind == "chase":
            self.orders._drop_goal(body, BLOCKED)
        else:
            self.orders._end(body, BLOCKED, reason, journey.point)

    def report(self, body: Body, journey: Journey, name: AgentEventName, detail: Any) -> bool:
        """Take in the end of a way. Returns False if that is for the life cycle, as on one map."""
        if journey.crossings and journey.version == self.atlas.version:
            if name == "arrive":
                self._cross(body, journey)
            else:
                self._fail(body, journey, detail)
        elif journey.crossings:
            self.orders._drop_goal(body, MOVING)
            self._replan(body, journey, self._target_of(journey))
            if name == "arrive" and journey.crossings and _is_at(body, journey.crossings[0].exit):
                self._cross(body, journey)
        elif not self._is_beside(body, split_target(self.atlas, journey.source)[0]):  # it has just left
            self.restart(body, journey)
        elif name == "blocked" and detail != "crowded" and self._has_detour(body, journey):
            self._head_for_exit(body, journey)
        else:
            return False
        return True

    def _has_detour(self, body: Body, journey: Journey) -> bool:
        self._plan(body, journey, self._target_of(journey))
        return bool(journey.crossings)

    def _cross(self, body: Body, journey: Journey) -> None:
        self._take_link(body, journey.crossings.pop(0))
        if journey.crossings:
            self._head_for_exit(body, journey)
        elif self._is_beside(body, journey.map):
            self._head_on(body, journey, self._target_of(journey))
        else:
            self.restart(body, journey)

    # Saving

    def save(self) -> list[dict[str, Any]]:
        return [
            {"agent": body.owner} | {each.name: getattr(journey, each.name) for each in fields(Journey)}
            for body, journey in self.all.items()
        ]

    def load(self, saved: list[dict[str, Any]], exact: bool) -> None:
        for record in saved:
            body = body_of(record.pop("agent"))
            record["crossings"] = [Crossing(*each) for each in record["crossings"]]
            journey = self.all[body] = Journey(**record)
            if not exact and body.intent.ending is None:
                self.restart(body, journey)


def _for_exit(options: Options) -> Options:
    return options._replace(stop_distance=0.0, partial=False)


def _is_at(body: Body, exit: Point) -> bool:
    return dist(body.position, exit) <= body.map.unit + 3 * body.radius
