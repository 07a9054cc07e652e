"""Tiled's classes, enums and lists, and the project file that defines them."""

import pickle

import pytest
from levels.writers import element, layer, picture, thing, things, tileset, tmj, tmx

import pathfind as pf


def typed(*listed):
    return element("properties", "".join(listed))


def prop(name, value="", body="", **attributes):
    return element("property", body, name=name, value=value, **attributes)


def physics(*members):
    return typed(prop("physics", body=typed(*members), type="class", propertytype="Physics"))


def row_of(*tiles, more=""):
    """A map with a cell for each tile, and a plain one at the end."""
    listed = [element("tile", body, id=i, type=kind) for i, (kind, body) in enumerate(tiles)]
    return tmx((len(tiles) + 1, 1), tileset(*listed), layer("Ground", [range(1, len(tiles) + 2)]), more)


def custom(name, use, **members):
    listed = [
        {"name": key, **(value if isinstance(value, dict) else {"value": value})}
        for key, value in members.items()
    ]
    return {"name": name, "type": "class", "useAs": use.split(), "members": listed}


MOVERS = {"name": "Movers", "type": "enum", "storageType": "int", "values": ["walk", "swim", "fly"]}
PROJECT = {
    "folders": ["."],
    "propertyTypes": [
        custom("Rock", "tile object", solid=True, cost=1),
        custom("Mud", "tile", cost=3),
        custom("Fence", "layer", solid=True),
        custom("Physics", "property", solid=True, mass=2.0),
        custom("Crate", "object", physics={"propertyType": "Physics", "value": {"mass": 5.0}}),
        custom("Cave", "map", dark=True),
        MOVERS | {"valuesAsFlags": True},
        MOVERS | {"name": "Mover", "valuesAsFlags": False},
    ],
}


def test_a_flag_matches_among_others(folder):
    values = ("walk", "swim,walk", "swim", "walker")
    level = folder.load(
        row_of(*[("", typed(prop("blocks", each, propertytype="Movers"))) for each in values])
    )
    assert picture(level.grid(wall_property="blocks=walk")) == "##..."
    assert picture(level.grid(wall_property="blocks=walk,swim")) == ".#..."


@pytest.mark.parametrize(("enum", "expected"), [("Movers", "..##."), ("Mover", ".#...")])
def test_enums_saved_as_numbers_answer_to_their_names(folder, enum, expected):
    folder.write("game.tiled-project", PROJECT)
    tiles = [("", typed(prop("blocks", each, type="int", propertytype=enum))) for each in range(4)]
    level = pickle.loads(pickle.dumps(folder.load(row_of(*tiles))))
    assert picture(level.grid(wall_property="blocks=swim")) == expected
    assert picture(level.grid(wall_property="blocks=2")) == "..#.."


def test_members_of_a_class(folder):
    level = folder.load(
        row_of(*[("", physics(prop("solid", each, type="bool"))) for each in ("true", "false")])
    )
    assert picture(level.grid(wall_property="physics.solid")) == "#.."
    with pytest.raises(pf.LevelError, match=r"is a class.*'physics\.solid'"):
        level.grid(wall_property="physics")
    with pytest.raises(pf.LevelError, match=r"Did you mean 'physics\.solid'"):
        level.grid(wall_property="physics.sold")


def test_a_class_picks_layers_groups_and_objects(folder):
    hills = element("group", layer("Hills", ".1.."), name="Far", **{"class": "collision"})
    crate = thing(type="collision", x=30, y=0, width=10, height=10)
    cliffs = layer("Cliffs", "1...", **{"class": "collision"})
    level = folder.load(tmx((4, 1), tileset(), cliffs, hills, layer("Grass", "1111"), things("Props", crate)))
    assert picture(pickle.loads(pickle.dumps(level)).grid(walls="collision")) == "##.#"


def test_lists_inside_classes_read_alike_in_both_formats(folder):
    items = element("item", type="int", value=1) + element("item", element("item", value="a"), type="list")
    xml = tmx((1, 1), physics(prop("l", body=items, type="list")))
    listed = [{"type": "int", "value": 1}, {"type": "list", "value": [{"type": "string", "value": "a"}]}]
    json = tmj((1, 1), properties=[{"name": "physics", "type": "class", "value": {"l": listed}}])
    assert folder.load(xml).properties == folder.load(json).properties == {"physics": {"l": [1, ["a"]]}}


def test_a_list_is_true_if_an_item_is(folder):
    def hits(*words):
        items = [element("item", typed(prop("solid", each, type="bool")), type="class") for each in words]
        return "", typed(prop("parts", body="".join(items), type="list"))

    level = folder.load(row_of(hits("false", "true"), hits("false"), hits()))
    assert picture(level.grid(wall_property="parts.solid")) == "#..."


def test_defaults_come_from_the_nearest_project(folder):
    folder.write("game.tiled-project", PROJECT)
    more = layer("Fences", "....1", **{"class": "Fence"}) + things(
        "Things",
        thing(type="Crate", name="crate"),
        thing(type="Mud", name="mud"),
        thing(gid=1, name="rock", y=10),
    )
    soft = typed(prop("solid", "false", type="bool"))
    text = row_of(("Rock", ""), ("Rock", soft), ("Mud", ""), ("", physics()), more=more)
    file = folder.write("maps/cave.tmx", text.replace("<map ", "<map class='Cave' "))
    level = pf.load_level(file)
    assert picture(level.grid(wall_property="solid")) == "#...#"
    assert level.tile_properties("Ground")[3] == {"cost": 3}
    assert level.tile_properties("Ground")[4] == {"physics": {"solid": True, "mass": 2}}
    assert level.object("crate").properties == {"physics": {"solid": True, "mass": 5}}
    assert level.object("mud").properties == {}  # that class is not for objects
    assert level.object("rock").properties == {"solid": True, "cost": 1}
    assert level.properties == {"dark": True}
    assert pf.load_level(file, project=False).properties == {}


def test_two_projects_that_differ_need_a_choice(folder):
    chosen = folder.write("a.tiled-project", PROJECT)
    folder.write("b.tiled-project", {"folders": []})
    folder.refuses(row_of(("Rock", "")), r"a\.tiled-project and b\.tiled-project.*project=")
    assert picture(folder.load(row_of(("Rock", "")), project=chosen).grid(wall_property="solid")) == "#."
    folder.refuses(row_of(("Rock", "")), "no such file", project=folder.path / "c.tiled-project")


def test_a_class_that_holds_itself_is_refused(folder):
    loop = custom("Rock", "tile property", inner={"propertyType": "Rock", "value": {}})
    folder.write("game.tiled-project", {"propertyTypes": [loop]})
    folder.refuses(row_of(("Rock", "")), "nested too deeply")


def test_the_automapping_tileset_is_built_in(folder):
    rules = element("tileset", firstgid=1, source=":/automap-tiles.tsx")
    level = folder.load(tmx((5, 1), rules, layer("input_Ground", "12345")))
    assert picture(level.grid(wall_property="MatchType=Empty")) == "...#."
