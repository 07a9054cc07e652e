import pickle
import random
from itertools import pairwise
from math import dist, inf

import networkx as nx
import numpy as np
import pytest

import pathfind as pf

each_seed = pytest.mark.parametrize("seed", range(12))


def random_map(rng, kind):
    costs = rng.choice([0, 1, 1, 1, 1, 3], (8, 8))
    if kind == "graph":
        return pf.Graph(rng.random((8, 2)) * 8, rng.integers(0, 8, (12, 2)), two_way=rng.random(12) < 0.7)
    grid = pf.Grid(costs)
    if kind == "mesh":
        return pf.NavMesh(pf.Grid(costs > 0))
    if rng.random() < 0.3:
        grid.add_link((0, 0), (7, 7), cost=0.5)
    return grid


def cheapest(atlas, start, goal):
    """Dijkstra's algorithm, with a search of a map for every pair of link ends."""
    ways = [(each.start, each.end, each.cost) for each in atlas.links]
    ways += [(each.end, each.start, each.cost) for each in atlas.links if each.two_way]
    plain = nx.DiGraph()
    plain.add_nodes_from("st")
    for tail, (_, (name, a), _) in [("s", (0, start, 0)), *enumerate(ways)]:
        for head, ((other, b), _, cost) in [("t", (goal, 0, 0)), *enumerate(ways)]:
            options = {"snap": 0} if name != "graph1" and tail != "s" else {}
            if name == other and (path := atlas[name].path(a, b, **options)):
                plain.add_edge(tail, head, weight=path.cost + cost)
    return nx.single_source_dijkstra_path_length(plain, "s").get("t", inf)


@each_seed
def test_a_route_is_the_cheapest_under_edits(seed):
    rng = np.random.default_rng(seed)
    atlas = pf.Atlas({name: random_map(rng, name[:-1]) for name in ("grid1", "grid2", "mesh1", "graph1")})

    def place():
        return str(rng.choice(list(atlas))), tuple((rng.integers(0, 8, 2) + 0.5).tolist())

    for turn in range(30):
        if len(atlas.links) < 4 + seed:
            for _ in range(4):
                atlas.add_link(place(), place(), cost=rng.random() * 3, two_way=rng.random() < 0.7)
        atlas["grid1"].set_cost(rng.integers(0, 8, 2), rng.choice([0, 0.5, 1]))
        atlas["mesh1"].grid.set_blocked(rng.integers(0, 8, 2), rng.random() < 0.2)
        if turn % 7 == 3:
            atlas.links[0].remove()
        if turn % 11 == 5:
            version = atlas.version
            atlas.remove_map("grid2")
            atlas.add_map("grid2", random_map(rng, "grid"))
            assert atlas.version > version
        start, goal = place(), place()
        route = atlas.path(start, goal)
        assert route.cost == pytest.approx(cheapest(atlas, start, goal), abs=1e-5)
        if route:
            assert (route.legs[0][0], route.legs[-1][0], route.legs[-1][1][-1]) == (start[0], *goal)
            assert route.cost == pytest.approx(
                sum(each.cost for each in (*(leg for _, leg in route.legs), *route.links))
            )
        copy = pickle.loads(pickle.dumps(atlas))
        assert copy.version == atlas.version and copy.path(start, goal).legs == route.legs


