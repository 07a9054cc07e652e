"""Links on meshes."""

import os
import pickle
from math import dist

import numpy as np
import pytest
from mesh_oracle import GridOracle, awkward_points, random_cells
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall

import pathfind as pf
from pathfind.agents.maps._mesh_map import MeshMap
from pathfind.agents.maps.query import Query

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "12"))


def two_rooms():
    return pf.NavMesh.from_polygons((0, 0, 20, 10), [(9, 0, 2, 10)])


@pytest.mark.parametrize("seed", range(40))
def test_paths_through_links_are_the_cheapest(seed):
    rng = np.random.default_rng(seed)
    cells, radius = random_cells(rng), rng.choice([0, 0.3])
    oracle, mesh = GridOracle(cells, radius), pf.NavMesh(pf.Grid(cells), radius=radius)
    points = np.unique(awkward_points(rng, oracle, radius, 16), axis=0).tolist()
    if not points:
        return
    costs = np.array([[path.cost if path else np.inf for path in mesh.paths(a, points)] for a in points])
    assert costs == pytest.approx(oracle.lengths(points), abs=1e-5)
    ends, link_costs = rng.integers(len(points), size=(rng.integers(1, 9), 2)), {}
    steps = np.full_like(costs, np.inf)
    for i, j in ends:
        cost, two_way = rng.choice([0, 1, 5]), rng.integers(2)
        mesh.add_link(points[i], points[j], cost=cost, two_way=two_way)
        for a, b in [(i, j), (j, i)][: 1 + two_way]:
            steps[a, b] = link_costs[tuple(points[a]), tuple(points[b])] = min(steps[a, b], cost)
    # Walks and links take turns, or two walks would join at a point where walls meet.
    count = len(points)
    arrivals = np.where(np.eye(count), 0, costs)
    graph = np.block([[np.full_like(costs, np.inf), arrivals], [steps, np.full_like(costs, np.inf)]])
    best = floyd_warshall(csgraph_from_dense(graph, null_value=np.inf))[:count, count:]
    if seed % 2:
        mesh.prepare()
    for a, row in zip(points, best, strict=True):
        for path, cost in zip(mesh.paths(a, points), row, strict=True):
            assert path.found == (cost < np.inf)
            if path:
                assert path.cost == pytest.approx(cost, abs=1e-6)
                legs = [(path[i - 1], path[i]) for i in range(1, len(path)) if i not in path.jumps]
                assert all(mesh.line_of_sight(*leg) for leg in legs)
                assert path.length == pytest.approx(sum(dist(*leg) for leg in legs))


def linked_level(rng):
    """A mesh of several tiles, with dead ends and islands, and some places on it."""
    if rng.integers(2):
        cells = np.kron(rng.random((14, 14)) > 0.35, np.ones((10, 10))) * rng.choice([0.5, 1, 3])
        mesh = pf.NavMesh(pf.Grid(np.where(cells > 0, cells, np.inf)), radius=rng.choice([0, 1.5]))
    else:
        walls = np.column_stack([rng.integers(0, 28, (90, 2)), rng.integers(1, 5, (90, 2))]) * 5
        mesh = pf.NavMesh.from_polygons((0, 0, 140, 140), walls[1:].tolist(), radius=rng.choice([0, 1.5]))
        mesh.add_obstacle(walls[0].tolist())
    points = np.unique(rng.integers(0, 57, (120, 2)), axis=0) * 2.5
    return mesh, [each for each in points.tolist() if mesh.contains(each, radius=mesh.radius + 0.1)]


def add_random_links(mesh, points, rng):
    steps, shares = np.full((len(points), len(points)), np.inf), rng.choice([0, 0.3, 1, 1, 2], 2)
    for i, j in rng.integers(len(points), size=(rng.choice([3, 40]), 2)):
        cost = dist(points[i], points[j]) * rng.choice(shares)
        mesh.add_link(points[i], points[j], cost=cost, two_way=False)
        steps[i, j] = min(steps[i, j], cost)
    return steps


