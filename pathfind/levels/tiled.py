"""Reads a Tiled map, given in the layout of Tiled's JSON format."""

from bisect import bisect_right
from collections.abc import Iterator
from math import ceil, floor
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from ..core.types import Point
from ..geometry.polygons import Outline, bounding_rect, rect_outline
from ..grid.storage.costs import check_size
from ._affine import Affine
from ._numbers import read_pair, whole
from .files import blame, one_of, text
from .model import (
    Contents,
    LevelObject,
    ObjectLayer,
    Options,
    Placed,
    TileKind,
    TileLayer,
    check_tile_total,
    shared_offset,
)
from .projection import Hexagonal, Orientation, Projection, Staggered
from .tile_data import decode
from .tile_shapes import TileShapes
from .tiled_parts import (
    FLIP_SHIFT,
    ID_MASK,
    Library,
    TileImage,
    Tileset,
    placement,
    read_class,
    read_shape,
)
from .tiled_project import Entries, Project, Use

_layer_collision = TileShapes.in_layer  # a Level that release 0.1.0 pickled refers to this name


class _Leaf(NamedTuple):
    """A layer with what it has from the groups round it."""

    entries: Entries
    name: str
    groups: tuple[str, ...]
    classes: tuple[str, ...]
    properties: Entries
    offset: Point  # in pixels


class _Block(NamedTuple):
    """A rectangle of tiles: a chunk, or a whole layer."""

    left: int
    top: int
    width: int
    height: int
    data: Any = None


def read_tiled(entries: Entries, path: Path, options: Options) -> Contents:
    return _MapReader(entries, path, options).read()


