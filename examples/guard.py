"""A guard patrols, chases you on sight, and searches where it lost you. Move with the arrow keys."""

from math import radians

import pygame

import pathfind as pf

MUSEUM = """
    ####################
    #.........#........#
    #.........#........#
    #..####...#...##...#
    #..####.......##...#
    #..####............#
    #.........#........#
    #.........#####..###
    ####..#####........#
    #..........#...#...#
    #..##..............#
    #..........#...#...#
    ####################
"""
ROUND = [(60, 60), (340, 60), (700, 100), (700, 420), (200, 420)]
SIGHT, FOV = 220, radians(100)
HIDEOUT = (60, 460)

grid = pf.Grid.from_text(MUSEUM, cell_size=40)
world = pf.World(grid, seed=1)
thief = world.add_agent(HIDEOUT, speed=170, radius=12)


def sees_thief(guard):
    return guard.can_see(thief, SIGHT, FOV)


def catch(guard, event):
    thief.position = HIDEOUT


GUARD = pf.Chart(
    pf.State("patrol", enter=lambda guard: guard.follow(ROUND, loop=True), when=[(sees_thief, "chase")]),
    pf.State(
        "chase",
        enter=lambda guard: guard.chase(thief, speed=150, stop_distance=24),
        when=[(lambda guard: not sees_thief(guard), "search")],
        on={"arrive": pf.Go("patrol", action=catch)},
    ),
    pf.State(
        "search",
        # A point is copied, so this is where the thief slipped out of sight.
        pf.State(
            "run", enter=lambda guard: guard.navigate_to(thief.position, speed=150), on={"arrive": "look"}
        ),
        pf.State("look", enter=lambda guard: guard.wander(distance=100)),
        duration=6,
        then="patrol",
        when=[(sees_thief, "chase")],
    ),
)
guard = world.add_agent(ROUND[0], speed=90, radius=14, brain=GUARD)

pygame.init()
screen, clock = pygame.display.set_mode((800, 520)), pygame.time.Clock()
drawer = pf.Drawer(screen)

while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    keys = pygame.key.get_pressed()
    way = pygame.Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
    thief.drive(way * thief.speed)
    world.tick(clock.tick(60) / 1000)

    drawer.draw(grid, grid.visibility_polygon(guard.position, SIGHT, guard.facing, FOV), guard)
    drawer.agents(thief, color="purple", paths=False, labels=False)
    pygame.display.flip()
