"""Click to walk on a Tiled map, or on the fisher to talk. You can hop down a ledge, but not climb it."""

from pathlib import Path

import numpy as np
import pygame

import pathfind as pf

HERE = Path(__file__).parent
level = pf.load_level(HERE / "meadow.tmx")
# The tileset's properties are named after Tile's options. A ledge has enter="N" and leave="S".
rules = {tile: pf.Tile(**properties) for tile, properties in level.tile_properties("Ground").items()}
grid = level.tilemap().grid(rules, diagonal="never")

world = pf.World(grid)
hero, fisher = (
    world.add_walker(grid.cell_at(level.object(name).position), speed=6, reserve=True)
    for name in ("hero", "fisher")
)
hero.heard = None


@hero.on("touch")
def talk(event):
    if event.cell == fisher.cell:
        hero.heard = level.object("fisher").properties["says"]


pygame.init()
screen, clock = pygame.display.set_mode((640, 448)), pygame.time.Clock()
sheet, ground = pygame.image.load(HERE / "meadow.png"), screen.copy()
for (y, x), tile in np.ndenumerate(level.tiles("Ground")):
    ground.blit(sheet, (32 * x, 32 * y), (32 * (int(tile) - 1), 0, 32, 32))
drawer = pf.Drawer(screen, opacity=0.6)

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEBUTTONDOWN and grid.in_bounds(cell := grid.cell_at(event.pos)):
            hero.heard = None
            hero.walk_to(cell)
    world.tick(clock.tick(60) / 1000)

    screen.blit(ground, (0, 0))
    if pygame.key.get_pressed()[pygame.K_TAB]:  # what the search sees
        drawer.draw(grid)
    drawer.agents(fisher, color="orange", labels=False)
    drawer.agents(hero, color="purple", labels=False)
    if hero.heard:
        drawer.label((fisher.position[0], fisher.position[1] - 44), hero.heard)
    pygame.display.flip()
