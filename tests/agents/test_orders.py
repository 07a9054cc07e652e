"""Orders, their events and the agent's life cycle."""

from math import dist, inf, nan
from types import SimpleNamespace

import numpy as np
import pytest
from agents.scenes import heard, in_wall, names, on_grid_or_mesh, play

import pathfind as pf

ROOMS = """
.....#......
.....#......
.....#......
.....#......
............
"""
CELLAR = """
.......###
.......#.#
.......###
"""


on = pytest.fixture(params=["grid", "mesh"])(on_grid_or_mesh)


@pytest.mark.parametrize("dt", [0.5, 0.1, 1 / 60])
def test_leftover_distance_carries_round_corners(dt):
    world = pf.World(pf.Grid.empty(20, 20, origin=(-5, -5)))
    agent = world.add_agent((0, 0), speed=30)
    agent.follow([(0, 0), (10, 0), (10, 10)])
    world.tick(0)
    assert agent.position == (0, 0)
    play(world, 0.5, dt)
    assert agent.position == pytest.approx((10, 5))
    assert agent.facing == pytest.approx((0, 1))
    world.tick(5)
    assert (agent.position, agent.state) == ((10, 10), "arrived")


@pytest.mark.parametrize(("goal", "end"), [(200, 130), (0, 70)])
def test_slow_movement_is_not_eaten_by_an_integer_rect(goal, end):
    pygame = pytest.importorskip("pygame")
    world = pf.World()
    agent = world.add_agent((100, 0), speed=30)
    sprite, arcade_sprite = (
        SimpleNamespace(rect=pygame.Rect(0, 0, 8, 8)),
        SimpleNamespace(center_x=0, position=0),
    )
    agent.attach(sprite)
    agent.navigate_to((goal, 0))
    play(world, 1, 1 / 60)
    assert sprite.rect.center == (end, 0)
    agent.attach(arcade_sprite, offset=(0, 4))
    assert arcade_sprite.position == pytest.approx((end, 4))


@pytest.mark.parametrize("dt", [1 / 60, 0.3, 100])
def test_arrives_once_round_a_wall(on, dt):
    grid = pf.Grid.from_text(ROOMS)
    world = on(grid)
    agent = world.add_agent((1.5, 0.5), speed=4, radius=0.3)
    events = heard(agent)
    agent.navigate_to((10.5, 0.5), on_arrive=events.append)
    assert agent.state == "moving"
    for _ in range(400):
        before = agent.position
        world.tick(dt)
        assert dist(before, agent.position) <= 4 * dt + 1e-9
        assert not in_wall(grid, agent.position, 0.3)
    assert (agent.position, agent.velocity, agent.state) == ((10.5, 0.5), (0, 0), "arrived")
    assert names(events) == ["arrive", "arrive"]
    assert (events[0].agent, events[0].target) == (agent, (10.5, 0.5))
    assert (events[0].path[0], events[0].path[-1]) == ((1.5, 0.5), (10.5, 0.5))


@pytest.mark.parametrize("extras", [{}, {"avoid": True}, {"acceleration": 5}])
@pytest.mark.parametrize(("radius", "state"), [(0.4, "arrived"), (0.5, "arrived"), (0.6, "blocked")])
def test_the_body_must_fit_the_door(on, radius, state, extras):
    grid = pf.Grid.from_text("...#...\n...#...\n...#...\n.......\n...#...")
    world = on(grid)
    agent = world.add_agent((1, 1), speed=2, radius=radius, **extras)
    agent.navigate_to((6, 1))
    for _ in range(400):
        world.tick(1 / 30)
        assert not in_wall(grid, agent.position, radius)
    assert agent.state == state


