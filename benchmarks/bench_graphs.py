"""Graphs beside rustworkx, and atlases beside one big grid."""

import gc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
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


class Overworld:
    """A square window of levels of 64x64 that slides east, under 500 characters who keep travelling."""

    def __init__(self, cells: np.ndarray, count: int, walkers: bool) -> None:
        self.cells, self.count, self.walkers, self.rng = cells, count, walkers, np.random.default_rng(0)
        self.atlas, self.columns = pf.Atlas(), range(count)
        for x in self.columns:
            self.add_column(x, self.levels(x))
        self.world = pf.World(self.atlas)
        self.populate(self.columns)

    def levels(self, x: int) -> list[pf.Grid]:
        strip = self.cells[:, x % 10 * 64 :][:, :64]
        return [pf.Grid(strip[64 * y : 64 * y + 64]) for y in range(self.count)]

    def add_column(self, x: int, levels: list[pf.Grid]) -> None:
        for y, level in enumerate(levels):
            self.atlas.add_map((x, y), level, at=(64 * x, 64 * y))

    def place(self, columns: range) -> tuple:
        while True:
            name = int(self.rng.choice(columns)), int(self.rng.integers(self.count))
            if not self.atlas[name].is_blocked(cell := self.rng.integers(64, size=2)):
                return name, tuple(cell + (0 if self.walkers else 0.5))

    @property
    def members(self) -> tuple:
        return self.world.walkers if self.walkers else self.world.agents

    def populate(self, columns: range) -> None:
        add = self.world.add_walker if self.walkers else partial(self.world.add_agent, radius=0.4)
        for _ in range(500 - len(self.members)):
            add(self.place(columns), speed=4)

    def tick(self) -> float:
        for member in [each for each in self.members if each.state != "moving"][:25]:
            (member.walk_to if self.walkers else member.navigate_to)(self.place(self.columns))
        return timed(lambda: self.world.tick(1 / 60))

    def slide(self) -> float:
        """The worst of the frame in which a column goes and one comes, and of the half second after it."""
        gone, new = self.columns.start, self.columns.stop
        levels, self.columns = self.levels(new), range(gone + 1, new + 1)
        for member in [each for each in self.members if each.map[0] == gone]:
            self.world.remove(member)

        def frame() -> None:
            for y in range(self.count):
                self.atlas.remove_map((gone, y))
            self.add_column(new, levels)
            self.world.tick(1 / 60)

        first = timed(frame)
        self.populate(self.columns[-1:])
        return max(first, *(self.tick() for _ in range(30)))


def streaming_rows(cells: np.ndarray) -> Iterator[Row]:
    for count, walkers in product((3, 5, 10), (False, True)):
        game = Overworld(cells, count, walkers)
        gc.collect()  # or a tick would pay for freeing the last game
        for _ in range(60):
            game.tick()
        first, *later = (game.slide() for _ in range(13))
        title = f"{count}x{count} levels that slide, 500 {'walkers' if walkers else 'agents'}"
        yield Row(f"{title}: the worst frame of the first slide", first, detail=True)
        yield Row(f"{title}: the worst frame of later slides", max(later), detail=count != 10)


def run(quick: bool) -> Iterator[Row]:
    yield from planar_rows("planar graph of 10,000 nodes", 1)
    rows = planar_rows("the same, costs 1 to 3 times the length", 3)
    yield from details(replace(row, work=row.work.strip("*")) for row in rows)
    noise = np.random.default_rng(0).random((640, 640)) > 0.1
    city = np.tile(open_cells("Berlin_0_512"), (2, 2))[:640, :640]
    yield from atlas_rows("100 levels that touch, a city", city)
    yield from streaming_rows(city)
    yield from details(atlas_rows("100 levels that touch, a tenth walls", noise))
    yield from details(atlas_rows("100 levels that touch, empty", np.ones_like(noise)))
    yield from details(atlas_rows("100 linked levels, a tenth walls", noise, doors=True))
    yield from details(atlas_rows("100 linked levels, empty", np.ones_like(noise), doors=True))
    for count in [10_000] if quick else [10_000, 100_000, 1_000_000]:
        yield from details(growth_rows(count))
