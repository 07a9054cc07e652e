"""Flights through arcade's own physics. It needs no window."""

import pytest
from box_physics import TILE, USUAL, random_level, some_flights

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
