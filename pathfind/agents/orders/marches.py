"""Orders for many agents at once.

Each member of a formation gets a `follow` order through its own places at the same stations of one route.
A station where the formation does not fit is left out, so there they go as any crowd does. On the way,
those who are ahead slow down, and two who would cross swap places.
"""

from collections import defaultdict
from math import dist, hypot
from typing import Any, NamedTuple

import numpy as np

from ...core import Path, saves
from ...core._read import as_point
from ...core.errors import InvalidValueError
from ...core.types import Pair, Point
from ...graph import Graph
from ..body._body import Body
from ..body.options import read_options
from ..crowd._assignment import untangle
from ..handles import Outcome
from ..maps._map import Map
from ..maps.query import NO_LIMIT, Query
from ..maps.regions import moved
from ..member import Member, body_of
from ..perception.nearest import Nearest
from . import formations
from .formations import Formation, Points, as_complex, as_pairs
from .life_cycle import LifeCycle
from .order import Intent, Order, intent_of
from .targets import read_target
from .travel import Travel

MAX_IN_FORMATION = 2000
REVIEW_EVERY = 0.25  # seconds
SLOWEST = 0.4  # of its speed, for one who is ahead by the spacing or more


class Request(NamedTuple):
    goal: Any  # that of a formation is a point, or in an atlas a place
    formation: Formation | None
    match_speed: bool
    facing: Point | None


def read_request(
    count: int, goal: Any, formation: object, match_speed: object, facing: Pair | None
) -> Request:
    front = None if facing is None else as_point(facing, "facing")
    if front == (0, 0):
        raise InvalidValueError("facing must be a direction, not (0, 0).")
    if formation is not None and count > MAX_IN_FORMATION:
        raise InvalidValueError(f"A formation holds at most {MAX_IN_FORMATION:,} agents. Split the group.")
    return Request(goal, formations.read_formation(formation, count), bool(match_speed), front)


class March(Order):
    """The order that `World.move_together` returns. It ends when all of the members' own `orders` have."""

    __slots__ = ("_given", "_next_review", "_open_legs", "_orders", "_request", "_unfinished")
    _request: Request
    _orders: tuple[Order, ...]
    _open_legs: list[bool]  # by station: whether the formation fits from the one before to the one after
    _unfinished: int  # all orders from this index on are done
    _given: int
    _next_review: float

    @property
    def orders(self) -> tuple[Order, ...]:
        """The order of each agent, as they were listed."""
        return self._orders

    def stop(self) -> None:
        """End it as "stopped", with all who still take part in it."""
        for order in self._orders:
            if not order.done:
                system = body_of(order._agent).system
                with system.services.lock:
                    order.stop()
                    if not self.done:
                        self._outcome.settle(self, system.services.events, "stopped", None)

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            **self._request._asdict(),
            **self._outcome.save(),
            "orders": self._orders,
            "open_legs": self._open_legs,
            "given_in_tick": self._given,
            "next_review": self._next_review,
            "attributes": vars(self),
        }
        return saves.reduce(self, record)

    def _restore(self, saved: dict[str, Any]) -> None:
        goal, formation, match_speed, facing = (saved[name] for name in Request._fields)
        formation = tuple(formation) if isinstance(formation, list) else formation
        self._begin(Request(goal, formation, match_speed, facing), saved["orders"], saved["open_legs"])
        self._given, self._next_review = saved["given_in_tick"], saved["next_review"]
        self._outcome.load(saved)
        vars(self).update(saved["attributes"])

    def _begin(self, request: Request, orders: list[Order], open_legs: list[bool]) -> None:
        self._request, self._orders, self._open_legs = request, tuple(orders), open_legs
        self._outcome, self._unfinished, self._next_review = Outcome(), len(orders), 0.0


