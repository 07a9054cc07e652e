"""Turns outlines and obstacles into triangles, and makes room for a disc, with shapely."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, cos, log10, pi
from types import ModuleType
from typing import Any

import numpy as np

from ...core.errors import InvalidValueError, PathfindError, import_extra
from ...geometry.game_objects import Key, picked, read_shapes
from ...geometry.polygons import UNIT_CIRCLE, rect_outline
from ...geometry.rings import Floats, Rings, check_range, cross, read_list, read_ring
from ...geometry.shapes import Circle, Shape

# A rounded corner is made of tangents this far apart, which stand out by 1 / cos(ARC_STEP / 2) - 1 < 2%.
ARC_STEP = pi / 8
# Walls grow by this share less than the radius, so that a disc passes a corridor of just its width.
INSET = 1e-9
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


def triangles_for_body(walls: Floats, polygons: Rings, body: float | tuple[float, float]) -> Rings:
    """Where the centre of a disc of a radius, or of a box of a size, can be on some polygons.

    `walls` has three points for each wall: the one before it, its beginning and its end.
    """
    half = np.divide(body, 2) if isinstance(body, tuple) else np.full(2, body)
    if not len(walls) or (2 * half * (1 - INSET) >= np.ptp(polygons.points, axis=0)).any():
        return Rings.of([])
    step = precision(walls)
    half = np.maximum(half - INSET * half.max() - 4 * step, half / 2)
    before, begin, end = walls.transpose(1, 0, 2)
    normals, normals_before = _left_normals(end - begin), _left_normals(begin - before)
    with _shapely("A body with a size on a mesh of polygons") as shapely:
        if isinstance(body, tuple):
            corners = walls[:, 1:, None] + half * np.array(rect_outline(-1, -1, 2, 2))
            grown = list(shapely.convex_hull(shapely.multipoints(corners.reshape(-1, 8, 2))))
        else:
            reach = half * normals
            grown = list(
                shapely.polygons(np.stack([begin - reach, end - reach, end + reach, begin + reach], 1))
            )
            for i in np.flatnonzero(cross(normals_before, normals) < 0):
                grown.append(
                    shapely.Polygon(begin[i] + half * _rounded_corner(normals_before[i], normals[i]))
                )
        ground = shapely.polygons(shapely.linearrings(polygons.points, indices=polygons.owners()))
        return _triangles_between(shapely, _valid(shapely, ground), _valid(shapely, grown), step)


def precision(points: Floats) -> float:
    """The step to which shapes with these points are rounded."""
    return 10.0 ** (ceil(log10(max(np.abs(points).max(initial=0), 1e-100))) - DIGITS)


def _left_normals(sides: Floats) -> Floats:
    normals: Floats = sides[:, ::-1] * [-1, 1] / np.hypot(*sides.T)[:, None]
    return normals


def _rounded_corner(first: Floats, last: Floats) -> Floats:
    """A polygon round the unit circle's arc that runs clockwise between two directions."""
    sweep = np.arctan2(-cross(first, last), first @ last)
    steps = 1 << (ceil(sweep / ARC_STEP * (1 - 1e-7)) - 1).bit_length()  # as `grow_wall` has them
    angles = np.arctan2(first[1], first[0]) - sweep / steps * (np.arange(steps) + 0.5)
    tangents = np.column_stack([np.cos(angles), np.sin(angles)]) / cos(sweep / steps / 2)
    # It reaches back into both walls, so that rounding can leave no crack between it and them.
    return np.vstack(
        [first, tangents, last, last[::-1] * [0.5, -0.5], -tangents.mean(0) / 2, first[::-1] * [-0.5, 0.5]]
    )


def _valid(shapely: ModuleType, shapes: Any) -> Any:
    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def _read_area(shapely: ModuleType, shape: Any, name: str) -> Any:
    if isinstance(shape, shapely.Geometry):
        check_range(shapely.get_coordinates(shape), name)
        if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
            raise InvalidValueError(f"{name} must be a polygon, not a {shape.geom_type}. Buffer it first.")
        return _valid(shapely, shapely.force_2d(shape))
    try:
        rings = [read_ring(_corners(part), "A polygon") for part in read_shapes(shape)]
    except PathfindError as error:
        raise type(error)(f"{name}: {error}") from None
    parts = [shapely.Polygon(ring) for ring in rings if len(ring) > 2]
    return _valid(shapely, parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts))


def _corners(shape: Shape) -> Any:
    if isinstance(shape, Circle):
        return np.array(UNIT_CIRCLE) * shape.radius + shape.center
    return rect_outline(*shape) if isinstance(shape, tuple) else shape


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
