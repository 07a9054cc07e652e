"""Visibility polygons, rays and `can_see`, against shadows drawn with shapely."""

from math import atan2, pi

import numpy as np
import pytest
import shapely

import pathfind as pf

SIDE = 14


def cells_map(rng, side=SIDE):
    walls = rng.random((side, side + 3)) < rng.uniform(0.03, 0.35)
    grid = pf.Grid.from_walls(walls, cell_size=0.7, origin=(-3, 2))
    boxes = [shapely.box(x, y, x + 1, y + 1) for y, x in np.argwhere(walls)]
    free = shapely.box(0, 0, side + 3, side) - shapely.union_all(boxes)
    return grid, shapely.transform(free, lambda points: points * 0.7 + (-3, 2))


def polygons_map(rng):
    obstacles = [rng.uniform(0, SIDE, 2) + rng.uniform(-2, 2, (3, 2)) for _ in range(12)]
    free = shapely.box(0, 0, SIDE, SIDE) - shapely.union_all(shapely.polygons(obstacles))
    return pf.NavMesh.from_polygons((0, 0, SIDE, SIDE), obstacles, radius=0.3), free


def make(kind, rng):
    if kind == "polygons":
        return polygons_map(rng)
    grid, free = cells_map(rng)
    return (grid if kind == "grid" else pf.NavMesh(grid)), free


def points_in(free, rng, count):
    points = rng.uniform(free.bounds[:2], free.bounds[2:], (20 * count, 2))
    return points[shapely.contains_xy(free, points)][:count]


def seen_from(free, eye):
    """The ground, less the shadow of each wall."""
    shadows = []
    for ring in shapely.get_rings(shapely.get_parts(free)):
        corners = shapely.get_coordinates(ring) - eye
        for a, b in zip(corners, corners[1:], strict=False):  # noqa: RUF007
            if abs(a[0] * b[1] - a[1] * b[0]) > 1e-9:
                ways = [each / np.hypot(*each) for each in (b, a / np.hypot(*a) + b / np.hypot(*b), a)]
                shadows.append(shapely.Polygon(np.array([a, b, *(100 * way for way in ways)]) + eye))
    return shapely.difference(free, shapely.union_all(shadows, grid_size=1e-9), grid_size=1e-9)


def sector(eye, distance, facing, fov):
    angles = atan2(facing[1], facing[0]) + np.linspace(-fov / 2, fov / 2, 2000)
    return shapely.Polygon([eye, *(eye + distance * np.c_[np.cos(angles), np.sin(angles)])])


def assert_same(corners, expected, tolerance=1e-6):
    polygon = shapely.make_valid(shapely.Polygon(corners), method="structure")
    assert shapely.symmetric_difference(polygon, expected, grid_size=1e-9).area <= tolerance


each_kind = pytest.mark.parametrize("kind", ["grid", "mesh", "polygons"])


@each_kind
@pytest.mark.parametrize("seed", range(6))
def test_whole_views_ranges_and_cones(kind, seed):
    rng = np.random.default_rng(seed)
    nav, free = make(kind, rng)
    for eye in points_in(free, rng, 3):
        seen, whole = seen_from(free, eye), nav.visibility_polygon(eye)
        assert_same(whole, seen)
        assert shapely.Polygon(whole).is_valid
        assert len(whole) == len(shapely.Polygon(whole).simplify(1e-11).exterior.coords) - 1
        facing, fov, distance = rng.normal(size=2), rng.uniform(0.1, 6.2), rng.uniform(0.5, 6)
        assert_same(nav.visibility_polygon(eye, None, facing, fov), seen & sector(eye, 99, facing, fov))
        chords = 4.1e-4 * pi * distance**2
        assert_same(
            nav.visibility_polygon(eye, distance, facing, fov),
            seen & sector(eye, distance, facing, fov),
            chords,
        )
        assert_same(
            nav.visibility_polygon(eye, distance), seen & shapely.Point(eye).buffer(distance, 256), chords
        )


@pytest.mark.parametrize("make_nav", [lambda grid: grid, pf.NavMesh])
@pytest.mark.parametrize("seed", range(6))
def test_eyes_on_edges_and_corners_agree_with_line_of_sight(make_nav, seed):
    rng = np.random.default_rng(seed)
    grid, _ = cells_map(rng, 70 if seed == 0 else 6)  # the larger has seams between a mesh's tiles
    nav, size = make_nav(grid), np.array((grid.width, grid.height))
    for eye in (rng.integers(0, 2 * size + 1, (60, 2)) / 2 * 0.7 + (-3, 2)).tolist():
        points = eye + rng.uniform(-4, 4, (60, 2))
        polygon = shapely.Polygon(nav.visibility_polygon(eye))
        assert shapely.contains_xy(polygon, points).tolist() == [
            nav.line_of_sight(eye, each) for each in points
        ]


