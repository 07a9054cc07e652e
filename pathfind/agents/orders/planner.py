"""Runs the searches that agents ask for, within a budget of nodes per tick.

Each request first gets a brief search. One that needs more queues for a search that can be resumed, so a long
search never holds up a short one, and meanwhile its agent gets first legs to walk. Flow fields are filled in
slices. Those who would otherwise stand are served first, and what one kind of work leaves goes to the others.
An agent whose size a large map is not ready for is held back until it is, and holds up nobody else.
A search whose layer is catching up with a burst of edits stays at the head of its queue.
"""

from collections import OrderedDict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from ...core import Path
from ...core.types import Point
from ..body._body import Body
from ..body._target import Target
from ..maps._map import FlowField, Map, SlicedSearch
from ..maps._mesh_map import MeshMap
from ..maps.clearances import SLICES_PER_TICK, Clearances, NotReadyError
from ..maps.query import NO_LIMIT, Query
from ..maps.registry import Maps, new_field
from ..maps.upkeep import BehindError, Upkeep
from ..member import body_of
from ..motion._kernel import Kernel
from ..services import Clock

LEAST_NODES, BRIEF_NODES = 40, 1000  # of a brief search, and of a first leg
SEARCH_FEE = 30  # the nodes' worth of time that a search takes apart from its nodes
CACHE_FEE = 10
CACHED_ROUTES = 256
RUSH_TICKS = 2  # in which all who stand should be given a leg


