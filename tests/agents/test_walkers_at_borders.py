"""Walkers on grids that touch make way as on one grid, also while maps come and go."""

import pickle
import random
from itertools import combinations
from math import dist

import numpy as np
import pytest

import pathfind as pf

SIDE = 5


def levels(costs, **options):
    """Each map is named by its offset."""
    atlas = pf.Atlas()
    for y in range(0, costs.shape[0], SIDE):
        for x in range(0, costs.shape[1], SIDE):
            atlas.add_map((x, y), pf.Grid(costs[y : y + SIDE, x : x + SIDE], **options), at=(x, y))
    return atlas


def place(cell):
    return (cell[0] // SIDE * SIDE, cell[1] // SIDE * SIDE), (cell[0] % SIDE, cell[1] % SIDE)


def whole(walker, point):
    return point and (walker.map[0] + point[0], walker.map[1] + point[1])


def clutter(seed):
    costs = np.random.default_rng(seed).random((15, 15)) > 0.2
    return costs, [(x, y) for y, x in np.argwhere(costs).tolist()]


def nearest_pair(walkers):
    return min(dist(a, b) for a, b in combinations([whole(each, each.position) for each in walkers], 2))


@pytest.mark.parametrize("by_turns", [False, True])
@pytest.mark.parametrize("diagonal", ["never", "clear", "always"])
def test_a_crowd_moves_as_on_one_big_grid(diagonal, by_turns):
    (costs, cells), rng = clutter(1), random.Random(1)
    atlas, big = levels(costs, diagonal=diagonal), pf.Grid(costs, diagonal=diagonal)
    world, plain = pf.World(atlas, seed=1), pf.World(big, seed=1)
    for cell in rng.sample(cells, 25):
        options = {"speed": 0 if by_turns else rng.choice([2, 3, 5]), "reserve": True, "yields": True}
        world.add_walker(place(cell), **options), plain.add_walker(cell, **options)
    pairs, arrivals = list(zip(world.walkers, plain.walkers, strict=True)), 0
    for tick in range(300):
        if tick % 20 == 0:
            name, own = place(cell := rng.choice(cells))
            atlas[name].set_blocked(own), big.set_blocked(cell)
        for walker, twin in pairs:
            if twin.state != "moving":
                arrivals += twin.state == "arrived"
                walker.walk_to(place(goal := rng.choice(cells))), twin.walk_to(goal)
            assert not by_turns or walker.step() == twin.step()
        world.tick(0.1), plain.tick(0.1)
        for walker, twin in pairs:
            assert (whole(walker, walker.cell), whole(walker, walker.next_cell)) == (
                twin.cell,
                twin.next_cell,
            )
            assert walker.state == twin.state and walker.grid is atlas[walker.map]
            assert dist(whole(walker, walker.position), twin.position) < 1e-9
        assert nearest_pair(world.walkers) > 0.7
    assert arrivals > 50


def test_keys_take_a_walker_over_a_border():
    world, heard = pf.World(levels(np.ones((5, 10)))), []
    hero = world.add_walker(((0, 0), (4, 2)), speed=1)
    for name in ("leave", "link", "enter"):
        hero.on(name, lambda event: heard.append((event.name, event.cell, event.link, hero.map)))
    hero.walk("E")
    world.tick(0.75)
    assert (hero.map, hero.cell, hero.next_cell, hero.position) == ((0, 0), (4, 2), (5, 2), (5.25, 2.5))
    world.tick(0.25)
    assert heard == [
        ("leave", (4, 2), None, (0, 0)),
        ("link", (0, 2), ((4, 2), (0, 2)), (5, 0)),
        ("enter", (0, 2), None, (5, 0)),
    ]
    assert world.within(((5, 0), (0, 2)), 1) == [hero] and hero.step("W") and hero.map == (0, 0)


def test_cells_in_and_out_are_those_of_its_own_grid():
    world = pf.World(levels(np.ones((10, 15))))
    hero, routes = world.add_walker(((5, 5), (2, 2)), speed=1), []
    hero.follow([(3, 2), (3, 3)]).push(pf.Teleport((1, 1)))
    assert hero.target == (3, 3) and hero.path == [(3, 2), (3, 3)]
    world.tick(3)
    hero.teleport_to((3, 1), policy=lambda _, path: routes.append(path) or True)
    world.tick(0.1)
    assert routes == [[(1, 1), (2, 1), (3, 1)]] and hero.cell == (3, 1)
    hero.walk_to(((10, 5), (2, 1)))
    world.tick(0.1)
    assert hero.path == [(3, 1), (4, 1)] and hero.path.cost == 1
    world.tick(2)
    world.remove(hero)
    assert (hero.cell, hero.position, hero.path) == ((0, 1), (0.5, 1.5), [(0, 1), (1, 1), (2, 1)])


def test_maps_that_come_and_go_elsewhere_disturb_nobody():
    atlas, spare = levels(np.ones((5, 15))), pf.Grid.empty(5, 5)
    world = pf.World(atlas)
    walkers = [world.add_walker(((0, 0), (0, y)), speed=2, reserve=True) for y in range(3)]
    walkers[0].walk_to(((10, 0), (4, 0))), walkers[1].walk(*"E" * 14)
    walkers[2].follow([(x, 2) for x in range(5)]).push(*"E" * 10)
    for tick in range(1, 71):
        atlas.add_map("spare", spare, at=(-5, -5)) if tick % 2 else atlas.remove_map("spare")
        world.tick(0.1)
        for y, walker in enumerate(walkers):
            assert whole(walker, walker.position) == pytest.approx((0.5 + tick / 5, y + 0.5))
    assert {walker.move.result for walker in walkers} == {"arrived"}


def test_a_step_onto_a_map_that_goes_is_taken_back():
    atlas = levels(np.ones((1, 10)))
    world, east = pf.World(atlas), atlas[5, 0]
    walkers = [world.add_walker(((0, 0), (x, 0)), speed=1, reserve=True) for x in (4, 3)]
    moves = [walker.walk_to(((5, 0), walker.cell)) for walker in walkers]
    world.tick(0.5)
    atlas.remove_map((5, 0))
    for x in 4.9, 4.8, 4.7, 4.6, 4.5, 4.5:
        world, moves = pickle.loads(pickle.dumps((world, moves)))
        world.tick(0.1)
        atlas, walkers = world.nav, world.walkers
        assert [each.position[0] for each in walkers] == pytest.approx([x, x - 1])
    assert [(move.reason, walker.cell) for move, walker in zip(moves, walkers, strict=True)] == [
        ("unreachable", (4, 0)),
        ("unreachable", (3, 0)),
    ]
    atlas.add_map((5, 0), east, at=(5, 0))
    move = walkers[0].walk_to(((5, 0), (4, 0)))
    world.tick(6)
    assert move.result == "arrived"


class Streaming:
    """Maps come and go, also from handlers, under a crowd that takes all kinds of orders."""

    def __init__(self, seed):
        (costs, self.cells), self.rng = clutter(seed), random.Random(seed)
        self.atlas = levels(costs)
        self.world, self.grids = pf.World(self.atlas), dict(self.atlas.maps)
        for cell in self.rng.sample(self.cells, 20):
            speed = self.rng.choice([2, 3, 6])
            self.world.add_walker(place(cell), speed=speed, reserve=True, yields=True).on("link", self.stream)

    def stream(self, _=None):
        gone = [name for name in self.grids if name not in self.atlas]
        if len(gone) > self.rng.randrange(2):
            self.atlas.add_map(gone[0], self.grids[gone[0]], at=gone[0])
        else:
            self.atlas.remove_map(self.rng.choice(list(self.atlas)))

    def tick(self):
        rng, walkers = self.rng, self.world.walkers
        if rng.random() < 0.05:
            self.stream()
        for walker in walkers:
            other, goal = rng.choice(walkers), place(rng.choice(self.cells))
            if walker.state != "moving" and other is not walker and goal[0] in self.atlas:
                target = rng.choice([goal, goal, other, None])
                walker.walk_to(target) if target else walker.walk(*rng.choices("NESW", k=3))
        self.world.tick(0.1)
        return [(each.map, each.position, each.state) for each in walkers]


@pytest.mark.parametrize("seed", range(4))
def test_streaming_under_a_crowd(seed):
    game = Streaming(seed)
    for tick in range(150):
        if tick % 30 == 0:
            copy = pickle.loads(pickle.dumps(game))
        assert game.tick() == copy.tick()
        # One who takes a step back is still partly in a cell that it no longer has.
        assert nearest_pair([each for each in game.world.walkers if each.next_cell != each.cell]) > 0.7
        assert len({each.place for each in game.world.walkers}) == 20
    for walker in game.world.walkers:
        walker.off("link", game.stream)
    game.world.tick(0.1)
    assert any(
        game.world.tick(0.1) or "moving" not in {each.state for each in game.world.walkers}
        for _ in range(900)
    )


def stairwell(**options):
    atlas = pf.Atlas({name: pf.Grid.from_text("...###\n......\n...###", diagonal="never") for name in "ab"})
    atlas.add_link(("a", (5.5, 1.5)), ("b", (5.5, 1.5)), **options)
    return pf.World(atlas)


@pytest.mark.parametrize("speed", [0, 4])
@pytest.mark.parametrize("asleep", [False, True])
def test_stairs_at_the_end_of_a_corridor_are_shared(asleep, speed):
    world, moves = stairwell(), []
    for name, other in "ab", "ba":
        for x in (5, 4, 3):
            walker = world.add_walker((name, (x, 1)), speed=speed, reserve=True, yields=True)
            if x == 3 or not asleep:
                moves.append(walker.walk_to((other, (0, x - 3))))
    for _ in range(200):
        world.tick(0.25) if speed else [walker.step() for walker in world.walkers]
        assert len({(each.map, each.cell) for each in world.walkers}) == 6
    assert {move.result for move in moves} == {"arrived"}


def test_a_link_between_maps_takes_its_duration():
    world = stairwell(duration=2)
    move = world.add_walker(("a", (4, 1)), speed=1).walk_to(("b", (4, 1)))
    world.tick(0)
    while not move.done:
        world.tick(0.05)
    assert world.time == pytest.approx(4, abs=0.11)
