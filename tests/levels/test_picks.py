"""Choosing walls, floors and costs, and the errors for choices that match nothing."""

import numpy as np
import pytest
from levels.writers import element, layer, picture, properties, thing, things, tileset, tmx

import pathfind as pf


@pytest.fixture
def level(folder):
    tiles = tileset(
        element("tile", properties(solid=False, cost=2, hidden="false"), id=0, type="grass"),
        element("tile", properties(solid=True, body="static"), id=1, type="rock"),
        element("tile", properties(cost=5, body="loose"), id=2, type="water"),
        element("tile", id=7, type="unused"),
    )
    crate = thing(properties(solid=True), name="crate", x=50, y=0, width=10, height=10)
    road = layer("Road", "...4..", properties(cost=1))
    return folder.load(tmx((6, 1), tiles, layer("Ground", "1233.."), road, things("Props", crate)))


@pytest.mark.parametrize(
    ("picks", "expected"),
    [
        ({"walls": "Ground"}, "####.."),
        ({"walls": ("Road", "Props")}, "...#.#"),
        ({"walls": ["rock", "crate"]}, ".#...#"),
        ({"walls": ["unused"]}, "......"),
        ({"walls": 3}, "..##.."),
        ({"walls": np.array([1, 4])}, "#..#.."),
        ({"walls": range(3, 100)}, "..##.."),
        ({"walls": ["Ground:water", "Ground:1"]}, "#.##.."),
        ({"walls": "set:1"}, ".#...."),
        ({"walls": [], "wall_property": "solid"}, ".#...#"),
        ({"wall_property": "body=static"}, ".#...."),
        ({"wall_property": ["cost=5", "solid=false"]}, "#.##.."),
        ({"floor": "Ground"}, "....##"),
        ({"floor": ["grass", "Props"], "walls": "crate"}, ".#####"),
        ({"costs": {"water": 0, "Road": 1}}, "..#..."),
        ({"costs": {"Road": 1, "water": 0}}, "..##.."),
        ({"costs": {"Ground": 3, 2: np.inf}, "walls": "Road"}, "3#3#.."),
        ({"cost_property": "cost"}, "2.5..."),
        ({"cost_property": "cost", "costs": {"grass": 7}, "floor": "Ground"}, "7.5.##"),
        ({"walls": "rock", "cell_size": 5}, "..##......../..##........"),
        ({"walls": "rock", "cell_size": 15, "coarser": True}, "##.."),
    ],
)
def test_picks(level, picks, expected):
    assert picture(level.grid(**picks)) == expected


@pytest.mark.parametrize(
    ("picks", "message"),
    [
        ({}, "Nothing is picked.*'Ground', 'Road', 'Props'.*'solid'"),
        ({"walls": [], "wall_property": None, "costs": {}, "tile_shapes": []}, "Nothing is picked"),
        ({"walls": ["ground"]}, "Did you mean 'Ground'.*'Props'.*'rock'"),
        ({"walls": [""]}, "Unknown layer"),
        ({"walls": ["Ground", 9]}, "id 9. The ids in use are: 1, 2, 3, 4"),
        ({"walls": 0}, "id 0"),
        ({"walls": "Road:3"}, "id 3. The ids in use are: 4"),
        ({"walls": "Ground:lava"}, "'lava'.*'water'"),
        ({"walls": "set:40"}, "Unknown"),
        ({"floor": "Sky"}, "'Sky'"),
        ({"costs": {"Mud": 2}}, "'Mud'"),
        ({"wall_property": "Solid"}, "Did you mean 'solid'"),
        ({"wall_property": "hidden"}, "Nothing has hidden = true"),
        ({"wall_property": "body=fixed"}, "'loose', 'static'"),
        ({"cost_property": "body"}, "'static', which is not a cost"),
        ({"cost_property": "solid"}, "False, which is not a cost"),
        ({"tile_shapes": True}, "no tile has collision shapes"),
        ({"walls": "Road", "cell_size": 1e-5}, ""),
    ],
)
def test_a_pick_that_matches_nothing_lists_what_there_is(level, picks, message):
    with pytest.raises(pf.LevelError, match=r"level\.file: .*" + message):
        level.grid(**picks)


@pytest.mark.parametrize(
    "picks",
    [
        {"walls": 1.5},
        {"walls": True},
        {"walls": b"Road"},
        {"walls": [["Road"]]},
        {"walls": {"Ground": 2}},
        {"walls": np.array(3)},
        {"wall_property": 3},
        {"cost_property": ["cost"]},
        {"costs": ["Road"]},
        {"costs": {"Road": -1}},
        {"costs": {"Road": np.nan}},
        {"costs": {"Road": "high"}},
        {"walls": "Road", "cell_size": 0},
        {"walls": "Road", "cell_size": np.inf},
        {"walls": "Road", "origin": (1, 1)},
        {"walls": "Road", "diagonal": "sometimes"},
    ],
)
def test_misuse(level, picks):
    with pytest.raises(pf.PathfindError):
        level.grid(**picks)


def test_a_slash_in_a_name_makes_no_group(folder):
    level = folder.load(tmx((2, 1), layer("Trees", "1."), layer("Trees/Flowers", ".1")))
    assert (picture(level.grid(walls="Trees")), picture(level.grid(walls="Trees/Flowers"))) == ("#.", ".#")


def test_options_reach_the_grid(folder):
    level = folder.load(tmx((2, 2), layer("a", ".1/1.")))
    assert not level.grid(walls="a").cell_path((0, 0), (1, 1))
    assert level.grid(walls="a", diagonal="always").cell_path((0, 0), (1, 1))


def test_tile_maps(level, folder):
    tilemap = level.tilemap()
    grid = tilemap.grid({2: pf.Tile(blocked=True), 4: 3}, default=pf.Tile())
    assert (list(tilemap.layers), picture(grid)) == (["Ground", "Road"], ".#.3..")
    assert grid.cell_center((1, 0)) == (15, 5)
    assert level.tilemap("Road").get((3, 0)) == 4
    with pytest.raises(pf.LevelError, match="needs a tile layer"):
        level.tilemap([])
    with pytest.raises(pf.LevelError, match="no tile map"):
        folder.load(tmx((1, 1), layer("a", "1"), orientation="staggered")).tilemap()


def test_results_are_copies(level):
    level.grid(walls="Road").set_blocked((0, 0))
    level.tiles("Road")[:] = 1
    assert picture(level.grid(walls="Road")) == "...#.."


def test_tiles_and_objects_are_not_mixed_up(level):
    with pytest.raises(pf.LevelError, match="matches tiles, not objects"):
        level.objects("Ground")
    with pytest.raises(pf.LevelError, match="Unknown tile layer 'Props'"):
        level.tiles("Props")
    assert level.objects("unused") == []