@pytest.mark.parametrize("seed", range(SEEDS))
def test_many_links_among_dead_ends_and_islands(seed):
    rng = np.random.default_rng(seed)
    mesh, points = linked_level(rng)
    walks = np.array([[path.cost if path else np.inf for path in mesh.paths(a, points)] for a in points])
    steps = np.minimum(walks, add_random_links(mesh, points, rng))
    best = floyd_warshall(csgraph_from_dense(steps, null_value=np.inf))
    if seed % 3 == 0:
        mesh.prepare()
    for a, row in zip(points[::4], best[::4], strict=True):
        assert [path.cost if path else np.inf for path in mesh.paths(a, points)] == pytest.approx(
            row, abs=1e-5
        )


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_search_through_links_can_be_sliced_or_cut_short(seed):
    rng = np.random.default_rng(seed)
    mesh, points = linked_level(rng)
    add_random_links(mesh, points, rng)
    view, links = MeshMap(mesh), np.array([link[:2] for link in mesh.links])
    for start, goal in zip(points[::3], (rng.integers(0, 28, (99, 2)) * 5.0).tolist(), strict=False):
        whole, sliced = mesh.path(start, goal, partial=True), None
        search = view.start_search(Query(start, goal, 0, None, False, True, True, None))
        while sliced is None:
            sliced, _ = search.advance(3)
        assert (sliced.status, sliced.jumps) == (whole.status, whole.jumps)
        assert sliced.cost == pytest.approx(
            whole.cost, abs=0.01
        )  # an agent's route stops just short of a wall
        for path in whole, mesh.path(start, goal, partial=True, max_nodes=max(whole.expanded // 2, 1)):
            assert path[0] == tuple(start)
            for i in range(1, len(path)):
                if i in path.jumps:
                    assert np.abs(links - path[i - 1 : i + 1]).max(axis=(1, 2)).min() < 1e-6
                else:
                    assert mesh.line_of_sight(path[i - 1], path[i])


def test_links_that_save_nothing_add_few_nodes():
    mesh = pf.NavMesh.from_polygons((0, 0, 100, 40), [(x, x % 20, 2, 30) for x in range(10, 100, 10)])
    plain = mesh.path((1, 1), (99, 1))
    for x in range(5, 100, 10):
        mesh.add_link((x, 20), (x + 1, 20), cost=2)
    path = mesh.path((1, 1), (99, 1))
    assert path.cost == pytest.approx(plain.cost) and path.expanded < 4 * plain.expanded


def test_a_link_may_be_one_way_and_can_be_removed():
    mesh = two_rooms()
    link = mesh.add_link((8, 5), (12, 5), cost=2, two_way=False, duration=0.5, kind="leap")
    path = mesh.path((1, 5), (19, 5))
    assert (list(path), path.jumps, path.cost) == ([(1, 5), (8, 5), (12, 5), (19, 5)], (2,), 16)
    assert mesh.path((19, 5), (1, 5)).status == "unreachable"
    assert mesh.path((1, 5), (25, 5), partial=True)[-1] == (20, 5)
    assert mesh.path((1, 5), (19, 5), smooth=False).jumps
    assert mesh.links == [((8, 5), (12, 5), 2)]
    copy, copied_link = pickle.loads(pickle.dumps((mesh, link)))
    assert copy.path((1, 5), (19, 5)) == path and (copied_link.kind, copied_link.duration) == ("leap", 0.5)
    copied_link.remove()
    copied_link.remove()
    assert not copy.path((1, 5), (19, 5)) and mesh.path((1, 5), (19, 5))


def test_the_ends_of_a_link_move_for_a_body_and_can_be_blocked():
    mesh = two_rooms()
    mesh.add_link((9, 5), (11, 5))
    assert np.array(mesh.path((2, 5), (18, 5), radius=1))[:, 0] == pytest.approx([2, 8, 12, 18])
    mesh.add_obstacle((10.5, 4, 2, 2))
    assert mesh.path((2, 5), (18, 5)).status == "unreachable"


def test_a_grids_mesh_follows_its_links():
    grid = pf.Grid.from_text("..#..\n..#..", cell_size=32)
    mesh, ends = pf.NavMesh(grid), ((16, 16), (144, 16))
    assert not mesh.path(*ends)
    link = grid.add_link((1, 0), (3, 0), cost=2)
    assert mesh.path(*ends).cost == grid.path(*ends).cost == 128
    assert not pf.NavMesh(grid, walls_only=True).path(*ends)
    link.remove()
    assert not mesh.path(*ends)


@pytest.mark.parametrize("radius", [0, 0.5, 0.53])
def test_an_agent_crosses_a_link_in_its_duration_and_notices_its_removal(radius):
    mesh = two_rooms()
    link = mesh.add_link((9, 5), (11, 5), duration=2, kind="ladder")
    world, kinds = pf.World(mesh), []
    agent = world.add_agent((1, 5), speed=8, radius=radius)
    agent.on("link", lambda event: kinds.append(event.kind))
    order = agent.navigate_to((19, 5))
    for _ in range(35):
        world.tick(0.1)
    assert not order.done and kinds == ["ladder"]
    for _ in range(10):
        world.tick(0.1)
    assert agent.position == (19, 5)
    agent.navigate_to((1, 5))
    world.tick(0.1)
    link.remove()
    for _ in range(100):
        world.tick(0.1)
    assert agent.state == "blocked" and agent.position[0] >= 11 and kinds == ["ladder"]


@pytest.mark.parametrize("options", [{"cost": -1}, {"duration": float("nan")}, {"end": "there"}])
def test_a_bad_link_changes_nothing(options):
    mesh = two_rooms()
    with pytest.raises(pf.PathfindError):
        mesh.add_link(**{"start": (1, 1), "end": (2, 2)} | options)
    assert (mesh.links, mesh.version) == ([], 0)
