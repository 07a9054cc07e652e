"""Everything else that a grid does: building, edits, paths in world units, sight and fields."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np
import semita
import tcod

import pathfind as pf

from .harness import DATA, Row, open_cells, summary, timed
from .maps import dungeon, random_queries, terrain


def each(call: Callable, arguments: list[tuple], **options) -> float:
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
    grid, rows, queries = pf.Grid(floor), floor.tolist(), random_queries(floor, 2000, within=20)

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
    yield Row(f"line_of_sight with a radius, {name}", each(grid.line_of_sight, lines, radius=0.4))
    yield Row(f"raycast, {name}", each(grid.raycast, lines))
    starts, ends = np.array(lines * 20).transpose(1, 0, 2)
    yield Row(
        f"lines_of_sight, {name}, each",
        timed(lambda: grid.lines_of_sight(starts, ends, workers=1), len(ends)),
    )
    yield Row(
        f"**field_of_view, radius 20, {name}**",
        each(grid.field_of_view, eyes),
        "tcod, cropped",
        each(cropped_view, eyes),
        2,
    )


def field(name: str, costs: np.ndarray) -> Row:
    grid, goals = pf.Grid(costs), [start for start, _ in random_queries(costs, 5)]
    peer = timed(lambda: [semita.cheapest_paths_from(costs, goal[::-1]) for goal in goals], 5, 2)
    return Row(
        f"distance_field, {name}",
        timed(lambda: [grid.distance_field(goal).distances for goal in goals], 5),
        "semita",
        peer,
    )


def travel(name: str, floor: np.ndarray) -> Iterator[Row]:
    grid = pf.Grid(floor)
    queries = [query for query in random_queries(floor, 200) if grid.connected(*query)]
    peer = each(lambda a, b: semita.cheapest_path(floor, a[::-1], b[::-1]), queries)
    for work, options in (
        ("", {}),
        (", radius 0.4", {"radius": 0.4}),
        (", radius 0.9, partial", {"radius": 0.9, "partial": True}),
    ):
        yield Row(
            f"path{work}, {name}", each(grid.path, centers(queries), **options), "semita's cell path", peer
        )
    yield Row(f"cell_path, adjacent, {name}", each(grid.cell_path, queries, adjacent=True), "semita", peer)
    for count in (5, 50):
        goals = [goal for _, goal in queries[:count]]
        yield Row(
            f"cell_path_to_nearest of {count}, {name}",
            each(grid.cell_path_to_nearest, [(start, goals) for start, _ in queries]),
        )
    yield Row(
        f"reachable_cells within 8, {name}", each(grid.reachable_cells, [(start, 8) for start, _ in queries])
    )
    yield Row(f"connected, {name}", each(grid.connected, queries))


def edits(size: int) -> Iterator[Row]:
    floor, name = dungeon(size, size), f"{size}x{size}"
    queries = random_queries(floor, 200, within=25)
    yield Row(f"Grid(), {name}", timed(lambda: pf.Grid(floor)))
    grid = pf.Grid(floor)
    yield Row(f"the first query, {name}", timed(lambda: grid.cell_path(*queries[0]), repeats=1))
    toggles = [(start, blocked) for start, _ in queries for blocked in (True, False)]
    yield Row(f"set_blocked, {name}", each(grid.set_blocked, toggles))
    after = each(
        lambda cell, blocked: (grid.set_blocked(cell, blocked), grid.cell_path(*queries[0])), toggles
    )
    yield Row(f"set_blocked and a short search, {name}", after)
    crate = grid.add_obstacle(pf.Circle((9, 9), 2))
    yield Row(f"moving an obstacle, {name}", each(lambda cell, _: crate.move_to(cell), queries))
    tiles = pf.TileMap(floor)
    views = [tiles.grid({0: 0, 1: cost}) for cost in (1, 2)]
    yield Row(f"TileMap.set with {len(views)} grids, {name}", each(tiles.set, toggles))


def run(quick: bool) -> Iterator[Row]:
    maps = {"dungeon": dungeon(512, 512)}
    if DATA.is_dir():
        maps |= {name: open_cells(name) for name in ("brc202d", "Aftershock")}
    for name in ("dungeon", "Aftershock"):
        yield from sight(name, maps[name]) if name in maps else ()
    fields = [field(name, costs) for name, costs in (maps | {"terrain": terrain(seed=1)}).items()]
    yield from (*fields, summary("**distance fields**", fields, 5))
    yield from travel(*list(maps.items())[-1])
    for size in (64, 512) if quick else (64, 512, 4096):
        yield from edits(size)
    mine, base = (
        timed(
            lambda name=name: subprocess.run([sys.executable, "-c", f"import {name}"], check=True),
            1,
            5,
            perf_counter,
        )
        for name in ("pathfind", "numpy")
    )
    yield Row("starting Python and importing pathfind", mine, "importing NumPy", base)
