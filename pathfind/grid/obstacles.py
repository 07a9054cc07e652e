"""Obstacles: shapes laid over a grid's terrain, one by one or read from a game's own objects."""

from collections.abc import Iterable
from math import hypot
from typing import TYPE_CHECKING, Any

from ..core._read import as_point
from ..core.errors import InvalidTypeError, StateError
from ..core.saving import reduce_to
from ..core.types import Pair, Point
from .shapes import Circle, Shape, center_of, moved, read_shape

if TYPE_CHECKING:
    from .grid import Grid

PYMUNK_STATIC = 2  # pymunk.Body.STATIC


class Obstacle:
    """A shape that blocks the cells under it until it is moved or removed. `grid.add_obstacle` makes one."""

    def __init__(self, grid: "Grid", shape: Shape, margin: float, opaque: bool) -> None:
        self._grid, self._shape, self._margin, self._opaque = grid, shape, margin, opaque
        self._cover = grid._cover_of(shape, margin, opaque)
        grid._cover([self._cover], [])
        self._clearings: int | None = grid._clearings

    @property
    def shape(self) -> Shape:
        """A Circle, `(x, y, w, h)` or a list of corners. Set it to change the obstacle."""
        return self._shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        if self.removed:
            raise StateError("This obstacle was removed. Add a new one.")
        shape = read_shape(shape)
        cover = self._grid._cover_of(shape, self._margin, self._opaque)
        self._grid._cover([cover], [self._cover])
        self._shape, self._cover = shape, cover

    @property
    def center(self) -> Point:
        """The middle of the shape's bounding box."""
        return center_of(self._shape)

    @property
    def removed(self) -> bool:
        """Whether it is gone, by `remove` or by `grid.clear`."""
        return self._clearings != self._grid._clearings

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
            self._grid._cover([], [self._cover])
            self._clearings = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=vars(self))


def has_tag(thing: Any, tags: frozenset[str]) -> bool:
    """Whether an object's `tags` or `tag`, as an attribute or in its `properties`, holds one of `tags`."""
    properties = getattr(thing, "properties", None)
    for name in ("tags", "tag"):
        own = getattr(thing, name, properties.get(name) if isinstance(properties, dict) else None)
        if own is not None and not tags.isdisjoint(read_tags(own)):
            return True
    return False


def read_tags(tags: Any) -> frozenset[str]:
    try:
        return frozenset(tags if isinstance(tags, Iterable) and not isinstance(tags, str) else [tags])
    except TypeError:
        raise InvalidTypeError(f"tags must be a name or a collection of names, not {tags!r}.") from None


def shapes_of(thing: Any) -> list[tuple[Shape, float]]:
    """The shapes that a game object blocks, each with its own margin."""
    if hasattr(thing, "body") and hasattr(thing, "cache_bb"):
        return _pymunk_shapes(thing)
    if hasattr(thing, "left") and hasattr(thing, "top"):
        return [(read_shape(thing), 0.0)]
    if hasattr(thing, "rect"):
        return [(read_shape(thing.rect), 0.0)]
    if all(hasattr(thing, name) for name in ("x", "y", "width", "height")):
        return [(read_shape((thing.x, thing.y, thing.width, thing.height)), 0.0)]
    if isinstance(thing, Circle | Iterable) and not isinstance(thing, str):
        return [(read_shape(thing), 0.0)]
    raise InvalidTypeError(f"{thing!r} is no wall: it needs a `rect` or edges, or to be a shape itself.")


def _pymunk_shapes(shape: Any) -> list[tuple[Shape, float]]:
    body = shape.body
    if body is None or body.body_type != PYMUNK_STATIC or shape.sensor:
        return []
    if hasattr(shape, "get_vertices"):
        return [(read_shape([body.local_to_world(corner) for corner in shape.get_vertices()]), shape.radius)]
    if hasattr(shape, "offset"):
        return [(Circle(body.local_to_world(shape.offset), shape.radius), 0.0)]
    (ax, ay), (bx, by) = body.local_to_world(shape.a), body.local_to_world(shape.b)
    scale = shape.radius / (hypot(bx - ax, by - ay) or 1)
    dx, dy = (ay - by) * scale, (bx - ax) * scale
    band = [(ax + dx, ay + dy), (bx + dx, by + dy), (bx - dx, by - dy), (ax - dx, ay - dy)]
    caps = [Circle(end, shape.radius) for end in ((ax, ay), (bx, by)) if shape.radius]
    return [(part, 0.0) for part in (read_shape(band), *caps)]
