"""Neighbour queries against brute force, and targets that pick the nearest."""

import copy
import gc
import pickle
import random
import weakref
from math import dist, inf

import pytest

import pathfind as pf


def run(world, seconds):
    for _ in range(round(seconds * 60)):
        world.tick(1 / 60)


def brute_force(world, point, distance, group=None):
    at = getattr(point, "position", point)
    members = [each for each in world.agents + world.walkers if each is not point]
    members = [each for each in members if group is None or getattr(each, "group", None) == group]
    return sorted(
        (each for each in members if dist(each.position, at) <= distance),
        key=lambda each: (each.position[0] - at[0]) ** 2 + (each.position[1] - at[1]) ** 2,
    )


@pytest.mark.parametrize("seed", range(6))
def test_queries_see_everybody_where_they_are_now(seed):
    rng, world = random.Random(seed), pf.World(pf.Grid.empty(30, 30))

    def cell():
        return rng.randrange(30), rng.randrange(30)

    def place():
        return rng.choice(
            [cell(), cell(), (7, 7), (rng.uniform(0, 30), rng.uniform(0, 30)), (rng.uniform(-1e9, 1e9), 0)]
        )

    def check(event=None):
        point = rng.choice([place(), rng.choice(world.agents + world.walkers)])
        distance, group = rng.choice([0, 1, 5, 12, inf]), rng.choice([None, None, "a", "b", "rare", "nobody"])
        expected = brute_force(world, point, distance, group)
        assert world.within(point, distance, group) == expected
        assert world.nearest(point, group, distance) is (expected[0] if expected else None)

    def add():
        world.add_agent(place(), speed=9, group=rng.choice([None, "a", "b"])).navigate_to(cell())

    def add_walker():
        walker = world.add_walker(cell(), speed=9)
        walker.on("enter", check)
        walker.walk_to(cell())

    for _ in range(30 * seed + 30):
        add()
    for _ in range(8):
        add_walker()
    edits = [
        add,
        add_walker,
        lambda: world.tick(0.07),
        lambda: world.remove(rng.choice(world.agents + world.walkers[3:])),
        lambda: setattr(rng.choice(world.agents), "position", place()),
        lambda: setattr(rng.choice(world.agents), "group", rng.choice([None, "a", "rare"])),
        lambda: setattr(rng.choice(world.agents), "radius", rng.random()),
        lambda: rng.choice(world.walkers).step(rng.choice("NESW")),
        lambda: rng.choice(world.walkers).teleport_to(cell()),
    ]
    for _ in range(150):
        rng.choice(edits)()
        for _ in range(rng.choice([1, 3])):
            check()
        for _ in range(20):  # enough to have the trees sorted again and again
            world.within(cell(), 9, rng.choice([None, "a"]))


def test_a_restored_world_answers_alike_and_the_removed_are_let_go():
    world = pf.World(pf.Grid.empty(5, 5))
    world.add_walker((1, 1), speed=1).name = "walker"
    for name in "ab":
        world.add_agent((1.5, 1.5), speed=1).name = name
    for each in (world, pickle.loads(pickle.dumps(world))):
        assert [member.name for member in each.within((0, 0), 9)] == ["a", "b", "walker"]
    gone = weakref.ref(world.agents[0])
    world.remove(gone())
    world.tick(0.1)
    gc.collect()
    assert gone() is None


def test_two_armies_fight_with_one_order_each():
    grid = pf.Grid.empty(40, 20)
    grid.fill((19, 4, 2, 12), 0)
    world = pf.World(grid)

    def strike(event):
        if event.agent.group != "red" or event.target.world:
            world.remove(event.target)

    for team, enemy, x in (("red", "blue", 3), ("blue", "red", 37)):
        for y in range(2, 18):
            soldier = world.add_agent((x, y), speed=4, radius=0.3, avoid=True, group=team)
            soldier.chase(pf.Nearest(enemy), stop_distance=1, on_arrive=strike)
    run(world, 40)
    assert len({each.group for each in world.agents}) == 1
    assert all(
        each.state == "blocked" and each.target is None and not each.order.done for each in world.agents
    )


def test_it_keeps_its_choice_until_another_is_clearly_nearer():
    world = pf.World()
    hunter = world.add_agent((0, 0), speed=0)
    left, right = (world.add_agent((x, 0), speed=1, group="prey") for x in (-10, 10.5))
    order = hunter.chase(pf.Nearest("prey"))
    for tick in range(120):
        right.position = 10 + (tick % 3 - 1) * 0.9, 0
        assert hunter.chase(pf.Nearest("prey")) is order
        world.tick(1 / 60)
        assert hunter.target is left
    right.position = 5, 0
    run(world, 0.4)
    assert hunter.target is right
    right.group = "friend"
    run(world, 0.4)
    assert hunter.target is left
    assert hunter.chase(left) is not order


