"""Obstacles: shapes laid over a grid's terrain, one by one or read from a game's own objects."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..core import saves
from ..core._read import as_point
from ..core.errors import InvalidTypeError, StateError
from ..core.types import Pair, Point
from ..geometry.game_objects import Key, read_key, read_shape, read_tags, read_walls
from ..geometry.raster import Footprint, rasterize
from ..geometry.shapes import Shape, center_of, moved, read_margin, shape_record
from .storage._editor import Editor


class Walls(NamedTuple):
    """What `set_walls` was last given, and the cells that the objects covered when they were last read."""

    objects: Collection[Any] | None  # None if they could not be saved
    tags: frozenset[str] | None
    key: Key
    margin: float
    footprints: list[Footprint]


class ObstacleLayer:
    """The part of a Grid that lays shapes over its terrain."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._walls: Walls | None = None
        self.clearings = 0  # how often `clear` has removed every obstacle

    def footprint(self, shape: Shape, margin: float) -> Footprint:
        return rasterize(shape, *self._editor.frame, margin)

    def swap(self, added: list[Footprint], removed: list[Footprint], opaque: bool) -> None:
        self._editor.cover(added, removed, opaque)

    def set_walls(self, objects: Iterable[Any], tags: object, key: object, margin: object) -> None:
        if not np.iterable(objects):
            raise InvalidTypeError(f"objects must be a collection of sprites or shapes, not {objects!r}.")
        kept = objects if isinstance(objects, Collection) else list(objects)
        self._read_walls(kept, None if tags is None else read_tags(tags), read_key(key), read_margin(margin))

    def rebuild(self) -> None:
        if self._walls is None:
            return
        if self._walls.objects is None:
            raise StateError(
                "This grid was restored without the objects given to set_walls, which could not be saved. "
                "Their cells are still blocked. Call set_walls again."
            )
        self._read_walls(self._walls.objects, self._walls.tags, self._walls.key, self._walls.margin)

    def _read_walls(
        self, objects: Collection[Any], tags: frozenset[str] | None, key: Key, margin: float
    ) -> None:
        footprints = [self.footprint(shape, margin) for shape in read_walls(objects, tags, key)]
        self.swap(footprints, self._walls.footprints if self._walls else [], True)
        self._walls = Walls(objects, tags, key, margin, footprints)

    def forget(self) -> None:
        """Call it once the editor has cleared the cells."""
        self.clearings += 1
        self._walls = None

    def record(self, grid: object) -> dict[str, Any]:
        walls = None
        if self._walls is not None:
            objects, tags, key, margin, footprints = self._walls
            given = objects, None if tags is None else list(tags), key
            source: Iterable[object] = [] if objects is None else saves.IfPossible(given, grid)
            walls = {"source": source, "margin": margin, "footprints": footprints}
        return {"clearings": self.clearings, "walls": walls}

    def restore(self, record: dict[str, Any]) -> None:
        self.clearings = record["clearings"]
        if (walls := record["walls"]) is not None:
            objects, tags, key = next(iter(walls["source"]), (None, None, None))
            tags = None if tags is None else frozenset(tags)
            self._walls = Walls(
                objects, tags, key, walls["margin"], [Footprint(*each) for each in walls["footprints"]]
            )


class _Grid(Protocol):
    @property
    def _obstacle_layer(self) -> ObstacleLayer: ...


class Obstacle:
    """A shape that blocks the cells under it until it is moved or removed. `grid.add_obstacle` makes one."""

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_clearings",
        "_footprint",
        "_grid",
        "_margin",
        "_opaque",
        "_shape",
    )

    def __init__(self, grid: _Grid, shape: Shape, margin: float, opaque: bool) -> None:
        layer = grid._obstacle_layer
        self._grid, self._shape, self._margin, self._opaque = grid, shape, margin, opaque
        self._footprint = layer.footprint(shape, margin)
        layer.swap([self._footprint], [], opaque)
        self._clearings: int | None = layer.clearings

    @property
    def shape(self) -> Shape:
        """A Circle, `(x, y, w, h)` or a list of corners. Set it to change the obstacle."""
        return self._shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        if self.removed:
            raise StateError("This obstacle was removed. Add a new one.")
        shape, layer = read_shape(shape), self._grid._obstacle_layer
        footprint = layer.footprint(shape, self._margin)
        layer.swap([footprint], [self._footprint], self._opaque)
        self._shape, self._footprint = shape, footprint

    @property
    def center(self) -> Point:
        """The middle of the shape's bounding box."""
        return center_of(self._shape)

    @property
    def removed(self) -> bool:
        """Whether it is gone, by `remove` or by `grid.clear`."""
        return self._clearings != self._grid._obstacle_layer.clearings

    def move_by(self, offset: Pair) -> None:
        """Shift it by `(dx, dy)` in world units."""
        self.shape = moved(self._shape, *as_point(offset, "offset"))

    def move_to(self, center: Pair) -> None:
        """Put its centre at a point."""
        (x, y), (old_x, old_y) = as_point(center, "center"), self.center
        self.shape = moved(self._shape, x - old_x, y - old_y)

    def remove(self) -> None:
        """Take it off the grid, so that the terrain under it comes back. A second call does nothing."""
        if not self.removed:
            self._grid._obstacle_layer.swap([], [self._footprint], self._opaque)
            self._clearings = None

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            "grid": self._grid,
            "shape": shape_record(self._shape),
            "margin": self._margin,
            "opaque": self._opaque,
            "footprint": self._footprint,
            "clearings": self._clearings,
            "attributes": vars(self),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._grid, self._margin, self._opaque = record["grid"], record["margin"], record["opaque"]
        self._shape = record["shape"]["value"]
        self._footprint, self._clearings = Footprint(*record["footprint"]), record["clearings"]
        vars(self).update(record["attributes"])
