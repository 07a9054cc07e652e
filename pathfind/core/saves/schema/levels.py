"""Levels and their objects.

A level is saved as it was read, so it needs none of its files. Places are in the plane (the editor's picture
undistorted, y down), except in a `LevelObject`, whose places are in the world.
"""

from ..fields import (
    ATTRIBUTES,
    COUNT,
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    Array,
    Choice,
    Field,
    FrozenList,
    Instance,
    List,
    Mapping,
    Maybe,
    Number,
    OneOf,
    Record,
    Tuple,
    Variants,
)

PROPERTIES = OneOf(dict)  # the game may add to them, even objects that lead back to their owner
NAMES = FrozenList(TEXT)
PLACE = Tuple(NUMBER, NUMBER)
OUTLINE = List(PLACE)
SIZE = Number(int, 1)
AFFINE = Tuple(*[NUMBER] * 6)  # xx, xy, yx, yy, dx, dy

# The maps take the plane to the editor's pixels, the plane to the world, and the world to the screen.
_PROJECTION: dict[str, Field] = {
    "tile": Tuple(SIZE, SIZE),
    "y_up": FLAG,
    "to_pixels": AFFINE,
    "to_world": AFFINE,
    "to_screen": AFFINE,
}
IN_ROWS = Record(**_PROJECTION)
STAGGERED = Record(**_PROJECTION, axis=Choice("x", "y"), index=Choice("odd", "even"), side=COUNT)

_LAYER: dict[str, Field] = {
    "name": TEXT,
    "groups": NAMES,
    "classes": NAMES,
    "properties": PROPERTIES,
    "kinds": COUNT,  # an index into the level's `kinds`
    "tilesets": Mapping(TEXT, Tuple(WHOLE, WHOLE)),  # the first id of each, and the one after its last
    "decorative": FLAG,  # a bare id does not pick its tiles
}
TILES = Record(
    **_LAYER,
    ids=Array("uint32", 2),
    corner=Tuple(WHOLE, WHOLE),  # the column and row of ids[0, 0]
    offset=PLACE,
    cell=Maybe(SIZE),
    flips=Maybe(Array("uint8", 2)),  # the top four bits of Tiled's global ids
    covered=Maybe(Array("int64", 2)),  # rows of (x, y, id) for tiles that lie beneath others
)
LAYER = Variants(
    tiles=TILES,
    objects=Record(
        **_LAYER,
        objects=List(Record(object=Instance("LevelObject"), outline=OUTLINE, collision=List(OUTLINE))),
    ),
)

SCHEMA: dict[str, Field] = {
    "LevelObject": Record(
        name=TEXT,
        type=TEXT,
        id=OneOf(int, str),
        layer=TEXT,
        shape=TEXT,
        anchor=PLACE,
        points=FrozenList(PLACE),
        properties=PROPERTIES,
        tile=COUNT,
        collision=FrozenList(FrozenList(PLACE)),
    ),
    "Level": Record(
        file=TEXT,  # for error messages
        name=TEXT,
        level_names=NAMES,
        properties=PROPERTIES,
        projection=Variants(
            orthogonal=IN_ROWS, isometric=IN_ROWS, oblique=IN_ROWS, staggered=STAGGERED, hexagonal=STAGGERED
        ),
        extent=Tuple(WHOLE, WHOLE, SIZE, SIZE),  # left, top, columns and rows
        pixel_size=Maybe(PLACE),
        world_position=Maybe(PLACE),
        layers=List(LAYER),
        auto_tiles=List(Variants(tiles=TILES)),  # what LDtk's rules paint over IntGrid layers
        enum_names=Mapping(TEXT, Mapping(WHOLE, TEXT)),  # by property, for enums that are numbers
        kinds=List(Mapping(WHOLE, Record(names=NAMES, properties=PROPERTIES))),  # by tile id
        collision=Mapping(
            WHOLE,
            Record(size=PLACE, outlines=List(OUTLINE), offset=PLACE, fills_cell=FLAG, keeps_aspect=FLAG),
        ),
        default_walls=NAMES,
        unplaced_names=NAMES,  # kinds of object that the project has, if not this level
        unplaced_properties=NAMES,
        attributes=ATTRIBUTES,
    ),
}
