"""Paths on a grid's mesh, against brute force and published lengths."""

from itertools import product
from math import dist, sqrt

import numpy as np
import pytest
from mesh_oracle import GridOracle, awkward_points, random_cells
from real_data import DATA, needs_data

import pathfind as pf

RADII = [0, 0, 0, 0.001, 0.25, 0.3, 0.5, 0.75, 1]


def mesh_of(rows, **options):
    return pf.NavMesh(pf.Grid.from_text(rows.replace("/", "\n")), **options)


# The listed seeds once went wrong.
@pytest.mark.parametrize("seed", [*range(120), 182, 803])
def test_agrees_with_a_visibility_graph(seed):
    rng = np.random.default_rng(seed)
    cells, radius = random_cells(rng, 14), rng.choice(RADII)
    oracle = GridOracle(cells, radius)
    points = awkward_points(rng, oracle, radius, 10)
    lengths = oracle.lengths(points)
    # The map is laid across the corner of four tiles, and scaled by a number that rounds.
    shift, size, origin = rng.integers(52, 65, 2), rng.choice([1, 16, 0.1]), rng.choice([0, -37.3, 5000])
    grid = pf.Grid(np.pad(cells, ((shift[1], 0), (shift[0], 0))), cell_size=size, origin=(origin, origin))
    mesh, prepared = (pf.NavMesh(grid, radius=radius * size) for _ in range(2))
    prepared.prepare()
    places = (points + shift) * size + origin
    for i, j in product(range(len(points)), repeat=2):
        start, goal = tuple(places[i]), tuple(places[j])
        exact = [mesh.path(start, goal), prepared.path(start, goal)]
        inexact = [mesh.path(start, goal, exact=False), mesh.path(start, goal, smooth=False)]
        assert mesh.line_of_sight(start, goal) == oracle.clear(points[[i]], points[[j]])[0]
        if lengths[i, j] == np.inf:
            assert all(path.status == "unreachable" and path.expanded == 0 for path in exact + inexact)
            continue
        assert all(abs(path.length / size - lengths[i, j]) < 1e-6 for path in exact)
        for path in exact + inexact:
            assert path.found and (path[0], path[-1]) == (start, goal)
            assert path.cost == path.length > lengths[i, j] * size - 1e-6
            assert oracle.allows((np.asarray(path) - origin) / size - shift)
            assert len(set(path)) == len(path)


@pytest.mark.parametrize("seed", range(8))
def test_a_prepared_mesh_knows_what_large_polygons_see(seed):
    """Ends on the lattice lie on the very borders of what corners see."""
    rng = np.random.default_rng(seed)
    grid = pf.Grid(np.kron(rng.random((20, 20)) > 0.15, np.ones((4, 4))))
    mesh, ends = pf.NavMesh(grid, radius=seed % 2 / 2), rng.integers(0, 160, (2, 500, 2)) / 2
    expected = [path.cost for path in mesh.paths(*ends)]
    mesh.prepare()
    paths = mesh.paths(*ends)
    assert [path.cost for path in paths] == pytest.approx(expected, abs=1e-6)
    assert sum(len(path) > 2 and not path.expanded for path in paths) > 50


@pytest.mark.parametrize("seed", range(10))
def test_a_start_that_is_at_a_corner_but_for_rounding(seed):
    rng = np.random.default_rng(seed)
    boxes = np.hstack([rng.integers(0, 60, (60, 2)), rng.integers(1, 6, (60, 2))]).tolist()
    mesh = pf.NavMesh.from_polygons((0, 0, 60, 60), boxes)
    corners, goals = rng.choice(np.concatenate(mesh.polygons), 1000), rng.uniform(0, 60, (1000, 2))
    starts = corners + rng.normal(size=corners.shape) * 2e-13
    paths = mesh.paths(starts, goals)
    assert [path.cost for path in paths] == pytest.approx([path.cost for path in mesh.paths(corners, goals)])
    assert all(path[0] == tuple(start) for path, start in zip(paths, starts, strict=True) if path)


