"""Walkers who reserve cells make way for each other."""

import copy
import os
import pickle
import random
import sys
from itertools import pairwise

import numpy as np
import pytest
from agents.scenes import heard, play
from real_data import DATA, needs_data
from scipy.spatial.distance import pdist

import pathfind as pf

SEEDS = int(os.environ.get("PATHFIND_SEEDS", "24"))
DOOR = "....#....\n.........\n....#...."
TUNNEL = "..########..\n............\n..########.."
DEAD_END = "..#####\n.......\n..#####"
MEETINGS = {
    "door": (DOOR, [((0, 1), (8, 1)), ((8, 1), (0, 1))]),
    "tunnel": (TUNNEL, [((0, 1), (11, 0)), ((0, 0), (11, 2)), ((11, 1), (0, 0)), ((11, 2), (0, 2))]),
    "dead end": (DEAD_END, [((0, 1), (6, 1)), ((6, 1), (0, 0))]),
    "two in a dead end": (DEAD_END, [((2, 1), (6, 1)), ((5, 1), (0, 0)), ((6, 1), (0, 2))]),
    "open ground": ("....\n....", [((1, 0), (2, 0)), ((2, 0), (1, 0))]),
    "niche": ("#.#####\n.......", [((0, 1), (6, 1)), ((6, 1), (0, 1))]),
}


def world_of(text, trips, speeds=(4,), diagonal="never", **options):
    world = pf.World(pf.Grid.from_text(text, diagonal=diagonal))
    for i, (start, goal) in enumerate(trips):
        walker = world.add_walker(start, speed=speeds[i % len(speeds)], reserve=True, **options)
        if goal is not None:
            walker.walk_to(goal)
    return world


def check_apart(world):
    walkers = world.walkers
    for cells in [each.cell for each in walkers], [each.next_cell for each in walkers if each.next_cell]:
        assert len(cells) == len(set(cells))
    if len(walkers) > 1:
        assert pdist([each.position for each in walkers]).min() > 0.7 * np.min(world.nav.cell_size)


def run(world, seconds=60, dt=0.05):
    """Play until all moves have ended, and return their results."""
    while world.time < seconds and any(each.state == "moving" for each in world.walkers):
        world.tick(dt)
        check_apart(world)
    return [each.move.reason or each.move.result for each in world.walkers if each.move]


@pytest.mark.parametrize("diagonal", ["never", "clear"])
@pytest.mark.parametrize("speeds", [(4,), (5, 1.3), (1.7, 6, 3)])
@pytest.mark.parametrize("name", MEETINGS)
def test_those_who_meet_all_arrive(name, speeds, diagonal):
    text, trips = MEETINGS[name]
    for order in trips, trips[::-1]:
        world = world_of(text, order, speeds, diagonal, yields=name in ("tunnel", "two in a dead end"))
        assert run(world) == ["arrived"] * len(trips)


@pytest.mark.parametrize("name", MEETINGS)
def test_turn_by_turn_each_moves_only_in_its_own_turn(name):
    text, trips = MEETINGS[name]
    for order in trips, trips[::-1]:
        world = world_of(text, order, speeds=(0,))
        for walker in world.walkers * 80:
            before = {each: each.cell for each in world.walkers}
            moved = walker.step()
            assert [each for each in before if each.cell != before[each]] == [walker] * moved
            assert np.abs(np.subtract(walker.cell, before[walker])).sum() == moved
            check_apart(world)
        assert [each.cell for each in world.walkers] == [goal for _, goal in order]


def test_one_who_is_never_given_a_turn_is_not_waited_for_for_ever():
    world = world_of(DOOR, [((3, 1), (8, 1)), ((4, 1), (0, 0))], speeds=(0,))
    for _ in range(30):
        world.walkers[0].step()
    assert (world.walkers[0].move.reason, world.walkers[1].cell) == ("occupied", (4, 1))


@pytest.mark.parametrize("speed", [0, 4])
def test_stairs_are_shared(speed):
    world = world_of("...#...\n...#...", [((0, 0), (6, 0)), ((6, 0), (0, 0)), ((0, 1), (6, 1))], (speed,))
    world.nav.add_link((2, 0), (4, 0))
    for walker in world.walkers * (0 if speed else 30):
        walker.step()
    assert run(world) == ["arrived"] * 3


