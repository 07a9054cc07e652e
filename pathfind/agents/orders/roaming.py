"""Where one who flees or wanders goes next."""

from itertools import pairwise
from math import sqrt
from types import SimpleNamespace

from ...core.types import Point
from ...geometry.polygons import distance_between
from ...graph import Graph
from ...grid import Grid
from ...mesh import NavMesh
from ..body._body import Body
from .order import Fleeing, Wandering

TRIES = 8
DRAWS = 32  # of a place for a body of no size, which spares a mesh building a layer for each wanderer's
ESCAPE_NODES = 1000  # of each search for a way of escape on a graph
FURTHEST = 1e15  # the range of all points
MARGIN = 1.05  # it runs this much further than it must, so that it does not halt at each step
NEAREST_PASS = 0.85  # the cosine of the angle to the threat at which it still runs past, as out of a corner
JOSTLING = 4  # radii of ground that it may lose without running again, or a cornered flock would never rest
WAYS = tuple(
    (x / sqrt(x * x + y * y), y / sqrt(x * x + y * y))
    for x in range(-4, 5)
    for y in range(-4, 5)
    if max(abs(x), abs(y)) == 4
)


def _along(start: Point, way: Point, length: float) -> Point:
    x, y = start[0] + way[0] * length, start[1] + way[1] * length
    return min(max(x, -FURTHEST), FURTHEST), min(max(y, -FURTHEST), FURTHEST)


def _random_place(body: Body, wandering: Wandering) -> Point | None:
    nav, size, home = body.map.nav, body.settings.size, wandering.home
    if not isinstance(nav, Grid | NavMesh):
        return _along(home, body.random_direction(), wandering.distance * sqrt(body.random_fraction()))
    radius = 0.0 if size else body.radius or body.map.default_radius
    rng = SimpleNamespace(random=body.random_fraction)
    for _ in range(DRAWS if isinstance(nav, NavMesh) and (size or radius != nav.radius) else 0):
        place = nav.random_point(rng, home, wandering.distance, 0.0)
        if place is None or body.map.can_walk(place, place, body.footprint):
            return place
    return nav.random_point(rng, home, wandering.distance, radius, size=size)