@pytest.mark.parametrize("seed", range(3))
def test_a_start_that_is_in_line_with_walls_but_for_rounding(seed):
    rng = np.random.default_rng(seed)
    mesh = pf.NavMesh(pf.Grid(np.kron(rng.random((18, 18)) > 0.1, np.ones((4, 4), bool))))
    in_line = np.column_stack([rng.uniform(0, 72, 20_000), rng.integers(1, 18, 20_000) * 4])
    goals = in_line + rng.normal(size=in_line.shape) * (20, 3)
    starts = in_line + rng.normal(size=in_line.shape) * 1e-12
    for start, path, exact in zip(
        in_line, mesh.paths(starts, goals), mesh.paths(in_line, goals), strict=True
    ):
        assert abs(path.cost - exact.cost) < 1e-9 or not (exact and mesh.contains(start))


@needs_data
@pytest.mark.parametrize("name", ["arena", "den312d", "den520d", "brc202d", "AR0011SR", "Aftershock"])
def test_published_lengths(name):
    rows = next(DATA.glob(f"movingai/*/{name}.map")).read_text().split()[7:]
    mesh = pf.NavMesh(pf.Grid(np.array([list(row) for row in rows]) == "."))
    table = np.loadtxt(DATA / "anyangle" / f"{name}.csv", delimiter=",", skiprows=1)
    starts, goals, lengths = table[:, 1:3] + 0.5, table[:, 3:5] + 0.5, table[:, 6]
    assert [path.length for path in mesh.paths(starts, goals)] == pytest.approx(lengths, abs=1e-6)
    excess = [path.length for path in mesh.paths(starts, goals, exact=False)] / lengths - 1
    assert excess.min() > -1e-6 and excess.mean() < 0.03
    mesh.prepare()
    assert [path.length for path in mesh.paths(starts, goals)] == pytest.approx(lengths, abs=1e-6)


@pytest.mark.parametrize("shift", [0, 5000])
def test_bends_only_where_it_must(shift):
    cells = np.ones((10, 10))
    cells[4:6, 4:6] = 0
    path = pf.NavMesh(pf.Grid(cells, origin=(shift, shift))).path(
        (1 + shift, 5 + shift), (9 + shift, 5 + shift)
    )
    assert path.length == pytest.approx(8.32456, abs=1e-5) and len(path) == 4


def test_does_not_squeeze_between_walls_that_meet():
    assert mesh_of("..../..#./.#../....").path((1.5, 1.5), (2.5, 2.5)).length == pytest.approx(2 + sqrt(2))
    assert mesh_of(".#/#.").path((0.5, 0.5), (1.5, 1.5)).status == "unreachable"


@pytest.mark.parametrize("size", [1, 32, 0.1, 1 / 3])
def test_a_body_as_wide_as_a_door_passes(size):
    mesh = pf.NavMesh(pf.Grid.from_text("...#...\n.......\n...#...\n...#...", cell_size=size))
    start, goal = np.array([(1, 3), (6, 3)]) * size
    path = mesh.path(start, goal, radius=size / 2)
    assert np.asarray(path) / size == pytest.approx(
        np.array([(1, 3), (2.5, 1.5), (4.5, 1.5), (6, 3)]), abs=1e-12
    )
    assert mesh.path(start, goal, radius=0.4 * size).found
    assert mesh.path(start, goal, radius=0.500001 * size).status == "unreachable"


def test_start_equal_to_goal():
    path = mesh_of("..").path((0.3, 0.3), (0.3, 0.3))
    assert path.found and list(path) == [(0.3, 0.3)] and path.length == 0


@pytest.mark.parametrize("exact", [True, False])
def test_ends_off_the_mesh(exact):
    mesh = mesh_of("..#../..#..")
    assert list(mesh.path((2.2, 1), (0.5, 1), exact=exact)) == [(2, 1), (0.5, 1)]
    assert list(mesh.path((-9, 1), (0.5, 1), exact=exact)) == [(0, 1), (0.5, 1)]
    # From the very middle of a wall, the start comes out on the goal's side.
    assert list(mesh.path((2.5, 1), (4, 1), exact=exact)) == [(3, 1), (4, 1)]
    assert list(mesh.path((2.5, 1), (1, 1), exact=exact)) == [(2, 1), (1, 1)]
    for goal, status in [((2.9, 1), "goal_blocked"), ((4, 1), "unreachable"), ((1e15, 1), "goal_blocked")]:
        whole, part = (mesh.path((0.5, 1), goal, exact=exact, partial=partial) for partial in (False, True))
        assert not whole and whole.status == part.status == status
        assert part.partial and dist(part[-1], goal) == pytest.approx(goal[0] - 2)


