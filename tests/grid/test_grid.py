"""Making, reading and editing a grid, and the options of its cell queries."""

import copy
import math
import pickle
import tracemalloc

import numpy as np
import pytest
from real_data import DATA, needs_data

import pathfind as pf

ROOMS = """
    .....#....
    .....#....
    ..........
    .....#....
"""


def maze(size=61):
    costs = np.ones((size, size))
    costs[2::4, :-1] = costs[4::4, 1:] = 0
    return pf.Grid(costs)


def test_statuses():
    grid = pf.Grid.from_text(["..#.", "###."])
    statuses = [
        grid.cell_path(*ends).status
        for ends in [((0, 0), (1, 0)), ((0, 0), (3, 0)), ((2, 0), (0, 0)), ((0, 0), (2, 0))]
    ]
    assert statuses == ["found", "unreachable", "start_blocked", "goal_blocked"]
    path = grid.cell_path((1, 0), np.array([1.0, 0.0]))
    assert (list(path), path.cost, path.found) == ([(1, 0)], 0, True)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: pf.Grid([[1, math.nan]]), ValueError, r"\(1, 0\)"),
        (lambda: pf.Grid([[1], [-1]]), ValueError, r"\(0, 1\)"),
        (lambda: pf.Grid([[1, -math.inf]]), ValueError, "-inf"),
        (lambda: pf.Grid([[1, 1], [1]]), ValueError, "one length"),
        (lambda: pf.Grid([1, 1]), ValueError, "2-D"),
        (lambda: pf.Grid([[]]), ValueError, "at least one cell"),
        (lambda: pf.Grid(["..", ".#"]), TypeError, "from_text"),
        (lambda: pf.Grid([[1]], diagonal="nevr"), ValueError, "'never'"),
        (lambda: pf.Grid([[1]], cell_size=0), ValueError, "cell_size"),
        (lambda: pf.Grid.empty(10**6, 10**6), ValueError, "too big"),
        (lambda: pf.Grid.from_text("..\n.x"), ValueError, r"'x' at \(1, 1\)"),
        (lambda: pf.Grid.from_text("..\n."), ValueError, "Row 1"),
        (lambda: pf.Grid([[1]]).cell_path((0.5, 0), (0, 0)), ValueError, "whole"),
        (lambda: pf.Grid([[1]]).cell_path(0, (0, 0)), TypeError, "start"),
        (lambda: pf.Grid([[1]]).cell_path((0, 0), (0, 0), heuristic="octil"), ValueError, "'octile'"),
        (lambda: pf.Grid([[1]]).cell_path((0, 0), (0, 0), extra={(0, 0): -1}), ValueError, "extra"),
        (lambda: pf.Grid([[1]]).set_cost((0, 0), -2), ValueError, "cost"),
        (lambda: pf.Grid([[1]]).set_passage((0, 0), enter="up"), ValueError, "NESW"),
        (lambda: pf.Grid([[1]]).fill((0, 0, 2, 1), 3), IndexError, "1x1"),
        (lambda: pf.Grid([[1]]).cell_paths([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "2 starts"),
    ],
)
def test_misuse_says_what_to_change(make, error, words):
    with pytest.raises(error, match=words) as caught:
        make()
    assert isinstance(caught.value, pf.PathfindError)


def test_text_as_people_save_it():
    expected = pf.Grid([[1, 0], [2, 1]]).costs
    for text in (".#\n2.", "\ufeff.#\r\n2.\r\n\r\n", "\n  .#\n  2.\n  ", [".#\n", "2.\n"]):
        assert np.array_equal(pf.Grid.from_text(text, {"2": 2}).costs, expected)
    assert str(pf.Grid(expected)) == ".#\n2."
    assert pf.Grid.from_text(" #\n  ", {" ": 3}).costs.tolist() == [[3, 0], [3, 3]]


def test_a_reopened_door_has_its_mud_and_passages_again():
    grid = pf.Grid([[1, 4, 0]])
    grid.set_passage((1, 0), leave="E")
    grid.set_cost((1, 0), 0)
    assert grid.costs.tolist() == [[1, 0, 0]]
    grid.clear()
    assert grid.costs.tolist() == [[1, 4, 1]]
    assert (grid.step_cost((0, 0), (1, 0)), grid.can_step((1, 0), (0, 0))) == (4, False)
    with pytest.raises(ValueError, match="read-only"):
        grid.costs[0, 0] = 5


