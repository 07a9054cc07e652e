"""Runs the searches that agents ask for, within a budget of nodes per tick.

Three kinds of work share the budget, and what one leaves goes to the others. Every request first gets a brief
search, in order of asking. Those that need more queue for a search that can be resumed, so a long search
never holds up a short one. Flow fields are filled in slices.
"""

from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import Path
from ..core.types import Point
from ._engine import Engine
from ._grid_flow import GridFlow
from ._ground import Flow, Ground, Job
from ._mover import Quarry

if TYPE_CHECKING:
    from .agent import Agent

BRIEF_NODES = 1000
SEARCH_FEE = 30  # the nodes' worth of time that a search takes apart from its nodes
CACHE_FEE = 10
CACHED_ROUTES = 256


class Query(NamedTuple):
    start: Point
    goal: Point
    radius: float
    solid: bool
    smooth: bool
    partial: bool
    max_nodes: int | None


class Planner:
    def __init__(self, engine: Engine, budget: int) -> None:
        self.engine, self.budget = engine, budget
        self.debt = 0  # nodes spent beyond the budget by work that could not be cut short
        self.fresh: OrderedDict[Agent, None] = OrderedDict()
        self.long: OrderedDict[Agent, None] = OrderedDict()
        self.running: tuple[Agent, Query, Job] | None = None
        self.flows: dict[Quarry, Flow] = {}
        self.cache: OrderedDict[tuple[Ground, Query], tuple[int, Path]] = OrderedDict()
        self.counts = {"searches": 0, "nodes": 0, "cache_hits": 0, "fields": 0}

    def withdraw(self, agent: "Agent") -> None:
        """Forget the long search of an agent whose goal has changed. A place in `fresh` stays good."""
        self.long.pop(agent, None)
        if self.running is not None and self.running[0] is agent:
            self.running[2].close()
            self.running = None

    def serve(self, requests: list["Agent"]) -> None:
        for agent in requests:
            if agent not in self.long and (self.running is None or self.running[0] is not agent):
                self.fresh[agent] = None
        if not (self.fresh or self.long or self.running or self.flows):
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
            agent = next(iter(self.fresh))
            if not agent._queued or self._shares_field(agent):
                spent += 1
            elif self._recall(agent, query := self._query(agent)):
                spent += CACHE_FEE
            else:
                revision = agent._ground.revision()
                path, nodes = agent._ground.search(query, min(BRIEF_NODES, self.budget))
                spent += SEARCH_FEE + nodes
                if path is None:
                    self.long[agent] = None
                else:
                    self._deliver(agent, query, path, revision, "searches")
            del self.fresh[agent]
        return spent

    def _search_at_length(self, allowed: int) -> int:
        spent = 0
        while (self.running or self.long) and spent < allowed:
            if self.running is None:
                agent = next(iter(self.long))
                if agent._queued and not self._recall(agent, query := self._query(agent)):
                    self.running = agent, query, agent._ground.start_job(query)
                spent += SEARCH_FEE
                del self.long[agent]
                continue
            agent, query, job = self.running
            if agent._queued:
                path, nodes = job.advance(allowed - spent)
                spent += nodes
                if path is None:
                    continue
                self._deliver(agent, query, path, job.revision, "searches")
            self.withdraw(agent)
        return spent

    def _fill_fields(self, allowed: int) -> int:
        """Serve the fields in turn. One that is finished goes to the back."""
        spent = 0
        for quarry, flow in list(self.flows.items()):
            if not quarry.members:
                del self.flows[quarry]
            elif spent < allowed and flow.is_due(quarry.point, self.engine.now):
                finished, nodes = flow.advance(allowed - spent)
                spent += nodes
                if finished:
                    self.counts["fields"] += 1
                    self.flows[quarry] = self.flows.pop(quarry)
        return spent

    def _shares_field(self, agent: "Agent") -> bool:
        """Start a field if the agent's target has enough followers, and hand the agent over to it."""
        quarry = agent._quarry
        if quarry is None or quarry.key[2] is None:
            return False
        if quarry.flow is None:
            if not agent._ground.affords_field(quarry.members, len(self.flows)):
                return False
            quarry.flow = self.flows[quarry] = GridFlow(*quarry.key[1:])
        if quarry.flow.ready:
            return False
        self.engine.dismiss(agent)
        return True

    def _query(self, agent: "Agent") -> Query:
        assert agent._order is not None
        options = agent._order.options
        body = agent.radius, agent._solid
        return Query(agent.position, agent._goal, *body, options.smooth, options.partial, options.max_nodes)

    def _recall(self, agent: "Agent", query: Query) -> bool:
        cached = self.cache.get((agent._ground, query))
        if cached is None or cached[0] != agent._ground.revision():
            return False
        self._deliver(agent, query, cached[1], cached[0], "cache_hits")
        return True

    def _deliver(self, agent: "Agent", query: Query, path: Path, revision: int, source: str) -> None:
        self.counts[source] += 1
        key = agent._ground, query
        self.cache[key] = revision, path
        self.cache.move_to_end(key)
        if len(self.cache) > CACHED_ROUTES:
            self.cache.popitem(last=False)
        self.engine.deliver(agent, path, query.start, query.goal, revision)

    def save(self, numbers: dict[Quarry, int]) -> dict[str, Any]:
        running = self.running
        return {
            "budget": self.budget,
            "debt": self.debt,
            "counts": dict(self.counts),
            "fresh": list(self.fresh),
            "long": list(self.long),
            "running": running and (running[0], tuple(running[1]), running[2].save()),
            "flows": [(numbers[each], flow.save()) for each, flow in self.flows.items() if each.members],
            "cache": [
                (ground.nav, tuple(query), revision, path)
                for (ground, query), (revision, path) in self.cache.items()
            ],
        }

    def load(self, saved: dict[str, Any], quarries: list[Quarry], ground_of: Callable[[Any], Ground]) -> None:
        self.budget, self.debt, self.counts = saved["budget"], saved["debt"], saved["counts"]
        self.fresh, self.long = OrderedDict.fromkeys(saved["fresh"]), OrderedDict.fromkeys(saved["long"])
        if saved["running"]:
            agent, values, progress = saved["running"]
            self.running = agent, Query(*values), agent._ground.start_job(Query(*values))
            self.running[2].load(progress)
        for number, field in saved["flows"]:
            quarry = quarries[number]
            quarry.flow = self.flows[quarry] = GridFlow(*quarry.key[1:])
            quarry.flow.load(field)
        for nav, values, revision, path in saved["cache"]:
            self.cache[ground_of(nav), Query(*values)] = revision, path