def test_a_goal_too_near_a_wall_moves():
    mesh = mesh_of("....#/....#", radius=0.4)
    path = mesh.path((1, 1), (3.9, 0.1))
    assert path.found and path[-1] == pytest.approx((3.6, 0.4), abs=1e-15)
    assert mesh.path((1, 1), (4.1, 1)).status == "goal_blocked"


def test_no_room_at_all():
    for mesh in (mesh_of("##"), mesh_of("..", radius=0.6), mesh_of("..", radius=1e15)):
        assert mesh.path((0.5, 0.5), (1, 0.5), partial=True).status == "start_blocked"
        assert mesh.nearest_point((1, 1)) is None and mesh.polygon_at((1, 0.5)) is None
        assert mesh.polygons == [] and mesh.rects.shape == (0, 4) and mesh.portals.segments.shape == (0, 2, 2)


@pytest.mark.parametrize("start", [(0.5, 1.5), (4.5, 1.5), (2.5, 3.5)])
def test_partial_takes_the_cheapest_of_equally_near_places(start):
    path = mesh_of(".###./.#.#./.###./.....").path(start, (2.5, 1.5), partial=True)
    assert path.length == 0.5 and dist(path[-1], (2.5, 1.5)) == 1.5


@pytest.mark.parametrize("exact", [True, False])
def test_node_limit(exact):
    cells = np.random.default_rng(0).random((20, 20)) > 0.15
    cells[:4, :4] = cells[-4:, -4:] = True
    mesh, goal = pf.NavMesh(pf.Grid(cells)), (19.5, 19.5)
    whole = mesh.path((0.5, 0.5), goal, exact=exact)
    assert whole.found and mesh.path((0.5, 0.5), goal, exact=exact, max_nodes=whole.expanded + 1) == whole
    for limit in range(1, whole.expanded, 3):
        cut, part = (
            mesh.path((0.5, 0.5), goal, exact=exact, max_nodes=limit, partial=each) for each in (False, True)
        )
        assert not cut and cut.status == part.status == "limit" and part.expanded == limit
        assert dist(part[-1], goal) < dist(part[0], goal) and GridOracle(cells).allows(part)


def test_midpoints_are_those_of_the_portals():
    mesh = mesh_of("....#./.##.../.#..#./...#..")
    path = mesh.path((0.5, 3.5), (5.5, 3.5), exact=False, smooth=False)
    assert len(path) > 3 and set(path[1:-1]) <= set(map(tuple, mesh.portals.segments.mean(axis=1)))


@pytest.mark.parametrize("seed", range(12))
def test_geometry_describes_the_free_space(seed):
    rng = np.random.default_rng(seed)
    cells, radius = random_cells(rng, 90), [0, 0.3, 1.2][seed % 3]
    mesh, oracle = pf.NavMesh(pf.Grid(cells), radius=radius), GridOracle(cells, radius)
    rects, portals = mesh.rects, mesh.portals
    assert np.reshape(mesh.polygons, (-1, 4, 2))[:, 0] == pytest.approx(rects[:, :2])
    assert set(map(tuple, portals.pairs)) == set(map(tuple, pf.build_portal_graph(rects).pairs))
    points = rng.uniform(-1, oracle.size + 1, (60, 2))
    low, high = rects[:, :2], rects[:, :2] + rects[:, 2:]
    for point, fits in zip(points, oracle.fits(points), strict=True):
        gaps = np.hypot(*(np.clip(point, low, high) - point).T)
        assert mesh.contains(point) == fits == (gaps == 0).sum()
        assert mesh.polygon_at(point) == (gaps.argmin() if fits else None)
        if len(rects):
            nearest = mesh.nearest_point(point)
            assert mesh.contains(nearest) and dist(nearest, point) == pytest.approx(gaps.min(), abs=1e-8)


def test_batches_equal_single_queries():
    rng = np.random.default_rng(1)
    mesh = pf.NavMesh(pf.Grid(rng.random((80, 80)) > 0.2))
    starts, goals = rng.uniform(0, 80, (2, 200, 2))
    options = {"radius": 0.2, "partial": True}
    singles = [mesh.path(start, goal, **options) for start, goal in zip(starts, goals, strict=True)]
    assert mesh.paths(starts, goals, workers=3, **options) == singles
    assert mesh.paths(starts[0], goals[:1], **options) == singles[:1]
    assert mesh.paths([], []) == []
