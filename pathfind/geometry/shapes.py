"""Shapes in world units: circles, rectangles and polygons."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..core import saves
from ..core._read import as_bounds, as_point, read_amount, read_number
from ..core.errors import InvalidTypeError
from ..core.types import Point
from .polygons import Outline, Rect, bounding_box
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


def read_shape(shape: Any) -> Shape:
    """A Circle, a rectangle (by its edges or as `(x, y, w, h)`) or a polygon's corners, as plain data."""
    if isinstance(shape, Circle):
        return shape
    if not hasattr(shape, "left"):
        try:
            shape = list(shape)
        except TypeError:
            raise InvalidTypeError(
                f"A shape is a rectangle, a pf.Circle or a polygon's corners, not {shape!r}."
            ) from None
        if not shape or not np.isscalar(shape[0]):
            corners = read_corners(shape, "A polygon", " For a disc, use pf.Circle.")
            return [(x, y) for x, y in corners.tolist()]
    x0, y0, x1, y1 = as_bounds(shape, "A rectangle")
    return x0, y0, x1 - x0, y1 - y0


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
