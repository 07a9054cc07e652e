"""Crowd scenes, and independent measures of overlap. Radius 0.5, speed 1.5 and steps of 0.1 s throughout."""

import numpy as np
from scipy.ndimage import label
from scipy.spatial.distance import pdist

import pathfind as pf

DT = 0.1


def worst_overlap(world):
    """The deepest overlap of two agents, as a share of the sum of their radii."""
    radii = np.array([agent.radius for agent in world.agents])
    first, second = np.triu_indices(len(radii), 1)
    return (1 - pdist(world.positions) / (radii[first] + radii[second])).max()


def in_wall(grid, position, radius, cell_size=1.0):
    """Whether a square body overlaps a wall, by looking at every cell under it."""
    reach = max(radius / cell_size - 1e-6, -1e-6)
    x, y = position[0] / cell_size, position[1] / cell_size
    columns = range(int(np.floor(x - reach)), int(np.floor(x + reach)) + 1)
    rows = range(int(np.floor(y - reach)), int(np.floor(y + reach)) + 1)
    return any(grid.is_blocked((column, row)) for column in columns for row in rows)


def crowd(nav, starts, goals, seed=0):
    world = pf.World(nav, seed=seed)
    for start, goal in zip(starts, goals, strict=True):
        world.add_agent(start, speed=1.5, radius=0.5, avoid=True).navigate_to(goal)
    return world


def all_arrived(world):
    return all(agent.state == "arrived" for agent in world.agents)


def circle(count, radius, seed=0, jitter=0.0):
    angles = np.arange(count) * 2 * np.pi / count
    places = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    starts = places + np.random.default_rng(seed).uniform(-jitter, jitter, places.shape)
    world = crowd(None, starts, -places, seed)
    return world, lambda: np.hypot(*(world.positions + places).T).max() <= 0.5


def door(width, two_way=False, seed=0, jitter=0.0, as_mesh=False):
    """100 agents in rows of ten before a door in a wall 1 thick, whose middle is at (30, 20)."""
    walls = np.zeros((160, 240), bool)
    walls[:, 118:122] = True
    walls[80 - round(2 * width) : 80 + round(2 * width)] = False
    grid = pf.Grid.from_walls(walls, cell_size=0.25)
    sides = np.repeat([1, -1], 50) if two_way else np.ones(100)
    rows, across = np.divmod(np.arange(100) % (50 if two_way else 100), 10)
    starts = np.column_stack([30 - sides * (5 + 1.5 * rows), 20 + 1.5 * (across - 4.5)])
    goals = np.column_stack([30 + sides * (25 - 1.5 * rows), starts[:, 1]])
    starts += np.random.default_rng(seed).uniform(-jitter, jitter, starts.shape)
    world = crowd(pf.NavMesh(grid) if as_mesh else grid, starts, goals, seed)
    return world, lambda: ((world.positions[:, 0] - 30) * sides).min() >= 3


def run(world, done, most_steps, dt=DT):
    """Tick until `done()`. Returns the steps taken, the worst overlap, and the positions at each step."""
    worst, frames = 0.0, [world.positions]
    while not done() and len(frames) <= most_steps:
        world.tick(dt)
        worst = max(worst, worst_overlap(world))
        frames.append(world.positions)
    return len(frames) - 1, worst, np.array(frames)


def heard(actor):
    """A list that gathers all of an agent's or walker's events."""
    events = []
    walker_only = ("leave", "enter", "touch") if isinstance(actor, pf.Walker) else ()
    for name in ("arrive", "blocked", "link", *walker_only):
        actor.on(name, events.append)
    return events


def names(events):
    return [event.name for event in events]


def play(world, seconds, dt=1 / 30, each=lambda: None):
    for _ in range(round(seconds / dt)):
        each()
        world.tick(dt)


def cave(size, seed=0, muddy=False):
    """A grid strewn with blocks, and the centres of its largest region's cells in a shuffled order."""
    random = np.random.default_rng(seed)
    costs = np.kron(random.random((size // 2, size // 2)) > 0.25, np.ones((2, 2)))
    labels = label(costs)[0]
    cells = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())[:, ::-1]
    if muddy:
        costs *= random.integers(1, 4, costs.shape)
    return pf.Grid(costs), [tuple(place) for place in (random.permutation(cells) + 0.5).tolist()]


def on_grid_or_mesh(request):
    """The body of a fixture that makes a world on a grid, or on that grid's mesh."""
    return lambda grid, **options: pf.World(grid if request.param == "grid" else pf.NavMesh(grid), **options)
