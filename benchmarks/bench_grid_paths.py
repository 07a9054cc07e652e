"""`cell_path` beside the best of PyPI. Times include making the result an array.

No query is timed twice on one grid, so that neither caches nor branch predictors have met it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import mean
from time import perf_counter

import nano_astar
import numpy as np
import pyastar2d
import semita

import pathfind as pf

from .harness import (
    DATA,
    Query,
    Row,
    detail,
    details,
    flipped,
    open_cells,
    query_sets,
    summary,
    timed,
    timed_once,
)
from .maps import EIGHT_MAPS, SEEDS, dungeon, patches, random_queries, terrain

GAME_FOLDERS = ("dao", "bg", "sc1", "wc3", "street")
TARGETS = {"maze512-1-0": (10, 80)}  # without and with prepare()


def ours(grid: pf.Grid | pf.HexGrid, queries: list[Query], **options) -> tuple[float, np.ndarray]:
    """The mean time of a query, and each one's cost."""
    search = partial(grid.cell_path, **options) if options else grid.cell_path
    return timed_once(
        lambda a, b: (path := search(a, b), np.asarray(path)), queries, lambda both: both[0].cost
    )


def theirs(table: np.ndarray, queries: list[Query]) -> tuple[float, np.ndarray]:
    """semita pays the mean of a step's two cells, so its paths are priced again by the cell entered."""

    def price(path):
        if path is None:
            return np.inf
        return np.hypot(*np.diff(path.tiles, axis=0).T) @ table[tuple(path.tiles[1:].T)]

    return timed_once(lambda a, b: semita.cheapest_path(table, a, b), flipped(queries), price)


def compared(work: str, mine: tuple, peer: tuple, target: float | None = None, slack: float = 0) -> Row:
    """The row of two results for the same queries. Ours must find the same goals, by paths no dearer."""
    if np.any((np.isinf(mine[1]) != np.isinf(peer[1])) | (mine[1] > peer[1] * (1 + slack + 1e-9))):
        raise SystemExit(f"{work}: some path is worse than the peer's.")
    return Row(work, mine[0], "semita", peer[0], target)


def with_edits(grid: pf.Grid, queries: list[Query], edits: list[tuple]) -> float:
    """The mean time of a `set_blocked` and the query after it."""

    def work():
        for edit, (start, goal) in zip(edits, queries, strict=True):
            grid.set_blocked(*edit)
            np.asarray(grid.cell_path(start, goal))

    return timed(work, len(queries))


def toggling(grid: pf.Grid, queries: list[Query], door: tuple[int, int]) -> float:
    return with_edits(grid, queries, [(door, frame & 1) for frame in range(len(queries))])


def map_rows(name: str) -> dict[str, Row]:
    floor, (first, second, third, last) = open_cells(name), query_sets(name, 4)
    later, targets = second + third, TARGETS.get(name, (None, None))
    grid, prepared, peer = pf.Grid(floor), pf.Grid(floor), theirs(floor, later)
    walls = [(cell, True) for cell, _ in random_queries(floor, len(last))]
    preparing = timed(prepared.prepare)
    return {
        "first": compared(f"{name}, a new grid's first 100", ours(grid, first), theirs(floor, first)),
        "later": compared(name, ours(grid, later), peer, targets[0]),
        "edited": Row(f"{name}, edited", with_edits(grid, last, walls), "semita", theirs(floor, last)[0]),
        "prepare": Row(f"{name}, prepare()", preparing, "7,000 semita queries", 7000 * peer[0]),
        "prepared": compared(f"{name}, prepared", ours(prepared, later), peer, targets[1]),
    }


def real_maps(quick: bool) -> Iterator[Row]:
    files = [file for file in sorted(DATA.glob("movingai/*/*.map")) if not quick or file.stem in EIGHT_MAPS]
    rows = {file.stem: map_rows(file.stem) for file in files}
    games = [file.stem for file in files if file.parent.name in GAME_FOLDERS]
    for work, names, kind, target in (
        ("**the eight maps, a new grid's first 100 queries**", EIGHT_MAPS, "first", None),
        ("**the eight maps, the next 200**", EIGHT_MAPS, "later", 10),
        ("**the eight maps, prepared**", EIGHT_MAPS, "prepared", 32),
        ("the eight maps, prepare()", EIGHT_MAPS, "prepare", 1),
        (f"{len(games)} game and city maps", games, "later", 8),
        ("the same, with a random cell blocked before each query", games, "edited", 9),
    ):
        yield summary(work, (rows[name][kind] for name in names), target)
    slowest = min(EIGHT_MAPS, key=lambda name: rows[name]["later"].ratio)
    for name, kinds in rows.items():
        pair = kinds["later"], kinds["prepared"]
        yield from pair if name == slowest or name in TARGETS else details(pair)


def variations(name: str) -> Iterator[Row]:
    """One map under other rules. semita has no hexagons or links, so there it searches the plain map."""
    floor, (warming, queries) = open_cells(name), query_sets(name, 2)
    peer = theirs(floor, queries)[0]

    def warm(grid):
        ours(grid, warming)
        return ours(grid, queries)

    def linked(seed):
        grid = pf.Grid(floor)
        for start, end in random_queries(floor, 2000, seed=seed):
            grid.add_link(start, end)
        return grid

    yield Row(f"{name} as hexagons", warm(pf.HexGrid(floor))[0], "semita, on squares", peer, 3)
    yield Row(
        f"{name} with 2,000 links", mean(warm(linked(s))[0] for s in SEEDS), "semita, with none", peer, 1
    )
    tables = [patches(floor, seed) for seed in SEEDS]
    rows = [compared("patches", warm(pf.Grid(table)), theirs(table, queries)) for table in tables]
    yield summary(f"{name} in patches of cost 1 and 2", rows, 12)
    walls, mine = (~floor).view(np.uint8), warm(pf.Grid(floor, diagonal=False))
    peer = timed_once(
        lambda a, b: nano_astar.astar(walls, a, b, diagonal=False, heuristic="manhattan"),
        flipped(queries),
        lambda answer: answer[1],
    )
    row = compared(f"{name}, 4-connected", mine, peer, 4)
    yield replace(row, peer="nano-astar")


