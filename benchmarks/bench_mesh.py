"""Navmesh queries, builds and edits, beside semita's grid query on the same maps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import semita

import pathfind as pf

from .harness import DATA, Row, detail, details, flipped, open_cells, query_sets, summary, timed, timed_once

NINE_MAPS = (
    *("brc202d", "AR0011SR", "Aftershock", "den520d", "Berlin_0_512"),
    *("32room_000", "maze512-8-0", "8room_000", "random512-10-0"),
)
TARGETS = {"**exact**": 2.6, "exact=False": 2.4, "**exact, prepared**": 16, "build": 1, "prepare()": 1}


def centers(queries: list) -> list:
    return (np.array(queries) + 0.5).tolist()


def edit_time(grid: pf.Grid, mesh: pf.NavMesh, ends: list) -> float:
    """A cell is blocked or opened again, at an earlier query's goal, and then comes a query."""

    def work() -> None:
        for i, (start, goal) in enumerate(ends):
            grid.set_blocked(grid.cell_at(ends[i // 2 * 2 - 1][1]), not i % 2)
            mesh.path(start, goal)

    return timed(work, len(ends))


def measure(name: str) -> tuple[list[Row], dict[str, float]]:
    """A map's rows, each with its own queries; and by how much two other paths exceed the shortest."""
    cells, sets = open_cells(name), iter(query_sets(name, 6))
    grid = pf.Grid(cells)
    mesh = pf.NavMesh(grid)

    def row(work: str, **options: object) -> Row:
        queries = next(sets)
        peer, theirs = timed_once(lambda a, b: semita.cheapest_path(cells, a, b), flipped(queries))
        search = partial(mesh.path, **options)
        search((0, 0), (1, 1))  # each radius has a mesh of its own to build
        mine, costs = timed_once(search, centers(queries))
        if not options and np.any(costs > theirs * (1 + 1e-6)):
            raise SystemExit(f"{name}: a shortest path is longer than semita's path of cells.")
        return Row(work, mine, "semita", peer)

    build = timed(lambda: mesh.path((0, 0), (1, 1)))
    rows = [row("**exact**"), row("exact=False", exact=False), row("exact, radius 0.4", radius=0.4)]
    ends, peer = centers(next(sets)), rows[0].theirs
    rows += [
        Row("build", build, "100 semita queries", 100 * peer),
        Row("edit and query", edit_time(grid, mesh, ends), "a full build", build),
        Row("prepare()", timed(mesh.prepare), "7,000 semita queries", 7000 * peer),
        row("**exact, prepared**"),
    ]
    shortest, unprepared = sum(mesh.path(*each).length for each in ends), pf.NavMesh(grid)
    excess = {
        "exact=False": sum(unprepared.path(*each, exact=False).length for each in ends) / shortest - 1,
        "Grid.path": sum(grid.path(*each).length for each in ends) / shortest - 1,
    }
    grid.set_blocked(grid.cell_at(ends[0][0]))
    return [*rows, row("exact, prepared, then edited")], excess


def large_edit_row(name: str) -> Row:
    """The same edits and queries on a map, and on 64 copies of it side by side."""
    cells, times = open_cells(name), []
    first, *ends = centers(query_sets(name, 1)[0])
    for copies in (8, 1):
        grid = pf.Grid(np.tile(cells, (copies, copies)))
        mesh = pf.NavMesh(grid)
        mesh.path(*first)
        times.append(edit_time(grid, mesh, ends))
    return Row(f"{name}, 8x8 copies: edit and query", times[0], "one copy", times[1])


def city_row() -> Row:
    """Open cities, where each end sees many corners."""
    rows = []
    for name in ("Berlin_0_512", "Boston_0_1024"):
        cells, queries = open_cells(name), query_sets(name, 1, 200)[0]
        mesh = pf.NavMesh(pf.Grid(cells))
        mesh.prepare()
        mine = timed_once(mesh.path, centers(queries))[0]
        peer = timed_once(partial(semita.cheapest_path, cells), flipped(queries))[0]
        rows.append(Row(name, mine, "semita", peer))
    return summary("Berlin and Boston: exact, prepared", rows, 25)


def polygon_rows() -> Iterator[Row]:
    scene = DATA / "polygons" / "scene_mp_2p_01.mesh"
    lines = scene.read_text().splitlines()
    count = int(lines[2].split()[0])
    points, faces = np.loadtxt(lines[3 : 3 + count]), np.loadtxt(lines[3 + count :], dtype=int)
    triangles = points[faces[faces[:, 0] == 1, 2:5] - 1]
    ends = np.loadtxt(f"{scene}.scen", skiprows=1, usecols=range(4, 8))[::5].reshape(-1, 2, 2).tolist()
    yield Row(
        "Iron Harvest's polygons: from_convex", timed(lambda: pf.NavMesh.from_convex(triangles)), detail=True
    )
    mesh = pf.NavMesh.from_convex(triangles)
    yield Row("Iron Harvest's polygons: exact", timed_once(mesh.path, ends[::2])[0])
    yield Row("Iron Harvest's polygons: prepare()", timed(mesh.prepare), detail=True)
    yield Row("Iron Harvest's polygons: exact, prepared", timed_once(mesh.path, ends[1::2])[0])


def run(quick: bool) -> Iterator[Row]:
    names = NINE_MAPS[: 3 if quick else None]
    tables, excesses = zip(*map(measure, names), strict=True)
    for rows in zip(*tables, strict=True):
        work = rows[0].work
        title = f"mesh, {len(names)} maps: {work.strip('*')}"
        yield summary(f"**{title}**" if "*" in work else title, rows, TARGETS.get(work))
        named = [
            replace(row, work=f"{name}: {work.strip('*')}") for name, row in zip(names, rows, strict=True)
        ]
        named.sort(key=lambda row: row.ratio)
        shown = int("*" in work)
        yield from (replace(row, work=f"the slowest, {row.work}") for row in named[:shown])
        yield from details(named[shown:])
    for kind in excesses[0]:
        low, *_, high = sorted(excess[kind] for excess in excesses)
        yield Row(f"{kind} is from {low:.1%} to {high:.1%} longer than the shortest, by map", None)
    if not quick:
        yield city_row()
        yield detail(large_edit_row("Aftershock"))
        yield from polygon_rows()
