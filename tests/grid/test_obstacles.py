"""Obstacles and walls from game objects."""

import pickle
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

import pathfind as pf


def blocked(grid):
    return {(x, y) for y, x in np.argwhere(grid.costs == 0).tolist()}


def overlapped(shape, size=16):
    cells = [(x, y) for x in range(size) for y in range(size)]
    return {(x, y) for x, y in cells if shapely.box(x, y, x + 1, y + 1).intersection(shape).area > 1e-12}


@pytest.mark.parametrize("seed", range(25))
def test_a_shape_covers_the_cells_that_it_overlaps(seed):
    rng = np.random.default_rng(seed)
    x, y, width, height = np.round(rng.uniform((-2, -2, 0.5, 0.5), (15, 15, 8, 8)), seed % 2 * 3)
    angles = np.arange(7) * 2 * np.pi / 7
    corners = np.round(
        (x, y) + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(2, 8, (7, 1)), seed % 2 * 3
    )
    margin = rng.choice([0, 0, 0.6])
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * margin
    edges = [
        shapely.MultiPoint([*(a + square), *(b + square)]).convex_hull
        for a, b in zip(corners, np.roll(corners, 1, 0), strict=True)
    ]
    for shape, expected in (
        ((x, y, width, height), shapely.box(x - margin, y - margin, x + width + margin, y + height + margin)),
        (pf.Circle((x, y), width), shapely.Point(x, y).buffer(width + margin, 2048)),
        (
            corners,
            shapely.union_all([shapely.make_valid(shapely.Polygon(corners)), *(edges if margin else [])]),
        ),
    ):
        grid = pf.Grid.empty(16, 16)
        grid.add_obstacle(shape, margin=margin)
        assert blocked(grid) == overlapped(expected)


@pytest.mark.parametrize(
    ("shape", "cells"),
    [
        ((10, 10, 30, 30), {(2, 2)}),
        ((0, 21, 70, 2), {(1, 2), (2, 2), (3, 2), (4, 2), (5, 2)}),
        (pf.Circle((25, 25), 3), {(2, 2)}),
        ([(10, 10), (40, 10), (40, 40), (10, 40)], {(2, 2)}),
        ([(11, 21), (39, 21), (39, 23), (11, 23)], {(2, 2)}),
    ],
)
def test_a_shrunk_shape_keeps_its_middle(shape, cells):
    grid = pf.Grid.empty(8, 8, cell_size=10)
    grid.add_obstacle(shape, margin=-10)
    assert blocked(grid) == cells


def test_overlapping_obstacles_count_and_the_terrain_comes_back():
    grid = pf.Grid([[3, 3, 0, 3]], cell_size=10, origin=(-10, 0))
    first, second = grid.add_obstacle((-10, 0, 20, 10)), grid.add_obstacle((0, 0, 20, 10), opaque=False)
    first.remove()
    first.remove()
    assert (grid.costs.tolist(), grid.is_opaque((1, 0))) == ([[3, 0, 0, 3]], False)
    second.move_to((30, 5))
    assert (grid.costs.tolist(), second.shape) == ([[3, 3, 0, 0]], (20, 0, 20, 10))
    second.move_by((1000, 0))
    assert grid.costs.tolist() == [[3, 3, 0, 3]]
    grid.clear()
    third = grid.add_obstacle((-10, 0, 40, 10))
    second.remove()
    assert (second.removed, third.removed, grid.costs.any()) == (True, False, False)
    with pytest.raises(pf.StateError):
        second.move_by((1, 0))


def test_sprites_are_read_again_and_manual_edits_stay():
    pygame = pytest.importorskip("pygame")
    grid, group = pf.Grid.empty(5, 2, cell_size=32), pygame.sprite.Group()
    grid.set_walls(group)
    crate = pygame.sprite.Sprite(group)
    crate.rect = pygame.Rect(32, 0, 32, 32)
    grid.set_blocked((4, 1))
    grid.rebuild()
    assert blocked(grid) == {(1, 0), (4, 1)}
    crate.rect.x += 32
    grid.rebuild()
    assert blocked(grid) == blocked(pickle.loads(pickle.dumps(grid))) == {(2, 0), (4, 1)}
    with pytest.raises(pf.InvalidTypeError):
        grid.set_walls([crate, "tree"])
    assert blocked(grid) == {(2, 0), (4, 1)}


def test_tags_choose_among_objects_of_any_kind():
    grid = pf.Grid.empty(5, 1)
    things = [
        SimpleNamespace(left=0, right=1, bottom=0, top=1, properties={"tag": "wall"}),
        SimpleNamespace(rect=(1, 0, 1, 1), tags=["tree", "solid"]),
        SimpleNamespace(x=2, y=0, width=1, height=1, tag="wallpaper"),
        (3, 0, 1, 1),
    ]
    grid.set_walls(iter(things), tags=["wall", "solid"])
    grid.rebuild()
    assert str(grid) == "##..."
    grid.set_walls(things, tags="wallpaper")
    assert str(grid) == "..#.."
    grid.set_walls(things)
    assert str(grid) == "####."


def test_only_static_pymunk_shapes_are_walls():
    pymunk = pytest.importorskip("pymunk")
    space, moving, placed = pymunk.Space(), pymunk.Body(1, 1), pymunk.Body(body_type=pymunk.Body.STATIC)
    placed.position = 5, 1
    space.add(moving, pymunk.Circle(moving, 3), placed, pymunk.Poly.create_box(placed, (2, 2)))
    space.add(
        pymunk.Segment(space.static_body, (0, 3), (3, 3), 0),
        pymunk.Circle(space.static_body, 0.4, (1.5, 0.5)),
    )
    grid = pf.Grid.empty(7, 4)
    grid.set_walls(space.shapes)
    assert str(grid).split() == [".#..##.", "....##.", ".......", "###...."]


def test_a_thin_wall_along_a_line_of_the_grid_survives_rounding():
    grid = pf.Grid.empty(8, 8)
    grid.add_obstacle([(3, 0), (3 + 4e-16, 8), (3, 8)])
    assert not grid.connected((0, 0), (7, 0))


@pytest.mark.parametrize("seed", range(30))
def test_a_bent_wall_with_no_area_blocks_as_its_straight_parts_do(seed):
    rng = np.random.default_rng(seed)
    points = [tuple(rng.integers(-1, 10, 2))]
    for turn in range(3):
        points.append(tuple(np.add(points[-1], np.eye(2)[turn % 2] * rng.choice([-4, -2, 2, 3]))))
    whole, parts = pf.Grid.empty(8, 8), pf.Grid.empty(8, 8)
    whole.add_obstacle([*points, *points[-2:0:-1]])
    for a, b in pairwise(points):
        parts.add_obstacle((*np.minimum(a, b), *abs(np.subtract(a, b))))
    assert blocked(whole) == blocked(parts)


def test_a_spike_along_a_line_of_the_grid_blocks_and_a_polygon_outside_does_not():
    grid = pf.Grid.empty(6, 3)
    grid.add_obstacle([(0, 0), (2, 0), (2, 2), (5, 2), (2, 2), (0, 2)])
    grid.add_obstacle([(-2, 0), (0, 0), (0, 3), (-1, 3)])
    grid.add_obstacle([(3, 0), (6, 0), (4, -2)])
    assert str(grid).split() == ["##....", "##....", "..###."]
