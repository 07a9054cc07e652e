"""Reads one level of an LDtk project."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..core.errors import unknown_name
from ..core.types import Point
from ..geometry.outlines import rounded_box
from ..geometry.polygons import rect_outline
from ..grid.storage.costs import check_size
from ._affine import Affine
from ._numbers import number, whole
from .files import blame, one_of, read_document, referred_path, text
from .model import (
    Contents,
    LevelObject,
    ObjectLayer,
    Options,
    Placed,
    TileKind,
    TileLayer,
    check_tile_total,
    detail_allowance,
)
from .projection import Projection
from .tile_data import decode

Entries: TypeAlias = dict[str, Any]

_LAYER_TYPES = ("IntGrid", "Entities", "Tiles", "AutoLayer")
_OLDER_FORMATS = re.compile(r"0\.[0-5](\.|$)")
_DEFAULT_GRID_SIZE = 16
_ID_LIMIT = 2**30  # for a tile's id and its place
_PLACED_LAYOUTS = ("Free", "GridVania")  # the linear layouts give their levels no position


def read_ldtk(project: Entries, path: Path, options: Options) -> Contents:
    """A level of a project, or the level that a separate level file holds."""
    if _OLDER_FORMATS.match(version := str(project.get("jsonVersion"))):
        raise ValueError(f"it has the format of LDtk {version}, from before 0.6. Save it with a newer LDtk.")
    if "layerInstances" in project:
        project = {"levels": [project]}
    levels = [(world, level) for world in project.get("worlds") or [project] for level in world["levels"]]
    names = [_identifier(level) for _, level in levels]
    in_world = [f"{world.get('identifier', 'World')}/{_identifier(level)}" for world, level in levels]
    listed = names if len(set(names)) == len(names) else in_world
    index = choose_level(options.level, listed, in_world, [level.get("iid") for _, level in levels], names)
    world, level = levels[index]
    reader = _LevelReader(project.get("defs", {}), options)
    if level.get("layerInstances") is None:
        external = referred_path(path, level["externalRelPath"])
        with blame(external):
            document = read_document(external)
            if not isinstance(document, dict) or document.get("layerInstances") is None:
                raise ValueError("this is not an LDtk level file.")
            contents = reader.read(document)
    else:
        contents = reader.read(level)
    contents.level_names = tuple(listed)
    if world.get("worldLayout") in _PLACED_LAYOUTS:
        contents.world_position = _pair(
            [number(level[key], key) * options.scale for key in ("worldX", "worldY")], "a level's place"
        )
    return contents


def choose_level(wanted: str | int | None, names: Sequence[str], *aliases: Sequence[object]) -> int:
    """The index of the level that is asked for by index, by name or by an alias."""
    if not names:
        raise ValueError("it has no levels.")
    if not isinstance(wanted, str):
        if not -len(names) <= (wanted or 0) < len(names):
            raise ValueError(f"there is no level {wanted}. Its {len(names)} levels are counted from 0.")
        return wanted or 0
    for each in (names, *aliases):
        if each.count(wanted) == 1:
            return each.index(wanted)
    raise ValueError(unknown_name("level", wanted, names))


def _identifier(entries: Entries, key: str = "identifier") -> str:
    return text(entries[key], key)


def _pair(values: Any, name: str) -> Point:
    return number(values[0], name), number(values[1], name)


def _cells(layer: Entries) -> tuple[int, int]:
    width, height = whole(layer["__cWid"], "__cWid", 1), whole(layer["__cHei"], "__cHei", 1)
    check_size(width, height)
    return width, height


def _grid_size(layer: Entries) -> int:
    return whole(layer["__gridSize"], "__gridSize", 1)


def _offset(layer: Entries) -> Point:
    return _pair([layer.get(f"__pxTotalOffset{axis}", 0) for axis in "XY"], "a layer's offset")


def _int_grid(layer: Entries, name: str) -> Any:
    width, height = _cells(layer)
    if "intGridCsv" in layer or "intGrid" not in layer:
        return decode(layer["intGridCsv"], width, height, name)
    ids = np.zeros(width * height, np.uint32)  # before LDtk 0.8, it listed the full cells, with values from 0
    for each in layer["intGrid"]:
        ids[whole(each["coordId"], "coordId", 0)] = whole(each["v"], "an IntGrid value", -1) + 1
    return ids.reshape(height, width)


class _LevelReader:
    def __init__(self, definitions: Entries, options: Options) -> None:
        self.options, self.details = options, detail_allowance()
        self.entities = {each["uid"]: each for each in definitions.get("entities", ())}
        self.values = {each["uid"]: _value_kinds(each) for each in definitions.get("layers", ())}
        self.tilesets = {
            each["uid"]: (_identifier(each), _tile_kinds(each)) for each in definitions.get("tilesets", ())
        }

    def read(self, level: Entries) -> Contents:
        layers = level["layerInstances"][::-1]  # LDtk lists the top layer first
        of_tiles = [each for each in layers if one_of(each["__type"], "__type", _LAYER_TYPES) != "Entities"]
        of_values = [each for each in layers if each["__type"] == "IntGrid"]
        painted = [each for each in of_values if each.get("__tilesetDefUid") in self.tilesets]
        check_tile_total(sum(width * height for width, height in map(_cells, of_tiles + painted)))
        cell = min(map(_grid_size, of_values or layers), default=_DEFAULT_GRID_SIZE)
        width, height = whole(level["pxWid"], "pxWid", 1), whole(level["pxHei"], "pxHei", 1)
        size = -(-width // cell), -(-height // cell)
        check_size(*size)
        self.projection = Projection("orthogonal", size, (cell, cell), self.options.y_up)
        self.projection.set_heights(height, height)
        self.projection.magnify(self.options.scale)
        entities = self.entities.values()
        tags = tuple(text(tag, "a tag") for each in entities for tag in each.get("tags", ()))
        fields = tuple(_identifier(field) for each in entities for field in each.get("fieldDefs", ()))
        return Contents(
            name=_identifier(level),
            projection=self.projection,
            extent=(0, 0, *size),
            pixel_size=(width, height),
            layers=[self._layer(each) for each in layers],
            auto_tiles=[self._tile_layer(each) for each in painted],
            properties=self._fields(level, cell, (0, 0)),
            unplaced_names=tuple(map(_identifier, entities)),
            unplaced_properties=tags + fields,
        )

    def _layer(self, entries: Entries) -> TileLayer | ObjectLayer:
        name, cell, offset = _identifier(entries, "__identifier"), _grid_size(entries), _offset(entries)
        if entries["__type"] == "Entities":
            objects = [self._entity(each, name, cell, offset) for each in entries["entityInstances"]]
            return ObjectLayer(name=name, objects=objects)
        if entries["__type"] == "IntGrid":
            ids = _int_grid(entries, name)
            kinds = self.values.get(entries.get("layerDefUid"), {})
            return TileLayer(name=name, ids=ids, kinds=kinds, offset=offset, cell=cell)
        return self._tile_layer(entries)

    def _tile_layer(self, entries: Entries) -> TileLayer:
        (width, height), cell = _cells(entries), _grid_size(entries)
        tileset, kinds = self.tilesets.get(entries.get("__tilesetDefUid"), ("", {}))
        tiles = _tile_rows(entries, cell, width, height)
        # Tiles are listed from the bottom up, and several may share a cell.
        _, last = np.unique((tiles[:, 1] * width + tiles[:, 0])[::-1], return_index=True)
        top = len(tiles) - 1 - last
        ids = np.zeros((height, width), np.uint32)
        ids[tiles[top, 1], tiles[top, 0]] = tiles[top, 2]
        return TileLayer(
            name=_identifier(entries, "__identifier"),
            ids=ids,
            kinds=kinds,
            tilesets={tileset: range(1, _ID_LIMIT + 1)} if tileset else {},
            offset=_offset(entries),
            cell=cell,
            decorative=True,
            covered=np.delete(tiles, top, axis=0),
        )

    def _entity(self, entries: Entries, layer: str, cell: int, offset: Point) -> Placed:
        x, y = Affine().moved(*offset)(*_pair(entries["px"], "px"))
        definition = self.entities.get(entries.get("defUid"), {})
        # Before LDtk 0.8, only the definition had the size, and before 0.7 the pivot.
        entries = {key: definition[key] for key in ("width", "height") if key in definition} | entries
        across, down = _pair(
            entries.get("__pivot") or (definition["pivotX"], definition["pivotY"]), "__pivot"
        )
        width, height = whole(entries["width"], "width", 0), whole(entries["height"], "height", 0)
        is_round = definition.get("renderMode") == "Ellipse"
        outline = (
            rounded_box(width, height, width / 2, height / 2)
            if is_round
            else rect_outline(0, 0, width, height)
        )
        outline = Affine(dx=x - across * width, dy=y - down * height).each(outline)
        self.details.spend(len(outline))
        name = _identifier(entries, "__identifier")
        tags = {text(tag, "a tag"): True for tag in entries.get("__tags", ())}
        found = LevelObject(
            name=name,
            type=name,
            id=text(entries.get("iid", ""), "iid"),
            layer=layer,
            shape="ellipse" if is_round else "rectangle",
            anchor=self.projection.to_world(x, y),
            points=tuple(self.projection.to_world.each(outline)),
            properties=tags | self._fields(entries, cell, offset),
        )
        return Placed(found, outline, [])

    def _fields(self, owner: Entries, cell: int, offset: Point) -> Entries:
        """Custom fields, with each point as the world position of its cell's centre."""
        centres = Affine(cell, 0, 0, cell, cell / 2, cell / 2).moved(*offset).then(self.projection.to_world)

        def point(value: Entries | None) -> Point | None:
            return None if value is None else centres(whole(value["cx"], "cx"), whole(value["cy"], "cy"))

        fields = {}
        for each in owner.get("fieldInstances", ()):
            value = each["__value"]
            if each["__type"] == "Point":
                value = point(value)
            elif each["__type"] == "Array<Point>":
                value = list(map(point, value))
            fields[_identifier(each, "__identifier")] = value
        return fields


