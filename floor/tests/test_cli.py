"""The `pathfind` command: routes, errors, and both demos."""

import json
import re
import subprocess
import sys
from math import sqrt
from pathlib import Path

import pytest
from real_data import DATA, needs_data
from scripted_player import Player

import pathfind as pf
from pathfind.cli import main
from pathfind.demo import window
from pathfind.demo.dungeon import MOST_MONSTERS, Dungeon

MEADOW = Path(__file__).parents[1] / "examples" / "meadow.tmx"
TILES = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"/>'


@pytest.fixture(autouse=True)
def levels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.map").write_text("type octile\nheight 3\nwidth 7\nmap\n..@..@.\n..@..@.\n.....@.\n")
    Path("endless.tmx").write_text(
        f'<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" '
        f'infinite="1">{TILES}'
        '<layer name="Ground"><data encoding="csv">'
        '<chunk x="-3" y="-2" width="3" height="2">1,1,1,1,1,1</chunk></data></layer>'
        '<layer name="Walls, old"><data encoding="csv">'
        '<chunk x="-3" y="-2" width="3" height="2">0,1,0,0,0,0</chunk></data></layer></map>'
    )
    for orientation in ("staggered", "hexagonal", "isometric"):
        Path(f"{orientation}.tmx").write_text(
            f'<map orientation="{orientation}" width="2" height="4" tilewidth="32" tileheight="16" '
            f'hexsidelength="{8 * (orientation == "hexagonal")}" staggeraxis="y" staggerindex="odd">{TILES}'
            '<layer name="Walls"><data encoding="csv">0,1,0,1,0,1,0,1</data></layer></map>'
        )


@pytest.fixture
def run(capsys):
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def route(run):
    return lambda *words: json.loads(run("route", *words, "--json")[1])


def test_a_route_is_printed_with_its_cost(run):
    text = "found: cost 5.414214, length 5.414214, 6 tiles\n1,0 1,1 1,2 2,2 3,2 4,1\n"
    assert run("route", "a.map", "1,0", "4,1") == (0, text, "")


def test_options_change_the_route(route):
    assert route("a.map", "1,0", "4,1", "--diagonal", "never")["cost"] == 6
    taut = route("a.map", "1,0", "3,0", "--mesh")
    assert taut["points"] == [[1.5, 0.5], [2, 2], [3, 2], [3.5, 0.5]] and taut["units"] == "world"
    assert taut["length"] == pytest.approx(1 + 2 * sqrt(2.5))
    assert route("a.map", "1.25,0.5", "0.5,1.5", "--world", "--mesh")["cost"] == pytest.approx(1.25)
    for mesh in ([], ["--mesh"]):
        assert route("a.map", "1,0", "3,0", "--radius", 0.5, *mesh)["status"] == "found"
        assert route("a.map", "1,0", "3,0", "--radius", 0.6, *mesh)["status"] == "unreachable"


def test_walls_costs_and_objects_are_picked(route):
    ends = MEADOW, "hero", "fisher"
    found = route(*ends, "--wall-property", "blocked")
    assert (found["points"][0], found["points"][-1]) == ([2, 2], [6, 11])
    for walls in (["tree,water"], ["tree", "--walls", "4"]):
        assert route(*ends, "--walls", *walls) == found
    assert route(*ends, "--walls", "tree,water", "--cost", "ledge=3")["cost"] == pytest.approx(
        found["cost"] + 2
    )
    assert [17, 6] in route(*ends, "--floor", "1,tall grass")["points"]


def test_negative_tiles(route):
    found = route("endless.tmx", "-3,-2", "-1,-2", "--walls", "Walls, old")
    assert found["points"] == [[-3, -2], [-3, -1], [-2, -1], [-1, -1], [-1, -2]]


@pytest.mark.parametrize("orientation", ["staggered", "hexagonal", "isometric"])
def test_tiles_are_numbered_as_in_the_editor(route, orientation):
    found = route(f"{orientation}.tmx", "0,0", "0,3", "--walls", "Walls")
    assert found["points"] == [[0, 0], [0, 1], [0, 2], [0, 3]]


def test_no_route_is_status_1(run, route):
    assert run("route", "a.map", "0,0", "2,0") == (1, "goal_blocked: the goal is in a wall\n", "")
    nothing = {"status": "unreachable", "cost": None, "length": None, "units": "tiles", "points": []}
    assert route("a.map", "0,0", "6,0") == nothing