def test_a_fast_one_trails_in_a_corridor_and_overtakes_in_the_open():
    world = world_of("." * 12, [((0, 0), (10, 0)), ((1, 0), (11, 0))], speeds=(9, 0.5))
    assert run(world) == ["arrived"] * 2 and world.time == pytest.approx(20, abs=0.06)
    world = world_of("." * 12 + "\n" + "." * 12, [((0, 0), (10, 0)), ((1, 0), (11, 0))], speeds=(9, 0.5))
    play(world, 2)
    assert world.walkers[0].state == "arrived"


def test_a_column_moves_in_step_and_stops_with_its_leader():
    world = world_of("." * 12, [((x, 0), (x + 8, 0)) for x in range(4)])
    world.tick(0.375)
    assert world.walker_positions.tolist() == [[x + 2, 0.5] for x in range(4)]
    world.walkers[3].speed = 0
    world.tick(3)
    assert world.walker_positions.tolist() == [[x + 2, 0.5] for x in range(4)]
    world.walkers[3].speed = 4
    world.tick(1.625)
    assert [each.state for each in world.walkers] == ["arrived"] * 4


def test_a_full_ring_turns():
    ring = [(0, 0), (1, 0), (1, 1), (0, 1)]
    world = world_of("..\n..", zip(ring, ring[1:] + ring[:1], strict=True))
    assert run(world) == ["arrived"] * 4 and world.time < 0.31


@pytest.mark.parametrize("speed", [0, 4])
def test_an_idle_one_in_a_door_steps_aside_only_if_it_yields(speed):
    for yields in False, True:
        world = world_of(DOOR, [((0, 1), (8, 1)), ((4, 1), None)], (speed,))
        hero, idler = world.walkers
        idler.yields, events = yields, heard(idler)
        for walker in world.walkers * (0 if speed else 30):
            walker.step()
        assert run(world) == ["arrived" if yields else "occupied"]
        play(world, 3)
        assert (idler.cell, idler.state, idler.move) == ((4, 1), "idle", None)
        assert {event.name for event in events} == ({"leave", "enter"} if yields else set())
        assert hero.cell == ((8, 1) if yields else (3, 1))


def test_it_goes_a_long_way_round_one_who_stays():
    text = "\n".join([".....", *[".###."] * 20, "....."])
    world = world_of(text, [((0, 0), (4, 0)), ((2, 0), None)])
    assert run(world) == ["arrived"] and (2, 21) in world.walkers[0].path


def test_a_goal_that_another_passes_through_is_waited_for():
    world = world_of("#.#\n...\n#.#", [((0, 1), (1, 1)), ((1, 0), (1, 2))], speeds=(4, 0.1))
    world.walkers[0].speed = 0
    world.tick(1)
    world.walkers[0].speed = 4
    assert run(world) == ["arrived"] * 2


@pytest.mark.parametrize("first", [0, 1])
def test_the_higher_priority_never_turns_back(first):
    world = world_of(TUNNEL, [((0, 1), (11, 1)), ((11, 1), (0, 1))])
    world.walkers[first].priority = 1
    while world.walkers[first].state == "moving":
        world.tick(0.25)
    assert world.time == 2.75 and run(world) == ["arrived"] * 2


def test_the_lowest_priority_does_not_starve():
    world = world_of(TUNNEL, [((x, y), None) for x in (0, 1, 10, 11) for y in (0, 2)], priority=5)
    for walker in world.walkers:
        walker.on("arrive", lambda event: event.agent.walk_to((11 - event.cell[0], event.cell[1])))
        walker.on("touch", lambda event: event.agent.walk_to((11 - event.cell[0], event.cell[1])))
        walker.walk_to(walker.cell)
    move = world.add_walker((0, 1), speed=4, reserve=True).walk_to((11, 1))
    play(world, 120, 0.25)
    assert move.result == "arrived"


