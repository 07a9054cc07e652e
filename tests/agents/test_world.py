"""The tick: handlers, removal, machines, snapshots, limits and threads."""

import copy
import gc
import sys
import threading
import tracemalloc
from math import nan

import numpy as np
import pytest
from agents.scenes import cave, heard, in_wall, names, play

import pathfind as pf


def test_a_handler_that_raises_loses_no_other_event():
    world, seen = pf.World(), []
    for _ in range(3):
        agent = world.add_agent((0, 0), speed=1)
        agent.on("arrive", lambda event: 1 / 0)
        agent.on("arrive", seen.append)
        agent.navigate_to((1, 0))
    with pytest.raises(ZeroDivisionError):
        world.tick(2)
    world.tick(1)
    assert [event.agent for event in seen] == list(world.agents)


def test_a_target_that_raises_stops_nobody_else():
    world, places = pf.World(), [(9, 0)]
    world.add_agent((0, 0), speed=1).chase(places.pop)
    world.add_agent((0, 0), speed=1).chase((0, 9))
    with pytest.raises(IndexError):
        world.tick(1)
    assert world.positions.tolist() == [[1, 0], [0, 1]]


def test_handlers_may_order_add_remove_and_edit():
    grid = pf.Grid.empty(9, 9)
    world = pf.World(grid)
    first, second = (world.add_agent((0.5, 0.5), speed=9) for _ in range(2))
    unheard = heard(second)

    @first.on("arrive")
    def meddle(event):
        first.off("arrive", meddle)
        world.remove(second)
        world.add_agent((4.5, 4.5), speed=1)
        grid.set_blocked((1, 1))
        first.navigate_to((1.5, 8.5))
        with pytest.raises(pf.StateError):
            world.tick(1)

    for agent in (first, second):
        agent.navigate_to((1.5, 0.5))
    play(world, 2)
    assert world.positions.tolist() == [[1.5, 8.5], [4.5, 4.5]]
    assert (unheard, second.world, second.position) == ([], None, (1.5, 0.5))
    with pytest.raises(pf.StateError):
        second.navigate_to((0, 0))


def test_removing_a_target_blocks_its_chasers():
    world = pf.World()
    hero, monster = world.add_agent((9, 0), speed=1), world.add_agent((0, 0), speed=1)
    events = heard(monster)
    monster.chase(hero)
    world.tick(1)
    world.remove(hero)
    world.remove(hero)
    play(world, 1)
    assert [(event.reason, event.target) for event in events] == [("target_removed", hero)]
    assert monster.position == (1, 0)


def test_a_brain_hears_its_agent():
    chart = pf.Chart(
        pf.State("out", enter=lambda agent: agent.navigate_to((2, 0)), on={"arrive": "rest"}),
        pf.State("rest", duration=1, then="back"),
        pf.State("back", enter=lambda agent: agent.navigate_to((-5, 0)), on={"blocked": "lost"}),
        pf.State("lost"),
    )
    world = pf.World(pf.Grid.empty(5, 5, origin=(-1, -1)))
    agent = world.add_agent((0, 0), speed=2, brain=chart)
    loose = world.add_machine(pf.Chart(pf.State("a", duration=2, then="b"), pf.State("b")).start(None))
    play(world, 1.5)
    assert (agent.brain.state, loose.state) == ("rest", "a")
    play(world, 1)
    assert (agent.brain.state, loose.state) == ("lost", "b")


def test_snapshots_outlive_growth_and_the_world():
    world = pf.World()
    world.add_agent((1, 2), speed=3).navigate_to((100, 2))
    world.tick(1)
    positions, velocities = world.positions, world.velocities
    for index in range(3000):
        world.add_agent((index, 0), speed=1)
    world.tick(1)
    assert world.positions.shape == (3001, 2)
    del world
    gc.collect()
    assert (positions.tolist(), velocities.tolist()) == ([[4, 2]], [[3, 0]])
    assert not positions.flags.writeable


@pytest.mark.parametrize(
    "misuse",
    [
        lambda world: world.tick(-1),
        lambda world: world.tick(nan),
        lambda world: world.add_agent((0, nan), speed=1),
        lambda world: world.add_agent((0, 0), speed="fast"),
        lambda world: world.add_agent((0, 0), speed=1, radius=-1),
        lambda world: world.add_agent((0, 0), speed=1, avoid=True),
        lambda world: world.add_agent((0, 0), speed=1, radius=1, avoid=[[]]),
        lambda world: world.add_agent((0, 0), speed=1, radius=1, avoid=range(100)),
        lambda world: world.add_agent((0, 0), speed=1, acceleration=0),
        lambda world: world.add_agent((0, 0), speed=1, brain=3),
        lambda world: world.add_walker((0, 0), speed=1),
        lambda world: world.add_machine(3),
        lambda world: world.remove(3),
        lambda world: world.__init__(),
        lambda world: copy.copy(world),
        lambda world: pf.World([[1]]),
        lambda world: pf.World(seed=0.5),
        lambda world: pf.World(node_budget=0),
        lambda world: pf.Agent(),
        lambda world: pf.Agent.__new__(pf.Agent).chase((0, 0)),
    ],
)
def test_misuse_leaves_the_world_as_it_was(misuse):
    world = pf.World()
    with pytest.raises(pf.PathfindError):
        misuse(world)
    assert (world.agents, world.walkers, world.time) == ((), (), 0)


