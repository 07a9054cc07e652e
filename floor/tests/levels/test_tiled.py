"""Tiled's encodings, references, groups, chunks and objects."""

import numpy as np
import pytest
from levels.writers import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    chunked,
    csv,
    element,
    layer,
    packed,
    picture,
    properties,
    thing,
    things,
    tileset,
    tmj,
    tmx,
)

import pathfind as pf

FLIPPED = [[1 | FLIP_X, 0, 2 | FLIP_Y], [0, 300 | FLIP_DIAGONAL | TURN_120, 0]]
PLAIN = [[1, 0, 2], [0, 300, 0]]


def with_data(data):
    return tmx((3, 2), element("layer", data, name="a", width=3, height=2))


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_base64_in_both_formats(folder, compression):
    text = packed(FLIPPED, compression)
    xml = with_data(element("data", f"\n   {text}\n  ", encoding="base64", compression=compression))
    entries = {"type": "tilelayer", "name": "a", "encoding": "base64", "compression": compression}
    for contents in (xml, tmj((3, 2), entries | {"data": text})):
        assert folder.load(contents).tiles("a").tolist() == PLAIN


def test_text_lists_and_tile_elements(folder):
    flat = np.ravel(FLIPPED).tolist()
    for contents in (
        with_data(element("data", csv(FLIPPED), encoding="csv")),
        with_data(element("data", "".join(f"<tile gid='{n}'/>" if n else "<tile/>" for n in flat))),
        tmj((3, 2), {"type": "tilelayer", "name": "a", "data": flat}),
    ):
        level = folder.load(contents)
        assert level.tiles("a").tolist() == PLAIN
        assert picture(level.grid(walls=["a"])) == "#.#/.#."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_and_line_ends(folder, encoding):
    text = tmx((3, 2), layer("Wände", PLAIN)).replace("\n", "\r\n")
    assert folder.load(text.encode(encoding)).tiles("Wände").tolist() == PLAIN


def test_the_doctype_of_early_versions_is_accepted(folder):
    text = '<!DOCTYPE map SYSTEM "map.dtd">' + tmx((3, 2), layer("a", PLAIN))
    assert folder.load(text).size == (3, 2)


def test_external_tilesets_of_either_format(folder):
    folder.write("sets/a.tsx", tileset(element("tile", properties(solid=True), id=1)))
    tile = {"id": 0, "class": "mud", "properties": [{"name": "cost", "type": "int", "value": 4}]}
    folder.write("sets/b.tsj", {"name": "b", "tilewidth": 10, "tileheight": 10, "tiles": [tile]})
    first = element("tileset", firstgid=1, source="sets/a.tsx")
    level = folder.load(
        tmx((4, 1), first, '<tileset firstgid="5" source="sets\\b.tsj"/>', layer("a", "1256"))
    )
    assert picture(level.grid(wall_property="solid", cost_property="cost")) == ".#4."
    assert picture(level.grid(walls=["mud", "set:0", "b:1"])) == "#.##"
    assert level.tile_properties("a") == {1: {}, 2: {"solid": True}, 5: {"cost": 4}, 6: {}}


def test_json_from_before_version_1_2(folder):
    old = {"firstgid": 1, "tilewidth": 10, "tileheight": 10, "tileproperties": {"1": {"solid": True}}}
    old["tiles"] = {"2": {"type": "mud"}}
    tiles = {"type": "tilelayer", "name": "a", "data": [1, 2, 3]}
    level = folder.load(tmj((3, 1), tiles, tilesets=[old], properties={"music": "cave"}))
    assert picture(level.grid(wall_property="solid", costs={"mud": 2})) == ".#2"
    assert level.properties == {"music": "cave"}


def test_every_type_of_property(folder):
    listed = """<properties>
        <property name="text">two\nlines</property><property name="empty" type="int"/>
        <property name="f" type="float" value="0.5"/><property name="no" type="bool" value="false"/>
        <property name="door" type="object" value="7"/><property name="tint" type="color" value="#ff102030"/>
        <property name="stats" type="class">
        <properties><property name="hp" type="int" value="3"/></properties>
        </property><property name="l" type="list"><item type="int" value="1"/><item value="a"/></property>
        </properties>"""
    assert folder.load(tmx((1, 1), listed)).properties == {
        **{"text": "two\nlines", "empty": 0, "f": 0.5, "no": False, "door": 7, "tint": "#ff102030"},
        **{"stats": {"hp": 3}, "l": [1, "a"]},
    }
    items = [{"type": "int", "value": 1}, {"type": "list", "value": [{"type": "string", "value": "a"}]}]
    level = folder.load(tmj((1, 1), properties=[{"name": "l", "type": "list", "value": items}]))
    assert level.properties == {"l": [1, ["a"]]}


def test_nested_groups_pass_on_names_offsets_and_properties(folder):
    inner = element("group", layer("a", "1../...") + things("b", thing(x=1, y=2)), name="in", offsety=10)
    outer = element("group", properties(solid=True) + inner, name="out", offsetx=10, visible=0)
    level = folder.load(tmx((3, 2), layer("a", "..1/..."), outer, element("imagelayer", name="sky")))
    assert level.layers == ("a", "a", "b")
    assert level.object("b").position == (11, 12)
    for pick in ("out", "in", "out/in/a", "in/a"):
        assert picture(level.grid(walls=pick)) == ".../.#."
    assert picture(level.grid(wall_property="solid")) == ".../.#."
    assert picture(level.grid(walls="a")) == "..#/.#."


