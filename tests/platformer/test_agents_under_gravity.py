"""Agents on a Platformer, moved by the world and by a game's own physics."""

import pickle
import random
from math import dist
from types import SimpleNamespace

import pytest
from box_physics import TILE, Box, Level, random_level

import pathfind as pf

GAP = Level(["." * 14] * 5 + ["#####...######", "#####...######", "#####^^^######"])
at = GAP.standing
QUICK = {"size": (28, 32), "run_speed": 300, "jump_speed": 700, "gravity": 2500}


def trips(nav, count, seed=0):
    rng = random.Random(seed)
    places = [(rng.uniform(a[0], b[0]), a[1]) for a, b in rng.choices(nav.surfaces, k=2 * count)]
    return list(zip(places[::2], places[1::2], strict=True))


def play(world, seconds, level=GAP, dt=1 / 60):
    for _ in range(round(seconds / dt)):
        world.tick(dt)
        for agent in world.agents:
            assert not {"#", "^"} & set(Box(level, agent.position).cells())


def jumping_the_gap():
    world = pf.World(GAP.nav())
    agent = world.add_agent(at(0, 4))
    agent.navigate_to(at(13, 4))
    while agent.position[0] < 6 * TILE:
        world.tick(1 / 60)
    assert agent.position[1] < at(0, 4)[1]
    return world, agent


@pytest.mark.parametrize("dt", [1 / 144, 1 / 30, 0.37])
@pytest.mark.parametrize("numbers", [{}, {"air_jumps": 1, "variable_jump": True}, {"size": (40, 50)}])
def test_orders_end_as_routes_say_and_on_time(dt, numbers):
    level = random_level(2, **numbers)
    nav = level.nav()
    for start, goal in trips(nav, 12):
        world, route = pf.World(nav), nav.path(start, goal)
        agent = world.add_agent(start)
        order = agent.navigate_to(goal)
        while not order.done and world.time < 40:
            play(world, dt, level, dt)
        assert order.result == ("arrived" if route else "blocked")
        if route:
            assert dist(agent.position, goal) < 1e-6
            assert world.time == pytest.approx(route.cost, abs=dt + 0.02)


def test_a_jump_is_a_parabola():
    world, agent = jumping_the_gap()
    speed = agent.velocity[1]
    world.tick(1 / 60)
    assert agent.velocity[1] - speed == pytest.approx(1200 / 60)


@pytest.mark.parametrize(("rate", "x_first"), [(30, False), (60, True), (144, False)])
@pytest.mark.parametrize("numbers", [{}, {"air_jumps": 1}, {"air_jumps": 1, "variable_jump": True}])
def test_the_games_physics_carries_out_the_controls(rate, x_first, numbers, seed=4):
    level = random_level(seed, **numbers)
    nav = level.nav()
    for start, goal in trips(nav, 14):
        if route := nav.path(start, goal):
            world, box = pf.World(nav), Box(level, start, x_first)
            agent = world.add_agent(start)
            order = agent.navigate_to(goal)
            while not order.done and world.time < route.cost + 0.1 * len(route.moves) + 0.2:
                world.tick(1 / rate)
                box.step(agent.controls, 1 / rate)
                agent.position = box.centre
            assert order.result == "arrived" and not box.hurt, (start, goal)
            assert dist(box.centre, goal) < 15


@pytest.mark.parametrize("count", [1, 10])
@pytest.mark.parametrize(
    ("seed", "numbers", "rate", "x_first", "start", "goal"),
    [
        (13, {}, 144, True, (60.834, 305), (328.885, 337)),  # it takes hold just short of a ladder's spot
        (46, {"max_fall_speed": 300}, 30, False, (720, 177), (576.9, 49)),  # by the side of a ladder's end
        (
            54,
            {"size": (12, 14), "jump_speed": 530},
            30,
            False,
            (122.856, 313),
            (592, 464),
        ),  # lands as foreseen
        (89, QUICK, 144, True, (908.27, 80), (731.6, 336)),  # its head touches the ceiling
        (123, QUICK, 60, True, (171.39, 304), (299.34, 144)),  # it catches a ladder beside its take-off
    ],
)
def test_chasers_get_over_ladders_in_the_games_physics(count, seed, numbers, rate, x_first, start, goal):
    level = random_level(seed, extras="-HHH^", **numbers)
    world, box = pf.World(nav := level.nav()), Box(level, start, x_first)
    agent, *_ = agents = [world.add_agent(start) for _ in range(count)]
    target, most = SimpleNamespace(position=goal), 1.2 * nav.path(start, goal).cost + 0.3
    for each in agents:
        each.chase(target, stop_distance=1)
    while agent.state == "moving" and world.time < most:
        world.tick(1 / rate)
        box.step(agent.controls, 1 / rate)
        agent.position = box.centre
    assert agent.state == "arrived" and not box.hurt


