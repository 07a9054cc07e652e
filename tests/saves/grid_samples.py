"""Edited grids with their handles, and a script that uses them. Release 0.1.0 can run both.

`format-1/grids.pickle.z` holds `{seed: (scene, play(copy of scene))}` for `SEEDS`, as that release pickled it
under NumPy 1.26.0.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

import pathfind as pf

SEEDS = range(8)
WIDTH, HEIGHT = 14, 11


class Dungeon(pf.Grid):
    def __init__(self, costs, **options):
        super().__init__(costs, **options)
        self.name, self._links, self._shape = "crypt", ["the game's own"], "round"


@dataclass(frozen=True)
class Lava(pf.Tile):
    damage: int = 0


def random_cell(rng):
    return int(rng.integers(WIDTH)), int(rng.integers(HEIGHT))


def make_scene(seed):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 1, 1, 1, 2.5], (HEIGHT, WIDTH))
    diagonal = ["never", "clear", "one_side", "always"][seed % 4]
    grid = (Dungeon if seed % 2 else pf.Grid)(
        costs, cell_size=2, origin=(-3, 1), diagonal=diagonal, diagonal_cost=1.5
    )
    layout = ["odd-r", "even-r", "odd-q", "even-q"][seed % 4]
    hexes = pf.HexGrid(costs, layout=layout, **({"cell_size": (7, 9), "side": 3} if seed < 4 else {}))
    obstacles = [grid.add_obstacle((1, 3, 4, 4))]
    if seed % 3 == 0:
        grid.set_walls([(5, 5, 2, 2)])
        grid.clear()
    if seed >= 4:
        grid.set_walls([SimpleNamespace(rect=(9, 9, 3, 3), tag="tree"), (0, 1, 9, 9)], tags="tree", margin=1)
    obstacles += [
        grid.add_obstacle(pf.Circle((4, 6), 3), opaque=False),
        grid.add_obstacle([(12, 2), (20, 4), (14, 9)], margin=0.5),
        grid.add_obstacle((-50, -50, 1, 1)),
        grid.add_obstacle((18, 16, 3, 3)),
    ]
    obstacles[-1].remove()
    obstacles[1].owner = grid
    grid.set_passage(random_cell(rng), enter="NE", leave="SWN")
    links = []
    for each in (grid, hexes):
        a, b, c = (1, 9), (12, 1), (6, 6)
        for cell in (a, b, c):
            each.set_cost(cell, 3)
        each.set_opaque(random_cell(rng))
        each.set_opaque(random_cell(rng), False)
        each.set_blocked(random_cell(rng))
        links += [each.add_link(b, a, cost=2), each.add_link(b, c)]
        each.remove_link(a, b)
        each.remove_link(b, c)
        links += [each.add_link(b, a, cost=2), each.add_link(a, c, cost=0.5, two_way=False)]
        links[-1].label = "chute"
        each.handles = links
        if seed % 4 < 2:
            each.prepare()
    tiles = pf.TileMap({"floor": rng.integers(4, size=(5, 6)), 7: np.zeros((5, 6), int)}, cell_size=4)
    rules = {0: pf.Tile(), 1: Lava(3, damage=9), 2: pf.Tile(gate=True), 3: pf.Tile(enter="NS", layers="main")}
    tile_grids = [tiles.grid(rules), tiles.grid({1: 0}, default=2, diagonal=False)]
    tiles.set_gate((2, 2))
    tiles.title, tile_grids[0].tiles = "cellar", tiles
    return {
        "obstacles": obstacles,  # before the grid, so that a cycle is entered from a handle
        "grid": grid,
        "hexes": hexes,
        "links": links,
        "tile_grids": tile_grids,
        "tiles": tiles,
        "values": [rules[1], pf.Circle((1, 2), 3), grid.raycast((0, 4), (99, 30)), pf.Grid, pf.astar],
    }


def describe(grid):
    cells = [(x, y) for y in range(grid.height) for x in range(grid.width)]
    return [
        (type(grid), grid.origin, grid.cell_size, grid.cell_center((3, 3)), grid.version),
        grid.costs.tolist(),
        grid.links,
        [grid.is_opaque(cell) for cell in cells],
        [round(grid.cell_path(a, b).cost, 6) for a, b in zip(cells[::3], cells[::-2], strict=False)],
    ]


def play(scene):
    """Use every handle, and list what the grids say after each step."""
    grid, hexes, tiles = scene["grid"], scene["hexes"], scene["tiles"]
    answers = [describe(grid), describe(hexes), hexes.cell_corners((1, 1)), scene["values"]]
    answers += [[getattr(grid, name, None) for name in ("name", "_links", "_shape")], tiles.title]
    answers += [grid.handles is scene["links"], scene["obstacles"][1].owner is grid, scene["links"][3].label]
    for link in scene["links"]:
        link.remove()
        answers.append((link.start, link.end, link.cost, link.two_way, grid.links, hexes.links))
    for obstacle in scene["obstacles"]:
        answers.append((obstacle.shape, obstacle.removed))
        if not obstacle.removed:
            obstacle.move_by((3, 1))
    answers.append(describe(grid))
    for obstacle in scene["obstacles"]:
        obstacle.remove()
    grid.set_walls([])
    for y in range(HEIGHT):
        grid.set_blocked((5, y), False)
    answers.append(describe(grid))
    tiles.set((0, 0), 1, layer=7)
    answers.append(tiles.gate_is_open((2, 2)))
    tiles.set_gates(2)
    return [*answers, scene["tile_grids"][0].tiles is tiles, *map(describe, scene["tile_grids"])]
