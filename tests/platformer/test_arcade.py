"""Flights and orders through arcade's own physics. It needs no window."""

import random
import re
from pathlib import Path

import pytest
from box_physics import TILE, USUAL, random_level, some_flights

import pathfind as pf

arcade = pytest.importorskip("arcade")


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_every_flight_lands_in_arcade(rate, seeds=2, flights=30):
    for seed in range(seeds):
        nav = random_level(seed, extras="").nav(y_up=True)
        walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
        for y in range(nav.grid.height):
            for x in range(nav.grid.width):
                if nav.grid.is_blocked((x, y)):
                    walls.append(arcade.SpriteSolidColor(TILE, TILE, *nav.grid.cell_center((x, y))))
        sprite = arcade.SpriteSolidColor(*USUAL["size"])
        engine = arcade.PhysicsEnginePlatformer(
            sprite, walls=walls, gravity_constant=USUAL["gravity"] / rate**2
        )
        for move in some_flights(nav, seed, flights):
            sprite.position, sprite.change_y, speed, jumps = move.start, 0, 0, 0
            for _ in range(int((move.duration + 0.5) * rate)):
                controls = move.controls(sprite.position, 1 / rate, fall_speed=speed, jumps=jumps)
                sprite.change_x = controls.run * USUAL["run_speed"] / rate
                if controls.jump and engine.can_jump():
                    engine.jump(USUAL["jump_speed"] / rate)
                    jumps += 1
                before = sprite.center_y
                engine.update()
                speed = (before - sprite.center_y) * rate
                if sprite.change_y == 0 and abs(sprite.center_y - move.end[1]) < 0.5:
                    break
            assert sprite.position == pytest.approx(move.end, abs=1.01) and engine.can_jump(), move


def assert_arrives(level, nav, start, goal, rate):
    """By the manual's own lines."""
    page = (Path(__file__).parents[2] / "docs" / "platformers.md").read_text(encoding="utf-8")
    frame = compile(re.search(r"### In arcade.*?```py\n(.*?)```", page, re.DOTALL)[1], "manual", "exec")
    lists = {name: arcade.SpriteList(lazy=True) for name in ("ladders", "platforms", "floors")}
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for y, row in enumerate(level.rows):
        for x, kind in enumerate(row):
            tile = arcade.SpriteSolidColor(TILE, TILE, *nav.grid.cell_center((x, len(level.rows) - 1 - y)))
            if kind in "#H":
                (walls if kind == "#" else lists["ladders"]).append(tile)
            if level.is_platform(x, y):
                lists["platforms"].append(tile)
    sprite, world = arcade.SpriteSolidColor(*USUAL["size"], *start), pf.World(nav)
    sprite.hangs, enemy = False, world.add_agent(start)
    engine = arcade.PhysicsEnginePlatformer(sprite, walls=[walls, lists["floors"]])
    names = {name.upper(): value for name, value in nav.physics.items()} | lists
    names |= {"world": world, "enemy": enemy, "sprite": sprite, "engine": engine, "dt": 1 / rate}
    order, most = enemy.navigate_to(goal), 1.3 * nav.path(start, goal).cost + 0.3
    while not order.done and world.time < most:
        exec(frame, names)
    assert order.result == "arrived", (start, goal)


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_orders_are_carried_out_in_arcade(rate, seeds=range(3)):
    for seed in seeds:
        level, rng = random_level(seed, extras="-HH"), random.Random(seed)
        nav = level.nav(y_up=True)
        for _ in range(8):
            start, goal = ((rng.uniform(a[0], b[0]), a[1]) for a, b in rng.choices(nav.surfaces, k=2))
            if nav.path(start, goal):
                assert_arrives(level, nav, start, goal, rate)


def test_a_landing_is_seen_though_arcade_lifts_the_body():
    level = random_level(615, extras="")
    assert_arrives(level, level.nav(y_up=True), (803.6, 495), (722.8, 335), 30)
