"""What an agent does while it waits for a long search, and how it joins the route that comes."""

from math import dist

import numpy as np
import pytest

import pathfind as pf

DT = 1 / 30
START, GOAL = (22.5, 22.5), (22.5, 222.5)


def hills():
    """A road goes east, south and west again, round a ridge. Beside it the ground costs 3 to 5."""
    y, x = np.mgrid[:256, :256]
    costs = 4 + np.sin(x / 30) * np.cos(y / 40)
    costs[120:124, :200] = 0
    costs[20:24, 20:224] = costs[20:224, 220:224] = costs[220:224, 20:224] = 1
    return costs


def set_out(world, goal=GOAL, start=START, **settings):
    agent = world.add_agent(start, radius=0.4, speed=0, **settings)
    order = agent.navigate_to(goal)
    while not agent.path:
        world.tick(DT)
    agent.speed = 12
    return agent, order


def walk(world, agent, order):
    """Where it stood after each tick, and in how many ticks it waited for a search."""
    track, waits = [agent.position], 0
    while not order.done:
        world.tick(DT)
        track.append(agent.position)
        waits += world.stats["waiting"]
    assert order.result == "arrived"
    return np.array(track), waits


def off_road(costs, track):
    """The length that was walked on dear ground."""
    x, y = track[1:].astype(int).T
    return np.hypot(*np.diff(track, axis=0).T)[costs[y, x] > 1].sum()


@pytest.mark.parametrize("avoid", [False, True])
@pytest.mark.parametrize("wall", [(100, 218, 2, 8), (200, 18, 2, 8)], ids=["a later leg", "the present leg"])
def test_a_wall_far_ahead_does_not_send_it_off_its_road(wall, avoid):
    costs = hills()
    grid = pf.Grid(costs)
    world = pf.World(grid, node_budget=200)
    agent, order = set_out(world, avoid=avoid)
    grid.fill(wall, 0)
    track, waits = walk(world, agent, order)
    assert waits > 30
    assert off_road(costs, track[: waits + 60]) == 0
    assert off_road(costs, track) < 20


def test_it_neither_gives_up_nor_turns_back_after_a_long_wait_on_a_winding_route():
    costs = 1 + np.random.default_rng(0).random((200, 200)) / 100
    for turn, x in enumerate(range(4, 60, 4)):
        costs[:40, x] = 0
        costs[(0, 38)[turn % 2] : (2, 40)[turn % 2], x] = 1
    costs[40, :57] = 0
    grid = pf.Grid(costs)
    world = pf.World(grid, node_budget=20)
    agent, order = set_out(world, (30.5, 190.5), (1.5, 20.5))
    grid.fill((0, 170, 120, 1), 0)
    best = pf.World(grid, node_budget=None)
    least = len(walk(best, *set_out(best, (30.5, 190.5), (1.5, 20.5)))[0])
    track, waits = walk(world, agent, order)
    assert waits * DT > 15
    assert len(track) < 1.1 * least


def test_it_does_not_take_a_link_of_the_old_route_that_now_leads_nowhere():
    costs = hills()
    costs[:, 240] = 0
    grid = pf.Grid(costs)
    grid.add_link((40, 22), (250, 22), cost=1, two_way=False)
    grid.add_link((250, 60), (30, 222), cost=1, two_way=False)
    world = pf.World(grid, node_budget=100)
    agent, order = set_out(world)
    assert agent.path.jumps
    grid.fill((241, 40, 15, 1), 0)
    track, waits = walk(world, agent, order)
    assert waits > 60 and track[:, 0].max() < 240


@pytest.mark.parametrize("avoid", [False, True])
def test_one_who_set_off_across_country_joins_the_road_close_by(avoid):
    costs = hills()
    world = pf.World(pf.Grid(costs), node_budget=600)
    agent = world.add_agent(START, radius=0.4, speed=12, avoid=avoid)
    order = agent.navigate_to(GOAL)
    while not agent.path:
        world.tick(DT)
    astray = agent.position[1] - 24
    assert astray > 1
    assert off_road(costs, walk(world, agent, order)[0][:300]) < 1.5 * astray + 3


@pytest.mark.parametrize("avoid", [False, True])
def test_one_who_is_pushed_off_a_road_goes_back_to_it(avoid):
    costs = hills()
    world = pf.World(pf.Grid(costs))
    agent, order = set_out(world, avoid=avoid)
    for _ in range(60):
        world.tick(DT)
    agent.position = spot = (agent.position[0], 25.5)
    track, _ = walk(world, agent, order)
    assert off_road(costs, track[:300]) < 5
    assert dist(track[30], spot) > 10 and track[:30, 0].min() > spot[0] - 0.5
