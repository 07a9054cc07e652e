"""Determinism, and worlds that are pickled or copied in mid-play."""

import copy
import hashlib
import pickle
import zlib

import pytest
from agents.scenes import cave, crowd, play
from saves.world_scenes import FOLDER

import pathfind as pf


def turn_back(event):
    event.agent.home, goal = event.target, event.agent.home
    event.agent.walk_to(goal) if isinstance(event.agent, pf.Walker) else event.agent.navigate_to(goal)


def stroll(agent):
    agent.wander(distance=4, pause=0.2)


def busy_world(seed=1, muddy=True):
    """Every kind of order, on a budget so small that searches and fields are always half done."""
    grid, places = cave(48, muddy=muddy)
    grid.add_link(grid.cell_at(places[-1]), grid.cell_at(places[-2]))
    world = pf.World(grid, seed=seed, node_budget=300)
    hero = world.add_agent(places.pop(), speed=6, radius=0.3, avoid=True)
    hero.follow(places[:6], loop=True)
    for index in range(24):
        world.add_agent(places.pop(), speed=3, radius=0.3, avoid=index % 2).chase(hero, stop_distance=1)
    for index in range(6):
        courier = world.add_agent(places.pop(), speed=20, acceleration=50 if index % 2 else None)
        courier.home = courier.position
        courier.on("arrive", turn_back)
        courier.navigate_to(places.pop())
        walker = world.add_walker(grid.cell_at(places.pop()), speed=7, reserve=True)
        walker.home = walker.cell
        walker.on("arrive", turn_back)
        walker.walk_to(grid.cell_at(places.pop())).push(pf.Face("N"))
    world.add_agent(places.pop(), speed=3).flee(hero, distance=20)
    chart = pf.Chart(
        pf.State("sit", enter=pf.Agent.stop, duration=0.4, then="go"), pf.State("go", enter=stroll)
    )
    world.add_agent(places.pop(), speed=3, brain=chart)
    return world


def advance(world, ticks):
    for _ in range(ticks):
        tick = round(world.time * 30)
        world.tick(1 / 30)
        if tick % 11 == 0:
            world.nav.set_blocked((tick * 7 % 48, tick * 5 % 48))
    return world.positions.tobytes(), [walker.position for walker in world.walkers], world.stats


@pytest.mark.parametrize("muddy", [False, True])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_restored_world_plays_on_bit_for_bit(clone, muddy):
    untouched, restored = busy_world(muddy=muddy), busy_world(muddy=muddy)
    for ticks in (0, 1, 1, 2, 3, 5, *[7] * 30):
        assert advance(restored, ticks) == advance(untouched, ticks)
        restored = clone(restored)


def test_a_world_on_a_mesh_is_restored_through_one_of_its_agents():
    grid, places = cave(30)
    world = crowd(pf.NavMesh(grid), places[:20], places[20:40])
    world.agents[0].chase(world.agents[1])
    play(world, 1)
    restored = pickle.loads(pickle.dumps(world.agents[1])).world
    play(world, 3)
    play(restored, 3)
    assert restored.positions.tobytes() == world.positions.tobytes()
    assert restored.agents[0].target is restored.agents[1]


def test_a_save_names_no_private_module():
    world = busy_world()
    advance(world, 20)
    assert b"pathfind.agents._" not in pickle.dumps(world)


def test_a_world_saved_by_the_first_release_still_opens():
    """It holds a wall with a gap, nine chasers on a shared field, a patrol, a crowd pair and a walker."""
    world = pickle.loads(zlib.decompress((FOLDER / "world-chasers.pickle.z").read_bytes()))
    assert (world.time, len(world.agents)) == (0.5, 12)
    play(world, 20)
    assert [agent.state for agent in world.agents] == ["arrived"] * 12
    assert world.walkers[0].cell == (7, 0)


def test_the_seed_matters():
    assert advance(busy_world(1), 60) == advance(busy_world(1), 60) != advance(busy_world(2), 60)


def test_one_scene_is_the_same_on_every_platform():
    starts = [(1.25 * (index % 8), 1.5 * (index // 8)) for index in range(40)]
    world = crowd(None, starts, [(20 - x, y) for x, y in starts[::-1]], seed=7)
    for x, y in starts[::3]:
        world.add_agent((x + 12, y), speed=2, radius=0.25, avoid=True, acceleration=6).chase(world.agents[0])
    play(world, 15)
    assert hashlib.sha256(world.positions.astype("<f8").tobytes()).hexdigest()[:16] == "938dcec0cc947a68"