def test_a_nudged_layer_takes_the_grid_with_it(folder):
    level = folder.load(tmx((3, 1), layer("ground", "111"), layer("a", "1.1", offsetx=3, offsety=-2)))
    grid = level.grid(walls="a")
    assert (picture(grid), grid.cell_center((0, 0))) == ("#.#", (8, 3))


def test_layers_that_disagree_block_all_they_overlap(folder):
    level = folder.load(tmx((5, 1), layer("a", "1...."), layer("b", "..1..", offsetx=3)))
    assert picture(level.grid(walls=["a", "b"])) == "#.##."


def test_a_map_whose_layers_all_moved_has_moved(folder):
    grid = folder.load(tmx((3, 1), layer("a", "1.1", offsetx=163, offsety=50))).grid(walls="a")
    assert (picture(grid), grid.cell_center((0, 0))) == ("#.#", (168, 55))


def test_infinite_maps_span_their_contents(folder):
    chunks = chunked("a", {(-4, -2): "..../..1.", (0, 0): "..../.1.."})
    level = folder.load(tmx((30, 20), chunks, chunked("empty", {}), infinite=1))
    grid = level.grid(walls=["a", "empty"])
    assert picture(grid) == "#.../..../...#"
    assert grid.cell_center((0, 0)) == level.tile_center((-2, -1)) == (-15, -5)
    spawn = things("spawn", thing("<point/>", x=30, y=0))
    assert folder.load(tmx((30, 20), chunks, spawn, infinite=1)).size == (6, 3)


def test_chunks_in_json(folder):
    chunks = [{"x": x, "y": -1, "width": 2, "height": 1, "data": packed("1.", "zlib")} for x in (-2, 0)]
    tiles = {"type": "tilelayer", "name": "a", "encoding": "base64", "compression": "zlib", "chunks": chunks}
    assert picture(folder.load(tmj((9, 9), tiles, infinite=True)).grid(walls="a")) == "#.#"


def test_objects(folder):
    route = thing(
        "<polyline points='0,0 10,0 10,20'/>" + properties(loop=True), id=2, type="patrol", x=5, y=5
    )
    hero = thing("<point/>", id=1, name="hero", x=12.5, y=8)
    room = thing(id=3, x=10, y=10, width=20, height=10, rotation=90, **{"class": "room"})
    level = folder.load(tmx((4, 4), things("a", hero, route), things("b", room)))
    assert [each.id for each in level.objects()] == [1, 2, 3]
    assert [each.shape for each in level.objects("a")] == ["point", "polyline"]
    assert level.object("hero").position == (12.5, 8)
    assert level.object("patrol").points == ((5, 5), (15, 5), (15, 25))
    assert level.object("a:patrol").properties == {"loop": True}
    room = level.object("room")
    assert (room.layer, room.anchor, room.bounds, room.position) == ("b", (10, 10), (0, 10, 10, 20), (5, 20))
    with pytest.raises(pf.LevelError, match="matches 2 objects"):
        level.object("a")


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (thing(x=10, y=10, width=20, height=10), "..../.##./..../...."),
        (thing(x=9, y=10, width=2, height=10), "..../##../..../...."),
        (thing(x=20, y=10, width=20, height=10, rotation=90), "..../.#../.#../...."),
        (thing(x=20, y=20, width=20, height=10, rotation=-180), "..../##../..../...."),
        (thing(x=-50, y=30, width=500, height=500), "..../..../..../####"),
        (thing("<ellipse/>", x=10, y=10, width=10, height=10), "..../.#../..../...."),
        (thing("<ellipse/>", x=7, y=7, width=26, height=26), ".##./####/####/.##."),
        (thing("<capsule/>", x=0, y=10, width=40, height=10), "..../####/..../...."),
        (thing("<polygon points='0,0 30,0 0,30'/>"), "###./##../#.../...."),
        (thing("<polygon points='0,0 20,0'/>", x=5, y=5), "###./..../..../...."),
        (thing("<polyline points='0,0 20,0 20,20'/>", x=5, y=5), "###./..#./..#./...."),
        (thing("<point/>", x=10, y=20), "..../..../.#../...."),
        (thing("<text>note</text>", x=0, y=0, width=40, height=40), "..../..../..../...."),
        (thing(gid=1, x=10, y=20, width=20, height=10), "..../.##./..../...."),
        (thing(gid=1 | FLIP_X, x=10, y=20), "..../.#../..../...."),
        (thing(gid=1, x=10, y=20, width=20, height=10, rotation=90), "..../..../.#../.#.."),
    ],
)
def test_shapes_block_the_cells_they_overlap(folder, shape, expected):
    assert picture(folder.load(tmx((4, 4), tileset(), things("a", shape))).grid(walls="a")) == expected


