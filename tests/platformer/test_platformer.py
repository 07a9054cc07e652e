"""Routes, edits, saves, pictures, levels and misuse."""

import copy
import pickle
import random
from itertools import pairwise
from math import dist

import numpy as np
import pytest
from box_physics import TILE, USUAL, Level, random_level
from real_data import DATA, needs_data

import pathfind as pf

TWO_ROOMS = Level(["....#....", "....#....", "....#....", "#########"])


def ends(nav, count, seed=0):
    rng = random.Random(seed)
    places = [(rng.uniform(a[0], b[0]), a[1]) for a, b in rng.choices(nav.surfaces, k=2 * count)]
    return list(zip(places[::2], places[1::2], strict=True))


def summary(nav):
    return nav.surfaces, [(move.kind, move.points, move.duration) for move in nav.flights]


@pytest.mark.parametrize("seed", range(4))
def test_a_route_is_a_chain_of_its_moves(seed):
    nav = random_level(seed).nav()
    for start, goal in ends(nav, 60):
        route = nav.path(start, goal, partial=True)
        assert isinstance(route, pf.Path) and route[0] == pytest.approx(start)
        assert route.found == nav.path(start, goal).found == (dist(route[-1], goal) < 1e-6)
        assert route.cost == pytest.approx(sum(move.duration for move in route.moves))
        assert route.length == pytest.approx(sum(dist(a, b) for a, b in pairwise(route)))
        assert all(a.end == b.start for a, b in pairwise(route.moves))
        for move in route.moves:
            if move.kind in ("run", "climb"):
                assert move.start[move.kind == "run"] == pytest.approx(move.end[move.kind == "run"])
            assert abs(move.end[0] - move.start[0]) <= move.duration * USUAL["run_speed"] + 1e-6


def test_how_a_search_ends():
    nav, at = TWO_ROOMS.nav(), TWO_ROOMS.standing
    assert nav.path(at(0, 2), at(3, 2)).cost == pytest.approx(3 * TILE / 180)
    assert [move.kind for move in nav.path(at(0, 0), at(3, 2)).moves] == ["fall", "run"]
    assert nav.path(at(0, 2), at(8, 2)).status == "unreachable"
    assert nav.path(at(0, 2), at(8, 2), partial=True)[-1] == (4 * TILE - 13, at(0, 2)[1])
    assert nav.path(at(4, 1), at(0, 2)).status == nav.path((-1e15, 1e15), at(0, 2)).status == "start_blocked"
    assert nav.path(at(0, 2), at(2, 0)).status == nav.path(at(0, 2), (1e15, -1e15)).status == "goal_blocked"
    assert nav.path(at(0, 2), at(2, 0), partial=True)[-1] == at(2, 2)


def test_a_link_takes_its_duration():
    nav, at = TWO_ROOMS.nav(), TWO_ROOMS.standing
    link = nav.grid.add_link((1, 2), (7, 2), duration=2, two_way=False)
    route = nav.path(at(0, 2), at(8, 2))
    assert [move.kind for move in route.moves] == ["run", "link", "run"] and route.jumps == (2,)
    assert route.cost == pytest.approx(2 + 2 * TILE / 180)
    assert not nav.path(at(8, 2), at(0, 2))
    link.remove()
    assert not nav.path(at(0, 2), at(8, 2))


def test_y_up_is_the_mirror_image():
    level = random_level(1)
    down, up, height = level.nav(), level.nav(y_up=True), len(level.rows) * TILE
    for (x0, y0), (x1, y1) in ends(down, 30):
        mirrored = [(x, height - y) for x, y in up.path((x0, height - y0), (x1, height - y1))]
        assert np.allclose(mirrored, list(down.path((x0, y0), (x1, y1))))


