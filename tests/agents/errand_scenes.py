"""Random scenes of a hero's errands, among others whose orders never end.

`python -m agents.errand_scenes FIRST STOP` plays them. Everybody can be pushed but perhaps the hero, so every
errand can be done.
"""

import random
import sys
from collections import defaultdict
from dataclasses import dataclass
from math import dist

import numpy as np

import pathfind as pf

ERRANDS = 6


def town(rng):
    """Nine rooms, with a narrow door in each wall between them."""
    cells = np.ones((19, 19))
    cells[::6] = cells[:, ::6] = 0
    for along in range(0, 18, 6):
        for wall in 6, 12:
            cells[along + rng.randint(1, 5), wall] = cells[wall, along + rng.randint(1, 5)] = 1
    return cells


def dungeon(rng):
    """Four rooms, joined by corridors that are one cell wide and bend. Each has one that leads nowhere."""
    cells = np.zeros((27, 27))

    def dig(a, b):
        (x, y), (to_x, to_y) = (a, b) if rng.random() < 0.5 else (b, a)
        cells[y, min(x, to_x) : max(x, to_x) + 1] = cells[min(y, to_y) : max(y, to_y) + 1, to_x] = 1

    rooms = [(x + rng.randrange(-2, 3, 2), y + rng.randrange(-2, 3, 2)) for x in (7, 19) for y in (7, 19)]
    for (x, y), other in zip(rooms, [rooms[1], rooms[3], rooms[0], None], strict=True):
        cells[y - 2 : y + 3, x - 2 : x + 3] = 1
        dig((x, y), (x + rng.choice([-4, 4]), y + rng.choice([-4, 4])))
        if other:
            dig((x, y), other)
    return cells


def party(hero, others):
    for each in others[:4]:
        each.chase(hero, stop_distance=2)


def line(hero, others):
    for ahead, each in zip([hero, *others], others[:6], strict=False):
        each.chase(ahead, stop_distance=1.25)


def hunt(hero, others):
    for each in others[:3]:
        each.chase(hero, stop_distance=1.25)
    for each in others[3:8]:
        each.chase(pf.Nearest("party"), stop_distance=1)


def duels(hero, others):
    for a, b in zip(others[::2], others[1::2], strict=True):
        a.chase(b, stop_distance=1)
        b.chase(a, stop_distance=1)


def strolls(hero, others):
    for each in others:
        each.wander(distance=4)


def bystanders(hero, others):
    pass


COMPANIES = (party, line, hunt, duels, strolls, bystanders)


@dataclass
class Scene:
    world: pf.World
    hero: pf.Agent
    goals: list
    dt: float


def make(seed):
    rng = random.Random(seed)
    cells = rng.choice([town, dungeon, dungeon])(rng)
    grid, free = pf.Grid(cells), (np.argwhere(cells.T) + 0.5).tolist()
    world = pf.World(rng.choice([grid, pf.NavMesh(grid)]), seed=seed)
    radii = rng.choice([[0.3, 0.45], [0.3], [0.375], [0.45], [0.5]])
    hero, *others = (
        world.add_agent(
            place,
            speed=rng.choice([3, 4]),
            radius=rng.choice(radii),
            avoid=True,
            group="party" if number < 4 else "others",
            pushable=number > 0 or rng.random() < 0.5,
        )
        for number, place in enumerate(rng.sample(free, 13))
    )
    COMPANIES[seed % len(COMPANIES)](hero, others)
    # Half of the goals are in corridors, where the hero must turn back against those who followed it.
    narrow = [(x, y) for x, y in free if cells[int(y) - 1 : int(y) + 2, int(x) - 1 : int(x) + 2].sum() <= 3]
    goals = [rng.choice(narrow if narrow and turn % 2 else free) for turn in range(ERRANDS)]
    return Scene(world, hero, goals, 1 / rng.choice([20, 30, 60]))


def run_errand(scene, goal, each=lambda: None):
    """How it ends: "solved", "late", "short" of the goal, "blocked", or "open" long after it should have."""
    world, hero = scene.world, scene.hero
    alone = world.nav.path(hero.position, goal, radius=hero.radius).length / hero.speed
    began, deadline = world.time, 2 * alone + 5 + len(world.agents)
    order = hero.navigate_to(goal)
    while not order.done and world.time < began + 5 * deadline:
        world.tick(scene.dt)
        each()
    if order.result != "arrived":
        return order.result or "open"
    if dist(hero.position, goal) > 2.2 * (hero.radius + max(agent.radius for agent in world.agents)):
        return "short"
    return "solved" if world.time <= began + deadline else "late"


def play_out(scene, each=lambda: None):
    """How the first errand that goes wrong ends, or else "solved"."""
    for _ in range(round(1 / scene.dt)):
        scene.world.tick(scene.dt)
    endings = (run_errand(scene, goal, each) for goal in scene.goals)
    return next((ending for ending in endings if ending != "solved"), "solved")


if __name__ == "__main__":
    endings = defaultdict(list)
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        endings[play_out(make(seed))].append(seed)
    print(len(endings.pop("solved", [])), "solved;", dict(endings))
