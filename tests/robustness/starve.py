"""Runs each big job under an address-space limit that rises until it fits. Linux only; a test starts this."""

import copy
import gc
import resource
from pathlib import Path

import numpy as np

import pathfind as pf

SIDE = 384
START, GOAL = (1, 1), (SIDE - 2, SIDE - 2)
COSTS = np.random.default_rng(0).random((SIDE // 8, SIDE // 8)).repeat(8, 0).repeat(8, 1) > 0.2
COSTS[:16, :16] = COSTS[-16:, -16:] = True


def chase(grid, mesh, world):
    while len(world.agents) < 30:
        world.add_agent(START, speed=1, radius=0.6)
    for agent in world.agents:
        agent.chase(GOAL)
    world.tick(0)
    return world.agents[0].state


JOBS = {
    "new grid": lambda grid, mesh, world: pf.Grid(COSTS).width,
    "copy": lambda grid, mesh, world: copy.deepcopy(grid).width,
    "search": lambda grid, mesh, world: grid.cell_path(START, GOAL, heuristic="zero").cost,
    "big unit": lambda grid, mesh, world: grid.cell_path(START, GOAL, size=2).cost,
    "wide body": lambda grid, mesh, world: grid.path(START, GOAL, radius=0.9).found,
    "batch": lambda grid, mesh, world: len(grid.cell_paths([START] * 400, GOAL, workers=2)),
    "field": lambda grid, mesh, world: grid.distance_field(GOAL).distance(START),
    "obstacle": lambda grid, mesh, world: grid.add_obstacle((0, SIDE - 1, 1, 1)).removed,
    "prepare": lambda grid, mesh, world: grid.prepare(),
    "mesh": lambda grid, mesh, world: mesh.path(START, GOAL).cost,
    "prepare mesh": lambda grid, mesh, world: mesh.prepare(),
    "tick": chase,
}


def scene():
    grid = pf.Grid(COSTS)
    return grid, pf.NavMesh(grid), pf.World(grid, node_budget=None)


def health(grid, mesh, world):
    world.tick(0)
    return grid.cell_path(START, GOAL).cost, mesh.path(START, GOAL).cost


def starved(job, parts, allowance):
    """Whether a job runs out of memory, with so many bytes more than the process has now."""
    gc.collect()
    usual = resource.getrlimit(resource.RLIMIT_AS)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + allowance, usual[1]))
    try:
        job(*parts)
    except MemoryError:
        return True
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)
    return False


healthy, failures = health(*scene()), 0
for name, job in JOBS.items():
    print(name, flush=True)
    expected = job(*scene())
    for allowance in (2**18, 2**20, 2**21, 2**22, 2**23):
        parts = scene()
        if not starved(job, parts, allowance):
            break
        failures += 1
        assert np.allclose(health(*parts), healthy)
        assert job(*parts) == expected
assert failures >= len(JOBS) // 2
