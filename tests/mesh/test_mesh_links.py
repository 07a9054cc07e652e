"""Links on meshes."""

import pickle
from math import dist

import numpy as np
import pytest
from mesh_oracle import GridOracle, awkward_points, random_cells
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall

import pathfind as pf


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
