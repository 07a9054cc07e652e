"""What a game can do to a body: settings, pushes, stuns, slows, terrain and facing."""

import copy
from itertools import pairwise
from math import acos, cos, dist, pi, sin

import numpy as np
import pytest
from agents.scenes import heard, in_wall, names, on_grid_or_mesh, play, worst_overlap

import pathfind as pf

on = pytest.fixture(params=["grid", "mesh"])(on_grid_or_mesh)
BODIES = [{}, {"avoid": True}, {"acceleration": 50}, {"turn_rate": 9}]
SETTINGS = {
    "radius": 0.3,
    "size": (1, 0.5),
    "avoid": ["wolves"],
    "group": "sheep",
    "acceleration": 7,
    "turn_rate": 2,
    "mass": 5,
    "pushable": False,
    "speed_scale": 0.5,
    "paused": True,
}


def test_settings_read_back_and_are_saved():
    world = pf.World()
    agent = world.add_agent((0, 0), speed=1)
    assert [getattr(agent, name) for name in SETTINGS] == [
        0,
        None,
        False,
        None,
        None,
        None,
        1,
        True,
        1,
        False,
    ]
    for name, value in SETTINGS.items():
        setattr(agent, name, value)
    for each in agent, copy.deepcopy(agent):
        assert {name: getattr(each, name) for name in SETTINGS} == SETTINGS
    cow = world.add_agent((0, 0), speed=1, size=(64, 16))
    assert cow.radius == 8
    cow.size = 10, 30
    assert cow.radius == 5


@pytest.mark.parametrize(
    ("name", "value"),
    [("radius", 0), ("size", (1, -1)), ("group", []), ("mass", 0), ("turn_rate", 0), ("speed_scale", -1)],
)
def test_a_bad_setting_changes_nothing(name, value):
    agent = pf.World().add_agent((0, 0), speed=1, radius=1, avoid=True)
    before = getattr(agent, name)
    with pytest.raises(pf.PathfindError):
        setattr(agent, name, value)
    assert getattr(agent, name) == before


def test_avoid_and_acceleration_take_effect_on_the_way():
    world = pf.World()
    world.add_agent((5, 0), speed=0, radius=0.5, avoid=True)
    agent = world.add_agent((0, 0), speed=1, radius=0.5, avoid=True)
    agent.navigate_to((20, 0))
    world.tick(0.1)
    agent.avoid = False
    play(world, 4.9)
    assert agent.position == pytest.approx((5, 0), abs=0.02)
    agent.acceleration, agent.speed = 1, 10
    play(world, 1)
    assert agent.velocity == pytest.approx((2, 0), abs=0.02)


@pytest.mark.parametrize("count", [1, 12])
def test_one_who_grows_on_the_way_takes_the_wider_door(on, count):
    grid = pf.Grid.empty(20, 12)
    grid.fill((10, 0, 1, 1), 0), grid.fill((10, 2, 1, 7), 0)
    world = on(grid)
    pack = [world.add_agent((2, 1.5), speed=4, radius=0.4) for _ in range(count)]
    for agent in pack:
        agent.navigate_to((18, 1.5))
    play(world, 0.5)
    pack[0].radius = 0.9
    play(world, 9, each=lambda: in_wall(grid, pack[0].position, 0.9) and pytest.fail("in a wall"))
    assert set(world.states) == {"arrived"}


@pytest.mark.parametrize("dt", [1 / 60, 0.07, 1])
@pytest.mark.parametrize("extras", BODIES)
def test_a_push_stops_at_walls_and_keeps_the_order(on, extras, dt):
    world = on(pf.Grid.from_text([".........#.."] * 3 + ["............"]))
    idle, busy = (world.add_agent((1, y), speed=2, radius=0.4, **extras) for y in (0.5, 2))
    order = busy.navigate_to((1, 3.5))
    idle.push((8, 0), 0.5)
    busy.push((500, 0), 0.98)
    play(world, 0.98 if dt < 1 else 1, dt)
    assert busy.position[0] == pytest.approx(8.6, abs=0.1) and not order.done
    play(world, 7, dt)
    assert idle.position == pytest.approx((5, 0.5)) and order.result == "arrived"


def test_a_push_does_not_go_through_the_crowd():
    world = pf.World()
    thrown, _ = (world.add_agent((x, 0), speed=0, radius=0.5, avoid=True) for x in (0, 3))
    thrown.push((100, 0), 0.2)
    play(world, 1)
    assert thrown.position[0] == pytest.approx(2, abs=0.1) and worst_overlap(world) < 0.02