def test_a_way_round_a_wall_does_not_swap_targets_for_ever():
    grid = pf.Grid.empty(41, 5)
    grid.fill((0, 2, 30, 1), 0)
    grid.fill((30, 2, 1, 1), 0)
    grid.fill((25, 1, 1, 2), 0)
    grid.fill((25, 1, 16, 1), 0)
    grid.set_blocked((0, 2), False)
    grid.set_blocked((40, 1), False)
    grid.fill((15, 3, 1, 2), 0)
    world = pf.World(grid)
    for place in ((14.5, 3.5), (16.5, 3.5)):
        world.add_agent(place, speed=0, group="prey")
    order = world.add_agent((15.4, 1.5), speed=10).navigate_to(pf.Nearest("prey"))
    run(world, 10)
    assert order.result == "arrived"


def test_with_nobody_a_chase_waits_and_a_trip_ends():
    world, reasons = pf.World(), []
    chaser, walker = (world.add_agent((0, 0), speed=9) for _ in range(2))
    chaser.chase(pf.Nearest("prey", max_distance=20), on_blocked=lambda event: reasons.append(event.reason))
    trip = walker.navigate_to(pf.Nearest("prey"))
    prey = world.add_agent((30, 0), speed=1, group="prey")
    run(world, 1)
    assert (trip.result, trip.reason, reasons, chaser.position) == (
        "blocked",
        "no_target",
        ["no_target"],
        (0, 0),
    )
    assert walker.can_reach(pf.Nearest("prey")) and not walker.can_see(pf.Nearest("ghost"))
    prey.position = 9, 0
    walker.repath()
    run(world, 2)
    assert chaser.position == walker.position == (9, 0)
    prey.position = 50, 0
    run(world, 1)
    assert (chaser.target, reasons) == (None, ["no_target"] * 2)


def test_fleeing_from_whoever_is_nearest():
    world = pf.World()
    deer = world.add_agent((0, 0), speed=9)
    deer.flee(pf.Nearest("wolf"), distance=6)
    run(world, 1)
    assert (deer.state, deer.position) == ("arrived", (0, 0))
    wolves = [world.add_agent(place, speed=0, group="wolf") for place in ((1, 0), (-7, 2))]
    run(world, 6)
    assert deer.state == "arrived" and min(dist(deer.position, each.position) for each in wolves) >= 6


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_saved_fight_goes_on_bit_for_bit(clone):
    world, rng = pf.World(pf.Grid.empty(30, 30)), random.Random(1)
    for index in range(24):
        agent = world.add_agent(
            (rng.uniform(1, 29), rng.uniform(1, 29)), speed=rng.uniform(1, 5), group=index % 3
        )
        wanted = pf.Nearest((index + 1) % 4, 15)
        agent.flee(wanted, distance=7) if index % 2 else agent.chase(wanted, stop_distance=1)
    run(world, 1)
    other = clone(world)
    for each in (world, other):
        each.remove(each.agents[1])
        run(each, 3)
    assert (world.positions == other.positions).all()


@pytest.mark.parametrize("nav", [lambda grid: grid, pf.NavMesh])
def test_a_wanderer_strolls_along_a_corridor_that_is_a_sliver_of_its_range(nav):
    world = pf.World(nav(pf.Grid.empty(200, 1)))
    agent, places = world.add_agent((100, 0.5), speed=200, radius=0.45), []
    agent.wander(distance=90, pause=0.05)
    for _ in range(600):
        world.tick(1 / 60)
        places.append(agent.position[0])
    assert 10 <= min(places) < 50 and 150 < max(places) <= 190


def test_an_order_for_the_nearest_goes_on_in_another_release(monkeypatch):
    world = pf.World()
    hunter, idler = (world.add_agent((0, 0), speed=9) for _ in range(2))
    world.add_agent((9, 0), speed=0, group="prey")
    hunter.chase(pf.Nearest("prey"))
    idler.chase(pf.Nearest("ghost"))
    run(world, 0.2)
    rebuild, arguments, state = world.__reduce__()[:3]
    monkeypatch.setattr(pf.World, "__reduce__", lambda self: (rebuild, arguments, state | {"working": None}))
    other = pickle.loads(pickle.dumps(world))
    other.add_agent((0, 9), speed=0, group="ghost")
    run(other, 2)
    assert [each.position for each in other.agents[:2]] == [(9, 0), (0, 9)]
