"""Draws docs/picture.png, for the README: `python docs/make_picture.py`."""

from pathlib import Path

import numpy as np
from PIL import Image

import pathfind as pf

KEEP = """
    ########################
    #......#.......#.......#
    #......#.......#.......#
    #..##..#..~~~..........#
    #..##.....~~~~.....##..#
    #.........~~~~.#...##..#
    #......#..~~~..#.......#
    #......#.......#.......#
    ###..######..######..###
    #..........#...........#
    #..........#....~~~....#
    #...###....#...~~~~~...#
    #...###........~~~~~...#
    #...............~~~....#
    #..........#...........#
    #####..#########..######
    #........#......#......#
    #........#.............#
    #...##.................#
    #...##.......##........#
    #........#...##..#.....#
    #........#.......#.....#
    #........#.......#.....#
    ########################
"""
SIZE, GAP = 336, 8

grid = pf.Grid.from_text(KEEP, {"~": 4})
route = pf.Picture(
    grid, grid.distance_field([(21, 21)]), grid.path((1.5, 1.5), (21.5, 21.5), radius=0.4), size=SIZE
)

rocks = [
    [(4, 4), (9, 3), (10, 7), (6, 10)],
    [(14, 3), (20, 5), (19, 11), (16, 8), (13, 9)],
    [(3, 14), (8, 13), (9, 19), (5, 20)],
    [(11, 12), (17, 13), (19, 18), (13, 20)],
]
mesh = pf.NavMesh.from_polygons([(0, 1), (12, 0), (24, 0), (23, 12), (24, 24), (10, 23), (0, 24)], rocks)
shortest = pf.Picture(mesh, mesh.path((2, 3), (21, 21)), size=SIZE)

world = pf.World(grid, seed=1)
hero = world.add_agent((20.5, 20.5), speed=0, radius=0.45, avoid=[])
for y, x in np.argwhere(grid.costs[:15] == 1)[::2]:
    world.add_agent((x + 0.5, y + 0.5), speed=3, radius=0.3, avoid=True).chase(hero, stop_distance=1.5)
for _ in range(270):
    world.tick(1 / 60)
crowd = pf.Picture(grid, size=SIZE)
crowd.cells(grid.field_of_view((20, 20), 9).mask & (grid.costs > 0), color="yellow")
crowd.draw(world)
crowd.agents(hero, color="red", labels=False)

gap = np.full((SIZE, GAP, 3), 255, np.uint8)
sheet = Image.fromarray(np.hstack([route.pixels, gap, shortest.pixels, gap, crowd.pixels]))
sheet.quantize(255, Image.Quantize.MAXCOVERAGE).save(Path(__file__).with_name("picture.png"), optimize=True)
