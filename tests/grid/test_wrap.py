"""A grid that wraps behaves as the middle one of many copies side by side."""

import pickle
import random
from itertools import pairwise, product
from math import inf

import networkx as nx
import numpy as np
import pytest

import pathfind as pf

W, H = 8, 6
KINDS = [(pf.Grid, {"diagonal": rule}) for rule in ("never", "clear", "one_side", "always")]
KINDS += [(pf.HexGrid, {"layout": layout}) for layout in ("odd-r", "even-r", "odd-q", "even-q")]
CELLS = list(product(range(W), range(H)))


class Copies:
    """Three copies on each axis that wraps."""

    def __init__(self, kind, options, costs, wrap):
        self.counts = 1 + 2 * ("x" in wrap), 1 + 2 * ("y" in wrap)
        self.grid = kind(np.tile(costs, self.counts[::-1]), **options)

    def images(self, cell):
        return [(cell[0] + W * i, cell[1] + H * j) for i, j in np.ndindex(self.counts)]

    def middle(self, cell):
        return cell[0] + W * (self.counts[0] // 2), cell[1] + H * (self.counts[1] // 2)

    def graph(self):
        graph = nx.DiGraph()
        graph.add_nodes_from(CELLS)
        for cell, dx, dy in product(CELLS, (-1, 0, 1), (-1, 0, 1)):
            x, y = self.middle(cell)
            if (cost := self.grid.step_cost((x, y), (x + dx, y + dy))) < inf:
                graph.add_edge(cell, ((x + dx) % W, (y + dy) % H), weight=cost)
        return graph


@pytest.mark.parametrize("wrap", ["x", "y", "xy"])
@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_queries_under_edits(kind, options, wrap):
    rng = random.Random(f"{options}{wrap}")
    costs = np.reshape(rng.choices([0, 1, 2], [3, 8, len(wrap) - 1], k=W * H), (H, W))
    grid, copies = kind(costs, wrap=wrap, **options), Copies(kind, options, costs, wrap)
    for turn in range(24):
        cell, cost = rng.choice(CELLS), rng.choice([0, 1, 1, 3])
        for each, place in [(grid, cell), *((copies.grid, image) for image in copies.images(cell))]:
            if turn % 6 == 5 and kind is pf.Grid:
                each.set_passage(place, enter="NE")
            else:
                each.set_cost(place, cost)
        if turn == 12:
            grid.prepare()
        if turn % 9 == 8:
            grid = pickle.loads(pickle.dumps(grid))
        graph, goal = copies.graph(), rng.choice(CELLS)
        start = rng.choice([each for each in CELLS if not grid.is_blocked(each)])
        truth, path = nx.single_source_dijkstra_path_length(graph, start), grid.cell_path(start, goal)
        assert path.cost == pytest.approx(truth.get(goal, inf)) and grid.connected(start, goal) == (
            goal in truth
        )
        assert all(graph.has_edge(a, b) for a, b in pairwise(path))
        assert grid.reachable_cells(start, None) == pytest.approx(truth) and grid.links == []
        assert grid.distance_field(goal).distance(start) == pytest.approx(path.cost)

        flat, center = copies.grid, copies.grid.cell_center
        gaps = {
            each: min(
                np.hypot(*np.subtract(center(image), center(copies.middle(goal))))
                for image in copies.images(each)
            )
            for each in truth
        }
        assert gaps[grid.cell_path(start, goal, partial=True)[-1]] == pytest.approx(min(gaps.values()))
        beside = [
            each
            for each in truth
            if any(
                len(flat.cell_path(image, copies.middle(goal), adjacent=True)) == 1
                for image in copies.images(each)
            )
        ]
        assert grid.cell_path(start, goal, adjacent=True).cost == pytest.approx(
            min(map(truth.get, beside), default=inf)
        )

        (x, y), radius = copies.middle(start), rng.choice([None, 2.5])
        near = [
            (a, b)
            for a, b in flat.field_of_view((x, y), radius)
            if ("x" not in wrap or abs(a - x) <= W // 2) and ("y" not in wrap or abs(b - y) <= H // 2)
        ]
        assert set(grid.field_of_view(start, radius)) == {(a % W, b % H) for a, b in near}


@pytest.mark.parametrize("wrap", ["x", "y", "xy"])
@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_guided_searches_agree_with_a_field(kind, options, wrap):
    rng = np.random.default_rng(len(wrap))
    odd = kind is pf.Grid
    costs = rng.random((30 + odd, 90 - odd)) > 0.04
    grid, cells = kind(costs, wrap=wrap, **options), np.argwhere(costs)[:, ::-1]
    for turn, count in enumerate([1, 1, 2, 3, 5, 9] * 2):
        if turn == 6:
            grid.add_link(*rng.choice(cells, 2), cost=2)
        goals = rng.choice(cells, count)
        field = grid.distance_field(goals)
        for start in rng.choice(cells, 10):
            assert grid.cell_path_to_nearest(start, goals).cost == pytest.approx(field.distance(start))


def test_a_search_heads_straight_for_the_seam():
    path = pf.Grid.empty(200, 200, wrap="xy").cell_path((30, 100), (170, 100))
    assert path.cost == 60 and path.expanded < 60


def test_links_and_obstacles_at_the_seam():
    grid = pf.Grid.empty(9, 3, wrap="x")
    grid.add_link((0, 1), (8, 1), cost=1)
    assert grid.links == [((0, 1), (8, 1), 1), ((8, 1), (0, 1), 1)]
    grid.remove_link((0, 1), (8, 1))
    path = grid.cell_path((0, 0), (7, 1))
    assert grid.links == [] and grid.can_step((0, 1), (8, 1)) and path.length == pytest.approx(1 + 2**0.5)
    field = grid.distance_field((8, 1))
    assert field.direction((0.5, 1.5)) == (-1, 0) and field.path((0, 1)).length == 1
    wall = grid.add_obstacle((8, 0, 1, 3))
    assert grid.cell_path((0, 1), (7, 1)).cost == 7
    wall.remove()
    assert grid.cell_path((0, 1), (7, 1)).cost == 2
    assert [len(each) for each in grid.plan_together([(0, 0)], [(7, 0)])] == [3]


def test_hexagons():
    grid = pf.HexGrid.empty(6, 4, wrap="xy")
    for cell in product(range(6), range(4)):
        assert (
            len(grid.neighbors(cell)) == 6
            and grid.distance((1, 0), cell) == grid.cell_path((1, 0), cell).cost
        )


@pytest.mark.parametrize("reserve", [False, True])
def test_a_walker_steps_over_the_seam(reserve):
    world = pf.World(pf.Grid.empty(9, 3, wrap="x"))
    walker, links, places = world.add_walker((1, 1), speed=1, reserve=reserve), [], []
    walker.on("link", links.append)
    walker.walk_to((7, 1))
    for _ in range(12):
        world.tick(0.25)
        places.append(walker.position[0] % 9)
    assert places == pytest.approx((1.25 - np.arange(12) / 4) % 9) and not links and walker.facing == (-1, 0)
    assert walker.step("E") and walker.step("E") and walker.cell == (0, 1)
    world.nav.set_blocked((8, 1))
    move = walker.walk_to((8, 1))
    world.tick(1)
    assert (move.result, walker.cell, walker.facing) == ("touched", (0, 1), (-1, 0))


@pytest.mark.parametrize("reserve", [False, True])
def test_a_walker_touches_another_over_the_seam(reserve):
    world = pf.World(pf.Grid.empty(12, 3, wrap="x"))
    hound, hare = (world.add_walker((x, 1), speed=4, reserve=reserve) for x in (2, 11))
    for target in [hare, hare.cell] if reserve else [hare]:
        move = hound.walk_to(target)
        world.tick(1)
        assert (move.result, hound.cell, hound.facing) == ("touched", (0, 1), (-1, 0))


def test_a_line_of_walkers_keeps_in_step_over_the_seam():
    world = pf.World(pf.Grid.empty(40, 1, wrap="x"))
    moves = [world.add_walker((x, 0), speed=4, reserve=True).walk_to((x - 30, 0)) for x in range(35, 40)]
    world.tick(10 / 4)
    assert [move.result for move in moves] == ["arrived"] * 5


@pytest.mark.parametrize("seed", range(8))
def test_walkers_play_a_joint_plan_over_the_seams(seed):
    grid, rng = pf.Grid.empty(W, H, diagonal="never", wrap="xy"), random.Random(seed)
    starts, goals, world = rng.sample(CELLS, 25), rng.sample(CELLS, 25), pf.World(grid)
    plan = grid.plan_together(starts, goals)
    for path in plan:
        world.add_walker(path[0], speed=1, reserve=True).follow(path)
    for time in range(1, max(map(len, plan))):
        world.tick(1)
        assert [each.cell for each in world.walkers] == [path[min(time, len(path) - 1)] for path in plan]


@pytest.mark.parametrize("effort", [0, 0.05])
@pytest.mark.parametrize(
    ("starts", "goals"),
    [
        ([(5, 1), (5, 2)], [(0, 2), (0, 1)]),
        ([(2, 0), (3, 3)], [(3, 3), (2, 0)]),
        ([(0, 0), (5, 0)], [(5, 3), (0, 3)]),
    ],
)
def test_no_two_cross_in_an_x_over_a_seam(starts, goals, effort):
    grid = pf.Grid.empty(6, 4, wrap="xy")
    assert max(map(len, grid.plan_together(starts, goals, effort=effort))) > 2
    world = pf.World(grid)
    for start, goal in zip(starts, goals, strict=True):
        world.add_walker(start, speed=1, reserve=True).walk_to(goal)
    for _ in range(40):
        world.tick(0.1)
        gap = np.subtract(*world.walker_positions) % (6, 4)
        assert np.hypot(*np.minimum(gap, (6, 4) - gap)) > 0.7
    assert [walker.cell for walker in world.walkers] == goals


@pytest.mark.parametrize(
    "misuse",
    [
        lambda grid: grid.path((1, 1), (2, 2)),
        lambda grid: grid.paths((1, 1), [(2, 2)]),
        lambda grid: grid.line_of_sight((1, 1), (2, 2)),
        lambda grid: grid.raycast((1, 1), (2, 2)),
        lambda grid: grid.visibility_polygon((1, 1)),
        lambda grid: grid.nearest_free_cell((1, 1)),
        lambda grid: grid.cell_path((1, 1), (2, 2), size=2),
        lambda grid: grid.cell_path((1, 1), (2, 2), step_cost=lambda a, b: 1),
        lambda grid: pf.NavMesh(grid, walls_only=True),
        lambda grid: pf.Atlas({"globe": grid}),
        lambda grid: pf.World(grid).add_agent((1, 1), speed=1),
        lambda grid: pf.World(grid).within((1, 1), 2),
        lambda grid: pf.World().add_agent((1, 1), speed=1).navigate_to((2, 2), nav=grid),
        lambda _: pf.HexGrid.empty(4, 4, wrap="x").line_of_sight((1, 1), (2, 2)),
        lambda _: pf.HexGrid.empty(4, 5, wrap="y"),
        lambda _: pf.Grid.empty(2, 5, wrap="x"),
        lambda _: pf.Grid.empty(5, 5, wrap=True),
    ],
)
def test_the_rest_refuses_by_name(misuse):
    with pytest.raises(pf.PathfindError, match="wrap"):
        misuse(pf.Grid.empty(5, 5, wrap="xy"))
