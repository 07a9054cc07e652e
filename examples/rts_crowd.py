"""An army of 300, and an ogre.

Drag with the left button to select units. Click the right one to send them, or on the ogre to attack it.
The keys 1 to 5 choose the formation.
"""

from math import dist

import pygame

import pathfind as pf

grid = pf.Grid.empty(60, 40, cell_size=16)
grid.fill((28, 0, 4, 40), 0)  # a river
grid.fill((28, 7, 4, 4), 1)  # and two bridges
grid.fill((28, 27, 4, 5), 1)
grid.fill((38, 14, 10, 10), 4)  # a marsh, which is worth going round
for rock in (pf.Circle((340, 330), 45), [(640, 470), (760, 500), (690, 570)]):
    grid.add_obstacle(rock)

world = pf.World(grid, seed=1)
army = [
    world.add_agent((40 + 15 * column, 170 + 15 * row), speed=90, radius=5, avoid=True)
    for column in range(15)
    for row in range(20)
]
ogre = world.add_agent((800, 120), speed=30, radius=18, avoid=True, mass=20)
ogre.wander(distance=80)
FORMATIONS = dict(zip("12345", [None, "keep", "line", "box", "wedge"], strict=True))
selected, corner, formation = army, None, None

pygame.init()
screen, clock = pygame.display.set_mode((960, 640)), pygame.time.Clock()
drawer = pf.Drawer(screen)


def box_to(point):
    box = pygame.Rect(corner, pygame.Vector2(point) - corner)
    box.normalize()
    return box.inflate(10, 10)


def command(point):
    if dist(point, ogre.position) < ogre.radius:
        for unit in selected:  # they take the free places round it, and the rest wait their turn
            unit.chase(ogre)
    else:
        world.move_together(selected, point, formation)


running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            corner = event.pos
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and corner:
            selected, corner = [unit for unit in army if box_to(event.pos).collidepoint(unit.position)], None
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            command(event.pos)
        elif event.type == pygame.TEXTINPUT:
            formation = FORMATIONS.get(event.text, formation)
    world.tick(clock.tick(60) / 1000)

    drawer.draw(grid)
    drawer.agents(army, color="gray")
    drawer.agents(selected, labels=False)
    drawer.agents([ogre], color="red")
    if corner:
        pygame.draw.rect(screen, "darkgreen", box_to(pygame.mouse.get_pos()), 1)
    pygame.display.flip()
