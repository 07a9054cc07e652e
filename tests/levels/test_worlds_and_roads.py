"""Whole worlds as atlases, and lines as graphs."""

import json

import pytest
from levels.writers import (
    element,
    entity,
    int_grid,
    layer,
    ldtk,
    ldtk_layer,
    ldtk_level,
    properties,
    thing,
    things,
    tileset,
    tmx,
)

import pathfind as pf


def names(route):
    return [name for name, _ in route.legs]


def write_maps(folder, **maps):
    for name, rows in maps.items():
        folder.write(f"{name}.tmx", tmx((3, 2), tileset(), layer("Walls" if "1" in rows else "Decor", rows)))


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("scale", [1, 3])
def test_a_tiled_world(folder, y_up, scale):
    write_maps(folder, a="..1/...", b=".../...", c="11./...")
    maps = [
        {"fileName": f"{n}.tmx", "x": x, "y": y} for n, x, y in [("a", -30, 0), ("b", 0, 0), ("c", 0, 20)]
    ]
    file = folder.write("game.world", {"type": "world", "maps": maps})
    atlas = pf.load_atlas(file, walls="Walls", y_up=y_up, scale=scale, diagonal=False)
    top, bottom = (15 * scale, 5 * scale) if y_up else (5 * scale, 15 * scale)
    route = atlas.path(("a", (5 * scale, top)), ("c", (5 * scale, bottom)), smooth=False)
    assert names(route) == ["a", "b", "c"] and route.cost == pytest.approx(100 * scale)


def test_patterns(folder):
    write_maps(folder, p0_n1="..1/...", p1_n1=".../...", p5_n1=".../...")
    pattern = {"regexp": r"p(\d+)_n(\d+)\.tmx", "multiplierX": 30, "multiplierY": 20, "offsetY": -20}
    atlas = pf.load_atlas(folder.write("game.world", {"patterns": [pattern]}), walls="Walls")
    assert [atlas.position(name) for name in atlas] == [(0, 0), (30, 0), (150, 0)]
    assert atlas.path(("p0_n1", (5, 15)), ("p1_n1", (5, 15))).cost == 30
    assert not atlas.path(("p0_n1", (5, 15)), ("p5_n1", (5, 15)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_world_with_maps_and_patterns_as_windows_saves_it(folder, encoding):
    """As in Tiled, a map's own entry comes before a pattern."""
    write_maps(folder, Inn="..1/...", p01_n02=".../...", p02_n02=".../...")
    maps = [{"fileName": ".\\Inn.tmx", "x": -30}, {"fileName": "p02_n02.tmx", "x": 0, "y": 20}]
    pattern = {"regexp": r"p0*(\d+)_n0*(\d+)", "multiplierX": 30, "multiplierY": -20}
    world = {"maps": maps, "patterns": [pattern | {"offsetX": -30, "offsetY": 40}], "type": "world"}
    file = folder.write("GAME.WORLD", world)
    file.write_bytes(json.dumps(world, indent=4).replace("\n", "\r\n").encode(encoding))
    atlas = pf.load_atlas(file, walls="Walls")
    places = {name: atlas.position(name) for name in atlas}
    assert places == {"Inn": (-30, 0), "p02_n02": (0, 20), "p01_n02": (0, 0)}


@pytest.mark.parametrize("corner", [(30, 3), (20, 0)], ids=["out of line", "overlapping"])
def test_levels_that_do_not_tile_are_linked(folder, corner):
    write_maps(folder, a="..1/...", b=".../...")
    maps = [{"fileName": "a.tmx", "x": 0, "y": 0}, {"fileName": "b.tmx", "x": corner[0], "y": corner[1]}]
    atlas = pf.load_atlas(folder.write("game.world", {"maps": maps}), walls="Walls")
    assert atlas.path(("a", (5, 15)), ("b", (25, 15))).cost == pytest.approx(corner[0] + 20, rel=0.3)


@pytest.mark.parametrize(
    ("layout", "joined"),
    [("Free", "AC"), ("GridVania", "AC"), ("LinearHorizontal", "ABC"), ("LinearVertical", "ABC")],
)
def test_an_ldtk_project(folder, layout, joined):
    places = {"A": (0, 0, 0), "B": (40, 0, int(layout[0] != "L")), "C": (40, 0, 0)}
    levels = [
        ldtk_level(name, int_grid("Walls", "..../.1.."), worldX=x, worldY=y, worldDepth=depth)
        for name, (x, y, depth) in places.items()
    ]
    atlas = pf.load_atlas(folder.write("game.ldtk", ldtk(*levels, worldLayout=layout)), walls="stone")
    assert names(atlas.path(("A", (5, 5)), ("C", (35, 5)))) == list(joined)
    assert atlas.path(("A", (5, 5)), ("B", (5, 5))).found == ("B" in joined)


@pytest.mark.parametrize(
    ("world", "picks", "message"),
    [
        ({"maps": [{"fileName": "a.tmx"}]}, {"walls": "Wals"}, "Did you mean 'Walls'"),
        ({"maps": [{"fileName": "a.tmx"}]}, {}, "Nothing is picked"),
        ({"maps": [{"fileName": "lost.tmx"}]}, {}, r"game\.world.*lost\.tmx"),
        ({"maps": [{"fileName": "a.tmx", "x": "left"}]}, {}, r"game\.world"),
        ({"maps": []}, {}, "no levels"),
        ({"patterns": [{"regexp": "("}]}, {}, "not understood"),
        ({"patterns": [{"regexp": "(a)"}]}, {}, "two numbers"),
        ({"layers": []}, {}, "load_level"),
    ],
)
def test_bad_worlds(folder, world, picks, message):
    write_maps(folder, a="..1/...")
    with pytest.raises(pf.LevelError, match=message):
        pf.load_atlas(folder.write("game.world", world), **picks)


def line(x, y, points, body="", kind="polyline"):
    return thing(body + element(kind, points=points), x=x, y=y)


def test_lines_and_linked_objects(folder):
    link = element("properties", element("property", name="next", type="object", value=8))
    roads = things(
        "Roads",
        line(0, 0, "0,0 100,0"),
        line(50, 1, "0,0 0,39", properties(one_way=True)),
        line(70, -20, "0,0 0,40"),
        thing(link + element("point"), id=7, name="inn", x=100, y=0),
        thing(element("point"), id=8, x=100, y=30),
    )
    level = folder.load(tmx((12, 6), roads))
    graph = level.graph("Roads", links="next")
    assert graph.node_path(8, (50, 40)).nodes == [8, "inn", (50, 1), (50, 40)]
    assert not graph.connected((50, 40), "inn") and not graph.connected((70, 20), "inn")
    assert not level.graph().connected(8, "inn") and not level.graph(tolerance=0).connected("inn", (50, 40))
    with pytest.raises(pf.LevelError, match="next"):
        level.graph(links="nxt")


def test_ldtk_references_and_points(folder):
    fields = [("to", "EntityRef", {"entityIid": "iid-Pond"}), ("way", "Array<Point>", [{"cx": 0, "cy": 1}])]
    listed = [entity("Door", (0, 0), fields=fields), entity("Pond", (30, 0))]
    level = folder.load(ldtk(ldtk_level("A", ldtk_layer("Things", "Entities", entityInstances=listed))))
    assert level.graph(links="way").node_path("Pond", (5, 15)).cost == 40
