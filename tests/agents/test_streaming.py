"""A window of levels that slides over an endless world: its work, its memory, and its answers."""

import gc
import pickle
import random
from itertools import product
from math import dist

import numpy as np
import pytest

import pathfind as pf
from pathfind.graph.atlas import mosaic

SIDE, DT = 16, 1 / 30
HEADINGS = [(1, 0), (0, -1), (-1, 1), (1, 1)]


def level(name, features=False):
    rng = np.random.default_rng([each % 1000 for each in name])
    costs = np.ones((SIDE, SIDE))
    for x, y, width, height in np.hstack([rng.integers(1, 11, (3, 2)), rng.integers(1, 5, (3, 2))]):
        costs[y : y + height, x : x + width] = rng.choice([0, 0, 0.5, 3]) if features else 0
    costs[rng.random(costs.shape) < 0.03 * features] = 0
    grid = pf.Grid(costs * (2 if features and name[0] > 4 else 1))
    if features:
        grid.set_passage((0, 5), enter="NS")
        grid.add_link((0, 0), (15, 15), cost=int(rng.integers(5, 40)))
    return grid


class Window:
    def __init__(self, count, features=False):
        self.atlas, self.count, self.features, self.corner = pf.Atlas(), count, features, (0, 0)
        self.slide(0, 0)

    def slide(self, dx, dy):
        x, y = self.corner = self.corner[0] + dx, self.corner[1] + dy
        wanted = list(product(range(x, x + self.count), range(y, y + self.count)))
        for name in [name for name in self.atlas if name not in wanted]:
            self.atlas.remove_map(name)
        for name in wanted:
            self.add(name)

    def add(self, name):
        if name not in self.atlas:
            self.atlas.add_map(name, level(name, self.features), at=(SIDE * name[0], SIDE * name[1]))

    def fresh(self):
        atlas = pf.Atlas()
        for name, grid in self.atlas.maps.items():
            atlas.add_map(name, grid, at=self.atlas.position(name))
        return atlas

    def place(self, rng, offset=0.5):
        name = rng.choice(list(self.atlas))
        y, x = rng.choice(np.argwhere(self.atlas[name].costs).tolist())
        return name, (x + offset, y + offset)

    def stir(self, rng):
        """Slide, or punch holes that may split it, or edit a level."""
        roll = rng.random()
        if roll < 0.6:
            self.slide(*rng.choice([*HEADINGS, (1, 0), (1, 0), (0, 0), (9, -7)]))
        elif roll < 0.85:
            for name in rng.sample(list(self.atlas), len(self.atlas.maps) // 2):
                self.atlas.remove_map(name)
        else:
            name, cell = self.place(rng, 0)
            self.atlas[name].set_blocked(cell)


@pytest.fixture
def pasted(monkeypatch):
    """The grids that have been copied into mosaics."""
    grids, paste = [], mosaic.paste
    monkeypatch.setattr(
        mosaic, "paste", lambda nav, grid, *rest: grids.append(grid) or paste(nav, grid, *rest)
    )
    return grids


@pytest.fixture
def cells_in_grids():
    """Counts those that have been made since. The collector is off, as it may not run for a long time."""

    def count():
        return sum(each.width * each.height for each in gc.get_objects() if type(each) is pf.Grid)

    gc.collect(), gc.disable()
    before = count()
    yield lambda: count() - before
    gc.enable()


def legs_of(route):
    return [(name, list(path)) for name, path in route.legs]


@pytest.mark.parametrize("features", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_routes_are_those_of_a_fresh_atlas(seed, features):
    window, rng = Window(4, features), random.Random(seed)
    for _ in range(40):
        window.stir(rng)
        fresh, copy = window.fresh(), pickle.loads(pickle.dumps(window.atlas))
        for radius in 0, 0, 0, 0.4, 0.4, 0.9:
            start, goal = (
                window.place(rng, rng.choice([0.5, 0, 1])),
                window.place(rng, rng.choice([0.5, 0, 1, 4])),
            )
            for smooth in False, True:
                route, wanted, restored = (
                    each.path(start, goal, radius=radius, smooth=smooth)
                    for each in (window.atlas, fresh, copy)
                )
                assert (route.cost, legs_of(route)) == (restored.cost, legs_of(restored))
                assert route.status == wanted.status
                assert route.cost == pytest.approx(wanted.cost)


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("kind", ["agents", "walkers", "routes"])
def test_a_slide_copies_only_the_new_levels(kind, heading, pasted, monkeypatch):
    monkeypatch.setattr(mosaic, "CELLS_PER_TICK", 4 * SIDE**2)
    monkeypatch.setattr("pathfind.graph.atlas.atlas.CELLS_PER_QUERY", 4 * SIDE**2)
    window, place = Window(8), ((4, 4), (0, 0))
    world = pf.World(window.atlas)
    member = (world.add_walker if kind == "walkers" else world.add_agent)(place, speed=1)
    if kind == "routes":
        world.remove(member)

    def frame():
        pasted.clear()
        window.atlas.path(place, place) if kind == "routes" else world.tick(DT)
        return len(pasted)

    frame()
    for slide in range(14):
        before = set(window.atlas)
        window.slide(*heading)
        place = (window.corner[0] + 4, window.corner[1] + 4), (0, 0)
        drafted = 4 * (kind == "routes")
        assert (
            frame() <= len(set(window.atlas) - before) + drafted or slide == 0
        )  # which makes the spare room
        if kind != "routes":
            member.place = place
        assert max(frame() for _ in range(40)) <= 4
        assert frame() == 0


def test_going_to_and_fro_copies_only_the_new_levels(pasted):
    window, place = Window(5), ((2, 2), (0, 0))
    window.atlas.path(place, place), window.slide(1, 0), window.atlas.path(place, place)
    pasted.clear()
    for dx in (-1, 1) * 5:
        window.slide(dx, 0)
        assert window.atlas.path(place, place)
    assert len(pasted) == 10 * 5


def test_where_a_group_splits_or_merges_only_the_smaller_part_is_copied(pasted):
    window = Window(6)
    world, column = pf.World(window.atlas), [(1, y) for y in range(6)]
    west, east = (world.add_agent(((x, 0), (0.5, 0.5)), speed=9) for x in (0, 5))
    pasted.clear()
    for name in column:
        window.atlas.remove_map(name)
    world.tick(DT)
    assert len(pasted) == 6 and world.within(west, 999) == []
    for name in column:
        window.add(name)
    order = west.navigate_to(east)
    assert len(pasted) == 6 + 12 and world.within(west, 999) == [east]
    for _ in range(400):
        world.tick(DT)
    assert order.result == "arrived"


@pytest.mark.parametrize("heading", HEADINGS)
def test_memory_does_not_grow_with_the_distance(heading, cells_in_grids):
    window, rng = Window(4), random.Random(0)
    world = pf.World(window.atlas)
    agent, walker = (
        world.add_agent(window.place(rng), speed=4),
        world.add_walker(window.place(rng, 0), speed=4),
    )
    for _ in range(60):
        window.slide(*heading)
        world.tick(DT)  # which leaves some on maps that have gone
        agent.place, walker.place = window.place(rng), window.place(rng, 0)
        agent.navigate_to(window.place(rng)), walker.walk_to(window.place(rng, 0))
        agent.can_reach(window.place(rng))
        world.tick(DT), world.tick(DT)
    # Agents, walkers and the atlas each have a mosaic of 6x6 levels and a draft, and two levels may linger.
    assert cells_in_grids() <= (16 + 3 * 2 * 36 + 3) * SIDE**2


def test_a_mosaic_shrinks_with_its_group(cells_in_grids):
    window, place = Window(12), ((0, 0), (0, 0))
    window.atlas.path(place, place)
    window.count = 2
    window.slide(0, 0)
    assert window.atlas.path(place, place) and cells_in_grids() <= (4 + 16) * SIDE**2


def test_agents_keep_their_routes_when_the_mosaic_moves():
    window, rng = Window(8), random.Random(0)
    world = pf.World(window.atlas)
    for _ in range(30):
        agent = world.add_agent(((5, rng.randrange(8)), (0.5, 0.5)), speed=0.1, radius=0.3)
        agent.navigate_to(((7, rng.randrange(8)), (15.5, 15.5)))
    for _ in range(30):
        world.tick(DT)
    searches, paths = world.stats["searches"], [agent.path.cost for agent in world.agents]
    for _ in range(5):
        window.slide(1, 0)
        for _ in range(30):
            world.tick(DT)
    assert world.stats["searches"] == searches > 20 and [agent.path.cost for agent in world.agents] == paths


class Game:
    """Characters of all kinds get orders while the window is stirred. Those who are left behind stay."""

    def __init__(self, seed):
        self.window, self.rng = Window(3, features=seed % 2), random.Random(seed)
        self.world = pf.World(self.window.atlas)

    def tick(self):
        window, world, rng = self.window, self.world, self.rng
        if rng.random() < 0.06:
            window.stir(rng)
        if rng.random() < 0.3:
            world.add_agent(window.place(rng), speed=6, radius=0.4, avoid=rng.random() < 0.3)
            world.add_walker(window.place(rng, 0), speed=6)
        for members in world.agents, world.walkers:
            if len(members) > 24:
                world.remove(members[0])
        hero = world.agents[-1:]
        for agent in world.agents[:-1]:
            if agent.state != "moving" and rng.random() < 0.2:
                agent.chase(*hero) if rng.random() < 0.6 else agent.navigate_to(window.place(rng))
        for walker in world.walkers:
            if walker.state != "moving" and rng.random() < 0.2:
                walker.walk_to(window.place(rng, 0))
        world.tick(DT)
        return [(each.place, each.plane_position, each.state) for each in world.agents + world.walkers]


@pytest.mark.parametrize("seed", range(4))
def test_a_streaming_game_is_saved_exactly_and_ends_as_a_fresh_one_would(seed):
    game = Game(seed)
    for tick in range(400):
        if tick % 40 == 0:
            copy = pickle.loads(pickle.dumps(game))
        assert game.tick() == copy.tick()
    window, world, rng = game.window, game.world, game.rng
    window.slide(0, 0)
    fresh, trips = window.fresh(), []
    for agent in world.agents:
        agent.avoid, agent.place = False, window.place(rng)
        route = fresh.path(agent.place, goal := window.place(rng), radius=agent.radius)
        trips.append((agent, agent.navigate_to(goal), goal, route))
    for walker in world.walkers:
        name, (x, y) = walker.place = window.place(rng, 0)
        goal = window.place(rng, 0)
        route = fresh.path((name, (x + 0.5, y + 0.5)), (goal[0], np.add(goal[1], 0.5)))
        trips.append((walker, walker.walk_to(goal), goal, route))
    for _ in range(900):
        world.tick(DT)
    for member, order, goal, route in trips:
        assert (order.result == "arrived") == route.found
        assert not route or (member.map == goal[0] and dist(member.place[1], goal[1]) < 1e-6)
