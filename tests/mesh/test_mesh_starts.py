"""Starts that are off a mesh."""

import numpy as np
import pytest

import pathfind as pf


@pytest.mark.parametrize("radius", [0, 4])
@pytest.mark.parametrize("options", [{"snap": 0}, {"snap": 2.5}, {"snap": 100}])
def test_a_start_in_a_wall_moves_as_on_the_grid(radius, options):
    cells = np.ones((60, 60))
    cells[10:50, 10:50] = 0
    grid = pf.Grid(cells, cell_size=10, origin=(-3, 7))
    mesh, goal = pf.NavMesh(grid), (50, 50)
    starts = np.random.default_rng(0).uniform(-150, 750, (300, 2))
    starts = [each for each in starts if not mesh.contains(each)]
    for start, path in zip(starts, mesh.paths(starts, goal, radius=radius, **options), strict=True):
        expected = grid.path(start, goal, radius=radius, **options)
        assert path == mesh.path(start, goal, radius=radius, **options) and path.status == expected.status
        assert not path or path[0] == pytest.approx(expected[0], abs=1e-4)


def test_among_polygons_snap_is_in_world_units():
    mesh = pf.NavMesh.from_polygons((0, 0, 600, 800), [(100, 100, 400, 400)])
    assert mesh.path((179, 300), (5, 5))[0] == (100, 300)
    for start in (181, 300), (-81, 300):
        assert mesh.path(start, (5, 5), partial=True, snap=80).status == "start_blocked"
        assert mesh.path(start, (5, 5)) == mesh.path(start, (5, 5), snap=82) and not mesh.path(
            start, (5, 5), snap=80.5
        )
    with pytest.raises(pf.InvalidValueError, match="snap"):
        mesh.path((5, 5), (5, 5), snap=-1)


@pytest.mark.parametrize("of_cells", [False, True])
def test_a_cramped_start_stays_on_its_side_of_a_wall(of_cells):
    """It is in a slot one wide, behind a thin wall. The slot opens at y = 30."""
    cells = np.ones((40, 40))
    cells[:30, 1] = 0
    mesh = (
        pf.NavMesh(pf.Grid(cells)) if of_cells else pf.NavMesh.from_polygons((0, 0, 40, 40), [(1, 0, 1, 30)])
    )
    assert mesh.path((0.5, 5), (20, 5), radius=0.6).status == "start_blocked"
    for start, snap in ((0.5, 27), None), ((0.5, 5), 1e15):
        first = mesh.path(start, (20, 5), radius=0.6, snap=snap)[0]
        assert first[1] > 30 and mesh.line_of_sight(start, first) and mesh.contains(first, radius=0.6)


@pytest.mark.parametrize("radius", [0, 0.45])
@pytest.mark.parametrize("in_atlas", [False, True])
def test_an_agent_leaves_an_obstacle_of_any_depth(radius, in_atlas):
    mesh, other = (pf.NavMesh.from_polygons((0, 0, 100, 100)) for _ in range(2))
    atlas = pf.Atlas({"here": mesh, "there": other})
    atlas.add_link(("here", (5, 5)), ("there", (5, 5)))
    world = pf.World(atlas if in_atlas else mesh)
    agent = world.add_agent(("here", (45, 50)) if in_atlas else (45, 50), speed=50, radius=radius)
    mesh.add_obstacle((10, 10, 80, 80))
    order = agent.navigate_to(("there", (9, 9)) if in_atlas else (9, 9))
    for _ in range(50):
        world.tick(0.1)
    assert order.done and agent.position == (9, 9)
    assert atlas.path(("here", (45, 50)), ("there", (9, 9)))


def test_an_atlas_link_that_ends_in_an_obstacle_is_out_of_use():
    mesh, other = (pf.NavMesh.from_polygons((0, 0, 100, 100)) for _ in range(2))
    atlas = pf.Atlas({"here": mesh, "there": other})
    atlas.add_link(("here", (5, 5)), ("there", (5, 5)))
    other.add_obstacle((4, 4, 2, 2))
    assert atlas.path(("here", (50, 50)), ("there", (50, 50))).status == "unreachable"
