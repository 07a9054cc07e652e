"""Reads the shapes and tags of a game's own objects: sprites, rects and pymunk shapes."""

from collections.abc import Iterable
from math import hypot
from typing import Any

from ..core.errors import InvalidTypeError
from .shapes import Circle, Shape, read_shape

PYMUNK_STATIC = 2  # pymunk.Body.STATIC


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
