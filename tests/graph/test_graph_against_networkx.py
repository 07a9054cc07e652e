"""Random graphs under random edits, beside a networkx model."""

import os
import pickle
import random
from itertools import pairwise
from math import dist, inf

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import Delaunay

import pathfind as pf

each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("PATHFIND_SEEDS", 24))))


class Model:
    """Makes each edit twice."""

    def __init__(self, seed, placed):
        self.rng, self.graph, self.plain, self.placed = random.Random(seed), pf.Graph(), nx.DiGraph(), placed
        self.prices = [[None], [None, 3, 40], [0, 1e-6, 1, 1e6, None], [1, 2]][seed % 4]
        self.one_way, self.made = seed % 3 / 3, 0
        for _ in range(25):
            self.add_node()
        for _ in range(45):
            self.add_edge()

    def spot(self):
        return (self.rng.randint(0, 30), self.rng.randint(0, 30)) if self.placed else None

    def node(self):
        return self.rng.choice(list(self.plain))

    def add_node(self):
        self.made += 1
        name, at = ("n", self.made), self.spot()
        self.graph.add_node(name, at)
        self.plain.add_node(name, at=at, cost=0, blocked=False)

    def add_edge(self):
        a, b = self.rng.sample(list(self.plain), 2)
        cost, two_way = self.rng.choice(self.prices), self.rng.random() >= self.one_way
        self.graph.add_edge(a, b, cost, two_way=two_way)
        self.plain.add_edges_from([(a, b), (b, a)][: 1 + two_way], cost=cost, blocked=False)

    def edit(self):
        rng, graph, plain, node = self.rng, self.graph, self.plain, self.node()
        kind, (a, b) = rng.randrange(11), rng.choice(list(plain.edges))
        if kind == 0:
            self.add_node()
        elif kind == 1:
            graph.remove_node(node)
            plain.remove_node(node)
        elif kind == 2:
            plain.nodes[node]["at"] = self.spot()
            graph.move_node(node, plain.nodes[node]["at"])
        elif kind == 3:
            plain.nodes[node].update(cost=rng.choice([0, 5]), blocked=False)
            graph.set_cost(node, plain.nodes[node]["cost"])
        elif kind == 4:
            plain.nodes[node]["blocked"] ^= True
            graph.set_blocked(node, plain.nodes[node]["blocked"])
        elif kind == 5:
            graph.remove_edge(a, b, two_way=False)
            plain.remove_edge(a, b)
        elif kind == 6:
            plain[a][b].update(cost=rng.choice(self.prices), blocked=False)
            graph.set_edge_cost(a, b, plain[a][b]["cost"], two_way=False)
        elif kind == 7:
            plain[a][b]["blocked"] ^= True
            graph.set_edge_blocked(a, b, plain[a][b]["blocked"], two_way=False)
        else:
            self.add_edge()

    def edge_cost(self, a, b):
        cost, at = self.plain[a][b]["cost"], self.plain.nodes(data="at")
        return cost if cost is not None else dist(at[a], at[b]) if self.placed else 1

    def weighted(self, extra=None):
        made, nodes, extra = nx.DiGraph(), self.plain.nodes, extra or {}
        made.add_nodes_from(node for node in nodes if not nodes[node]["blocked"])
        for a, b, blocked in self.plain.edges(data="blocked"):
            if not blocked and a in made and b in made and extra.get(b) != inf:
                made.add_edge(a, b, weight=self.edge_cost(a, b) + nodes[b]["cost"] + extra.get(b, 0))
        return made


def costs_from(weighted, node):
    return nx.single_source_dijkstra_path_length(weighted, node) if node in weighted else {}


def check(path, weighted, start, cost):
    assert path.cost == pytest.approx(cost, rel=1e-9)
    if path:
        assert path[0] == start and len(set(path)) == len(path)
        assert sum(weighted[a][b]["weight"] for a, b in pairwise(path)) == pytest.approx(cost, rel=1e-9)


@each_seed
@pytest.mark.parametrize("placed", [True, False])
def test_queries_between_nodes_under_edits(seed, placed):
    model = Model(seed, placed)
    graph, rng = model.graph, model.rng
    for turn in range(60):
        for _ in range(rng.randrange(3)):
            model.edit()
        if turn > 15 and rng.random() < 0.2:
            graph.prepare()
        extra = {model.node(): rng.choice([2, inf]) for _ in range(3)} if rng.random() < 0.3 else None
        weighted, start, goal = model.weighted(extra), model.node(), model.node()
        costs = costs_from(weighted, start)
        path = graph.node_path(start, goal, extra=extra)
        check(path, weighted, start, costs.get(goal, inf))
        barred = goal not in weighted or (extra or {}).get(goal) == inf
        failure = "start_blocked" if not costs else "goal_blocked" if barred else "unreachable"
        assert path.status == ("found" if goal in costs else failure)

        near = graph.node_path(start, goal, extra=extra, partial=True)
        assert near.status == path.status
        if costs and not path.found:
            at = model.plain.nodes(data="at")
            best = min((dist(at[node], at[goal]) if placed else 0, cost) for node, cost in costs.items())
            check(near, weighted, start, best[1])

        goals = [model.node() for _ in range(rng.choice([2, 12]))]
        nearest = graph.node_path_to_nearest(start, goals, extra=extra)
        check(nearest, weighted, start, min(costs.get(each, inf) for each in goals))
        within = {node: cost for node, cost in costs.items() if cost <= 20.0000001}
        assert graph.reachable_nodes(start, 20.0000001, extra=extra) == pytest.approx(within)

        search = graph.start_search(start, goal, extra=extra)
        while search.step(2) is None:
            pass
        assert search.path == path

        weighted, field = model.weighted(), graph.distance_field(goal)
        back = costs_from(weighted.reverse(), goal)
        assert field.distances.tolist() == pytest.approx([back.get(node, inf) for node in graph.nodes])
        check(field.path(start), weighted, start, back.get(start, inf))
        if turn % 10 == 0:
            copy = pickle.loads(pickle.dumps(graph))
            assert (copy.nodes, copy.edges, copy.version) == (graph.nodes, graph.edges, graph.version)
            assert copy.node_paths(start, graph.nodes) == graph.node_paths(start, graph.nodes)