@pytest.mark.parametrize(("goal", "reason"), [((8.5, 1.5), "unreachable"), ((7.5, 1.5), "goal_blocked")])
@pytest.mark.parametrize("partial", [False, True])
def test_blocked_says_why(on, goal, reason, partial):
    world = on(pf.Grid.from_text(CELLAR))
    agent = world.add_agent((0.5, 1.5), speed=5, radius=0.25)
    events = heard(agent)
    agent.navigate_to(goal, partial=partial)
    play(world, 4)
    assert [(event.name, event.reason, event.target) for event in events] == [("blocked", reason, goal)]
    assert agent.state == "blocked"
    assert agent.position[0] >= 6.5 if partial else agent.position == (0.5, 1.5)


def test_max_nodes_gives_up():
    walls = np.random.default_rng(0).random((60, 60)) < 0.2
    walls[:2, :2] = walls[-2:, -2:] = False
    world = pf.World(pf.Grid.from_walls(walls))
    agent = world.add_agent((0.5, 0.5), speed=1)
    events = heard(agent)
    agent.navigate_to((59.5, 59.5), max_nodes=3)
    world.tick(0.1)
    assert [event.reason for event in events] == ["limit"]


def test_stop_distance_does_not_reach_through_a_wall(on):
    world = on(pf.Grid.from_text(ROOMS))
    agent = world.add_agent((4.5, 0.5), speed=4, radius=0.25)
    agent.navigate_to((6.5, 0.5), stop_distance=2.5)
    world.tick(0.01)
    assert (agent.state, agent.sees_target) == ("moving", False)
    world.tick(10)
    assert (agent.state, agent.sees_target) == ("arrived", True)
    assert 2.5 - 1e-6 < dist(agent.position, (6.5, 0.5)) <= 2.5


@pytest.mark.parametrize("offset", [0, 5000, 1e9])
def test_stop_distance_is_not_overshot_far_from_the_origin(offset):
    world = pf.World()
    for index in range(20):
        world.add_agent((offset + 7 + index / 3, offset - index), speed=1e9).chase(
            (offset, offset), stop_distance=0.1
        )
    play(world, 3, 1)
    assert np.hypot(*(world.positions - offset).T) == pytest.approx(0.1, abs=1e-5)
    assert all(agent.state == "arrived" for agent in world.agents)


def test_every_kind_of_target():
    rect = SimpleNamespace(left=2, top=3, right=4, bottom=5)
    world = pf.World()
    targets = [
        (3, 4),
        [3, 4],
        np.array([3, 4]),
        lambda: (3, 4),
        SimpleNamespace(position=(3, 4)),
        SimpleNamespace(pos=[3, 4]),
        SimpleNamespace(rect=rect),
        world.add_agent((3, 4), speed=0),
    ]
    for target in targets:
        world.add_agent((0, 0), speed=5).navigate_to(target)
    world.tick(1)
    assert (world.positions == (3, 4)).all()


def test_chase_arrives_anew_and_needs_no_search_in_the_open(on):
    world = on(pf.Grid.empty(30, 5))
    hero = SimpleNamespace(position=(5.0, 2.0))
    agent = world.add_agent((1, 2), speed=4, radius=0.3)
    events = heard(agent)
    agent.chase(hero, stop_distance=1)
    play(world, 2)
    play(world, 3, each=lambda: setattr(hero, "position", (hero.position[0] + 0.02, 2)))
    assert names(events) == ["arrive"]
    hero.position = 20, 2
    world.tick(0.1)
    assert agent.state == "moving"
    play(world, 5)
    assert names(events) == ["arrive", "arrive"]
    assert agent.position == pytest.approx((19, 2))
    assert world.stats["searches"] == 0


def test_chase_waits_beside_a_target_that_is_cut_off(on):
    grid = pf.Grid.from_text(CELLAR)
    world = on(grid)
    agent = world.add_agent((0.5, 1.5), speed=5, radius=0.25)
    events = heard(agent)
    agent.chase((8.5, 1.5))
    play(world, 5)
    assert (names(events), agent.state, world.stats["searches"]) == (["blocked"], "blocked", 1)
    assert agent.position[0] >= 6.5
    grid.set_blocked((7, 1), False)
    play(world, 2)
    assert (names(events), agent.position) == (["blocked", "arrive"], (8.5, 1.5))


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        ({}, 15, 41),
        ({"repath_every": 2}, 4, 6),
        ({"repath_every": None}, 1, 1),
        ({"repath_tolerance": 50}, 1, 1),
    ],
)
@pytest.mark.parametrize("wall", [ROOMS, ROOMS.replace("............", ".....#......")])
def test_searches_are_throttled(options, least, most, wall):
    world = pf.World(pf.Grid.from_text(wall))
    world.add_agent((0.5, 0.5), speed=0.01).chase(
        lambda: (7 + world.time % 1 * 4.5, world.time / 3), **options
    )
    play(world, 10)
    assert least <= world.stats["searches"] + world.stats["cache_hits"] <= most


