import pickle

import numpy as np
import pytest

import pathfind as pf


def run(world, until, seconds=40):
    return any(world.tick(0.05) or until() for _ in range(round(seconds / 0.05)))


def house():
    atlas = pf.Atlas(
        {"yard": pf.Grid.from_text("....#....\n....#....\n....#...."), "cellar": pf.Grid.empty(9, 3)}
    )
    atlas.add_map("pond", pf.NavMesh(pf.Grid.empty(2, 2)))
    for x in (0.5, 8.5):
        atlas.add_link(("yard", (x, 2.5)), ("cellar", (x, 0.5)), kind="stairs")
        atlas.add_link(("yard", (x, 0.5)), ("pond", (1, 1)), cost=0)
    return atlas


@pytest.mark.parametrize("reserve", [False, True])
@pytest.mark.parametrize("by_turns", [False, True])
def test_a_walker_leaves_a_map_and_comes_back(reserve, by_turns):
    world, seen = pf.World(house(), node_budget=None), []
    walker = world.add_walker(("yard", (2, 0)), speed=0 if by_turns else 8, reserve=reserve)
    walker.on("link", lambda event: seen.append((event.kind, walker.map, event.cell)))
    move = walker.walk_to((6, 0))
    assert walker.walk_to(("yard", (6, 0))) is move
    assert (
        run(world, lambda: (by_turns and walker.step() and False) or move.done) and move.result == "arrived"
    )
    assert seen == [("stairs", "cellar", (0, 0)), ("stairs", "yard", (8, 2))] and walker.cell == (6, 0)


@pytest.mark.parametrize("seed", range(8))
def test_steps_over_borders_are_those_of_one_big_grid(seed):
    costs = np.random.default_rng(seed).random((12, 12)) > 0.2
    costs[0, :] = costs[:, -1] = True
    atlas, big = pf.Atlas(), pf.Grid(costs)
    for y, x in np.ndindex(3, 3):
        atlas.add_map((x, y), pf.Grid(costs[4 * y : 4 * y + 4, 4 * x : 4 * x + 4]), at=(4 * x, 4 * y))
    world, cells = pf.World(atlas), [(0, 0)]
    walker = world.add_walker(((0, 0), (0, 0)), speed=5)
    walker.on("enter", lambda event: cells.append(tuple(np.multiply(walker.map, 4) + event.cell)))
    move = walker.walk_to(((2, 2), (3, 3)))
    assert run(world, lambda: move.done) and cells[-1] == (11, 11)
    assert sum(map(big.step_cost, cells, cells[1:])) == pytest.approx(big.cell_path((0, 0), (11, 11)).cost)


def four_levels(costs, **options):
    atlas = pf.Atlas()
    for y, x in np.ndindex(2, 2):
        level = pf.Grid(costs[4 * y : 4 * y + 4, 4 * x : 4 * x + 4], cell_size=16, **options)
        atlas.add_map((x, y), level, at=(64 * x, 64 * y))
    return atlas