@each_kind
@pytest.mark.parametrize("seed", range(4))
def test_can_see_agrees_with_the_polygon(kind, seed):
    rng = np.random.default_rng(seed)
    nav, free = make(kind, rng)
    eye, *points = points_in(free, rng, 300)
    guard = pf.World(nav).add_agent(eye, speed=1, radius=0.3)
    guard.facing = rng.normal(size=2)
    for distance, fov in ((None, None), (5, None), (None, 1), (4, 4)):
        polygon = shapely.Polygon(nav.visibility_polygon(eye, distance, guard.facing, fov))
        assert [guard.can_see(each, distance, fov) for each in points] == shapely.contains_xy(
            polygon, points
        ).tolist()


@pytest.mark.parametrize("kind", ["mesh", "polygons"])
@pytest.mark.parametrize("seed", range(4))
def test_rays_on_a_mesh(kind, seed):
    rng = np.random.default_rng(seed)
    mesh, free = make(kind, rng)
    for start, end in zip(points_in(free, rng, 60), rng.uniform(-4, 16, (60, 2)), strict=True):
        hit, crossings = mesh.raycast(start, end), shapely.LineString([start, end]) & free.boundary
        assert (hit is None) == crossings.is_empty
        if hit:
            assert hit.distance == pytest.approx(crossings.distance(shapely.Point(start)))
            step = 1e-6 * np.array(hit.normal)
            assert shapely.contains_xy(free, [hit.point + step, hit.point - step]).tolist() == [True, False]
            assert free.boundary.distance(shapely.Point(hit.point + step)) == pytest.approx(1e-6, rel=1e-3)
            assert hit.cell == (mesh.grid and mesh.grid.raycast(start, end).cell)
    assert mesh.raycast((-50, -50), (5, 5))[2:] == ((0, 0), 0)


def test_opacity_counts_and_edits_show_at_once():
    grid = pf.Grid.from_text("..#..")
    assert sorted(grid.visibility_polygon((0.5, 0.5)).tolist()) == [[0, 0], [0, 1], [2, 0], [2, 1]]
    grid.set_opaque((2, 0), False)
    grid.set_opaque((4, 0))
    assert grid.visibility_polygon((0.5, 0.5))[:, 0].max() == 4


@pytest.mark.parametrize("make_nav", [lambda grid: grid, pf.NavMesh])
def test_a_view_of_nothing_can_still_be_drawn(make_nav):
    pygame = pytest.importorskip("pygame")
    nav = make_nav(pf.Grid.from_text("..#.."))
    for eye, *limits in (((2.5, 0.5),), ((-9, 0),), ((0.5, 0.5), 0), ((0.5, 0.5), None, (1, 0), 0)):
        corners = nav.visibility_polygon(eye, *limits)
        assert corners.tolist() == [list(eye)] * 3
        pygame.draw.polygon(pygame.Surface((4, 4)), "white", corners)
    with pytest.raises(pf.InvalidValueError, match="radians"):
        nav.visibility_polygon((0.5, 0.5), None, (1, 0), 90)
    with pytest.raises(pf.InvalidValueError, match="facing"):
        nav.visibility_polygon((0.5, 0.5), fov=1)


def test_the_drawer_tints_just_the_polygon():
    pytest.importorskip("PIL.Image")
    grid = pf.Grid.empty(200, 200)
    grid.fill((110, 80, 20, 40), 0)
    plain, tinted = pf.Picture(grid, size=200), pf.Picture(grid, size=200)
    corners = grid.visibility_polygon((70, 100), 90, (1, 0), 5)
    tinted.draw(corners, grid.visibility_polygon((-1, -1)))
    changed = (plain.pixels != tinted.pixels).any(axis=-1)
    y, x = np.mgrid[:200, :200] + 0.5
    polygon = shapely.Polygon(corners)
    assert changed[shapely.contains_xy(polygon, x, y)].all()
    assert not changed[~shapely.contains_xy(polygon.buffer(4), x, y)].any()
