import copy
import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import networkx as nx
import numpy as np
import pytest

import pathfind as pf


def village():
    graph = pf.Graph()
    for name, point in {"inn": (0, 0), "well": (10, 0), "mill": (10, 10), "farm": (0, 20)}.items():
        graph.add_node(name, point)
    for a, b in [("inn", "well"), ("well", "mill"), ("mill", "farm")]:
        graph.add_edge(a, b)
    return graph


def lattice(side):
    numbers = np.arange(side * side).reshape(side, side)
    edges = [np.stack([each[:-1].ravel(), each[1:].ravel()], 1) for each in (numbers, numbers.T)]
    return pf.Graph(np.argwhere(numbers >= 0), np.concatenate(edges))


def test_a_node_path_reads_like_a_path():
    path = village().node_path("inn", "mill")
    assert path.nodes == list(path) == ["inn", "well", "mill"] and path[-1] == "mill"
    assert (path.found, path.partial, path.cost, path.length) == (True, False, 20, 20)
    assert path.points == [(0, 0), (10, 0), (10, 10)]
    assert pickle.loads(pickle.dumps(path)) == path and copy.copy(path).points == path.points
    with pytest.raises(pf.OutOfBoundsError):
        path[3]


def test_nodes_need_no_points():
    graph = pf.Graph()
    graph.add_edge("hall", "crypt")
    graph.add_edge("crypt", None, 2.5, two_way=False)
    path = graph.node_path("hall", None)
    assert (path.nodes, path.cost, path.points) == (["hall", "crypt", None], 3.5, None)
    assert pickle.loads(pickle.dumps(path)).found and not graph.connected(None, "hall")
    with pytest.raises(pf.StateError, match="point"):
        graph.path((0, 0), (1, 1))


def test_arrays_keep_the_cheapest_of_parallel_edges_and_drop_loops():
    graph = pf.Graph(None, [(0, 1), (0, 1), (1, 1), (1, 2), (0, 1)], [5, 2, 1, inf, inf], [0, 0, 1, 1, 0])
    assert graph.edges == [(0, 1, 2), (1, 2, inf), (2, 1, inf)]
    assert graph.neighbors(0) == {1: 2} and graph.has_edge(1, 2) and not graph.has_edge(1, 0)
    assert pf.Graph(4).nodes == [0, 1, 2, 3] and pf.Graph().path((0, 0), (1, 1)).status == "start_blocked"


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_from_networkx(kind):
    rng, source = np.random.default_rng(1), kind()
    source.add_weighted_edges_from((f"n{a}", f"n{b}", c) for a, b, c in rng.integers(0, 30, (90, 3)).tolist())
    graph, costs = pf.Graph.from_networkx(source), nx.single_source_dijkstra_path_length(source, "n3")
    assert graph.nodes == list(source) and graph.reachable_nodes("n3", None) == costs
    source = kind([("a", "b")])
    nx.set_node_attributes(source, {"a": (0, 0), "b": (3, 4)}, "pos")
    assert pf.Graph.from_networkx(source).node_path("a", "b").cost == 5


def test_the_heuristic_follows_the_cheapest_edge_both_ways():
    graph = lattice(30)
    usual = graph.node_path(435, 449).expanded
    graph.add_edge(434, 448, 0.01)
    assert graph.node_path(435, 449).cost == pytest.approx(2.01)
    graph.remove_edge(434, 448)
    assert graph.node_path(435, 449).expanded == usual < 20


def test_max_nodes():
    graph = lattice(30)
    assert graph.node_path(0, 899, max_nodes=5).status == "limit"
    path = graph.node_path(0, 899, max_nodes=50, partial=True)
    assert path.partial and path.expanded == 50 and path.cost == len(path) - 1 > 0


def test_a_path_between_points():
    graph = village()
    path = graph.path((2, -1), (12, 5))
    assert (list(path), path.cost) == ([(2, -1), (2, 0), (10, 0), (10, 5), (12, 5)], 16)
    assert graph.path((2, 0), (7, 0)) == [(2, 0), (7, 0)] and graph.path((2, 0), (2, 0)) == [(2, 0)]
    assert graph.path((2, -1), (12, 5), snap=1.5).status == "goal_blocked"
    assert graph.paths((2, -1), [(12, 5)] * 3) == [path] * 3
    graph.set_edge_blocked("well", "mill")
    assert graph.path((2, 0), (10, 5)).status == "goal_blocked"
    assert graph.path((2, 0), (10, 5), partial=True) == [(2, 0), (10, 0)]
    assert graph.path((10, 3), (0, 0)) == [(10, 3), (10, 0), (0, 0)]
    assert graph.path((10, 3), (0, 20)).status == "unreachable"


