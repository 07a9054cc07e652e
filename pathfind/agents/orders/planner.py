"""Runs the searches that agents ask for, within a budget of nodes per tick.

Three kinds of work share the budget, and what one leaves goes to the others. Every request first gets a brief
search, in order of asking. Those that need more queue for a search that can be resumed, so a long search
never holds up a short one. Flow fields are filled in slices.
"""

from collections import OrderedDict
from typing import Any

from ...core import Path
from ...core.types import Point
from ..body._body import Body
from ..body._target import Target
from ..maps._grid_field import GridField
from ..maps._map import FlowField, Map, SlicedSearch
from ..maps.query import Query
from ..maps.registry import Maps
from ..member import body_of
from ..motion._kernel import Kernel
from ..services import Clock

BRIEF_NODES = 1000
SEARCH_FEE = 30  # the nodes' worth of time that a search takes apart from its nodes
CACHE_FEE = 10
CACHED_ROUTES = 256


class Planner:
    def __init__(self, kernel: Kernel, clock: Clock, budget: int) -> None:
        self.kernel, self.clock, self.budget = kernel, clock, budget
        self.debt = 0  # nodes spent beyond the budget by work that could not be cut short
        self.fresh: OrderedDict[Body, None] = OrderedDict()
        self.long: OrderedDict[Body, None] = OrderedDict()
        self.running: tuple[Body, Query, SlicedSearch] | None = None
        self.fields: dict[Target, FlowField] = {}
        self.cache: OrderedDict[tuple[Map, Query], tuple[int, Path[Point]]] = OrderedDict()
        self.counts = {"searches": 0, "nodes": 0, "cache_hits": 0, "fields": 0}

    def withdraw(self, body: Body) -> None:
        """Forget the long search of an agent whose goal has changed. A place in `fresh` stays good."""
        self.long.pop(body, None)
        if self.running is not None and self.running[0] is body:
            self.running[2].close()
            self.running = None

    def forget(self, body: Body) -> None:
        self.withdraw(body)
        self.fresh.pop(body, None)

    def serve(self, requests: list[Body]) -> None:
        for body in requests:
            if body not in self.long and (self.running is None or self.running[0] is not body):
                self.fresh[body] = None
        if not (self.fresh or self.long or self.running or self.fields):
            self.debt = 0
            return
        left = allowed = self.budget - self.debt
        lanes = self._search_briefly, self._search_at_length, self._fill_fields
        for turn, lane in enumerate(lanes + lanes[:2]):
            if left > 0:
                left -= lane(-(-left // max(len(lanes) - turn, 1)))
        self.counts["nodes"] += allowed - left
        self.debt = min(max(-left, 0), self.budget // 2)

    # An agent leaves a queue only once it has been served, so that none is lost if a search raises.

    def _search_briefly(self, allowed: int) -> int:
        spent = 0
        while self.fresh and spent < allowed:
            body = next(iter(self.fresh))
            if not body.awaits_search or self._shares_field(body):
                spent += 1
            elif self._recall(body, query := self._query(body)):
                spent += CACHE_FEE
            else:
                version = body.map.current_version()
                path, nodes = body.map.search(query, min(BRIEF_NODES, self.budget))
                spent += SEARCH_FEE + nodes
                if path is None:
                    self.long[body] = None
                else:
                    self._deliver(body, query, path, version, "searches")
            del self.fresh[body]
        return spent

    def _search_at_length(self, allowed: int) -> int:
        spent = 0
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
                path, nodes = search.advance(allowed - spent)
                spent += nodes
                if path is None:
                    continue
                self._deliver(body, query, path, search.version, "searches")
            self.withdraw(body)
        return spent

    def _fill_fields(self, allowed: int) -> int:
        """Serve the fields in turn. One that is finished goes to the back."""
        spent = 0
        for target, field in list(self.fields.items()):
            if not target.followers:
                del self.fields[target]
            elif spent < allowed and field.is_due(target.point, self.clock.now):
                finished, nodes = field.advance(allowed - spent)
                spent += nodes
                if finished:
                    self.counts["fields"] += 1
                    self.fields[target] = self.fields.pop(target)
        return spent

    def _shares_field(self, body: Body) -> bool:
        """Start a field if the agent's target has enough followers, and hand the agent over to it."""
        target = body.target
        if target is None or target.key[2] is None:
            return False
        if target.field is None:
            if not body.map.affords_field(target.followers, len(self.fields)):
                return False
            target.field = self.fields[target] = GridField(*target.key[1:])
        if target.field.ready:
            return False
        self.kernel.dismiss(body)
        return True

    def _query(self, body: Body) -> Query:
        options = body.handle.options
        size = body.radius, None, body.solid
        return Query(body.position, body.goal, *size, options.smooth, options.partial, options.max_nodes)

    def _recall(self, body: Body, query: Query) -> bool:
        cached = self.cache.get((body.map, query))
        if cached is None or cached[0] != body.map.current_version():
            return False
        self._deliver(body, query, cached[1], cached[0], "cache_hits")
        return True

    def _deliver(self, body: Body, query: Query, path: Path[Point], version: int, source: str) -> None:
        self.counts[source] += 1
        key = body.map, query
        self.cache[key] = version, path
        self.cache.move_to_end(key)
        if len(self.cache) > CACHED_ROUTES:
            self.cache.popitem(last=False)
        self.kernel.deliver(body, path, query.start, query.goal, version)

    @property
    def waiting(self) -> int:
        return len(self.fresh) + len(self.long) + bool(self.running)

    def save(self, numbers: dict[Target, int]) -> dict[str, Any]:
        running = self.running
        return {
            "debt": self.debt,
            "fresh": [body.owner for body in self.fresh],
            "long": [body.owner for body in self.long],
            "running": running and (running[0].owner, running[1], running[2].save()),
            "fields": [
                (numbers[each], field.save()) for each, field in self.fields.items() if each.followers
            ],
            "cache": [
                (map.nav, query, version, path) for (map, query), (version, path) in self.cache.items()
            ],
        }

    def load(self, saved: dict[str, Any], targets: list[Target], maps: Maps) -> None:
        self.debt = saved["debt"]
        self.fresh = OrderedDict.fromkeys(map(body_of, saved["fresh"]))
        self.long = OrderedDict.fromkeys(map(body_of, saved["long"]))
        if saved["running"]:
            agent, values, progress = saved["running"]
            body, query = body_of(agent), Query(*values)
            self.running = body, query, body.map.start_search(query)
            self.running[2].load(progress)
        for number, field in saved["fields"]:
            target = targets[number]
            target.field = self.fields[target] = GridField(*target.key[1:])
            target.field.load(field)
        for nav, values, version, path in saved["cache"]:
            self.cache[maps.of(nav), Query(*values)] = version, path
