"""Areas, and grids with unequal costs."""

import os
import pickle
from itertools import pairwise
from math import cos, hypot, sin

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import pathfind as pf
from pathfind.agents.maps._mesh_map import MeshMap
from pathfind.agents.maps.query import Query

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "6"))
SIDE = 10


def prices(costs, a, b):
    """What segments cost over square cells. Along a line between two cells, the cheaper counts."""
    way = b - a
    with np.errstate(divide="ignore", invalid="ignore"):
        cuts = ((np.arange(SIDE + 1)[:, None] - a[:, None]) / way[:, None]).reshape(len(a), -1)
    cuts = np.sort(np.pad(np.clip(np.nan_to_num(cuts), 0, 1), ((0, 0), (1, 1)), constant_values=(0, 1)))
    lengths = np.hypot(*way.T)[:, None]
    middles = a[:, None] + way[:, None] * ((cuts[:, 1:] + cuts[:, :-1]) / 2)[..., None]
    aside = (way[:, ::-1] * [1e-7, -1e-7] / np.maximum(lengths, 1e-12))[:, None]
    padded = np.pad(costs, 1, constant_values=np.inf)
    cells = (np.floor(middles + nudge).astype(int) + 1 for nudge in (aside, -aside))
    rates = np.minimum(*(padded[each[..., 1], each[..., 0]] for each in cells))
    pieces = np.diff(cuts) * lengths
    return (np.where(pieces > 1e-6, rates, 0) * pieces).sum(axis=1)


def cheapest(costs, points):
    """Over a complete graph on the points, the cells' corners, and six points on each border."""
    nodes, shares = [points, np.argwhere(np.ones((SIDE + 1, SIDE + 1)))], np.arange(1, 7) / 7
    for across, first, second in ((0, costs[:, :-1], costs[:, 1:]), (1, costs[:-1], costs[1:])):
        for y, x in np.argwhere((first != second) & np.isfinite(first + second)):
            nodes.append([(x + share, y + 1) if across else (x + 1, y + share) for share in shares])
    nodes = np.concatenate(nodes)
    i, j = np.triu_indices(len(nodes), 1)
    weights = np.full((len(nodes), len(nodes)), np.inf)
    weights[i, j] = prices(costs, nodes[i], nodes[j])
    graph = csgraph_from_dense(weights, null_value=np.inf)
    return dijkstra(graph, directed=False, indices=range(len(points)))[:, : len(points)]


def random_terrain(rng):
    """Rectangles of a cost that overlap, and walls that do not meet in points."""
    costs, areas = np.ones((SIDE, SIDE)), []
    for _ in range(rng.integers(1, 6)):
        (x, y), (w, h), cost = (
            rng.integers(0, SIDE - 1, 2),
            rng.integers(1, 6, 2),
            rng.choice([0.3, 0.6, 1.5, 3, 8]),
        )
        costs[y : y + h, x : x + w] = cost
        areas.append(((x, y, w, h), cost))
    walls = [(3 * x, 3 * y, *rng.integers(1, 3, 2)) for x, y in rng.integers(0, 4, (4, 2))]
    for x, y, w, h in walls:
        costs[y : y + h, x : x + w] = np.inf
    return costs, areas, walls


def turned(rect, turn):
    x, y, w, h = rect
    return np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)]) @ turn


@pytest.mark.parametrize("seed", range(SEEDS))
def test_paths_are_near_the_cheapest_and_know_their_cost(seed):
    rng = np.random.default_rng(seed)
    costs, areas, walls = random_terrain(rng)
    points = rng.uniform(0, SIDE, (14, 2))
    points = points[np.isfinite(costs[points[:, 1].astype(int), points[:, 0].astype(int)])]
    best, angle, same = cheapest(costs, points), rng.uniform(0, 6), np.eye(2)
    turn = np.array([(cos(angle), sin(angle)), (-sin(angle), cos(angle))])
    on_polygons = pf.NavMesh.from_polygons(
        turned((0, 0, SIDE, SIDE), turn), [turned(each, turn) for each in walls]
    )
    on_walls = pf.NavMesh(pf.Grid(costs), walls_only=True)
    for rect, cost in areas:
        on_polygons.add_area(turned(rect, turn), cost)
        on_walls.add_area(rect, cost)
    for mesh, frame in (pf.NavMesh(pf.Grid(costs)), same), (on_walls, same), (on_polygons, turn):
        ratios = []
        for i, j in zip(*np.triu_indices(len(points), 1), strict=True):
            path = mesh.path(points[i] @ frame, points[j] @ frame)
            way = np.array(path) @ frame.T
            assert path.cost == pytest.approx(prices(costs, way[:-1], way[1:]).sum(), rel=1e-4)
            ratios.append(path.cost / best[i, j])
        assert max(ratios) < 1.03 and np.mean(ratios) < 1.01


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_body_keeps_clear_of_walls_and_a_sliced_search_is_the_same(seed):
    rng = np.random.default_rng(seed)
    costs, *_ = random_terrain(rng)
    mesh = pf.NavMesh(pf.Grid(costs), radius=rng.choice([0.3, 0.5]))
    mesh.add_area(pf.Circle(rng.uniform(0, SIDE, 2), 2), 4)
    mesh.add_link(*rng.uniform(0, SIDE, (2, 2)), cost=3)
    view = MeshMap(mesh)
    for start, goal in rng.uniform(0, SIDE, (20, 2, 2)).tolist():
        path, sliced = mesh.path(start, goal, partial=True), None
        legs = [leg for i, leg in enumerate(pairwise(path), 1) if i not in path.jumps]
        assert all(mesh.line_of_sight(*leg) for leg in legs)
        search = view.start_search(Query(start, goal, 0, None, False, True, True, None))
        while sliced is None:
            sliced, _ = search.advance(11)
        assert sliced == path
        assert mesh.path(start, goal, partial=True, max_nodes=15)[0] == path[0]


