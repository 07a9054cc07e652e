from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import Path
from ..core.types import Pair, Point
from ._node_field import NodeField
from ._node_path import NodePath
from ._node_search import NodeSearch

_Extra: TypeAlias = Mapping[Any, float] | Iterable[Hashable]
_Nodes: TypeAlias = Hashable | Iterable[Hashable]

class Graph:
    """A map of nodes and edges: waypoints, roads, rooms or star lanes. A node is any hashable.

    From arrays, the nodes are `0` to `n - 1`. `points` is `(n, 2)`; for nodes without points it is `n`, or None
    for as many as the edges name. `edges` is `(m, 2)`. `costs` and `two_way` are one value, or one for each edge.
    An edge costs its length by default, or 1 if an end has no point. Unlike a cell it may cost 0; `inf` blocks.
    """
    def __init__(
        self,
        points: ArrayLike | None = None,
        edges: ArrayLike = (),
        costs: ArrayLike | None = None,
        two_way: ArrayLike = True,
    ) -> None: ...
    @classmethod
    def from_networkx(cls, graph: Any, *, weight: str | None = "weight", point: str | None = "pos") -> Self:
        """A copy of any kind of networkx graph. `weight` and `point` name the attributes of edges and nodes.

        Of parallel edges, the cheapest is kept.
        """
    @property
    def version(self) -> int:
        """A number that grows with each edit that changes the graph."""
    @property
    def nodes(self) -> list[Any]:
        """A list of the nodes, in the order in which they were added."""
    @property
    def points(self) -> NDArray[np.float64]:
        """A new `(n, 2)` array of the points of `nodes`, with NaN where a node has none."""
    @property
    def edges(self) -> list[tuple[Any, Any, float]]:
        """Every edge as `(start, end, cost)`, with `inf` if it is blocked. A two-way edge is listed twice."""
    def __contains__(self, node: Hashable) -> bool: ...
    def point(self, node: Hashable) -> Point | None:
        """Where a node is, or None."""
    def is_blocked(self, node: Hashable) -> bool:
        """Whether a node is blocked."""
    def neighbors(self, node: Hashable) -> dict[Any, float]:
        """A dict of the nodes that one open edge leads to from a node, each with its `step_cost`."""
    def has_edge(self, start: Hashable, end: Hashable) -> bool:
        """Whether an edge, open or blocked, leads from a node to another."""
    def step_cost(self, start: Hashable, end: Hashable) -> float:
        """The cost of the edge from a node to another, plus that of `end`; `inf` if none is open."""
    def nearest_point(self, point: Pair) -> Point | None:
        """The place on an edge or node that is nearest to a point: where `path` joins. None if there is none."""
    def add_node(self, node: Hashable, point: Pair | None = None, *, cost: float = 0.0) -> None:
        """Add a node. `cost` is paid on entering it."""
    def remove_node(self, node: Hashable) -> None:
        """Remove a node and its edges."""
    def move_node(self, node: Hashable, point: Pair | None) -> None:
        """Give a node another point, or None. Edges that cost their length follow."""
    def set_cost(self, node: Hashable, cost: float) -> None:
        """Give a node a cost of entering it, and open it. A cost of `inf` blocks it instead."""
    def set_blocked(self, node: Hashable, blocked: bool = True) -> None:
        """Block or open a node. It keeps its cost and edges meanwhile."""
    def add_edge(
        self, start: Hashable, end: Hashable, cost: float | None = None, *, two_way: bool = True
    ) -> None:
        """Join two nodes, in place of any edge between them in the same direction.

        By default it costs its length. In a graph without points, it adds the nodes that are missing.
        """
    def remove_edge(self, start: Hashable, end: Hashable, *, two_way: bool = True) -> None:
        """Remove the edge from a node to another, and any that leads back unless `two_way` is false."""
    def set_edge_cost(
        self, start: Hashable, end: Hashable, cost: float | None, *, two_way: bool = True
    ) -> None:
        """Give an edge a cost, or None for its length, and open it. A cost of `inf` blocks it instead."""
    def set_edge_blocked(
        self, start: Hashable, end: Hashable, blocked: bool = True, *, two_way: bool = True
    ) -> None:
        """Block or open an edge. It keeps its cost meanwhile."""
    def node_path(
        self,
        start: Hashable,
        goal: Hashable,
        *,
        partial: bool = False,
        max_nodes: int | None = None,
        extra: _Extra | None = None,
    ) -> NodePath:
        """The cheapest way from one node to another, as a NodePath.

        - `partial`: if the goal cannot be reached, go to the reachable node nearest to it. Without points, stay.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `extra`: `{node: added cost}` for this query alone, with `inf` to block; or just the blocked nodes.
        """
    def start_search(
        self,
        start: Hashable,
        goal: Hashable,
        *,
        partial: bool = False,
        max_nodes: int | None = None,
        extra: _Extra | None = None,
    ) -> NodeSearch:
        """A `node_path` query to spread over frames: call the result's `step(nodes)` until it gives a path."""
    def node_path_to_nearest(
        self, start: Hashable, goals: _Nodes, *, max_nodes: int | None = None, extra: _Extra | None = None
    ) -> NodePath:
        """The cheapest way to whichever of several nodes is cheapest to reach. Options are `node_path`'s."""
    def node_paths(
        self,
        starts: _Nodes,
        goals: _Nodes,
        *,
        workers: int | None = None,
        partial: bool = False,
        max_nodes: int | None = None,
    ) -> list[NodePath]:
        """A list of `node_path` results, worked out on `workers` threads (by default, one per core).

        A single node on either side serves every query.
        """
    def connected(self, start: Hashable, goal: Hashable) -> bool:
        """Whether `node_path(start, goal)` would be found."""
    def reachable_nodes(
        self, start: Hashable, max_cost: float | None, *, extra: _Extra | None = None
    ) -> dict[Any, float]:
        """A dict of every node that can be reached for at most `max_cost`, with its cost: a movement range."""
    def distance_field(self, goals: _Nodes, *, max_cost: float | None = None) -> NodeField:
        """The cost from every node to the nearest goal, as a NodeField.

        `goals` is one node, a collection of nodes, or `{node: cost}` to make some goals less attractive.
        Nodes that would cost more than `max_cost` count as unreachable.
        """
    def path(
        self,
        start: Pair,
        goal: Pair,
        *,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float | None = None,
    ) -> Path[Point]:
        """A path between two points, from exactly `start` to exactly `goal`. Every node needs a point.

        Each end joins the graph in a straight line, which costs its length, at the nearest point of an edge.
        A goal by a blocked edge is blocked; a start by one leaves it by the nearer end.

        - `partial`: if the goal cannot be reached, go to the reachable place on the graph nearest to it.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `snap`: an end that is farther than this from the graph is blocked.
        """
    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        workers: int | None = None,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float | None = None,
    ) -> list[Path[Point]]:
        """A list of `path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single point on either side serves every query.
        """
    def prepare(self, *, progress: Callable[[float], object] | None = None) -> None:
        """Do work now, at level load, that makes later searches faster. Their costs stay the same.

        It releases the GIL, and calls `progress(fraction)` as it goes. The graph may be edited during and after,
        which keeps a part of the gain until the next call.
        """
    @property
    def _graph_arrays(self) -> dict[str, Any]: ...
