"""The tutorial's game. Collect the coins with the arrow keys. F5 saves, F9 loads and R starts again."""

import math
import pickle
from pathlib import Path

import numpy as np
import pygame

import pathfind as pf

HERE = Path(__file__).parent
SIGHT, FOV = 170, math.radians(100)
SAVE = Path("crypt.save")
level = pf.load_level(HERE / "crypt.tmx")

pygame.init()
screen = pygame.display.set_mode((800, 512))
tiles, background = pygame.image.load(HERE / "tiles.png"), screen.copy()
for layer in "Floor", "Walls":
    for (row, column), tile in np.ndenumerate(level.tiles(layer)):
        if tile:
            background.blit(tiles, (32 * column, 32 * row), (32 * (int(tile) - 1), 0, 32, 32))


def sees_hero(monster):
    return monster.can_see(monster.world.hero, SIGHT, FOV)


def lost_hero(monster):
    return not monster.can_see(monster.world.hero, 2 * SIGHT)


def patrol(monster):
    monster.follow(monster.route, loop=True)


def chase(monster):
    monster.chase(monster.world.hero, speed=120, stop_distance=26)


def shout_and_chase(monster):
    chase(monster)
    for other in monster.world.within(monster, 400, "monsters"):
        other.brain.send("shout")


def search(monster):
    monster.navigate_to(monster.world.hero.position, speed=120, stop_distance=26)


def look_around(monster, event):
    monster.wander(distance=100)


def bite(monster, dt):
    if math.dist(monster.position, monster.world.hero.position) < 30:
        monster.world.hero.health -= 8 * dt


BRAIN = pf.Chart(
    pf.State("patrol", enter=patrol, on={"shout": "search"}, when=[(sees_hero, "chase")]),
    pf.State("chase", enter=shout_and_chase, update=bite, when=[(lost_hero, "search")]),
    pf.State(
        "search",
        enter=search,
        on={"arrive": look_around},
        when=[(sees_hero, "chase")],
        duration=6,
        then="patrol",
    ),
)


def add_monster(world, route):
    monster = world.add_agent(route[0], speed=60, radius=12, avoid=True, group="monsters")
    monster.route = route
    monster.brain = BRAIN  # last, since the first state starts at once and reads the route
    return monster


def new_game():
    grid = level.grid(walls="Walls", costs={"water": 3})
    world = pf.World(grid, terrain_speed=True)
    world.hero = world.add_agent(level.object("hero").position, speed=150, radius=11, avoid=[])
    world.hero.health = 100
    world.coins = [coin.position for coin in level.objects("coin")]
    world.monsters = [add_monster(world, route.points) for route in level.objects("patrol")]
    return world


def update(world, dt):
    hero, keys = world.hero, pygame.key.get_pressed()
    way = pygame.Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
    hero.drive(way * hero.speed)
    if hero.health > 0 and world.coins:
        world.tick(dt)
    world.coins = [coin for coin in world.coins if math.dist(coin, hero.position) > 20]


def draw(world):
    screen.blit(background, (0, 0))
    for coin in world.coins:
        pygame.draw.circle(screen, "gold", coin, 7)
    for monster in world.monsters:
        draw_monster(monster)
    draw_body(world.hero, "deepskyblue")
    pygame.draw.rect(screen, "tomato", (32, 10, 2 * max(world.hero.health, 0), 12))
    if world.hero.health <= 0 or not world.coins:
        words = "Caught!" if world.coins else "You win!"
        screen.blit(pygame.Font(size=30).render(f"{words} Press R.", True, "white"), (320, 6))


def draw_monster(monster):
    view = monster.world.nav.visibility_polygon(monster.position, SIGHT, monster.facing, FOV)
    light = pygame.Surface((2 * SIGHT, 2 * SIGHT))
    corner = np.subtract(monster.position, SIGHT).round()
    pygame.draw.polygon(light, (40, 6, 0) if sees_hero(monster) else (30, 28, 5), view - corner)
    screen.blit(light, corner, special_flags=pygame.BLEND_RGB_ADD)
    draw_body(monster, "olivedrab3")


def draw_body(agent, color):
    pygame.draw.circle(screen, color, agent.position, agent.radius)
    for angle in -35, 35:
        eye = agent.position + pygame.Vector2(agent.facing).rotate(angle) * 7
        pygame.draw.circle(screen, "black", eye, 2)


def on_key(world, key):
    if key == pygame.K_F5:
        SAVE.write_bytes(pickle.dumps(world))
    elif key == pygame.K_F9 and SAVE.exists():
        return pickle.loads(SAVE.read_bytes())
    return new_game() if key == pygame.K_r else world


def main():
    world, clock = new_game(), pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN:
                world = on_key(world, event.key)
        update(world, min(clock.tick(60) / 1000, 0.1))
        draw(world)
        pygame.display.flip()


if __name__ == "__main__":
    main()
