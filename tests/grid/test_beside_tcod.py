"""Each row of the manual's table of tcod's equivalents, beside tcod."""

import pickle
from itertools import pairwise

import numpy as np
import pytest

import pathfind as pf

tcod = pytest.importorskip("tcod")
each_seed = pytest.mark.parametrize("seed", range(8))
FAR = np.iinfo(np.int32).max


def dungeon(seed):
    """Costs as `[x, y]`, its grid, and some open cells."""
    rng = np.random.default_rng(seed)
    cost = rng.integers(1, 4, (23, 17)) * (rng.random((23, 17)) > 0.2)
    cells = [tuple(cell) for cell in rng.permutation(np.argwhere(cost))[:8].tolist()]
    return cost, pf.Grid(cost, diagonal="always", diagonal_cost=1.5, axes="xy"), cells


def pathfinder(cost, root, diagonal=3):
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=2, diagonal=diagonal))
    finder.add_root(root)
    finder.resolve()
    return finder


def cost_of(grid, cells):
    return sum(grid.step_cost(a, b) for a, b in pairwise(cells))


@each_seed
def test_simple_graph_and_pathfinder(seed):
    cost, grid, (start, *goals) = dungeon(seed)
    finder = pathfinder(cost, start)
    for goal in goals:
        path = grid.cell_path(start, goal)
        assert 2 * path.cost == finder.distance[goal] if path else finder.distance[goal] == FAR
        assert not path or cost_of(grid, finder.path_to(goal).tolist()) == path.cost
    assert (cost == grid.costs.T).all()


@each_seed
def test_astar(seed):
    cost, _, (start, *goals) = dungeon(seed)
    cost = (cost > 0).astype(np.int8)
    grid = pf.Grid(cost, diagonal="always", diagonal_cost=1.41, axes="xy")
    for goal in goals:
        theirs, ours = tcod.path.AStar(cost).get_path(*start, *goal), grid.cell_path(start, goal)
        assert theirs[-1:] == list(ours[1:][-1:]) and start not in theirs
        assert not ours or ours.cost <= cost_of(grid, [start, *theirs]) + 1e-9


@each_seed
def test_an_added_cost_is_not_scaled_by_the_step(seed):
    cost, _, (start, *goals) = dungeon(seed)
    added = 10 * (np.random.default_rng(seed + 99).random(cost.shape) < 0.4) * (cost > 0)
    grid = pickle.loads(pickle.dumps(pf.Grid(cost, diagonal=False, axes="xy")))
    scaled = pf.Grid(cost + added, diagonal="always", diagonal_cost=1.5, axes="xy")
    straight, diagonal = pathfinder(cost + added, start, 0), pathfinder(cost + added, start)
    for goal in goals:
        if path := grid.cell_path(start, goal, extra=added):
            assert 2 * path.cost == straight.distance[goal]
            assert 2 * scaled.cell_path(start, goal).cost == diagonal.distance[goal]
    corner = pf.Grid([[1, 0], [0, 1]], diagonal="always", diagonal_cost=1.5)
    assert corner.cell_path((0, 0), (1, 1), extra={(1, 1): 10}).cost == 1.5 + 10
    assert pathfinder(np.array([[1, 0], [0, 11]]), (0, 0)).distance[1, 1] == 2 * 1.5 * 11


@each_seed
def test_dijkstra_and_hill_climbing(seed):
    cost, grid, (goal, *starts) = dungeon(seed)

    def dijkstra(cost):
        distances = tcod.path.maxarray(cost.shape, np.int32)
        distances[goal] = 0
        tcod.path.dijkstra2d(distances, cost, 2, 3, out=distances)
        return distances, np.where(distances == FAR, np.inf, distances / 2)

    outwards = grid.reachable_cells(goal, np.inf)
    assert all(outwards.get(cell, np.inf) == each for cell, each in np.ndenumerate(dijkstra(cost)[1]))
    even = (cost > 0).astype(np.int32)
    field = pf.Grid(even, diagonal="always", diagonal_cost=1.5, axes="xy").distance_field(goal)
    theirs, halved = dijkstra(even)
    assert (halved == field.distances.T).all()
    for start in starts:
        if path := field.path(start):
            climbed = tcod.path.hillclimb2d(theirs, start, True, True)
            assert (path[0], path[-1]) == (tuple(climbed[0]), tuple(climbed[-1]))


@each_seed
@pytest.mark.parametrize("radius", [0, 1, 5, 8])
def test_fields_of_view_with_a_transparency_array(seed, radius):
    cost, _, cells = dungeon(seed)
    transparent = np.random.default_rng(seed + 99).random(cost.shape) > 0.15
    grid = pf.Grid(cost, opaque=~transparent, axes="xy")
    for cell in cells:
        theirs = tcod.map.compute_fov(
            transparent, cell, radius, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        )
        assert (theirs == grid.field_of_view(cell, radius - 0.01 if radius else None).mask.T).all()


@each_seed
def test_line_of_sight_is_stricter_than_bresenham(seed):
    cost, grid, (start, *_) = dungeon(seed)
    clear = [
        end for end in np.argwhere(cost) if grid.line_of_sight(grid.cell_center(start), grid.cell_center(end))
    ]
    assert clear and all(cost[tuple(tcod.los.bresenham(start, end).T)].all() for end in clear)
    assert not pf.Grid([[1, 0], [0, 1]]).line_of_sight((0.5, 0.5), (1.5, 1.5))
    assert len(tcod.los.bresenham((0, 0), (1, 1))) == 2