def tiled(costs, side, cell_size):
    atlas = pf.Atlas()
    for y in range(0, len(costs), side):
        for x in range(0, len(costs), side):
            grid = pf.Grid(costs[y : y + side, x : x + side], cell_size=cell_size)
            atlas.add_map((x // side, y // side), grid, at=(x * cell_size, y * cell_size))
    return atlas


@each_seed
def test_grids_that_touch_are_one_big_grid(seed):
    rng, draw = np.random.default_rng(seed), random.Random(seed)
    costs = rng.choice([0, 1, 1, 1, 1, 1, 1, 1, 1, 1 + seed % 2 * 3], (18, 18))
    atlas, big = tiled(costs, 6, 2), pf.Grid(costs, cell_size=2)
    atlas[0, 0].add_link((1, 1), (4, 5), cost=0.5), big.add_link((1, 1), (4, 5), cost=0.5)
    for turn in range(30):
        x, y = draw.randrange(18), draw.randrange(18)
        for grid, cell in ((big, (x, y)), (atlas[x // 6, y // 6], (x % 6, y % 6))):
            grid.set_passage(cell, enter="NS") if turn % 5 == 0 else grid.set_blocked(cell, turn % 2)
        ends = [(draw.randrange(18) * 2 + 1, draw.randrange(18) * 2 + 1) for _ in "ab"]
        places = [((x // 12, y // 12), (x % 12, y % 12)) for x, y in ends]
        radius = draw.choice([0, 0.8, 1.4])
        route, path = atlas.path(*places, radius=radius), big.path(*ends, radius=radius)
        assert route.status == path.status and route.cost == pytest.approx(path.cost)
        if route:
            assert sum(leg.cost for _, leg in route.legs) == pytest.approx(path.cost)
            assert sum(leg.length for _, leg in route.legs) == pytest.approx(path.length)
            assert all(np.min(leg) > -1e-5 and np.max(leg) < 12 + 1e-5 for _, leg in route.legs[1:-1])
            for (a, before), (b, after) in pairwise(route.legs):
                assert dist(np.multiply(a, 12) + before[-1], np.multiply(b, 12) + after[0]) < 1e-5


def test_streaming():
    atlas = tiled(np.ones((12, 12)), 4, 1)
    ends = ((0, 0), (1, 1)), ((2, 0), (1, 1))
    assert [name for name, _ in atlas.path(*ends).legs] == [(0, 0), (1, 0), (2, 0)]
    middle, at = atlas[1, 0], atlas.position((1, 0))
    atlas.remove_map((1, 0))
    assert (1, 1) in dict(atlas.path(*ends).legs)
    atlas.remove_map((1, 1)), atlas.remove_map((1, 2))
    assert atlas.path(*ends).status == "unreachable"
    atlas.add_map((1, 0), middle, at=at)
    assert atlas.path(*ends).cost == 8


def test_a_link_for_every_cell_of_a_border():
    atlas = pf.Atlas({name: pf.Grid.empty(6, 60) for name in "abc"})
    for y in range(60):
        atlas.add_link(("a", (5.5, y + 0.5)), ("b", (0.5, y + 0.5)))
        atlas.add_link(("b", (5.5, y + 0.5)), ("c", (0.5, y + 0.5)))
    ends = ("a", (0.5, 7.5)), ("c", (5.5, 7.5))
    assert atlas.path(*ends).cost == pytest.approx(17)
    atlas["b"].fill((3, 0, 1, 60), 0)
    assert atlas.path(*ends).status == "unreachable"


def test_statuses_and_saves():
    atlas = pf.Atlas({"a": pf.Grid([[1, 0]]), "b": pf.Grid([[1, 0]])})
    link = atlas.add_link(("a", (0.5, 0.5)), ("b", (0.5, 0.5)), cost=2, kind="stairs")
    assert atlas.path(("a", (0.2, 0.5)), ("b", (1.5, 0.5))).status == "goal_blocked"
    assert atlas.path(("a", (99, 0.5)), ("b", (0.5, 0.5))).status == "start_blocked"
    route = atlas.path(link.start, link.end)
    kept, copy = pickle.loads(pickle.dumps((route, atlas)))
    assert (kept.cost, kept.legs, kept.links) == (2, route.legs, copy.links) and kept.links[
        0
    ].kind == "stairs"
    kept.links[0].remove()
    assert not copy.path(link.start, link.end) and atlas.path(link.start, link.end)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda atlas: atlas.add_map("a", pf.Grid.empty(2, 2)),
        lambda atlas: atlas.add_map("b", pf.HexGrid.empty(2, 2)),
        lambda atlas: atlas.add_map([], pf.Grid.empty(2, 2)),
        lambda atlas: atlas.add_map("b", pf.Graph(), at=(2, 0)),
        lambda atlas: atlas.add_map("b", pf.Grid.empty(2, 2), at=(1, 0)),
        lambda atlas: atlas.add_map("b", pf.Grid.empty(2, 2), at=(2, 0.5)),
        lambda atlas: atlas.add_map("b", pf.Grid.empty(2, 2, cell_size=2), at=(2, 0)),
        lambda atlas: atlas.remove_map("b"),
        lambda atlas: atlas.add_link(("a", (0, 0)), ("b", (0, 0))),
        lambda atlas: atlas.add_link(("a", (0, 0)), ("a", (1, 1)), cost=-1),
        lambda atlas: atlas.path((0, 0), ("a", (1, 1))),
        lambda _: pf.Atlas([1]),
    ],
)
def test_misuse_changes_nothing(misuse):
    atlas = pf.Atlas()
    atlas.add_map("a", pf.Grid.empty(2, 2), at=(0, 0))
    before = pickle.dumps(atlas)
    with pytest.raises(pf.PathfindError):
        misuse(atlas)
    assert pickle.dumps(atlas) == before


@pytest.mark.parametrize("kind", [pf.Grid, pf.HexGrid])
def test_paste_is_set_cost_on_a_block(kind):
    rng = np.random.default_rng(0)
    pasted, plain = kind.empty(40, 12), kind.empty(40, 12)
    for _ in range(10):
        block, (x, y) = rng.choice([0, 1, 2.5, inf], (4, 9)), rng.integers(0, 8, 2) * (4, 1)
        pasted.paste(block, at=(x, y))
        for (row, column), cost in np.ndenumerate(block):
            plain.set_cost((x + column, y + row), cost)
        assert (pasted.costs == plain.costs).all()
        assert pasted.cell_path((0, 11), (39, 0)).cost == pytest.approx(
            plain.cell_path((0, 11), (39, 0)).cost
        )
    version = pasted.version
    pasted.paste(block.T, at=(x, y), axes="xy")
    for block, at in (([[1, 1]], (39, 0)), ([[-1]], (0, 0))):
        with pytest.raises(pf.PathfindError):
            pasted.paste(block, at=at)
    assert pasted.version == version


def test_drawing_one_map():
    pytest.importorskip("PIL")
    atlas = pf.Atlas({name: pf.Grid.empty(4, 4) for name in "ab"})
    atlas.add_link(("a", (3.5, 3.5)), ("b", (0.5, 0.5)))
    world = pf.World(atlas)
    world.add_agent(("b", (2, 2)), speed=1, radius=0.4)

    def drawn(name, *things):
        picture = pf.Picture(atlas[name], size=80)
        picture.atlas(atlas, name, *things)
        return picture.pixels.tobytes()

    assert drawn("a") == drawn("a", world) != drawn("a", atlas.path(("a", (1, 1)), ("b", (3, 3))))
    assert drawn("b", world) != drawn("b") != pf.Picture(atlas["b"], size=80).pixels.tobytes()