def test_manners_need_reservations():
    world = pf.World(pf.Grid.empty(3, 3))
    for options in {"yields": True}, {"priority": 1}, {"reserve": True, "priority": "high"}:
        with pytest.raises(pf.PathfindError):
            world.add_walker((0, 0), speed=1, **options)
    assert world.walkers == () and world.walker_positions.shape == (0, 2)


@pytest.mark.parametrize("kind", [pf.Grid, pf.HexGrid])
def test_it_walks_out_of_a_wall_on_the_side_of_its_goal(kind):
    for wall, goal in ((4, 0, 1, 5), (0, 2)), ((4, 0, 1, 5), (8, 2)), ((3, 0, 4, 5), (0, 2)):
        world = pf.World(kind.empty(9, 5))
        walker = world.add_walker((4, 2), speed=4, reserve=True)
        world.nav.fill(wall, 0)
        walker.walk_to(goal)
        assert run(world) == ["arrived"]


def test_terrain_speed():
    world = pf.World(pf.Grid([[1, 4, 0.5]]), terrain_speed=True)
    walker = world.add_walker((0, 0), speed=2)
    walker.walk_to((2, 0))
    world.tick(1)
    assert walker.position == (1, 0.5)
    assert run(world) == ["arrived"] and world.time == pytest.approx(2.25)


def test_no_python_runs_for_steps_that_nobody_hears():
    def calls(count):
        world, made = world_of("\n".join(["." * 60] * 20), []), []
        for y in range(count):
            world.add_walker((0, y), speed=4, reserve=True).walk_to((59, y))
            world.add_walker((59, y), speed=4, reserve=True).walk_to((0, y))
        world.tick(1)
        sys.setprofile(lambda frame, event, argument: made.append(event))
        try:
            world.tick(10)
        finally:
            sys.setprofile(None)
        assert world.walkers[0].cell[0] > 35
        return made.count("call")

    assert calls(20) == calls(1)


def test_a_long_search_is_split_across_ticks_and_saved():
    costs = np.random.default_rng(0).uniform(1, 9, (80, 80))
    world = pf.World(pf.Grid(costs), node_budget=200)
    far, near = (world.add_walker(cell, speed=1) for cell in ((0, 0), (5, 5)))
    far.walk_to((79, 79))
    near.walk_to((6, 6))
    play(world, 0.2)
    assert (far.next_cell, bool(near.next_cell)) == (None, True)
    twin = pickle.loads(pickle.dumps(world))
    for each in world, twin:
        play(each, 5)
    assert twin.walkers[0].position == far.position != (0.5, 0.5)
    assert far.path.cost == pytest.approx(world.nav.cell_path((0, 0), (79, 79)).cost)


def test_a_joint_plan_can_be_followed():
    text, trips = MEETINGS["tunnel"]
    world = world_of(text, [(start, None) for start, _ in trips])
    paths = world.nav.plan_together(*zip(*trips, strict=True))
    for walker, path in zip(world.walkers, paths, strict=True):
        walker.follow(path)
    for time in range(1, max(map(len, paths))):
        world.tick(0.25)
        assert [each.cell for each in world.walkers] == [path[min(time, len(path) - 1)] for path in paths]


@pytest.mark.parametrize(
    ("text", "diagonal", "starts", "goals"),
    [
        (".#.#\n....\n#.##", "never", [(0, 1), (2, 0), (2, 1)], [(1, 1), (3, 1), (2, 1)]),
        ("..\n..", "never", [(0, 0), (1, 0), (1, 1), (0, 1)], [(1, 0), (1, 1), (0, 1), (0, 0)]),
        ("...\n...", "clear", [(0, 0), (0, 1), (2, 0), (2, 1)], [(2, 1), (2, 0), (0, 1), (0, 0)]),
    ],
)
@pytest.mark.parametrize("reserve", [False, True])
def test_a_joint_plan_is_played_in_turns(text, diagonal, starts, goals, reserve):
    grid = pf.Grid.from_text(text, diagonal=diagonal)
    play_in_turns(grid, grid.plan_together(starts, goals), random.Random(0), reserve=reserve)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_joint_plan_is_played_in_turns_in_any_order(seed):
    dice, floor = random.Random(seed), [(x, y) for x in range(4) for y in range(4)]
    rule = dice.choice(["never", "clear", None])
    grid = pf.HexGrid.empty(4, 4) if rule is None else pf.Grid.empty(4, 4, diagonal=rule)
    if seed % 3 == 0:
        grid.add_link((0, 0), (3, 3), cost=0.5, duration=seed % 2)
    count = dice.randint(6, 12)
    paths = grid.plan_together(dice.sample(floor, count), dice.sample(floor, count))
    play_in_turns(grid, paths, dice, speed=dice.choice([0, 0, 3]), yields=dice.random() < 0.5)