class _MapReader:
    def __init__(self, entries: Entries, path: Path, options: Options) -> None:
        self.project = Project(path, options.project)
        self.entries, self.path, self.library = entries, path, Library(self.project)
        self.infinite = entries.get("infinite") in (True, "1", "true")
        least = 0 if self.infinite else 1
        self.size = whole(entries["width"], "width", least), whole(entries["height"], "height", least)
        self.projection = _read_projection(entries, self.size, options.y_up)
        self.projection.magnify(options.scale)
        self.plane_is_world = not options.y_up and options.scale == 1
        self.hexagonal = isinstance(self.projection, Hexagonal)
        self.object_space = self.projection.object_space()
        self.tilesets = {
            whole(each["firstgid"], "firstgid", 1): self.library.tileset(each, path)
            for each in entries.get("tilesets", ())
        }
        self.firsts = sorted(self.tilesets)
        self.first_of = {id(tileset): first for first, tileset in self.tilesets.items()}
        self.kinds: dict[int, TileKind] = {}
        self.ranges: dict[str, range] = {}

    def read(self) -> Contents:
        if not self.infinite:
            check_size(*self.size)
        collision = {}
        for first, end in zip(self.firsts, [*self.firsts[1:], ID_MASK + 1], strict=False):
            tileset = self.tilesets[first]
            self.ranges.setdefault(tileset.name, range(first, end))
            self.library.details.spend(len(tileset.tiles))
            for index, tile in tileset.tiles.items():
                if first + index < min(end, ID_MASK + 1):
                    properties = self.project.defaults(tile.type, "tile") | tile.properties
                    self.kinds[first + index] = TileKind((tile.type,) if tile.type else (), properties)
                    if tile.collision:
                        collision[first + index] = tileset.shapes_of(tile)
        leaves = list(self._leaves(_Leaf(self.entries, "", (), (), {}, (0, 0)), ()))
        blocks = [self._blocks(leaf) if leaf.entries["type"] == "tilelayer" else None for leaf in leaves]
        check_tile_total(sum(_tile_count(each) for each in blocks if each))
        layers = [
            self._object_layer(leaf) if each is None else self._tile_layer(leaf, each)
            for leaf, each in zip(leaves, blocks, strict=True)
        ]
        return Contents(
            name=self.path.stem,
            projection=self.projection,
            extent=self._used_extent(layers) if self.infinite else (0, 0, *self.size),
            layers=layers,
            properties=self._properties(self.entries, "map"),
            enum_names=self.project.enum_names,
            collision=collision,
        )

    def _properties(self, entries: Entries, use: Use) -> Entries:
        return self.project.defaults(_class_of(entries), use) | self.project.properties(entries)

    def _leaves(self, parent: _Leaf, groups: tuple[str, ...]) -> Iterator[_Leaf]:
        for entries in parent.entries["layers"]:
            x, y = read_pair(entries, "offsetx", "offsety")
            properties = parent.properties | self._properties(entries, "layer")
            self.library.details.spend(len(properties) + len(groups))
            name = text(entries.get("name", ""), "a layer's name")
            classes = (*parent.classes, kind) if (kind := _class_of(entries)) else parent.classes
            leaf = _Leaf(
                entries, name, groups, classes, properties, (parent.offset[0] + x, parent.offset[1] + y)
            )
            if entries["type"] == "group":
                yield from self._leaves(leaf, (*groups, name))
            elif entries["type"] in ("tilelayer", "objectgroup"):
                yield leaf

    def _blocks(self, leaf: _Leaf) -> list[_Block]:
        entries = leaf.entries
        if "chunks" in entries or (self.infinite and "data" not in entries):
            parts = entries.get("chunks", ())
        else:  # early infinite maps gave the corner of their one block as startx and starty
            x, y = (entries.get(f"start{key}", entries.get(key, 0)) for key in "xy")
            parts = [{"width": self.size[0], "height": self.size[1], **entries, "x": x, "y": y}]
        return [
            _Block(
                whole(part["x"], "x"),
                whole(part["y"], "y"),
                whole(part["width"], "width", 1),
                whole(part["height"], "height", 1),
                part["data"],
            )
            for part in parts
        ]

    def _common(self, leaf: _Leaf) -> Entries:
        own = {
            "name": leaf.name,
            "groups": leaf.groups,
            "classes": leaf.classes,
            "properties": leaf.properties,
        }
        return own | {"kinds": self.kinds, "tilesets": self.ranges}

    def _tile_layer(self, leaf: _Leaf, blocks: list[_Block]) -> TileLayer:
        packing = leaf.entries.get("encoding", "csv"), leaf.entries.get("compression") or ""
        decoded = (decode(each.data, each.width, each.height, leaf.name, *packing) for each in blocks)
        left, top, width, height, _ = _around(blocks or [_Block(0, 0, 1, 1)])
        if len(blocks) == 1:
            ids = next(decoded)
        else:
            ids = np.zeros((height, width), np.uint32)
            for block, values in zip(blocks, decoded, strict=True):
                ids[block.top - top :, block.left - left :][: block.height, : block.width] = values
        flipped = ids.max() > ID_MASK
        return TileLayer(
            **self._common(leaf),
            ids=ids & ID_MASK if flipped else ids,
            flips=(ids >> FLIP_SHIFT).astype(np.uint8) if flipped else None,
            corner=(left, top),
            offset=self.projection.from_pixels.linear()(*leaf.offset),
        )

    def _object_layer(self, leaf: _Leaf) -> ObjectLayer:
        to_plane = Affine().moved(*leaf.offset).then(self.projection.from_pixels)
        objects = [self._object(each, leaf.name, to_plane) for each in leaf.entries.get("objects", ())]
        return ObjectLayer(**self._common(leaf), objects=objects)

    def _object(self, own: Entries, layer: str, to_plane: Affine) -> Placed:
        entries, template_tileset = self.library.complete(own, self.path)
        kind, properties = read_class(entries), entries["properties"]
        flips, tile_id = divmod(whole(entries.get("gid", 0), "gid", 0), ID_MASK + 1)
        collision: list[Outline] = []
        if tile_id:
            tileset, index = self._find_tile(tile_id, template_tileset)
            tile = tileset.tiles.get(index, tileset.blank)
            first = self.first_of.get(id(tileset))
            tile_id = 0 if first is None else first + index
            kind, properties = kind or tile.type, tile.properties | properties
            self.library.details.spend(len(tile.properties) + sum(map(len, tile.collision)))
            place = placement(entries, self.object_space, upright=True).then(to_plane)
            shape, (points, collision) = "tile", self._tile_object(entries, tileset, tile, flips, place)
        else:
            shape, points = read_shape(entries)
            place = placement(entries, self.object_space, upright=shape == "text").then(to_plane)
            points = place.each(points)
        self.library.details.spend(len(points))
        to_world = self.projection.to_world
        found = LevelObject(
            name=text(entries.get("name", ""), "an object's name"),
            type=kind,
            id=whole(own.get("id", 0), "an object's id"),
            layer=layer,
            shape=shape,
            anchor=to_world(place.dx, place.dy),
            points=tuple(points if self.plane_is_world else to_world.each(points)),
            properties=self.project.defaults(kind, "object") | properties if kind else properties,
            tile=tile_id,
            collision=tuple(tuple(to_world.each(each)) for each in collision) if collision else (),
        )
        return Placed(found, points, collision)

    def _find_tile(self, tile_id: int, template_tileset: tuple[Entries, Path] | None) -> tuple[Tileset, int]:
        if template_tileset:
            entries, path = template_tileset
            with blame(path):
                return self.library.tileset(entries, path), tile_id - whole(entries["firstgid"], "firstgid")
        position = bisect_right(self.firsts, tile_id)
        if not position:
            raise ValueError(f"an object shows tile {tile_id}, which is in no tileset.")
        return self.tilesets[self.firsts[position - 1]], tile_id - self.firsts[position - 1]

    def _tile_object(
        self, entries: Entries, tileset: Tileset, tile: TileImage, flips: int, place: Affine
    ) -> tuple[Outline, list[Outline]]:
        """The outline and the collision shapes of an object that shows a tile."""
        width, height = read_pair(entries, "width", "height")
        width, height = width or tile.size[0], height or tile.size[1]
        orientation = self.projection.orientation
        across, down = tileset.alignment or (0.5 if orientation == "isometric" else 0, 1)
        drawn = tileset.shapes_of(tile).drawing(flips, (width, height), self.hexagonal)
        drawn = drawn.moved(-across * width, -down * height)
        x, y, width, height = bounding_rect(drawn.each(rect_outline(0, 0, *tile.size)))
        outline = rect_outline(x, y, width, height)
        if orientation in ("isometric", "staggered"):  # the image stands up from the diamond at its foot
            rise = width * self.projection.tile[1] / self.projection.tile[0] / 2
            middle, foot = x + width / 2, y + height
            outline = [(middle, foot - 2 * rise), (x + width, foot - rise), (middle, foot), (x, foot - rise)]
        return place.each(outline), [place.each(drawn.each(shape)) for shape in tile.collision]

    def _used_extent(self, layers: list[TileLayer | ObjectLayer]) -> tuple[int, int, int, int]:
        """The tiles that an infinite map spans: its stated size means nothing."""
        shift_x, shift_y = shared_offset(layers)
        used = []
        for layer in layers:
            if isinstance(layer, ObjectLayer):
                corners = (point for placed in layer.objects for point in placed.outline)
                spots = [self.projection.tile_position((x - shift_x, y - shift_y)) for x, y in corners]
                if spots:
                    x, y, width, height = bounding_rect(spots)
                    marks = any(len(placed.outline) == 1 for placed in layer.objects)
                    used.append(_tiles_under(x, y, x + width, y + height, closed=marks))
            elif layer.ids.any():
                xs, ys = (np.flatnonzero(layer.ids.any(axis)) for axis in (0, 1))
                zero = self.projection.tile_position((0, 0))
                moved = self.projection.tile_position((layer.offset[0] - shift_x, layer.offset[1] - shift_y))
                x, y = (layer.corner[axis] + round(moved[axis] - zero[axis]) for axis in (0, 1))
                used.append(_Block(x + int(xs[0]), y + int(ys[0]), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1))
        return _around(used or [_Block(0, 0, self.size[0] or 1, self.size[1] or 1)])[:4]


