"""What every benchmark shares: the clock, the maps and the result rows.

Each `bench_*.py` has `run(quick: bool) -> Iterator[Row]`, and `python -m benchmarks NAME` runs it.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean
from time import thread_time

import numpy as np

DATA = Path(os.environ.get("PATHFIND_DATA", Path(__file__).parents[2] / "shared" / "data"))
Query = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Row:
    """One measurement in seconds per operation, beside a peer's where there is one."""

    work: str
    ours: float | None  # None in a row that only states a fact
    peer: str = ""
    theirs: float | None = None
    target: float | None = None  # the least ratio that we aim for; printed only
    detail: bool = False  # printed, but left out of the manual

    @property
    def ratio(self) -> float | None:
        return None if self.theirs is None else self.theirs / self.ours


def summary(work: str, rows: Iterable[Row], target: float | None = None) -> Row:
    """The geometric mean of rows that share a peer."""
    rows = list(rows)
    ours, theirs = geometric_mean(r.ours for r in rows), geometric_mean(r.theirs for r in rows)
    return Row(work, ours, rows[0].peer, theirs, target)


def detail(row: Row) -> Row:
    return replace(row, detail=True)


def details(rows: Iterable[Row]) -> list[Row]:
    return [detail(row) for row in rows]


def timed(work: Callable[[], object], operations: int = 1, repeats: int = 1, clock=thread_time) -> float:
    """CPU seconds per operation. With `repeats` it is the best run, so never repeat a search."""
    best = float("inf")
    for _ in range(repeats):
        began = clock()
        work()
        best = min(best, clock() - began)
    return best / operations


def cost_of(path) -> float:
    """The cost of one of our paths or of semita's, or inf if there is none."""
    return np.inf if path is None else path.cost


def timed_once(search: Callable, queries: Sequence, price: Callable = cost_of) -> tuple[float, np.ndarray]:
    """The mean CPU seconds of a search over pairs of ends, each asked once; and the price of each answer.

    Answers are priced and dropped a few at a time. Keeping them all would time the growth of the heap.
    """
    seconds, prices = 0.0, []
    for first in range(0, len(queries), 10):
        group = queries[first : first + 10]
        began = thread_time()
        answers = [search(start, goal) for start, goal in group]
        seconds += thread_time() - began
        prices += map(price, answers)
        del answers
    return seconds / len(queries), np.array(prices)


def flipped(queries: Iterable[Query]) -> list[Query]:
    """As `(row, column)`, which is how the peers take cells."""
    return [(start[::-1], goal[::-1]) for start, goal in queries]


def map_file(name: str) -> Path:
    for file in DATA.glob(f"movingai/*/{name}.map"):
        return file
    raise SystemExit(f"This benchmark needs movingai/*/{name}.map. Set PATHFIND_DATA to its folder.")


def open_cells(name: str) -> np.ndarray:
    """A Moving AI map as a boolean array, true where walkable."""
    rows = map_file(name).read_text().split()[7:]
    return np.isin(np.array([list(row) for row in rows]), [".", "G"])


def scenario_queries(name: str, count: int = 100, shift: int = 0) -> list[Query]:
    """Evenly spread queries of a map's scenario file. Another `shift` gives other queries."""
    lines = Path(f"{map_file(name)}.scen").read_text().strip().splitlines()[1:]
    picked = [lines[(i * len(lines) // count + shift) % len(lines)].split()[4:8] for i in range(count)]
    return [((int(sx), int(sy)), (int(gx), int(gy))) for sx, sy, gx, gy in picked]


def query_sets(name: str, sets: int, count: int = 100) -> list[list[Query]]:
    """Sets of up to `count` of a map's scenario queries. Each spans all lengths, and no query is in two."""
    lines = Path(f"{map_file(name)}.scen").read_text().strip().splitlines()[1:]
    queries = scenario_queries(name, min(sets * count, len(lines) // sets * sets))
    return [queries[first::sets] for first in range(sets)]
