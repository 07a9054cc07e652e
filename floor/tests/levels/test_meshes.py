"""Meshes of levels."""

from math import hypot

import pytest
from levels.writers import element, layer, movingai, thing, things, tileset, tmx

import pathfind as pf

pytest.importorskip("shapely")


def test_tiles_give_the_mesh_of_their_grid(folder):
    level = folder.load(tmx((3, 2), layer("a", ".1./...")))
    assert level.mesh(walls="a").path((5, 5), (25, 5)).length == pytest.approx(10 + 2 * hypot(5, 5))
    assert level.mesh(walls="a", radius=5).path((5, 5), (25, 5)).length == pytest.approx(40)
    assert not folder.load(movingai(".@.")).mesh().path((0.5, 0.5), (2.5, 0.5))


@pytest.mark.parametrize("y_up", [False, True])
def test_shapes_keep_their_exact_outlines(folder, y_up):
    def at(x, y):
        return x, 30 - y if y_up else y

    spike = thing("<polygon points='0,0 2,14 4,0'/>", x=13, y=10)
    level = folder.load(tmx((3, 3), layer("a", ".1./.../..."), things("b", spike)), y_up=y_up)
    mesh = level.mesh(walls=["a", "b"])
    assert mesh.path(at(5, 15), at(25, 15)).length == pytest.approx(2 * hypot(10, 9))
    assert not level.mesh(walls=["a", "b"], radius=3.5).path(at(5, 15), at(25, 15))


def test_a_line_is_a_fence(folder):
    level = folder.load(tmx((2, 2), things("a", thing("<polyline points='0,0 3,10 0,20'/>", x=10))))
    assert not level.mesh(walls="a").path((5, 5), (18, 5))


def test_collision_shapes_of_tiles(folder):
    post = tileset(element("tile", things("", thing(x=4, y=0, width=2, height=8)), id=0))
    mesh = folder.load(tmx((2, 1), post, layer("a", "11"))).mesh(tile_shapes=True)
    assert mesh.path((0, 5), (20, 5)).length == pytest.approx(5 + 12 + 5)


@pytest.mark.parametrize("overlap", [0, 5])
def test_a_floor_drawn_by_hand(folder, overlap):
    rooms = thing(x=0, y=0, width=30, height=10), thing(x=20, y=10 - overlap, width=10, height=20 + overlap)
    mesh = folder.load(tmx((3, 3), things("floor", *rooms))).mesh(floor="floor")
    assert mesh.path((5, 5), (25, 25)).length == pytest.approx(2 * hypot(15, 5))
    assert not mesh.contains((5, 25))
    assert overlap or len(mesh.polygons) == 2


def test_a_staggered_map_ends_at_its_tiles(folder):
    post = things("a", thing(x=15, y=4, width=2, height=2))
    level = folder.load(tmx((2, 2), post, orientation="staggered", tilewidth=20))
    mesh = level.mesh(walls="a")
    inside = [mesh.contains(level.from_screen(pixel)) for pixel in [(10, 5), (16, 5), (1, 1), (40, 10)]]
    assert inside == [True, False, False, True]


def test_a_mesh_needs_picks(folder):
    with pytest.raises(pf.LevelError, match="Nothing is picked"):
        folder.load(tmx((1, 1), layer("a", "1"))).mesh()
    with pytest.raises(pf.LevelError, match="hexagonal"):
        folder.load(tmx((1, 1), layer("a", "1"), orientation="hexagonal")).mesh(walls="a")
