"""Keep away from three frogs. Run with the arrow keys, jump with Space, and hold Tab to see their moves."""

import numpy as np
import pygame

import pathfind as pf

LEVEL = """
##############################
#............................#
#............................#
#............................#
#...####H##.......####.......#
#.......H.....##........---..#
#.......H....................#
#.......H...........###..---.#
#.......H....###.............#
#.......H.................####
#..---..H..##....###.........#
#.......H..............##....#
######..H.....####...........#
#.......H...........##.......#
#.......H..###...............#
#.......H.....^^^......#.....#
##############################
"""
TILE, SIZE, RUN, JUMP, GRAVITY, START = 32, (22, 28), 190, 500, 1200, (80, 498)
cells = np.array([list(row) for row in LEVEL.split()])
grid = pf.Grid(cells != "#", cell_size=TILE)
marks = {"one_way": cells == "-", "ladders": cells == "H", "hazards": cells == "^"}
nav = pf.Platformer(
    grid, size=SIZE, run_speed=RUN, jump_speed=JUMP, gravity=GRAVITY, climb_speed=110, **marks
)


class Hero:
    """The game's own physics. The frogs need none, since the world moves them."""

    def __init__(self):
        self.position, self.fall_speed, self.stands = pygame.Vector2(START), 0.0, False

    def touches(self, kinds):
        (left, top), (right, bottom) = (
            (self.position + side * pygame.Vector2(SIZE)) // TILE for side in (-0.499, 0.499)
        )
        return np.isin(cells[int(top) : int(bottom) + 1, int(left) : int(right) + 1], list(kinds)).any()

    def update(self, keys, dt):
        step = (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]) * RUN * dt
        self.position.x += step
        if self.touches("#"):
            self.position.x -= step
        if keys[pygame.K_SPACE] and self.stands:
            self.fall_speed = -JUMP
        self.fall_speed = min(self.fall_speed + GRAVITY * dt, 900)
        if keys[pygame.K_UP] and self.touches("H"):
            self.fall_speed = -110
        on_platform = self.touches("-") or self.fall_speed < 0 or keys[pygame.K_DOWN]
        self.position.y += self.fall_speed * dt
        self.stands = False
        if self.touches("#" if on_platform else "#-"):
            self.stands = self.fall_speed > 0
            edge = SIZE[1] / 2 if self.stands else -SIZE[1] / 2
            self.position.y = ((self.position.y + edge) // TILE + (not self.stands)) * TILE - edge
            self.fall_speed = 0


hero, world, caught = Hero(), pf.World(nav), []
homes = [(650, 114), (880, 274), (860, 498)]
frogs = [world.add_agent(home, speed=speed) for home, speed in zip(homes, (90, 120, 150), strict=True)]
for frog in frogs:
    frog.chase(hero, stop_distance=20, on_arrive=caught.append)

pygame.init()
screen, clock = pygame.display.set_mode((960, 544)), pygame.time.Clock()
drawer, lives_lost = pf.Drawer(screen), 0

while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    dt, keys = min(clock.tick(60) / 1000, 1 / 30), pygame.key.get_pressed()
    hero.update(keys, dt)
    world.tick(dt)
    if caught or hero.touches("^"):
        caught.clear()
        hero.position, lives_lost = pygame.Vector2(START), lives_lost + 1
        for frog, home in zip(frogs, homes, strict=True):
            frog.position = home

    drawer.platformer(nav, arcs=keys[pygame.K_TAB])
    drawer.agents(frogs, color="green", labels=False, paths=keys[pygame.K_TAB])
    pygame.draw.rect(screen, "royalblue", (hero.position - pygame.Vector2(SIZE) / 2, SIZE))
    drawer.label((480, 60), f"Lives lost: {lives_lost}")
    pygame.display.flip()
