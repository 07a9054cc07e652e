"""Joint plans beside w9-pathfinding, and ticks of walkers who reserve cells."""

from collections.abc import Iterator
from time import thread_time

import numpy as np

import pathfind as pf

from .harness import DATA, Row, timed
from .maps import SEEDS

WAREHOUSE, RANDOM = "warehouse-20-40-10-2-2", "random-32-32-20"


def problem(name: str, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The open cells of a standard benchmark, and the starts and goals of its first units."""
    file = DATA / "mapf" / f"{name}.map"
    if not file.exists():
        raise SystemExit(f"This benchmark needs mapf/{name}.map. Set PATHFIND_DATA to its folder.")
    floor = np.array([list(row) for row in file.read_text().split()[7:]]) == "."
    lines = file.with_suffix(".scen").read_text().splitlines()[1 : count + 1]
    ends = np.array([line.split()[4:8] for line in lines], int)
    return floor, ends[:, :2], ends[:, 2:]


def joint_plan(name: str, count: int, effort: float) -> tuple[str, float]:
    floor, starts, goals = problem(name, count)
    grid, plans = pf.Grid(floor, diagonal="never"), []
    seconds = timed(lambda: plans.append(grid.plan_together(starts, goals, effort=effort)))
    ratio = sum(path.cost for path in plans[0]) / sum(path.cost for path in grid.cell_paths(starts, goals))
    return f"plan_together, {count:,} on {name}, effort {effort}: {ratio:.3f} of the lower bound", seconds


def w9_seconds(name: str, count: int) -> float:
    from w9_pathfinding.envs import Grid
    from w9_pathfinding.mapf import WHCAStar

    floor, *ends = problem(name, count)
    finder = WHCAStar(Grid(np.where(floor, 1.0, -1.0).tolist(), edge_collision=True))
    starts, goals = ([tuple(cell) for cell in each.tolist()] for each in ends)
    return timed(lambda: finder.mapf(starts, goals, max_length=1000))


def tick_times(side: int, count: int, within: int, ticks: int, seed: int) -> np.ndarray:
    """Walkers among scattered walls, who are each sent on as their moves end."""
    rng = np.random.default_rng(seed)
    floor = np.kron(rng.random((side // 4, side // 4)) > 0.15, np.ones((4, 4), bool))
    world, times = pf.World(pf.Grid(floor, diagonal="never")), []
    cells = rng.permutation(np.argwhere(floor)[:, ::-1])[:count].tolist()
    idle = [world.add_walker(cell, speed=4, reserve=True) for cell in cells]
    for _ in range(ticks):
        while idle:
            x, y = np.clip(idle[-1].cell + rng.integers(-within, within, 2), 0, side - 1).tolist()
            if floor[y, x]:
                idle.pop().walk_to((x, y))
        began = thread_time()
        world.tick(1 / 60)
        times.append(thread_time() - began)
        idle = [walker for walker in world.walkers if walker.state != "moving"]
    return np.array(times)


def run(quick: bool) -> Iterator[Row]:
    yield Row(*joint_plan(RANDOM, 400, 0))
    peer = () if quick else ("w9-pathfinding", w9_seconds(WAREHOUSE, 1000), 16)
    yield Row(*joint_plan(WAREHOUSE, 1000, 0), *peer)
    for name, count in () if quick else ((RANDOM, 100), (RANDOM, 400), (WAREHOUSE, 1000)):
        yield Row(*joint_plan(name, count, 20), detail=count < 1000)
    small, large = (
        np.array([tick_times(side, 2000, side, 120 if quick else 400, seed) for seed in SEEDS])
        for side in (256, 2048)
    )
    yield Row("tick of 2,000 reserving walkers on 2048x2048", large.mean(), "on 256x256", small.mean())
    worst = (np.median(times.max(axis=1)) for times in (large, small))
    yield Row("their worst tick", next(worst), "on 256x256", next(worst), 0.33)
