"""The parts that a Tiled map is made from: properties, drawn shapes, tilesets and templates."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..core.types import Point
from ..geometry.outlines import rounded_box, solids
from ..geometry.polygons import Outline, rect_outline
from ._affine import Affine
from ._numbers import number, read_pair, whole
from .files import blame, one_of, read_document, referred_path, text
from .model import detail_allowance
from .projection import Projection
from .tile_shapes import FLIP_BITS, TileShapes
from .tiled_project import Entries, Project
from .tmx import as_json

# The top bits of a global tile id say how the tile is flipped.
FLIP_SHIFT = 32 - FLIP_BITS
ID_MASK = (1 << FLIP_SHIFT) - 1

_SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")
_ALIGNMENTS = ("topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright")

# Tiled has this tileset built in, for the maps that hold automapping rules.
_AUTOMAPPING_SOURCES = (":/automap-tiles.tsx", "qrc:/automap-tiles.tsx")
_AUTOMAPPING_TILESET: Entries = {
    "name": "AutoMap Rules",
    "tilewidth": 32,
    "tileheight": 32,
    "tilerendersize": "grid",
    "fillmode": "preserve-aspect-fit",
    "tiles": [
        {"id": tile, "properties": {"MatchType": match}}
        for tile, match in enumerate(("Negate", "Ignore", "NonEmpty", "Empty", "Other"))
    ],
}


def read_class(entries: Entries) -> str:
    """Tiled 1.9 saved as `class` what other versions save as `type`."""
    return text(entries.get("class") or entries.get("type", ""), "class")


def read_shape(entries: Entries) -> tuple[str, Outline]:
    """An object's kind of shape, and its points from the object's anchor."""
    shape = next(filter(entries.get, _SHAPES), "rectangle")
    if shape in ("polygon", "polyline"):
        return shape, [(number(point["x"], "x"), number(point["y"], "y")) for point in entries[shape]]
    width, height = read_pair(entries, "width", "height")
    if shape == "point" or (width == height == 0 and shape != "text"):
        return "point", [(0.0, 0.0)]
    if shape in ("rectangle", "text"):
        return shape, rect_outline(0, 0, width, height)
    left, top, width, height = min(width, 0), min(height, 0), abs(width), abs(height)
    radii = (width / 2, height / 2) if shape == "ellipse" else (min(width, height) / 2,) * 2
    return shape, Affine(dx=left, dy=top).each(rounded_box(width, height, *radii))


def placement(entries: Entries, space: Affine, upright: bool = False) -> Affine:
    """The map from an object's own points to pixels. Images and text stay `upright` in any projection."""
    drawn = Affine() if upright else space.linear()
    anchor = space(*read_pair(entries, "x", "y"))
    return drawn.turned(number(entries.get("rotation", 0), "rotation")).moved(*anchor)


class TileImage(NamedTuple):
    """One tile of a tileset. Its collision shapes are in pixels from its image's top-left corner."""

    size: Point
    type: str
    properties: Entries
    collision: list[Outline]


@dataclass
class Tileset:
    name: str
    blank: TileImage  # stands for each tile about which the tileset says nothing
    offset: Point
    alignment: Point | None
    fills_cell: bool
    keeps_aspect: bool
    tiles: dict[int, TileImage] = field(default_factory=dict)

    def shapes_of(self, tile: TileImage) -> TileShapes:
        return TileShapes(tile.size, tile.collision, self.offset, self.fills_cell, self.keeps_aspect)


