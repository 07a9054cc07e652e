"""Makes a mesh that follows the exact outlines of a level's shapes."""

from collections.abc import Iterator
from contextlib import suppress
from math import log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InvalidValueError, import_extra
from ..geometry.polygons import rect_outline
from ..mesh import NavMesh, decompose_rects
from .frame import Frame
from .picks import Area, Shapes, Tiles

_UNIT_SQUARE = np.array(rect_outline(0, 0, 1, 1))
# Edges that were computed in different ways must meet exactly, or a path could slip between them.
_DECIMALS = 6


def exact_mesh(frame: Frame, walls: list[Area], floor: list[Area] | None, radius: float) -> NavMesh:
    obstacles = _polygons(frame, walls)
    if floor is not None:
        ground = _polygons(frame, floor)
    elif (tiles := frame.all_tiles()) is not None:
        ground = _polygons(frame, [tiles])
    else:
        ground = _polygons(frame, [Shapes([rect_outline(*frame.bounds)])])
    if not obstacles:
        # Keep a designer's own polygons where they make a mesh; those that overlap or bend are merged below.
        with suppress(InvalidValueError):
            return NavMesh.from_convex(ground, radius=radius)
    shapely = import_extra("shapely", "shapely", "A mesh round a level's shapes")
    parts = shapely.make_valid(
        [shapely.Polygon(each) for each in ground], method="structure", keep_collapsed=False
    )
    try:
        return NavMesh.from_polygons(shapely.union_all(parts), obstacles, radius=radius)
    except shapely.errors.GEOSException as error:
        raise InvalidValueError(f"Its shapes are too large or distant to be merged ({error}).") from error


def _polygons(frame: Frame, areas: list[Area]) -> list[NDArray[np.float64]]:
    """The areas as polygons in the world."""
    polygons: list[NDArray[np.float64]] = []
    decimals = _DECIMALS - round(log10(frame.projection.scale))
    for area in areas:
        for batch in _batches(frame, area):
            in_world = np.stack(frame.projection.to_world(batch[..., 0], batch[..., 1]), axis=-1)
            polygons.extend(in_world.round(decimals))
    return polygons


def _batches(frame: Frame, area: Area) -> Iterator[NDArray[Any]]:
    """Arrays of polygons in the plane, each `[polygon, corner, axis]`."""
    if isinstance(area, Tiles):
        mask, origin, cell = frame.patch(area.layer, area.mask())
        rects = decompose_rects(mask)[:, None, :]
        yield (rects[..., :2] + rects[..., 2:] * _UNIT_SQUARE) * cell + origin
    else:
        offsets = np.zeros((1, 2)) if area.offsets is None else area.offsets
        yield from (offsets[:, None, :] + polygon for polygon in area.polygons)
