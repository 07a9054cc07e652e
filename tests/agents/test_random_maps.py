"""Random maps, bodies and frame rates, with the map's own search as the judge of what can be reached."""

import pickle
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


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_calls_keeps_a_world_and_its_copies_in_step(seed):
    worlds = [scene(seed * 4 + 1)[2] for _ in range(2)]
    for step in range(150):
        if step % 10 == 0:
            worlds[1] = pickle.loads(pickle.dumps(worlds[1]))
        for world in worlds:
            meddle(world, np.random.default_rng([seed, step]))
        first, second = ((each.positions.tobytes(), [w.position for w in each.walkers]) for each in worlds)
        assert first == second


def meddle(world, random):
    grid, unit = world.nav, world.nav.cell_size
    cell, place = random.integers(grid.width, size=2), (random.random(2) * 1.2 - 0.1) * grid.width * unit
    newcomer = world.add_agent(
        place, speed=5 * unit, radius=random.random() * unit, avoid=random.random() < 0.5
    )
    agent, leader = world.agents[random.integers(len(world.agents))], world.agents[0]
    if not world.walkers:
        world.add_walker(cell, speed=5, reserve=True)
    actions = [
        lambda: agent.navigate_to(place, max_nodes=random.choice([5, None]), partial=True),
        lambda: [each.chase(leader, stop_distance=unit) for each in world.agents[1:]],
        lambda: agent.follow([place, place[::-1], (unit, unit)], loop=True),
        lambda: agent.flee(place, distance=5 * unit),
        lambda: agent.wander(distance=3 * unit, pause=0),
        lambda: setattr(agent, "position", place),
        lambda: world.remove(agent),
        lambda: grid.set_cost(cell, random.choice([0, 0.5, 3])),
        lambda: world.walkers[0].walk_to(cell).push("E", pf.Teleport(cell[::-1])),
        lambda: world.walkers[0].teleport_to(cell),
        world.walkers[0].step,
        agent.repath,
        agent.stop,
    ]
    actions[random.integers(len(actions))]()
    assert all(np.isfinite(np.asarray(each.path)).all() for each in world.agents)
    if len(world.agents) > 25:
        world.remove(newcomer)
    world.tick(random.choice([0.01, 0.1, 0.6]))
