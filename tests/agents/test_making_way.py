"""Walkers who make way for each other take few needless steps."""

from itertools import permutations, product

import pytest

import pathfind as pf

TINY_MAPS = {  # each with the most steps beyond the optimum at one speed, and at two
    "two wide": ("....\n....", 2, 2),
    "niche": ("#.###\n.....", 3, 3),
    "dead end": ("..##\n....\n..##", 4, 4),
    "ring": ("...\n.#.\n...", 4, 7),
    "ring with a niche": ("...#\n.#..\n...#", 6, 8),
}
DEAD_END = "..####\n......\n..####"
FORK = "###.####\n###.####\n........"


def walk(grid, trips, speeds=(4, 4, 4, 4)):
    """How the moves end, the most steps that a walker takes, and the time. One with no goal is idle."""
    world, steps = pf.World(grid), []
    for (start, goal), speed in zip(trips, speeds, strict=False):
        walker = world.add_walker(start, speed=speed, reserve=True, yields=True)
        steps.append([])
        walker.on("enter", steps[-1].append)
        if goal is not None:
            walker.walk_to(goal)
    moves = [walker.move for walker in world.walkers if walker.move]
    while world.time < 100 and not all(move.done for move in moves):
        world.tick(0.5)
    return [move.reason or move.result for move in moves], max(map(len, steps)), world.time


def fewest_steps(choices, goals):
    """From every pair of cells to two goals, by breadth-first search over both walkers at once."""
    steps, queue = {goals: 0}, [goals]
    for pair in queue:
        for other in product(choices[pair[0]], choices[pair[1]]):
            if other[0] != other[1] and other != pair[::-1] and other not in steps:
                steps[other] = steps[pair] + 1
                queue.append(other)
    return steps


@pytest.mark.parametrize("speeds", [(4, 4), (2, 4)])
@pytest.mark.parametrize("name", TINY_MAPS)
def test_every_problem_for_two_is_solved_in_nearly_the_fewest_steps(name, speeds):
    text, *slack = TINY_MAPS[name]
    grid = pf.Grid.from_text(text, diagonal="never")
    floor = [cell for cell in product(range(grid.width), range(grid.height)) if not grid.is_blocked(cell)]
    choices = {a: [b for b in floor if abs(a[0] - b[0]) + abs(a[1] - b[1]) <= 1] for a in floor}
    for goals in permutations(floor, 2):
        fewest = fewest_steps(choices, goals)
        for starts in permutations(floor, 2):
            results, steps, _ = walk(grid, zip(starts, goals, strict=True), speeds)
            assert results == ["arrived"] * 2, (starts, goals)
            assert steps <= fewest[starts] + slack[speeds[0] != speeds[1]], (starts, goals)


@pytest.mark.parametrize("length", [4, 10])
def test_two_abreast_walk_straight_to_the_end(length):
    trips = [((0, y), (length - 1, y)) for y in (0, 1)]
    assert walk(pf.Grid.empty(length, 2, diagonal="never"), trips)[:2] == (["arrived"] * 2, length - 1)


@pytest.mark.parametrize("speeds", [(4, 4), (2, 4)])
def test_one_who_lets_a_follower_by_does_not_back_into_it(speeds):
    grid = pf.Grid.from_text(FORK, diagonal="never")
    results, steps, _ = walk(grid, [((3, 1), (4, 2)), ((3, 0), (7, 2))], speeds)
    assert (results, steps) == (["arrived"] * 2, 6)


def test_two_with_one_goal_do_not_keep_letting_each_other_by():
    grid = pf.Grid.from_text(DEAD_END, diagonal="never")
    results, steps, _ = walk(grid, [((1, 1), (4, 1)), ((0, 1), (4, 1))])
    assert (results, steps) == (["arrived", "touched"], 3)


@pytest.mark.parametrize("idle", [2, 3])
def test_a_goal_behind_idle_ones_in_a_dead_end_is_touched(idle):
    grid = pf.Grid.from_text(DEAD_END, diagonal="never")
    results, _, time = walk(grid, [((0, 1), (5, 1)), *(((5 - i, 1), None) for i in range(idle))])
    assert results == ["touched"] and time <= 2 * idle


def test_two_reach_goals_that_idle_ones_keep_in_a_dead_end():
    grid = pf.Grid.from_text(DEAD_END, diagonal="never")
    results, _, time = walk(grid, [((1, 1), (5, 1)), ((0, 1), (4, 1)), ((4, 1), None), ((5, 1), None)])
    assert "occupied" not in results and time <= 8


@pytest.mark.parametrize(("start", "across"), [((0, 0), (1, 1)), ((1, 1), (0, 0))])
def test_a_pursuer_does_not_push_its_target_round_a_ring(start, across):
    world = pf.World(pf.Grid.from_text("...\n..#", diagonal="never"))
    walkers = {
        cell: world.add_walker(cell, speed=4, reserve=True, yields=True) for cell in product((0, 1), repeat=2)
    }
    move = walkers[start].walk_to(walkers[across])
    world.tick(0.3)
    assert (move.result, walkers[across].cell) == ("touched", across)
