"""Searches: runs the searches that walkers ask for, within a budget of nodes per tick.

Every request first gets a brief search, in order of asking. Those that need more queue for one that can be
resumed, and that has half of the budget to itself, so neither kind holds up the other.
"""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import Any, NamedTuple

from ...core import Path
from ...core.types import Cell
from ...grid import Grid, HexGrid, PathSearch
from ...grid.search.restarts import least_slice, slack_after
from ..member import body_of
from ._body import WalkerBody

BRIEF_NODES = 1000
SEARCH_FEE = 30  # the nodes' worth of time that a search takes apart from its nodes
CACHED_SIDE = 512
CELLS_PER_NODE = 4  # tracing so much of a route takes as long as a node


class Request(NamedTuple):
    goal: Cell
    adjacent: bool  # the goal cannot be entered, so a cell beside it will do
    avoided: list[Cell]


@dataclass(slots=True)
class Running:
    """An edit makes it start afresh, so it can be saved as a count of nodes and replayed. See `restarts`."""

    body: WalkerBody
    version: int
    spent: int = 0
    lost: int = 0
    search: PathSearch | None = None


class Searches:
    def __init__(
        self, grid: Grid | HexGrid, budget: int, deliver: Callable[[WalkerBody, Request, Path[Cell]], None]
    ) -> None:
        self.grid, self.budget, self.deliver = grid, budget, deliver
        self.allowed = self.left = budget  # in this tick
        self.fresh: OrderedDict[WalkerBody, Request] = OrderedDict()
        self.long: OrderedDict[WalkerBody, Request] = OrderedDict()
        self.running: Running | None = None  # for the first of `long`

    def ask(self, body: WalkerBody, goal: Cell, avoided: list[Cell]) -> None:
        """For a route from the cell that a walker stands in, or steps into."""
        self.fresh[body] = Request(goal, False, avoided)

    def withdraw(self, body: WalkerBody) -> Request | None:
        if self.running is not None and self.running.body is body:
            self.running = None
        return self.fresh.pop(body, None) or self.long.pop(body, None)

    def hurry(self, body: WalkerBody) -> None:
        """Answer a walker now, whatever it takes."""
        while request := self.withdraw(body):
            self._answer(body, request, self._search(body, request, None))

    def begin_tick(self) -> None:
        """Little of a large map is in any cache, so there a node counts up to three times."""
        price = min(max(isqrt(self.grid.width * self.grid.height) // CACHED_SIDE, 1), 3)
        self.allowed = max(self.budget // price, 2)
        self.left = self.allowed + max(min(self.left, 0), -self.allowed) // 2

    def serve(self) -> None:
        while self.left > 0 and (self.fresh or self.long):
            if self.fresh and (not self.long or 2 * self.left > self.allowed):
                self._search_briefly()
            else:
                self._search_at_length()

    # A walker leaves a queue only once it has been served, so that none is lost if a search raises.

    def _search_briefly(self) -> None:
        body, request = next(iter(self.fresh.items()))
        path = self._search(body, request, min(BRIEF_NODES, self.budget))
        self.left -= SEARCH_FEE + path.expanded + len(path) // CELLS_PER_NODE
        del self.fresh[body]
        if not path and path.status == "limit":
            self.long[body] = request
        else:
            self._answer(body, request, path)

    def _search_at_length(self) -> None:
        body, request = next(iter(self.long.items()))
        running, version = self.running, self.grid.version
        if running is None or running.version != version:
            running = self.running = Running(
                body, version, lost=running.lost + running.spent if running else 0
            )
        if running.search is None:
            search = self.grid.start_search(
                body.next_cell or body.cell,
                request.goal,
                adjacent=request.adjacent,
                extra=request.avoided or None,
                slack=slack_after(running.lost),
            )
            if running.spent:
                search.step(running.spent)
            running.search = search
        nodes = max(self.left, least_slice(running.lost))
        path = running.search.step(nodes)
        if path is None:
            running.spent += nodes
            self.left -= nodes
        else:
            self.left -= SEARCH_FEE + max(path.expanded - running.spent, 0) + len(path) // CELLS_PER_NODE
            self.withdraw(body)
            self._answer(body, request, path)

    def _search(self, body: WalkerBody, request: Request, nodes: int | None) -> Path[Cell]:
        goal, adjacent, avoided = request
        return self.grid.cell_path(
            body.next_cell or body.cell, goal, adjacent=adjacent, extra=avoided or None, max_nodes=nodes
        )

    def _answer(self, body: WalkerBody, request: Request, path: Path[Cell]) -> None:
        if path or request.adjacent:
            self.deliver(body, request, path)
        else:
            self.fresh[body] = request._replace(adjacent=True)

    def save(self) -> dict[str, Any]:
        running = self.running
        return {
            "left": self.left,
            "fresh": [(body.owner, *request) for body, request in self.fresh.items()],
            "long": [(body.owner, *request) for body, request in self.long.items()],
            "running": running and (running.version, running.spent, running.lost),
        }

    def load(self, saved: dict[str, Any]) -> None:
        self.left = saved["left"]
        for queue, name in (self.fresh, "fresh"), (self.long, "long"):
            queue.update((body_of(walker), Request(*request)) for walker, *request in saved[name])
        if saved["running"] and self.long:
            self.running = Running(next(iter(self.long)), *saved["running"])
