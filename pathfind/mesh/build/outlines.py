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
from ...geometry.rings import Floats, Rings, check_range, edges, read_list, read_ring
from ...geometry.shapes import corners_of

# Shapes are rounded to so many digits. Walls that are meant to touch then do, and no needle of wall is left.
DIGITS = 12
THIN_WALL = 1e5  # steps of that rounding: the thickness of a wall that is given with none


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
        ground = _valid(shapely, _read_polygons(shapely, outline, "The outline"))
        if ground.is_empty:
            raise InvalidValueError("The outline has no area.")
        walls = [_read_polygons(shapely, each, f"Obstacle {i}") for i, each in enumerate(obstacles)]
        points = shapely.get_coordinates(ground)
        margin, step = np.ptp(points, axis=0).max(), precision(points)
        window = shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)
        walls = [*_valid(shapely, walls), *_thin_walls(shapely, walls, window, step)]
        return _triangles_between(shapely, [ground], _within(shapely, walls, window), step)


def triangles_of(corners: Outline, window: Box, step: float, blocks: bool) -> list[list[list[float]]]:
    """What any polygon covers within a box. If it `blocks`, so do its parts that have no area."""
    with _shapely("A shape that is not convex or has no area") as shapely:
        polygon, box = shapely.Polygon(corners), shapely.box(*window)
        areas = [_valid(shapely, polygon), *(_thin_walls(shapely, [polygon], box, step) if blocks else ())]
        triangles = _triangles_between(shapely, _within(shapely, areas, box), [], step)
    rings: list[list[list[float]]] = triangles.points.reshape(-1, 3, 2).tolist()
    return rings


def precision(points: Floats) -> float:
    """The step to which shapes with these points are rounded."""
    return 10.0 ** (ceil(log10(max(np.abs(points).max(initial=0), 1e-100))) - DIGITS)


def _valid(shapely: ModuleType, shapes: Any) -> Any:
    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def _read_polygons(shapely: ModuleType, shape: Any, name: str) -> Any:
    if isinstance(shape, shapely.Geometry):
        check_range(shapely.get_coordinates(shape), name)
        if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
            raise InvalidValueError(f"{name} must be a polygon, not a {shape.geom_type}. Buffer it first.")
        return shapely.force_2d(shape)
    try:
        rings = [read_ring(corners_of(part), "A polygon") for part in read_shapes(shape)]
    except PathfindError as error:
        raise type(error)(f"{name}: {error}") from None
    parts = [shapely.Polygon(ring if len(ring) > 2 else ring[[0, -1, -1, 0]]) for ring in rings]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def _thin_walls(shapely: ModuleType, shapes: list[Any], window: Any, step: float) -> list[Any]:
    """Narrow strips along the parts of polygons that have no area, or too little to outlast rounding."""
    reach = THIN_WALL * step / 2
    polygons = shapely.get_parts(np.array(shapes, object))
    suspect = ~shapely.is_valid(polygons) | (shapely.minimum_clearance(polygons) < 4 * step)
    strips = []
    for ring in shapely.get_exterior_ring(polygons[suspect & ~shapely.is_empty(polygons)]):
        inside = _valid(shapely, shapely.Polygon(ring)).buffer(-2 * step, join_style="mitre")
        sides = shapely.make_valid(shapely.linestrings(edges(shapely.get_coordinates(ring))))
        bare = shapely.difference(shapely.intersection(sides, window), inside.buffer(reach / 2))
        strips += list(shapely.buffer(bare, reach, cap_style="square"))
    return strips


def _within(shapely: ModuleType, shapes: list[Any], window: Any) -> Any:
    """Rounding to a step fails on points that are far larger than it was chosen for, so those are cut off."""
    areas = np.array(shapes, object)
    beyond = ~shapely.covers(window, areas)
    areas[beyond] = [_areas(shapely, each) for each in shapely.intersection(areas[beyond], window)]
    return areas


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
