"""Everything else that a grid does: building, edits, paths in world units, sight, fields and frames."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median
from time import perf_counter

import numpy as np
import semita
import tcod

import pathfind as pf

from .harness import DATA, Row, detail, details, flipped, open_cells, summary, timed
from .maps import SEEDS, dungeon, random_queries, terrain


def each(call: Callable, arguments: list[tuple], **options) -> float:
    """The mean time of a call whose answer is dropped at once. Each is made once."""

    def plain():
        for a, b in arguments:
            call(a, b)

    def with_options():
        for a, b in arguments:
            call(a, b, **options)

    return timed(with_options if options else plain, len(arguments))


def centers(queries: list) -> list:
    return [((ax + 0.5, ay + 0.5), (bx + 0.5, by + 0.5)) for (ax, ay), (bx, by) in queries]


def sight(name: str, floor: np.ndarray) -> Iterator[Row]:
    grid, rows, queries = pf.Grid(floor), floor.tolist(), random_queries(floor, 5000, within=20)

    def bresenham(a, b):
        (x, y), (end_x, end_y) = a, b
        dx, dy = abs(end_x - x), -abs(end_y - y)
        step_x, step_y, error = 1 if x < end_x else -1, 1 if y < end_y else -1, dx + dy
        while rows[y][x]:
            if x == end_x and y == end_y:
                return True
            twice = 2 * error
            if twice >= dy:
                error += dy
                x += step_x
            if twice <= dx:
                error += dx
                y += step_y
        return False

    def cropped_view(cell, radius):
        left, top = max(cell[0] - radius, 0), max(cell[1] - radius, 0)
        crop = floor[top : cell[1] + radius + 1, left : cell[0] + radius + 1]
        eye = cell[1] - top, cell[0] - left
        return tcod.map.compute_fov(crop, eye, radius, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST)

    lines, eyes = centers(queries), [(start, 20) for start, _ in queries]
    yield Row(
        f"**line_of_sight, {name}**",
        each(grid.line_of_sight, lines),
        "a Python loop",
        each(bresenham, queries),
        3,
    )
    yield Row(
        f"line_of_sight with a radius, {name}", each(grid.line_of_sight, lines, radius=0.4), detail=True
    )
    yield Row(f"raycast, {name}", each(grid.raycast, lines))
    starts, ends = np.array(lines).transpose(1, 0, 2)
    yield Row(
        f"lines_of_sight, {name}, each",
        timed(lambda: grid.lines_of_sight(starts, ends, workers=1), len(ends)),
        detail=True,
    )
    yield Row(
        f"**field_of_view, radius 20, {name}**",
        each(grid.field_of_view, eyes),
        "tcod, cropped",
        each(cropped_view, eyes),
        2,
    )


def field(name: str, costs: np.ndarray) -> Row:
    grid, goals = pf.Grid(costs), [start for start, _ in random_queries(costs, 20)]
    mine = timed(lambda: [grid.distance_field(goal).distances.size for goal in goals], 20)
    peer = timed(lambda: [semita.cheapest_paths_from(costs, goal[::-1]).costs.size for goal in goals], 20)
    # semita measures away from the goal, so it pays for a route's other end.
    away = semita.cheapest_paths_from(costs, goals[0][::-1]).costs
    if costs.dtype == bool and not np.allclose(grid.distance_field(goals[0]).distances, away):
        raise SystemExit(f"The distance field of {name} differs from semita's.")
    return Row(f"distance_field, {name}", mine, "semita", peer)


def travel(name: str, floor: np.ndarray) -> Iterator[Row]:
    grid = pf.Grid(floor)
    sets = ([ends for ends in random_queries(floor, 300, seed=s) if grid.connected(*ends)] for s in range(12))
    each(grid.cell_path, next(sets))
    for work, options in (
        ("", {}),
        (", radius 0.4", {"radius": 0.4}),
        (", radius 0.9, partial", {"radius": 0.9, "partial": True}),
    ):
        queries = next(sets)
        peer = each(lambda a, b: semita.cheapest_path(floor, a, b), flipped(queries))
        mine = each(grid.path, centers(queries), **options)
        yield Row(f"path{work}, {name}", mine, "semita's cell path", peer, detail=work != ", radius 0.4")
    for count in (5, 50):
        queries = next(sets)
        goals = [goal for _, goal in queries[:count]]
        seconds = each(grid.cell_path_to_nearest, [(start, goals) for start, _ in queries])
        yield Row(f"cell_path_to_nearest of {count}, {name}", seconds, detail=True)
    ranges = [(start, 8) for start, _ in next(sets)]
    yield Row(f"reachable_cells within 8, {name}", each(grid.reachable_cells, ranges), detail=True)
    yield Row(f"connected, {name}", each(grid.connected, random_queries(floor, 2000, seed=12)), detail=True)


def worst_tick(costs: np.ndarray, seed: int, shared_goal: bool) -> float:
    """Of a new world's first 120 ticks, with agents of three sizes, far goals and an edit now and then."""
    grid = pf.Grid(costs)
    queries, world, ticks = (
        centers(random_queries(costs, 1800 if shared_goal else 120, seed=seed)),
        pf.World(grid),
        [],
    )
    for i, (start, goal) in enumerate(queries):
        agent = world.add_agent(start, radius=(0.3, 0.8, 1.3)[i % 3], speed=5)
        agent.navigate_to(queries[0][1] if shared_goal else goal)
    for tick in range(120):
        if tick % 20 == 19:
            grid.set_blocked(grid.cell_at(queries[tick][0]))
        ticks.append(timed(lambda: world.tick(1 / 60)))
    return max(ticks)