def play_in_turns(grid, paths, dice, speed=0, reserve=True, yields=False):
    world = pf.World(grid)
    for path in paths:
        world.add_walker(path[0], speed=speed, reserve=reserve, yields=yields).follow(path)
    for turn in range(1, max(map(len, paths))):
        for i in dice.sample(range(len(paths)), len(paths)):
            world.walkers[i].step()
            if reserve:
                check_apart(world)
            if dice.random() < 0.02:
                world = copy.deepcopy(world)
        assert [each.cell for each in world.walkers] == [path[min(turn, len(path) - 1)] for path in paths]
        assert [each.move.result for each in world.walkers] == [
            "arrived" if turn >= len(path) - 1 else None for path in paths
        ]


def test_nobody_on_a_route_moves_without_having_had_a_turn():
    ring = [(0, 0), (1, 0), (1, 1), (0, 1)]
    world = world_of("..\n..", [(cell, None) for cell in ring], speeds=(0,))
    for walker, cell in zip(world.walkers, ring[1:] + ring[:1], strict=True):
        walker.follow([cell])
    assert [walker.step() for walker in world.walkers[:3] * 2] == [False] * 6
    assert [walker.cell for walker in world.walkers] == ring
    assert world.walkers[3].step() and [walker.cell for walker in world.walkers] == ring[1:] + ring[:1]


@pytest.mark.parametrize(
    ("name", "goal", "result"), [("arrive", 2, "arrived"), ("touch", 3, "touched"), ("blocked", 4, "blocked")]
)
def test_the_handler_of_a_last_event_finds_the_move_done_and_saves_it_so(name, goal, result):
    world, copies = world_of("...#.", [((0, 0), (goal, 0))]), []
    world.walkers[0].on(name, lambda event: copies.append(copy.deepcopy(world)))
    world.tick(1)
    assert [each.walkers[0].move.result for each in (world, *copies)] == [result] * 2


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_fast_one_does_not_dither_between_two_ways_that_slow_ones_stand_in(seed):
    text = ".####\n....#\n#.#.#\n#....\n####."
    world = world_of(
        text, [((1, 1), (3, 3)), ((1, 2), None), ((3, 1), None)], (5, 3.7 - seed % 30 / 10, 3), yields=True
    )
    assert run(world, 10) == ["arrived"]


def test_a_chain_of_pursuers_is_saved():
    world = world_of("." * 600, [((2 * x, 0), None) for x in range(260)])
    for walker, target in pairwise(world.walkers):
        walker.walk_to(target)
    world.tick(0.1)
    twin = pickle.loads(pickle.dumps(world))
    assert run(twin, dt=0.5) == run(world, dt=0.5) == ["touched"] * 259


def test_another_release_carries_on_from_a_save(monkeypatch):
    world = world_of(DOOR, [((1, 1), (8, 1)), ((0, 1), (7, 0)), ((4, 1), None)], yields=True)
    world.tick(0.9)
    saved = pickle.dumps(world)
    monkeypatch.setattr("pathfind.core.saves.fields.VERSION", "99")
    twin = pickle.loads(saved)
    assert twin.walker_positions == pytest.approx(world.walker_positions) and twin.walkers[2].cell != (4, 1)
    assert run(twin) == ["arrived"] * 2
    play(twin, 3)
    assert twin.walkers[2].cell == (4, 1)


def check_step(event):
    walker = event.agent
    if walker.next_cell is not None and not walker.grid.is_blocked(event.cell):
        assert walker.grid.can_step(event.cell, walker.next_cell)


