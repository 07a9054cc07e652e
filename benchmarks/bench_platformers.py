"""Navigation under gravity. It has no peer, so each row is set beside like work on the level's grid."""

import random
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

import pathfind as pf

from .harness import Row, detail, timed, timed_once

TILE = 32
BODY = {"size": (24, 30), "run_speed": 180, "jump_speed": 480, "gravity": 1200}


def level(width: int, height: int, cells_per_ledge: int) -> pf.Grid:
    """Ledges and pillars at random, above a floor."""
    rng, is_open = random.Random(width), np.ones((height, width), bool)
    for _ in range(width * height // cells_per_ledge):
        x, y = rng.randrange(width), rng.randrange(2, height)
        across, down = (1, rng.randint(2, 4)) if rng.random() < 0.15 else (rng.randint(2, 8), 1)
        is_open[y : y + down, x : x + across] = False
    is_open[-1] = False
    return pf.Grid(is_open, cell_size=TILE)


def places(nav: pf.Platformer, count: int) -> list[tuple[float, float]]:
    return [((a[0] + b[0]) / 2, a[1]) for a, b in random.Random(1).choices(nav.surfaces, k=count)]


def cell_of(point: tuple[float, float]) -> tuple[int, int]:
    return int(point[0] // TILE), int(point[1] // TILE)


def building(name: str, grid: pf.Grid, **options: bool | int) -> Row:
    goal = cell_of(places(pf.Platformer(grid, **BODY), 1)[0])
    ours = timed(lambda: pf.Platformer(grid, **BODY, **options), repeats=3)
    return Row(
        f"build {name}",
        ours,
        "50 distance fields",
        50 * timed(lambda: grid.distance_field(goal), repeats=3),
        1,
    )


def routes(name: str, nav: pf.Platformer) -> Row:
    ends, twin = places(nav, 3000), pf.Platformer(nav.grid, **BODY)
    pairs = [pair for pair in zip(ends[::2], ends[1::2], strict=True) if twin.path(*pair)]
    timed_once(nav.path, pairs[::2])  # the first routes measure landmarks
    pairs = pairs[1::2]
    ours = timed_once(nav.path, pairs)[0]
    theirs = timed_once(nav.grid.cell_path, [(cell_of(a), cell_of(b)) for a, b in pairs])[0]
    return Row(f"a route, {name}", ours, "3 cell paths", 3 * theirs, 1)


def editing(name: str, nav: pf.Platformer) -> Row:
    cells = [cell_of(each) for each in places(nav, 30)]
    here = places(nav, 31)[-1]

    def edit() -> None:
        for cell in cells:
            for cost in (0, 1):
                nav.grid.set_cost(cell, cost)
                nav.path(here, here)

    whole = timed(lambda: pf.Platformer(nav.grid, **BODY))
    return Row(f"edit a tile, {name}", timed(edit, 2 * len(cells)), "building anew", whole)


def chasing(nav: pf.Platformer | pf.Grid, starts: list, lair: tuple, ticks: int) -> float:
    world, hero = pf.World(nav), SimpleNamespace(position=lair[0])
    for start in starts:
        world.add_agent(start, speed=180, size=BODY["size"]).chase(hero)

    def play() -> None:
        for _ in range(ticks):
            share = abs(world.time % 2 - 1)
            hero.position = lair[0][0] + share * (lair[1][0] - lair[0][0]), lair[0][1]
            world.tick(1 / 60)

    return timed(play, ticks, 1)


def run(quick: bool) -> Iterator[Row]:
    for density, cells_per_ledge in (("sparse", 60), ("dense", 25)):
        name, grid = f"256x64, {density}", level(256, 64, cells_per_ledge)
        nav = pf.Platformer(grid, **BODY)
        rows = [
            building(name, grid),
            building(f"{name}, with variable_jump", grid, variable_jump=True),
            building(f"{name}, with an air jump", grid, air_jumps=1),
            routes(name, nav),
            editing(name, nav),
        ]
        lair = max(nav.surfaces[-len(nav.surfaces) // 4 :], key=lambda each: each[1][0] - each[0][0])
        starts = [each for each in places(nav, 3000) if nav.path(each, lair[0])][:1000]
        ours, theirs = (chasing(each, starts, lair, 120 if quick else 600) for each in (nav, grid))
        rows.append(
            Row(f"a tick of {len(starts):,} chasers, {name}", ours, "twice that on the grid", 2 * theirs, 1)
        )
        yield from rows if density == "dense" else map(detail, rows)
    if not quick:
        yield detail(building("1024x64, dense", level(1024, 64, 25)))
