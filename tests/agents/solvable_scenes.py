"""Random crowd scenes that can be solved. `python -m agents.solvable_scenes FIRST STOP` plays them.

Starts and goals are apart from each other, and every agent has a way that keeps clear of those who cannot
move. Somewhere there is room for two to pass.
"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_opening, label

import pathfind as pf

KINDS = ("rooms", "caves", "alleys", "links")


def rooms(random):
    """Rooms in a square, with a door or two in each wall between them."""
    count, side = random.integers(2, 4), random.integers(5, 9)
    floor = np.ones((count * side - 1,) * 2, bool)
    floor[side - 1 :: side] = floor[:, side - 1 :: side] = False
    for view in floor, floor.T:
        for line in range(side - 1, count * side - 1, side):
            for room in range(count):
                width = random.choice([1, 1, 2, 3])
                at = room * side + random.integers(side - width)
                view[line, at : at + width] = True
    return floor


def caves(random):
    side = random.integers(8, 14)
    return np.kron(random.random((side, side)) > random.uniform(0.15, 0.35), np.ones((2, 2), bool))


def alleys(random):
    """Yards that are joined by lanes one cell wide, some of which lead nowhere."""
    floor = np.zeros((25, 25), bool)
    yards = random.integers(2, 23, (random.integers(3, 6), 2))
    for (x, y), (to_x, to_y) in zip(yards, np.roll(yards, 1, axis=0), strict=True):
        floor[y - 2 : y + 3, x - 2 : x + 3] = True
        floor[y, min(x, to_x) : max(x, to_x) + 1] = floor[min(y, to_y) : max(y, to_y) + 1, to_x] = True
        floor[y, x : x + random.integers(9)] = True
    return floor


@dataclass
class Scene:
    world: pf.World
    movers: list
    dt: float
    deadline: float  # twice the longest trip alone, and a turn at a narrow place for each of the others


def make(seed):
    random = np.random.default_rng(seed)
    kind, unit = KINDS[seed % 4], float(random.choice([1, 32]))
    floor = {"caves": caves, "alleys": alleys}.get(kind, rooms)(random)
    regions = label(floor)[0]
    floor = regions == np.bincount(regions[floor]).argmax()
    roomy = random.permutation(np.argwhere(binary_opening(floor, np.ones((2, 2))))[:, ::-1])
    if kind == "links":
        floor = np.hstack([floor, np.zeros((len(floor), 1), bool), floor])
        roomy = random.permutation(np.vstack([roomy, np.add(roomy, (floor.shape[1] // 2 + 1, 0))]))
    grid, firm = pf.Grid(floor, cell_size=unit), pf.Grid(floor, cell_size=unit)
    for cell in roomy[-random.integers(1, 3) :] % (floor.shape[1] // 2 + 1, 99) if kind == "links" else ():
        for each in grid, firm:
            each.add_link(cell, np.add(cell, (floor.shape[1] // 2 + 1, 0)))
    world = pf.World(pf.NavMesh(grid) if kind != "links" and random.random() < 0.4 else grid, seed=seed)
    count = random.integers(2, max(min(len(roomy) // 8, 40), 3))
    starts, goals, others = np.split(
        (roomy[: 2 * count + random.integers(5)] + 0.5) * unit, [count, 2 * count]
    )
    for place in others:
        speed = random.choice([0, 3]) * unit
        if not speed:  # only where there is a way round it
            x, y = grid.cell_at(place)
            if min(x, y) < 1 or firm.costs[y - 1 : y + 2, x - 1 : x + 2].sum() < 9 or grid.links:
                continue
            firm.set_blocked((x, y))
        world.add_agent(place, speed=speed, radius=0.4 * unit, avoid=True)
    radii = [[0.4], [0.5], [0.25], [0.2, 0.3, 0.45], [0.35, 0.48]][random.integers(5)]
    speeds, limits = [[3], [2, 3, 5]][random.integers(2)], [[None], [None], [None, 12 * unit, 40 * unit]]
    limits, movers, longest = limits[random.integers(3)], [], 0
    for start, goal in zip(starts, goals, strict=True):
        radius, speed = random.choice(radii) * unit, random.choice(speeds) * unit
        if path := firm.path(start, goal, radius=radius):
            limit = limits[random.integers(len(limits))]
            movers.append(world.add_agent(start, speed=speed, radius=radius, avoid=True, acceleration=limit))
            movers[-1].navigate_to(goal)
            longest = max(longest, path.length / speed)
    return Scene(
        world, movers, 1 / random.choice([10, 20, 30, 60]), 2 * longest + 5 + len(movers) * 3 / min(speeds)
    )


def play_out(scene, each=lambda: None):
    """How it ends: "solved", "late", "blocked", or "open" if an order is still under way long after that."""
    world = scene.world
    while "moving" in world.states and world.time < 5 * scene.deadline:
        for _ in range(5):
            world.tick(scene.dt)
            each()
    states = {agent.state for agent in scene.movers}
    if states - {"arrived"}:
        return "open" if "moving" in states else "blocked"
    return "solved" if world.time <= scene.deadline else "late"


if __name__ == "__main__":
    endings = {}
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        endings.setdefault(play_out(make(seed)), []).append(seed)
    print(len(endings.pop("solved", [])), "solved;", endings)
