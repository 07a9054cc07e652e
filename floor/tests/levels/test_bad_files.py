"""Damaged and hostile files give a quick error that names the file."""

import base64
import json
import os
import random
import re
import sys
import tracemalloc
import zlib
from contextlib import suppress
from functools import partial

import pytest
from levels.writers import (
    chunked,
    element,
    entity,
    int_grid,
    layer,
    ldtk,
    ldtk_layer,
    ldtk_level,
    movingai,
    packed,
    properties,
    thing,
    things,
    tileset,
    tmj,
    tmx,
)

import pathfind as pf
from pathfind.levels import files, model

ROUNDS = int(os.environ.get("PATHFIND_FUZZ_ROUNDS", 150))


def with_data(text, **attributes):
    return tmx((2, 2), element("layer", element("data", text, **attributes), name="a"))


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_missing_files(folder):
    with pytest.raises(FileNotFoundError, match=r"gone\.tmx"):
        pf.load_level(folder.path / "gone.tmx")
    with pytest.raises(pf.LevelNotFoundError, match=r"level\.file: .*gone\.tsx"):
        folder.load(tmx((1, 1), element("tileset", firstgid=1, source="gone.tsx")))
    folder.refuses(tmx((1, 1), things("a", thing(template="gone.tx"))), r"gone\.tx")


