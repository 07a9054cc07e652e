"""Overlay: a graph whose nodes are an atlas's links, and whose edges are the walks between them.

An edge starts at a lower bound, and is searched on its map only once a cheapest way uses it. That is repeated
until a cheapest way has only searched edges, so most walks are never searched at all.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...core import Path
from ...core.types import Point
from ...geometry.rings import Floats
from ...grid import Grid
from .._graph import Graph
from .clusters import SNAP_CELLS, Body, Cluster
from .route import AtlasLink, Place

START, GOAL = -1, -2  # the nodes of a query's ends
MOST_COST = 1e15
FEW = 4  # so many walks from a query's end are searched sooner than their bounds are worked out
TIE_BREAK = 1e-7  # each link costs up to this much more, so that what has been searched never settles a tie
# A small grid with more pairs of link ends than this is measured at once, by distance fields.
DENSE_PAIRS, DENSE_WORK = 2048, 1 << 22


class Passage(NamedTuple):
    """One direction of a link."""

    link: AtlasLink
    start: Place
    end: Place


class Walks:
    """The walks within one cluster, from where passages arrive to where they leave."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster, self.version = cluster, -1
        self.arrivals: dict[int, Point] = {}
        self.departures: dict[int, Point] = {}
        self.costs = np.empty((0, 0))  # as the graph has them, but for those in `paths`
        self.paths: dict[tuple[int, int], Path[Point]] = {}
        self.dense = False

    def measure(self, body: Body) -> Floats:
        nav, starts, ends = self.cluster.nav, _array(self.arrivals), _array(self.departures)
        self.dense = (
            isinstance(nav, Grid)
            and len(starts) * len(ends) > DENSE_PAIRS
            and len(ends) * nav.width * nav.height <= DENSE_WORK
            and 2 * body.half <= nav.cell_size
        )
        if not self.dense:
            return self.cluster.lower_bounds(starts, ends, body)
        assert isinstance(nav, Grid)
        last = nav.width - 1, nav.height - 1
        sources, targets = (np.clip([nav.cell_at(at) for at in each], 0, last) for each in (starts, ends))
        fields = [
            nav.distance_field(cell).distances[sources[:, 1], sources[:, 0]] for cell in targets.tolist()
        ]
        return np.asarray(np.transpose(fields) * nav.cell_size, np.float64)


def _array(points: Mapping[int, Point]) -> Floats:
    return np.array(list(points.values()), float).reshape(-1, 2)


def _limited(costs: Any) -> Any:
    return np.where(np.isinf(costs), costs, np.minimum(costs, MOST_COST))