@pytest.mark.parametrize("extras", [{}, {"avoid": True}])
def test_a_new_wall_is_never_walked_through(on, extras):
    grid = pf.Grid.empty(12, 5)
    world = on(grid)
    agent = world.add_agent((0.5, 0.5), speed=3, radius=0.3, **extras)
    agent.navigate_to((11.5, 0.5))
    while agent.position[0] < 4.5:
        world.tick(0.05)
    grid.fill((5, 0, 1, 4), 0)
    for _ in range(150):
        world.tick(0.05)
        assert not in_wall(grid, agent.position, 0.3)
    assert agent.state == "arrived"


def test_never_repathing_is_blocked_when_the_route_closes():
    grid = pf.Grid.from_text(ROOMS)
    world = pf.World(grid)
    agent = world.add_agent((0.5, 0.5), speed=3)
    agent.navigate_to((10.5, 0.5), repath_every=None)
    world.tick(0.1)
    grid.set_blocked((5, 4))
    play(world, 5)
    grid.set_blocked((5, 2), False)
    play(world, 5)
    assert agent.state == "blocked"
    agent.repath()
    play(world, 5)
    assert agent.state == "arrived"


def test_only_those_whose_route_an_edit_affects_replan(on):
    grid = pf.Grid.from_text(ROOMS.strip() + "\n############" + ROOMS)
    world = on(grid)
    upper, lower = (world.add_agent((0.5, y), speed=1, radius=0.2) for y in (0.5, 6.5))
    upper.navigate_to((10.5, 0.5))
    lower.navigate_to((10.5, 6.5))
    world.tick(0.1)
    path = upper.path
    grid.set_blocked((5, 10))
    grid.set_blocked((5, 7), False)
    play(world, 1)
    assert upper.path is path
    assert world.stats["searches"] == 3


@pytest.mark.parametrize("order", ["navigate_to", "chase"])
def test_mud_is_walked_round(order):
    costs = np.ones((9, 12))
    costs[1:8, 4:8] = 20
    world = pf.World(pf.Grid(costs))
    agent = world.add_agent((0.5, 4.5), speed=3)
    getattr(agent, order)((11.5, 4.5))
    for _ in range(300):
        world.tick(1 / 30)
        x, y = agent.position
        assert not (4.01 < x < 7.99 and 1.01 < y < 7.99)
    assert agent.state == "arrived"


def test_a_route_that_turns_dear_is_left():
    grid = pf.Grid.empty(30, 7)
    world = pf.World(grid)
    agent = world.add_agent((0.5, 3.5), speed=3)
    agent.navigate_to((29.5, 3.5))
    world.tick(0.1)
    grid.fill((15, 1, 3, 5), 50)
    for _ in range(400):
        world.tick(1 / 30)
        assert not (15.01 < agent.position[0] < 17.99 and 1.01 < agent.position[1] < 5.99)
    assert agent.state == "arrived"


@pytest.mark.parametrize("extras", [{}, {"avoid": True}])
def test_one_way_cells(extras):
    grid = pf.Grid.empty(7, 1)
    grid.set_passage((3, 0), enter="W", leave="E")
    for start, goal, state in ((0.5, 6.5, "arrived"), (6.5, 0.5, "blocked")):
        world = pf.World(grid)
        agent = world.add_agent((start, 0.5), speed=3, radius=0.3, **extras)
        agent.navigate_to((goal, 0.5))
        play(world, 3)
        assert agent.state == state