class Library:
    """Loads each tileset and template once.

    References cannot loop: a tileset may use templates but not their tilesets, and a template none at all.
    """

    def __init__(self, project: Project) -> None:
        self.project, self.details = project, detail_allowance()
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, Entries] = {}
        self._real_paths: dict[Path, str] = {}

    def tileset(self, entries: Entries, base: Path) -> Tileset:
        """A tileset that the file `base` holds or refers to."""
        if "source" not in entries:
            return self._read_tileset(entries, base)
        if entries["source"] in _AUTOMAPPING_SOURCES:
            return self._read_tileset(_AUTOMAPPING_TILESET, base)
        path = referred_path(base, entries["source"])
        key = self._real_path(path)
        if key not in self._tilesets:
            with blame(path):
                self._tilesets[key] = self._read_tileset(_read_part(path, "tileset"), path)
        return self._tilesets[key]

    def complete(self, entries: Entries, base: Path) -> tuple[Entries, tuple[Entries, Path] | None]:
        """An object filled in from its template; and if its tile is the template's, where the tileset is."""
        properties = self.project.properties(entries)
        if "template" not in entries:
            return entries | {"properties": properties}, None
        path = referred_path(base, entries["template"])
        template = self._template(path)
        inherited = template["object"]
        self.details.spend(len(inherited) + len(inherited["properties"]))
        if any(entries.get(shape) for shape in _SHAPES):
            inherited = {key: value for key, value in inherited.items() if key not in _SHAPES}
        # Tiled takes an empty name, size or tile to mean "as in the template".
        unset = {"name"} if not entries.get("name") else set()
        if min(read_pair(entries, "width", "height")) <= 0:
            unset |= {"width", "height"}
        if not whole(entries.get("gid", 0), "gid"):
            unset.add("gid")
        merged = inherited | {key: value for key, value in entries.items() if key not in unset}
        merged["class"] = read_class(entries) or read_class(inherited)
        merged["properties"] = inherited["properties"] | properties
        return merged, (template["tileset"], path) if "gid" in unset and "gid" in inherited else None

    def _real_path(self, path: Path) -> str:
        if path not in self._real_paths:
            self._real_paths[path] = os.path.realpath(path)
        return self._real_paths[path]

    def _template(self, path: Path) -> Entries:
        key = self._real_path(path)
        if key not in self._templates:
            with blame(path):
                template = _read_part(path, "template")
                if "template" in template["object"]:
                    raise ValueError("a template cannot be made from another template.")
                if "gid" in template["object"] and "source" not in template["tileset"]:
                    raise ValueError("a template's tileset must be a file of its own.")
                template["object"]["properties"] = self.project.properties(template["object"])
            self._templates[key] = template
        return self._templates[key]

    def _read_tileset(self, entries: Entries, path: Path) -> Tileset:
        if "source" in entries:
            raise ValueError("a tileset file cannot refer to another tileset.")
        size = whole(entries["tilewidth"], "tilewidth", 0), whole(entries["tileheight"], "tileheight", 0)
        alignment = None
        if (word := entries.get("objectalignment", "unspecified")) != "unspecified":
            row, column = divmod(_ALIGNMENTS.index(one_of(word, "objectalignment", _ALIGNMENTS)), 3)
            alignment = column / 2, row / 2
        tileset = Tileset(
            name=text(entries.get("name", ""), "name"),
            blank=TileImage(size, "", {}, []),
            offset=read_pair(entries.get("tileoffset", {}), "x", "y"),
            alignment=alignment,
            fills_cell=entries.get("tilerendersize") == "grid",
            keeps_aspect=entries.get("fillmode") == "preserve-aspect-fit",
        )
        for tile in _listed_tiles(entries):
            width, height = (
                whole(tile.get(key) or tile.get(f"image{key}") or usual, key, 0)
                for key, usual in zip(("width", "height"), size, strict=True)
            )
            collision = self._read_collision(tile, entries.get("grid", {}), height, path)
            image = TileImage((width, height), read_class(tile), self.project.properties(tile), collision)
            tileset.tiles[whole(tile["id"], "a tile's id", 0)] = image
        return tileset

    def _read_collision(self, tile: Entries, grid: Entries, height: int, path: Path) -> list[Outline]:
        if "objectgroup" not in tile:
            return []
        space = Affine()
        if grid.get("orientation") == "isometric":  # drawn on one diamond at the image's foot
            diamond = whole(grid["width"], "width", 1), whole(grid["height"], "height", 1)
            space = Projection("isometric", (1, 1), diamond, False).to_pixels.moved(0, height - diamond[1])
        collision = []
        for each in tile["objectgroup"].get("objects", ()):
            entries, _ = self.complete(each, path)
            shape, points = read_shape(entries)
            self.details.spend(len(points))
            if shape != "point":  # on a tile that marks a spot, such as a muzzle or a pivot
                collision += solids(shape, placement(entries, space).each(points))
        return collision


def _listed_tiles(tileset: Entries) -> list[Entries]:
    """The tiles' entries. Before Tiled 1.2, JSON kept them in two mappings by id."""
    tiles = tileset.get("tiles", {})
    if isinstance(tiles, list):
        return tiles
    properties = tileset.get("tileproperties", {})
    return [
        {**tiles.get(key, {}), "id": key, "properties": properties.get(key)} for key in tiles | properties
    ]


def _read_part(path: Path, kind: str) -> Entries:
    document = read_document(path)
    entries = as_json(document) if isinstance(document, Element) else document
    if isinstance(entries, bytes) or entries.get("type", kind) != kind:
        raise ValueError(f"this is not a Tiled {kind}.")
    return entries
