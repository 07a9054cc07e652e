"""Levels and meshes as a game's editor sees them. It is checked as `game.py` is."""

from typing import assert_type

import pathfind as pf

Point = tuple[float, float]


def grids(level: pf.Level) -> None:
    grid = assert_type(level.grid(walls=["Walls", 3], diagonal="never"), pf.Grid)
    grid.path(level.object("hero").position, (8, 8))
    grid.cell_path((0, 0), (1, 1))
    level.grid(diagnal="never")  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    level.grid(diagonal="nevr")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]


def meshes(level: pf.Level) -> None:
    mesh = assert_type(pf.NavMesh(level.grid(walls="Walls")), pf.NavMesh)
    assert_type(mesh.path((0, 0), (8, 8))[0], Point)
    assert_type(level.mesh(walls="Walls").paths([(0, 0)], (8, 8))[0][-1], Point)
    assert_type(pf.funnel((0, 0), (8, 8), mesh.portals)[0], Point)
    pf.decompose_rects([[1]], axes="zx")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
