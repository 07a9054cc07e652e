"""A few agents in doorways, corridors and dead ends."""

from itertools import product
from math import dist

import numpy as np
import pytest
from agents.scenes import on_grid_or_mesh, play

import pathfind as pf

new_world = pytest.fixture(params=["grid", "mesh"])(on_grid_or_mesh)

HUT = "#########\n#...#####\n#...#####\n##.######\n#.......#\n#.......#\n#.......#\n#########"
CORRIDOR = "....########....\n....########....\n................\n....########....\n....########...."


def add(world, place, radius=0.375, **options):
    return world.add_agent(place, speed=3.75, radius=radius, avoid=True, **options)


def results_within(world, seconds, *orders):
    end = world.time + seconds
    while world.time < end and not all(order.done for order in orders):
        world.tick(1 / 30)
    return {order.result for order in orders}


@pytest.mark.parametrize("pushable", [False, True])
@pytest.mark.parametrize("radius", [0.3, 0.375, 0.5])
@pytest.mark.parametrize("length", [4, 12, 30])
def test_a_bystander_is_let_out_of_a_dead_end(new_world, length, radius, pushable):
    world = new_world(pf.Grid.from_text([*["...." + "#" * length] * 2, "." * (4 + length)]))
    goal = (length + 3.5, 2.5)
    hero = add(world, (1.5, 1.5), radius, pushable=pushable)
    add(world, (length + 1.5, 2.5), radius)
    # In, out again with the bystander, and in once more.
    assert results_within(world, 6 + 4 * length / hero.speed, hero.navigate_to(goal)) == {"arrived"}
    assert dist(hero.position, goal) < 2.2 * radius


@pytest.mark.parametrize("radius", [0.28, 0.31, 0.44])
def test_one_who_stands_in_a_doorway_is_nudged_at_once(new_world, radius):
    for start, x, y in product([(1.5, 1.5), (3.5, 1.5)], [2.45, 2.55], [2.75, 3, 3.3]):
        world = new_world(pf.Grid.from_text(HUT))
        hero, bystander = add(world, start, radius), add(world, (x, y), radius)
        assert results_within(world, 5, hero.navigate_to((6.5, 6.5))) == {"arrived"}, (start, x, y)
        play(world, 6)
        assert dist(bystander.position, (x, y)) < 0.1


@pytest.mark.parametrize("radius", [0.28, 0.375, 0.44])
@pytest.mark.parametrize(("turn_rate", "acceleration"), [(2, None), (4, None), (10, None), (4, 10)])
def test_two_who_turn_slowly_take_turns_in_a_corridor(new_world, turn_rate, acceleration, radius):
    world, ends = new_world(pf.Grid.from_text(CORRIDOR)), [(1.5, 2.5), (14.5, 2.5)]
    pair = [add(world, end, radius, turn_rate=turn_rate, acceleration=acceleration) for end in ends]
    assert results_within(world, 16, *map(pf.Agent.navigate_to, pair, ends[::-1])) == {"arrived"}


@pytest.mark.parametrize("radius", [0.31, 0.375, 0.44])
def test_squads_who_cannot_be_pushed_take_turns_in_a_corridor(new_world, radius):
    world, orders = new_world(pf.Grid.from_text(CORRIDOR)), []
    for x, y in product([1.5, 14.5], [0.5, 1.5, 3.5, 4.5]):
        orders.append(add(world, (x, y), radius, pushable=False).navigate_to((0.5 if x > 8 else 15.5, y)))
    assert results_within(world, 25, *orders) == {"arrived"}


@pytest.mark.parametrize("formation", ["box", "line", "wedge"])
def test_a_formation_that_is_sent_into_a_corridor_stands_still_there(new_world, formation):
    for count, radius in product([4, 6, 9], [0.31, 0.375, 0.44]):
        world = new_world(pf.Grid.from_text(CORRIDOR))
        squad = [add(world, (x + 0.5, y + 0.5), radius) for y, x in list(np.ndindex(3, 3))[:count]]
        assert results_within(world, 30, world.move_together(squad, (8, 2.5), formation)) == {"arrived"}
        play(world, 8)
        places = world.positions
        play(world, 2)
        assert np.abs(world.positions - places).max() < 0.01, (count, radius)
