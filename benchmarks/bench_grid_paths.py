"""`cell_path` beside the best of PyPI. Times include making the result an array."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter

import nano_astar
import numpy as np
import pyastar2d
import semita

import pathfind as pf

from .harness import DATA, Query, Row, open_cells, scenario_queries, summary, timed
from .maps import EIGHT_MAPS, dungeon, random_queries, terrain

GAME_FOLDERS = ("dao", "bg", "sc1", "wc3", "street")


def ours(grid: pf.Grid, queries: list[Query], repeats: int = 3, **options) -> float:
    def plain():
        for start, goal in queries:
            np.asarray(grid.cell_path(start, goal))

    def with_options():
        for start, goal in queries:
            np.asarray(grid.cell_path(start, goal, **options))

    return timed(with_options if options else plain, len(queries), repeats)


def theirs(search, table: np.ndarray, queries: list[Query], repeats: int = 3, **options) -> float:
    flipped = [(start[::-1], goal[::-1]) for start, goal in queries]

    def work():
        for start, goal in flipped:
            search(table, start, goal, **options)

    return timed(work, len(queries), repeats)


def map_rows(name: str) -> tuple[Row, Row, Row, Row]:
    """No query is timed twice on one grid, so that neither caches nor branch predictors have met it."""
    floor = open_cells(name)
    sets = [scenario_queries(name, shift=shift) for shift in range(4)]
    peer = median(theirs(semita.cheapest_path, floor, queries, 1) for queries in sets[:3])
    grid, prepared = pf.Grid(floor), pf.Grid(floor)
    first, *later = (ours(grid, queries, 1) for queries in sets)
    preparing = timed(prepared.prepare, repeats=1)
    return (
        Row(name, median(later), "semita", peer, 1.3 if name in EIGHT_MAPS else None),
        Row(f"{name}, a new grid's first 100", first, "semita", peer),
        Row(f"{name}, prepared", median(ours(prepared, queries, 1) for queries in sets), "semita", peer),
        Row(f"{name}, prepare()", preparing),
    )


def real_maps(quick: bool) -> Iterator[Row]:
    files = sorted(DATA.glob("movingai/*/*.map"))
    others = [] if quick else [file for file in files if file.stem not in EIGHT_MAPS]
    rows = {}
    for name in (*EIGHT_MAPS, *(file.stem for file in others)):
        rows[name] = map_rows(name)
        yield from rows[name][::2]
    yield summary("**cell_path, the eight maps**", (rows[name][0] for name in EIGHT_MAPS), 10)
    yield summary("the eight maps, a new grid's first 100", (rows[name][1] for name in EIGHT_MAPS))
    yield summary("**cell_path, the eight maps, prepared**", (rows[name][2] for name in EIGHT_MAPS), 23)
    if others:
        games = [file.stem for file in others if file.parent.name in GAME_FOLDERS]
        yield summary("**cell_path, the other game and street maps**", (rows[name][0] for name in games), 8)
    yield Row(
        "prepare() on Aftershock",
        rows["Aftershock"][3].ours,
        "7,000 semita queries",
        7000 * rows["Aftershock"][0].theirs,
        1,
    )
    for name in ("brc202d", "Aftershock"):
        floor, queries = open_cells(name), scenario_queries(name)
        peer = theirs(
            nano_astar.astar, (~floor).view(np.uint8), queries, diagonal=False, heuristic="manhattan"
        )
        yield Row(
            f"{name}, 4-connected", ours(pf.Grid(floor, diagonal=False), queries), "nano-astar", peer, 4
        )


def weighted() -> Iterator[Row]:
    costs = terrain(seed=1)
    queries = random_queries(costs, 60)
    grid, peer = pf.Grid(costs), theirs(semita.cheapest_path, costs, queries, 2)
    yield Row("**terrain with costs 1 to 9**", ours(grid, queries), "semita", peer, 4)
    yield Row("terrain, prepare()", timed(grid.prepare, repeats=1))
    yield Row("**terrain, prepared**", ours(grid, queries), "semita", peer, 30)
    peer = theirs(pyastar2d.astar_path, costs.astype(np.float32), queries, 2)
    yield Row("terrain, 4-connected", ours(pf.Grid(costs, diagonal=False), queries), "pyastar2d", peer, 2)
    costs = 10 ** np.random.default_rng(0).uniform(-3, 6, (512, 512))
    peer = theirs(semita.cheapest_path, costs, queries[:10], 1)
    yield Row("costs from 1e-3 to 1e6", ours(pf.Grid(costs), queries[:10], 2), "semita", peer)
    hexes = dungeon(512, 512)
    yield Row("hexagons, 512x512 dungeon", ours(pf.HexGrid(hexes), random_queries(hexes, 100)))


def short_and_hopeless(quick: bool) -> Iterator[Row]:
    small = dungeon()
    queries = random_queries(small, 2000, within=25)
    peer, mine = theirs(semita.cheapest_path, small, queries), ours(pf.Grid(small), queries)
    yield Row("**120x90 dungeon, goals under 25 away**", mine, "semita", peer, 3)
    tiny = np.array([[1, 0, 1, 1, 1], [1, 1, 1, 0, 1]], bool)
    ends = [((0, 0), (4, 1))] * 1000
    yield Row("5x2 map", ours(pf.Grid(tiny), ends), "semita", theirs(semita.cheapest_path, tiny, ends))
    once = timed(lambda: [pf.astar(small, *query) for query in queries[:100]], 100)
    yield Row("pf.astar, 120x90 dungeon (builds a grid)", once, "semita", peer)
    if not quick:
        huge = np.zeros((4096, 4096), bool)
        huge[:90, :120], huge[100:, :] = small, dungeon(4096, 3996)
        grid = pf.Grid(huge)
        yield Row("the same short queries on 4096x4096", ours(grid, queries), "itself on 120x90", mine)
        far = [(a, b) for a, b in random_queries(huge, 20) if grid.connected(a, b)]
        yield Row(
            "4096x4096 dungeon, any two cells",
            ours(grid, far),
            "semita",
            theirs(semita.cheapest_path, huge, far, 1),
        )
        huge = np.ones((4096, 4096), bool)
        huge[50::200, 50::200] = huge[2000:2020, 2000] = False
        for work, ends in (
            ("round a wall", [((1995, 2010), (2005, 2010))] * 20),
            ("any two cells", random_queries(huge, 20)),
        ):
            yield Row(
                f"4096x4096 open ground, {work}",
                ours(pf.Grid(huge), ends, 1),
                "semita",
                theirs(semita.cheapest_path, huge, ends, 1),
            )
    halves = dungeon(512, 512)
    halves[:, 255] = False
    ends = [(a, b) for a, b in random_queries(halves, 400) if (a[0] < 255) != (b[0] < 255)]
    grid, peer = pf.Grid(halves), theirs(semita.cheapest_path, halves, ends)
    yield Row("**unreachable goal**", ours(grid, ends), "semita", peer, 100)
    yield Row("unreachable goal, partial", ours(grid, ends, partial=True), "semita's failure", peer)
    yield Row("unreachable goal after each edit", toggling(grid, ends, ends[0][0]), "semita", peer)


def toggling(grid: pf.Grid, queries: list[Query], door: tuple[int, int]) -> float:
    def work():
        for frame, (start, goal) in enumerate(queries):
            grid.set_blocked(door, frame & 1)
            np.asarray(grid.cell_path(start, goal))

    return timed(work, len(queries))


def edits_and_rules() -> Iterator[Row]:
    floor = dungeon(1024, 1024)
    grid, queries = pf.Grid(floor), random_queries(floor, 200)
    path = grid.cell_path(grid.nearest_free_cell((500, 500)), grid.nearest_free_cell((560, 500)))
    door, plain = path[len(path) // 2], ours(grid, queries)
    yield Row(
        "1024x1024: toggle a door, then search", toggling(grid, queries, door), "the search alone", plain, 0.5
    )
    grid.set_blocked(door, False)
    units = dict.fromkeys((start for start, _ in random_queries(floor, 20, seed=1)), np.inf)
    yield Row("with 20 units as `extra`", ours(grid, queries, extra=units), "without", plain)
    yield Row(
        "plain A* (a named heuristic)", ours(grid, queries[:40], 1, heuristic="octile"), "the default", plain
    )
    for work, edit in (
        ("with a patch of mud", lambda: grid.fill((*door, 12, 12), 3)),
        ("and a one-way cell", lambda: grid.set_passage(path[5], enter="W")),
        ("and a link", lambda: grid.add_link(queries[0][0], queries[1][0])),
    ):
        edit()
        yield Row(work, ours(grid, queries), "without", plain)
    grid = pf.Grid(floor)
    grid.set_blocked(door)
    grid.prepare()
    plain = ours(grid, queries)
    yield Row(
        "prepared: toggle a door, then search", toggling(grid, queries, door), "the search alone", plain
    )
    grid = pf.Grid(floor)
    starts, goals = zip(*random_queries(floor, 2000), strict=True)
    one, two = (
        timed(lambda n=n: grid.cell_paths(starts, goals, workers=n), 2000, clock=perf_counter) for n in (1, 2)
    )
    yield Row("**cell_paths on two threads** (wall time)", two, "one thread", one, 1.8)


def run(quick: bool) -> Iterator[Row]:
    if DATA.is_dir():
        yield from real_maps(quick)
    yield from weighted()
    yield from short_and_hopeless(quick)
    yield from edits_and_rules()
