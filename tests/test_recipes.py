"""Plays each recipe of the manual."""

import re
from itertools import combinations
from math import dist
from pathlib import Path
from types import ModuleType

PAGE = (Path(__file__).parents[1] / "docs" / "recipes.md").read_text(encoding="utf-8")


def recipe(title):
    game = ModuleType("recipe")
    exec(re.search(rf"## {title}\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1], vars(game))
    return game


def run(game, seconds, *inputs):
    return [game.update(1 / 30, *inputs) for _ in range(round(30 * seconds))][-1]


def test_towers_never_shut_the_last_gap():
    game = recipe("Tower defence")
    run(game, 1)
    assert not game.build(game.grid.cell_at(game.world.agents[0].position))
    assert not game.build(game.ENTRANCE) and not game.build(game.EXIT)
    assert [game.build((10, y)) for y in range(9)] == [True] * 8 + [False]
    assert not game.build((10, 0)) and game.grid.is_blocked((10, 0))
    run(game, 10)
    assert len(game.leaked) >= 10 and all(creep.state == "moving" for creep in game.world.agents)


def test_the_horde_packs_round_the_player_and_is_blown_back():
    game = recipe("A horde")
    run(game, 1, (0, 1))
    run(game, 15)
    assert dist(game.player.position, (600, 150)) < 0.01
    assert game.world.positions[:, 0].min() > 21 * 16  # all are through the gap
    assert sum(zombie.state == "arrived" for zombie in game.world.agents) >= 6
    assert min(dist(a, b) for a, b in combinations(game.world.positions.tolist(), 2)) > 9.7
    near = len(game.world.within(game.player, 50))
    game.explode(*game.player.position)
    run(game, 0.3)
    assert len(game.world.within(game.player, 50)) < near


def test_the_colony_keeps_delivering():
    game = recipe("A colony")
    for _ in range(3):
        game.stock.clear()
        run(game, 30)
        assert len(game.stock) >= 32


def test_the_squad_crosses_the_bridge_and_attacks_one_enemy_after_another():
    game = recipe("An RTS")
    march = game.move(game.squad, (480, 140))
    assert run(game, 15) == [] and march.result == "arrived"
    game.attack(game.squad)
    assert {target for _, target in run(game, 5)} == set(game.enemies)
    game.world.remove(game.enemies.pop())
    run(game, 5)
    assert all(unit.target is game.enemies[0] for unit in game.squad)


def test_the_guard_hears_round_walls_and_raises_the_alarm_on_sight():
    game = recipe("Stealth")
    run(game, 2)
    game.make_noise((380, 50), 200)  # near, but behind the long wall
    assert game.guard.brain.state == "patrol"
    game.make_noise((380, 240), 400)
    run(game, 4)
    assert game.guard.brain.state == "investigate" and dist(game.guard.position, (380, 240)) < 1
    game.thief.position = 470, 260
    run(game, 3)
    assert game.guard.brain.state == "alarm" and dist(game.guard.position, game.thief.position) < 1


def test_the_enemy_reaches_the_top_platform():
    game = recipe("A platformer")
    run(game, 12)
    assert game.enemy.state == "arrived" and dist(game.enemy.position, game.player.position) < 30.01
