"""A mesh follows its grid's edits, prepared or not, from any thread."""

import copy
import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

import pathfind as pf


def rooms(side=100, room=20):
    """Rooms with a door in each wall, and the doors' cells."""
    rng = np.random.default_rng(side)
    cells = rng.random((side, side)) > 0.01
    cells[::room] = cells[:, ::room] = False
    doors = [
        (a, b + int(rng.integers(2, room - 2))) for a in range(room, side, room) for b in range(0, side, room)
    ]
    doors += [(y, x) for x, y in doors]
    for x, y in doors:
        cells[y, x] = True
    return pf.Grid(cells), doors


def lengths(mesh, ends, **options):
    return [path.length for path in mesh.paths(*ends, workers=1, **options)]


def nodes(mesh, ends):
    return sum(path.expanded for path in mesh.paths(*ends, workers=1))


@pytest.mark.parametrize("radius", [0, 0.5, 1.3])
def test_an_edited_mesh_is_the_same_as_a_new_one(radius):
    rng = np.random.default_rng(2)
    grid = pf.Grid(rng.random((135, 150)) > 0.01)
    mesh = pf.NavMesh(grid, radius=radius)
    for _ in range(25):
        x, y = rng.choice([64, 128], 2) + rng.integers(-4, 3, 2)
        version = mesh.version
        grid.fill((x, y, *rng.integers(1, 3, 2)), int(grid.is_blocked((x, y))))
        fresh, ends = pf.NavMesh(grid, radius=radius), rng.uniform(-9, 9, (2, 8, 2)) + np.array([x, y])
        assert mesh.version != version
        assert mesh.paths(*ends, partial=True) == fresh.paths(*ends, partial=True)
        assert np.array_equal(mesh.rects, fresh.rects)
        assert np.array_equal(mesh.portals.segments, fresh.portals.segments)


@pytest.mark.parametrize("seed", range(4))
def test_regions_and_dead_ends_follow_edits(seed):
    """Caves join and part across tiles, and tiles outgrow their places."""
    rng = np.random.default_rng(seed)
    cells = ndimage.gaussian_filter(rng.normal(size=(150, 200)), 3 + seed) > 0
    grid = pf.Grid(cells)
    mesh = pf.NavMesh(grid)
    for step in range(30):
        (x, y), (w, h) = rng.integers(0, 110, 2), rng.permutation([1, rng.choice([1, 40])])
        cells[y : y + h, x : x + w] = step % 2
        grid.fill((x, y, w, h), step % 2)
        fresh, picked = pf.NavMesh(grid), rng.choice(np.argwhere(cells), (2, 15))
        ends, labels = picked[..., ::-1] + 0.5, ndimage.label(cells)[0][picked[..., 0], picked[..., 1]]
        for exact in (True, False):
            paths, expected = (each.paths(*ends, exact=exact, workers=1) for each in (mesh, fresh))
            assert [path.found for path in paths] == list(labels[0] == labels[1])
            assert paths == expected and [p.expanded for p in paths] == [p.expanded for p in expected]
        assert list(map(mesh.polygon_at, ends[0])) == list(map(fresh.polygon_at, ends[0]))


def test_an_edit_allocates_little_of_a_large_mesh():
    grid = pf.Grid(np.random.default_rng(1).random((1024, 1024)) > 0.01)
    mesh = pf.NavMesh(grid)
    tracemalloc.start()
    try:
        mesh.contains((5, 5))
        whole = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        for cell in [(100, 100), (511, 512), (900, 3)]:
            grid.set_blocked(cell)
            assert not mesh.contains(np.add(cell, 0.5))
        assert tracemalloc.get_traced_memory()[1] < 1.05 * whole
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("radius", [0, 0.25, 0.5])
def test_a_prepared_mesh_is_right_after_any_edit(radius):
    rng = np.random.default_rng(3)
    grid, doors = rooms()
    for door in doors[::5]:
        grid.set_blocked(door)
    mesh, plain = (pf.NavMesh(grid, radius=radius) for _ in range(2))
    mesh.prepare()
    for step in range(40):
        cell = doors[rng.integers(len(doors))] if step % 3 else rng.integers(0, 100, 2)
        grid.set_blocked(cell, not grid.is_blocked(cell))
        ends = rng.integers(0, 200, (2, 40, 2)) / 2
        assert lengths(mesh, ends, partial=True) == pytest.approx(
            lengths(plain, ends, partial=True), abs=1e-6
        )


