"""Crowds: no jams, no overlaps, no trembling."""

from math import dist

import numpy as np
import pytest
from agents.scenes import all_arrived, cave, circle, crowd, door, heard, in_wall, names, play, run

import pathfind as pf


@pytest.mark.parametrize("dt", [0.1, 1 / 60, 1])
@pytest.mark.parametrize("count", [2, 4, 6, 8])
def test_symmetric_rings_resolve(count, dt):
    world, _ = circle(count, 5)
    steps, overlap, _ = run(world, lambda: all_arrived(world), 15 / dt, dt)
    assert steps <= 15 / dt and overlap < 1e-6


@pytest.mark.parametrize(
    ("scene", "most"),
    [
        (lambda: circle(100, 100 / np.pi), 880),
        (lambda: door(3), 500),
        (lambda: door(1.5), 1750),
        (lambda: door(3, two_way=True), 1200),
        (lambda: door(3, two_way=True, as_mesh=True), 1200),
    ],
    ids=["circle", "wide door", "narrow door", "two-way door", "two-way door on a mesh"],
)
def test_a_hundred_get_through_and_arrive(scene, most):
    world, done = scene()
    steps, overlap, frames = run(world, done, most)
    assert steps <= most and overlap < 0.021
    assert (
        np.hypot(*np.diff(frames, axis=0).T).max() <= 0.15 + 0.005 + 1e-6
    )  # it steps onto a corner from that near
    if isinstance(world.nav, pf.Grid):
        near_wall = frames[np.abs(frames[..., 0] - 30) < 1]
        assert not any(in_wall(world.nav, place, 0.5, 0.25) for place in near_wall[::5])
    assert run(world, lambda: all_arrived(world), 600)[0] <= 600


def test_two_swap_ends_of_a_corridor():
    grid = pf.Grid.empty(12, 3)
    world = pf.World(grid)
    for start, goal in ((1, 11), (11, 1)):
        world.add_agent((start, 1.5), speed=1, radius=0.4, avoid=True).navigate_to((goal, 1.5))
    steps, overlap, frames = run(world, lambda: all_arrived(world), 200)
    assert steps <= 200 and overlap < 1e-6
    assert not any(in_wall(grid, place, 0.4) for place in frames.reshape(-1, 2))


@pytest.mark.parametrize("radius", [0.35, 0.5])
def test_one_backs_out_of_a_passage_too_narrow_for_two(radius):
    world = pf.World(pf.Grid.from_text("....######....\n" * 2 + "..............\n" + "....######....\n" * 2))
    for start, goal in ((1.5, 12.5), (12.5, 1.5)):
        world.add_agent((start, 2.5), speed=2, radius=radius, avoid=True).navigate_to((goal, 2.5))
    assert run(world, lambda: all_arrived(world), 300)[0] <= 300


@pytest.mark.parametrize("speed", [0, 1.5])
def test_those_who_stand_are_got_by_and_keep_their_places(speed):
    world = crowd(None, [(0, 0.1)], [(20, 0)])
    places = [(10 - abs(y) * 0.4, y) for y in range(-3, 4)]
    standers = [world.add_agent(place, speed=speed, radius=0.5, avoid=True) for place in places]
    _, overlap, _ = run(world, lambda: False, 300)
    assert world.agents[0].state == "arrived" and overlap < 1e-6
    assert all(dist(agent.position, place) < 0.01 for agent, place in zip(standers, places, strict=True))


@pytest.mark.parametrize(("speed", "outcome"), [(1, ("arrive", None)), (0, ("blocked", "crowded"))])
def test_one_who_stands_in_a_door_makes_way_if_it_can(speed, outcome):
    world = pf.World(pf.Grid.from_text("....#....\n....#....\n.........\n....#....\n....#...."))
    world.add_agent((4.5, 2.5), speed=speed, radius=0.4, avoid=True)
    agent = world.add_agent((0.5, 2.5), speed=2, radius=0.4, avoid=True)
    events = heard(agent)
    agent.navigate_to((8.5, 2.5))
    play(world, 40)
    assert [(event.name, event.reason) for event in events] == [outcome]