def test_a_knock_by_the_games_physics_in_mid_jump_is_steered_out_of():
    world, box = pf.World(GAP.nav()), Box(GAP, at(0, 4))
    agent = world.add_agent(at(0, 4))
    order, shoves = agent.navigate_to(at(13, 4)), 12
    while not order.done and world.time < 10:
        world.tick(1 / 60)
        box.step(agent.controls, 1 / 60)
        if shoves and box.jumps and box.vy > -200:  # too far back to get across
            box.x, shoves = box.x - 8, shoves - 1
        agent.position = box.centre
    assert not shoves and order.result == "arrived" and not box.hurt


def test_a_game_whose_jumps_fall_short_ends_blocked():
    level = Level(["......", "......", "......", "....##", "....##", "######"])
    world = pf.World(level.nav())
    level.numbers["jump_speed"] = 300
    agent, box = world.add_agent(level.standing(0, 4)), Box(level, level.standing(0, 4))
    order = agent.navigate_to(level.standing(5, 2))
    while not order.done and world.time < 10:
        world.tick(1 / 60)
        box.step(agent.controls, 1 / 60)
        agent.position = box.centre
    assert order.reason == "stuck" and world.stats["searches"] + world.stats["cache_hits"] > 1


def test_a_new_order_or_a_stop_in_mid_jump_lands_first():
    world, agent = jumping_the_gap()
    order = agent.navigate_to(at(1, 4))
    play(world, 4)
    assert order.result == "arrived" and agent.position == at(1, 4)
    world, agent = jumping_the_gap()
    agent.stop()
    play(world, 2)
    assert agent.position[0] > 7.5 * TILE and agent.position[1] == at(0, 4)[1]


def test_a_push_is_recovered_from():
    world = pf.World(GAP.nav())
    agent = world.add_agent(at(9, 4))
    order = agent.navigate_to(at(13, 4))
    agent.push((-300, -400), 0.25)
    play(world, 0.25)
    assert agent.position == pytest.approx((at(9, 4)[0] - 75, at(9, 4)[1] - 100 + 37.5))
    play(world, 3)
    assert order.result == "arrived"


def test_one_whose_floor_vanishes_falls_and_goes_on():
    level = Level(["......", "......", "###...", "......", "######"])
    world = pf.World(level.nav())
    idle, busy = (world.add_agent(level.standing(0, 1)) for _ in range(2))
    order = busy.navigate_to(level.standing(5, 3))
    world.tick(0.1)
    world.nav.grid.fill((0, 2, 3, 1), 1)
    for _ in range(120):
        world.tick(1 / 60)
    assert idle.position == level.standing(0, 3) and order.result == "arrived"


def test_a_jump_that_an_edit_has_spoilt_is_not_made():
    world = pf.World(GAP.nav())
    agent = world.add_agent(at(0, 4))
    order = agent.navigate_to(at(13, 4))
    world.tick(0.01)
    world.nav.mark("hazards", [(6, y) for y in range(7)])
    play(world, 3)
    assert order.reason == "unreachable" and agent.position[0] < 5.5 * TILE


