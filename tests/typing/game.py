"""A game's code as its author's editor sees it. `mypy` and `pyright` check it; nothing runs it.

A line with ignore comments must be an error, since both report a comment that they do not need.
"""

from typing import assert_type

import pathfind as pf

Cell = tuple[int, int]
Point = tuple[float, float]


def paths(cells: pf.Path[Cell], points: pf.Path[Point]) -> None:
    assert_type(cells[0], Cell)
    assert_type(points[1:], list[Point])
    assert_type(points.status, pf.Status)
    for point in points:
        assert_type(point, Point)


def machines() -> None:
    chart = pf.Chart(pf.State("idle", duration=1, then="idle"))
    scheduler = pf.Scheduler()
    assert_type(scheduler.add(chart.start()), pf.Machine)
    assert_type(scheduler.add(pf.Stack()), pf.Stack)
    assert_type(chart.start().chart, pf.Chart)
    pf.State("idle", durration=1)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]


def misspelt_options(grid: pf.Grid, mesh: pf.NavMesh) -> None:
    grid.cell_path((0, 0), (1, 1), partial=True)
    grid.cell_path((0, 0), (1, 1), partal=True)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    mesh.path((0, 0), (1, 1), raduis=1)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]


def maps(level: pf.Level, mesh: pf.NavMesh) -> None:
    assert_type(level.grid(), pf.Grid)
    assert_type(level.grid().cell_path((0, 0), (1, 1))[0], Cell)
    assert_type(level.grid().path((0, 0), (1, 1))[0], Point)
    assert_type(pf.HexGrid.empty(2, 2, layout="odd-q"), pf.HexGrid)
    pf.Grid.empty(2, 2, diagonal="nevr")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    pf.Grid.from_text("..", cellsize=2)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    assert_type(mesh.path((0, 0), (1, 1))[0], Point)


def events(world: pf.World) -> None:
    def anyone(event: pf.Event) -> None:
        assert_type(event.agent, pf.Agent | pf.Walker)

    guard, hero = world.add_agent((0, 0), speed=1), world.add_walker((0, 0), speed=1)
    guard.on("arrive", anyone)
    guard.on("arrive", lambda event: assert_type(event.agent, pf.Agent))
    guard.chase(hero, on_arrive=lambda event: assert_type(event.agent, pf.Agent))
    hero.on("touch", lambda event: assert_type(event.agent, pf.Walker))
    assert_type(guard.path[0], Point)
    assert_type(hero.path[0], Cell)
    assert_type(guard.world, pf.World | None)
    guard.off("arived")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    guard.on("touch", anyone)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    guard.chase(hero, stop_distanse=1)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]


def own_attributes(sentry: pf.Agent) -> None:
    sentry.beat = [(16, 80), (272, 80)]
    sentry.follow(sentry.beat, loop=True)
