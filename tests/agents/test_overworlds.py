"""An overworld of screens that touch, with a cave behind a door."""

import pickle
from itertools import combinations
from math import dist

import numpy as np
import pytest

import pathfind as pf

DT = 1 / 30


def screen(width=16):
    return pf.Grid.empty(width, 11, cell_size=16)


def overworld(duration=0):
    atlas = pf.Atlas({"cave": screen()})
    for index, name in enumerate("abc"):
        atlas.add_map(name, screen(), at=(256 * index - 256, 100))
    atlas.add_link(("a", (40, 40)), ("cave", (24, 24)), duration=duration)
    return atlas, pf.World(atlas, seed=1)


def run(world, seconds):
    for _ in range(round(seconds / DT)):
        world.tick(DT)


def herd(world, places):
    return [world.add_agent(place, speed=60, radius=5, avoid=True) for place in places]


def astride(world):
    return herd(world, [("a", (x, 88)) for x in (250, 235, 220)] + [("b", (x, 88)) for x in (8, 23, 38)])


@pytest.mark.parametrize("name", ["c", "cave"])
@pytest.mark.parametrize("absence", [0, 1])
@pytest.mark.parametrize("width", [16, 20])
@pytest.mark.parametrize("walking", [False, True])
def test_walkers_move_to_the_grid_that_replaces_theirs(name, absence, width, walking):
    atlas, world = overworld()
    walkers = [world.add_walker((name, (x, 3)), speed=4, reserve=True) for x in (3, 4, 9)]
    for walker in walkers if walking else ():
        walker.walk_to((walker.cell[0] + 5, 3))
    run(world, 0.1)
    at = atlas.position(name)
    atlas.remove_map(name)
    run(world, absence)
    atlas.add_map(name, screen(width), at=at)
    atlas.add_link(("a", (40, 40)), (name, (24, 24)))
    run(world, 1)
    assert all(walker.grid is atlas[walker.map] for walker in walkers)
    for row, walker in enumerate(walkers):
        walker.walk_to(("b", (3, row)))
    run(world, 20)
    assert [(walker.map, walker.cell) for walker in walkers] == [("b", (3, row)) for row in range(3)]


def test_a_walker_stays_on_its_grid_if_the_new_one_lacks_its_cell():
    atlas, world = overworld()
    walker, old = world.add_walker(("cave", (9, 3)), speed=4), atlas["cave"]
    atlas.remove_map("cave")
    atlas.add_map("cave", screen(4))
    run(world, 0.1)
    assert walker.grid is old and walker.cell == (9, 3)


@pytest.mark.parametrize("width", [4, 16, 20])
def test_walkers_of_two_old_grids_do_not_clash_on_a_new_one(width):
    atlas, world = overworld()
    walkers = []
    for grid in (screen(4), screen(width)):
        walkers.append(world.add_walker(("cave", (2, 3)), speed=4, reserve=True))
        atlas.remove_map("cave")
        atlas.add_map("cave", grid)
        run(world, 0.1)
    assert walkers[0].grid is not walkers[1].grid


def test_the_walls_of_a_new_grid_count_at_once():
    atlas, world = overworld()
    walker, grid = world.add_walker(("c", (3, 3)), speed=4), screen()
    grid.set_blocked((4, 3))
    atlas.remove_map("c")
    atlas.add_map("c", grid, at=(256, 100))
    assert not walker.step("E") and walker.cell == (3, 3)


@pytest.mark.parametrize("formation", [None, "box"])
@pytest.mark.parametrize(("x", "name"), [(128, "a"), (384, "b")])
def test_a_herd_astride_a_border_has_one_goal_however_often_it_is_given(formation, x, name):
    world = overworld()[1]
    agents = astride(world)
    order = world.move_together(agents, (x, 88), formation)
    for _ in range(240):
        assert world.move_together(agents, (x, 88), formation) is order
        world.tick(DT)
    assert order.result == "arrived"
    assert all(agent.map == name and dist(agent.position, (128, 88)) < 30 for agent in agents)


def test_a_herd_has_one_goal_if_that_is_a_function():
    world = overworld()[1]
    agents = astride(world)
    order = world.move_together(agents, lambda: (128, 88))
    run(world, 8)
    assert order.result == "arrived" and {agent.map for agent in agents} == {"a"}


