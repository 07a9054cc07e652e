"""The one reader of shapes: plain ones, and those of a game's sprites, rects, bodies and level objects."""

from collections.abc import Callable, Iterable, Mapping, Set
from operator import attrgetter
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np

from ..core.errors import InvalidTypeError, InvalidValueError
from .libraries import lineage, reader_for
from .precision import is_single
from .shapes import Circle, Shape, read_plain_shape, read_rect

Key: TypeAlias = str | Callable[[Any], Any] | None

PYMUNK_STATIC = 2  # pymunk.Body.STATIC
# With any of these, an object's x and y need not be the least corner of an upright box.
_PLACEMENT = ("anchor", "anchor_x", "anchor_y", "angle", "rotation", "center_x", "origin", "pivot")


def read_shape(thing: Any, key: Key = None) -> Shape:
    """The one shape of an object, or of the part that `key` picks."""
    shapes = read_shapes(thing, key)
    if len(shapes) != 1:
        raise InvalidValueError(f"{brief(thing)} has {len(shapes)} shapes, not one. Pass each by itself.")
    return shapes[0]


def read_shapes(thing: Any, key: Key = None) -> list[Shape]:
    """The shapes with which an object collides. It has none if `key` gives None."""
    if key is not None and (thing := picked(thing, key)) is None:
        return []
    if reader := reader_for(thing.__class__):
        return reader(thing)
    if hasattr(thing, "left") and hasattr(thing, "top"):
        return [read_rect(thing, is_single([thing.left, thing.top]))]
    if (rect := getattr(thing, "rect", None)) is not None and rect is not thing:
        return read_shapes(rect)
    if all(hasattr(thing, name) for name in ("x", "y", "width", "height")):
        for name in _PLACEMENT:
            if getattr(thing, name, None):
                raise InvalidTypeError(
                    f"{brief(thing)} has {name}, so its x, y, width and height may not be its box. "
                    "Pass a key= that gives its shape."
                )
        thing = thing.x, thing.y, thing.width, thing.height
    is_sequence = np.iterable(thing) and not isinstance(thing, str | bytes | Mapping | Set)
    if is_sequence or isinstance(thing, Circle):
        return [read_plain_shape(thing)]
    raise InvalidTypeError(
        f"{brief(thing)} has no shape. Pass a rectangle, a pf.Circle, a polygon's corners, a sprite, "
        "or a key= that gives one of those."
    )


def read_key(key: Any) -> Key:
    if key is None or isinstance(key, str):
        return key
    if not callable(key):
        raise InvalidTypeError(f"key must be the name of an attribute, or a function, not {brief(key)}.")
    function: Callable[[Any], Any] = key
    return function


def picked(thing: Any, key: Key) -> Any:
    """The part of an object that a key picks."""
    if not isinstance(key := read_key(key), str):
        return thing if key is None else key(thing)
    try:
        return attrgetter(key)(thing)
    except AttributeError as error:
        raise InvalidTypeError(f"{brief(thing)} has no {key!r}. Pass a function as key=.") from error


def read_walls(objects: Iterable[Any], tags: frozenset[str] | None = None, key: Key = None) -> list[Shape]:
    """The shapes of those objects that have one of the tags. Of pymunk's, only static solids are walls."""
    tagged = (thing for thing in objects if tags is None or has_tag(thing, tags))
    if key is not None:
        tagged = (part for thing in tagged if (part := picked(thing, key)) is not None)
    return [shape for thing in tagged for part in _solid_parts(thing) for shape in read_shapes(part)]


def _solid_parts(thing: Any) -> list[Any]:
    names = lineage(thing.__class__)
    if "pymunk.Body" in names:
        return [part for shape in thing.shapes for part in _solid_parts(shape)]
    if "pymunk.Shape" in names:
        is_static = thing.body is not None and thing.body.body_type == PYMUNK_STATIC
        return [thing] if is_static and not thing.sensor else []
    return [thing]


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
