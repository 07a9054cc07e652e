"""LDtk projects."""

import pickle

import pytest
from levels.writers import entity, int_grid, ldtk, ldtk_layer, ldtk_level, picture

import pathfind as pf


def entities(*listed, **entries):
    return ldtk_layer("Things", "Entities", entityInstances=list(listed), **entries)


def test_int_grid_values_by_number_name_and_group(folder):
    decoration = [{"px": [30, 10], "t": 0}]
    level = folder.load(ldtk(ldtk_level("A", int_grid("Terrain", "123./....", autoLayerTiles=decoration))))
    assert picture(level.grid(walls="Terrain")) == "###./...."
    assert picture(level.grid(walls=[1], costs={"mud": 4})) == "#4../...."
    assert (
        picture(level.grid(walls="solid")) == picture(level.grid(walls=["Terrain:3", "stone"])) == "#.#./...."
    )


def test_the_same_picks_serve_a_level_that_lacks_them(folder):
    level = folder.load(ldtk(ldtk_level("A", entities(), int_grid("Terrain", "..../...."))))
    grid = level.grid(walls=["lava", 3, "Terrain:1", "Door", "Things:Pond"], wall_property=["locked", "wet"])
    assert picture(grid) == "..../...."
    assert level.objects("Door") == []


def test_the_finest_picked_layer_sets_the_cells(folder):
    fine = int_grid("Fine", "1......./......../......../........", cell=5)
    level = folder.load(ldtk(ldtk_level("A", fine, int_grid("Coarse", "..../...1"))))
    assert picture(level.grid(walls="Coarse")) == "..../...#"
    assert picture(level.grid(walls=["Coarse", "Fine"])) == "#......./......../......##/......##"


def test_tiles_by_tag_even_beneath_others(folder):
    tiles = [
        {"px": [0, 0], "t": 0},
        {"px": [0, 0], "t": 5},
        {"px": [20, 10], "t": 5},
        {"px": [-10, 0], "t": 0},
    ]
    art = ldtk_layer("Art", "Tiles", gridTiles=tiles, __tilesetDefUid=4)
    level = folder.load(ldtk(ldtk_level("A", art, int_grid("Terrain", ".1../...."))))
    assert level.layers == ("Terrain", "Art")
    assert level.tiles("Art").tolist() == [[6, 0, 0, 0], [0, 0, 6, 0]]
    for picks in ({"walls": "Hard"}, {"wall_property": "Hard"}, {"walls": "Atlas:0"}):
        assert picture(level.grid(**picks)) == "#.../...."
    assert picture(level.grid(walls=1, cost_property="data")) == "3#../..3."


def test_entities(folder):
    fields = [
        ("route", "Array<Point>", [{"cx": 0, "cy": 1}]),
        ("home", "Point", None),
        ("locked", "Bool", True),
    ]
    door = entity("Door", [15, 20], (10, 20), (0.5, 1), fields)
    pond = entity("Pond", [20, 0], defUid=2, __tags=["wet"])
    project = ldtk(ldtk_level("A", entities(door, pond, __pxTotalOffsetX=10)))
    level = folder.load(project)
    door, pond = level.objects("Things")
    assert (door.id, door.anchor, door.bounds) == ("iid-Door", (25, 20), (20, 0, 10, 20))
    assert door.properties == {"route": [(15, 15)], "home": None, "locked": True}
    assert (pond.shape, pond.position) == ("ellipse", pytest.approx((35, 5)))
    assert picture(level.grid(wall_property=["locked", "wet"])) == "..##/..#."
    assert folder.load(project, y_up=True).object("Door").properties["route"] == [(15, 5)]


def test_y_up_with_a_last_row_that_is_cut_short(folder):
    project = ldtk(ldtk_level("A", int_grid("Terrain", "1.../...."), size=(40, 15)))
    grid = folder.load(project, y_up=True).grid(walls="Terrain")
    assert (picture(grid), grid.cell_center((0, 1))) == ("..../#...", (5, 10))