def frames(seeds: tuple[int, ...]) -> Iterator[Row]:
    def halls(size, seed):
        return np.kron(dungeon(size // 4, size // 4, seed), np.ones((4, 4), bool))

    for work, make, shared_goal in (
        ("120 agents in halls", halls, False),
        ("120 agents on terrain", terrain, False),
        ("1,800 agents with one goal in halls", halls, True),
    ):
        large, small = (
            median(worst_tick(make(size, seed), seed, shared_goal) for seed in seeds) for size in (2048, 256)
        )
        yield Row(f"worst tick on 2048x2048, {work}", large, "on 256x256", small, 0.33)


def edits(size: int) -> Iterator[Row]:
    floor, name = dungeon(size, size), f"{size}x{size}"
    queries = random_queries(floor, 200, within=25)
    others = iter(random_queries(floor, 200, within=25, seed=1))
    yield Row(f"Grid(), {name}", timed(lambda: pf.Grid(floor), repeats=3))
    grid = pf.Grid(floor)
    yield Row(f"the first query, {name}", timed(lambda: grid.cell_path(*queries[0])), detail=True)
    toggles = [(start, blocked) for start, _ in queries for blocked in (True, False)]
    yield Row(f"set_blocked, {name}", each(grid.set_blocked, toggles))
    after = each(lambda a, b: (grid.set_blocked(a), grid.cell_path(*next(others))), queries)
    yield Row(f"set_blocked and a short search, {name}", after, detail=True)
    crate = grid.add_obstacle(pf.Circle((9, 9), 2))
    yield Row(f"moving an obstacle, {name}", each(lambda cell, _: crate.move_to(cell), queries))
    tiles = pf.TileMap(floor)
    views = [tiles.grid({0: 0, 1: cost}) for cost in (1, 2)]
    yield Row(f"TileMap.set with {len(views)} grids, {name}", each(tiles.set, toggles), detail=True)


def run(quick: bool) -> Iterator[Row]:
    maps = {"dungeon": dungeon(512, 512)}
    if DATA.is_dir():
        maps |= {name: open_cells(name) for name in ("brc202d", "Aftershock")}
    *others, last = maps.items()
    yield from sight(*last)
    for each_map in others:
        yield from details(replace(row, work=row.work.strip("*")) for row in sight(*each_map))
    fields = [field(name, costs) for name, costs in maps.items()]
    fields += [field(f"terrain {seed}", terrain(seed=seed)) for seed in SEEDS]
    slowest = min(fields, key=lambda row: row.ratio)
    yield summary("**distance fields**", fields, 5)
    yield replace(slowest, work=f"the slowest: {slowest.work}", target=6)
    yield from details(fields)
    yield from travel(*last)
    yield from edits(512)
    if not quick:
        yield from details(edits(4096))
    yield from frames(SEEDS[: 1 if quick else None])
    mine, base = (
        timed(
            lambda name=name: subprocess.run([sys.executable, "-c", f"import {name}"], check=True),
            1,
            5,
            perf_counter,
        )
        for name in ("pathfind", "numpy")
    )
    yield detail(Row("starting Python and importing pathfind", mine, "importing NumPy", base))
