"""What every reader makes of a file: layers of tiles and of objects, free of the file's format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import saves
from ..core.types import Point
from ..geometry.polygons import Outline, bounding_rect
from .projection import Projection
from .tile_shapes import TileShapes

# Compression, templates and shared tilesets let a small file stand for far more than it holds.
MAX_TILES = 2**29
MAX_DETAILS = 2**23


class Options(NamedTuple):
    """How `load_level` was asked to read a file."""

    level: str | int | None
    y_up: bool
    scale: float
    project: Path | Literal[False] | None


@dataclass(frozen=True, slots=True)
class LevelObject:
    """A Tiled object or an LDtk entity. All its coordinates are world units, ready for a grid or a mesh."""

    name: str
    """Its name in Tiled, or its entity's identifier in LDtk."""
    type: str
    """Its class in Tiled, or its entity's identifier in LDtk."""
    id: int | str
    """Its id in Tiled, or its iid in LDtk."""
    layer: str
    """The name of its layer."""
    shape: str
    """`"point"`, `"rectangle"`, `"ellipse"`, `"capsule"`, `"polygon"`, `"polyline"`, `"tile"` or `"text"`."""
    anchor: Point
    """The point by which the editor places it."""
    points: tuple[Point, ...] = field(repr=False)
    """The corners of its outline, or the points of its line, with rotation applied."""
    properties: dict[str, Any] = field(hash=False)
    """Its custom properties or fields, with those that it has from its template and its tile."""
    tile: int = 0
    """The id of the tile that it shows, or 0."""
    collision: tuple[tuple[Point, ...], ...] = field(default=(), repr=False)
    """The outlines of its tile's collision shapes. If it has any, it blocks only there."""

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The `(x, y, w, h)` of the smallest upright box round it."""
        return bounding_rect(self.points)

    @property
    def position(self) -> Point:
        """The centre of its bounds: the place at which to spawn it."""
        x, y, width, height = self.bounds
        return x + width / 2, y + height / 2

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {each.name: getattr(self, each.name) for each in fields(LevelObject)})


class Placed(NamedTuple):
    """An object, with the shapes in the plane by which it blocks."""

    object: LevelObject
    outline: Outline
    collision: list[Outline]  # its tile's collision shapes, which stand in for the outline


class TileKind(NamedTuple):
    """What a tileset or a layer's definition says about one tile id."""

    names: tuple[str, ...]
    properties: dict[str, Any]


@dataclass(kw_only=True, eq=False)
class Layer:
    """What layers of tiles and of objects share."""

    name: str
    groups: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # its own and its groups'
    properties: dict[str, Any] = field(default_factory=dict)
    kinds: Mapping[int, TileKind] = field(default_factory=dict)
    tilesets: Mapping[str, range] = field(default_factory=dict)  # the ids that each tileset's tiles have
    decorative: bool = False  # its ids mean something else than other layers', so a bare id passes it by

    def answers_to(self, name: str) -> bool:
        """Whether a name is its own, its group's, or a path such as `Group/Layer`."""
        parts = (*self.groups, self.name)
        return name in parts or ("/" in name and f"/{name}/" in f"/{'/'.join(parts)}/")


@dataclass(kw_only=True, eq=False)
class ObjectLayer(Layer):
    objects: list[Placed]


@dataclass(kw_only=True, eq=False)
class TileLayer(Layer):
    """A block of tile ids in the editor's rows and columns, with 0 where there is none."""

    ids: NDArray[Any]
    corner: tuple[int, int] = (0, 0)  # the tile coordinates of ids[0, 0]
    offset: Point = (0.0, 0.0)  # in the plane
    cell: float | None = None  # the side of its cells, where layers can differ in that
    flips: NDArray[np.uint8] | None = None
    covered: NDArray[np.int64] | None = None  # rows of (x, y, id) for tiles that lie beneath others

    @cached_property
    def present(self) -> frozenset[int]:
        """The ids that occur in it."""
        flat = self.ids.ravel()
        changes = flat[1:][flat[1:] != flat[:-1]]  # far fewer to sort, as tiles come in runs
        hidden = () if self.covered is None else self.covered[:, 2].tolist()
        return frozenset((int(flat[0]), *np.unique(changes).tolist(), *hidden)) - {0}


@dataclass(kw_only=True, eq=False)
class Contents:
    """One level."""

    name: str
    projection: Projection
    extent: tuple[int, int, int, int]  # left, top, columns and rows, in tiles
    layers: list[TileLayer | ObjectLayer]  # bottom first
    auto_tiles: list[TileLayer] = field(default_factory=list)  # what LDtk's rules paint over IntGrid layers
    enum_names: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # by property, then number
    properties: dict[str, Any] = field(default_factory=dict)
    level_names: tuple[str, ...] = ()
    world_position: Point | None = None
    pixel_size: Point | None = None  # where that need not be a whole number of tiles
    unplaced_names: tuple[str, ...] = ()  # kinds of object that the project has, if not this level
    unplaced_properties: tuple[str, ...] = ()
    default_walls: tuple[str, ...] = ()
    collision: Mapping[int, TileShapes] = field(default_factory=dict)  # for the tile ids that have any


class Allowance:
    """Counts what a file asks for against a limit, before it is made."""

    def __init__(self, limit: int, what: str) -> None:
        self._limit, self._what, self._used = limit, what, 0

    def spend(self, amount: int) -> None:
        self._used += amount
        if self._used > self._limit:
            raise ValueError(f"it has more than {self._limit:,} {self._what}. Split the level.")


def check_tile_total(total: int) -> None:
    Allowance(MAX_TILES, "tiles in all its layers").spend(total)


def detail_allowance() -> Allowance:
    return Allowance(MAX_DETAILS, "corners and properties")


def shared_offset(layers: Iterable[Layer]) -> Point:
    """The offset of the tile layers if they all have the same one, for then the whole map has moved."""
    offsets = {layer.offset for layer in layers if isinstance(layer, TileLayer)}
    return offsets.pop() if len(offsets) == 1 else (0.0, 0.0)
