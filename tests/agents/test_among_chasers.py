"""A hero's errands through rooms with narrow doors, among those who chase it or each other."""

import random

import numpy as np
import pytest

import pathfind as pf


def rooms(rng):
    cells = np.ones((19, 19))
    cells[::6] = cells[:, ::6] = 0
    for along in range(0, 18, 6):
        for wall in 6, 12:
            cells[along + rng.randint(1, 5), wall] = cells[wall, along + rng.randint(1, 5)] = 1
    return cells


def party(hero, others):
    for each in others[:4]:
        each.chase(hero, stop_distance=2)


def line(hero, others):
    for ahead, each in zip([hero, *others], others[:6], strict=False):
        each.chase(ahead, stop_distance=1.25)


def duels(hero, others):
    for a, b in zip(others[::2], others[1::2], strict=True):
        a.chase(b, stop_distance=1)
        b.chase(a, stop_distance=1)


@pytest.mark.parametrize("company", [party, line, duels])
def test_every_errand_arrives(company):
    for seed in range(30):
        rng = random.Random(seed)
        cells = rooms(rng)
        grid, free = pf.Grid(cells), (np.argwhere(cells.T) + 0.5).tolist()
        world = pf.World(pf.NavMesh(grid) if seed % 2 else grid, seed=seed)
        hero, *others = (
            world.add_agent(place, speed=rng.choice([3, 4]), radius=rng.choice([0.3, 0.45]), avoid=True)
            for place in rng.sample(free, 13)
        )
        company(hero, others)
        for goal in rng.sample(free, 8):
            order, began = hero.navigate_to(goal), world.time
            while not order.done and world.time < began + 60:
                world.tick(1 / 30)
            assert order.result == "arrived", seed