class Overlay:
    """For one kind of body, and one set of maps and links."""

    def __init__(self, clusters: Mapping[Any, Cluster], links: Iterable[AtlasLink], body: Body) -> None:
        self.body, self.passages = body, []
        for link in links:
            if body.grids_only and not all(
                isinstance(clusters[end[0]].nav, Grid) for end in (link.start, link.end)
            ):
                continue
            self.passages.append(Passage(link, link.start, link.end))
            if link.two_way:
                self.passages.append(Passage(link, link.end, link.start))
        self.all = {cluster: Walks(cluster) for cluster in clusters.values()}
        self.walks = {name: self.all[cluster] for name, cluster in clusters.items()}
        for node, (_, start, end) in enumerate(self.passages):
            self.walks[start[0]].departures[node] = clusters[start[0]].point_of(start)
            self.walks[end[0]].arrivals[node] = clusters[end[0]].point_of(end)
        edges, costs = [], []
        for walks in self.all.values():
            walks.version = walks.cluster.refresh()
            walks.costs = _limited(walks.measure(body))
            ends = np.meshgrid(
                *(np.array(list(each), np.int32) for each in (walks.departures, walks.arrivals))
            )
            edges.append(np.stack(ends[::-1], axis=2).reshape(-1, 2))
            costs.append(walks.costs.ravel())
        self.graph = Graph(len(self.passages), np.concatenate(edges), np.concatenate(costs), two_way=False)
        rng = Random(0)
        for node, passage in enumerate(self.passages):
            self.graph.set_cost(node, min(passage.link.cost + TIE_BREAK * (1 + rng.random()), MOST_COST))

    def refresh(self) -> None:
        for walks in self.all.values():
            if (version := walks.cluster.refresh()) != walks.version:
                self._forget(walks)
                walks.version = version

    def _forget(self, walks: Walks) -> None:
        costs, tails, heads = _limited(walks.measure(self.body)), list(walks.arrivals), list(walks.departures)
        stale = np.argwhere(costs != walks.costs).tolist()
        stale += [[tails.index(tail), heads.index(head)] for tail, head in walks.paths]
        for row, column in stale:
            if tails[row] != heads[column]:
                self.graph.set_edge_cost(tails[row], heads[column], costs[row, column], two_way=False)
        walks.costs, walks.paths = costs, {}

    def search(self, start: Place, goal: Place) -> tuple[list[Passage], list[Path[Point]]] | None:
        """The passages of a cheapest way, and the walks before, between and after them."""
        first, last = self.walks[start[0]], self.walks[goal[0]]
        ends = {START: first.cluster.point_of(start), GOAL: last.cluster.point_of(goal)}
        own: dict[tuple[int, int], Path[Point]] = {}  # the walks of this query alone

        def walk(tail: int, head: int) -> Path[Point]:
            walks = first if tail == START else self.walks[self.passages[tail].end[0]]
            known = own if tail == START or head == GOAL else walks.paths
            if (tail, head) not in known:
                a, b = walks.arrivals.get(tail) or ends[tail], walks.departures.get(head) or ends[head]
                path = walks.cluster.walk(a, b, self.body, tail == START)
                if known is own or not walks.dense or not path:
                    cost = min(path.cost, MOST_COST) if path else path.cost
                    self.graph.add_edge(tail, head, cost, two_way=False)
                known[tail, head] = path
            return known[tail, head]

        self.graph.add_node(START)
        self.graph.add_node(GOAL)
        try:
            for tail, head, bound in self._end_edges(first, last, ends):
                if bound is None:
                    walk(tail, head)
                else:
                    self.graph.add_edge(tail, head, min(bound, MOST_COST), two_way=False)
            while nodes := self.graph.node_path(START, GOAL).nodes:
                version = self.graph.version
                paths = [walk(tail, head) for tail, head in pairwise(nodes)]
                if version == self.graph.version:
                    return [self.passages[node] for node in nodes[1:-1]], paths
            return None
        finally:
            self.graph.remove_node(START)
            self.graph.remove_node(GOAL)

    def _end_edges(self, first: Walks, last: Walks, ends: dict[int, Point]) -> list[tuple[int, int, Any]]:
        """The edges of a query's ends, each with a lower bound, or None if it is better searched at once."""
        leaving: Iterable[Any] = [None] * len(first.departures)
        arriving: Iterable[Any] = [None] * len(last.arrivals)
        if len(first.departures) > FEW and not first.dense:
            snapped = SNAP_CELLS * getattr(first.cluster.nav, "cell_size", 0)
            bounds = first.cluster.lower_bounds(
                np.array([ends[START]]), _array(first.departures), self.body, snapped
            )
            leaving = bounds[0].tolist()
        if len(last.arrivals) > FEW and not last.dense:
            bounds = last.cluster.lower_bounds(_array(last.arrivals), np.array([ends[GOAL]]), self.body)
            arriving = bounds[:, 0].tolist()
        return [
            *([(START, GOAL, None)] if first is last else []),
            *((START, node, bound) for node, bound in zip(first.departures, leaving, strict=True)),
            *((node, GOAL, bound) for node, bound in zip(last.arrivals, arriving, strict=True)),
        ]