@pytest.mark.parametrize("shut_at_first", [False, True])
def test_a_door_keeps_most_of_the_gain(shut_at_first):
    grid, doors = rooms(200)
    grid.set_blocked(doors[17], shut_at_first)
    mesh, ends = pf.NavMesh(grid), np.random.default_rng(4).uniform(0, 200, (2, 100, 2))
    before = nodes(mesh, ends)
    mesh.prepare()
    prepared = nodes(mesh, ends)
    grid.set_blocked(doors[17], not shut_at_first)
    assert prepared < before / 4 and nodes(mesh, ends) < before / 2
    grid.set_blocked(doors[17], shut_at_first)
    assert nodes(mesh, ends) == prepared


def test_progress_rises_to_one_and_may_edit_or_raise():
    grid, doors = rooms()
    mesh, ends = pf.NavMesh(grid), np.random.default_rng(5).uniform(0, 100, (2, 30, 2))
    before = nodes(mesh, ends)

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mesh.prepare(progress=interrupt)
    assert nodes(mesh, ends) == before
    shares = []
    mesh.prepare(progress=lambda share: (shares.append(share), grid.set_blocked(doors.pop())))
    assert len(shares) > 2 and shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1
    assert lengths(mesh, ends) == pytest.approx(lengths(pf.NavMesh(grid), ends))


def test_prepare_leaves_sparse_noise_alone():
    mesh = pf.NavMesh(pf.Grid(np.random.default_rng(6).random((400, 400)) > 0.05))
    ends = np.random.default_rng(6).uniform(0, 400, (2, 5, 2))
    before = nodes(mesh, ends)
    mesh.prepare()
    assert nodes(mesh, ends) == before


def test_dense_noise_gains():
    rng = np.random.default_rng(6)
    grid = pf.Grid(rng.random((512, 512)) > 0.3)
    mesh, plain, ends = pf.NavMesh(grid), pf.NavMesh(grid), rng.integers(0, 1024, (2, 20, 2)) / 2
    mesh.prepare()
    assert nodes(mesh, ends) < nodes(plain, ends) / 2
    assert lengths(mesh, ends) == pytest.approx(lengths(plain, ends), abs=1e-6)


@pytest.mark.parametrize("radius", [0, 0.5])
def test_thousands_of_rooms_still_gain(radius):
    rng = np.random.default_rng(9)
    grid, doors = rooms(360, 6)
    grid.set_blocked(doors[900])
    mesh, plain = (pf.NavMesh(grid, radius=radius) for _ in range(2))
    mesh.prepare()
    ends = rng.integers(0, 720, (2, 60, 2)) / 2
    assert nodes(mesh, ends) < nodes(plain, ends) / 3
    for door in doors[900:904]:
        assert lengths(mesh, ends) == pytest.approx(lengths(plain, ends), abs=1e-6)
        grid.set_blocked(door, not grid.is_blocked(door))


