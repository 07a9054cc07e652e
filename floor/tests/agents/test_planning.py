"""The node budget, shared flow fields and the route cache."""

from math import dist

import pytest
from agents.scenes import cave, heard, in_wall, names, play

import pathfind as pf


def test_many_orders_share_the_budget_and_all_are_served():
    grid, places = cave(100, muddy=True)
    world = pf.World(grid, node_budget=5000)
    for start, goal in zip(places[:200], places[200:400], strict=True):
        world.add_agent(start, speed=500).navigate_to(goal)
    for _ in range(400):
        before = world.stats["nodes"]
        world.tick(1 / 60)
        assert world.stats["nodes"] - before <= 7500
    assert all(agent.state == "arrived" for agent in world.agents)


def test_a_long_search_does_not_hold_up_a_short_one():
    grid, places = cave(200, muddy=True)
    world = pf.World(grid, node_budget=600)
    far, near = (world.add_agent(min(places, key=sum), speed=0) for _ in range(2))
    far.navigate_to(max(places, key=sum))
    near.navigate_to(sorted(places, key=sum)[30])
    play(world, 3 / 30)
    assert near.path and not far.path
    play(world, 10)
    assert far.path == grid.path(far.position, far.target)


def test_a_search_finishes_though_the_map_changes_in_every_tick():
    grid, places = cave(200, muddy=True)
    world = pf.World(grid, node_budget=600)
    agent = world.add_agent(min(places, key=sum), speed=0)
    agent.navigate_to(max(places, key=sum))
    play(world, 4, each=lambda: grid.set_cost((199, 0), 1 + world.time))
    assert agent.path.found


def test_repeated_routes_come_from_the_cache_until_the_map_changes():
    grid = pf.Grid.from_text("..#..\n..#..\n.....")
    world = pf.World(grid)

    def spawn():
        agent = world.add_agent((0.5, 0.5), speed=100)
        agent.navigate_to((4.5, 0.5))
        world.tick(1)
        return agent.state

    assert [spawn() for _ in range(5)] == ["arrived"] * 5
    assert (world.stats["searches"], world.stats["cache_hits"]) == (1, 4)
    grid.set_blocked((2, 2))
    assert spawn() == "blocked"


@pytest.mark.parametrize("muddy", [False, True])
@pytest.mark.parametrize("radius", [0, 0.5, 0.9])
def test_a_shared_field_leads_by_nearly_the_cheapest_way(radius, muddy):
    grid, places = cave(60, muddy=muddy)
    goal = next(p for p in places if grid.path(p, places[0], radius=radius)[:1] == [p] or radius > 0.5)
    world = pf.World(grid)
    best = {place: grid.path(place, goal, radius=radius) for place in places[:100]}
    for place in best:
        world.add_agent(place, speed=10, radius=radius).navigate_to(goal)
    walked = dict.fromkeys(world.agents, 0.0)
    for _ in range(300):
        world.tick(0.05)
        for agent in world.agents:
            walked[agent] += dist(agent.velocity, (0, 0)) * 0.05
            assert agent.velocity == (0, 0) or not in_wall(grid, agent.position, radius)
    assert [agent.state == "arrived" for agent in world.agents] == [path.found for path in best.values()]
    assert sum(walked.values()) < 1.08 * sum(path.length for path in best.values() if path)
    assert world.stats["fields"] == 1
    assert world.stats["searches"] <= 10 + sum(not path for path in best.values())


def test_a_field_follows_its_target_and_the_maps_edits():
    grid, places = cave(60)
    world = pf.World(grid, node_budget=500)
    hero = world.add_agent(places[0], speed=6)
    hero.follow(places[1:3])
    for place in places[:60]:
        world.add_agent(place, speed=8, radius=0.3).chase(hero, stop_distance=1)
    for tick in range(600):
        cell = grid.cell_at(places[100 + tick // 2])
        if all(dist(agent.position, places[100 + tick // 2]) > 2 for agent in world.agents) or tick % 2:
            grid.set_blocked(cell, tick % 2 == 0)
        world.tick(0.05)
        assert not any(in_wall(grid, agent.position, agent.radius) for agent in world.agents[1::7])
    assert all(agent.state == "arrived" for agent in world.agents)
    assert world.stats["fields"] > 3


def test_a_field_leads_through_links_and_shows_the_whole_path():
    grid = pf.Grid.from_text("....#....\n....#....")
    grid.add_link((0, 0), (8, 0))
    world = pf.World(grid)
    events = [heard(world.add_agent((3.5, 1.5), speed=2)) for _ in range(20)]
    for agent in world.agents:
        agent.navigate_to((5.5, 1.5))
    play(world, 0.2)
    assert (world.agents[0].path[-1], len(world.agents[0].path.jumps)) == ((5.5, 1.5), 1)
    play(world, 5)
    assert all(names(each) == ["link", "arrive"] for each in events)
    assert (world.stats["fields"], world.stats["searches"]) == (1, 0)
