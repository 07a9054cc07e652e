"""A grid as agents see it: first legs, one-way edges and many links."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage

import pathfind as pf
from pathfind.agents.maps._grid_map import GridMap
from pathfind.agents.maps.query import Query


def query(start, goal, size, smooth=True):
    return Query(tuple(start), tuple(goal), 0.0, size, True, smooth, False, None)


@pytest.mark.parametrize("seed", range(12))
def test_a_first_leg_can_be_walked_there_and_back(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(1, 2 + seed % 3, (40, 40)) * (rng.random((40, 40)) > 0.03)
    grid = pf.Grid(costs, cell_size=3, diagonal=["never", "clear", "always"][seed // 4])
    for cell in rng.integers(40, size=(40, 2)):
        grid.set_passage(cell, enter=str(rng.choice(["N", "EW", "NES"])))
    grid.add_link((5, 5), (30, 30))
    view, legs = GridMap(grid), 0
    for start, goal in rng.uniform(0, 120, (60, 2, 2)):
        size, nodes = tuple(rng.choice([1.0, 3.0, 5.0], 2)), int(rng.choice([0, 40, 1000]))
        asked = query(start, goal, size, smooth=rng.random() < 0.5)
        leg, used = view.first_leg(asked, nodes)
        assert used <= 1.1 * nodes + 20
        assert (leg, used) == GridMap(grid).first_leg(asked, nodes)
        assert not leg or (leg[0], leg.jumps) == (asked.start, ())
        for a, b in pairwise(leg):
            assert grid.line_of_sight(a, b, size=size) and grid.line_of_sight(b, a, size=size)
            assert asked.smooth or np.abs(np.subtract(a, b)).max() <= 4.5
        legs += len(leg) > 1
    assert legs > 20


@pytest.mark.parametrize("blur", [0, 4, 15])
def test_first_legs_cost_little_more_than_the_best_way(blur):
    rng = np.random.default_rng(blur)
    noise = ndimage.gaussian_filter(rng.normal(size=(256, 256)), blur)
    grid = pf.Grid(np.clip(np.round(5 + 2 * noise / noise.std()), 1, 9))
    view, ratios = GridMap(grid), []
    for start, goal in rng.uniform(1, 255, (40, 2, 2)):
        at, paid, best = start, 0, grid.path(start, goal, radius=0.4).cost
        while paid < best / 5:
            leg, _ = view.first_leg(query(at, goal, (0.8, 0.8)), 1000)
            at, paid = leg[-1], paid + leg.cost
        ratios.append((paid + grid.path(at, goal, radius=0.4).cost) / best)
    assert np.mean(ratios) < 1.03


def test_there_is_no_first_leg_towards_a_goal_that_is_cut_off():
    view = GridMap(pf.Grid.from_text([".........#.."] * 3))
    for goal in ((11, 1), (9.5, 1)):
        assert not view.first_leg(query((1, 1), goal, (0.5, 0.5)), 1000)[0]


def test_a_big_accelerating_body_gets_past_a_one_way_cell():
    grid = pf.Grid.empty(5, 5, cell_size=32)
    grid.set_passage((2, 1), enter="E")
    world = pf.World(grid)
    agent = world.add_agent((112, 48), speed=100, radius=22, acceleration=400)
    agent.navigate_to((48, 16))
    for _ in range(600):
        world.tick(1 / 60)
    assert agent.position == pytest.approx((48, 22), abs=0.01)


@pytest.mark.parametrize("radius", [0.3, 0.7, 1, 1.3])
@pytest.mark.parametrize("way", [1, -1])
def test_a_body_slides_along_a_ledge_that_it_cannot_climb(radius, way):
    grid = pf.Grid.empty(20, 30)
    for y in range(30):
        grid.set_passage((10, y), enter="NSE" if way > 0 else "NSW")
    world = pf.World(grid)
    agent = world.add_agent((10.5 - 5 * way, 3), speed=9, radius=radius)
    agent.drive((4 * way, 3))
    for _ in range(30):
        world.tick(0.1)
    gap = np.ceil(2 * radius) / 2 - 0.5  # its centre stops half a cell past the middle of the last block
    assert agent.position == pytest.approx((10.5 - way * (0.5 + gap), 12), abs=1e-4)


def test_one_good_link_among_hundreds_is_taken():
    rng = np.random.default_rng(0)
    grid = pf.Grid.empty(200, 40)
    for x, y in rng.integers((199, 40), size=(600, 2)):
        grid.add_link((x, y), (x + 1, y), cost=2)
    grid.add_link((5, 38), (195, 2), cost=3)
    world = pf.World(grid)
    agent = world.add_agent((5.5, 1.5), speed=10, radius=0.3)
    agent.navigate_to((195.5, 38.5))
    for _ in range(90):
        world.tick(0.1)
    assert agent.position == pytest.approx((195.5, 38.5))