def test_tile_objects_follow_their_tilesets_alignment_and_offset(folder):
    tiles = tileset("<tileoffset x='1' y='2'/>", objectalignment="center")
    level = folder.load(tmx((4, 4), tiles, things("a", thing(gid=1, x=20, y=20, width=20, height=10))))
    assert level.object("a").bounds == (12, 17, 20, 10)


def shaped(*parts, **attributes):
    """A tileset whose first tile collides in the left half of its top quarter."""
    tile = element("tile", things("", thing(width=20, height=10)), id=0)
    return tileset(tile, *parts, **{"tilewidth": 40, "tileheight": 40} | attributes)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0, "##../..../..../...."),
        (FLIP_X, "..##/..../..../...."),
        (FLIP_Y, "..../..../..../##.."),
        (FLIP_X | FLIP_Y | TURN_120, "..../..../..../..##"),
        (FLIP_DIAGONAL, "#.../#.../..../...."),
        (FLIP_DIAGONAL | FLIP_X, "...#/...#/..../...."),
        (FLIP_DIAGONAL | FLIP_Y, "..../..../#.../#..."),
    ],
)
@pytest.mark.parametrize("copies", [1, 5])
def test_collision_shapes_flip_with_their_tiles(folder, flags, expected, copies):
    tiles = layer("a", [[1 | flags]] * copies)
    level = folder.load(tmx((1, copies), shaped(), tiles, tilewidth=40, tileheight=40))
    assert picture(level.grid(tile_shapes=True, cell_size=10)) == "/".join([expected] * copies)
    assert picture(level.grid(walls="a")) == "/".join("#" * copies)


def test_collision_shapes_stand_in_for_wall_tiles(folder):
    level = folder.load(tmx((2, 1), shaped(), layer("a", "12"), tilewidth=40, tileheight=40))
    assert picture(level.grid(tile_shapes="a", cell_size=20)) == "#.../...."
    assert picture(level.grid(walls="a", tile_shapes="a", cell_size=20)) == "#.##/..##"


def test_large_tiles_stand_on_their_cells_bottom_left_corner(folder):
    tiles = layer("a", "..../..../..../.1..")
    assert picture(folder.load(tmx((4, 4), shaped(), tiles)).grid(tile_shapes="a")) == ".##./..../..../...."
    level = folder.load(tmx((4, 4), shaped(tilerendersize="grid"), tiles))
    assert picture(level.grid(tile_shapes="a")) == "..../..../..../.#.."


def test_a_tile_object_blocks_by_its_collision_shapes(folder):
    tree, flower = thing(gid=1 | FLIP_X, x=0, y=40, width=40, height=80), thing(gid=2, x=0, y=70)
    level = folder.load(tmx((4, 4), shaped(), things("a", tree, flower, offsety=40)))
    assert picture(level.grid(walls="a")) == picture(level.grid(tile_shapes=True)) == "..##/..##/..../...."


def test_templates(folder):
    folder.write("b.tsx", tileset(element("tile", properties(hp=1, solid=True), id=2, type="crate")))
    source = element("tileset", firstgid=1, source="../b.tsx")
    crate = thing(properties(hp=2, loot="none"), name="box", gid=3, width=20, height=10)
    folder.write("t/crate.tx", element("template", source + crate))
    zone = {"ellipse": True, "width": 4, "height": 4, "type": "zone", "rotation": 180}
    folder.write("t/zone.tj", {"type": "template", "object": zone})
    objects = things(
        "a",
        thing(properties(loot="gold"), id=1, template="t/crate.tx", x=0, y=10),
        thing(id=2, template="t/crate.tx", name="small", x=0, y=10, width=5, height=5),
        thing(id=3, template="t/zone.tj", x=10, y=10),
        thing("<polygon points='0,0 1,0 0,1'/>", id=4, template="t/zone.tj", rotation=0),
    )
    level = folder.load(tmx((4, 4), tileset(), element("tileset", firstgid=10, source="b.tsx"), objects))
    box, small, round_zone, triangle = level.objects()
    assert (box.name, box.type, box.tile, box.bounds) == ("box", "crate", 12, (0, 0, 20, 10))
    assert box.properties == {"hp": 2, "solid": True, "loot": "gold"}
    assert (small.name, small.bounds, small.properties["loot"]) == ("small", (0, 5, 5, 5), "none")
    assert (round_zone.type, round_zone.shape) == ("zone", "ellipse")
    assert round_zone.bounds == pytest.approx((6, 6, 4, 4))
    assert triangle.points == ((0, 0), (1, 0), (0, 1))


def test_y_up(folder):
    contents = tmx((3, 2), layer("a", "1../..."), things("b", thing(x=20, y=12, width=10, height=8)))
    level = folder.load(contents, y_up=True)
    grid = level.grid(walls=["a", "b"])
    assert picture(grid) == "..#/#.."
    assert level.tiles("a").tolist() == [[0, 0, 0], [1, 0, 0]]
    assert level.object("b").bounds == (20, 0, 10, 8)
    assert level.tile_center((0, 0)) == grid.cell_center((0, 1)) == level.to_screen((5, 15)) == (5, 15)