@pytest.mark.parametrize("reserve", [False, True])
@pytest.mark.parametrize(
    ("start", "goal"), [((0, 1), (7, 1)), ((6, 7), (6, 0)), ((0, 0), (7, 7)), ((5, 2), (3, 4))]
)
def test_it_glides_over_a_border_as_within_one_map(start, goal, reserve):
    costs = np.ones((8, 8))
    costs[:, 4] = 1.25
    world, plain = (
        pf.World(nav, terrain_speed=True) for nav in (four_levels(costs), pf.Grid(costs, cell_size=16))
    )
    ends = [((x // 4, y // 4), (x % 4, y % 4)) for x, y in (start, goal)]
    world.add_walker(ends[0], speed=3, reserve=reserve).walk_to(ends[1])
    plain.add_walker(start, speed=3, reserve=reserve).walk_to(goal)
    for tick in range(100):
        world = pickle.loads(pickle.dumps(world)) if tick % 3 else world
        for each in world, plain:
            each.walkers[0].speed = 2 + tick % 4
            each.tick(0.047)
        walker, twin = world.walkers[0], plain.walkers[0]
        assert np.add(walker.position, world.nav.position(walker.map)) == pytest.approx(twin.position)
        assert (walker.state, walker.facing) == (twin.state, twin.facing)
    assert walker.state == "arrived"


def test_one_who_steps_over_a_border_is_still_chased():
    world, blocked = pf.World(four_levels(np.ones((8, 8)))), []
    hare = world.add_walker(((0, 0), (2, 1)), speed=0.5)
    hounds = [world.add_agent((name, (40, 40)), speed=6) for name in ((0, 0), (1, 0), (1, 1))]
    hare.walk_to(((1, 0), (1, 1)))
    for hound in hounds:
        hound.on("blocked", blocked.append)
        hound.chase(hare)
    assert run(world, lambda: [hound.can_see(hare) for hound in hounds] and hare.state == "arrived")
    assert run(world, lambda: all(hound.state == "arrived" for hound in hounds)) and not blocked
    assert world.within(hare, 16)


def test_many_pass_each_other_and_a_save_plays_on():
    world = pf.World(house())
    places = [("yard", (x, 1)) for x in (1, 2, 3, 5, 6, 7)]
    walkers = [world.add_walker(place, speed=6, reserve=True, yields=True) for place in places]
    moves = [walker.walk_to(place) for walker, place in zip(walkers, places[::-1], strict=True)]
    run(world, lambda: False, 1)
    copy = pickle.loads(pickle.dumps(world))

    def done():
        copy.tick(0.05)
        held = [(each.map, each.cell) for each in walkers]
        assert len(set(held)) == 6 and held == [(each.map, each.cell) for each in copy.walkers]
        return all(move.done for move in moves)

    assert run(world, done) and {move.result for move in moves} == {"arrived"}


def test_pursuit_over_maps():
    world = pf.World(house())
    hare, hound = (world.add_walker(("yard", (x, 2)), speed=v) for x, v in ((1, 6), (3, 2)))
    bird = world.add_agent(("cellar", (4, 1)), speed=5)
    hare.walk_to((5, 0)), bird.chase(hare)
    move = hound.walk_to(hare)
    assert (
        run(world, lambda: move.done)
        and move.result == "touched"
        and hound.grid.can_step(hound.cell, hare.cell)
    )
    assert bird.place == ("yard", hare.position)


def test_no_way_and_misuse():
    atlas = house()
    world = pf.World(atlas)
    walker = world.add_walker(("yard", (2, 0)), speed=8)
    move = walker.walk_to(("cellar", (4, 1)))
    atlas.remove_map("cellar")
    assert run(world, lambda: move.done) and (move.result, move.reason) == ("blocked", "unreachable")
    for target in (("pond", (0, 0)), ("cellar", (0, 0)), ("yard", (9, 9))):
        with pytest.raises(pf.PathfindError):
            walker.walk_to(target)


def test_perception_keeps_to_one_map():
    world = pf.World(house())
    guard, far = (world.add_agent(("yard", (x, 0.5)), speed=1) for x in (3.5, 1.5))
    thief = world.add_agent(("cellar", (3.5, 0.5)), speed=9)
    rat = world.add_walker(("cellar", (1, 0)), speed=9)
    assert world.within(guard, 9) == [far] and world.within(("cellar", (0, 0)), 9) == [rat, thief]
    assert guard.can_see(far) and not guard.can_see(thief) and not guard.can_see(("cellar", (3.5, 0.5)))
    guard.chase(pf.Nearest()), rat.walk_to(("yard", (0, 0))), far.navigate_to(("yard", (8.5, 0.5)))
    assert guard.target is far and run(world, lambda: far.map == "pond" or far.map == "cellar")
    assert run(world, lambda: guard.target is rat, 1) and world.within(guard, 4) == [rat]
    thief.place = "yard", (2, 2)
    assert world.nearest(("yard", (2, 2))) is thief
