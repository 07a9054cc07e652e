"""Fleeing and wandering: orders that pick a place now and then, and send the agent there."""

from math import sqrt
from typing import TYPE_CHECKING, Any

from ..core.types import Point
from ._mover import Quarry
from ._orders import ARRIVED, BLOCKED, GO, IDLE, MOVING, WANDER, Order

if TYPE_CHECKING:
    from .agent import Agent

TRIES = 8
FURTHEST = 1e15  # the range of all points
GLANCE_EVERY = 0.15  # seconds between a fleeing agent's looks at the threat, and up to twice that
MARGIN = 1.05  # it runs this much further than it must, so that it does not halt at each step
WAYS = tuple(
    (x / sqrt(x * x + y * y), y / sqrt(x * x + y * y))
    for x in range(-2, 3)
    for y in range(-2, 3)
    if max(abs(x), abs(y)) == 2
)


def think(agent: "Agent") -> None:
    """Called when the agent's alarm rings."""
    order = agent._order
    if order is None or order.roam is None:  # another's threat function has given it a new order
        return
    if order.kind == WANDER:
        _go(agent, order, _place_to_stroll(agent, order.roam))
    else:
        agent._home()._wake(agent, GLANCE_EVERY * (1 + agent._random()))
        _keep_away(agent, order, order.roam)


def reached(agent: "Agent", order: Order, arrived: bool) -> None:
    """Called when the way to the last place has ended."""
    assert order.roam is not None
    if order.kind == WANDER:
        least, most = order.roam["pause"]
        agent._finish(IDLE)
        agent._home()._wake(agent, least + (most - least) * agent._random())
    else:
        order.roam["cut_off"] = not arrived
        agent._finish(BLOCKED if order.roam.get("told") == "blocked" and not arrived else MOVING)
        if arrived:
            agent._home()._wake(agent, 0.0)


def _go(agent: "Agent", order: Order, place: Point) -> None:
    agent._home()._planner.withdraw(agent)
    agent._head_for(GO, Quarry(place), agent._ground, order.options)


def _along(start: Point, way: Point, length: float) -> Point:
    x, y = start[0] + way[0] * length, start[1] + way[1] * length
    return min(max(x, -FURTHEST), FURTHEST), min(max(y, -FURTHEST), FURTHEST)


def _apart(a: Point, b: Point) -> float:
    # Not math.dist, whose last bit differs between versions of Python.
    dx, dy = a[0] - b[0], a[1] - b[1]
    return sqrt(dx * dx + dy * dy)


def _place_to_stroll(agent: "Agent", roam: dict[str, Any]) -> Point:
    """A place in plain view if there is one, since a way round a wall may lead far from home."""
    here, ground = agent.position, agent._ground
    for attempt in range(TRIES):
        place = _along(roam["home"], agent._random_way(), roam["distance"] * sqrt(agent._random()))
        if attempt >= TRIES // 2 and _apart(here, roam["home"]) <= roam["distance"]:
            share = 0.5 ** (attempt - TRIES // 2 + 1)
            place = _along(here, (place[0] - here[0], place[1] - here[1]), share)
        if ground.can_walk(here, place, agent.radius):
            return place
    home: Point = roam["home"]
    return home


def _keep_away(agent: "Agent", order: Order, roam: dict[str, Any]) -> None:
    roam["threat"].locate()
    if agent._order is not order:
        return
    threat, distance = roam["threat"].point, roam["distance"]
    if _apart(agent.position, threat) >= distance:
        _tell(agent, roam, "arrive", None)
        return
    if roam.get("told") == "arrive":
        roam["told"] = None
    if agent._quarry is not None and _apart(agent._goal, threat) >= distance:
        way = agent.waypoint
        if way is None or _apart(way, threat) >= _apart(agent.position, threat):
            return
    place = (
        _straight_escape(agent, threat, distance * MARGIN)
        or (not roam.pop("cut_off", False) and _winding_escape(agent, threat, distance * MARGIN))
        or _furthest_nook(agent, threat, distance)
    )
    if place:
        _go(agent, order, place)
    else:
        _tell(agent, roam, "blocked", "cornered")


def _tell(agent: "Agent", roam: dict[str, Any], name: str, reason: str | None) -> None:
    agent._finish(ARRIVED if name == "arrive" else BLOCKED)
    if roam.get("told") != name:
        roam["told"] = name
        agent._conclude(name, reason, ends=False)


def _ways_from(here: Point, threat: Point) -> list[tuple[float, Point]]:
    """The directions that lead no nearer to the threat, best first, each with how well it leads away."""
    dx, dy, apart = here[0] - threat[0], here[1] - threat[1], _apart(here, threat)
    ways = [(dx / apart, dy / apart), *WAYS] if apart else WAYS
    return sorted(((lead, way) for way in ways if (lead := way[0] * dx + way[1] * dy) >= 0), reverse=True)


def _straight_escape(agent: "Agent", threat: Point, distance: float) -> Point | None:
    here = agent.position
    apart = _apart(here, threat)
    for lead, way in _ways_from(here, threat):
        place = _along(here, way, sqrt(lead * lead + distance * distance - apart * apart) - lead)
        if agent._ground.can_walk(here, place, agent.radius):
            return place
    return None


def _winding_escape(agent: "Agent", threat: Point, distance: float) -> Point | None:
    """A safe place on the agent's side of the threat, which a search may find a way to."""
    here = agent.position
    places = [_along(threat, agent._random_way(), distance * (1 + agent._random() / 2)) for _ in WAYS]
    for place in sorted(places, key=lambda each: _apart(each, here)):
        if _apart(place, here) < _apart(place, threat) and agent._ground.can_walk(place, place, agent.radius):
            return place
    return None


def _furthest_nook(agent: "Agent", threat: Point, distance: float) -> Point | None:
    here, ground = agent.position, agent._ground
    best, best_apart = None, _apart(here, threat) + ground.unit / 4
    for _, way in _ways_from(here, threat):
        for share in (0.5, 0.25, 0.125, 0.0625):
            place = _along(here, way, distance * share)
            if _apart(place, threat) > best_apart and ground.can_walk(here, place, agent.radius):
                best, best_apart = place, _apart(place, threat)
    return best