def place_to_stroll(body: Body, wandering: Wandering) -> Point:
    """A place in plain view if there is one, since a way round a wall may lead far from home."""
    here, map = body.position, body.map
    for attempt in range(TRIES):
        if (place := _random_place(body, wandering)) is None:
            break
        if isinstance(map.nav, Graph):
            place = map.nav.nearest_point(place) or here
            if distance_between(place, wandering.home) <= wandering.distance:
                return place
            continue
        if attempt >= TRIES // 2 and distance_between(here, wandering.home) <= wandering.distance:
            share = 0.5 ** (attempt - TRIES // 2 + 1)
            place = _along(here, (place[0] - here[0], place[1] - here[1]), share)
        if map.can_walk(here, place, body.footprint):
            return place
    return wandering.home


def _passes_by(here: Point, place: Point, threat: Point) -> bool:
    """Whether the straight way to a place keeps clear of the threat."""
    towards = (place[0] - here[0]) * (threat[0] - here[0]) + (place[1] - here[1]) * (threat[1] - here[1])
    return towards <= NEAREST_PASS * distance_between(here, place) * distance_between(here, threat)


def is_safe(body: Body, fleeing: Fleeing) -> bool:
    return distance_between(body.position, fleeing.threat.point) >= fleeing.distance


def _what_changed(body: Body, fleeing: Fleeing) -> tuple[bool, bool]:
    """Since it last set off straight: whether the threat has moved, and whether either of them has."""
    if fleeing.set_off is None:
        return True, True
    (apart, threat), margin = fleeing.set_off, max(body.map.unit / 4, body.radius)
    moved = distance_between(threat, fleeing.threat.point) > margin
    gained = distance_between(body.position, threat) - apart
    return moved, moved or not -JOSTLING * margin <= gained <= margin


def _is_retreating(body: Body, fleeing: Fleeing) -> bool:
    return body.target is not None and distance_between(body.goal, fleeing.threat.point) < fleeing.distance


def keeps_course(body: Body, fleeing: Fleeing) -> bool:
    """Whether it is bound for a safe place and not by way of the threat, or for the best that there is."""
    threat = fleeing.threat.point
    if body.target is None:
        return False
    if _is_retreating(body, fleeing):
        return not _what_changed(body, fleeing)[1]
    return body.waypoint is None or _passes_by(body.position, body.waypoint, threat)


def place_to_flee(body: Body, fleeing: Fleeing) -> Point | None:
    """A straight run that gained nothing would only be picked again, so then it looks for a winding way."""
    threat, distance = fleeing.threat.point, fleeing.distance
    if isinstance(body.map.nav, Graph):
        return _escape_along_edges(body, body.map.nav, threat, distance * MARGIN)
    cut_off, fleeing.cut_off = fleeing.cut_off, False
    threat_moved, changed = _what_changed(body, fleeing)
    place = _straight_escape(body, threat, distance * MARGIN) if changed else None
    may_search = place is None and not cut_off and (threat_moved or not _is_retreating(body, fleeing))
    if may_search and (winding := _winding_escape(body, threat, distance * MARGIN)):
        return winding
    if not changed:
        return None
    fleeing.set_off = distance_between(body.position, threat), threat
    return place or _furthest_in_view(body, threat, distance)


def _escape_along_edges(body: Body, graph: Graph, threat: Point, distance: float) -> Point | None:
    """The nearest safe place, or else the furthest from the threat, whose way does not lead past it."""
    here = body.position
    apart = distance_between(here, threat)
    rings = (_along(threat, way, distance * share) for share in (1, 1.5) for way in WAYS)
    places = [place for place in dict.fromkeys(map(graph.nearest_point, rings)) if place is not None]
    ranked = sorted(
        (-min(distance_between(each, threat), distance / MARGIN), distance_between(each, here), each)
        for each in places
    )
    for away, _, place in ranked:
        if -away <= apart + body.map.unit / 4:
            break
        path = graph.path(here, place, max_nodes=ESCAPE_NODES)
        if path and all(_gap_to_segment(threat, a, b) >= apart / 2 for a, b in pairwise(path)):
            return place
    return None


def _gap_to_segment(point: Point, a: Point, b: Point) -> float:
    way = b[0] - a[0], b[1] - a[1]
    ahead = (point[0] - a[0]) * way[0] + (point[1] - a[1]) * way[1]
    return distance_between(
        point, _along(a, way, min(max(ahead / (way[0] * way[0] + way[1] * way[1] or 1), 0), 1))
    )


def _ways_from(here: Point, threat: Point) -> list[tuple[float, Point]]:
    """The directions that do not lead at the threat, best first, each with how well it leads away."""
    dx, dy, apart = here[0] - threat[0], here[1] - threat[1], distance_between(here, threat)
    ways = [(dx / apart, dy / apart), *WAYS] if apart else WAYS
    leads = ((way[0] * dx + way[1] * dy, way) for way in ways)
    return sorted(((lead, way) for lead, way in leads if lead >= -NEAREST_PASS * apart), reverse=True)


def _straight_escape(body: Body, threat: Point, distance: float) -> Point | None:
    here = body.position
    apart = distance_between(here, threat)
    for lead, way in _ways_from(here, threat):
        place = _along(here, way, sqrt(lead * lead + distance * distance - apart * apart) - lead)
        if body.map.can_walk(here, place, body.footprint):
            return place
    return None


def _winding_escape(body: Body, threat: Point, distance: float) -> Point | None:
    """A safe place that is not behind the threat, which a search may find a way to."""
    here = body.position
    places = [
        _along(threat, body.random_direction(), distance * (1 + body.random_fraction() / 2)) for _ in WAYS
    ]
    for place in sorted(places, key=lambda each: distance_between(each, here)):
        if _passes_by(here, place, threat) and body.map.can_walk(place, place, body.footprint):
            return place
    return None


def _furthest_in_view(body: Body, threat: Point, distance: float) -> Point | None:
    here, map = body.position, body.map
    best, best_apart = None, distance_between(here, threat) + map.unit / 4
    for _, way in _ways_from(here, threat):
        for share in (0.5, 0.25, 0.125, 0.0625):
            place = _along(here, way, distance * share)
            if distance_between(place, threat) > best_apart and map.can_walk(here, place, body.footprint):
                best, best_apart = place, distance_between(place, threat)
    return best