@pytest.mark.parametrize("order", ["navigate_to", "chase"])
def test_a_throng_settles_round_one_goal(order):
    world = pf.World()
    for index in range(60):
        agent = world.add_agent((index % 8 * 1.5, index // 8 * 1.5), speed=1.5, radius=0.5, avoid=True)
        getattr(agent, order)((25, 5))
    _, overlap, frames = run(world, lambda: False, 800)
    assert overlap < 1e-6
    assert (frames[-100] == frames[-1]).all()
    assert np.hypot(*(frames[-1] - (25, 5)).T).max() < 10
    assert order == "chase" or all_arrived(world)
    assert "arrived" in world.states and "blocked" not in world.states


@pytest.mark.parametrize("count", [6, 12, 30])
@pytest.mark.parametrize("seed", range(3))
def test_chasers_who_come_from_one_side_surround_their_target(count, seed):
    world = pf.World(seed=seed)
    hero = world.add_agent((0, 0), speed=0, radius=0.5, avoid=[])
    for index in range(count):
        place = -10 - 1.5 * (index // 4), 1.5 * (index % 4) - 2
        world.add_agent(place, speed=1.5, radius=0.5, avoid=True).chase(hero)
    play(world, 70, 0.1)
    angles = np.sort(np.arctan2(*world.positions[1:].T))
    assert np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.radians(150)
    assert sum(agent.state == "arrived" for agent in world.agents) >= 4 and not world.velocities.any()


def test_chasers_settle_round_a_corner_and_move_up_when_the_front_is_gone():
    world = pf.World(pf.Grid.from_text("..#.........\n" * 6 + "............\n" * 3))
    for index in range(40):
        agent = world.add_agent((4.5 + index % 7, 0.5 + index // 7), speed=3, radius=0.4, avoid=True)
        agent.chase((1, 0.5), stop_distance=0.5)
    for _ in range(2):
        frames = run(world, lambda: False, 400)[2]
        assert (frames[-30] == frames[-1]).all()
        assert any(agent.state == "arrived" for agent in world.agents)
        for agent in world.agents:
            if agent.position[0] < 2:
                world.remove(agent)


def test_a_single_file_gathers_round_its_goal_and_leaves_no_tail():
    world = crowd(None, [(-1.2 * index, 0) for index in range(60)], [(10, 0)] * 60)
    assert run(world, lambda: all_arrived(world), 1200)[0] <= 1200
    assert np.hypot(*(world.positions - (10, 0)).T).max() < 11


def test_two_that_avoid_each_other_arrive_when_they_touch():
    world = pf.World()
    hero, monster = (world.add_agent((x, 0), speed=3, radius=0.5, avoid=True) for x in (5, 0))
    events = heard(monster)
    monster.chase(hero)
    play(world, 5)
    assert (names(events), hero.position) == (["arrive"], (5, 0))
    assert 1 <= dist(hero.position, monster.position) < 1.05


def test_mixed_sizes_and_speeds():
    random = np.random.default_rng(2)
    world = pf.World()
    for angle in np.arange(40) * np.pi / 20:
        place = 40 * np.array([np.cos(angle), np.sin(angle)])
        radius, speed = random.choice([0.1, 0.4, 1, 3]), random.uniform(2, 6)
        world.add_agent(place, speed=speed, radius=radius, avoid=True).navigate_to(-place)
    steps, overlap, _ = run(world, lambda: all_arrived(world), 900)
    assert steps <= 900 and overlap < 1e-6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("radius", [0.4, 0.5])
def test_a_crowd_crosses_a_cave(seed, radius):
    grid, places = cave(30, seed)
    world = pf.World(grid, seed=seed)
    for start, goal in zip(places[:60], places[60:120], strict=True):
        world.add_agent(start, speed=3, radius=radius, avoid=True).navigate_to(goal)
    steps, overlap, frames = run(world, lambda: all_arrived(world), 900)
    assert steps <= 900 and overlap < 0.021
    assert not any(in_wall(grid, place, radius) for place in frames.reshape(-1, 2)[::7])


@pytest.mark.parametrize("seed", [7, 52])
def test_nobody_gives_up_in_a_jam_that_is_clearing(seed):
    grid, places = cave(30, seed)
    world = pf.World(grid, seed=seed)
    for start, goal in zip(places[:150], places[::-1], strict=False):
        world.add_agent(start, speed=1.5, radius=0.4, avoid=True).navigate_to(goal)
    assert run(world, lambda: all_arrived(world), 600, dt=1)[0] <= 600


def test_groups_choose_whom_to_avoid():
    def swerves(**options):
        world = pf.World()
        world.add_agent((5, 0), speed=1, radius=0.5, avoid=[], group="guards")
        world.add_agent((0, 0), speed=1.5, radius=0.5, **options).navigate_to((10, 0))
        return bool(run(world, lambda: False, 100)[2][:, 1, 1].any())

    assert swerves(avoid=True) and swerves(avoid=["guards"]) and swerves(avoid="guards")
    assert not swerves(avoid=False) and not swerves(avoid=["ghosts"], group="ghosts")


def test_a_heap_on_one_spot_spreads_out():
    world = pf.World(pf.Grid.empty(20, 20))
    for _ in range(50):
        world.add_agent((1, 1), speed=3, radius=0.5, avoid=True)
    play(world, 10)
    assert run(world, lambda: False, 1)[1] < 0.05
    assert world.positions.min() >= 0.5 - 1e-6
    play(world, 30)
    frames = run(world, lambda: False, 20)[2]
    assert (frames[0] == frames[-1]).all()


def test_nobody_lands_on_another_through_a_link():
    grid = pf.Grid.from_text("......#......\n" * 6)
    grid.add_link((5, 2), (7, 2))
    world = pf.World(grid)
    for y in range(6):
        world.add_agent((0.5, y + 0.5), speed=2, radius=0.4, avoid=True).navigate_to((12.5, y + 0.5))
    world.add_agent((7.5, 2.5), speed=2, radius=0.4, avoid=True)
    _, overlap, _ = run(world, lambda: False, 300)
    assert overlap < 0.021 and all(agent.state == "arrived" for agent in world.agents[:6])
