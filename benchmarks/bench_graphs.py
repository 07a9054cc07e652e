"""Graphs beside rustworkx, and atlases beside one big grid."""

from collections.abc import Iterator
from math import dist

import numpy as np
import rustworkx
from scipy.spatial import Delaunay

import pathfind as pf

from .harness import Row, open_cells, timed


def planar(count: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The points and edges of a Delaunay triangulation, with one point to each unit of area."""
    points = np.random.default_rng(seed).random((count, 2)) * count**0.5
    firsts, neighbors = Delaunay(points).vertex_neighbor_vertices
    edges = np.stack([np.repeat(np.arange(count), np.diff(firsts)), neighbors], axis=1)
    return points, edges[edges[:, 0] < edges[:, 1]]


def peer_time(points: np.ndarray, edges: np.ndarray, costs: np.ndarray, pairs: list) -> float:
    """The faster of its A* and its Dijkstra."""
    peer = rustworkx.PyGraph()
    peer.add_nodes_from(list(map(tuple, points.tolist())))
    peer.add_edges_from([(a, b, cost) for (a, b), cost in zip(edges.tolist(), costs.tolist(), strict=True)])

    def astar(start: int, goal: int) -> object:
        at = peer[goal]
        return rustworkx.graph_astar_shortest_path(
            peer, start, at.__eq__, float, lambda point: dist(point, at)
        )

    def dijkstra(start: int, goal: int) -> object:
        return rustworkx.graph_dijkstra_shortest_paths(peer, start, goal, float)

    best = min(astar, dijkstra, key=lambda way: timed(lambda: [way(*each) for each in pairs[:10]], repeats=1))
    return timed(lambda: [best(*each) for each in pairs], len(pairs), repeats=2)


def query_time(graph: pf.Graph, pairs: list) -> float:
    return timed(lambda: [graph.node_path(start, goal) for start, goal in pairs], len(pairs))


def query_rows(title: str, spread: float) -> Iterator[Row]:
    rng, (points, edges) = np.random.default_rng(1), planar(10_000)
    costs = np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T) * rng.uniform(1, spread, len(edges))
    pairs = rng.integers(0, len(points), (300, 2)).tolist()
    graph, peer = pf.Graph(points, edges, costs), peer_time(points, edges, costs, pairs)
    bold = "**" if spread == 1 else ""
    yield Row(f"{bold}{title}: node_path{bold}", query_time(graph, pairs), "rustworkx", peer, 10)
    yield Row(f"{title}: prepare()", timed(graph.prepare, repeats=1))
    yield Row(f"{bold}{title}: prepared{bold}", query_time(graph, pairs), "rustworkx", peer, 100)
    ends = (points[pairs] + 0.1).tolist()
    yield Row(f"{title}: path, prepared", timed(lambda: [graph.path(*each) for each in ends], len(ends)))
    graph.set_edge_blocked(*edges[0].tolist())
    yield Row(f"{title}: prepared, then edited", query_time(graph, pairs), "rustworkx", peer)
    yield Row(f"{title}: distance_field", timed(lambda: graph.distance_field(0)))


def growth_rows(count: int) -> Iterator[Row]:
    """Times for each 10,000 nodes, which stay level if the work grows in proportion."""
    (points, edges), share, title = planar(count), count // 10_000, f"{count:,} nodes, for each 10,000"
    pairs = np.random.default_rng(1).integers(0, count, (50, 2)).tolist()
    yield Row(f"{title}: build", timed(lambda: pf.Graph(points, edges), share, repeats=1))
    graph = pf.Graph(points, edges)
    yield Row(f"{title}: node_path", query_time(graph, pairs) / share)
    yield Row(f"{title}: prepare()", timed(graph.prepare, share, repeats=1))
    yield Row(f"{title}: prepared", query_time(graph, pairs) / share)


def atlas_rows(title: str, cells: np.ndarray, doors: bool = False) -> Iterator[Row]:
    """100 levels of 64x64, which touch, or are walled and linked at a door in each side."""
    atlas, cells = pf.Atlas(), cells.copy()
    if doors:
        for lines in (cells, cells.T):
            lines[::64] = lines[63::64] = False
        for lines in (cells, cells.T):
            for row in (0, 1, 62, 63):
                lines[row::64, 32::64] = True
    for y, x in np.ndindex(10, 10):
        level = pf.Grid(cells[64 * y : 64 * y + 64, 64 * x : 64 * x + 64])
        atlas.add_map((x, y), level, at=None if doors else (64 * x, 64 * y))
        if doors and x:
            atlas.add_link(((x - 1, y), (63.5, 32.5)), ((x, y), (0.5, 32.5)))
        if doors and y:
            atlas.add_link(((x, y - 1), (32.5, 63.5)), ((x, y), (32.5, 0.5)))
    big, rng = pf.Grid(cells), np.random.default_rng(2)
    ends = (rng.choice(np.argwhere(cells)[:, ::-1], (300, 2)) + 0.5).tolist()
    ends = [pair for pair in ends if big.path(*pair)]
    places = [[((x // 64, y // 64), (x % 64, y % 64)) for x, y in pair] for pair in ends]
    peer = timed(lambda: [big.path(*each) for each in ends], len(ends))
    yield Row(f"{title}: the first route", timed(lambda: atlas.path(*places[0]), repeats=1))
    ours = timed(lambda: [atlas.path(*each) for each in places], len(places))
    yield Row(f"{title}: a route", ours, "one big grid", peer, 0.5)


def run(quick: bool) -> Iterator[Row]:
    yield from query_rows("planar graph of 10,000 nodes", 1)
    yield from query_rows("the same, costs 1 to 3 times the length", 3)
    noise = np.random.default_rng(0).random((640, 640)) > 0.1
    yield from atlas_rows("100 levels that touch, a tenth walls", noise)
    yield from atlas_rows(
        "100 levels that touch, a city", np.tile(open_cells("Berlin_0_512"), (2, 2))[:640, :640]
    )
    yield from atlas_rows("100 linked levels, a tenth walls", noise, doors=True)
    yield from atlas_rows("100 linked levels, empty", np.ones_like(noise), doors=True)
    for count in [10_000] if quick else [10_000, 100_000, 1_000_000]:
        yield from growth_rows(count)