def _class_of(entries: Entries) -> str:
    """That of a map or a layer, whose `type` is something else."""
    return text(entries.get("class", ""), "class")


def _tiles_under(left: float, top: float, right: float, bottom: float, closed: bool) -> _Block:
    """The tiles under a box. A `closed` box includes its far edges, as a point there needs."""
    x, y = floor(left), floor(top)
    end_x, end_y = (floor(edge) + 1 if closed else ceil(edge) for edge in (right, bottom))
    return _Block(x, y, max(end_x - x, 1), max(end_y - y, 1))


def _around(blocks: list[_Block]) -> _Block:
    """The smallest block that holds them all, which must not be larger than a grid can be."""
    left, top = min(each.left for each in blocks), min(each.top for each in blocks)
    width = max(each.left + each.width for each in blocks) - left
    height = max(each.top + each.height for each in blocks) - top
    check_size(width, height)
    return _Block(left, top, width, height)


def _tile_count(blocks: list[_Block]) -> int:
    around = _around(blocks)
    return max(around.width * around.height, sum(each.width * each.height for each in blocks))


def _read_projection(entries: Entries, size: tuple[int, int], y_up: bool) -> Projection:
    orientation: Orientation = one_of(entries["orientation"], "orientation", get_args(Orientation))
    tile = whole(entries["tilewidth"], "tilewidth", 1), whole(entries["tileheight"], "tileheight", 1)
    if orientation not in ("staggered", "hexagonal"):
        skew = read_pair(entries, "skewx", "skewy") if orientation == "oblique" else (0, 0)
        return Projection(orientation, size, tile, y_up, skew)
    axis = one_of(entries.get("staggeraxis", "y"), "staggeraxis", ("x", "y"))
    index = one_of(entries.get("staggerindex", "odd"), "staggerindex", ("odd", "even"))
    if orientation == "staggered":
        return Staggered(size, tile, y_up, axis, index)
    return Hexagonal(
        size, tile, y_up, axis, index, whole(entries.get("hexsidelength", 0), "hexsidelength", 0)
    )