def test_the_version_grows_only_when_the_map_changes():
    grid = pf.Grid.empty(3, 3)
    before = grid.version
    grid.set_blocked((1, 1), False)
    assert grid.version == before
    grid.set_blocked((1, 1))
    assert grid.version > before


def test_nearest_free_cell():
    rng = np.random.default_rng(1)
    floor = rng.random((30, 40)) < 0.01
    grid, free = pf.Grid(floor), np.argwhere(floor)[:, ::-1]
    for cell in rng.integers((40, 30), size=(100, 2)):
        least = np.hypot(*(free - cell).T).min()
        assert math.dist(grid.nearest_free_cell(cell), cell) == pytest.approx(least)
        assert (grid.nearest_free_cell(cell, 4) is not None) == (least <= 4)
    assert pf.Grid([[0]]).nearest_free_cell((0, 0)) is None


def test_the_node_limit():
    grid = maze()
    path = grid.cell_path((0, 0), (0, 59), max_nodes=10)
    assert (path.status, len(path), path.expanded) == ("limit", 0, 10)
    path = grid.cell_path((0, 0), (0, 59), max_nodes=10, partial=True)
    assert (path.status, path.partial, path[-1], path.cost) == ("limit", True, (0, 1), 1)
    needed = grid.cell_path((0, 0), (0, 59)).expanded
    assert grid.cell_path((0, 0), (0, 59), max_nodes=needed).found


def test_named_heuristics():
    grid = pf.Grid(np.random.default_rng(2).random((40, 40)) < 0.85)
    ends = grid.nearest_free_cell((1, 1)), grid.nearest_free_cell((38, 30))
    paths = [grid.cell_path(*ends, heuristic=name) for name in ("zero", "chebyshev", "euclidean", "octile")]
    assert [path.cost for path in paths] == pytest.approx([grid.cell_path(*ends).cost] * 4)
    assert [path.expanded for path in paths] == sorted((path.expanded for path in paths), reverse=True)
    assert grid.cell_path(*ends, heuristic="manhattan").expanded < paths[-1].expanded
    names = ("manhattan", "euclidean", "octile", "chebyshev", "zero")
    assert [pf.heuristic_value(name, -3, 4) for name in names] == pytest.approx([7, 5, 1 + 3 * 2**0.5, 4, 0])


def test_callbacks_decide_steps_and_costs():
    grid = pf.Grid.empty(5, 3, diagonal=False)
    assert grid.cell_path((0, 0), (4, 0), can_step=lambda a, b: b[0] != 2 or b[1] == 2).cost == 8
    path = grid.cell_path((0, 0), (4, 0), step_cost=lambda a, b: 0.01 if b[1] == 2 else 1)
    assert path.cost == pytest.approx(3.05)


def test_callbacks_may_raise_search_and_edit():
    grid = pf.Grid.from_text(ROOMS)
    cost = grid.cell_path((0, 0), (9, 0)).cost
    with pytest.raises(ZeroDivisionError):
        grid.cell_path((0, 0), (9, 0), can_step=lambda a, b: 1 / 0)
    assert grid.cell_path(
        (0, 0), (9, 0), can_step=lambda a, b: grid.cell_path(a, b, heuristic="zero")
    ).cost == pytest.approx(cost)

    def flicker(a, b):
        grid.set_blocked((0, 3), not grid.is_blocked((0, 3)))
        return True

    assert grid.cell_path((0, 0), (9, 0), can_step=flicker).cost == pytest.approx(cost)


def test_links_can_be_removed_and_the_cheaper_wins():
    grid = pf.Grid.from_text([".#."])
    cheap = grid.add_link((0, 0), (2, 0), cost=2, two_way=False)
    grid.add_link((2, 0), (0, 0), cost=5)
    assert (grid.cell_path((0, 0), (2, 0)).cost, grid.cell_path((2, 0), (0, 0)).cost) == (2, 5)
    cheap.remove()
    cheap.remove()
    assert grid.cell_path((0, 0), (2, 0)).cost == 5
    grid.remove_link((0, 0), (2, 0))
    assert (grid.links, grid.connected((0, 0), (2, 0))) == ([], False)


