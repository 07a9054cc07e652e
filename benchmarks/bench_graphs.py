"""Graphs beside rustworkx, and atlases beside one big grid."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import rustworkx
from scipy.spatial import Delaunay

import pathfind as pf

from .harness import Row, details, open_cells, summary, timed, timed_once
from .maps import SEEDS

CHECKED = 20  # paths of each row, against the peer


def planar(count: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The points and edges of a Delaunay triangulation, with one point to each unit of area."""
    points = np.random.default_rng(seed).random((count, 2)) * count**0.5
    firsts, neighbors = Delaunay(points).vertex_neighbor_vertices
    edges = np.stack([np.repeat(np.arange(count), np.diff(firsts)), neighbors], axis=1)
    return points, edges[edges[:, 0] < edges[:, 1]]


def peer_times(points: np.ndarray, edges: np.ndarray, costs: np.ndarray, pairs: list) -> tuple[float, list]:
    """The faster of its A* and its Dijkstra; and the cost of the first few paths."""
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

    best = min(astar, dijkstra, key=lambda way: timed_once(way, pairs[:10], len)[0])
    least = [sum(peer.get_edge_data(*edge) for edge in pairwise(astar(*each))) for each in pairs[:CHECKED]]
    return timed_once(best, pairs, len)[0], least


def query_rows(spread: float, seed: int) -> list[Row]:
    """Each row has a graph of its own, so that none has met its queries."""
    rng, (points, edges) = np.random.default_rng(seed), planar(10_000, seed)
    costs = np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T) * rng.uniform(1, spread, len(edges))
    pairs, others = rng.integers(0, len(points), (2, 200, 2)).tolist()
    peer, least = peer_times(points, edges, costs, pairs)
    plain, prepared = (pf.Graph(points, edges, costs) for _ in range(2))
    preparing = timed(prepared.prepare)

    def row(work: str, graph: pf.Graph, target: float) -> Row:
        mine, found = timed_once(graph.node_path, pairs)
        if not np.allclose(found[:CHECKED], least):
            raise SystemExit(f"{work}: some path's cost differs from rustworkx's.")
        return Row(work, mine, "rustworkx", peer, target)

    rows = [
        row("node_path", plain, 10),
        Row("prepare()", preparing, "7,000 rustworkx queries", 7000 * peer),
        row("prepared", prepared, 100),
    ]
    prepared.set_edge_blocked(*edges[0].tolist())
    return [*rows, Row("prepared, then edited", timed_once(prepared.node_path, others)[0], "rustworkx", peer)]


def planar_rows(title: str, spread: float) -> Iterator[Row]:
    for rows in zip(*(query_rows(spread, seed) for seed in SEEDS), strict=True):
        bold = "**" if rows[0].target else ""
        yield summary(f"{bold}{title}: {rows[0].work}{bold}", rows, rows[0].target)


def growth_rows(count: int) -> Iterator[Row]:
    """Times for each 10,000 nodes, which stay level if the work grows in proportion."""
    (points, edges), share, title = planar(count), count // 10_000, f"{count:,} nodes, for each 10,000"
    pairs, others = np.random.default_rng(1).integers(0, count, (2, 50, 2)).tolist()
    yield Row(f"{title}: build", timed(lambda: pf.Graph(points, edges), share))
    graph = pf.Graph(points, edges)
    yield Row(f"{title}: node_path", timed_once(graph.node_path, pairs)[0] / share)
    yield Row(f"{title}: distance_field", timed(lambda: graph.distance_field(0), share))
    yield Row(f"{title}: prepare()", timed(graph.prepare, share))
    yield Row(f"{title}: prepared", timed_once(graph.node_path, others)[0] / share)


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
    ends = [pair for pair in ends if big.connected(*map(big.cell_at, pair))]
    places = [[((x // 64, y // 64), (x % 64, y % 64)) for x, y in pair] for pair in ends]
    yield Row(f"{title}: the first route", timed(lambda: atlas.path(*places[0])), detail=True)
    # Both sides learn the map as they go, so each half of the routes is timed on its own.
    for work, half in (
        ("one of the first routes", slice(1, len(ends) // 2)),
        ("a later one", slice(len(ends) // 2, None)),
    ):
        ours, peer = timed_once(atlas.path, places[half])[0], timed_once(big.path, ends[half])[0]
        yield Row(f"{title}: {work}", ours, "one big grid", peer, 0.5 if half.stop is None else None)


def run(quick: bool) -> Iterator[Row]:
    yield from planar_rows("planar graph of 10,000 nodes", 1)
    rows = planar_rows("the same, costs 1 to 3 times the length", 3)
    yield from details(replace(row, work=row.work.strip("*")) for row in rows)
    noise = np.random.default_rng(0).random((640, 640)) > 0.1
    city = np.tile(open_cells("Berlin_0_512"), (2, 2))[:640, :640]
    yield from atlas_rows("100 levels that touch, a city", city)
    yield from details(atlas_rows("100 levels that touch, a tenth walls", noise))
    yield from details(atlas_rows("100 levels that touch, empty", np.ones_like(noise)))
    yield from details(atlas_rows("100 linked levels, a tenth walls", noise, doors=True))
    yield from details(atlas_rows("100 linked levels, empty", np.ones_like(noise), doors=True))
    for count in [10_000] if quick else [10_000, 100_000, 1_000_000]:
        yield from details(growth_rows(count))