@pytest.mark.parametrize("numbers", [{}, {"size": (40, 50), "air_jumps": 1}])
def test_edits_leave_what_a_new_build_gives(numbers):
    nav, rng = random_level(3, 40, 10, **numbers).nav(), random.Random(0)
    for _ in range(15):
        cell, mark = (rng.randrange(40), rng.randrange(10)), rng.choice(["one_way", "ladders", "hazards"])
        nav.grid.set_cost(cell, rng.randrange(2))
        if rng.random() < 0.5:
            nav.mark(mark, (rng.randrange(40), rng.randrange(10)))
            nav.unmark(mark, nav.cells(mark)[:1])
        fresh = pickle.loads(pickle.dumps(nav))
        assert summary(nav) == summary(fresh) and nav.version == fresh.version
        assert all(nav.path(*pair) == fresh.path(*pair) for pair in ends(nav, 10))


def test_edits_that_split_and_join_a_long_floor_leave_what_a_new_build_gives():
    level = Level(["." * 40] * 2 + ["..--" * 10, "." * 40, "#" * 40, "." * 40, "." * 40, "#" * 40])
    nav = level.nav()
    for x, cost in [(12, 1), (26, 1), (16, 1), (12, 0), (26, 0), (16, 0)]:
        nav.grid.set_cost((x, 4), cost)
        assert summary(nav) == summary(pickle.loads(pickle.dumps(nav)))


def test_an_edit_redoes_only_what_is_in_reach():
    nav = random_level(0, 300, 16).nav()
    whole = nav._parts.graph.redone
    nav.grid.set_cost((150, 8), 0)
    nav.grid.set_cost((151, 9), 0)
    assert nav.surfaces and 0 < nav._parts.graph.redone - whole < whole / 10


def test_routes_moves_and_attributes_are_saved():
    nav = random_level(0).nav()
    nav.grid.owner, nav.name = nav, "cave"
    assert copy.deepcopy(nav.grid).owner.name == pickle.loads(pickle.dumps(nav)).name == "cave"
    route = max((nav.path(*pair) for pair in ends(nav, 20)), key=len)
    copied = pickle.loads(pickle.dumps(route))
    assert copied == route and copied.cost == route.cost
    for move in route.moves:
        controls = move.controls(move.start, 1 / 60)
        assert pickle.loads(pickle.dumps(move)).controls(move.start, 1 / 60) == controls != pf.Controls()
        assert pickle.loads(pickle.dumps(controls)) == controls


def test_the_drawer_shows_surfaces_and_arcs():
    pytest.importorskip("PIL")
    nav = random_level(0).nav()
    pixels = pf.Picture(nav).pixels.astype(int)
    for color in ((34, 160, 90), (240, 134, 28), (24, 170, 190)):
        assert (abs(pixels - color).sum(axis=2) < 90).sum() > 50
    upwards = pf.Picture(random_level(0).nav(y_up=True)).pixels
    assert (upwards == pixels).all(axis=2).mean() > 0.9  # the floor is still at the bottom


@pytest.mark.parametrize(
    "option",
    [
        {"size": (0, 5)},
        {"size": (1e9, 5)},
        {"run_speed": 0},
        {"gravity": -1},
        {"jump_speed": 1e9},
        {"air_jumps": 4},
        {"max_fall_speed": 0},
        {"min_frame_rate": float("nan")},
        {"one_way": [(99, 0)]},
        {"ladders": [(0.5, 0)]},
        {"hazards": np.ones((2, 2), bool)},
        {"hazards": 5},
    ],
)
def test_bad_numbers_are_refused_by_name(option):
    with pytest.raises(pf.PathfindError, match=next(iter(option))):
        pf.Platformer(TWO_ROOMS.nav().grid, **USUAL | option)


def test_a_grid_that_wraps_is_refused():
    with pytest.raises(pf.PathfindError, match="wrap"):
        pf.Platformer(pf.Grid(np.ones((9, 9)), cell_size=TILE, wrap="x"), **USUAL)


@needs_data
def test_arcades_level_with_ladders():
    level = pf.load_level(next(DATA.rglob("map_with_ladders.json")), y_up=True)
    body = {"size": (64, 96), "run_speed": 600, "jump_speed": 900, "gravity": 5400}
    plain = level.platformer(walls="Platforms", **body)
    nav = level.platformer(walls="Platforms", ladders="Ladders", **body)
    places = [left for left, _ in plain.surfaces]
    reached = [sum(each.path(a, b).found for a in places for b in places) for each in (plain, nav)]
    assert 0 < reached[0] < reached[1]