@pytest.mark.parametrize("extras", [{}, {"avoid": True}])
def test_a_link_is_taken_even_with_the_goal_in_view(extras):
    grid = pf.Grid.empty(12, 1)
    grid.add_link((0, 0), (11, 0))
    world = pf.World(grid)
    agent = world.add_agent((2.5, 0.5), speed=1, radius=0.3, **extras)
    events = heard(agent)
    agent.navigate_to((10.5, 0.5))
    play(world, 3.2)
    assert names(events) == ["link", "arrive"]
    assert events[0].link == ((0.5, 0.5), (11.5, 0.5))


def test_unsmoothed_routes_keep_to_the_grids_steps():
    world = pf.World(pf.Grid.empty(6, 6, diagonal="never"))
    agent = world.add_agent((0.5, 0.5), speed=1)
    agent.navigate_to((5.5, 4.5), smooth=False)
    while agent.state == "moving":
        world.tick(0.25)
        assert min(map(abs, agent.facing)) == 0
    assert world.time == pytest.approx(9, abs=0.3)


def test_an_order_can_use_another_map_and_speed():
    grid = pf.Grid.from_text(ROOMS)
    world = pf.World(grid)
    bird = world.add_agent((0.5, 0.5), speed=1)
    bird.navigate_to((10.5, 0.5), nav=pf.NavMesh(pf.Grid.empty(12, 5)), speed=10)
    world.tick(1)
    assert bird.state == "arrived"
    bird.navigate_to((0.5, 0.5))
    world.tick(1)
    assert bird.position[1] > 0.5
    assert dist(bird.position, (10.5, 0.5)) == pytest.approx(1)


@pytest.mark.parametrize(
    "make_target", [lambda: (10.5, 0.5), lambda: [10.5, 0.5], lambda: lambda: (10.5, 0.5)]
)
@pytest.mark.parametrize("order", ["navigate_to", "chase"])
def test_the_same_order_in_every_frame_is_one_order(order, make_target):
    world = pf.World(pf.Grid.from_text(ROOMS))
    once, always = (world.add_agent((0.5, 0.5), speed=4) for _ in range(2))
    events = []
    getattr(once, order)((10.5, 0.5))
    for _ in range(200):
        getattr(always, order)(make_target(), on_arrive=lambda event: events.append(event))
        world.tick(1 / 30)
        assert dist(once.position, always.position) < 0.5
    assert len(events) == 1
    assert world.stats["searches"] == 1


def test_a_repeat_may_change_the_speed():
    world = pf.World(pf.Grid.from_text(ROOMS))
    agent = world.add_agent((0.5, 0.5), speed=1)
    events = heard(agent)
    play(world, 0.5, each=lambda: agent.chase((10.5, 0.5), speed=2 + world.time))
    assert dist(agent.velocity, (0, 0)) == pytest.approx(2.5 - 1 / 30)
    play(world, 5, each=lambda: agent.chase((10.5, 0.5), speed=2 + world.time))
    assert (names(events), world.stats["searches"]) == (["arrive"], 1)


def test_a_patrol_loops_round_walls(on):
    grid = pf.Grid.from_text(ROOMS)
    world = on(grid)
    agent = world.add_agent((0.5, 0.5), speed=6, radius=0.3)
    events = heard(agent)
    laps, side = 0, False
    for _ in range(600):
        agent.follow([(0.5, 0.5), (10.5, 0.5)], loop=True)
        world.tick(1 / 30)
        assert not in_wall(grid, agent.position, 0.3)
        laps, side = laps + (side != (agent.position[0] > 5.5)), agent.position[0] > 5.5
    assert laps >= 8
    assert not events


@pytest.mark.parametrize("points", [[(0, 0)], [(1, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)]])
def test_a_loop_ends_its_tick_at_any_dt(points):
    world = pf.World()
    agent = world.add_agent((0, 0), speed=1e6)
    agent.follow(points, loop=True)
    world.tick(1e9)
    assert max(agent.position) <= 1


