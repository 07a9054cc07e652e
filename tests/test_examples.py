"""Plays each example game with no screen."""

import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from math import dist
from pathlib import Path

import numpy as np
import pytest
from scripted_player import Player

EXAMPLES = Path(__file__).parents[1] / "examples"


class Globals:
    def __init__(self, namespace):
        self.__dict__ = namespace


@pytest.fixture
def play(monkeypatch):
    def play(name, script):
        file, player = EXAMPLES / f"{name}.py", Player(monkeypatch)
        namespace = {"__name__": "__main__", "__file__": str(file)}
        player.script = script(Globals(namespace), player)
        exec(compile(file.read_text(encoding="utf-8"), file, "exec"), namespace)
        player.pygame.quit()
        assert player.finished

    return play


def test_the_guard_patrols_chases_searches_and_catches(play):
    def script(game, player):
        brain = game.guard.brain
        player.keys[player.pygame.K_UP] = True
        yield from player.until(lambda: game.thief.position[1] < 375)
        yield from player.until(lambda: game.guard.position[0] > 150)
        assert brain.state == "patrol" and game.thief.position == pytest.approx((60, 372))
        player.keys.clear()
        game.thief.position = 60, 60  # in range and in the open, but behind its back
        yield from player.until(lambda: game.guard.position[0] > 170)
        assert brain.state == "patrol"
        game.thief.position = 360, 100
        yield from player.until(lambda: brain.state == "chase", 2)
        yield []
        player.screenshot("guard")
        game.thief.position = 480, 60
        yield from player.until(lambda: brain.is_in("search"), 1)
        game.thief.position = game.HIDEOUT
        yield from player.until(lambda: brain.state == "look", 6)
        assert dist(game.guard.position, (480, 60)) < 15
        yield from player.until(lambda: brain.state == "patrol", 7)
        game.thief.position = game.guard.position
        yield from player.until(lambda: game.thief.position == game.HIDEOUT, 1)

    play("guard", script)


def test_the_colony_keeps_hauling_when_a_door_is_walled_up(play):
    def script(game, player):
        yield player.click(game.grid.cell_center((13, 9)))
        yield from player.until(lambda: game.delivered > 60, 25)
        player.screenshot("colony")
        assert game.grid.is_blocked((13, 9)) and all(each.state == "moving" for each in game.haulers)

    play("colony", script)


def test_the_frogs_jump_down_to_the_hero(play):
    def script(game, player):
        player.keys[player.pygame.K_SPACE] = player.keys[player.pygame.K_TAB] = True
        yield from player.until(lambda: game.hero.position.y < 460, 2)
        player.screenshot("platformer")
        player.keys.clear()
        assert all(frog.can_reach(game.START) for frog in game.frogs)
        yield from player.until(lambda: game.lives_lost == 1)

    play("platformer", script)


def test_selected_units_cross_the_river(play):
    def script(game, player):
        before = game.world.positions
        yield player.drag((300, 320), (10, 100))
        assert len(game.selected) == 15 * 11
        yield player.click((640, 130), button=3)
        yield from player.until(lambda: game.world.time > 4.5)
        player.screenshot("rts_crowd")
        yield from player.until(lambda: all(unit.state == "arrived" for unit in game.selected), 30)
        moved = np.hypot(*(game.world.positions - before).T) > 200
        assert moved[:-1].tolist() == [unit in game.selected for unit in game.army]
        yield player.click([round(each) for each in game.ogre.position], button=3)
        yield from player.until(lambda: game.selected[0].target is game.ogre, 1)
        yield from player.until(lambda: sum(unit.state == "arrived" for unit in game.selected) > 5, 15)

    play("rts_crowd", script)


