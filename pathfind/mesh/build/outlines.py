"""Turns outlines and obstacles into triangles, with shapely."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, log10
from types import ModuleType
from typing import Any

import numpy as np

from ...core.errors import InvalidValueError, PathfindError, import_extra
from ...geometry.game_objects import Key, picked, read_shapes
from ...geometry.polygons import Box, Outline
from ...geometry.rings import Floats, Rings, check_range, read_list, read_ring
from ...geometry.shapes import corners_of

# Shapes are rounded to so many digits. Walls that are meant to touch then do, and no needle of wall is left.
DIGITS = 12


@contextmanager
def _shapely(purpose: str) -> Iterator[ModuleType]:
    shapely = import_extra("shapely", "shapely", purpose)
    try:
        yield shapely
    except shapely.errors.GEOSException as error:
        raise InvalidValueError(
            f"These shapes cannot be combined ({error}). Simplify them, or move them nearer to the origin."
        ) from error


def triangles_inside(outline: Any, obstacles: Any, key: Key = None) -> Rings:
    """The ground inside an outline and outside all obstacles."""
    with _shapely("NavMesh.from_polygons") as shapely:
        obstacles = (
            [obstacles] if isinstance(obstacles, shapely.Geometry) else read_list(obstacles, "obstacles")
        )
        if key is not None:
            obstacles = [part for each in obstacles if (part := picked(each, key)) is not None]
        ground = _read_area(shapely, outline, "The outline")
        if ground.is_empty:
            raise InvalidValueError("The outline has no area.")
        walls = np.array(
            [_read_area(shapely, each, f"Obstacle {i}") for i, each in enumerate(obstacles)], object
        )
        points = shapely.get_coordinates(ground)
        # Rounding to the outline's step fails on points that are far larger, so those are cut off first.
        margin = np.ptp(points, axis=0).max()
        window = shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)
        beyond = ~shapely.covers(window, walls)
        walls[beyond] = [_areas(shapely, each) for each in shapely.intersection(walls[beyond], window)]
        return _triangles_between(shapely, [ground], walls, precision(points))


def triangles_of(corners: Outline, window: Box, step: float) -> list[list[list[float]]]:
    """What any polygon covers within a box."""
    with _shapely("A shape that is not convex") as shapely:
        area = shapely.intersection(_valid(shapely, shapely.Polygon(corners)), shapely.box(*window))
        triangles = _triangles_between(shapely, [_areas(shapely, area)], [], step)
    rings: list[list[list[float]]] = triangles.points.reshape(-1, 3, 2).tolist()
    return rings


def precision(points: Floats) -> float:
    """The step to which shapes with these points are rounded."""
    return 10.0 ** (ceil(log10(max(np.abs(points).max(initial=0), 1e-100))) - DIGITS)


def _valid(shapely: ModuleType, shapes: Any) -> Any:
    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def _read_area(shapely: ModuleType, shape: Any, name: str) -> Any:
    if isinstance(shape, shapely.Geometry):
        check_range(shapely.get_coordinates(shape), name)
        if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
            raise InvalidValueError(f"{name} must be a polygon, not a {shape.geom_type}. Buffer it first.")
        return _valid(shapely, shapely.force_2d(shape))
    try:
        rings = [read_ring(corners_of(part), "A polygon") for part in read_shapes(shape)]
    except PathfindError as error:
        raise type(error)(f"{name}: {error}") from None
    parts = [shapely.Polygon(ring) for ring in rings if len(ring) > 2]
    return _valid(shapely, parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts))


def _areas(shapely: ModuleType, shape: Any) -> Any:
    """A shape without the parts that rounding has flattened into lines."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))


def _triangles_between(shapely: ModuleType, ground: Any, walls: Any, step: float) -> Rings:
    ground, walls = (_areas(shapely, shapely.union_all(each, grid_size=step)) for each in (ground, walls))
    area = _areas(shapely, shapely.difference(ground, walls, grid_size=step))
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    points = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    clockwise = ~shapely.is_ccw(shapely.get_exterior_ring(triangles))
    points[clockwise] = points[clockwise, ::-1]
    return Rings(points.reshape(-1, 2).copy(), np.arange(0, 3 * len(points) + 1, 3, dtype=np.intp))
