"""Travel: the life cycle of orders in a world of several maps.

A body only ever moves in one region. Points here are in the coordinates of a region, unless they are part of
a place. `journeys` leads it from one region to another.
"""

from collections.abc import Collection
from typing import Any, cast

from ...core import InvalidValueError, Path
from ...core.types import Point
from ...graph.atlas.route import Place
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..crowd._landing import free_place_near
from ..events import AgentEventName, Event, Handler
from ..maps._map import Map
from ..maps._site import Site
from ..maps.regions import ORIGIN, Frame, moved, moved_path
from ..maps.registry import Maps, Nav
from ..member import body_of
from ..perception.by_map import NeighborsByMap
from ..services import Services
from .journeys import Crossing, Journeys
from .life_cycle import LifeCycle
from .order import Fleeing, Intent, Kind, Order, Wandering
from .planner import Planner
from .targets import is_place, read_target_in, split_target


class Travel(LifeCycle):
    """It writes each body's `site`, and its `floor`, which is the number of its region."""

    def __init__(self, services: Services, planner: Planner, maps: Maps, bodies: Collection[Body]) -> None:
        super().__init__(services, planner)
        self.regions = cast(NeighborsByMap, self.neighbors).regions
        self.maps, self.atlas, self.bodies = maps, self.regions.atlas, bodies
        self.journeys = Journeys(self, self.regions, self._take_link)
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
        return split_target(self.atlas, source)

    def locate(self, body: Body, source: Any) -> tuple[Any, Target]:
        """The name of a target's map, and the target."""
        name, inner = self.split(source)
        name = body.site.name if name is None else name
        return name, self.journeys.target_on(name, inner)

    def aim(self, body: Body, source: Any) -> Target:
        self.regroup()
        name, inner = self.split(source)
        offset = self._origin_for(body, "flee", source) if name is None else self.regions.offset_of(name)
        return read_target_in(Frame(self.atlas, offset), inner)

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
        return name is None or self.regions.are_joined(name, body.site.name)

    def is_elsewhere(self, body: Body) -> bool:
        self.regroup()
        if (journey := self.journeys.all.get(body)) is not None:
            return bool(journey.crossings) or not self.is_beside(body, journey.map)
        target = body.intent.target
        return not self.is_beside(body, target[0] if is_place(target) else self.split(target)[0])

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
        if (journey := self.journeys.all.get(body)) is not None and body.intent.ending is None:
            self.journeys.restart(body, journey)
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
        self.journeys.alert_pursuers(body)

    def _take_link(self, body: Body, crossing: Crossing) -> None:
        exit, name, entry, seconds, kind = crossing
        self._tell_link(body, (body.site.own(exit), entry), kind)
        self._enter(body, self.regions.site_of(name), entry, seconds, gives_way=True)

    def cross_borders(self, bodies: list[Body]) -> None:
        for body in bodies:
            site, journey = body.site.region.site_at(body.position), self.journeys.all.get(body)
            if site is None or site is body.site:
                continue
            stays = journey is not None and journey.map == body.site.name and body.position == body.goal
            if not (stays and body.site.holds(body.position)):  # a goal on a border is on both maps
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
        """Once a tick. Drafts come first, so that one is not begun in the tick that takes in new maps."""
        for region in self.regions.all:
            if region.mosaic:
                region.mosaic.draft()
        self.regroup()
        for region in self.regions.all:
            region.refresh()

    def regroup(self) -> None:
        """Put each body in the region that its map now belongs to. Most stay, and see only an edit."""
        if not self.regions.is_stale:
            return
        sites = dict.fromkeys([body.site for body in self.bodies])
        entries = {site: site.region.entries[site.name] for site in sites}
        mosaics = [self.maps.of(each.nav) for each in self.regions.all if each.mosaic]
        if not self.regions.regroup(sites):
            return
        cast(NeighborsByMap, self.neighbors).regroup()
        homes = {old: self._home_for(old) for old in sites}
        for body in self.bodies:
            old = body.site
            site, floor, map = homes[old]
            if site is not old and site.offset != old.offset:
                self._teleport(body, site, body.own_position)
                continue
            body.site, body.floor = site, floor
            if map is not body.map:
                is_same_ground = site.region.entries[site.name].nav is entries[old].nav
                (self._change_map if is_same_ground else self._order_again)(body, map)
            body.step_clear()
        self.journeys.regroup()
        in_use = [each.nav for each in self.regions.all]
        if left := [map for map in mosaics if map.nav not in in_use]:
            for map in left:
                self.planner.forget_map(map)
            self.planner.review_held()

    def _home_for(self, old: Site) -> tuple[Site, int, Map]:
        site = self.regions.sites[old.name]
        return site, self.regions.floor_of(site.name), self.maps.of(site.region.nav)

    def _change_map(self, body: Body, map: Map) -> None:
        """To another copy of the ground that it is on, so it keeps its route."""
        self.planner.withdraw(body)
        body.change_map(map)
        if body.target is not None:
            self.targets.move(body, body.target.copy(), afresh=True)
        if body.intent is not None and body.intent.ending is not None:
            body.intent.ending = body.intent.ending._replace(map_version=0)

    def _order_again(self, body: Body, map: Map) -> None:
        """Go on with the same order on another map that has the same coordinates."""
        intent, state, target = body.intent, body.state, body.target
        progress, facing = body.progress, body.facing
        kind = None if intent is None or intent.result else intent.kind
        self._drop_goal(body, state, map)
        if target is not None:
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
        return self.journeys.pursue(body, kind, source, options, on_arrive, on_blocked)

    def start(self, body: Body, intent: Intent) -> Order:
        self.journeys.all.pop(body, None)
        return super().start(body, intent)

    def stop(self, body: Body, result: str = "stopped", map: Map | None = None) -> None:
        self.journeys.all.pop(body, None)
        super().stop(body, result, map)

    def repath(self, body: Body) -> None:
        if not self.journeys.repath(body):
            super().repath(body)

    # On the way

    def _pick_place(self, body: Body) -> None:
        journey = self.journeys.all.get(body)
        if journey is None:
            super()._pick_place(body)
        elif body.intent.ending is None:
            self.journeys.review(body, journey)

    def _keep_away(self, body: Body, fleeing: Fleeing) -> None:
        if self.is_elsewhere(body):
            self._stop_fleeing(body, fleeing, "arrive", None)
        else:
            super()._keep_away(body, fleeing)

    def report(self, body: Body, name: AgentEventName, detail: Any) -> None:
        journey = self.journeys.all.get(body)
        intent: Intent = body.intent
        if intent.seeking is not None and intent.roaming is None and self.is_elsewhere(body):
            self._pick_target(body)
        elif journey is None or name == "link":
            super().report(body, name, detail)
        elif not self.journeys.report(body, journey, name, detail):
            site = body.site.region.sites.get(journey.map)
            if name == "arrive" and site not in (None, body.site) and site.holds(body.position):
                self._step_onto(body, site)  # a goal on a border is on both maps
            super().report(body, name, detail)

    # Saving

    def save(self) -> dict[str, Any]:
        return {
            "regions": self.regions.save(),
            "names": [body.site.name for body in self.bodies],
            "origins": [(body.owner, origin) for body, origin in self.origins.items()],
            "journeys": self.journeys.save(),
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
                self._order_again(body, body.map)
            elif not exact and intent.seeking is not None and body.target is not None:
                body.target.frame = Frame(self.atlas, body.site.offset)
        self.journeys.load(saved["journeys"], exact)
