"""The Order that each order returns, and the faults that games met in orders."""

import asyncio
import copy
from math import dist

import numpy as np
import pytest
from agents.scenes import heard, names, on_grid_or_mesh, play

import pathfind as pf

on = pytest.fixture(params=["grid", "mesh"])(on_grid_or_mesh)


def test_an_order_says_how_it_ended():
    world, ended = pf.World(pf.Grid.from_text("....#.")), []
    agent = world.add_agent((0.5, 0.5), speed=5)
    assert agent.order is None
    orders = [agent.navigate_to((3.5, 0.5)), agent.chase((1, 0.5))]
    orders[1].stop()
    assert (agent.state, agent.target, agent.order) == ("idle", None, orders[1])
    for goal in (2.5, 5.5):
        orders.append(agent.navigate_to((goal, 0.5)))
        orders[-1].on_done(ended.append)
        assert agent.order is orders[-1] and not orders[-1].done
        world.tick(1)
    orders.append(agent.wander(distance=1))
    orders[0].stop()  # long over, so it stops nothing
    assert not orders[-1].done
    world.remove(agent)
    assert [order.result for order in orders] == ["replaced", "stopped", "arrived", "blocked", "stopped"]
    assert (orders[3].reason, ended) == ("unreachable", orders[2:4])
    orders[0].on_done(ended.append)
    assert ended[-1] is orders[0]


@pytest.mark.parametrize(
    "give",
    [
        lambda agent: agent.navigate_to((3, 0)),
        lambda agent: agent.chase((30 + agent.world.time, 0)),
        lambda agent: agent.follow([(1, 0), (1, 1)]),
        lambda agent: agent.flee((1, 0), distance=5),
        lambda agent: agent.wander(distance=2),
        lambda agent: agent.drive((1, agent.world.time)),
        lambda agent: agent.drive((0, 0)),
    ],
)
def test_a_repeat_in_each_frame_returns_the_same_order(give):
    world, orders = pf.World(), set()
    agent = world.add_agent((0, 0), speed=2)
    play(world, 3, each=lambda: orders.add(give(agent)))
    assert orders == {agent.order}


@pytest.mark.parametrize("with_asyncio", [False, True])
def test_a_script_gets_past_a_goal_that_it_is_already_at(with_asyncio):
    world, results = pf.World(), []
    agent = world.add_agent((0, 0), speed=5)

    async def script():
        for goal in [(1, 0), (1, 0), (1, 0), (2, 2)]:
            results.append(await agent.navigate_to(goal))

    async def game():
        task = asyncio.ensure_future(script())
        for _ in range(200):
            world.tick(1 / 60)
            await asyncio.sleep(0)
        assert task.done()

    if with_asyncio:
        asyncio.run(game())
    else:
        for _ in script().__await__():
            world.tick(1 / 60)
            assert world.time < 5
    assert (results, agent.position) == (["arrived"] * 4, (2, 2))


def test_a_saved_order_is_still_its_agents():
    world = pf.World()
    order = world.add_agent((0, 0), speed=1).navigate_to((1, 0))
    order.note = "hurry"
    for twin_order, twin in copy.deepcopy((order, world)), copy.deepcopy((world, order))[::-1]:
        assert twin.agents[0].order is twin_order and twin_order.note == "hurry"
        twin.tick(2)
        assert (twin_order.result, order.result) == ("arrived", None)


@pytest.mark.parametrize("count", [1, 7, 8, 40])
def test_any_number_walk_round_a_wall_to_a_point_that_is_new_in_each_frame(on, count):
    grid = pf.Grid.empty(30, 20)
    grid.fill((15, 0, 1, 17), 0)
    world = on(grid)
    pack = [world.add_agent((5, 1 + index / 3), speed=5, radius=0.3) for index in range(count)]
    play(world, 12, 1 / 60, lambda: [each.chase((25, 2 + world.time / 6), stop_distance=1) for each in pack])
    assert set(world.states) == {"arrived"}
    assert world.stats["fields"] < 40


def test_a_penned_chaser_is_blocked_while_others_share_a_field():
    grid = pf.Grid.empty(256, 256)
    grid.fill((200, 200, 9, 9), 0)
    grid.fill((201, 201, 7, 7), 1)
    grid.fill((40, 0, 1, 60), 0)
    world = pf.World(grid)
    hero = world.add_agent((20, 20), speed=3)
    hero.follow([(20, 20), (20, 40)], loop=True)
    for index in range(30):
        world.add_agent((60, 10 + index), speed=1, radius=0.3).chase(hero)
    play(world, 2)
    penned = world.add_agent((206, 206), speed=4, radius=0.3)
    events = heard(penned)
    penned.chase(hero)
    play(world, 4)
    assert [event.reason for event in events] == ["unreachable"]
    assert penned.position == pytest.approx((201.3, 201.3))