def test_a_field_is_of_the_graph_as_it_was():
    graph = village()
    field = graph.distance_field({"inn": 0, "farm": 1}, max_cost=12)
    graph.prepare()
    assert not field.stale
    graph.remove_node("inn")
    graph.add_node("ruin", (0, 0))
    assert field.stale and field.next_node("well") == "inn" and field.next_node("inn") is None
    assert field.distances.tolist() == [0, 10, inf, 1] and field.path("well").points == [(10, 0), (0, 0)]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda graph: graph.add_node("inn"),
        lambda graph: graph.add_node([], (0, 0)),
        lambda graph: graph.add_node("x", (nan, 0)),
        lambda graph: graph.add_edge("inn", "mil"),
        lambda graph: graph.add_edge("inn", "inn"),
        lambda graph: graph.add_edge("inn", "mill", -1),
        lambda graph: graph.remove_edge("inn", "mill"),
        lambda graph: graph.set_edge_cost("inn", "well", nan),
        lambda graph: graph.set_cost("inn", None),
        lambda graph: graph.node_path("inn", 7),
        lambda graph: graph.node_path("inn", "mill", extra={"well": -1}),
        lambda graph: graph.node_path("inn", "mill", extra="well"),
        lambda graph: graph.node_paths(["inn"], ["inn", "mill"]),
        lambda graph: graph.start_search("inn", "nowhere"),
        lambda graph: graph.prepare(progress=3),
        lambda graph: graph.__init__(),
        lambda _: pf.Graph([(0, 0)], [(0, 1)]),
        lambda _: pf.Graph([(0, 0), (1, 1)], [(0.5, 1)]),
        lambda _: pf.Graph(2, [(0, 1)], [1, 2]),
        lambda _: pf.Graph(2, [(0, 1)], nan),
        lambda _: pf.Graph(None, [(0, 2**40)]),
        lambda _: pf.Graph.from_networkx({}),
        lambda _: pf.Graph.__new__(pf.Graph).node_path(0, 1),
        lambda _: pf.NodeField(),
        lambda _: pf.NodeSearch(),
    ],
)
def test_misuse_changes_nothing(misuse):
    graph = village()
    before = pickle.dumps(graph)
    with pytest.raises(pf.PathfindError):
        misuse(graph)
    assert pickle.dumps(graph) == before


def test_a_damaged_save_is_refused():
    graph = village()
    maker, arguments, state = graph.__reduce__()
    for change in ({"number_count": 2}, {"nodes": ["inn"] * 4}, {"edges": state["points"]}):
        with pytest.raises(pf.InvalidValueError, match="damaged"):
            maker(*arguments).__setstate__(state | change)


def test_prepare_reports_progress_and_allows_edits():
    graph, seen = lattice(12), []
    graph.prepare(progress=lambda share: (seen.append(share), graph.add_edge(0, 143, 30 - len(seen))))
    assert seen == sorted(seen) and seen[-1] == 1
    assert graph.node_path(1, 143).cost == min(21, 31 - len(seen))


def test_threads_search_while_one_edits():
    graph = lattice(20)
    graph.prepare()

    def edit():
        for i in range(300):
            graph.add_node(("spur", i), (-1, i))
            graph.add_edge(("spur", i), i)
            graph.remove_node(("spur", i))

    with ThreadPoolExecutor(3) as pool:
        edits = pool.submit(edit)
        batches = [
            pool.submit(graph.paths, (0, 0), [(19, 19)] * 300),
            pool.submit(graph.node_paths, 0, [399] * 300),
        ]
        assert {path.cost for batch in batches for path in batch.result()} == {38}
        edits.result()


def test_a_graph_whose_nodes_refer_to_it_is_freed():
    class Town:
        pass

    graph, town = pf.Graph(), Town()
    graph.add_node(town)
    town.graph, gone = graph, weakref.ref(graph)
    del graph, town
    gc.collect()
    assert gone() is None


def test_drawing():
    pytest.importorskip("PIL")
    graph = village()
    plain = pf.Picture(graph).pixels
    for thing in (graph.node_path("inn", "farm"), graph.distance_field("inn")):
        assert (pf.Picture(graph, thing).pixels != plain).any() and pf.Picture(thing).pixels.std() > 0
    graph.set_edge_blocked("inn", "well", two_way=False)
    graph.add_node("nowhere")
    assert (pf.Picture(graph).pixels != plain).any()