def test_choosing_a_level(folder):
    project = ldtk(ldtk_level("A"), ldtk_level("B", worldX=40, worldY=0), worldLayout="Free")
    chosen = [folder.load(project, level=level).name for level in (None, 0, 1, -1, "B", "iid-B")]
    assert chosen == list("AABBBB")
    level = folder.load(project, level="B")
    assert (level.level_names, level.world_position) == (("A", "B"), (40, 0))
    folder.refuses(project, "Unknown level 'b'. Did you mean 'B'", level="b")
    folder.refuses(project, "no level 2", level=2)
    folder.refuses(ldtk(), "no levels")
    with pytest.raises(pf.InvalidTypeError):
        folder.load(project, level=1.0)


def test_several_worlds(folder):
    worlds = [
        {"identifier": name, "worldLayout": "LinearVertical", "levels": [ldtk_level("A", int_grid("T", ids))]}
        for name, ids in (("Up", "1.../...."), ("Down", "..../...1"))
    ]
    level = folder.load(ldtk(worlds=worlds), level="Down/A")
    assert (level.level_names, level.world_position) == (("Up/A", "Down/A"), None)
    assert picture(level.grid(walls="T")) == "..../...#"
    folder.refuses(ldtk(worlds=worlds), "'Up/A', 'Down/A'", level="A")


def test_separate_level_files(folder):
    file = folder.write("levels/A.ldtkl", ldtk_level("A", int_grid("Terrain", "1.../..2.")))
    stubs = [ldtk_level(name, layerInstances=None, externalRelPath=f"levels/{name}.ldtkl") for name in "AB"]
    assert picture(folder.load(ldtk(*stubs)).grid(walls="mud")) == "..../..#."
    assert picture(pf.load_level(file).grid(walls="Terrain")) == "#.../..#."
    folder.refuses(ldtk(*stubs), r"B\.ldtkl: there is no such file", level="B")


def test_the_auto_tiles_of_an_int_grid_answer_to_their_tags(folder):
    tiles = [{"px": [0, 0], "t": 0}, {"px": [30, 10], "t": 5}]
    terrain = int_grid("Terrain", "11../....", autoLayerTiles=tiles, __tilesetDefUid=4)
    level = pickle.loads(pickle.dumps(folder.load(ldtk(ldtk_level("A", terrain)))))
    for picks in (
        {"wall_property": "Hard"},
        {"walls": "Hard"},
        {"walls": "Terrain:Hard"},
        {"walls": "Atlas:0"},
    ):
        assert picture(level.grid(**picks)) == "#.../...."
    assert picture(level.grid(walls="Terrain")) == "##../...."
    assert level.layers == ("Terrain",)


def test_a_project_from_before_version_0_8(folder):
    terrain = ldtk_layer("Terrain", "IntGrid", intGrid=[{"coordId": 1, "v": 0}, {"coordId": 6, "v": 1}])
    project = ldtk(ldtk_level("A", entities({"__identifier": "Door", "defUid": 3, "px": [15, 20]}), terrain))
    project["defs"]["entities"][1] |= {"width": 10, "height": 8, "pivotX": 0.5, "pivotY": 1}
    level = folder.load(project | {"jsonVersion": "0.6.0"})
    assert level.tiles("Terrain").tolist() == [[0, 1, 0, 0], [0, 0, 2, 0]]
    assert level.object("Door").bounds == (10, 12, 10, 8)
    folder.refuses(project | {"jsonVersion": "0.3.2"}, r"LDtk 0\.3\.2.*newer LDtk")


def test_the_simplified_export_is_named(folder):
    export = {
        "identifier": "A",
        "width": 40,
        "height": 20,
        "customFields": {},
        "layers": ["A.png"],
        "entities": {},
    }
    folder.refuses(export, r"simplified export.*\.ldtk project")
