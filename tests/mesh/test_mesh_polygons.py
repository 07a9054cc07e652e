"""Meshes from outlines and from convex polygons."""

import pickle
import sys
from itertools import product
from math import cos, pi, sin
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from mesh_oracle import PolygonOracle, has_pinch, random_level
from real_data import DATA, needs_data

import pathfind as pf


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def ground_of(mesh):
    return shapely.union_all([shapely.Polygon(each) for each in mesh.polygons], grid_size=1e-9)


def awkward_points(rng, mesh, count):
    corners = np.concatenate(mesh.polygons)
    picks = rng.integers(len(corners) - 1, size=count)
    points = corners[picks] + (corners[picks + 1] - corners[picks]) * rng.choice([0, 0.5, 0.3], (count, 1))
    return np.array([mesh.nearest_point(point) for point in points])


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_a_visibility_graph(seed):
    rng = np.random.default_rng(seed)
    outline, obstacles, ground = random_level(rng, on_lattice=seed % 2)
    mesh = pf.NavMesh.from_polygons(outline, obstacles)
    assert ground_of(mesh).symmetric_difference(ground).area < 1e-6
    assert all(each.convex_hull.area - each.area < 1e-9 for each in map(shapely.Polygon, mesh.polygons))
    redrawn = pf.NavMesh.from_convex(mesh.polygons)
    redrawn.prepare()
    oracle, points = PolygonOracle(ground), awkward_points(rng, mesh, 8)
    lengths, pinched = oracle.lengths(points), has_pinch(ground)
    for i, j in product(range(len(points)), repeat=2):
        path, rough = mesh.path(points[i], points[j]), mesh.path(points[i], points[j], exact=False)
        assert path.length == pytest.approx(redrawn.path(points[i], points[j]).length, abs=1e-6)
        assert path.length >= lengths[i, j] - 1e-6
        assert pinched or path.length == pytest.approx(lengths[i, j], abs=1e-6)
        assert rough.length >= path.length - 1e-6 and oracle.allows(path) and oracle.allows(rough)


@pytest.mark.parametrize("seed", [362, 374, 470, 760, 880])
@pytest.mark.parametrize("scale", [1, 0.1])
def test_searches_agree_where_walls_meet_in_points(seed, scale):
    outline, obstacles, _ = random_level(np.random.default_rng(seed), on_lattice=True)
    mesh = pf.NavMesh.from_polygons(np.multiply(outline, scale), [each * scale for each in obstacles])
    corners = np.unique(np.concatenate(mesh.polygons), axis=0)
    ends = np.repeat(corners, len(corners), axis=0), np.tile(corners, (len(corners), 1))
    exact, rough = (
        np.array([path.length for path in mesh.paths(*ends, exact=each)]) for each in (True, False)
    )
    assert (rough >= exact - 1e-9).all()
    mesh.prepare()
    assert [path.length for path in mesh.paths(*ends[::-1])] == pytest.approx(exact)


@pytest.mark.parametrize("seed", range(12))
def test_a_disc_keeps_its_distance(seed):
    rng = np.random.default_rng(seed)
    outline, obstacles, ground = random_level(rng, on_lattice=seed % 2)
    radius = rng.choice([0.3, 0.5, 1])
    mesh = pf.NavMesh.from_polygons(outline, obstacles, radius=radius)
    assert ground_of(mesh).distance(ground.boundary) > radius - 1e-6
    points = shapely.points(rng.uniform(0, 20, (300, 2)))
    roomy = points[ground.contains(points) & (ground.boundary.distance(points) > 1.02 * radius)]
    assert all(mesh.contains(point) for point in shapely.get_coordinates(roomy))
    ends = awkward_points(rng, mesh, 60).reshape(2, -1, 2)
    paths = mesh.paths(*ends)
    lines = [shapely.LineString(path) for path in paths if len(path) > 1]
    assert (ground.boundary.distance(lines) > radius - 1e-6).all()
    mesh.prepare()
    assert [path.length for path in mesh.paths(*ends)] == pytest.approx([path.length for path in paths])