def test_tactics_are_played_in_turns(play):
    def script(game, player):
        grid, knight, orc = game.grid, game.knight, game.orcs[0]
        yield player.click(grid.cell_center((15, 9)))
        assert knight.cell == (0, 2) and game.move is None
        for turn in range(8):
            if grid.distance(knight.cell, orc.cell) == 1:
                break
            goal = min(game.range_of(knight, game.MOVE), key=grid.distance_field([orc.cell]).distance)
            yield player.click(grid.cell_center(goal))
            yield from player.until(lambda: game.move is None)
            assert knight.cell == goal
            if turn == 1:
                player.screenshot("tactics")
        yield player.click(orc.position)
        assert orc not in game.world.walkers and len(game.orcs) == 2

    play("tactics", script)


def test_the_ledge_is_one_way(play):
    def script(game, player):
        hero = game.hero
        yield player.click(game.fisher.position)
        yield from player.until(lambda: hero.heard)
        assert len(hero.path) <= 14 and any(y == 6 and x < 7 for x, y in hero.path)
        yield player.click((80, 80))
        player.keys[player.pygame.K_TAB] = True
        yield []
        player.screenshot("rpg_overlay")
        player.keys.clear()
        yield []
        player.screenshot("rpg")
        yield from player.until(lambda: hero.cell == (2, 2))
        assert (17, 6) in hero.path

    play("rpg", script)


def test_the_boss_is_beaten(capsys):
    runpy.run_path(EXAMPLES / "boss_fight.py", run_name="__main__")
    story = capsys.readouterr().out
    assert "stunned" in story and "phase 2" in story and story.endswith("The dragon is beaten.\n")


NO_OPENGL = 77
ARCADE_PLAYER = f"""
import os, runpy, sys
try:
    import arcade
    arcade.Window(8, 8, antialiasing=False).close()
except Exception:
    sys.exit({NO_OPENGL})
import pathfind as pf
from pathfind.draw.on_arcade import ArcadeCanvas

game = runpy.run_path(sys.argv[1])["Game"]()
game.on_mouse_press(60, 400, 1, 0)
game.on_key_press(arcade.key.TAB, 0)
for frame in range(900):
    game.on_update(1 / 60)
    if frame == 100:
        game.on_draw()
        if folder := os.environ.get("PATHFIND_SCREENSHOTS"):
            arcade.get_image().convert("RGB").save(folder + "/arcade_slimes.png")
assert game.sprites[8].position == game.hero.position == (60, 400)
assert any(slime.state == "arrived" for slime in game.slimes)

game.clear()
pf.Drawer(game, scale=100).draw(pf.Grid.from_text("#.\\n.."), pf.Path([(3, 3), (5, 3)]))
assert sum(arcade.get_pixel(50, 50)) < 200 < 600 < sum(arcade.get_pixel(50, 150))
assert arcade.get_pixel(400, 300)[:3] == (40, 104, 224)

pictures = []
for zoom in (1, 4):
    game.clear()
    with arcade.Camera2D(position=(10, 10), zoom=zoom).activate():
        ArcadeCanvas(game).text((10, 10), "label", (0, 0, 0, 255))
    pictures.append(arcade.get_image())
assert pictures[0].tobytes() == pictures[1].tobytes() and len(pictures[0].getcolors()) > 2
"""


@pytest.mark.skipif(find_spec("arcade") is None, reason="arcade is not installed")
def test_slimes_and_the_drawer_in_arcade():
    command = [sys.executable, "-c", ARCADE_PLAYER, EXAMPLES / "arcade_slimes.py"]
    environment = os.environ | ({"ARCADE_HEADLESS": "True"} if sys.platform == "linux" else {})
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if result.returncode == NO_OPENGL:
        pytest.skip("arcade cannot get an OpenGL context")
    assert result.returncode == 0, result.stderr


def test_the_villager_reaches_the_shop(capsys):
    runpy.run_path(EXAMPLES / "errand.py")
    told = [line.partition(": ")[2] for line in capsys.readouterr().out.splitlines()]
    assert told == [
        "house, by the stairs",
        "lane, by the front door",
        "market, by the road",
        "arrived at the shop",
    ]
