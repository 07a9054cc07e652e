"""Levels and their objects.

A `Level` was pickled in Python's default way, so pickle looks for these names in `pathfind.levels`:

    level.Level, picks.Picker, _affine.Affine, tiled._layer_collision, tiled_parts.Tileset and TileImage,
    projection.Projection, Staggered and Hexagonal,
    model.Contents, TileLayer, ObjectLayer, Placed and TileKind

It fills their instances with the attributes of release 0.1.0, which are read here.
"""

from collections.abc import Callable
from typing import Any

from ..fields import Data

_OWN = ("_contents", "_path", "_projection", "_picker")
_CONTENTS = (
    "name", "level_names", "properties", "extent", "pixel_size", "world_position", "default_walls",
    "unplaced_names", "unplaced_properties",
)  # fmt: skip


def _level(state: Data) -> Data:
    contents = vars(state["_contents"])
    layers = [vars(layer) for layer in contents["layers"]]
    tables = {id(layer["kinds"]): layer["kinds"] for layer in layers}
    numbers = {key: number for number, key in enumerate(tables)}
    return {name: contents[name] for name in _CONTENTS} | {
        "file": str(state["_path"]),
        "projection": _projection(vars(contents["projection"])),
        "layers": [
            _layer(layer, contents["projection"].to_world) | {"kinds": numbers[id(layer["kinds"])]}
            for layer in layers
        ],
        "auto_tiles": [],
        "enum_names": {},
        "kinds": [
            {tile: {"names": names, "properties": properties} for tile, (names, properties) in table.items()}
            for table in tables.values()
        ],
        "collision": {tile: _collision(*call.args[1:]) for tile, call in contents["collision"].items()},
        "attributes": {name: value for name, value in state.items() if name not in _OWN},
    }


def _projection(old: Data) -> Data:
    record = {"kind": old["orientation"], "tile": old["tile"], "y_up": old["y_up"]}
    if "by_columns" in old:
        record["axis"] = "x" if old["by_columns"] else "y"
        record["index"] = "even" if old["even"] else "odd"
        record["side"] = old["side"]
    return record | {name: old[name].coefficients() for name in ("to_pixels", "to_world", "to_screen")}


def _layer(old: Data, to_world: Any) -> Data:
    record = {name: old[name] for name in ("name", "groups", "properties", "decorative")} | {"classes": ()}
    record["tilesets"] = {name: (ids.start, ids.stop) for name, ids in old["tilesets"].items()}
    if "ids" in old:
        names = ("ids", "corner", "offset", "cell", "flips", "covered")
        return record | {"kind": "tiles"} | {name: old[name] for name in names}
    for thing, _, collision in old["objects"]:  # the objects themselves did not have these
        object.__setattr__(thing, "collision", tuple(tuple(to_world.each(each)) for each in collision))
    objects = [dict(zip(("object", "outline", "collision"), each, strict=True)) for each in old["objects"]]
    return record | {"kind": "objects", "objects": objects}


def _collision(tileset: Any, tile: Any) -> Data:
    size, _, _, outlines = tile
    drawing = {name: vars(tileset)[name] for name in ("offset", "fills_cell", "keeps_aspect")}
    return {"size": size, "outlines": outlines, **drawing}


ARGUMENTS: dict[str, tuple[str, ...]] = {
    "LevelObject": ("name", "type", "id", "layer", "shape", "anchor", "points", "properties", "tile")
}
STATES: dict[str, Callable[[Any], Data]] = {"Level": _level}