@needs_data
def test_published_lengths():
    lines = (DATA / "polygons" / "scene_mp_2p_01.mesh").read_text().splitlines()
    count = int(lines[2].split()[0])
    points, faces = np.loadtxt(lines[3 : 3 + count]), np.loadtxt(lines[3 + count :], dtype=int)
    triangles = points[faces[faces[:, 0] == 1, 2:5] - 1]
    table = np.loadtxt(DATA / "polygons" / "scene_mp_2p_01.mesh.scen", skiprows=1, usecols=range(4, 9))
    outline = shapely.union_all(shapely.polygons(triangles))
    for mesh in (pf.NavMesh.from_convex(triangles), pf.NavMesh.from_polygons(outline)):
        for _ in range(2):
            lengths = [path.length for path in mesh.paths(table[:, :2], table[:, 2:4])]
            assert lengths == pytest.approx(table[:, 4], abs=1e-6)
            mesh.prepare()


@pytest.mark.parametrize("shift", [0, 5000])
def test_any_winding_repeats_and_points_in_line(shift):
    outline = np.array([(0, 0), (0, 0), (0, 5), (0, 10), (10, 10), (10, 0), (0, 0)]) + shift
    obstacles = np.array([box(4, 4, 5.5, 6), box(5, 4, 6, 6)[::-1], box(20, 20, 21, 21)]) + shift
    path = pf.NavMesh.from_polygons(outline, obstacles).path((1 + shift, 5 + shift), (9 + shift, 5 + shift))
    assert path.length == pytest.approx(8.32456, abs=1e-5) and len(path) == 4


def test_walls_that_touch_leave_no_way_between():
    # In binary, the tip is not quite on the slope.
    slope, tip = [(0, 0), (0.9, 0), (0.9, 0.3)], [(0.3, 0.1), (0.4, 1), (0.2, 1)]
    mesh = pf.NavMesh.from_polygons(box(0, 0, 0.9, 1), [slope, tip])
    assert mesh.path((0.1, 0.5), (0.8, 0.5)).status == "unreachable"


def test_points_on_the_walls_as_given_are_on_the_mesh():
    obstacle = np.array([(pi, pi), (2 * pi, 1 + pi), (5, 7 + 1 / 3)])
    mesh = pf.NavMesh.from_polygons(box(0, 0, 10, 10), [obstacle])
    for point in map(tuple, [*obstacle, *(obstacle + np.roll(obstacle, 1, axis=0)) / 2]):
        assert mesh.contains(point) and mesh.path((0, 0), point)[-1] == point


def test_a_disc_passes_a_corridor_of_its_own_width():
    mesh = pf.NavMesh.from_polygons(box(0, 0, 10, 10), [box(4, 0, 6, 4), box(4, 6, 6, 10)])
    assert mesh.path((2, 2), (8, 2), radius=1).found
    assert mesh.path((2, 2), (8, 2), radius=1.001).status == "unreachable"
    assert mesh.path((2, 2), (0.1, 2), radius=1)[-1] == pytest.approx((1, 2))
    assert mesh.path((2, 2), (8, 2), radius=1e9).status == "start_blocked"


def test_convex_polygons_with_junctions_need_no_shapely(monkeypatch):
    monkeypatch.setitem(sys.modules, "shapely", None)
    polygons = [box(0, 0, 10, 2), box(1, 2, 3, 8)[::-1], box(7, 2, 12, 8), box(12, 8, 14, 9)]
    mesh = pf.NavMesh.from_convex(polygons)
    assert list(mesh.path((2, 7), (11, 7))) == [(2, 7), (3, 2), (7, 2), (11, 7)]
    assert mesh.path((2, 7), (13, 8.5)).status == "unreachable"
    assert [mesh.polygon_at(np.mean(each, axis=0)) for each in polygons] == [0, 1, 2, 3]
    assert [set(each) for each in mesh.polygons] == [set(each) for each in polygons]
    assert sorted(mesh.portals.pairs.tolist()) == [[0, 1], [0, 2]]
    assert mesh.grid is None and mesh.rects.shape == (0, 4)
    assert pickle.loads(pickle.dumps(mesh)).path((2, 7), (11, 7)) == mesh.path((2, 7), (11, 7))
    mesh.add_obstacle((4, 0, 1, 0.5))
    assert mesh.path((2, 7), (11, 7), radius=0.5)
    with pytest.raises(pf.MissingExtraError, match="shapely"):
        mesh.add_obstacle([(0, 0), (2, 0), (1, 0.5), (1, 2)])


