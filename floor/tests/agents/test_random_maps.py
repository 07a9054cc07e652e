"""Random maps, bodies and frame rates, with the map's own search as the judge of what can be reached."""

from math import dist

import numpy as np
import pytest
from agents.scenes import heard, in_wall, names

import pathfind as pf


def random_grid(random, plain):
    size = random.integers(6, 24)
    costs = (random.random((size, size)) > random.choice([0.05, 0.15, 0.3])).astype(float)
    cell_size = float(random.choice([1, 16, 0.3]))
    if plain:
        return pf.Grid(costs, cell_size=cell_size)
    if random.random() < 0.5:
        costs *= random.choice([0.5, 1, 1, 1, 4], costs.shape)
    diagonal = str(random.choice(["never", "clear", "one_side", "always"]))
    grid = pf.Grid(costs, cell_size=cell_size, diagonal=diagonal)
    for _ in range(random.choice([0, 6])):
        grid.set_passage(random.integers(size, size=2), enter=str(random.choice(["NES", "W", "NS"])))
    for _ in range(random.choice([0, 0, 2])):
        grid.add_link(*random.choice(size, (2, 2), replace=False))
    return grid


def scene(seed):
    random = np.random.default_rng(seed)
    on_mesh = seed % 4 == 0
    grid = random_grid(random, on_mesh)
    nav, unit = pf.NavMesh(grid) if on_mesh else grid, grid.cell_size
    world = pf.World(nav, seed=seed, node_budget=random.choice([50, 10_000]))
    radius = random.choice([0, 0.25, 0.5, 0.75]) * unit
    goals = random.random((random.choice([1, 12]), 2)) * grid.width * unit
    for index in range(12):
        start = nav.path(*[random.random(2) * grid.width * unit] * 2, radius=radius, partial=True)
        extras = [{}, {"acceleration": 40 * unit}, {"avoid": []} if radius else {}][index % 3]
        if start:
            agent = world.add_agent(start[0], speed=8 * unit, radius=radius, **extras)
            agent.start, agent.steers = agent.position, bool(extras)
            order = agent.chase if random.random() < 0.3 else agent.navigate_to
            order(goals[index % len(goals)], smooth=random.random() < 0.9, partial=random.random() < 0.3)
    return random, grid, world, radius


@pytest.mark.parametrize("seed", range(60))
def test_every_order_ends_as_the_search_says_and_no_wall_is_entered(seed):
    random, grid, world, radius = scene(seed)
    events = {agent: heard(agent) for agent in world.agents}
    dt, unit = random.choice([1 / 30, 0.11, 1.3]), grid.cell_size
    edits = seed % 3 == 0
    for _ in range(2000):
        before = world.positions
        if edits and world.time < 1.5:
            cell = random.integers(grid.width, size=2)
            if np.abs(before / unit - cell - 0.5).max(axis=1).min(initial=9) > 0.51 + radius / unit:
                grid.set_blocked(cell)
        world.tick(dt)
        for agent, start in zip(world.agents, before, strict=True):
            assert not radius or not in_wall(grid, agent.position, radius, unit)
            assert grid.links or dist(start, agent.position) <= 8 * unit * dt + 1e-5 * unit
        if world.time > 2 and all(agent.state != "moving" for agent in world.agents):
            break
    for agent in world.agents:
        endings = [name for name in names(events[agent]) if name != "link"]
        assert agent.state != "moving"
        if not edits:
            # One who steers cannot slip through a corner, so it plans as a body, however small.
            size = radius or (1e-6 * unit if agent.steers and world.nav is grid else 0)
            route = world.nav.path(agent.start, agent.target, radius=size)
            beside = dist(agent.position, agent.target) < 1.5 * radius  # as near as the body may fit
            assert endings == ["arrive" if route.found else "blocked"] or (beside and endings == ["arrive"])
            assert (
                not route.found
                or dist(agent.position, agent.target) < dist(route[-1], agent.target) + 0.25 * unit
            )
