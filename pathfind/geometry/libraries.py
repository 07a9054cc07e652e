"""The shapes of the objects of game libraries, as each library has them. None is imported."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import cos, radians, sin
from typing import Any, TypeAlias

from ..core.errors import InvalidTypeError
from ..core.types import Point
from .outlines import hairline, rounded_hull, sliver, solids
from .polygons import Outline, as_upright_rect, rect_outline
from .shapes import Circle, Shape, read_plain_shape, read_rect

Reader: TypeAlias = Callable[[Any], list[Shape]]

_TRIG_DECIMALS = 15  # quarter turns must be exact, or they leave slivers in the next cell


@lru_cache(256)
def lineage(kind: Any) -> tuple[str, ...]:
    """A class and its bases, each named with its library, as in `"pymunk.Poly"`."""
    return tuple(f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in kind.__mro__)


@lru_cache(256)
def reader_for(kind: Any) -> Reader | None:
    """The function that reads a class's shapes, if it is or extends one of a known library."""
    return next((_READERS[name] for name in lineage(kind) if name in _READERS), None)


def _polygon(corners: Iterable[Any]) -> Shape:
    outline = read_plain_shape([(x, y) for x, y in corners])
    assert isinstance(outline, list)
    return as_upright_rect(outline) or outline


def _placed(points: Iterable[Point], degrees: float, x: float, y: float) -> Outline:
    """Points turned about the origin, from the x axis towards the y axis, and then moved."""
    c, s = (round(part(radians(degrees)), _TRIG_DECIMALS) for part in (cos, sin))
    return [(x + c * px - s * py, y + s * px + c * py) for px, py in points]


def _drawn(kind: str, points: Outline) -> list[Shape]:
    """The shapes of something drawn in a level editor."""
    parts = solids(kind, points)
    return [_polygon(each) for each in ([hairline(points)] if len(parts) > 1 else parts)]


def _level_object(thing: Any) -> list[Shape]:
    return [_polygon(each) for each in thing.collision] or _drawn(thing.shape, list(thing.points))


def _pytmx_object(thing: Any) -> list[Shape]:
    if thing.parent.orientation != "orthogonal":
        raise InvalidTypeError(
            f"PyTMX does not place the objects of {thing.parent.orientation} maps. Use pf.load_level."
        )
    x, y, kind = thing.x, thing.y, "polygon" if thing.closed else "polyline"
    if "points" in vars(thing):
        points = [(px - x, py - y) for px, py in thing.points]
    elif thing.gid:  # it turns about its bottom left, which PyTMX may have replaced with its top left
        y += thing.height if thing.parent.invert_y else 0
        points = rect_outline(0, -thing.height, thing.width, thing.height)
    else:
        points = rect_outline(0, 0, thing.width, thing.height)
    return _drawn(kind, _placed(points, thing.rotation, x, y))


def _pyglet_sprite(sprite: Any) -> list[Shape]:
    image = sprite.image
    if hasattr(image, "frames"):
        image = image.frames[sprite.frame_index].image
    across, up = sprite.scale * sprite.scale_x, sprite.scale * sprite.scale_y
    box = -image.anchor_x * across, -image.anchor_y * up, image.width * across, image.height * up
    return [_polygon(_placed(rect_outline(*box), -sprite.rotation, sprite.x, sprite.y))]


def _pyglet_rectangle(shape: Any) -> list[Shape]:
    corners = rect_outline(-shape.anchor_x, -shape.anchor_y, shape.width, shape.height)
    return [_polygon(_placed(corners, -shape.rotation, shape.x, shape.y))]


def _pyglet_circle(shape: Any) -> list[Shape]:
    (center,) = _placed([(-shape.anchor_x, -shape.anchor_y)], -shape.rotation, shape.x, shape.y)
    return [Circle(center, shape.radius)]


def _pymunk_points(shape: Any, points: Iterable[Any]) -> Outline:
    if shape.body is None:
        raise InvalidTypeError(f"{shape!r} has no body, and so no place. Give it one.")
    return [(x, y) for x, y in map(shape.body.local_to_world, points)]


def _pymunk_hull(shape: Any, points: Iterable[Any]) -> list[Shape]:
    corners = _pymunk_points(shape, points)
    if shape.radius:
        return [_polygon(rounded_hull(corners, shape.radius))]
    return [_polygon(corners if len(corners) > 2 else sliver(corners[0], corners[-1]))]


def _shapely_polygon(polygon: Any) -> list[Shape]:
    if polygon.interiors:
        raise InvalidTypeError("This polygon has holes. Pass parts that have none.")
    return [] if polygon.is_empty else [_polygon(point[:2] for point in polygon.exterior.coords[:-1])]


def _parts(things: Iterable[Any]) -> list[Shape]:
    return [shape for thing in things for shape in (reader_for(thing.__class__) or _refuse)(thing)]


def _refuse(thing: Any) -> list[Shape]:
    kind = lineage(thing.__class__)[0]
    raise InvalidTypeError(
        f"The shape of a {kind} is not known. Pass its corners, or a key= that gives them."
    )


_READERS: dict[str, Reader] = {
    "arcade.BasicSprite": lambda sprite: [_polygon(sprite.hit_box.get_adjusted_points())],
    "arcade.HitBox": lambda box: [_polygon(box.get_adjusted_points())],
    "pathfind.LevelObject": _level_object,
    "pygame.Circle": lambda circle: [Circle(circle.center, circle.radius)],
    "pygame.FRect": lambda rect: [read_rect(rect, single=True)],
    "pygame.Line": lambda line: _drawn("polyline", [line.a, line.b]),
    "pyglet.BorderedRectangle": _pyglet_rectangle,
    "pyglet.Circle": _pyglet_circle,
    "pyglet.DocumentLabel": _refuse,
    "pyglet.Rectangle": _pyglet_rectangle,
    "pyglet.ShapeBase": _refuse,
    "pyglet.Sprite": _pyglet_sprite,
    "pymunk.Body": lambda body: _parts(body.shapes),
    "pymunk.Circle": lambda shape: [Circle(_pymunk_points(shape, [shape.offset])[0], shape.radius)],
    "pymunk.Poly": lambda shape: _pymunk_hull(shape, shape.get_vertices()),
    "pymunk.Segment": lambda shape: _pymunk_hull(shape, [shape.a, shape.b]),
    "pytmx.TiledObject": _pytmx_object,
    "shapely.BaseGeometry": _refuse,
    "shapely.MultiPolygon": lambda shape: _parts(shape.geoms),
    "shapely.Polygon": _shapely_polygon,
}
