"""Navmeshes that change: obstacles, links, areas and many radii, each beside the same mesh without them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import pathfind as pf

from .harness import DATA, Row, details, open_cells, summary, timed

Builder = Callable[[], pf.NavMesh]


def levels() -> Iterator[tuple[str, Builder]]:
    for name in ("pol01_smoothed", "2p04_smoothed"):
        text = (DATA / "polygons" / f"{name}.txt").read_text().split("[BORDER]")[1]
        rings = [np.array(ring.split(), float).reshape(-1, 2) for ring in text.split("[OBSTACLE]")]
        yield name, lambda rings=rings: pf.NavMesh.from_polygons(rings[0], rings[1:])
    rng = np.random.default_rng(0)
    boxes = np.column_stack([rng.uniform(0, 500, (3000, 2)), rng.uniform(1, 6, (3000, 2))]).tolist()
    yield "3,000 boxes", lambda: pf.NavMesh.from_polygons((0, 0, 500, 500), boxes)


def places(mesh: pf.NavMesh, rng: np.random.Generator, count: int, radius: float = 0) -> list:
    corners = np.concatenate(mesh.polygons)
    points = rng.uniform(corners.min(axis=0), corners.max(axis=0), (10 * count, 2)).tolist()
    return [tuple(each) for each in points if mesh.contains(each, radius=radius)][:count]


def level_rows(build: Builder) -> Iterator[Row]:
    rng, mesh = np.random.default_rng(1), build()
    size = float(np.ptp(np.concatenate(mesh.polygons), axis=0).max())
    ends = list(zip(places(mesh, rng, 200), places(mesh, rng, 200), strict=True))

    def query_time(**options: float) -> float:
        return timed(lambda: [mesh.path(*each, **options) for each in ends], len(ends))

    built, plain = timed(build), query_time()
    radius = size / 700
    first = timed(lambda: mesh.path(*ends[0], radius=radius))
    yield Row("first query with a radius", first, "a build", built, 1)
    yield Row("later queries with it", query_time(radius=radius), "no radius", plain)

    crate = mesh.add_obstacle(pf.Circle(ends[0][0], 1))
    crate.shape = (0, 0, size / 100, size / 100)
    mesh.path(*ends[0])
    moves = list(zip(places(mesh, rng, 200), ends, strict=True))
    moving = timed(lambda: [(crate.move_to(to), mesh.path(*each)) for to, each in moves], len(moves))
    yield Row("move an obstacle, and query", moving, "a build", built, 100)
    yield Row("query with an obstacle", query_time(), "none", plain, detail=True)
    crate.remove()

    links = [mesh.add_link(*places(mesh, rng, 2)) for _ in range(100)]
    yield Row("query with 100 teleports", query_time(), "none", plain, 1 / 3)
    for link in links:
        link.remove()
    near = [
        (at, mesh.nearest_point(np.add(at, rng.uniform(-1, 1, 2) * size / 25)))
        for at in places(mesh, rng, 100)
    ]
    links = [mesh.add_link(a, b, cost=float(np.hypot(*np.subtract(a, b)))) for a, b in near]
    yield Row("query with 100 leaps", query_time(), "none", plain, 1 / 3, detail=True)
    for link in links:
        link.remove()

    for label, costs in (("dear", [2, 3, 5]), ("dear and cheap", [0.5, 2, 3, 5])):
        areas = [
            mesh.add_area((*at, *rng.uniform(0.02, 0.08, 2) * size), rng.choice(costs))
            for at in places(mesh, rng, 20)
        ]
        mesh.path(*ends[0])
        yield Row(f"query with 20 {label} areas", query_time(), "none", plain, 1 / 3)
        for area in areas:
            area.remove()


def tick_times(mesh: pf.NavMesh, radii: np.ndarray, edit: Callable[[int], object] | None) -> list[float]:
    """100 agents, of whom two get a new order in each tick: while their layers are being built, and after."""
    rng = np.random.default_rng(2)
    world, spots = pf.World(mesh), places(mesh, rng, 400, radii.max())
    agents = [world.add_agent(at, speed=10, radius=radius) for at, radius in zip(spots, radii, strict=False)]

    def play(ticks: range) -> None:
        for tick in ticks:
            for i in (2 * tick, 2 * tick + 1):
                agents[i % len(agents)].navigate_to(spots[rng.integers(len(spots))])
            if edit:
                edit(tick)
            world.tick(1 / 60)

    return [timed(partial(play, ticks), len(ticks)) for ticks in (range(400), range(400, 600))]


def radii_rows(name: str, mesh: pf.NavMesh, edit: Callable[[int], object]) -> Iterator[Row]:
    for label, each in (("no edits", None), ("an edit a tick", edit)):
        (many_first, many), (one_first, one) = (
            tick_times(mesh, radii, each) for radii in (np.linspace(0.2, 0.8, 100), np.full(100, 0.5))
        )
        yield Row(f"{name}: tick with 100 radii, {label}", many, "one radius", one, 1 / 3)
        if each is None:
            yield Row(f"{name}: the first 400 of those ticks", many_first, "one radius", one_first)


def run(quick: bool) -> Iterator[Row]:
    grid = pf.Grid(open_cells("Aftershock"))
    cell = grid.cell_at(pf.NavMesh(grid).nearest_point((256, 256), radius=2))
    yield from details(
        radii_rows("Aftershock", pf.NavMesh(grid), lambda tick: grid.set_blocked(cell, tick % 2))
    )
    tables = []
    for name, build in levels():
        tables.append(list(level_rows(build)))
        yield from details(replace(row, work=f"{name}: {row.work}") for row in tables[-1])
        if not quick:
            mesh = build()
            crate = mesh.add_obstacle(pf.Circle(places(mesh, np.random.default_rng(3), 1)[0], 1))
            yield from details(
                radii_rows(name, mesh, lambda tick, crate=crate: crate.move_by((0.1 * (-1) ** tick, 0)))
            )
    for rows in zip(*tables, strict=True):
        yield replace(summary(rows[0].work, rows, rows[0].target), detail=rows[0].detail)
