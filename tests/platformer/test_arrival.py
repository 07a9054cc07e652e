"""An order that has arrived has left its body at the goal, whatever the body and whoever moves it."""

import random
from math import dist

import pytest
from box_physics import TILE, Box, random_level

import pathfind as pf

NEAR = 0.03 * TILE


def level_with_random_body(seed):
    rng = random.Random(seed)
    gravity = rng.uniform(700, 3000)
    numbers = {
        "size": (rng.uniform(10, 50), rng.uniform(12, 70)),
        "run_speed": rng.uniform(90, 330),
        "gravity": gravity,
        "jump_speed": (2 * gravity * TILE * rng.uniform(1.3, 4.5)) ** 0.5,
        "climb_speed": rng.uniform(60, 250),
        "air_jumps": rng.choice([0, 0, 1, 2]),
        "variable_jump": rng.random() < 0.5,
    }
    if rng.random() < 0.4:
        numbers["max_fall_speed"] = rng.uniform(250, 700)
    return random_level(seed, extras="-HH^", **numbers)


def check_arrival(level, nav, start, goal, rate, x_first, stop_distance=0):
    """The world moves the agent if `x_first` is None."""
    route, world = nav.path(start, goal), pf.World(nav)
    agent, box = world.add_agent(route[0]), Box(level, route[0], x_first)
    order = agent.navigate_to(goal, stop_distance=stop_distance)
    while not order.done and world.time < 2 * route.cost + 2:
        before = agent.position
        world.tick(1 / rate)
        if x_first is not None:
            box.step(agent.controls, 1 / rate)
            agent.position = box.centre
    assert order.result == "arrived"
    in_air = x_first is not None and not (box.grounded or box.hanging)
    nearest = min(dist(each, goal) for each in [agent.position, before][: 1 + in_air])
    assert dist(agent.position, route[-1]) <= NEAR or (stop_distance and nearest <= stop_distance + NEAR)


@pytest.mark.parametrize("seed", range(24))
def test_random_bodies_arrive_at_their_goals(seed):
    rng, level = random.Random(seed), level_with_random_body(seed)
    nav = level.nav()
    rungs = [(x, y) for y, row in enumerate(level.rows) for x, cell in enumerate(row) if cell == "H"]
    for _ in range(30):
        start, goal = ((rng.uniform(a[0], b[0]), a[1]) for a, b in rng.choices(nav.surfaces, k=2))
        if rungs and rng.random() < 0.4:
            x, y = rng.choice(rungs)
            goal = (x + 0.5) * TILE, (y + rng.random()) * TILE
        if nav.path(start, goal):
            rate, x_first = rng.choice([30, 37, 60]), rng.choice([None, False, True])
            check_arrival(level, nav, start, goal, rate, x_first, rng.choice([0, 0, rng.uniform(1, 40)]))


@pytest.mark.parametrize(
    ("seed", "start", "goal", "rate", "x_first", "stop_distance"),
    [
        (17, (784.506, 222.146), (464, 346.517), 30, True, 0),  # a run and a climb in the last frame
        (192, (116.496, 524.463), (169.3873, 332.463), 36.979, False, 0),  # a landing that is yet to come
        (247, (771.823, 128.904), (707.823, 96.904), 30, False, 24.083),  # in range on the exact arc only
        (155, (844.427, 288.085), (592, 457.808), 60, False, 0),  # it catches a ladder above its last spot
        (459, (530.772, 101.655), (656, 203.363), 33.828, True, 0),
        # It catches a ladder off its middle, beside the corner of a wall.
        (5312, (861.756, 176.765), (393.897, 336.765), 30, True, 0),
        (6178, (474.745, 130.907), (496, 207.354), 30, True, 0),
        (6630, (440.366, 275.049), (368, 438.54), 30, False, 0),
        # A hop from a ladder to a ledge a few pixels away.
        (6693, (301.395, 445.41), (481.301, 221.41), 30, False, 0),
        (11316, (819.837, 536.508), (53.015, 312.508), 60, False, 0),
    ],
)
def test_the_games_physics_has_the_last_word(seed, start, goal, rate, x_first, stop_distance):
    level = level_with_random_body(seed)
    check_arrival(level, level.nav(), start, goal, rate, x_first, stop_distance)