class Marches:
    """The world's lock is held throughout."""

    def __init__(self, orders: LifeCycle) -> None:
        self.orders, self.travel = orders, orders if isinstance(orders, Travel) else None
        self.all: list[March] = []  # one that has ended stays for as long as it is repeated in every tick

    def give(self, bodies: list[Body], request: Request, map: Map) -> March:
        if request.formation is not None:
            request = request._replace(goal=self._fixed(request.goal, bodies))
        elif any(request.goal is body.owner for body in bodies):
            raise InvalidValueError("An agent cannot be its own target. Leave it out of the group.")
        march = next((each for each in self.all if _is_repeat(each, bodies, request)), None)
        if march is None:
            march = March.__new__(March)
            orders, open_legs = self._send(bodies, request, map)
            if orders and request.formation is None:  # a point has been copied
                request = request._replace(goal=intent_of(orders[0]).target or request.goal)
            march._begin(request, orders, open_legs)
            self.all.append(march)
            for each in self.all:
                self._conclude(each)
        march._given = self.orders.clock.ticks
        return march

    def _fixed(self, goal: Any, bodies: list[Body]) -> Any:
        """Where a goal is now. If it names no map, a repeat keeps the one that it was first given on."""
        if self.travel is None:
            return read_target(goal).point
        name, inner = self.travel.split(goal)
        point = inner.position if isinstance(inner, Member) else read_target(inner).point
        if name is not None or not bodies:
            return name, point
        for march in self.all:
            is_same_group = march._orders and intent_of(march._orders[0]) is bodies[0].intent
            if is_same_group and march._request.formation is not None and march._request.goal[1] == point:
                return march._request.goal
        return bodies[0].site.name, point

    def _goal_for(self, bodies: list[Body], request: Request) -> Point | None:
        """A formation's goal in the bodies' coordinates. None if they cannot all walk there in formation."""
        if self.travel is None:
            goal: Point = request.goal
            return goal
        name, point = request.goal
        if isinstance(bodies[0].map.nav, Graph) or not all(self.travel.is_beside(b, name) for b in bodies):
            return None
        return moved(point, self.travel.regions.offset_of(name))

    def review(self) -> None:
        clock = self.orders.clock
        for march in self.all:
            if not march.done and clock.now >= march._next_review:
                march._next_review = clock.now + REVIEW_EVERY
                _face_front(march)
                if march._open_legs:
                    self._keep_formation(march)
            self._conclude(march)
        self.all = [march for march in self.all if not march.done or march._given >= clock.ticks]

    def mend(self, body: Body, reason: str) -> bool:
        """Give a member whose place is cut off or built on another. False if there is none."""
        if reason in ("crowded", "stuck"):
            return False
        march = next(
            (each for each in self.all if each._open_legs and body.intent.order in each._orders), None
        )
        if march is None:
            return False
        stops, station = list(body.intent.target), int(body.progress["next_point"]) + 1
        if station == len(stops):
            station -= 1
            goal = self._goal_for([body], march._request)
            if goal is None or (place := _other_place(body, march, goal)) == stops[-1]:
                return False
            body.intent.target = Path([*stops[:-1], place])
        body.follow(body.intent.target, station, body.map, body.intent.options)
        return True

    def _send(self, bodies: list[Body], request: Request, map: Map) -> tuple[list[Order], list[bool]]:
        speed = _shared_speed(bodies, request)
        if not bodies:
            return [], []
        if self.travel is not None:
            map = bodies[0].system.map_for(bodies[0], None)
        goal = None if request.formation is None else self._goal_for(bodies, request)
        plan = None if goal is None else _plan(bodies, request._replace(goal=goal), map)
        if plan is None:  # if there is no way, each finds out why
            return [self._send_alone(body, request, speed, bodies[0]) for body in bodies], []
        for body in bodies:
            self.orders.stop(body, "replaced", map)
        stops, open_legs = plan
        options = read_options(speed)._replace(waypoint_radius=formations.spacing_of(bodies))
        intents = (
            Intent(kind="follow", target=Path(as_pairs(own).tolist()), options=options) for own in stops.T
        )
        follow = self.orders.follow if self.travel is None else self.travel.follow_in_region
        return [follow(*each, map) for each in zip(bodies, intents, strict=True)], open_legs

    def _send_alone(self, body: Body, request: Request, speed: float | None, first: Body) -> Order:
        """The order is its own, never a repeat that an earlier march also waits for."""
        old, goal = body.intent and body.intent.order, request.goal
        if self.travel is not None and not isinstance(goal, Nearest):
            name, goal = (first.site.name, goal) if request.formation is None else goal
            return self.travel.journeys.send(body, goal, name, read_options(speed))
        order: Order = body.owner.navigate_to(goal, speed=speed)
        if order is old:
            self.orders.stop(body, "replaced")
            order = body.owner.navigate_to(goal, speed=speed)
        return order

    def _keep_formation(self, march: March) -> None:
        bodies = [body_of(order._agent) for order in march._orders if not order.done]
        bodies = [body for body in bodies if body.force is None and not body.paused and body.speed]
        shared = _shared_speed(bodies, march._request)
        by_speed = defaultdict(list)
        for body in bodies:
            by_speed[shared or body.speed].append(body)
        for speed, alike in by_speed.items():
            stations = [_next_station(body) for body in alike]
            if formations.is_shape(march._request.formation):
                _swap_places(alike, stations, speed)
            _wait_for_stragglers(alike, stations, march._open_legs, speed)

    def _conclude(self, march: March) -> None:
        while march._unfinished and march._orders[march._unfinished - 1].done:
            march._unfinished -= 1
        if not (march._unfinished or march.done):
            _face_front(march)
            reasons = {order.result: order.reason for order in march._orders} or {"arrived": None}
            result = next(each for each in ("blocked", "arrived", "replaced", "stopped") if each in reasons)
            march._outcome.settle(march, self.orders.events, result, reasons[result])