def terrain_rows(seed: int) -> list[Row]:
    costs = terrain(seed=seed)
    queries, others = random_queries(costs, 40, seed=seed), random_queries(costs, 40, seed=seed + 100)
    grid, prepared, peer, singles = pf.Grid(costs), pf.Grid(costs), theirs(costs, queries), costs.astype("f4")
    preparing = timed(prepared.prepare)
    return [
        compared("**terrain with costs 1 to 9**", ours(grid, queries), peer, 4),
        Row("terrain, prepare()", preparing, "7,000 semita queries", 7000 * peer[0]),
        compared("**terrain, prepared**", ours(prepared, queries), peer, 40),
        compared(
            "the same with slack=0.03", ours(prepared, others, slack=0.03), theirs(costs, others), 150, 0.03
        ),
        Row(
            "terrain, 4-connected",
            ours(pf.Grid(costs, diagonal=False), queries)[0],
            "pyastar2d",
            timed_once(lambda a, b: pyastar2d.astar_path(singles, a, b), flipped(queries), len)[0],
            2,
            detail=True,
        ),
    ]


def dungeon_rows(seed: int) -> list[Row]:
    small, halves = dungeon(seed=seed), dungeon(512, 512, seed)
    queries = random_queries(small, 2000, within=25, seed=seed)
    peer = theirs(small, queries)
    once = timed_once(lambda a, b: pf.astar(small, a, b), queries[:200])[0]
    halves[:, 255] = False
    ends = [(a, b) for a, b in random_queries(halves, 400, seed=seed) if (a[0] < 255) != (b[0] < 255)]
    failure = theirs(halves, ends)
    return [
        compared("**120x90 dungeon, goals under 25 away**", ours(pf.Grid(small), queries), peer, 3),
        Row("the same by pf.astar, which builds a grid", once, "semita", peer[0]),
        compared("**unreachable goal**", ours(pf.Grid(halves), ends), failure, 100),
        Row(
            "the same, with partial=True", ours(pf.Grid(halves), ends, partial=True)[0], "semita", failure[0]
        ),
        Row(
            "unreachable goal after each edit",
            toggling(pf.Grid(halves), ends, ends[0][0]),
            "semita",
            failure[0],
            detail=True,
        ),
    ]


def extremes() -> Iterator[Row]:
    field = np.ones((4096, 4096), bool)
    field[50::200, 50::200] = field[2000:2020, 2000] = False
    for work, table in (
        ("4096x4096 dungeon", dungeon(4096, 4096)),
        ("4096x4096 open ground", field),
        ("costs from 1e-3 to 1e6", 10 ** np.random.default_rng(0).uniform(-3, 6, (512, 512))),
    ):
        queries = random_queries(table, 20)
        row = compared(work, ours(pf.Grid(table), queries), theirs(table, queries))
        yield row if "dungeon" in work else detail(row)


def edits_and_rules() -> Iterator[Row]:
    floor = dungeon(1024, 1024)
    grid, sets = pf.Grid(floor), (random_queries(floor, 400, seed=seed) for seed in range(10))
    path = grid.cell_path(grid.nearest_free_cell((500, 500)), grid.nearest_free_cell((560, 500)))
    ours(grid, next(sets))
    door, plain = path[len(path) // 2], ours(grid, next(sets))[0]
    yield Row(
        "1024x1024: toggle a door, then search", toggling(grid, next(sets), door), "no edit", plain, 0.5
    )
    grid.set_blocked(door, False)
    units = dict.fromkeys((start for start, _ in next(sets)[:20]), np.inf)
    yield Row("with 20 units as `extra`", ours(grid, next(sets), extra=units)[0], "without", plain)
    yield Row("with a named heuristic", ours(grid, next(sets)[:40], heuristic="octile")[0], "without", plain)
    grid.fill((*door, 12, 12), 3)
    grid.set_passage(path[5], enter="W")
    grid.add_link(*next(sets)[0])
    yield Row("with mud, a one-way cell and a link", ours(grid, next(sets))[0], "without", plain)


def threads() -> Row:
    floor = dungeon(1024, 1024)
    starts, goals = zip(*random_queries(floor, 2000), strict=True)
    one, two = (
        timed(lambda n=n, grid=grid: grid.cell_paths(starts, goals, workers=n), 2000, 1, perf_counter)
        for n, grid in ((1, pf.Grid(floor)), (2, pf.Grid(floor)))
    )
    return Row("cell_paths on two threads (wall time)", two, "one thread", one, 1.8)


def run(quick: bool) -> Iterator[Row]:
    if DATA.is_dir():
        yield from real_maps(quick)
        yield from variations("Aftershock")
    for measure in (terrain_rows, dungeon_rows):
        for rows in zip(*map(measure, SEEDS[: 1 if quick else None]), strict=True):
            yield replace(summary(rows[0].work, rows, rows[0].target), detail=rows[0].detail)
    if not quick:
        yield from extremes()
    yield from details(edits_and_rules())
    yield threads()