def random_world(seed):
    dice, rng = random.Random(seed), np.random.default_rng(seed)
    costs = rng.choice([0, 1, 3], (12, 12), p=[0.2, 0.7, 0.1] if seed % 2 else [0.2, 0.8, 0])
    rule = dice.choice(["never", "never", "clear", "always", None])
    grid = pf.HexGrid(costs) if rule is None else pf.Grid(costs, diagonal=rule)
    floor = [(x, y) for y, x in np.argwhere(costs).tolist()]
    for _ in range(dice.choice([0, 0, 3])):
        grid.add_link(*dice.sample(floor, 2), two_way=dice.random() < 0.7)
        if rule is not None:
            grid.set_passage(dice.choice(floor), leave=dice.choice("NESW"))
    world = pf.World(grid, seed=seed, node_budget=dice.choice([100, 10_000]), terrain_speed=seed % 4 == 1)
    for cell in dice.sample(floor, dice.choice([5, 20, 40])):
        walker = world.add_walker(
            cell, speed=dice.choice([2, 4, 4, 7]), reserve=True, yields=dice.random() < 0.8
        )
        walker.on("leave", check_step)
        walker.walk_to(dice.choice(floor))
    return world, floor


def meddle(world, floor, dice):
    walker, other = dice.sample(world.walkers, 2)
    cell = dice.choice(floor)

    def replace():
        if all(cell not in (each.cell, each.next_cell) for each in world.walkers):
            try:
                world.add_walker(cell, speed=3, reserve=True, priority=1).walk_to(walker.cell)
            except pf.InvalidValueError:  # someone is about to step there
                return
            world.remove(walker)

    dice.choice(
        [
            lambda: walker.walk_to(cell),
            lambda: walker.walk_to(other),
            lambda: walker.follow(world.nav.cell_path(walker.cell, cell) or [walker.cell]),
            lambda: walker.walk(dice.choice("NESW"), pf.Face("N")),
            lambda: setattr(walker, "speed", dice.choice([0, 1, 4, 9])),
            lambda: setattr(walker, "yields", not walker.yields),
            lambda: world.nav.set_blocked(cell, dice.random() < 0.4),
            lambda: walker.step(dice.choice([None, None, "E"])),
            walker.stop,
            replace,
        ]
    )()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_happens_nobody_overlaps_a_copy_plays_alike_and_every_move_ends(seed):
    world, floor = random_world(seed)
    worlds = [world]
    for tick in range(150):
        if tick % 30 == 10:
            worlds[1:] = [copy.deepcopy(world)]
        for each in worlds:
            meddle(each, floor, random.Random(1000 * seed + tick))
            each.tick(0.07)
        check_apart(world)
        assert world.walker_positions.tobytes() == worlds[-1].walker_positions.tobytes()
    for walker in world.walkers:
        walker.speed = walker.speed or 4
    assert None not in run(world, 400, 0.11)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_all_arrive_among_scattered_walls(seed):
    rng = np.random.default_rng(seed)
    costs = rng.random((14, 14)) > 0.15
    grid = [pf.Grid(costs, diagonal="never"), pf.Grid(costs), pf.HexGrid(costs)][seed % 3]
    floor = max((list(grid.reachable_cells((x, 7), 1000)) for x in range(14)), key=len)
    world, dice = pf.World(grid, seed=seed), random.Random(seed)
    for start, goal in zip(dice.sample(floor, 45), dice.sample(floor, 45), strict=True):
        speed = dice.uniform(2, 6) if seed % 2 else 4
        world.add_walker(start, speed=speed, reserve=True, yields=True).walk_to(goal)
    assert run(world, 300, 0.11) == ["arrived"] * 45


@needs_data
def test_all_400_of_the_benchmark_arrive():
    rows = (DATA / "mapf" / "random-32-32-20.map").read_text().split()[7:]
    lines = (DATA / "mapf" / "random-32-32-20.scen").read_text().splitlines()[1:401]
    trips = np.array([line.split()[4:8] for line in lines], int).reshape(-1, 2, 2).tolist()
    world = world_of("\n".join(rows).replace("@", "#").replace("T", "#"), trips, yields=True)
    assert run(world, 120, 0.25) == ["arrived"] * 400