def nearest_on(a, b, point):
    way = np.subtract(b, a, dtype=float)
    share = np.clip(np.subtract(point, a) @ way / (way @ way or 1), 0, 1)
    return dist(a + share * way, point), float(share)


@each_seed
def test_paths_between_points_join_at_the_nearest_edge(seed):
    model = Model(seed, True)
    model.spot = lambda: (model.rng.uniform(0, 30), model.rng.uniform(0, 30))
    for node in model.plain:
        model.plain.nodes[node]["at"] = model.spot()
        model.graph.move_node(node, model.plain.nodes[node]["at"])
    for turn in range(25):
        model.edit()
        if turn % 8 == 7:
            model.graph.prepare()
        weighted, at, nodes = model.weighted(), model.plain.nodes(data="at"), model.plain.nodes
        ends, joins = (model.spot(), model.spot()), []
        for name, point in zip("st", ends, strict=True):
            pairs = [*map(sorted, model.plain.edges), *((node, node) for node in nodes)]
            gap, share, a, b = min((*nearest_on(at[a], at[b], point), a, b) for a, b in pairs)
            joins.append((gap, share, a, b))
            weighted.add_node(name)
            if share in (0, 1):
                if (node := b if share else a) in weighted:
                    weighted.add_edge(*(("s", node) if name == "s" else (node, "t")), weight=0)
                continue
            for tail, head, before in ((a, b, share), (b, a, 1 - share)):
                if not model.plain.has_edge(tail, head) or model.plain[tail][head]["blocked"]:
                    continue
                cost = model.edge_cost(tail, head)
                if name == "s" and head in weighted:
                    weighted.add_edge("s", head, weight=(1 - before) * cost + nodes[head]["cost"])
                if name == "t" and tail in weighted:
                    weighted.add_edge(tail, "t", weight=before * cost)
                ahead = (share - joins[0][1]) * (1 if tail == a else -1)
                if name == "t" and joins[0][2:] == (a, b) and 0 < joins[0][1] < 1 and ahead >= 0:
                    weighted.add_edge("s", "t", weight=ahead * cost)
        assert dist(model.graph.nearest_point(ends[0]), ends[0]) == pytest.approx(joins[0][0])
        if not weighted.out_degree("s"):
            continue  # it leaves a closed edge, which has a test of its own
        path, costs = model.graph.path(*ends), costs_from(weighted, "s")
        assert path.cost == pytest.approx(costs.get("t", inf) + joins[0][0] + joins[1][0])
        assert path.length == pytest.approx(pf.Path(path).length)
        assert not path or (path[0], path[-1]) == ends
        near = model.graph.path(*ends, partial=True)
        assert near.status == path.status and near[0] == ends[0]
        reached = [dist(at[node], ends[1]) for node in costs if node in nodes]
        assert dist(near[-1], ends[1]) <= min(reached, default=inf) + 1e-9


@pytest.mark.parametrize("spread", [0, 2, 12])
@pytest.mark.parametrize("directed", [False, True])
def test_a_larger_graph_beside_scipy(spread, directed):
    rng = np.random.default_rng(spread)
    points = rng.random((1200, 2)) * 1000
    triangles = Delaunay(points).simplices
    edges = np.unique(
        np.sort(np.concatenate([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]])), axis=0
    )
    edges = rng.permuted(edges, axis=1)
    costs = np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T) * np.exp(rng.random(len(edges)) * spread)
    graph = pf.Graph(points, edges, costs, two_way=not directed)
    truth = dijkstra(coo_array((costs, edges.T), (1200, 1200)).tocsr(), directed, range(20))
    starts, goals = rng.integers(0, 20, 400), rng.integers(0, 1200, 400)
    expanded = []
    for change in (lambda: None, graph.prepare, lambda: graph.add_node("far", (0, 0))):
        change()
        paths = graph.node_paths(starts, goals, workers=2)
        assert [path.cost for path in paths] == pytest.approx(truth[starts, goals], rel=1e-9)
        for path in filter(None, paths[:40]):
            assert sum(graph.step_cost(a, b) for a, b in pairwise(path)) == pytest.approx(path.cost)
        expanded.append(sum(path.expanded for path in paths))
    assert expanded[1] < expanded[2] < expanded[0]


@each_seed
def test_a_sliced_search_ends_though_the_graph_changes_every_step(seed):
    model = Model(seed, True)
    start, goal = model.node(), model.node()
    search = model.graph.start_search(start, goal)
    for _ in range(60):
        if (path := search.step(1)) is not None:
            break
        model.edit()
    weighted = model.weighted()
    assert path.found == (goal in costs_from(weighted, start))
    check(path, weighted, start, path.cost)