@pytest.mark.parametrize("prepared", [False, True])
def test_threads_search_while_another_edits(prepared):
    grid, _ = rooms()
    mesh, start, goal = pf.NavMesh(grid), (3.5, 3.5), (96.5, 96.5)
    if prepared:
        mesh.prepare()
    corner = mesh.path(start, goal)[2]
    cell = next(
        (x, y)
        for x in (corner[0], corner[0] - 1)
        for y in (corner[1], corner[1] - 1)
        if not grid.is_blocked((x, y))
    )
    right, seen, stop = set(), [], threading.Event()
    for blocked in (True, False):
        grid.set_blocked(cell, blocked)
        right.add(round(mesh.path(start, goal).length, 6))

    def search():
        while not stop.is_set():
            seen.extend([mesh.path(start, goal), *mesh.paths([start] * 20, goal, workers=2)])

    threads = [threading.Thread(target=search) for _ in range(3)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for step in range(200):
            grid.set_blocked(cell, step % 2)
            seen.append(mesh.path(start, goal))
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        sys.setswitchinterval(interval)
    assert {round(path.length, 6) for path in seen} == right


def test_memory_stays_bounded_over_radii_and_edits():
    grid, doors = rooms(60)
    mesh = pf.NavMesh(grid)
    used = []
    tracemalloc.start()
    try:
        for step in range(800):
            grid.set_blocked(doors[0], step % 2)
            mesh.path((3, 3), (57, 57), radius=0.1 + step / 5000)
            if step % 20 == 0:
                pf.NavMesh(grid).prepare()
            used.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert used[-1] < 1.1 * used[519]


def test_passages_are_refused():
    grid = pf.Grid.empty(4, 4)
    mesh, lenient = pf.NavMesh(grid), pf.NavMesh(grid, walls_only=True)
    assert mesh.path((0, 0), (4, 4)).found
    grid.set_passage((1, 1), enter="N")
    for use in (lambda: mesh.path((0, 0), (4, 4)), lambda: pf.NavMesh(grid)):
        with pytest.raises(pf.InvalidValueError, match=r"grid\.path.*walls_only=True"):
            use()
    assert len(lenient.path((0, 0), (4, 4))) == 2


def test_a_path_costs_what_its_cells_do():
    grid = pf.Grid([[2, 2, 0]])
    mesh = pf.NavMesh(grid)
    assert mesh.path((0, 0), (2, 0)).cost == 4
    grid.set_cost((0, 0), 5)
    grid.set_cost((1, 0), 5)
    assert mesh.path((0, 0), (2, 0)).cost == 10
    grid.set_cost((2, 0), 4)
    assert mesh.path((0, 0), (3, 0)).cost == pytest.approx(14)
    assert pf.NavMesh(grid, walls_only=True).path((0, 0), (3, 0)).cost == 3


class Named(pf.NavMesh):
    def __init__(self, grid, name):
        super().__init__(grid, radius=0.25)
        self.name = name


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda mesh: pickle.loads(pickle.dumps(mesh))])
def test_a_copy_plays_on_alike(clone):
    grid, doors = rooms()
    mesh, ends = Named(grid, "castle"), np.random.default_rng(7).integers(0, 100, (2, 50, 2))
    mesh.prepare()
    grid.set_blocked(doors[3])
    twin = clone(mesh)
    assert (type(twin), twin.name, twin.radius) == (Named, "castle", 0.25) and twin.grid is not grid
    for _ in range(2):
        assert twin.paths(*ends) == mesh.paths(*ends) and nodes(twin, ends) == nodes(mesh, ends)
        for each in (grid, twin.grid):
            each.set_blocked(doors[3], False)


def test_a_grid_that_holds_its_own_mesh_can_be_copied():
    grid = pf.Grid.empty(4, 4)
    grid.mesh = pf.NavMesh(grid)
    twin = pickle.loads(pickle.dumps(grid))
    assert twin.mesh.grid is twin and twin.mesh.path((0, 0), (3, 4)).length == 5


def test_pickles_name_no_private_module():
    saved = pickle.dumps(
        [pf.NavMesh(pf.Grid.empty(2, 2)), pf.NavMesh.from_convex([[(0, 0), (1, 0), (0, 1)]])]
    )
    assert b"pathfind." not in saved
    assert all(mesh.contains((0.2, 0.2)) for mesh in pickle.loads(saved))
