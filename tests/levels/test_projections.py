"""Maps whose tiles are not squares. The expected pixels follow Tiled's renderers."""

from itertools import product

import numpy as np
import pytest
from levels.writers import TURN_120, chunked, element, layer, picture, thing, things, tileset, tmx

import pathfind as pf

STAGGERS = list(product("xy", ["odd", "even"]))


def drawn_center(settings, x, y, rows):
    """The pixel at which Tiled draws a tile's middle."""
    width, height = settings["tilewidth"], settings["tileheight"]
    if settings["orientation"] == "isometric":
        return (x - y + rows) * width / 2, (x + y + 1) * height / 2
    if "staggeraxis" not in settings:
        x, y = x + 0.5, y + 0.5
        return x * width + y * settings.get("skewx", 0), y * height + x * settings.get("skewy", 0)
    side, by_columns = settings.get("hexsidelength", 0), settings["staggeraxis"] == "x"
    shifted = (x if by_columns else y) % 2 == (settings["staggerindex"] == "odd")
    if by_columns:
        return x * (width + side) / 2 + width / 2, (y + 0.5 + shifted / 2) * height
    return (x + 0.5 + shifted / 2) * width, y * (height + side) / 2 + height / 2


def drawn_height(settings, columns, rows):
    if settings["orientation"] == "oblique":
        return rows * settings["tileheight"]
    lowest = max(drawn_center(settings, x, rows - 1, rows)[1] for x in range(columns))
    return lowest + settings["tileheight"] / 2


SETTINGS = [
    {"orientation": "orthogonal"},
    {"orientation": "isometric"},
    {"orientation": "oblique", "skewx": 6, "skewy": -2},
    *({"orientation": "staggered", "staggeraxis": axis, "staggerindex": index} for axis, index in STAGGERS),
    *(
        {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index, "hexsidelength": 8}
        for axis, index in STAGGERS
    ),
]


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda each: "-".join(map(str, each.values())))
@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize(
    ("corner", "size"), [(None, (4, 3)), (None, (3, 4)), ((-3, -1), (4, 4)), ((2, 1), (3, 3))]
)
def test_each_tile_is_the_cell_that_is_drawn_there(folder, settings, y_up, corner, size):
    settings = settings | {"tilewidth": 32, "tileheight": 20}
    ids = np.arange(1, size[0] * size[1] + 1).reshape(size[::-1])
    tiles = layer("a", ids) if corner is None else chunked("a", {corner: ids})
    level = folder.load(tmx(size, tiles, infinite=int(corner is not None), **settings), y_up=y_up)
    grid = level.grid(costs={tile: tile for tile in ids.flat})
    assert isinstance(grid, pf.HexGrid if level.orientation == "hexagonal" else pf.Grid)
    left, top = corner or (0, 0)
    for (row, column), tile in np.ndenumerate(ids):
        x, y = drawn_center(settings, left + column, top + row, size[1])
        pixel = x, (drawn_height(settings, *size) - y if y_up else y)
        cell = grid.cell_at(level.from_screen(pixel))
        assert grid.costs[cell[::-1]] == level.tiles("a")[cell[::-1]] == tile
        assert level.to_screen(grid.cell_center(cell)) == pytest.approx(pixel)
        assert level.tile_center((left + column, top + row)) == pytest.approx(grid.cell_center(cell))
        assert level.tile_at(grid.cell_center(cell)) == (left + column, top + row)
    assert picture(level.grid(walls=1)).count(".") == ids.size - 1


def test_isometric_objects_lie_on_the_ground(folder):
    square, spot = (
        thing(name="square", x=16, y=0, width=32, height=16),
        thing("<point/>", name="spot", x=8, y=24),
    )
    tree = thing(name="tree", gid=1, x=48, y=48, width=32, height=64)
    objects = things("a", square, spot, tree)
    level = folder.load(tmx((3, 3), tileset(), objects, orientation="isometric", tilewidth=32, tileheight=16))
    assert picture(level.grid(walls="a")) == ".##/#../..#"
    assert level.to_screen(level.object("spot").position) == (32, 16)
    assert level.object("tree").position == level.tile_center((2, 2))


def test_isometric_objects_turn_on_the_screen(folder):
    line = things("a", thing("<polyline points='0,0 16,0'/>", rotation=90))
    level = folder.load(tmx((1, 1), line, orientation="isometric", tilewidth=32, tileheight=16))
    assert [level.to_screen(point) for point in level.object("a").points] == [(16, 0), (8, 16)]


def test_collision_shapes_drawn_on_an_isometric_grid(folder):
    half = element("tile", things("", thing(width=8, height=16)), id=0)
    tiles = tileset(
        half, "<grid orientation='isometric' width='32' height='16'/>", tilewidth=32, tileheight=40
    )
    level = folder.load(
        tmx((2, 1), tiles, layer("a", ".1"), orientation="isometric", tilewidth=32, tileheight=16)
    )
    assert picture(level.grid(tile_shapes=True, cell_size=8)) == "..#./..#."


def test_shapes_on_tiles_that_are_not_square(folder):
    level = folder.load(tmx((2, 3), things("a", thing(x=20, y=10, width=20, height=10)), tilewidth=20))
    assert picture(level.grid(walls="a")) == "../.#/.."


def test_shapes_and_turned_tiles_on_hexagons(folder):
    hexagonal = {"orientation": "hexagonal", "tilewidth": 20, "tileheight": 20, "hexsidelength": 10}
    dot = element("tile", things("", thing(x=-11, y=9, width=2, height=2)), id=0)  # in the western neighbour
    tiles = layer("a", [[0, 0, 0], [0, 1 | TURN_120, 0], [0, 0, 0]])
    spot = things("b", thing("<point/>", x=12, y=27))
    level = folder.load(tmx((3, 3), tileset(dot, tilewidth=20, tileheight=20), tiles, spot, **hexagonal))
    assert picture(level.grid(walls="b")) == ".../#../..."
    assert picture(level.grid(tile_shapes=True)) == "..#/.../..."
