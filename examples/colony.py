"""Forty haulers carry goods between rooms, through doors one cell wide. Click to build or dig a wall."""

import random

import pygame

import pathfind as pf

grid = pf.Grid.empty(37, 25, cell_size=26, diagonal="never")
floor = []
for x in range(1, 37, 9):
    for y in range(1, 25, 8):
        grid.fill((x, y, 8, 7), 0)
        grid.fill((x + 1, y + 1, 6, 5), 1)
        grid.set_cost((x + 3, y), 1)  # two doors
        grid.set_cost((x + 7, y + 3), 1)
        floor += [(x + i, y + j) for i in range(1, 7) for j in range(1, 6)]

world, dice, delivered = pf.World(grid), random.Random(1), 0


def haul(hauler):
    hauler.walk_to(dice.choice(floor), on_done=lambda move: deliver(hauler, move))


def deliver(hauler, move):
    global delivered
    delivered += move.result == "arrived"
    haul(hauler)


haulers = [world.add_walker(cell, speed=dice.uniform(3, 6), reserve=True) for cell in dice.sample(floor, 40)]
for hauler in haulers:
    haul(hauler)
cat = world.add_walker((9, 12), speed=6, reserve=True, yields=True)  # steps aside, and goes back to sleep

pygame.init()
screen, clock = pygame.display.set_mode((962, 650)), pygame.time.Clock()
drawer = pf.Drawer(screen)

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEBUTTONDOWN:
            cell = grid.cell_at(event.pos)
            grid.set_cost(cell, 1 if grid.is_blocked(cell) else 0)
    world.tick(clock.tick(60) / 1000)

    drawer.draw(grid)
    for position in world.walker_positions[:-1]:
        pygame.draw.circle(screen, "sienna", position, 9)
    pygame.draw.circle(screen, "orange", cat.position, 9)
    pygame.display.set_caption(f"{delivered} delivered")
    pygame.display.flip()
