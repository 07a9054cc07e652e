"""Tight places, where walkers need a joint plan. Breadth-first search says which problems have one."""

import copy
import pickle
import random

import numpy as np
import pytest
from agents.test_cooperation import SEEDS, check_apart, check_step, meddle, run, world_of

import pathfind as pf

FORK = ".###\n....\n.###\n.###\n.###\n.###"
REVERSAL = [((0, 2 + i), (0, 5 - i)) for i in range(4)]


def tight_problem(seed):
    """Three to five walkers in a little maze that is grown cell by cell, with few loops."""
    dice, floor = random.Random(seed), [(3, 3)]
    while len(floor) < 9 + seed % 3:
        x, y = dice.choice(floor[-3:] if dice.random() < 0.8 else floor)
        x, y = dice.choice([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)])
        touching = sum(abs(x - a) + abs(y - b) <= 1 for a, b in floor)
        if 0 <= x < 7 and 0 <= y < 7 and (x, y) not in floor and (touching == 1 or dice.random() < 0.1):
            floor.append((x, y))
    costs = np.array([[(x, y) in floor for x in range(7)] for y in range(7)])
    rule = dice.choice(["never", "never", "clear", "always", None])
    grid = pf.HexGrid(costs) if rule is None else pf.Grid(costs, diagonal=rule)
    if seed % 7 == 3:
        grid.add_link(floor[0], floor[-1])
    count = dice.randint(3, 5)
    return grid, floor, dice.sample(floor, count), dice.sample(floor, count), dice


def can_be_solved_one_move_at_a_time(grid, floor, starts, goals):
    onward = {a: [b for b in floor if b != a and grid.can_step(a, b)] for a in floor}
    seen, queue = {tuple(starts)}, [tuple(starts)]
    for cells in queue:
        if list(cells) == goals:
            return True
        for i, cell in enumerate(cells):
            for free in onward[cell]:
                if free not in cells and (after := (*cells[:i], free, *cells[i + 1 :])) not in seen:
                    seen.add(after)
                    queue.append(after)
    return False


def reversals(trail):
    return sum(a == b for a, b in zip(trail, trail[2:], strict=False))


@pytest.mark.parametrize("seed", range(3 * SEEDS))
def test_all_arrive_with_little_dithering_if_there_is_a_plan_and_else_every_move_ends(seed):
    grid, floor, starts, goals, dice = tight_problem(seed)
    world, speeds = pf.World(grid, seed=seed), dice.choice([[4], [2, 4, 7], [0]])
    for start, goal in zip(starts, goals, strict=True):
        world.add_walker(start, speed=dice.choice(speeds), reserve=True, yields=True).walk_to(goal)
    trails = [[cell] for cell in starts]
    for walker, trail in zip(world.walkers, trails, strict=True):
        walker.on("enter", lambda event, trail=trail: trail.append(event.cell))
    for walker in world.walkers * (400 if speeds == [0] else 0):
        if any(each.state == "moving" for each in world.walkers):
            walker.step()
            check_apart(world)
    results = run(world, 120)
    if can_be_solved_one_move_at_a_time(grid, floor, starts, goals):
        assert results == ["arrived"] * len(starts) and max(map(reversals, trails)) < 25
    assert None not in results


@pytest.mark.parametrize("speeds", [(4,), (5, 2)])
def test_four_reverse_their_order_in_a_dead_end(speeds):
    world = world_of(FORK, REVERSAL, speeds, yields=True)
    assert run(world, 20) == ["arrived"] * 4


@pytest.mark.parametrize("seed", range(SEEDS))
def test_they_all_come_out_of_a_deep_dead_end_to_change_places(seed):
    dice, text = random.Random(seed), "\n".join(["." * 11] * 5 + ["#####.#####"] * 8 + ["####...####"])
    end = [(4, 13), (6, 13), *((5, y) for y in range(10, 14))]
    starts, goals = dice.sample(end, 5), dice.sample(end, 5)
    world = world_of(text, zip(starts, goals, strict=True), yields=True)
    assert all(world.nav.plan_together(starts, goals))
    assert run(world, 90, 0.1) == ["arrived"] * 5


def test_with_no_room_to_pass_they_soon_give_up():
    world = world_of("." * 8, [((0, 0), (7, 0)), ((7, 0), (0, 0))])
    assert run(world, 10) == ["occupied"] * 2


def test_a_long_search_for_a_plan_is_split_across_ticks_and_saved():
    world = world_of(FORK, [*REVERSAL, ((0, 1), (3, 1))], yields=True)
    twins = []
    for tick in range(400):
        if tick % 40 == 20:
            twins.append(pickle.loads(pickle.dumps(world)))
        for each in world, *twins:
            each.tick(0.1)
            assert each.walker_positions.tobytes() == world.walker_positions.tobytes()
    assert all(walker.move.done for walker in world.walkers)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_upsets_a_plan_nobody_overlaps_and_a_copy_plays_alike(seed):
    grid, floor, starts, goals, _ = tight_problem(seed)
    worlds = [world := pf.World(grid, seed=seed)]
    for i, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        walker = world.add_walker(start, speed=4 + seed % 2 * i, reserve=True, yields=True)
        walker.on("leave", check_step)
        walker.walk_to(goal)
    for tick in range(200):
        if tick % 13 == 5:
            worlds[1:] = [copy.deepcopy(world)]
        for each in worlds:
            dice = random.Random(1000 * seed + tick)
            if dice.random() < 0.1:
                meddle(each, floor, dice)
            for walker in each.walkers:
                if walker.state != "moving" and dice.random() < 0.2:
                    walker.walk_to(dice.choice(floor))
            each.tick(0.11)
        check_apart(world)
        assert world.walker_positions.tobytes() == worlds[-1].walker_positions.tobytes()
