"""Sight, rays and fields of view, against shapely and exact fractions."""

import math
import os
from fractions import Fraction

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "30")))
HALF = Fraction(1, 2)


def scene(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random(rng.integers(2, 14, 2)) < rng.uniform(0.03, 0.25)
    ys, xs = np.nonzero(np.pad(walls, 1, constant_values=True))
    return rng, walls, shapely.union_all(shapely.box(xs - 1, ys - 1, xs, ys))


def random_points(rng, walls, count):
    """Mostly on centres, faces and corners, where the ties are."""
    points = rng.random((count, 2)) * walls.shape[::-1]
    return np.where(rng.random((count, 1)) < 0.7, np.round(points * 2) / 2, points)


@pytest.mark.parametrize("seed", SEEDS)
def test_sight_and_rays_agree_with_shapely(seed):
    rng, walls, solid = scene(seed)
    grid = pf.Grid.from_walls(walls, cell_size=0.3, origin=(-7, 1000))
    starts, ends = random_points(rng, walls, 150), random_points(rng, walls, 150)
    firsts, seconds = (points * 0.3 + (-7, 1000) for points in (starts, ends))
    batch = grid.lines_of_sight(firsts, seconds)
    for a, b, first, second, in_batch in zip(starts, ends, firsts, seconds, batch, strict=True):
        if (a == b).all():
            continue
        line = shapely.LineString([a, b])
        clear = line.relate_pattern(solid, "FF*******")
        assert grid.line_of_sight(first, second) == grid.line_of_sight(second, first) == in_batch == clear
        hit = grid.raycast(first, second)
        assert (hit is None) == clear
        if hit:
            parts = shapely.get_parts(line.intersection(solid))
            least = min(
                part.distance(shapely.Point(a)) for part in parts if not part.equals(shapely.Point(a))
            )
            assert hit.distance == pytest.approx(0.3 * least, abs=1e-7)
            assert math.dist(hit.point, first) == pytest.approx(hit.distance)
            assert grid.is_blocked(hit.cell)
            assert hit.distance < 1e-9 or np.dot(hit.normal, b - a) < 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_body_passes_where_its_sweep_overlaps_no_wall(seed):
    rng, walls, solid = scene(seed)
    grid = pf.Grid.from_walls(walls)
    for a, b in zip(random_points(rng, walls, 150), random_points(rng, walls, 150), strict=True):
        radius = rng.choice([0.1, 0.25, 0.5, 1])
        sweep = shapely.union(shapely.box(*a - radius, *a + radius), shapely.box(*b - radius, *b + radius))
        assert grid.line_of_sight(a, b, radius=radius) == (sweep.convex_hull.intersection(solid).area < 1e-12)


def test_ends_in_and_on_walls():
    grid = pf.Grid.from_text(["#..#"])
    assert grid.line_of_sight((1, 0.5), (3, 0.5))
    assert grid.line_of_sight((1, 0.5), (1, 0.5))
    assert not grid.line_of_sight((0.5, 0.5), (0.5, 0.5))
    assert not grid.line_of_sight((0.5, 0.5), (2.5, 0.5))
    assert grid.line_of_sight((0.5, 0.5), (2.5, 0.5), ignore_start=True)
    assert grid.raycast((0.5, 0.5), (9, 0.5)) == ((0.5, 0.5), (0, 0), (0, 0), 0)
    assert grid.raycast((0.5, 0.5), (9, 0.5), ignore_start=True) == ((3, 0.5), (3, 0), (-1, 0), 2.5)
    assert grid.raycast((1.5, 0.5), (1.5, -1e15)) == ((1.5, 0), (1, -1), (0, 1), 0.5)
    assert not grid.line_of_sight((1.5, 0.5), (1.5, 7))


def test_a_ray_has_no_greatest_length():
    grid = pf.Grid.empty(30_000, 3)
    assert grid.line_of_sight((0.5, 0.5), (29_999.5, 2.5))
    grid.set_blocked((29_990, 2))
    assert grid.raycast((0.5, 0.5), (29_999.5, 2.5)).cell == (29_990, 2)


def test_what_blocks_sight_can_differ_from_what_blocks_walking():
    grid = pf.Grid.from_text([".#..."])
    grid.set_opaque((1, 0), False)
    grid.set_opaque((3, 0))
    assert grid.raycast((0.5, 0.5), (4.5, 0.5)).cell == (3, 0)
    assert set(grid.field_of_view((0, 0), 9)) == {(0, 0), (1, 0), (2, 0), (3, 0)}
    assert not grid.line_of_sight((0.5, 0.5), (2.5, 0.5), radius=0.1)
    assert grid.path((2.5, 0.5), (4.5, 0.5)).length == 2


def lit(walls, eye, cell):
    """A floor cell is seen if a line just to one side of its centre, or the other, meets no wall's middle."""
    dx, dy = cell[0] - eye[0], cell[1] - eye[1]
    depth = max(abs(dx), abs(dy))
    return any(
        not any(
            walls[
                eye[1] + math.floor(Fraction(dy * k, depth) + HALF + lean),
                eye[0] + math.floor(Fraction(dx * k, depth) + HALF + lean),
            ]
            for k in range(1, depth)
        )
        for lean in (Fraction(1, 10**6), Fraction(-1, 10**6))
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_field_of_view_is_exact_and_symmetric(seed):
    rng, walls, _ = scene(seed)
    grid, radius = pf.Grid.from_walls(walls), rng.choice([0, 1.5, 5, 99])
    floors = [(int(x), int(y)) for y, x in np.argwhere(~walls)]
    views = {cell: grid.field_of_view(cell, radius) for cell in floors}
    assert all((b in views[a]) == (a in views[b]) for a in floors for b in floors)
    for eye in floors[::9]:
        expected = {cell for cell in floors if math.dist(cell, eye) <= radius and lit(walls, eye, cell)}
        assert views[eye] & set(floors) == expected
        assert {(x, y) for y, x in np.argwhere(views[eye].mask)} == set(views[eye])
        assert len(views[eye]) == views[eye].mask.sum()


@given(st.integers(1, 12), st.integers(1, 12), st.data())
def test_every_wall_of_a_convex_room_is_seen(width, height, data):
    grid = pf.Grid(np.pad(np.ones((height, width)), 1))
    eye = data.draw(st.tuples(st.integers(1, width), st.integers(1, height)))
    assert grid.field_of_view(eye).mask.all()