class Planner:
    def __init__(self, kernel: Kernel, clock: Clock, budget: int) -> None:
        self.kernel, self.clock, self.budget = kernel, clock, budget
        self.debt = 0  # nodes spent beyond the budget by work that could not be cut short
        self.urgent: OrderedDict[Body, None] = OrderedDict()  # they have no leg, or soon will have none
        self.routine: OrderedDict[Body, None] = OrderedDict()
        self.long: OrderedDict[Body, None] = OrderedDict()
        self.held: OrderedDict[Body, None] = OrderedDict()  # until `clearances` are made for them
        self.running: tuple[Body, Query, SlicedSearch] | None = None
        self.fields: dict[FlowField, None] = {}
        self.cache: OrderedDict[tuple[Map, Query], tuple[int, Path[Point]]] = OrderedDict()
        self.upkeep = Upkeep(budget)
        self.clearances = Clearances(budget, self.upkeep)
        self.counts = {"searches": 0, "nodes": 0, "cache_hits": 0, "fields": 0}
        self._rush_nodes = BRIEF_NODES

    @property
    def waiting(self) -> int:
        return sum(body.awaits_search for body in self._queued())

    def _queued(self) -> dict[Body, None]:
        return dict.fromkeys([*self.held, *(self.running or ())[:1], *self.urgent, *self.long, *self.routine])

    def withdraw(self, body: Body) -> None:
        """Forget the long search of an agent whose goal has changed. Other places in queues stay good."""
        self.long.pop(body, None)
        if self.running is not None and self.running[0] is body:
            self.running[2].close()
            self.running = None
        if body.awaits_search and body not in self.held:
            self.routine[body] = None

    def forget(self, body: Body) -> None:
        self.withdraw(body)
        self.urgent.pop(body, None)
        self.routine.pop(body, None)
        self.held.pop(body, None)

    def forget_map(self, map: Map) -> None:
        """Let go of a mosaic that all agents have left."""
        self.clearances.forget(map)
        self.upkeep.forget(map)
        for key in [key for key in self.cache if key[0] is map]:
            del self.cache[key]

    def _hold(self, body: Body) -> None:
        self.forget(body)
        self.held[body] = None

    def _take(self, requests: list[Body]) -> None:
        for body in requests:
            if isinstance(body.map, MeshMap) and body.map.is_of_polygons:
                self.upkeep.admit(body.map, body.footprint)
            if self.clearances.are_sliced(body.map):
                smooth = body.intent is None or body.intent.options.smooth
                if not self.clearances.request(body.map, body.footprint, body.solid, smooth):
                    self._hold(body)
                    continue
            if body.needs_leg:
                self.urgent[body] = None
            elif not self._searches_at_length(body):
                self.routine[body] = None
            if (target := body.target) is not None and target.field is None and target.followers > 1:
                self._offer_field(target)

    def review_held(self) -> None:
        held, self.held = self.held, OrderedDict()
        self._take([body for body in held if body.awaits_search])

    def _make_clearances(self, slices: int) -> None:
        if self.clearances.advance(slices):
            self.review_held()
        self._keep_moving(self.held)

    def _keep_moving(self, waiting: Iterable[Body]) -> None:
        for body in islice(waiting, self.budget // SEARCH_FEE):
            if body.awaits_search and body.waypoint is None:  # any step must do for a leg
                self.kernel.deliver_first_leg(body, Path(), body.map.current_version())

    def serve(self, requests: list[Body]) -> None:
        for mesh in self.clearances.notice_costs():
            for body in self._queued():
                if body.map is mesh:
                    self._hold(body)
        self.clearances.renew()
        self._take(requests)
        self._spend_budget()
        if self.upkeep.is_behind:
            self._keep_moving(self.urgent)
        self.upkeep.end_tick()

    def _spend_budget(self) -> None:
        searches = bool(self.urgent or self.routine or self.long or self.running or self.fields)
        budget = self.budget
        if self.clearances.busy:
            self._make_clearances(1 if searches else SLICES_PER_TICK)
            budget -= budget // SLICES_PER_TICK
        if not searches:
            self.debt = 0
            return
        left = allowed = budget - self.debt
        if self.fields:
            left -= self._fill_fields(left, in_haste=True)
        if self.urgent and left > 0:
            # Requests for legs must not starve the searches that they wait for.
            left -= self._search_at_length(-(-left // (16 if len(self.urgent) > len(self.long) // 8 else 3)))
            left -= self._serve_urgent(left)
        lanes = self._fill_fields, self._serve_routine, self._search_at_length
        for turn, lane in enumerate(lanes + lanes[:2]):
            if left > 0:
                left -= lane(-(-left // max(len(lanes) - turn - (turn == 0), 1)))
        self.counts["nodes"] += allowed - left
        self.debt = min(max(-left, 0), self.budget // 2)

    # An agent leaves a queue only once it has been served, so that none is lost if a search raises.

    def _serve_urgent(self, allowed: int) -> int:
        # The share is set by the length of the whole rush, so it grows only slowly as the queue shortens.
        share = (RUSH_TICKS * self.budget // len(self.urgent) - SEARCH_FEE) // 2
        nodes = max(min(share, 2 * self._rush_nodes, BRIEF_NODES, self.budget), LEAST_NODES)
        spent = 0
        try:
            while self.urgent and spent < allowed:
                body = next(iter(self.urgent))
                if body.awaits_search:
                    query = self._query(body)
                    spent += (
                        SEARCH_FEE
                        if self._searches_at_length(body)
                        else self._search_briefly(body, query, nodes)
                    )
                    if body.awaits_search and body.needs_leg:
                        version = body.map.current_version()
                        leg, used = body.map.first_leg(query, nodes)
                        self.kernel.deliver_first_leg(body, leg, version)
                        spent += used
                        if len(leg) < 2 and body in self.long:  # nothing but its own search will do
                            self.long.move_to_end(body, last=False)
                del self.urgent[body]
        except BehindError:
            pass
        self._rush_nodes = nodes // 2 if self.urgent else BRIEF_NODES
        return spent

    def _serve_routine(self, allowed: int) -> int:
        spent = 0
        try:
            while self.routine and spent < allowed:
                body = next(iter(self.routine))
                if body.awaits_search and not self._searches_at_length(body):
                    spent += self._search_briefly(body, self._query(body), min(BRIEF_NODES, self.budget))
                del self.routine[body]
        except BehindError:
            pass
        return spent

    def _search_briefly(self, body: Body, query: Query, nodes: int) -> int:
        if self._recall(body, query):
            return CACHE_FEE
        version = body.map.current_version()
        try:
            path, used = body.map.search(query, nodes)
        except NotReadyError:  # it meets that again as a long search, and is held then
            path, used = None, nodes
        if path is None:
            self.long[body] = None
        else:
            self._deliver(body, query, path, version, "searches")
        return SEARCH_FEE + used

    def _search_at_length(self, allowed: int) -> int:
        spent = 0
        try:
            while (self.running or self.long) and spent < allowed:
                if self.running is None:
                    body = next(iter(self.long))
                    if body.awaits_search and not self._recall(body, query := self._query(body)):
                        self.running = body, query, body.map.start_search(query)
                        spent += SEARCH_FEE
                    del self.long[body]
                    continue
                body, query, search = self.running
                if body.awaits_search:
                    try:
                        path, nodes = search.advance(allowed - spent)
                    except NotReadyError:
                        self._hold(body)
                        spent += BRIEF_NODES
                        continue
                    spent += nodes
                    if path is None:
                        continue
                    if not self._deliver(body, query, path, search.version, "searches"):
                        spent += self._lead_back(body, query, path, search.version)
                self.withdraw(body)
        except BehindError:
            pass
        return spent

    def _lead_back(self, body: Body, query: Query, path: Path[Point], version: int) -> int:
        """It has walked on out of sight of its route. The way back is short, and is cut as it goes."""
        way = self._query(body)._replace(goal=path[0], partial=False, max_nodes=None)
        back, nodes = body.map.search(way, NO_LIMIT)
        if back and back.found:
            jumps = *back.jumps, *(index + len(back) - 1 for index in path.jumps)
            whole: Path[Point] = Path([*back, *path[1:]], path.status, back.cost + path.cost, jumps=jumps)
            self.kernel.deliver(body, whole, way.start, query.goal, version)
        return SEARCH_FEE + nodes

    def _searches_at_length(self, body: Body) -> bool:
        return body in self.long or (self.running is not None and self.running[0] is body)

    def _offer_field(self, target: Target) -> None:
        _, map, size_class = target.key
        if size_class is not None and map.affords_field(target.followers, len(self.fields)):
            self._add_field(target)

    def _add_field(self, target: Target) -> FlowField:
        field = target.field = new_field(*target.key[1:])
        field.target, self.fields[field] = target, None
        return field

    def _fill_fields(self, allowed: int, in_haste: bool = False) -> int:
        """Serve the fields in turn. In haste, only those that set followers off sooner than searches."""
        spent = 0
        for field in list(self.fields):
            if not field.target.followers:
                del self.fields[field]
                field.target.field = None
            elif spent < allowed and field.is_due(field.target.point, self.clock.now):
                share = allowed - spent
                if in_haste:
                    fees = SEARCH_FEE * min(len(self.urgent), field.target.followers)
                    if not 0 < field.urgent_nodes <= max(min(share, 3 * fees + share // 2), 2 * fees):
                        continue
                    if field.urgent_nodes > share:  # others who stand must not wait for it
                        share -= share // 8
                was_urgent = field.urgent_nodes > 0
                finished, nodes = field.advance(share)
                spent += nodes
                if finished:
                    self.counts["fields"] += 1
                    self.fields[field] = self.fields.pop(field)
                    if was_urgent:
                        self.kernel.consult_field(field.target)
        return spent

    def _query(self, body: Body) -> Query:
        options = body.intent.options
        return Query(
            *body.search_ends,
            body.radius,
            body.settings.size,
            body.solid,
            options.smooth,
            body.wants_partial,
            options.max_nodes,
        )

    def _recall(self, body: Body, query: Query) -> bool:
        cached = self.cache.get((body.map, query))
        if cached is None or cached[0] != body.map.current_version():
            return False
        return self._deliver(body, query, cached[1], cached[0], "cache_hits")

    def _deliver(self, body: Body, query: Query, path: Path[Point], version: int, source: str) -> bool:
        self.counts[source] += 1
        key = body.map, query
        self.cache[key] = version, path
        self.cache.move_to_end(key)
        if len(self.cache) > CACHED_ROUTES:
            self.cache.popitem(last=False)
        return self.kernel.deliver(body, path, query.start, query.goal, version)

    def save(self, numbers: dict[Target, int]) -> dict[str, Any]:
        running = self.running
        return {
            "debt": self.debt,
            "clearances": self.clearances.save(),
            "meshes": self.clearances.save_meshes(),
            "upkeep": self.upkeep.save(),
            "rush_nodes": self._rush_nodes,
            "queues": [[body.owner for body in queue] for queue in (self.urgent, self.routine, self.long)],
            "held": [body.owner for body in self.held],
            "running": running and (running[0].owner, running[1], running[2].save()),
            "fields": [(numbers[each.target], each.save()) for each in self.fields if each.target.followers],
            "cache": [
                (map.nav, query, version, path) for (map, query), (version, path) in self.cache.items()
            ],
        }

    def load(self, saved: dict[str, Any], targets: list[Target], maps: Maps) -> None:
        self.debt, self._rush_nodes = saved["debt"], saved["rush_nodes"]
        self.clearances.load(saved["clearances"], saved["meshes"], maps)
        self.upkeep.load(saved["upkeep"], maps)
        self.urgent, self.routine, self.long = (
            OrderedDict.fromkeys(map(body_of, queue)) for queue in saved["queues"]
        )
        self.held = OrderedDict.fromkeys(map(body_of, saved["held"]))
        if saved["running"]:
            agent, values, progress = saved["running"]
            body, query = body_of(agent), Query(*values)
            self.running = body, query, body.map.start_search(query)
            self.running[2].load(progress)
        for number, state in saved["fields"]:
            self._add_field(targets[number]).load(state)
        for nav, values, version, path in saved["cache"]:
            self.cache[maps.of(nav), Query(*values)] = version, path