def _is_repeat(march: March, bodies: list[Body], request: Request) -> bool:
    if len(march._orders) != len(bodies) or march._request[1:] != request[1:] or march.result == "stopped":
        return False
    was, goal = march._request.goal, request.goal
    if was is not goal and not (isinstance(was, tuple) and _is_point(goal, was)):
        return False
    return all(
        body.intent is intent_of(order) and order.result != "stopped"
        for body, order in zip(bodies, march._orders, strict=True)
    )


def _is_point(goal: Any, point: tuple[Any, ...]) -> bool:
    return np.iterable(goal) and tuple(goal) == point


def _shared_speed(bodies: list[Body], request: Request) -> float | None:
    return min((body.speed for body in bodies if body.speed), default=None) if request.match_speed else None


def _route(positions: Points, largest: Body, goal: Point, map: Map) -> Points | None:
    """The way of the largest body, from the middle of them all."""
    middle = positions.mean()
    nearest = positions[abs(positions - middle).argmin()]
    start = float(nearest.real), float(nearest.imag)
    if map.can_walk(start, (middle.real, middle.imag), largest.footprint):
        start = float(middle.real), float(middle.imag)
    query = Query(start, goal, largest.radius, largest.settings.size, largest.solid, True, False, None)
    path, _ = map.search(query, NO_LIMIT)
    return as_complex(list(path)) if path is not None and path.found else None