def test_following_a_cell_path_through_a_link():
    grid = pf.Grid.from_text("..#..", cell_size=10)
    grid.add_link((1, 0), (3, 0))
    world = pf.World(grid)
    agent = world.add_agent((5, 5), speed=10)
    events = heard(agent)
    agent.follow(grid.cell_path((0, 0), (4, 0)))
    world.tick(2)
    assert (names(events), agent.position) == (["link", "arrive"], (45, 5))


@pytest.mark.parametrize(("as_mesh", "end"), [(True, (25, 5)), (False, (2, 0))])
def test_following_a_cell_path_off_the_grid(as_mesh, end):
    grid = pf.Grid.empty(3, 1, cell_size=10)
    world = pf.World(pf.NavMesh(grid) if as_mesh else None)
    agent = world.add_agent((5, 5), speed=10)
    agent.follow(grid.cell_path((0, 0), (2, 0)))
    world.tick(5)
    assert agent.position == end


def test_a_room_of_polygons():
    hole = [(4, 4), (6, 4), (6, 6), (4, 6)]
    world = pf.World(pf.NavMesh.from_polygons([(0, 0), (10, 0), (10, 10), (0, 10)], [hole]))
    lone = world.add_agent((1, 5), speed=1)
    lone.navigate_to((9, 5))
    for start, goal in (((1, 5), (9, 5)), ((9, 5), (1, 5)), ((5, 1), (5, 9))):
        world.add_agent(start, speed=1.5, radius=0.5, avoid=True).navigate_to(goal)
    for _ in range(833):
        assert lone.state == "moving"
        world.tick(0.01)
        assert np.hypot(*np.maximum(np.abs(world.positions[1:] - 5) - 1, 0).T).min() > 0.5 - 1e-6
    assert lone.state == "arrived"  # 8.32456 long
    play(world, 5)
    assert all(agent.state == "arrived" for agent in world.agents)


def test_fleeing_leaves_the_room_and_can_be_cornered(on):
    world = on(pf.Grid.from_text(ROOMS))
    agent = world.add_agent((3.5, 0.5), speed=4, radius=0.3)
    events = heard(agent)
    play(world, 10, each=lambda: agent.flee((0.5, 0.5), distance=7))
    assert dist(agent.position, (0.5, 0.5)) >= 7
    assert (names(events)[-1], names(events).count("arrive"), agent.state) == ("arrive", 1, "arrived")
    agent.flee((6.5, 0.5), distance=50)
    play(world, 10)
    assert (events[-1].reason, agent.state) == ("cornered", "blocked")


def test_wandering_stays_near_home_and_out_of_walls(on):
    grid = pf.Grid.from_text(ROOMS)
    world = on(grid, seed=3)
    agent = world.add_agent((3.5, 2.5), speed=2, radius=0.3)
    cells, states = set(), set()
    for _ in range(600):
        agent.wander(distance=3, pause=(0.1, 0.5))
        world.tick(0.1)
        assert dist(agent.position, (3.5, 2.5)) <= 3 and not in_wall(grid, agent.position, 0.3)
        cells.add(grid.cell_at(agent.position))
        states.add(agent.state)
    assert len(cells) > 10
    assert states == {"idle", "moving"}
    agent.stop()
    here = agent.position
    play(world, 3)
    assert (agent.position, agent.target, agent.state) == (here, None, "idle")


def test_a_body_that_physics_moves_recovers(on):
    grid = pf.Grid.from_text(ROOMS)
    world = on(grid)
    agent = world.add_agent((0.5, 0.5), speed=3, radius=0.3)
    agent.navigate_to((10.5, 0.5), waypoint_radius=0.3, stop_distance=0.2)
    body, velocity = np.array(agent.position), np.zeros(2)
    for frame in range(900):
        agent.position = body = np.array([1.5, 0.5]) if frame == 150 else body
        world.tick(1 / 60)
        velocity += 0.2 * (agent.velocity - velocity)
        for axis in np.eye(2):
            if not in_wall(grid, body + axis * velocity / 60, 0.3):
                body = body + axis * velocity / 60
    assert agent.state == "arrived"
    assert dist(body, (10.5, 0.5)) < 0.6