@pytest.mark.parametrize("trouble", [None, "save", "streaming"])
@pytest.mark.parametrize("to_agent", [False, True])
def test_a_formation_crosses_borders(trouble, to_agent):
    atlas, world = overworld()
    agents, offsets = astride(world), [(0, 20 * row - 50) for row in range(6)]
    goal = world.add_agent(("c", (100, 88)), speed=1) if to_agent else ("c", (100, 88))
    order = world.move_together(agents, goal, offsets)
    run(world, 2)
    if trouble == "save":
        world, agents, order = pickle.loads(pickle.dumps((world, agents, order)))
    elif trouble == "streaming":
        atlas.remove_map("a")
    run(world, 15)
    assert order.result == "arrived" and {agent.map for agent in agents} == {"c"}
    assert np.allclose([agent.position for agent in agents], np.add(offsets, (100, 88)), atol=5)


def test_a_formation_finds_other_places_when_its_own_are_built_on():
    atlas, world = overworld()
    agents = astride(world)
    order = world.move_together(agents, ("c", (104, 88)), [(0, 20 * row - 50) for row in range(6)])
    run(world, 1)
    atlas["c"].set_blocked((6, 2))
    run(world, 20)
    assert order.result == "arrived"
    assert all(agent.map == "c" and dist(agent.position, (104, 88)) < 70 for agent in agents)


def test_a_formation_whose_goal_is_removed_is_blocked():
    atlas, world = overworld()
    order = world.move_together(astride(world), ("c", (100, 88)), "box")
    run(world, 1)
    atlas.remove_map("c")
    run(world, 20)
    assert order.result == "blocked"


def test_through_a_link_a_formation_packs_round_its_goal():
    world = overworld()[1]
    agents = astride(world)
    order = world.move_together(agents, ("cave", (128, 88)), "line")
    run(world, 15)
    assert order.result == "arrived"
    assert all(agent.map == "cave" and dist(agent.position, (128, 88)) < 30 for agent in agents)
    assert world.move_together([], (1, 1), "line").result == "arrived"


@pytest.mark.parametrize("name", ["c", "cave"])
def test_what_becomes_of_orders_when_a_place_is_set(name):
    world = overworld()[1]
    agents = [world.add_agent(("a", (100, 88)), speed=60, radius=5) for _ in range(5)]
    drive = agents[0].drive((10, 0))
    others = [agents[1].wander(distance=30), agents[2].follow([(200, 88)])]
    others += [agents[3].flee((90, 88), distance=50), agents[4].chase(pf.Nearest())]
    run(world, 0.2)
    for agent in agents:
        agent.place = name, (60, 60)
    run(world, 1)
    assert not drive.done and agents[0].map == name and agents[0].position == pytest.approx((70, 60))
    assert [order.result for order in others] == ["stopped" if name == "cave" else None] * 4


@pytest.mark.parametrize("duration", [0, 0.3, 1])
def test_those_who_avoid_land_beside_whoever_stands_at_a_door(duration):
    world = overworld(duration)[1]
    hero = world.add_agent(("cave", (24, 24)), speed=80, radius=5, avoid=True, pushable=False)
    agents = herd(world, [("a", (70 + 16 * index, 60)) for index in range(6)])
    for agent in agents:
        agent.chase(hero, stop_distance=16)
    for _ in range(300):
        world.tick(DT)
        inside = [agent.position for agent in (hero, *agents) if agent.map == "cave"]
        assert all(dist(*pair) > 9 for pair in combinations(inside, 2))
    assert len(inside) == 7 and np.min(inside) >= 5 - 1e-6


def test_a_place_is_refused_clearly_where_a_point_is_wanted():
    agent, place = herd(overworld()[1], [("a", (240, 88))])[0], ("b", (100, 88))
    for order in (
        lambda: agent.wander(distance=20, around=place),
        lambda: agent.follow([place]),
        lambda: agent.chase(lambda: place),
    ):
        with pytest.raises(TypeError, match=r"must be a plain \(x, y\) point, not \('b'"):
            order()
