"""Whatever is done to agents under gravity, they stay out of walls, and their last order gets on or ends."""

import pickle
import random
from math import dist

import pytest
from box_physics import TILE, Box, random_level

import pathfind as pf

BODIES = [{}, {"air_jumps": 1}, {"size": (40, 50)}, {"variable_jump": True, "max_fall_speed": 400}]


@pytest.mark.parametrize("seed", range(8))
def test_pushes_edits_and_new_orders(seed):
    rng, level = random.Random(seed), random_level(seed, **BODIES[seed % 4])
    nav = level.nav()
    world = pf.World(nav, seed=seed)

    def place():
        a, b = rng.choice(nav.surfaces)
        return rng.uniform(a[0], b[0]), a[1]

    hero, *agents = (world.add_agent(place()) for _ in range(13))
    for _ in range(300):
        agent, roll = rng.choice(agents), rng.random()
        if roll < 0.1:
            rng.choice([agent, hero]).navigate_to(place(), partial=rng.random() < 0.5)
        elif roll < 0.35:
            agent.chase(hero)
        elif roll < 0.42:
            agent.push((rng.uniform(-600, 600), rng.choice([0, rng.uniform(-600, 600)])), rng.random() / 2)
        elif roll < 0.44:
            agent.position = place()
        elif roll < 0.5:
            x, y = rng.randrange(1, 29), rng.randrange(1, 17)
            if all(dist(each.position, level.standing(x, y)) > 3 * TILE for each in world.agents):
                cell = rng.choice("#.") if level.at(x, y) in "#." else level.at(x, y)
                level.rows[y] = level.rows[y][:x] + cell + level.rows[y][x + 1 :]
                nav.grid.set_cost((x, y), 0 if cell == "#" else 1)
        world.tick(rng.choice([1 / 144, 1 / 60, 1 / 30, 0.3]))
        assert all("#" not in Box(level, each.position).cells() for each in world.agents)
    copied = pickle.loads(pickle.dumps(world))
    for each in (world, copied):
        for _ in range(60):
            each.tick(1 / 30)
    assert (world.positions == copied.positions).all()
    for agent in world.agents:
        agent.stop()
    world.tick(3)
    goal = place()
    expected = ["arrived" if agent.can_reach(goal) else "blocked" for agent in agents]
    orders = [agent.navigate_to(goal) for agent in agents]
    for _ in range(300):
        world.tick(0.1)
    assert [order.result for order in orders] == expected