@pytest.mark.parametrize("words", [["4,1"], ["4,1", "--mesh"], ["6,0"]])
def test_an_image_shows_the_start(run, words):
    images = pytest.importorskip("PIL.Image")
    run("route", "a.map", "0,0", *words, "--image", "out.png")
    with images.open("out.png") as image:
        assert image.size == (7 * 146, 3 * 146) and image.getpixel((73, 73)) == (34, 160, 90)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "required"),
        ("rout", "invalid choice"),
        ("route a.map 0,0", "GOAL"),
        ("route b.map 0,0 1,1", "b.map"),
        ("route . 0,0 1,1", "."),
        ("route a.map 0,0 1", "X,Y"),
        ("route a.map 0,0 1,1,1", "X,Y"),
        ("route a.map 0,0 1.5,1", "--world"),
        ("route a.map -1,0 1,1", "-1,0 is outside the level, which has 7x3"),
        ("route a.map 0,0 nan,1", "outside"),
        ("route a.map 0,0 1e300,1", ""),
        ("route a.map 0,0 1,1 --radius -1", "--radius"),
        ("route a.map 0,0 1,1 --cost 3", "PICK=COST"),
        ("route a.map 0,0 1,1 --level cave", "cave"),
        ("route a.map 0,0 1,1 --mesh --diagonal never", "--mesh"),
        ("route a.map 0,0 1,1 --image nowhere/out.png", ""),
        ("route a.map 0,0 1,1 --image out.what", ""),
        ("route isometric.tmx 0,0 0,1", "--walls"),
        ("route isometric.tmx 0,0 0,1 --walls wals", "Did you mean 'Walls'"),
        ("route hexagonal.tmx 0,0 0,1 --walls Walls --radius 1", "hexagons"),
        ("route hexagonal.tmx 0,0 0,1 --walls Walls --mesh", "hexagonal"),
        ("demo --monsters -1", "monsters"),
        ("demo --seconds nan", "seconds"),
    ],
)
def test_an_error_is_one_line(run, words, message):
    status, out, error = run(*words.split())
    assert (status, out) == (2, "")
    assert error.startswith("pathfind: error: ") and error.count("\n") == 1 and message in error


@needs_data
def test_a_published_length(route):
    file = DATA / "movingai" / "dao" / "den312d.map"
    *_, x0, y0, x1, y1, length = Path(f"{file}.scen").read_text().split()
    assert route(file, f"{x0},{y0}", f"{x1},{y1}")["cost"] == pytest.approx(float(length), abs=1e-3)


def test_the_terminal_demo_needs_only_numpy():
    hidden = (
        "import runpy, sys; sys.modules.update(dict.fromkeys(['PIL', 'pygame', 'shapely', 'matplotlib']))"
    )
    command = [sys.executable, "-c", f"{hidden}; runpy.run_module('pathfind', run_name='__main__')", "demo"]
    folder = Path(pf.__file__).parents[1]
    result = subprocess.run(
        [*command, "--seconds", "3"], cwd=folder, capture_output=True, text=True, check=True
    )
    rows = re.findall(r"^#.{118}#$", result.stdout, re.MULTILINE)
    assert len(rows) == 90 and set("Hm*=") <= set("".join(rows)) and "180 ticks: mean" in result.stdout
    result = subprocess.run([*command, "--window"], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 2 and "pip install pygame-ce" in result.stderr


def test_the_gate_alone_divides_every_dungeon():
    for seed in range(40):
        dungeon = Dungeon(seed, MOST_MONSTERS if seed < 10 else 0)
        grid, home = dungeon.grid, dungeon.rooms[0]
        assert all(grid.connected(home, room) == (room[0] < 60) for room in dungeon.rooms)
        dungeon.set_gate(True)
        assert all(grid.connected(home, room) for room in dungeon.rooms)


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_window_can_be_played(run, monkeypatch):
    player, dungeon = Player(monkeypatch), Dungeon(1, 1000)
    monkeypatch.setattr(window, "Dungeon", lambda seed, monsters: dungeon)
    pygame, grid = player.pygame, dungeon.grid

    def script():
        x, y = dungeon.rooms[1]
        yield player.click((8 * x + 4, 8 * y + 4))
        yield from player.until(lambda: dungeon.hero.state == "arrived")
        assert dungeon.hero.position == (x + 0.5, y + 0.5)
        yield player.drag((8 * x - 32, 8 * y - 24), (8 * x + 32, 8 * y - 24), button=3)
        assert all(grid.is_blocked((x + step, y - 3)) for step in range(-4, 5))
        yield player.press(pygame.K_g)
        assert not grid.is_blocked(dungeon.gate[0])
        x, y = dungeon.rooms[-2]
        yield [pygame.Event(pygame.MOUSEMOTION, pos=(8 * x, 8 * y))]
        for overlay in window.OVERLAYS:
            player.screenshot(f"demo_{overlay}")
            yield player.press(pygame.K_TAB)
        yield player.press(pygame.K_SPACE)
        time = dungeon.world.time
        for key in range(pygame.K_1, pygame.K_7):
            yield [*player.press(key), *player.drag((-5, 2), (2000, 750), button=3)]
        assert dungeon.world.time == time

    player.script = script()
    assert run("demo", "--window", "--seconds", 100)[0] == 0 and player.finished
    assert "no screen" in run("demo", "--window")[2]
