"""Bad input gets a PathfindError, and leaves the mesh usable."""

import numpy as np
import pytest

import pathfind as pf

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
NOT_NUMBERS = ["one", float("nan"), float("inf"), 1e300, 10**400, [1]]
NOT_POINTS = [None, 3, (1,), (1, 2, 3), *[(1, each) for each in NOT_NUMBERS]]


@pytest.fixture(params=["grid", "convex"])
def mesh(request):
    return pf.NavMesh(pf.Grid.empty(4, 4)) if request.param == "grid" else pf.NavMesh.from_convex([SQUARE])


def assert_refused(*uses):
    for use in uses:
        with pytest.raises(pf.PathfindError):
            use()


@pytest.mark.parametrize("bad", NOT_POINTS, ids=range(len(NOT_POINTS)))
def test_bad_points(mesh, bad):
    assert_refused(
        lambda: mesh.path(bad, (1, 1)),
        lambda: mesh.path((1, 1), bad),
        lambda: mesh.paths([(1, 1)] * 3, [bad] * 3),
        lambda: mesh.line_of_sight((1, 1), bad),
        lambda: mesh.contains(bad),
        lambda: mesh.nearest_point(bad),
        lambda: mesh.polygon_at(bad),
        lambda: pf.funnel(bad, (1, 1), []),
        lambda: pf.funnel((0, 0), (1, 1), [(bad, (1, 1))]),
        lambda: pf.build_portal_graph([bad]),
        lambda: pf.NavMesh.from_convex([[*SQUARE, bad]]),
        lambda: pf.NavMesh.from_polygons([*SQUARE, bad]),
        lambda: pf.NavMesh.from_polygons(SQUARE, [bad]),
    )
    assert mesh.path((1, 1), (3, 1)).length == 2


@pytest.mark.parametrize("bad", [-1, *NOT_NUMBERS], ids=range(1 + len(NOT_NUMBERS)))
def test_bad_numbers(mesh, bad):
    assert_refused(
        lambda: mesh.path((1, 1), (2, 2), radius=bad),
        lambda: mesh.path((1, 1), (2, 2), max_nodes=bad),
        lambda: mesh.prepare(radius=bad),
        lambda: mesh.prepare(progress=bad),
        lambda: pf.NavMesh(pf.Grid.empty(1, 1), radius=bad),
        lambda: pf.NavMesh.from_convex([SQUARE], tolerance=bad),
        lambda: pf.NavMesh.from_convex(bad),
        lambda: pf.decompose_rects(bad),
        lambda: pf.build_portal_graph(bad),
    )


@pytest.mark.parametrize("rects", [[(0, 0, 0, 1)], [(0, 0, 2, 2), (0, 1, 2, 2)]])
def test_bad_rects(rects):
    assert_refused(lambda: pf.build_portal_graph(rects))


def test_only_square_grids_have_meshes():
    with pytest.raises(pf.InvalidTypeError, match="from_polygons"):
        pf.NavMesh(np.ones((3, 3)))
    with pytest.raises(pf.InvalidTypeError, match="HexGrid"):
        pf.NavMesh(pf.HexGrid(np.ones((3, 3))))


def test_blank_and_twice_made_meshes(mesh):
    blank = pf.NavMesh.__new__(pf.NavMesh)
    assert "blank" in repr(blank)
    assert_refused(
        lambda: blank.path((0, 0), (1, 1)),
        lambda: blank.portals,
        lambda: blank.version,
        blank.prepare,
        lambda: mesh.__init__(pf.Grid.empty(1, 1)),
        lambda: pf.NavMesh(pf.Grid.__new__(pf.Grid)),
    )
    assert mesh.contains((3, 3))


@pytest.mark.parametrize("size", [1e-9, 1e12])
def test_extreme_scales(size):
    meshes = [
        pf.NavMesh(pf.Grid([[1, 0], [1, 1]], cell_size=size)),
        pf.NavMesh.from_polygons(np.array(SQUARE) * size / 2, [(np.array(SQUARE) / 4 + (1, 0)) * size]),
    ]
    for mesh in meshes:
        assert mesh.path((size, 0), (2 * size, size)).length == pytest.approx(2 * size)
        assert mesh.path((-1e15, 1e15), (1e15, -1e15), partial=True, radius=size / 4).partial
