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


@pytest.mark.parametrize("name", ["c", "cave"])
@pytest.mark.parametrize("absence", [0, 1])
def test_walkers_go_to_the_nearest_free_cells_of_a_smaller_grid(name, absence):
    atlas, world = overworld()
    walkers = [world.add_walker((name, (x, 3)), speed=0, reserve=True) for x in (9, 12, 3, 1)]
    at, small = atlas.position(name), screen(4)
    small.set_blocked((3, 2))
    atlas.remove_map(name)
    run(world, absence)
    atlas.add_map(name, small, at=at)
    run(world, 0.1)
    assert all(walker.grid is small for walker in walkers)
    assert [walker.cell for walker in walkers] == [(3, 4), (2, 3), (3, 3), (1, 3)]


def test_a_walker_stays_on_its_grid_while_the_new_one_has_no_room():
    atlas, world = overworld()
    walkers, old = [world.add_walker(("cave", (x, 0)), speed=4, reserve=True) for x in (0, 1)], atlas["cave"]
    atlas.remove_map("cave")
    atlas.add_map("cave", pf.Grid.empty(1, 1))
    run(world, 0.1)
    assert [walker.grid for walker in walkers] == [atlas["cave"], old]
    assert world.add_walker(("cave", (0, 0)), speed=4).grid is atlas["cave"]
    atlas.remove_map("cave")
    atlas.add_map("cave", screen())
    run(world, 0.1)
    assert all(walker.grid is atlas["cave"] for walker in world.walkers)
    assert walkers[0].cell != walkers[1].cell


@pytest.mark.parametrize("name", ["a", "c", "cave"])
def test_a_walker_is_teleported_by_its_place(name):
    world, heard = overworld()[1], []
    porter, pacer, dog = (world.add_walker(("a", (3, y)), speed=4, reserve=True) for y in (5, 7, 9))
    porter.on("link", heard.append)
    moves = porter.walk_to(("b", (5, 5))), pacer.walk(*"EEEE"), dog.walk_to(pacer)
    run(world, 0.1)
    porter.place, pacer.place = (name, (8, 2)), (name, (8, 8))
    assert (porter.place, porter.position, porter.next_cell) == ((name, (8, 2)), (136, 40), None)
    assert world.within((name, (136, 40)), 1) == [porter] and not heard
    with pytest.raises(ValueError, match="reserved"):
        porter.place = name, (8, 8)
    with pytest.raises(pf.PathfindError, match="outside"):
        porter.place = name, (80, 8)
    porter.place = porter.place
    run(world, 20)
    assert [move.result for move in moves] == ["arrived", "stopped", "touched"]
    assert (porter.place, pacer.place, dog.map) == (("b", (5, 5)), (name, (8, 8)), name)


def test_a_walker_on_one_grid_has_no_place_to_set():
    walker = pf.World(screen()).add_walker((1, 1), speed=1)
    assert (walker.place, walker.plane_position) == ((None, (1, 1)), (24, 24))
    with pytest.raises(pf.PathfindError, match="one map"):
        walker.place = "a", (2, 2)


def test_characters_can_be_drawn_when_their_map_has_gone():
    atlas, world = overworld()
    world.add_agent(("c", (24, 40)), speed=1), world.add_walker(("c", (1, 2)), speed=1)
    world.add_agent(("cave", (24, 40)), speed=1), world.add_walker(("cave", (1, 2)), speed=1)
    for name in "b", "c", "cave":
        atlas.remove_map(name)
        for each in world, pickle.loads(pickle.dumps(world)):
            for _ in range(2):
                assert [one.plane_position for one in each.agents + each.walkers] == [
                    (280, 140),
                    (24, 40),
                ] * 2
                each.tick(DT)


def test_the_target_and_path_of_a_member_of_a_formation():
    world = overworld()[1]
    agents = astride(world)
    world.move_together(agents, ("c", (100, 88)), [(0, 20 * row - 50) for row in range(6)])
    run(world, 0.1)
    assert agents[0].map == "a" and agents[0].target[-1] == pytest.approx((356, 138))
    assert agents[0].path[-1] == pytest.approx((612, 38))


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