def test_a_path_bends_by_snells_law():
    mesh = pf.NavMesh.from_polygons((0, 0, 20, 20))
    mesh.add_area((0, 10, 20, 10), 4 / 3)
    path = mesh.path((1, 7), (8, 14))
    assert np.array(path) == pytest.approx(np.array([(1, 7), (5, 10), (8, 14)]), abs=1e-3)
    assert path.cost == pytest.approx(5 + 5 * 4 / 3) and path.length == pytest.approx(10, abs=1e-3)


def test_an_area_can_change_and_the_later_wins():
    mesh, ends = pf.NavMesh.from_polygons((0, 0, 10, 1)), ((0, 0.5), (10, 0.5))
    mesh.prepare()
    mud, bridge = mesh.add_area((2, 0, 6, 1), 3), mesh.add_area((4, -1, 2, 3), 0.5)
    assert mesh.path(*ends).cost == pytest.approx(4 + 12 + 1)
    mud.cost = 2
    copy, copied_bridge = pickle.loads(pickle.dumps((mesh, bridge)))
    assert copy.path(*ends) == mesh.path(*ends) and copy.areas == [((2, 0, 6, 1), 2), ((4, -1, 2, 3), 0.5)]
    copied_bridge.move_by((4, 0))
    assert copy.path(*ends).cost == pytest.approx(2 + 12 + 1)
    for cost in 0, -1, float("inf"):
        with pytest.raises(pf.InvalidValueError):
            mud.cost = cost
    mud.remove()
    bridge.remove()
    assert mesh.path(*ends).cost == 10 and mud.removed


@pytest.mark.parametrize("of_polygons", [False, True])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_costs_that_were_edited_are_the_same_as_new_ones(seed, of_polygons):
    """Walls, mud and roads come and go in caves, often where tiles meet."""
    rng, radius = np.random.default_rng(seed), 0.4 * (seed % 2)
    grid = pf.Grid(gaussian_filter(rng.normal(size=(270, 270)), 4) > -0.03)
    boxes = np.column_stack([rng.uniform(0, 270, (200, 2)), rng.uniform(1, 20, (200, 2))]).tolist()
    mesh = pf.NavMesh.from_polygons((0, 0, 270, 270), boxes) if of_polygons else pf.NavMesh(grid)
    handles = []
    for _ in range(16):
        corner = np.where(rng.random(2) < 0.5, 64 * rng.integers(1, 4, 2) - 8, rng.integers(0, 240, 2))
        box, cost = (*corner, *rng.choice([1, 8, 25], 2)), rng.choice([0, 0.3, 1, 4])
        if handles and rng.random() < 0.3:
            handles.pop(rng.integers(len(handles))).remove()
        elif of_polygons or rng.random() < 0.3:
            handles.append(mesh.add_area(box, cost) if cost else mesh.add_obstacle(box))
        else:
            grid.fill(box, cost)
        ends = np.stack([corner + rng.uniform(-70, 70, (12, 2)), rng.uniform(0, 270, (12, 2))])
        paths, expected = (
            each.paths(*ends, radius=radius, partial=True, workers=1)
            for each in (mesh, pickle.loads(pickle.dumps(mesh)))
        )
        assert paths == expected and [p.expanded for p in paths] == [p.expanded for p in expected]


def test_a_far_area_costs_a_query_no_nodes():
    mesh = pf.NavMesh.from_polygons((0, 0, 100, 100), [(10, 5, 2, 10)])
    plain = mesh.path((5, 10), (20, 10))
    mesh.add_area((80, 80, 5, 5), 0.2)
    mesh.add_area((30, 10, 5, 5), 5)
    path = mesh.path((5, 10), (20, 10))
    assert list(path) == list(plain) and path.expanded == plain.expanded


def test_a_path_turns_aside_for_a_row_of_roads_and_far_ones_add_few_nodes():
    posts = [(x, y, 1, 1) for x in range(3, 200, 8) for y in range(3, 200, 8)]
    mesh, ends = pf.NavMesh.from_polygons((0, 0, 200, 200), posts), ((9, 17), (189, 17))
    for x in range(24, 170, 30):
        mesh.add_area((x, 32, 28, 2), 0.2)
    near = mesh.path(*ends)
    assert near.cost < 1.01 * (hypot(15, 15) + 5 * 28 * 0.2 + 4 * 2 + hypot(17, 15))
    for x in range(10, 190, 30):
        mesh.add_area((x, 150, 12, 12), 0.2)
    far = mesh.path(*ends)
    assert far.cost == pytest.approx(near.cost, rel=1e-3) and far.expanded < 1.5 * near.expanded


@pytest.mark.parametrize("radius", [0, 9.6])
def test_an_agent_goes_round_mud_that_its_grid_gains_in_play(radius):
    grid = pf.Grid(np.ones((7, 9)), cell_size=32)
    world = pf.World(pf.NavMesh(grid))
    agent = world.add_agent((16, 112), speed=100, radius=radius)
    agent.navigate_to((272, 112))
    world.tick(0.1)
    for y in 2, 3, 4:
        grid.set_cost((4, y), 20)
    for _ in range(100):
        world.tick(0.05)
        assert max(abs(agent.position[0] - 144) - 16, abs(agent.position[1] - 112) - 48) > -1e-3
    assert hypot(agent.position[0] - 272, agent.position[1] - 112) == 0
