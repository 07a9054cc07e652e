"""A level that the game draws larger than the editor does."""

import pickle

import numpy as np
import pytest
from levels.writers import (
    entity,
    int_grid,
    layer,
    ldtk,
    ldtk_layer,
    ldtk_level,
    movingai,
    picture,
    thing,
    things,
    tileset,
    tmx,
)

import pathfind as pf

PARTS = tileset(), layer("Walls", "1.../..1."), things("Things", thing(x=12, y=3, width=6, height=5))
HEXAGONS = {"orientation": "hexagonal", "hexsidelength": 4}
ENTITIES = ldtk_layer("Things", "Entities", entityInstances=[entity("Door", (10, 0))])
FILES = [
    tmx((4, 2), *PARTS),
    tmx((4, 2), *PARTS, orientation="isometric", tilewidth=20),
    tmx((4, 2), *PARTS, orientation="staggered", tilewidth=20),
    tmx((4, 2), *PARTS, **HEXAGONS),
    ldtk(ldtk_level("A", ENTITIES, int_grid("Walls", "1.../..1."), worldX=30, worldY=5), worldLayout="Free"),
]


@pytest.mark.parametrize("scale", [4, 0.1])
@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("file", FILES, ids=range(len(FILES)))
def test_every_length_is_scaled_and_every_cell_stays(folder, file, y_up, scale):
    def lengths(level):
        grid, door = level.grid(walls=["Walls", "Things"]), level.object("Things")
        center = level.tile_center((2, 1))
        assert level.tile_at(center) == (2, 1)
        assert level.from_screen(level.to_screen(center)) == pytest.approx(center)
        found = [grid.cell_size, grid.origin, grid.cell_center((1, 1)), door.points, door.anchor, center]
        found += [level.tile_size, level.to_screen(center), level.world_position or 0, level.scale]
        if level.orientation != "hexagonal":
            found.append(level.mesh(walls=["Walls", "Things"]).nearest_point(door.anchor))
        return picture(grid), np.concatenate([np.ravel(each) for each in found])

    cells, plain = lengths(folder.load(file, y_up=y_up))
    scaled_cells, scaled = lengths(pickle.loads(pickle.dumps(folder.load(file, y_up=y_up, scale=scale))))
    assert scaled_cells == cells
    assert scaled == pytest.approx(plain * scale)


def test_a_larger_cell_size_is_taken_for_a_mistake(folder):
    with pytest.raises(pf.LevelError, match=r"scale=4\).*coarser=True"):
        folder.load(FILES[0]).grid(walls="Walls", cell_size=40)
    level = folder.load(FILES[0], scale=4)
    assert picture(level.grid(walls="Walls", cell_size=40)) == "#.../..#."
    assert picture(level.grid(walls="Walls", cell_size=20)).startswith("##....../##....../")
    assert picture(level.grid(walls="Walls", cell_size=80, coarser=True)) == "##"
    assert folder.load(movingai(".@"), scale=32).grid().cell_size == 32


@pytest.mark.parametrize("scale", [0, -1, np.inf, np.nan, "4"])
def test_bad_scales(folder, scale):
    with pytest.raises(pf.PathfindError, match="scale"):
        folder.load(FILES[0], scale=scale)
