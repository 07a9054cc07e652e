"""Follows the tutorial as a reader would, and plays the game after each step."""

import ast
import re
import shutil
import sys
from itertools import combinations
from math import dist
from pathlib import Path
from types import ModuleType

import pytest
from scripted_player import Player

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "examples" / "tutorial"
STEPS = re.findall(r"^```py\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.M | re.S)
HALL = (500, 400)


def name_of(statement):
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets)
    return getattr(statement, "name", None) or ast.unparse(statement)


def program(step):
    """What the reader has by then: new code goes above `main`, and a name that comes again is replaced."""
    statements = {}
    for text in STEPS[:step]:
        for statement in ast.parse(text).body:
            statements.pop(name_of(statement), None)
            statements[name_of(statement)] = statement
    last = [name for name in statements if name == "main" or name.startswith("if __name__")]
    return [statements[name] for name in sorted(statements, key=last.__contains__)]


@pytest.fixture
def play(monkeypatch, tmp_path):
    def play(step, script):
        shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        player, game = Player(monkeypatch), ModuleType("crypt_game")
        monkeypatch.setitem(sys.modules, game.__name__, game)
        game.__file__ = str(tmp_path / "game.py")
        exec(compile(ast.Module(program(step), []), "tutorial.md", "exec"), vars(game))
        draw = game.draw
        game.draw = lambda world: (setattr(game, "world", world), draw(world))

        def frames():
            yield []
            yield from script(game, player)
            yield []
            player.screenshot(f"tutorial-{step}")

        player.script = frames()
        game.main()
        player.pygame.quit()
        assert player.finished

    return play


def wait(seconds):
    for _ in range(round(20 * seconds)):
        yield []


def ahead_of(monster, distance):
    return tuple(at + distance * way for at, way in zip(monster.position, monster.facing, strict=True))


def test_the_finished_game_is_what_the_steps_add_up_to():
    finished = ast.parse((FOLDER / "game.py").read_text("utf-8")).body[1:]
    assert sorted(map(ast.unparse, finished)) == sorted(map(ast.unparse, program(len(STEPS))))


def test_1_the_level_has_walls_and_water(play):
    def script(game, player):
        first = game.world
        assert first.nav.is_blocked((6, 1)) and first.nav.costs[11, 10] == 3
        yield player.press(player.pygame.K_r)
        assert game.world is not first

    play(1, script)


def test_2_the_player_stops_at_walls_wades_and_wins(play):
    def script(game, player):
        world, hero = game.world, game.world.hero
        player.keys[player.pygame.K_RIGHT] = True
        yield from wait(1)
        assert hero.position == pytest.approx((6 * 32 - 11, 80), abs=0.01)
        hero.position = 320, 384
        yield from wait(1)
        assert hero.position == pytest.approx((370, 384), abs=0.01)
        for coin in world.coins:
            hero.position = coin
            yield []
        assert not world.coins

    play(2, script)


def test_3_monsters_visit_every_corner_of_their_routes(play):
    def script(game, player):
        for monster, route in zip(game.world.monsters, game.level.objects("patrol"), strict=True):
            for corner in route.points[1::-1]:
                yield from player.until(lambda: dist(monster.position, corner) < 4, 16)  # noqa: B023

    play(3, script)


def test_4_a_monster_sees_ahead_and_not_behind(play):
    def script(game, player):
        hero, monster = game.world.hero, game.world.monsters[0]
        yield from wait(1)
        hero.position = ahead_of(monster, -50)
        assert not game.sees_hero(monster)
        hero.position = ahead_of(monster, 100)
        assert game.sees_hero(monster)

    play(4, script)


def test_5_a_monster_chases_bites_searches_and_gives_up(play):
    def script(game, player):
        hero, monster = game.world.hero, game.world.monsters[0]
        yield from wait(1)
        home, hero.position = hero.position, ahead_of(monster, 100)
        yield from player.until(lambda: hero.health < 99, 2)
        assert monster.brain.state == "chase"
        hero.position = home[0], home[1] - 32
        yield from player.until(lambda: monster.brain.state == "search", 1)
        hero.position = 752, 48
        hero.health, game.world.monsters[1].brain = 100, None
        yield from player.until(lambda: monster.brain.state == "patrol", 7)

    play(5, script)


def test_6_monsters_call_each_other_and_form_a_ring(play):
    def script(game, player):
        hero, monsters = game.world.hero, game.world.monsters
        hero.position = HALL

        def biting():
            hero.health = 100
            return [each for each in monsters if dist(each.position, HALL) < 30]

        yield from player.until(lambda: len(biting()) >= 4, 15)
        assert hero.position == HALL
        assert min(dist(a.position, b.position) for a, b in combinations(monsters, 2)) > 23.5
        yield from player.until(lambda: hero.health <= 0, 4)

    play(6, script)


def test_7_a_loaded_game_plays_on_as_the_saved_one_did(play):
    def script(game, player):
        game.world.hero.position = HALL
        yield from player.until(lambda: game.world.hero.health < 100, 10)
        outcomes = []
        for key in player.pygame.K_F5, player.pygame.K_F9:
            yield player.press(key)
            yield from wait(2)
            outcomes.append((game.world.positions.tolist(), game.world.hero.health))
        assert outcomes[0] == outcomes[1]

    play(7, script)
