"""Shapes in world units: circles, rectangles and polygons."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..core import saves
from ..core._read import as_bounds, as_point, read_amount, read_number
from ..core.types import Point
from .polygons import UNIT_CIRCLE, Box, Outline, Rect, bounding_box, rect_outline
from .precision import intended, is_single
from .rings import read_corners


@dataclass(frozen=True)
class Circle:
    """A disc in world units, for use as an obstacle."""

    center: Point
    radius: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "center", as_point(self.center, "center"))
        object.__setattr__(self, "radius", read_amount(self.radius, "radius"))

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"center": self.center, "radius": self.radius})


Shape: TypeAlias = Circle | Rect | Outline


def read_plain_shape(shape: Any) -> Shape:
    """A Circle, `(x, y, w, h)` or a polygon's corners, checked and copied."""
    if isinstance(shape, Circle):
        return shape
    shape = list(shape)
    if shape and np.isscalar(shape[0]):
        return read_rect(shape, is_single(shape))
    numbers = read_corners(shape, "A polygon", " For a disc, use pf.Circle.").ravel().tolist()
    if is_single(shape):
        numbers = intended(numbers)
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def read_rect(rect: Any, single: bool) -> Rect:
    """A rectangle, by its edges or as `(x, y, w, h)`, whose numbers may be in `single` precision."""
    bounds = as_bounds(rect, "A rectangle")
    x0, y0, x1, y1 = intended(bounds) if single else bounds
    return x0, y0, x1 - x0, y1 - y0


def box_of(shape: Shape) -> Box:
    """The smallest upright box round a shape."""
    if isinstance(shape, Circle):
        (x, y), radius = shape.center, shape.radius
        return x - radius, y - radius, x + radius, y + radius
    if isinstance(shape, tuple):
        return shape[0], shape[1], shape[0] + shape[2], shape[1] + shape[3]
    return bounding_box(shape)


def corners_of(shape: Shape) -> Outline:
    """A Circle becomes the tangents round it."""
    if isinstance(shape, Circle):
        (x, y), radius = shape.center, shape.radius
        return [(x + dx * radius, y + dy * radius) for dx, dy in UNIT_CIRCLE]
    return rect_outline(*shape) if isinstance(shape, tuple) else shape


def shape_record(shape: Shape) -> dict[str, Any]:
    """A shape as it is saved."""
    kind = "circle" if isinstance(shape, Circle) else "rectangle" if isinstance(shape, tuple) else "polygon"
    return {"kind": kind, "value": shape}


def center_of(shape: Shape) -> Point:
    """The middle of a shape's bounding box."""
    if isinstance(shape, Circle):
        return shape.center
    if isinstance(shape, tuple):
        return shape[0] + shape[2] / 2, shape[1] + shape[3] / 2
    x0, y0, x1, y1 = bounding_box(shape)
    return (x0 + x1) / 2, (y0 + y1) / 2


def moved(shape: Shape, dx: float, dy: float) -> Shape:
    if isinstance(shape, Circle):
        return Circle((shape.center[0] + dx, shape.center[1] + dy), shape.radius)
    if isinstance(shape, tuple):
        return shape[0] + dx, shape[1] + dy, shape[2], shape[3]
    return [(x + dx, y + dy) for x, y in shape]


def read_margin(margin: object) -> float:
    value = read_number(margin, "margin")
    read_amount(abs(value), "The size of margin")
    return value