def test_one_patch_of_special_cells_does_not_slow_the_whole_map():
    grid = maze(201)
    plain = grid.cell_path((0, 0), (200, 199)).expanded
    grid.fill((50, 100, 4, 1), 3)
    grid.set_passage((20, 21), enter="N")
    grid.add_link((5, 5), (9, 5), cost=2)
    assert grid.cell_path((0, 0), (200, 199)).expanded < plain + 100


def test_a_big_unit_stops_beside_its_target():
    path = pf.Grid.from_text(["......", "....#.", "......"], diagonal=False).cell_path(
        (0, 0), (4, 1), size=2, adjacent=True
    )
    assert path[-1] == (2, 0)


def test_a_stepped_search_notices_edits():
    grid = maze()
    search = grid.start_search((0, 0), (0, 59))
    assert search.step(5) is None
    assert (0, 0) in search.explored
    grid.set_blocked((0, 2), False)
    while not search.done:
        search.step(5)
    assert search.path == grid.cell_path((0, 0), (0, 59))
    grid.fill((0, 30, 61, 1), 0)
    assert search.path is None
    assert search.step().status == "unreachable"


@pytest.mark.parametrize("heuristic", [None, "octile"])
def test_a_stepped_search_ends_though_the_map_changes_every_frame(heuristic):
    grid = maze()
    search = grid.start_search((0, 0), (0, 59), heuristic=heuristic)
    for frame in range(2000):
        grid.set_blocked((30, 0), frame % 2)
        if path := search.step(5):
            break
    assert all(map(grid.can_step, path, path[1:]))


def test_a_field_leads_to_its_goal_and_away_from_it():
    grid = pf.Grid.from_text(ROOMS, cell_size=10)
    field, point = grid.distance_field((9, 0)), np.array([2.0, 3.0])
    for _ in range(300):
        point += np.multiply(field.direction(point), 0.5)
        assert not grid.is_blocked(grid.cell_at(point))
    assert grid.cell_at(point) == (9, 0)
    assert (field.next_cell((9, 0)), field.next_cell((5, 0)), field.next_cell((8, 0))) == (None, None, (9, 0))
    assert field.direction((-5, 5)) == (0, 0)
    assert field.flee().path((7, 2))[-1][0] == 0
    assert not field.stale
    grid.set_blocked((5, 2))
    assert field.stale


def test_goals_can_have_costs_of_their_own():
    field = pf.Grid.empty(9, 1).distance_field({(0, 0): 6, (8, 0): 0})
    assert field.distances.tolist() == [[6, 7, 6, 5, 4, 3, 2, 1, 0]]


def test_range_includes_what_costs_exactly_the_limit():
    assert len(pf.Grid([[0.1] * 6]).reachable_cells((0, 0), 0.3)) == 4


def test_prepare_reports_progress_and_can_be_interrupted():
    grid, fractions = maze(), []
    before = grid.cell_path((0, 30 - 1), (0, 59), heuristic=None)
    with pytest.raises(ZeroDivisionError):
        grid.prepare(progress=lambda fraction: 1 / (fraction < 0.5))
    assert grid.cell_path(before[0], before[-1]).expanded == before.expanded
    grid.prepare(progress=fractions.append)
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)
    after = grid.cell_path(before[0], before[-1])
    assert (after.cost, after.expanded < before.expanded) == (pytest.approx(before.cost), True)
    grid.set_blocked((30, 30), False)
    assert grid.cell_path(before[0], before[-1]).cost < before.cost
    grid.set_blocked((30, 30))
    assert grid.cell_path(before[0], before[-1]).expanded == after.expanded


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_has_every_rule_and_its_own_handles(clone):
    grid = pf.Grid.from_text(ROOMS, cell_size=2, origin=(1, 1), diagonal="one_side")
    grid.set_cost((1, 1), 4)
    grid.set_blocked((1, 1))
    grid.set_opaque((5, 0), False)
    grid.set_passage((5, 2), enter="W")
    crate, stairs = grid.add_obstacle((1, 1, 2, 2)), grid.add_link((9, 0), (0, 3), two_way=False)
    twin, twin_crate, twin_stairs = clone((grid, crate, stairs))
    assert (str(twin), twin.diagonal, twin.is_opaque((5, 0)), twin.version) == (
        str(grid),
        "one_side",
        False,
        grid.version,
    )
    twin_crate.remove()
    twin_stairs.remove()
    twin.set_blocked((1, 1), False)
    assert (twin.costs[1, 1], twin.is_blocked((0, 0)), twin.connected((9, 0), (0, 3))) == (4, False, False)
    assert (grid.is_blocked((0, 0)), grid.connected((9, 0), (0, 3))) == (True, True)