def _plan(bodies: list[Body], request: Request, map: Map) -> tuple[Points, list[bool]] | None:
    """By station and body, where it is to be; and by station, whether the way round it is open.

    None if there is no way to the goal, or no room there for all the places.
    """
    formation, facing, spacing = request.formation, request.facing, formations.spacing_of(bodies)
    assert formation is not None
    positions, largest = (
        as_complex([body.position for body in bodies]),
        max(bodies, key=lambda body: body.radius),
    )
    route = _route(positions, largest, request.goal, map)
    if route is None:
        return None
    offsets = formations.offsets_of(formation, positions, spacing)
    centres, headings = formations.stations_along(route, max(abs(offsets).max(), 2 * spacing))
    if formation == "keep" or (facing is None and not isinstance(formation, str)):
        headings[:] = 1
    elif facing is not None:
        headings[-1 if isinstance(formation, str) else 0 :] = complex(*facing) / abs(complex(*facing))
    places = centres[:, None] + headings[:, None] * offsets
    fits = [
        all(formations.is_in_view(map, largest, centre, place) for place in row)
        for centre, row in zip(centres.tolist(), places.tolist(), strict=True)
    ]
    last = formations.fit_round(map, centres[-1], places[-1], largest, spacing)
    if last is None:
        return None
    places[-1] = last
    kept = [station for station, fit in enumerate(fits[:-1]) if fit] + [len(fits) - 1]
    places = places[kept]
    if formations.is_shape(formation):
        for row in places:
            row[:] = positions = row[formations.assign(positions, row)]
    return places, [all(fits[max(station - 1, 0) : station + 2]) for station in kept]


def _other_place(body: Body, march: March, goal: Point) -> Point:
    own: Point = body.intent.target[-1]
    route = _route(as_complex([body.position]), body, goal, body.map)
    if route is None:
        return own
    others = [intent_of(order).target for order in march._orders if order is not body.intent.order]
    taken = [complex(*stops[-1]) for stops in others if stops is not None]
    spacing = formations.spacing_of([body_of(order._agent) for order in march._orders])
    places = formations.fit_round(body.map, route[-1], as_complex([own]), body, spacing, taken)
    place = route[-1] if places is None else places[0]
    return float(place.real), float(place.imag)


def _next_station(body: Body) -> int:
    """One whom the crowd has carried past a station does not go back to it."""
    stops: Path[Point] = body.intent.target
    first = station = int(body.progress["next_point"])
    while station + 1 < len(stops):
        if dist(body.position, stops[station + 1]) >= dist(stops[station], stops[station + 1]):
            break
        station += 1
    if station != first:
        body.switch_stops(stops, station)
    return station


def _swap_places(bodies: list[Body], stations: list[int], speed: float) -> None:
    """Among those who head for the same station. In a jam, new places would only keep them from giving up."""
    chosen, stops = np.arange(len(bodies), dtype=np.int64), [body.intent.target for body in bodies]
    places = np.array([own[station] for own, station in zip(stops, stations, strict=True)])
    positions, spacing = np.array([body.position for body in bodies]), formations.spacing_of(bodies)
    moving = np.array([hypot(*body.velocity) > SLOWEST * speed * 0.9 for body in bodies])
    untangle(positions, places, np.where(moving, stations, ~chosen), chosen, spacing * spacing / 4)
    for index in np.flatnonzero(chosen != np.arange(len(bodies))):
        body = bodies[index]
        body.intent.target = stops[chosen[index]]
        body.switch_stops(body.intent.target, stations[index])


def _wait_for_stragglers(
    bodies: list[Body], stations: list[int], open_legs: list[bool], speed: float
) -> None:
    """Nobody slows down near a narrow place, which would hold up the very ones that it waits for."""
    last = min(stations)
    # The way to each one's place at the straggler's station, which is negative once that is passed.
    behind = [
        dist(body.position, body.intent.target[station])
        - dist(body.intent.target[station], body.intent.target[last])
        for body, station in zip(bodies, stations, strict=True)
    ]
    most, lead = max(behind), formations.spacing_of(bodies)
    for body, station, own in zip(bodies, stations, behind, strict=True):
        ahead = min(max((most - own) / lead - 0.1, 0), 1) * open_legs[station]
        wanted = speed * (1 - (1 - SLOWEST) * ahead)
        if wanted != body.intent.options.speed:
            body.intent.options = body.intent.options._replace(speed=wanted)
            body.set_options(body.intent.options)


def _face_front(march: March) -> None:
    if march._request.facing is not None:
        for order in march._orders:
            if order.result == "arrived" and order._agent.order is order:
                order._agent.facing = march._request.facing
