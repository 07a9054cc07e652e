"""Navmesh queries, builds and edits, beside semita's grid query on the same maps."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import numpy as np
import semita

import pathfind as pf

from .harness import DATA, Row, open_cells, scenario_queries, summary, timed

THREE_MAPS = ["brc202d", "AR0011SR", "Aftershock"]
OTHER_MAPS = ["den520d", "Berlin_0_512", "32room_000", "maze512-8-0", "8room_000", "random512-10-0"]
TARGETS = {"exact": 2.6, "exact=False": 2.4, "exact, prepared": 16}


def query_time(mesh: pf.NavMesh, ends: list, **options: object) -> float:
    return timed(lambda: [mesh.path(start, goal, **options) for start, goal in ends], len(ends))


def edit_time(grid: pf.Grid, mesh: pf.NavMesh, ends: list) -> float:
    """One cell changes, at each query's goal in turn, and then comes the next query."""

    def work() -> None:
        for blocked in (True, False):
            for i, (start, goal) in enumerate(ends):
                grid.set_blocked(grid.cell_at(ends[i - 1][1]), blocked)
                mesh.path(start, goal)

    return timed(work, 2 * len(ends))


def measure(name: str) -> dict[str, Row]:
    cells, queries = open_cells(name), scenario_queries(name)
    ends = [((sx + 0.5, sy + 0.5), (gx + 0.5, gy + 0.5)) for (sx, sy), (gx, gy) in queries]
    peer = timed(lambda: [semita.cheapest_path(cells, a[::-1], b[::-1]) for a, b in queries], len(queries))
    grid = pf.Grid(cells)
    mesh = pf.NavMesh(grid)
    excess = mean(
        mesh.path(*each, exact=False).length / max(mesh.path(*each).length, 1e-9) - 1 for each in ends
    )
    build = timed(lambda: pf.NavMesh(grid).path(*ends[0]))
    rows = {
        "exact": Row("exact", query_time(mesh, ends), "semita", peer),
        "exact=False": Row(
            f"exact=False, {excess:.1%} longer", query_time(mesh, ends, exact=False), "semita", peer
        ),
        "radius": Row("exact, radius 0.4", query_time(mesh, ends, radius=0.4), "semita", peer),
        "build": Row("build", build, "100 semita queries", 100 * peer, 1),
        "edit": Row("edit and query", edit_time(grid, mesh, ends), "a full build", build, 10),
        "prepare": Row("prepare()", timed(mesh.prepare, repeats=1), "7,000 semita queries", 7000 * peer, 1),
        "exact, prepared": Row("exact, prepared", query_time(mesh, ends), "semita", peer),
    }
    grid.set_blocked(grid.cell_at(ends[0][0]))
    rows["edited"] = Row("exact, prepared, then edited", query_time(mesh, ends), "semita", peer)
    return {kind: replace(row, work=f"{name}: {row.work}") for kind, row in rows.items()}


def large_edit_row(name: str) -> Row:
    """The same edits and queries on a map, and on 64 copies of it side by side."""
    cells, times = open_cells(name), []
    ends = (np.array(scenario_queries(name)) + 0.5).tolist()
    for copies in (8, 1):
        grid = pf.Grid(np.tile(cells, (copies, copies)))
        times.append(edit_time(grid, pf.NavMesh(grid), ends))
    return Row(f"{name}, 8x8 copies: edit and query", times[0], "one copy", times[1])


def polygon_rows() -> Iterator[Row]:
    scene = DATA / "polygons" / "scene_mp_2p_01.mesh"
    lines = scene.read_text().splitlines()
    count = int(lines[2].split()[0])
    points, faces = np.loadtxt(lines[3 : 3 + count]), np.loadtxt(lines[3 + count :], dtype=int)
    triangles = points[faces[faces[:, 0] == 1, 2:5] - 1]
    ends = np.loadtxt(f"{scene}.scen", skiprows=1, usecols=range(4, 8))[::10].reshape(-1, 2, 2).tolist()
    yield Row(f"{scene.stem}: from_convex", timed(lambda: pf.NavMesh.from_convex(triangles)))
    mesh = pf.NavMesh.from_convex(triangles)
    yield Row(f"{scene.stem}: exact", query_time(mesh, ends))
    yield Row(f"{scene.stem}: prepare()", timed(mesh.prepare, repeats=1))
    yield Row(f"{scene.stem}: exact, prepared", query_time(mesh, ends))


def run(quick: bool) -> Iterator[Row]:
    results = [measure(name) for name in THREE_MAPS]
    for rows in results:
        yield from rows.values()
    for kind, target in TARGETS.items():
        yield summary(f"**mesh.path, the three maps: {kind}**", (rows[kind] for rows in results), target)
    if not quick:
        for name in OTHER_MAPS:
            yield from (replace(row, target=None) for row in measure(name).values())
        yield large_edit_row("Aftershock")
        yield from polygon_rows()