@pytest.mark.parametrize("seed", range(15))
def test_convex_polygons_saved_with_few_digits_still_join(seed):
    rng = np.random.default_rng(seed)
    cells, angle = rng.random((12, 12)) > 0.2, rng.uniform(0, pi)
    rotation = 70 * np.array([(cos(angle), sin(angle)), (-sin(angle), cos(angle))])
    rects = [box(x, y, x + w, y + h) for x, y, w, h in pf.decompose_rects(cells)]
    mesh = pf.NavMesh.from_convex(
        np.round(rects @ rotation + rng.uniform(-2e-4, 2e-4, (len(rects), 4, 2)), 4)
    )
    ends = rng.permutation(np.argwhere(cells))[:60, ::-1].reshape(2, -1, 2) + 0.5
    wanted = [70 * path.length for path in pf.NavMesh(pf.Grid(cells)).paths(*ends)]
    assert [path.length for path in mesh.paths(*ends @ rotation)] == pytest.approx(wanted, abs=0.02)


def test_tolerance_closes_wider_gaps():
    polygons = [box(0, 0, 10, 10), box(10.2, 2, 20, 8)]
    assert not pf.NavMesh.from_convex(polygons).path((5, 5), (15, 5))
    assert pf.NavMesh.from_convex(polygons, tolerance=0.5).path((5, 5), (15, 5)).length == 10


def test_a_copy_is_prepared_too():
    outline, obstacles, _ = random_level(np.random.default_rng(2), on_lattice=True)
    mesh = pf.NavMesh.from_polygons(outline, obstacles, radius=0.2)
    mesh.prepare()
    ends = np.random.default_rng(0).uniform(0, 20, (2, 30, 2))
    paths = [
        [(path, path.expanded) for path in each.paths(*ends)]
        for each in (mesh, pickle.loads(pickle.dumps(mesh)))
    ]
    assert paths[0] == paths[1]


def test_nothing_left():
    for mesh in (pf.NavMesh.from_convex([]), pf.NavMesh.from_polygons(box(0, 0, 1, 1), [box(-1, -1, 2, 2)])):
        assert (
            mesh.path((0, 0), (1, 1)).status == mesh.path((0, 0), (1, 1), radius=1).status == "start_blocked"
        )
        assert mesh.polygons == [] and len(mesh.portals.pairs) == 0


@pytest.mark.parametrize(
    ("polygons", "message"),
    [
        ([box(0, 0, 2, 2), box(5, 5, 6, 6), box(1, 1, 3, 3)], "0 and 2 overlap"),
        ([box(0, 0, 2, 2), box(0, 0, 2, 2)], "0 and 1 overlap"),
        ([box(0, 0, 9, 9), box(1, 1, 2, 2)], "0 and 1 overlap"),
        ([[(0, 0), (4, 0), (1, 1), (0, 4)]], "0 is not convex"),
        ([[(0, 0), (1, 1), (1, 0), (0, 1)]], "0 is not convex"),
        ([[(cos(0.8 * pi * i), sin(0.8 * pi * i)) for i in range(5)]], "0 is not convex"),
        ([[(0, 0), (1, 1)]], "3 corners"),
    ],
)
def test_bad_convex_polygons_are_named(polygons, message):
    with pytest.raises(pf.InvalidValueError, match=message):
        pf.NavMesh.from_convex(polygons)


@pytest.mark.parametrize("far", [2e9, 1e14])
def test_obstacles_may_reach_far_outside_the_outline(far):
    rng = np.random.default_rng(0)
    distant = [far + rng.random((5, 2)) * far / 10 for _ in range(6)]
    long_wall = [(4, -far), (6, -far), (6, 6), (4, 6)]
    mesh = pf.NavMesh.from_polygons([(0, 0), (10, 0), (10, 10), (0, 10)], [*distant, long_wall])
    assert list(mesh.path((1, 2), (9, 2))) == [(1, 2), (4, 6), (6, 6), (9, 2)]


def test_rectangles_and_circles_are_shapes():
    for pillar in [(4, 4, 2, 2), SimpleNamespace(left=4, top=4, right=6, bottom=6)]:
        mesh = pf.NavMesh.from_polygons((0, 0, 10, 10), [pillar])
        assert mesh.path((1, 5), (9, 5)).length == pytest.approx(8.32456, abs=1e-5)
    mesh = pf.NavMesh.from_polygons((0, 0, 10, 10), [pf.Circle((5, 5), 2)])
    assert 1 <= mesh.path((1, 5), (9, 5)).length / (2 * 12**0.5 + 2 * np.pi / 3) < 1.002
    with pytest.raises(pf.InvalidValueError, match="Obstacle 1"):
        pf.NavMesh.from_polygons((0, 0, 10, 10), [(4, 4, 2, 2), [(1, 1), (2, 2)]])