def test_acceleration_is_limited():
    world = pf.World()
    agent = world.add_agent((0, 0), speed=5, acceleration=4)
    agent.follow([(10, 0), (10, 10)])
    speeds = []
    for _ in range(400):
        before = agent.velocity
        world.tick(0.02)
        assert dist(before, agent.velocity) <= 4 * 0.02 + 1e-9
        speeds.append(dist(agent.velocity, (0, 0)))
    assert max(speeds) == pytest.approx(5)
    assert (agent.state, agent.velocity) == ("arrived", (0, 0))
    assert agent.position == pytest.approx((10, 10), abs=1e-3)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda agent: agent.navigate_to((nan, 0)),
        lambda agent: agent.navigate_to(None),
        lambda agent: agent.navigate_to("ab"),
        lambda agent: agent.navigate_to((1, 2, 3)),
        lambda agent: agent.navigate_to((1, 1), speed=-1),
        lambda agent: agent.navigate_to((1, 1), speed=[]),
        lambda agent: agent.navigate_to((1, 1), nav="map"),
        lambda agent: agent.chase(agent),
        lambda agent: agent.chase((1, 1), repath_every=(2, 1)),
        lambda agent: agent.chase((1, 1), max_nodes=0.5),
        lambda agent: agent.chase((1, 1), on_arrive=3),
        lambda agent: agent.chase(lambda: None),
        lambda agent: agent.follow([]),
        lambda agent: agent.follow(3),
        lambda agent: agent.flee((0, 0), distance=inf),
        lambda agent: agent.wander(distance=1, pause="long"),
        lambda agent: agent.on("arrived", print),
        lambda agent: agent.attach(3),
        lambda agent: setattr(agent, "position", (inf, 0)),
        lambda agent: setattr(agent, "facing", (0, 0)),
        lambda agent: setattr(agent, "brain", "clever"),
    ],
)
def test_misuse_leaves_the_order_as_it_was(misuse):
    world = pf.World()
    agent = world.add_agent((0, 0), speed=5)
    agent.navigate_to((3, 4))
    with pytest.raises(pf.PathfindError):
        misuse(agent)
    world.tick(1)
    assert (agent.position, agent.state) == ((3, 4), "arrived")


def test_a_bare_rect_is_a_target_that_moves():
    rect = pytest.importorskip("pygame").Rect(10, 0, 4, 6)
    world = pf.World()
    agent = world.add_agent((0, 0), speed=50)
    agent.chase(rect)
    rect.x = 20
    play(world, 1)
    assert agent.position == (22, 3)


def test_roaming_at_the_edge_of_the_range_of_points():
    world = pf.World(pf.Grid.empty(9, 9))
    world.add_agent((5, 2), speed=1).flee((7, 2), distance=1e15)
    world.add_agent((5, 2), speed=1).wander(distance=2, around=(-1e15, 1))
    play(world, 5)
    assert ((world.positions >= 0) & (world.positions <= 9)).all()


def test_arguments_of_odd_types_are_refused():
    agent = pf.World().add_agent((0, 0), speed=1)
    for call in (agent.on, agent.off, agent.attach, lambda value: pf.World(seed=value)):
        for value in (np.ones(2), "no"):
            with pytest.raises(pf.PathfindError):
                call(value)


def test_one_who_is_cornered_stands_still_until_it_is_moved():
    world = pf.World(pf.NavMesh.from_polygons((768, 248, 194, 204), radius=7))
    agent = world.add_agent((900, 350), speed=55, radius=7)
    events = heard(agent)
    agent.flee((860, 350), distance=200)
    play(world, 10)
    corner = agent.position
    play(world, 5)
    assert [event.reason for event in events] == ["cornered"] and agent.position == corner
    agent.position = 880, 350
    play(world, 10)
    assert min(dist(corner, (860, 350)), dist(agent.position, (860, 350))) > 115