def _tile_rows(layer: Entries, cell: int, width: int, height: int) -> Any:
    """Rows of `(x, y, id + 1)` for the tiles whose middles lie in the layer."""
    tiles = layer["gridTiles"] if layer["__type"] == "Tiles" else layer.get("autoLayerTiles", ())
    rows = np.array([(*tile["px"], tile["t"]) for tile in tiles], float).reshape(len(tiles), 3)
    if not (np.abs(rows) < _ID_LIMIT).all() or (rows[:, 2] < 0).any():
        raise ValueError(f"layer {layer['__identifier']!r} has a tile with an impossible place or id.")
    found = (rows.astype(np.int64) + np.array([cell // 2, cell // 2, 1])) // (cell, cell, 1)
    return found[((found[:, :2] >= 0) & (found[:, :2] < (width, height))).all(axis=1)]


def _value_kinds(layer: Entries) -> dict[int, TileKind]:
    """An IntGrid's values, each known by its own name and its group's."""
    groups = {each["uid"]: each["identifier"] for each in layer.get("intGridValuesGroups", ())}
    kinds = {}
    for position, each in enumerate(layer.get("intGridValues", ()), 1):
        names = each.get("identifier"), groups.get(each.get("groupUid"))
        value = whole(each.get("value", position), "an IntGrid value", 1)
        kinds[value] = TileKind(tuple(text(name, "identifier") for name in names if name), {})
    return kinds


def _tile_kinds(tileset: Entries) -> dict[int, TileKind]:
    """A tileset's enum tags, as properties that are true, and its custom data, as the property `data`."""
    properties: dict[int, Entries] = {}
    for tag in tileset.get("enumTags", ()):
        for tile in tag["tileIds"]:
            properties.setdefault(whole(tile, "a tile id", 0), {})[_identifier(tag, "enumValueId")] = True
    tags = {tile: tuple(each) for tile, each in properties.items()}
    for each in tileset.get("customData", ()):
        properties.setdefault(whole(each["tileId"], "tileId", 0), {})["data"] = each["data"]
    return {tile + 1: TileKind(tags.get(tile, ()), each) for tile, each in properties.items()}