@pytest.mark.parametrize("extras", BODIES)
def test_a_stun_and_a_slow_keep_the_order_and_its_speed(extras):
    world = pf.World()
    agent = world.add_agent((0, 0), speed=1, radius=0.4, **extras)
    events = heard(agent)
    agent.navigate_to((0, 99), speed=4)
    play(world, 1)
    agent.paused, here = True, agent.position
    play(world, 30)
    assert (agent.position, agent.velocity, agent.state, events) == (here, (0, 0), "moving", [])
    for paused, scale, speed in (False, 0.25, 1), (False, 0, 0), (False, 1, 4):
        agent.paused, agent.speed_scale = paused, scale
        play(world, 12)
        assert agent.velocity == pytest.approx((0, speed))
    play(world, 10)
    assert (names(events), agent.speed) == (["arrive"], 1)


@pytest.mark.parametrize("dt", [1 / 60, 0.25])
@pytest.mark.parametrize("extras", [{}, {"avoid": True}])
def test_terrain_speed_makes_a_trip_take_its_cost(extras, dt):
    world = pf.World(pf.Grid([[1, 1, 4, 4, 0.5, 2, 1]]), terrain_speed=True)
    agent = world.add_agent((0.5, 0.5), speed=2, radius=0.4, **extras)
    order = agent.navigate_to((6.5, 0.5))
    while not order.done:
        world.tick(dt)
    assert world.time == pytest.approx(12.5 / 2, abs=0.1 * bool(extras) + dt)
    agent.position = 2.5, 0.5
    agent.drive((2, 0))
    play(world, 1, dt)
    assert agent.position == pytest.approx((3, 0.5))


@pytest.mark.parametrize("rate", [0.2, 2, 20])
def test_a_body_turns_and_then_goes_where_it_faces(on, rate):
    grid = pf.Grid.from_text("...#...\n...#...\n.......")
    world = on(grid)
    tank = world.add_agent((1.5, 0.5), speed=3, radius=0.3, turn_rate=rate)
    tank.facing = 0, -1
    order = tank.navigate_to((5.5, 0.5))
    assert tank.facing == (0, -1)
    while not order.done:
        before = tank.facing
        world.tick(1 / 30)
        assert acos(min(np.dot(before, tank.facing), 1)) <= rate / 30 + 1e-6
        if not in_wall(grid, tank.position, 0.41):
            assert np.dot(tank.velocity, tank.facing) == pytest.approx(dist(tank.velocity, (0, 0)), abs=1e-3)
    assert order.result == "arrived" and world.time < 3 + 8 / rate


@pytest.mark.parametrize("extras", BODIES[:3])
def test_facing_is_right_straight_after_an_order(extras):
    agent = pf.World().add_agent((0, 0), speed=1, radius=1, **extras)
    for turn, name in enumerate(["E", "SE", "S", "SW", "W", "NW", "N", "NE"]):
        way = cos(turn * pi / 4 + 0.1), sin(turn * pi / 4 + 0.1)
        give = [agent.navigate_to, agent.chase, agent.drive, lambda way: agent.follow([(0, 0), way])][
            turn % 4
        ]
        give((20 * way[0], 20 * way[1]))
        assert agent.facing == pytest.approx(way) and agent.direction(8) == name
        assert agent.direction(4) == "ESSWWNNE"[turn]


def test_direction_does_not_flicker_on_a_diagonal():
    world, seen = pf.World(), set()
    agent = world.add_agent((0, 0), speed=1)
    agent.chase(lambda: (50 + sin(40 * world.time), 50))
    play(world, 5, each=lambda: seen.add(agent.direction()))
    assert len(seen) == 1


def test_a_horde_does_not_flip_its_sprites():
    world, flips = pf.World(), []
    hero = world.add_agent((0, 0), speed=100, radius=12, avoid=[])
    for spot in np.random.default_rng(1).uniform(-300, 300, (200, 2)):
        world.add_agent(spot, speed=60, radius=10, avoid=True).chase(hero)
    for frame in range(480):
        hero.drive((100 * cos(frame / 70), 100 * sin(frame / 70)))
        world.tick(1 / 30)
        flips.append(world.facings[1:, 0] > 0)
    assert sum((a != b).mean() for a, b in pairwise(flips[240:])) / 8 < 0.3


def test_the_state_arrays():
    world = pf.World(pf.Grid.from_text("..#."))
    for goal in None, (1.5, 0.5), (0.5, 0.5), (3.5, 0.5):
        agent = world.add_agent((0.5, 0.5), speed=1)
        goal and agent.navigate_to(goal)
    world.tick(0.1)
    assert world.states.tolist() == ["idle", "moving", "arrived", "blocked"]
    assert world.facings.tolist() == [list(agent.facing) for agent in world.agents]
    assert not world.states.flags.writeable and pf.World().states.shape == (0,)