def test_a_wall_that_appears_at_a_take_off_between_rungs_is_not_entered():
    level = random_level(372)
    nav, start, goal = level.nav(), level.standing(26, 16), level.standing(24, 13)
    rung, take_off = [move for move in nav.path(start, goal).moves if move.kind == "jump"][-1].points[:2]
    world = pf.World(nav)
    agent = world.add_agent(rung)
    agent.navigate_to(goal)
    while agent.position == rung:
        world.tick(1 / 200)
    x, y = int((take_off[0] - 12) // TILE), int(take_off[1] // TILE)
    level.rows[y] = level.rows[y][:x] + "#" + level.rows[y][x + 1 :]
    nav.grid.set_cost((x, y), 0)
    assert "#" in Box(level, take_off).cells()
    play(world, 1, level, 1 / 200)


def test_a_target_in_the_air_is_chased_to_where_it_will_land():
    world, hero, events = pf.World(GAP.nav()), SimpleNamespace(position=at(8, 4)), []
    agent = world.add_agent(at(10, 4))
    agent.chase(hero, on_blocked=events.append)
    for frame in range(1, 49):
        seconds = frame / 60
        hero.position = at(8, 4)[0] + 180 * seconds, at(8, 4)[1] - 480 * seconds + 600 * seconds**2
        world.tick(1 / 60)
        assert frame != 30 or agent.position[0] > hero.position[0]
    play(world, 0.5)
    assert agent.state == "arrived" and not events


@pytest.mark.parametrize("count", [3, 30])
def test_a_crowd_of_chasers_does_as_one_does_and_replays_from_a_save(count):
    level = random_level(4)
    nav = level.nav()
    world, goal = pf.World(nav), nav.surfaces[-1][0]
    starts = [start for start, _ in trips(nav, count)]
    for start in starts:
        world.add_agent(start).chase(goal)
    play(world, 0.7, level)
    assert all(agent.path for agent in world.agents)
    copied = pickle.loads(pickle.dumps(world))
    for each in (world, copied):
        play(each, 15, level, 0.05)
    assert (world.positions == copied.positions).all() and bool(world.stats["fields"]) == (count > 8)
    assert list(world.states) == ["arrived" if nav.path(start, goal) else "blocked" for start in starts]


@pytest.mark.parametrize("shared", [False, True])
def test_searches_keep_to_the_budget_and_go_on_from_a_save(shared):
    nav = random_level(4, 90, 14, extras="-").nav()
    for cell in [
        (x, y) for x in range(5, 85, 9) for y in (6, 12)
    ]:  # a save does not keep the graph's history
        for blocked in (not nav.grid.is_blocked(cell), nav.grid.is_blocked(cell)):
            nav.grid.set_blocked(cell, blocked)
            assert nav.surfaces
    world, lair = pf.World(nav, node_budget=40), nav.surfaces[-1][0]
    ends = [(start, lair if shared else goal) for start, goal in trips(nav, 20)]
    for start, goal in ends:
        world.add_agent(start).navigate_to(goal)
    expected = ["arrived" if nav.path(*each) else "blocked" for each in ends]
    copies = []
    for tick in range(900):
        if tick in (1, 4, 9, 30):
            copies.append(pickle.loads(pickle.dumps(world)))
        before = world.stats["nodes"]
        for each in (world, *copies):
            each.tick(0.05)
            assert (each.positions == world.positions).all() and each.stats["waiting"] == world.stats[
                "waiting"
            ]
        if tick < 3:
            assert world.stats["waiting"] and world.stats["nodes"] - before < 150
    assert list(world.states) == expected and "arrived" in expected and bool(world.stats["fields"]) == shared


@pytest.mark.parametrize("duration", [0, 0.5])
def test_links_are_taken_and_reported(duration):
    level = Level(["...#...", "...#...", "#######"])
    world, events = pf.World(level.nav()), []
    world.nav.grid.add_link((1, 1), (5, 1), duration=duration, kind="pipe")
    agent = world.add_agent(level.standing(0, 1))
    agent.on("link", events.append)
    order = agent.navigate_to(level.standing(6, 1))
    while not order.done and world.time < 5:
        world.tick(1 / 60)
    assert order.result == "arrived" and [event.kind for event in events] == ["pipe"]
    assert world.time == pytest.approx(duration + 2 * TILE / 180, abs=0.05)


def test_patrols_strolls_flights_and_ranges():
    world = pf.World(GAP.nav())
    patrol, stroller, coward, archer, stunned = (world.add_agent(at(9, 4)) for _ in range(5))
    order = patrol.follow([at(12, 4), at(1, 4), at(3, 4)])
    stroller.wander(distance=60, pause=0)
    coward.flee(at(8, 4), distance=120)
    archer.navigate_to(at(13, 4), stop_distance=50)
    stunned.navigate_to(at(13, 4))
    stunned.paused = True
    play(world, 6)
    assert order.result == "arrived" and patrol.position == at(3, 4)
    assert 0 < dist(stroller.position, at(9, 4)) <= 60 and dist(coward.position, at(8, 4)) >= 120
    assert dist(archer.position, at(13, 4)) == pytest.approx(50) and stunned.position == at(9, 4)


def test_options_that_make_no_sense_are_refused_by_name():
    world = pf.World(GAP.nav())
    agent = world.add_agent(at(0, 4))
    order = agent.navigate_to(at(1, 4))
    for name, value in {"avoid": True, "acceleration": 5, "turn_rate": 1, "mass": 2, "size": (3, 3)}.items():
        with pytest.raises(pf.PathfindError, match=name):
            world.add_agent(at(0, 4), **{name: value})
        with pytest.raises(pf.PathfindError, match=name):
            setattr(agent, name, value)
    for name, value in {"smooth": False, "waypoint_radius": 2, "max_nodes": 9, "nav": world.nav.grid}.items():
        with pytest.raises(pf.PathfindError, match=name):
            agent.chase(at(2, 4), **{name: value})
    with pytest.raises(pf.PathfindError, match="drive"):
        agent.drive((1, 0))
    with pytest.raises(pf.PathfindError, match="terrain_speed"):
        pf.World(world.nav, terrain_speed=True)
    assert not order.done and len(world.agents) == 1


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_it_does_not_jump_again_before_the_floor_has_stopped_it(rate):
    grid = pf.Grid.from_text(["........"] * 5 + ["###..###"], cell_size=32)
    world = pf.World(pf.Platformer(grid, size=(24, 30), run_speed=180, jump_speed=480, gravity=1200))
    x, y, falling, grounded = 48, 145, 0, True
    agent = world.add_agent((x, y))
    agent.navigate_to((149.6, 145))  # the very lip of the far side
    for _ in range(4 * rate):
        if falling < 0:
            agent.navigate_to((48, 145))
        world.tick(1 / rate)
        falling = (-480 if agent.controls.jump and grounded else falling) + 1200 / rate
        x, above, y = x + agent.controls.run * 180 / rate, y, y + falling / rate
        if grounded := (x < 108 or x > 148) and above <= 145 + 1e-6 < y:
            y, falling = 145, 0
        agent.position = x, y
    assert (agent.state, y) == ("arrived", 145)