@pytest.mark.parametrize("path", [None, 3, "", "nul\0byte"])
def test_what_is_no_path(path):
    with pytest.raises(pf.PathfindError):
        pf.load_level(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(folder):
    os.mkfifo(folder.path / "pipe.tsx")
    folder.refuses(tmx((1, 1), element("tileset", firstgid=1, source="pipe.tsx")), "not an ordinary file")


def test_an_oversized_file(folder, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    folder.refuses(tmx((1, 1)), "the limit is 10")


def test_files_of_other_kinds(folder):
    folder.refuses(tileset(), "this is a Tiled tileset")
    for contents in ("<html/>", "{}", "[1]", b"\x89PNG\r\n"):
        folder.refuses(contents, "not a Tiled map")


@pytest.mark.parametrize(
    "data",
    ["1,2,3", "1,2,3,4,5", "1,2,,4", "1,2,3,-4", "1,2,3,4.5", "1 2,3,4,5", "1;2;3;4", "1,2,3,4294967296"],
)
def test_wrong_csv(folder, data):
    folder.refuses(with_data(data, encoding="csv"), "layer 'a'")


@pytest.mark.parametrize("item", [-1, 1.5, 2**32, 10**30, None, "1", True, [1], float("nan")])
def test_wrong_lists(folder, item):
    folder.refuses(tmj((2, 1), {"type": "tilelayer", "name": "a", "data": [0, item]}), "tile 2 is")


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_cut_off_data(folder, compression):
    whole = base64.b64decode(packed("12/34", compression))
    for length in range(1, len(whole)):
        data = base64.b64encode(whole[:length]).decode()
        folder.refuses(with_data(data, encoding="base64", compression=compression), "layer 'a'")


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_over_compressed_data(folder, compression, little_memory):
    stream = (
        zlib if compression == "zlib" else pytest.importorskip("zstandard").ZstdCompressor()
    ).compressobj()
    bomb = b"".join(stream.compress(bytes(2**20)) for _ in range(32)) + stream.flush()
    data = base64.b64encode(bomb).decode()
    folder.refuses(with_data(data, encoding="base64", compression=compression), "more than the 4 tiles")


def test_a_missing_extra_is_named_with_the_file(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(pf.MissingExtraError, match=r"level\.file.*zstandard"):
        folder.load(with_data("AAAA", encoding="base64", compression="zstd"))


def test_xml_entities(folder, little_memory):
    laughs = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
    folder.refuses(f"<!DOCTYPE map [<!ENTITY e0 'ha'>{laughs}]>" + tmx((1, 1), "&e9;"), "DOCTYPE")
    folder.write("other.txt", "text")
    folder.refuses("<!DOCTYPE map [<!ENTITY e SYSTEM 'other.txt'>]>" + tmx((1, 1), "&e;"), "DOCTYPE")


def test_huge_sizes_are_refused_before_allocating(folder, little_memory):
    folder.refuses(tmx((10**6, 10**6)), "")
    folder.refuses(tmx((1, 1), chunked("a", {(0, 0): "1", (10**9, 10**9): "1"}), infinite=1), "")
    folder.refuses(tmx((1, 1), chunked("a", {(0, 0): "1"}), chunked("b", {(10**9, 0): "1"}), infinite=1), "")
    far_apart = chunked("a", {(0, 0): "1", (8000, 8000): "1"})
    folder.refuses(tmx((1, 1), far_apart * 100, infinite=1), "tiles in all its layers")
    folder.refuses(ldtk(ldtk_level("A", size=(10**9, 10**9))), "")
    empty = ldtk_layer("a", "Tiles", (8000, 8000), gridTiles=[])
    folder.refuses(ldtk(ldtk_level("A", *[empty] * 100)), "tiles in all its layers")


def test_a_distant_but_small_map_is_fine(folder, little_memory):
    level = folder.load(tmx((1, 1), chunked("a", {(10**6, -(10**6)): "1.1"}), infinite=1))
    assert level.grid(walls="a").cell_center((1, 0)) == (10**7 + 15, -(10**7) + 5)


def test_templates_cannot_multiply_without_bound(folder, monkeypatch):
    monkeypatch.setattr(model, "MAX_DETAILS", 5000)
    folder.write("t.tx", element("template", thing(f"<polygon points='{'1,2 ' * 100}'/>")))
    folder.refuses(tmx((1, 1), things("a", thing(template="t.tx") * 100)), "corners and properties")


def test_deep_nesting(folder):
    folder.refuses(tmx((1, 1), "<group>" * 50_000 + "</group>" * 50_000), "nested too deeply")
    folder.refuses('{"layers":' + "[" * 500_000, "(nested too deeply|cut off)")


def test_references_that_loop(folder):
    folder.write("a.tsx", element("tileset", source="a.tsx"))
    folder.refuses(tmx((1, 1), element("tileset", firstgid=1, source="a.tsx")), "another tileset")
    folder.refuses(tmx((1, 1), element("tileset", firstgid=1, source="level.file")), "not a Tiled tileset")
    folder.write("a.tx", element("template", thing(template="a.tx")))
    folder.refuses(tmx((1, 1), things("a", thing(template="a.tx"))), "another template")
    folder.refuses(
        ldtk(ldtk_level("A", layerInstances=None, externalRelPath="level.file")), "not an LDtk level"
    )
    # A tile's collision shape may come from a template that shows the same tile.
    folder.write("b.tsx", tileset(element("tile", things("", thing(template="b.tx")), id=0)))
    source = element("tileset", firstgid=1, source="b.tsx")
    folder.write("b.tx", element("template", source + thing(gid=1, width=10, height=10)))
    assert folder.load(tmx((1, 1), source, things("a", thing(template="b.tx")))).object("a").tile == 1


def sample_tmx(**attributes):
    shapes = things("", thing(width=5, height=5), thing("<polygon points='0,0 4,1 2,6'/>", rotation=30))
    tile = element("tile", properties(solid=True, cost=2) + shapes, id=0, type="rock")
    objects = things(
        "b",
        thing("<ellipse/>", x=3, y=4, width=9, height=7, rotation=10),
        thing("<polyline points='0,0 9,9'/>", id=2, name="line", x=1, y=2),
        thing(gid=1, x=5, y=15, width=10, height=10),
    )
    tiles = (
        chunked("a", {(-2, 0): "1./.2", (0, 0): "11/.."})
        if "infinite" in attributes
        else layer("a", "1.2/.1.")
    )
    zipped = element("data", packed("1../..1", "zlib"), encoding="base64", compression="zlib")
    group = element("group", objects + element("layer", zipped, name="c"), name="g", offsetx=2, offsety=3)
    parts = tileset(tile, "<tileoffset x='1' y='0'/><grid orientation='isometric' width='10' height='5'/>")
    return tmx((3, 2), parts, tiles, group, **attributes)


def sample_tmj():
    shape = {"x": 1, "y": 1, "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 0, "y": 9}], "name": "p"}
    listed = [{"name": "solid", "type": "bool", "value": True}, {"name": "cost", "type": "int", "value": 2}]
    tile = {"id": 0, "type": "rock", "properties": listed, "objectgroup": {"objects": [shape]}}
    objects = [shape, {"gid": 1, "x": 0, "y": 10, "properties": listed, "rotation": 45}]
    return tmj(
        (2, 2),
        {"type": "tilelayer", "name": "a", "data": [1, 0, 0, 2], "offsetx": 1, "properties": listed},
        {"type": "group", "name": "g", "layers": [{"type": "objectgroup", "name": "b", "objects": objects}]},
        tilesets=[{"firstgid": 1, "name": "set", "tilewidth": 10, "tileheight": 10, "tiles": [tile]}],
    )


def sample_ldtk():
    door = entity(
        "Door", [5, 5], fields=[("to", "Point", {"cx": 1, "cy": 1}), ("solid", "Bool", True)], defUid=2
    )
    art = ldtk_layer(
        "c", "Tiles", gridTiles=[{"px": [0, 0], "t": 0}, {"px": [0, 0], "t": 5}], __tilesetDefUid=4
    )
    layers = int_grid("a", "1.2./...3"), ldtk_layer("b", "Entities", entityInstances=[door]), art
    return ldtk(ldtk_level("A", *layers), worldLayout="Free")


SAMPLES = {
    "tmx": sample_tmx(),
    "isometric": sample_tmx(orientation="isometric", tilewidth=20, infinite=1),
    "staggered": sample_tmx(orientation="staggered", staggeraxis="x", staggerindex="even"),
    "hexagonal": sample_tmx(orientation="hexagonal", hexsidelength=4, infinite=1),
    "oblique": sample_tmx(orientation="oblique", skewx=3, skewy=1),
    "tmj": json.dumps(sample_tmj()),
    "ldtk": json.dumps(sample_ldtk()),
    "movingai": movingai("..@/T.S"),
}
NUMBERS = ["0", "-1", "1", "3", "0.5", "-7.25", "1e-320", "300", "4294967295", "-4294967296", "1e300", "NaN"]
VALUES = [None, True, "", "a", "\ud800", [], {}, [[]], [None], {"x": 1}, 10**400, *map(json.loads, NUMBERS)]


def mutate_value(node, rng):
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9:
        mutate_value(node[key], rng)
    elif rng.random() < 0.2:
        del node[key]
    else:
        node[key] = rng.choice(VALUES)


def mutate(text, rng):
    way = rng.random()
    if way < 0.1:
        at = rng.randrange(len(text))
        return text[:at] + rng.choice(["", "<", '"', ",", "\0", "é", "9"]) + text[at + rng.randrange(3) :]
    if way < 0.6 and text.startswith("{"):
        with suppress(json.JSONDecodeError):
            document = json.loads(text)
            mutate_value(document, rng)
            return json.dumps(document)
    if way < 0.3 and (attributes := list(re.finditer(r" \w+='[^']*'", text))):
        spot, new = rng.choice(attributes), ""
    else:
        spot, new = rng.choice(list(re.finditer(r"\d+|$", text))), rng.choice(NUMBERS)
    return text[: spot.start()] + new + text[spot.end() :]


USES = [
    lambda level: level.grid(walls=level.layers),
    lambda level: level.grid(wall_property="solid", cost_property="cost"),
    lambda level: level.grid(tile_shapes=True, floor="a"),
    lambda level: level.grid(walls=["rock", 1, "nothing"]),
    lambda level: level.mesh(walls="b", floor="a").contains((1, 1)),
    lambda level: (level.tiles("a"), level.tile_properties("a"), repr(level)),
    lambda level: level.tilemap(),
    lambda level: level.to_screen(level.tile_center((0, 0))),
    lambda level: [each.position for each in level.objects()],
]


def attempt(action, text):
    """The action's result, or None after an error, which must be ours and name the file."""
    try:
        return action()
    except pf.LevelError as error:
        assert "level.file" in str(error), text


def use(folder, text, y_up=False):
    """Make all that a level gives, and count the results."""
    level = attempt(lambda: folder.load(text, y_up=y_up), text)
    return level and sum(attempt(partial(each, level), text) is not None for each in USES)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_files(folder, name):
    pytest.importorskip("shapely")
    assert use(folder, SAMPLES[name]) >= 3
    rng = random.Random(f"{name}{ROUNDS}")
    for _ in range(ROUNDS):
        text = SAMPLES[name]
        for _ in range(rng.randint(1, 3)):
            text = mutate(text, rng)
        use(folder, text, rng.random() < 0.3)


@pytest.mark.parametrize("name", ["tmx", "tmj", "ldtk", "movingai"])
def test_a_file_cut_off_anywhere_is_refused(folder, name):
    text = SAMPLES[name].strip()
    for length in range(len(text) - 1, -1, -1 - len(text) // 100):
        folder.refuses(text[:length], "")
