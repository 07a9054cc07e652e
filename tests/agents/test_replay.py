"""The same inputs give the same play, bit for bit, on every platform.

Each hash covers every tick of a scene: positions, states and events. One changes only when behaviour is
meant to.
"""

import hashlib

import numpy as np
import pytest
from agents.scenes import cave, heard

import pathfind as pf


def with_agents(world, places):
    hero = world.add_agent(places.pop(), speed=6, radius=0.3, avoid=True)
    hero.follow(places[:6], loop=True)
    for index in range(24):
        world.add_agent(places.pop(), speed=3, radius=0.3, avoid=index % 2).chase(hero, stop_distance=1)
    for index in range(12):
        courier = world.add_agent(
            places.pop(), speed=9, radius=0.2 * (index % 3), acceleration=50 if index % 2 else None
        )
        courier.on("arrive", lambda event: event.agent.navigate_to(places.pop(), partial=True))
        courier.navigate_to(places.pop(), smooth=index != 4, waypoint_radius=0.5 * (index == 6))
    world.add_agent(places.pop(), speed=3).flee(hero, distance=20)
    world.add_agent(places.pop(), speed=3, radius=0.3, avoid=True).wander(distance=4, pause=0.2)
    world.add_agent(places.pop(), speed=2, radius=0.3).drive((1, 2))
    return world


def on_a_grid():
    grid, places = cave(48, muddy=True)
    grid.add_link(grid.cell_at(places[-1]), grid.cell_at(places[-2]))
    return grid, with_agents(pf.World(grid, seed=1, node_budget=300), places)


def on_a_mesh():
    grid, places = cave(48)
    return grid, with_agents(pf.World(pf.NavMesh(grid), seed=2), places)


def with_walkers():
    grid, places = cave(24, muddy=True)
    cells = [grid.cell_at(place) for place in places]
    grid.add_link(cells[-1], cells[-2])
    world, goals = pf.World(grid, node_budget=500), iter(cells * 20)
    for index in range(30):
        walker = world.add_walker(cells.pop(), speed=3 + index % 5, reserve=index % 3 > 0)
        for name in ("arrive", "blocked", "touch"):
            walker.on(name, lambda event: event.agent.walk_to(next(goals)))
        walker.walk_to(world.walkers[0] if index == 7 else next(goals)).push(pf.Face("N"), "S")
    return grid, world


@pytest.mark.parametrize(
    ("scene", "expected"),
    [(on_a_grid, "9efefe63ad3b8d6e"), (on_a_mesh, "c7afd0bffe23ea31"), (with_walkers, "d8b10dc23267a836")],
)
def test_a_scene_replays_to_its_hash(scene, expected):
    grid, world = scene()
    members, digest = world.agents + world.walkers, hashlib.sha256()
    logs = [heard(member) for member in members]
    for tick in range(600):
        world.tick(1 / 30)
        if tick % 11 == 0:
            grid.set_blocked((tick * 7 % grid.width, tick * 5 % grid.height))
        digest.update(np.array([(*each.position, *each.facing) for each in members], "<f8").tobytes())
        digest.update(" ".join(each.state for each in members).encode())
        for log in logs:
            digest.update("".join(f"{event.name} {event.reason};" for event in log).encode() + b"/")
            log.clear()
    assert digest.hexdigest()[:16] == expected