@pytest.mark.parametrize("order", ["chase", "navigate_to", "flee"])
@pytest.mark.parametrize("when", ["before", "after", "repath"])
@pytest.mark.parametrize("as_walker", [False, True])
def test_a_removed_target_blocks(order, when, as_walker):
    world = pf.World(pf.Grid.empty(40, 9))
    target = world.add_walker((9, 4), speed=1) if as_walker else world.add_agent((9, 4), speed=1)
    agent = world.add_agent((5, 4), speed=1)
    events = heard(agent)
    if when == "before":
        world.remove(target)
    getattr(agent, order)(target, **{"distance": 30} if order == "flee" else {})
    play(world, 0.5)
    world.remove(target)
    play(world, 0.5)
    if when == "repath":
        agent.repath()
    play(world, 9)
    assert [event.reason for event in events] == ["target_removed"] * (1 + (when == "repath"))
    assert (agent.state, agent.order.result, agent.order.reason) == ("blocked", "blocked", "target_removed")


def test_an_orders_handler_outlives_a_change_of_brain():
    world, events = pf.World(), []
    agent = world.add_agent((0, 0), speed=1)
    agent.chase((1, 0), on_arrive=events.append)
    agent.brain = None
    play(world, 3)
    assert names(events) == ["arrive"]


def test_a_new_speed_outlasts_a_leg():
    world = pf.World()
    agent = world.add_agent((0, 0), speed=3)
    agent.wander(distance=50, speed=1, pause=0)
    play(world, 1)
    agent.speed, speeds = 10, []
    play(world, 60, each=lambda: speeds.append(dist(agent.velocity, (0, 0))))
    assert np.median(speeds[-600:]) == pytest.approx(10)


def test_a_path_that_is_not_planned_yet_says_so(on):
    world = on(pf.Grid.from_text("..#..\n....."))
    agent = world.add_agent((0.5, 0.5), speed=1)
    assert agent.path.status == "unplanned"
    agent.navigate_to((4.5, 0.5))
    assert (agent.path.status, len(agent.path)) == ("unplanned", 0)
    world.tick(0.1)
    assert agent.path.found


def test_can_reach(on):
    world = on(pf.Grid.from_text("..#...#.\n......#."))
    small, large = (world.add_agent((1, 1), speed=1, radius=radius) for radius in (0.4, 0.9))
    assert small.can_reach((4.5, 1)) and small.can_reach(large)
    assert not large.can_reach((4.5, 1)) and not small.can_reach((7.5, 1))
    assert (small.state, small.order) == ("idle", None)


def test_clocks_stay_together_when_a_map_raises(monkeypatch):
    world = pf.World()
    machine = world.add_machine(pf.Chart(pf.State("a")).start())
    monkeypatch.setattr("pathfind.agents.system.AgentSystem.plan", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        world.tick(1)
    assert world.time == machine.time == 1


def test_a_group_with_no_member_is_free_again():
    world = pf.World()
    for group in range(200):
        world.remove(world.add_agent((0, 0), speed=1, radius=1, avoid=[group + 1], group=group))
    for group in range(200):
        world.add_agent((0, 0), speed=1, group=group)  # it takes no part in the crowd
    assert world.agents[-1].group == 199


def test_fleeing_out_of_a_corner(on):
    world = on(pf.Grid.empty(30, 30))
    agent = world.add_agent((1, 1), speed=3, radius=0.3)
    events = heard(agent)
    agent.flee((3, 3), distance=8)
    play(world, 6)
    assert names(events) == ["arrive"] and dist(agent.position, (3, 3)) >= 8


@pytest.mark.parametrize("extras", [{}, {"avoid": True}, {"acceleration": 20}])
def test_one_whom_physics_holds_is_blocked_as_stuck(on, extras):
    world = on(pf.Grid.empty(20, 5))
    agent = world.add_agent((1, 2), speed=3, radius=0.4, **extras)
    order = agent.navigate_to((18, 2))
    while not order.done:
        agent.position = min(agent.position[0], 6), agent.position[1]  # a crate that the map does not have
        world.tick(1 / 60)
    assert (order.result, order.reason) == ("blocked", "stuck") and world.time < 5 / 3 + 10


def test_a_goal_in_a_niche_is_reached_from_its_stop_distance(on):
    world = on(pf.Grid.from_text(".....###\n........\n.....###"))
    near, far = (world.add_agent((1, 1.5), speed=3, radius=0.9) for _ in range(2))
    near.navigate_to((7.5, 1.5), stop_distance=4)
    far.navigate_to((7.5, 1.5), stop_distance=3)
    play(world, 3)
    assert (near.state, near.position) == ("arrived", pytest.approx((3.5, 1.5), abs=0.3))
    assert (far.state, far.order.reason, far.position) == ("blocked", "goal_blocked", (1, 1.5))


def test_nobody_arrives_through_a_wall(on):
    world = on(pf.Grid.from_text(["......#.#"] * 5, cell_size=32))
    monster = world.add_agent((48, 80), speed=100, radius=24)
    events = heard(monster)
    monster.chase((240, 80), stop_distance=30)
    play(world, 5)
    assert names(events) == ["blocked"]