@pytest.mark.parametrize("walls", [0.001, 0.01, 0.3])
def test_a_grid_takes_at_most_32_bytes_a_cell(walls):
    rng = np.random.default_rng(3)
    floor = rng.random((700, 700)) > walls
    tracemalloc.start()
    try:
        grid = pf.Grid(floor)
        for start, goal in rng.integers(700, size=(30, 2, 2)):
            grid.cell_path(start, goal)
        grid.cell_path(grid.nearest_free_cell((9, 9)), grid.nearest_free_cell((600, 600)), heuristic="octile")
        grid.cell_path(start, goal)
        assert tracemalloc.get_traced_memory()[0] <= 32 * floor.size
    finally:
        tracemalloc.stop()


@needs_data
@pytest.mark.parametrize("file", sorted(DATA.glob("movingai/*/*.map")), ids=lambda file: file.stem)
def test_every_scenario_has_its_published_length(file):
    grid = pf.load_level(file).grid()
    rows = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9))
    for chosen in (rows, rows[::10]):
        costs = [path.cost for path in grid.cell_paths(chosen[:, :2], chosen[:, 2:4])]
        np.testing.assert_allclose(costs, chosen[:, 4], atol=0.011)
        if chosen is rows and grid.width < 1000:
            grid.prepare()


def test_an_old_link_handle_leaves_a_newer_link_alone():
    grid = pf.Grid.empty(9, 1)
    old = grid.add_link((0, 0), (8, 0))
    grid.add_link((8, 0), (0, 0), cost=2, two_way=False)
    grid.remove_link((8, 0), (0, 0))
    assert not grid.links
    new = grid.add_link((0, 0), (8, 0))
    old.remove()
    assert grid.step_cost((0, 0), (8, 0)) == 1
    new.remove()
    assert not grid.links


def test_a_stepped_search_still_notices_edits_after_its_callback_made_one():
    grid = pf.Grid.empty(9, 2)
    search = grid.start_search((0, 0), (8, 0), can_step=lambda a, b: grid.set_cost((0, 1), 2) or True)
    search.step(2)
    grid.fill((6, 0, 1, 2), 0)
    assert not search.done
    assert search.step().status == "unreachable"


def test_fleeing_from_a_limited_field_never_leads_back():
    away = pf.Grid.empty(30, 1).distance_field((0, 0), max_cost=5).flee()
    assert [away.next_cell((x, 0)) for x in (1, 4, 6, 20)] == [(2, 0), (5, 0), None, None]


@pytest.mark.parametrize("start", [(1.1, 1.0001), (1.9, 1.001), (1, 1.5), (1.5, 1), (1, 1), (1.5, 1.5)])
def test_a_fields_direction_squeezes_between_walls_without_entering_one(start):
    grid = pf.Grid.from_text([".#", "#."], diagonal="always")
    field, point = grid.distance_field((0, 0)), np.array(start, float)
    for _ in range(200):
        point += np.multiply(field.direction(point), 0.013)
        assert not grid.is_blocked(grid.cell_at(point))
    assert grid.cell_at(point) == (0, 0)


def test_no_single_edit_of_a_map_of_unequal_costs_touches_all_of_it():
    grid = pf.Grid(np.random.default_rng(0).uniform(1, 2, (20, 20)))
    for i, cell in enumerate(np.ndindex(20, 20)):
        before = grid.version
        grid.set_cost(cell, 3 + i)
        assert grid.version == before + 1  # a pass over the whole map would count as well
