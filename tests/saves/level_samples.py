"""Levels of every kind, and what they answer, with only what release 0.1.0 had.

`format-1/levels.pickle.z` holds the levels and their answers as that release pickled them.
"""

from levels import writers as w

import pathfind as pf

IDS = [[1, 0, 2 | w.FLIP_X, 0], [0, 0, 0, 2 | w.FLIP_DIAGONAL], [3, 0, 0, 0]]
WEDGE = w.things("", w.thing(w.element("polygon", points="0,0 9,1 2,7"), x=1, y=1))
TILES = (
    w.element("tileoffset", x=1, y=-2),
    w.element("tile", w.properties(solid=True, toll=3.5), id=0, type="rock"),
    w.element("tile", WEDGE, id=1),
)
THINGS = w.things(
    "Things",
    w.thing(w.properties(locked=True), id=1, name="door", type="Gate", x=12, y=3, width=6, height=5),
    w.thing(w.element("ellipse"), id=2, name="pond", x=20, y=18, width=9, height=6, rotation=20),
    w.thing(id=3, name="crate", gid=2, x=2, y=18, width=8, height=8),
)


def tiled(walls=None, tileset=(), **attributes):
    walls = walls or w.layer("Walls", IDS)
    group = w.element("group", walls, name="Ground", offsetx=3)
    parts = w.properties(music="cave"), w.tileset(*TILES, **dict(tileset)), group, THINGS
    return w.tmx((4, 3), *parts, **attributes)


def ldtk():
    tiles = [{"px": [0, 0], "t": 0}, {"px": [0, 0], "t": 5}, {"px": [20, 10], "t": 0}]
    door = w.entity("Door", [10, 0], fields=[("to", "Point", {"cx": 2, "cy": 1})], defUid=3)
    layers = (
        w.ldtk_layer("Things", "Entities", entityInstances=[door, w.entity("Pond", [25, 5], defUid=2)]),
        w.ldtk_layer("Decor", "Tiles", gridTiles=tiles, __tilesetDefUid=4),
        w.int_grid("Walls", "1..2/.3.."),
    )
    return w.ldtk(w.ldtk_level("Cave", *layers, size=(40, 17)), w.ldtk_level("Yard"), worldLayout="Free")


FILES = {
    "orthogonal": tiled(),
    "stretched": tiled(tileset={"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}, tilewidth=16),
    "isometric": tiled(orientation="isometric", tilewidth=20),
    "oblique": tiled(orientation="oblique", skewx=3),
    "staggered": tiled(orientation="staggered", tilewidth=21, staggeraxis="x", staggerindex="even"),
    "hexagonal rows": tiled(orientation="hexagonal", tileheight=13, hexsidelength=6),
    "hexagonal columns": tiled(orientation="hexagonal", hexsidelength=4, staggeraxis="x"),
    "infinite": tiled(w.chunked("Walls", {(-4, -3): IDS, (0, 0): IDS}), infinite=1),
    "ldtk": ldtk(),
    "movingai": w.movingai("..@./T..W/...."),
}


def make_levels(folder):
    levels = {
        (name, y_up): w.Folder(folder).load(contents, y_up=y_up)
        for name, contents in FILES.items()
        for y_up in (False, True)
    }
    for level in levels.values():
        level.grid(walls=level.layers[0])  # fills the caches
        level.visits = [level]
        for each in level.objects():
            each.properties["level"] = level.name
    return levels


def level_answers(level):
    def described(grid):
        return type(grid).__name__, grid.costs.tolist(), grid.cell_size, grid.origin

    def attempt(ask):
        try:
            return ask()
        except pf.LevelError as error:
            return str(error).partition("level.file")[2]

    asks = [
        lambda: (repr(level), level.level_names, level.properties, level.tile_size, level.world_position),
        lambda: [(o.name, o.type, o.id, o.shape, o.anchor, o.points, o.properties) for o in level.objects()],
        lambda: (level.to_screen((7, 9)), level.from_screen((7, 9)), level.tile_center((1, 2))),
        lambda: [(level.tiles(name).tolist(), level.tile_properties(name)) for name in level.layers[:1]],
        lambda: described(level.grid()),
        lambda: described(level.grid(walls=level.layers)),
        lambda: described(level.grid(walls="Ground/Walls", cost_property="toll")),
        lambda: described(level.grid(walls="Hard", costs={"mud": 2, "Door": 3})),
        lambda: described(level.grid(walls=["set:0", 3])),
        lambda: described(level.grid(wall_property="locked")),
        lambda: described(
            level.grid(tile_shapes=True, cell_size=None if level.orientation == "hexagonal" else 2)
        ),
    ]
    return [attempt(ask) for ask in asks]
