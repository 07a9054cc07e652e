"""One of every kind that can be saved. `python samples.py` writes the sample for the present format.

Never replace a sample that a release has shipped: later releases must still open it.
"""

import pickle
from pathlib import Path

import numpy as np

import pathfind as pf

FOLDER = Path(__file__).with_name("saves")
ROOM = np.ones((6, 8))
ROOM[:4, 4] = 0


def make():
    grid = pf.Grid(ROOM, cell_size=2, origin=(-2, 0))
    grid.set_cost((3, 4), 2.5)
    grid.set_passage((1, 5), enter="NE")
    grid.set_opaque((0, 3))
    link, crate = grid.add_link((0, 5), (7, 5), cost=4), grid.add_obstacle(pf.Circle((11, 5), 0.5))
    grid.prepare()

    tiles = pf.TileMap({"ground": ROOM.astype(int)})
    tiles.set((4, 0), 2)
    tile_grid = tiles.grid({0: 0, 1: 1, 2: pf.Tile(gate=True)})

    chart = pf.Chart(
        pf.State("choose", then=pf.Pattern(["slam", "rest"])),
        pf.State("slam", duration=1, then=pf.Go("choose"), turn=True, tags="slow"),
        pf.State("rest", duration=2, then="choose", on={"arrive": "slam"}),
    )
    scheduler = pf.Scheduler()
    machine = scheduler.add(chart.start(turn=pf.Turn()))
    stack = scheduler.add(pf.Stack(chart.start(turn=pf.Turn())))
    scheduler.update(0.75)

    mesh = pf.NavMesh(pf.Grid(ROOM), radius=0.25)
    mesh.prepare()
    world = pf.World(mesh.grid, seed=3)
    hero = world.add_agent((0.5, 0.5), speed=3, radius=0.25, avoid=True, brain=pf.Chart(pf.State("alert")))
    hero.navigate_to((7.5, 0.5))
    world.add_agent((0.5, 2.5), speed=2, radius=0.25).chase(hero, stop_distance=1, nav=mesh)
    world.add_agent((2.5, 5.5), speed=1).wander(distance=1)
    world.add_walker((0, 5), speed=4).walk_to((7, 5)).push(pf.Face("N"), pf.Teleport((0, 0)))
    world.tick(0.4)

    halves = [[(0, 0), (4, 0), (4, 1), (0, 1)], [(3, 1), (4, 1), (4, 5), (3, 5)]]
    return {
        "grid": grid,
        "link": link,
        "obstacle": crate,
        "hex_grid": pf.HexGrid(ROOM, layout="even-q"),
        "tile_map": tiles,
        "tile_grid": tile_grid,
        "mesh": mesh,
        "polygon_mesh": pf.NavMesh.from_convex(halves),
        "paths": [grid.cell_path((0, 4), (7, 4)), mesh.path((0.5, 0.5), (7.5, 0.5)), pf.Path()],
        "records": [
            grid.raycast((0, 1), (13, 1)),
            pf.Circle((1, 2), 3),
            pf.Status.LIMIT,
            pf.AgentState.MOVING,
            pf.Event("arrive", None),
            pf.LevelObject("door", "Gate", 7, "Things", "point", (1, 2), ((1, 2),), {"locked": True}),
        ],
        "scheduler": scheduler,
        "machine": machine,
        "stack": stack,
        "world": world,
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with open(FOLDER / f"format-{pf.core.saves.FORMAT}.pickle", "xb") as file:
        pickle.dump(make(), file, protocol=4)