def test_the_limit_on_agents(monkeypatch):
    monkeypatch.setattr("pathfind.agents.system.MAX_MEMBERS", 2)
    world = pf.World()
    with pytest.raises(pf.InvalidValueError, match="at most 2"):
        for _ in range(3):
            world.add_agent((0, 0), speed=1)
    assert len(world.agents) == 2


@pytest.mark.parametrize("on_map", [False, True])
def test_huge_and_tiny_numbers_stay_finite(on_map):
    world = pf.World(pf.Grid.empty(9, 9) if on_map else None)
    for position in ((4, 4), (-1e15, 1e15)):
        for radius, speed in ((1e-9, 1e15), (1e15, 1e-300), (1, 0), (1, 1)):
            for extras in ({}, {"avoid": True}, {"acceleration": 1e15}):
                world.add_agent(position, speed=speed, radius=radius, **extras).chase((7, 7))
    for dt in (1e-12, 1, 1e15):
        world.tick(dt)
    assert np.isfinite(world.positions).all() and np.isfinite(world.velocities).all()


def test_other_threads_may_edit_and_give_orders():
    grid, places = cave(40)
    world, done = pf.World(grid, node_budget=300), threading.Event()
    for place in places[:40]:
        world.add_agent(place, speed=5, radius=0.3, avoid=True).chase(places[-1])

    def edit():
        while not done.is_set():
            grid.set_blocked((20, 20), not grid.is_blocked((20, 20)))
            extra = world.add_agent(places[50], speed=1)
            extra.navigate_to(places[51])
            world.remove(extra)

    thread = threading.Thread(target=edit)
    thread.start()
    try:
        play(world, 10)
    finally:
        done.set()
        thread.join()
    grid.set_blocked((20, 20), False)
    assert not any(in_wall(grid, agent.position, 0.3) for agent in world.agents)


def test_an_agent_is_small_and_ticks_leave_nothing_behind():
    grid, places = cave(60)
    world = pf.World(grid)
    hero = world.add_agent(places[0], speed=4)
    hero.follow(places[:5], loop=True)
    tracemalloc.start()
    try:
        for place in places[:2000]:
            world.add_agent(place, speed=1, radius=0.3).chase(hero, stop_distance=1)
        assert tracemalloc.get_traced_memory()[0] < 2000 * 1100
    finally:
        tracemalloc.stop()
    play(world, 10)
    blocks = sys.getallocatedblocks()
    play(world, 20)
    assert sys.getallocatedblocks() - blocks < 1000


def test_a_steady_tick_runs_no_python_per_agent():
    grid, places = cave(60)
    world, calls = pf.World(grid), []
    for place in places[:1000]:
        world.add_agent(place, speed=0.5, radius=0.3).chase(places[-1])
    play(world, 1)
    sys.setprofile(lambda *call: calls.append(1))
    try:
        world.tick(1 / 60)
    finally:
        sys.setprofile(None)
    assert len(calls) < 100


def test_handlers_added_late_are_heard():
    world = pf.World()
    agent = world.add_agent((0, 0), speed=1)
    agent.chase((1, 0))
    world.tick(0.5)
    events = heard(agent)
    world.tick(1)
    assert names(events) == ["arrive"]


class Tree:
    """A brain of the game's own."""

    def __init__(self):
        self.log = []

    def update(self, dt):
        self.log.append(dt)

    def send(self, event, *data):
        self.log.append((event, data[0].agent.position))


def test_any_object_with_update_and_send_is_a_brain():
    world, tree = pf.World(pf.Grid.empty(5, 5)), Tree()
    agent, walker = (
        world.add_agent((1, 1), speed=2, brain=tree),
        world.add_walker((0, 0), speed=1, brain=tree),
    )
    agent.navigate_to((2, 1))
    twin = copy.deepcopy(world)
    for each in (world, twin):
        each.tick(1)
        assert each.agents[0].brain.log == [1, ("arrive", (2, 1))]  # one update, though two share it
    world.remove(walker)
    world.tick(2)
    agent.brain = None
    world.tick(3)
    assert tree.log[2:] == [2]
