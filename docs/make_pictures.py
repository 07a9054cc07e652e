"""Draws docs/pictures with the library itself: `python docs/make_pictures.py [name ...]`.

A scene yields its frames. One frame makes a PNG file, and more make a GIF. It needs the "test" extra.
"""

import os
import random
import re
import runpy
import sys
from itertools import islice
from math import cos, sin
from pathlib import Path
from types import ModuleType

import numpy as np
from PIL import Image

import pathfind as pf

DOCS = Path(__file__).parent
FRAME = 0.08  # seconds
WIDTH = 640
SCENES = {}
ROOMS = """
    ########################################
    #.......#..........#..........#........#
    #.......#..........#..........#........#
    #..##...#...~~~...............#...##...#
    #..##.......~~~~.......##.........##...#
    #...........~~~~...#...##..............#
    #.......#....~~....#..........#........#
    #.......#..........#..........#........#
    ####..######..##########..########..####
    #.............#.............#..........#
    #.............#.....~~~.....#..........#
    #....###...........~~~~~.........##....#
    #....###...........~~~~~.........##....#
    #.............#.....~~~.....#..........#
    #.............#.............#..........#
    ########################################
"""


def scene(function):
    SCENES[function.__name__.replace("_", "-")] = function


def recipe(title):
    page, game = (DOCS / "recipes.md").read_text(encoding="utf-8"), ModuleType("recipe")
    exec(re.search(rf"## {title}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], vars(game))
    return game


def play(update, seconds):
    """Yields the number of each frame, after the ticks that lead to it."""
    for number in range(round(seconds / FRAME)):
        for _ in range(4):
            update(FRAME / 4)
        yield number


def rooms():
    return pf.Grid.from_text(ROOMS, {"~": 3})


def show(*things, size=WIDTH, paths=False, labels=False, **agents_by_color):
    picture = pf.Picture(*things, size=size)
    for color, agents in agents_by_color.items():
        picture.agents(agents, color=color, paths=paths, labels=labels)
    return picture


def side_by_side(*pictures):
    gap = np.full((len(pictures[0].pixels), 8, 3), 128, np.uint8)
    return np.hstack([part for picture in pictures for part in (gap, picture.pixels)][1:])


@scene
def chase():
    grid, rng = rooms(), random.Random(1)
    world = pf.World(grid)
    hero = world.add_agent((17.5, 2), speed=6.5, radius=0.42, avoid=[])
    hero.follow([(27, 2.5), (37, 6), (36.5, 10), (26, 10.5)])
    monsters = []
    for den in (3, 2), (3, 12), (11, 12):
        for _ in range(30):
            start = grid.random_point(rng, near=den, distance=3.5, radius=0.3)
            monsters.append(world.add_agent(start, speed=rng.uniform(4, 5.5), radius=0.27, avoid=True))
            monsters[-1].chase(hero)
    world.tick(0.3)
    for _ in play(world.tick, 9):
        yield show(grid, size=800, red=monsters, blue=hero).pixels


@scene
def tutorial():
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    game = runpy.run_path(str(DOCS.parent / "examples" / "tutorial" / "game.py"))
    world, pygame = game["new_game"](), game["pygame"]
    world.hero.follow([(128, 300), (300, 305), (500, 400)])
    for _ in play(world.tick, 6.4):
        game["draw"](world)
        yield pygame.surfarray.array3d(game["screen"]).swapaxes(0, 1)
    pygame.quit()


@scene
def tower_defence():
    game = recipe("Tower defence")
    towers = [(x, y if x == 10 else 8 - y) for x in (5, 10, 15) for y in range(7)]
    game.update(5)
    for number in play(game.update, 7):
        if towers and number % 2 and not game.build(cell := towers.pop(0)):
            towers.append(cell)
        route = game.grid.path(*map(game.grid.cell_center, (game.ENTRANCE, game.EXIT)), radius=9)
        yield show(game.grid, route, red=game.world).pixels


@scene
def horde():
    game = recipe("A horde")
    for _ in play(lambda dt: game.update(dt, (0, 0.15)), 6):
        yield show(game.grid, size=480, green=game.world, blue=game.player).pixels


@scene
def colony():
    game = recipe("A colony")
    for _ in play(game.update, 7):
        laden = [each for each in game.world.walkers if each.brain.state == "carry"]
        yield show(game.grid, blue=game.world, orange=laden).pixels


@scene
def rts():
    game = recipe("An RTS")
    game.move(game.squad, (480, 140))
    for _ in play(game.update, 8):
        yield show(game.grid, blue=game.squad, red=game.enemies).pixels


@scene
def stealth():
    game = recipe("Stealth")
    for _ in play(game.update, 10):
        yield show(game.grid, game.update(0), red=game.guard, blue=game.thief).pixels


@scene
def platformer():
    game = recipe("A platformer")
    player = pf.World().add_agent(game.player.position, speed=0, radius=13)
    for _ in play(game.update, 7):
        picture = pf.Picture(game.nav.grid, size=WIDTH)
        picture.platformer(game.nav, arcs=False)
        picture.agents(player, labels=False, color="blue")
        picture.agents(game.enemy, labels=False, color="red")
        yield picture.pixels


@scene
def agents():
    grid = rooms()
    world = pf.World(grid, seed=2)
    guard, dog, cat = (world.add_agent(at, speed=6, radius=0.45) for at in [(11, 2), (2, 13), (26, 6)])
    guard.follow([(27, 2), (26, 13), (12, 10), (11, 2)], loop=True)
    dog.chase(guard, stop_distance=1.5)
    cat.flee(guard, distance=9)
    for _ in play(world.tick, 8):
        picture = show(grid, paths=True, blue=guard, red=dog, green=cat)
        for agent, order in (guard, "follow"), (dog, "chase"), (cat, "flee"):
            picture.label((agent.position[0], agent.position[1] - 0.5), order)
        yield picture.pixels


@scene
def crowds():
    grid = pf.Grid.empty(40, 14)
    grid.fill((16, 0, 8, 4), 0)
    grid.fill((16, 10, 8, 4), 0)
    world, sides = pf.World(grid), {"blue": [], "orange": []}
    for x, y in np.ndindex(6, 7):
        left, right = (2 + 1.3 * x, 3 + 1.3 * y), (31.5 + 1.3 * x, 3.2 + 1.3 * y)
        for side, start, goal in ("blue", left, right), ("orange", right, left):
            sides[side].append(world.add_agent(start, speed=5, radius=0.35, avoid=True))
            sides[side][-1].navigate_to(goal)
    for _ in play(world.tick, 8):
        yield show(grid, **sides).pixels


@scene
def joint_plans():
    grid = pf.Grid.from_text(["..####.####..", ".............", "..#########.."], diagonal="never")
    starts, world = [(x, y) for x in (0, 12) for y in range(3)], pf.World(grid)
    for path in grid.plan_together(starts, [(12 - x, y) for x, y in starts], effort=1):
        world.add_walker(path[0], speed=4, reserve=True).follow(path)
    for _ in play(world.tick, 8):
        yield show(grid, size=520, blue=world.walkers[:3], orange=world.walkers[3:]).pixels


@scene
def graphs():
    rng, graph = random.Random(4), pf.Graph()
    for x, y in np.ndindex(9, 4):
        graph.add_node((x, y), (10 * x + rng.uniform(-3, 3), 9 * y + rng.uniform(-3, 3)))
        for other in (x - 1, y), (x, y - 1):
            if min(other) >= 0 and rng.random() < 0.8:
                graph.add_edge((x, y), other)
    world = pf.World(graph)
    cart = world.add_agent(graph.point((0, 0)), speed=22, radius=1.3)
    cart.navigate_to(graph.point((8, 3)))
    for _ in play(world.tick, 6):
        picture = pf.Picture(pf.Grid.empty(92, 38, origin=(-6, -5)), size=WIDTH + 4)
        picture.graph(graph, labels=False)
        picture.agents(cart, labels=False)
        yield picture.pixels


@scene
def atlases():
    yard = pf.Grid.from_text([".....#...."] * 6)
    cellar = pf.Grid.from_text(
        ["..........", "...#......", "...#..#...", "...#..#...", "......#...", "." * 10]
    )
    atlas = pf.Atlas({"yard": yard, "cellar": cellar})
    for stairs in (1.5, 1.5), (8.5, 4.5):
        atlas.add_link(("yard", stairs), ("cellar", stairs), cost=1)
    world = pf.World(atlas)
    world.add_agent(("yard", (3.5, 5)), speed=4, radius=0.35).navigate_to(("yard", (7, 1)))
    for _ in play(world.tick, 5):
        pictures = {name: pf.Picture(atlas[name], size=320) for name in atlas.maps}
        for name, picture in pictures.items():
            picture.atlas(atlas, name, world)
            picture.label((0.9, 0.7), name)
        yield side_by_side(*pictures.values())


@scene
def grids():
    grid = rooms()
    picture = pf.Picture(grid, size=WIDTH)
    picture.cells(list(grid.cell_path((2, 2), (37, 13))))
    picture.path(grid.path((2.5, 2.5), (37.5, 13.5), radius=0.4))
    yield picture.pixels


@scene
def rules():
    grid = pf.Grid.from_text(
        ["....#.....#.....", "..........#.....", "....#.....#....."] + ["....#.....#....."] * 2
    )
    grid.set_passage((4, 1), enter="W", leave="E")
    grid.add_link((8, 4), (12, 0))
    yield pf.Picture(grid, grid.cell_path((0, 4), (15, 4)), size=WIDTH).pixels


@scene
def fields():
    grid = pf.Grid.from_text([row[:20] for row in ROOMS.split()], {"~": 3})
    sight = pf.Picture(grid, grid.field_of_view((10, 5), 9), size=320)
    sight.cells([(10, 5)], color=(40, 104, 224, 255))
    yield side_by_side(pf.Picture(grid, grid.distance_field([(3, 13)]), size=320), sight)


@scene
def hexagons():
    grid = pf.HexGrid.from_text([row[1:19] for row in ROOMS.split()[1:8]], {"~": 3})
    yield pf.Picture(
        grid, grid.reachable_cells((5, 4), 3), grid.cell_path((5, 4), (17, 4)), size=WIDTH
    ).pixels


@scene
def navmesh():
    rocks = [
        [(4, 3), (9, 2), (10, 6), (6, 9)],
        [(13, 7), (19, 6), (21, 12), (15, 14)],
        [(31, 5), (37, 8), (32, 12)],
    ]
    mesh = pf.NavMesh.from_polygons([(0, 1), (20, 0), (40, 1), (41, 15), (18, 16), (0, 15)], rocks)
    boulder = mesh.add_obstacle((24, 3, 3, 5))
    for number in range(40):
        angle = number * np.pi / 20
        boulder.move_by((0.1 * sin(angle), 0.5 * cos(angle - 1.2)))
        yield pf.Picture(mesh, mesh.path((2, 6), (39, 5)), size=WIDTH).pixels


def save(name, folder, most_frames=None):
    frames = list(islice(SCENES[name](), most_frames))
    # One small palette for all frames, so that a GIF stores only what moves.
    sample = Image.fromarray(np.vstack(frames[:: len(frames) // 6 + 1]))
    palette = sample.quantize(128 if len(frames) == 1 else 31, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (
        Image.fromarray(each).quantize(palette=palette, dither=Image.Dither.NONE) for each in frames
    )
    file = folder / f"{name}.{'gif' if rest else 'png'}"
    first.save(file, save_all=bool(rest), append_images=rest, duration=1000 * FRAME, loop=0, optimize=True)
    return file


if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        file = save(name, DOCS / "pictures")
        print(f"{file.name}: {file.stat().st_size // 1000} kB")
