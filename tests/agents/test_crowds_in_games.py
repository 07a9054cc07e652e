"""Crowds among the things that games do to them: building, shutting gates, and standing in the way."""

from math import dist

import numpy as np
import pytest
from agents.scenes import all_arrived, heard, in_wall, names, on_grid_or_mesh, play, run

import pathfind as pf

new_world = pytest.fixture(params=["grid", "mesh"])(on_grid_or_mesh)


def walled(width, height, wall, *gaps):
    grid = pf.Grid.empty(width, height)
    grid.fill(wall, 0)
    for gap in gaps:
        grid.fill(gap, 1)
    return grid


def army(world, count, corner, columns=5, gap=1.1, **body):
    body = {"radius": 0.31, "speed": 3, "avoid": True} | body
    places = np.add(corner, gap * np.column_stack(np.divmod(np.arange(count), columns)[::-1]))
    return [world.add_agent(place, **body) for place in places]


def finish(world, order, seconds):
    end = world.time + seconds
    while not order.done and world.time < end:
        world.tick(1 / 30)
    return order.result


@pytest.mark.parametrize("count", [1, 10])
def test_a_chaser_that_is_too_big_for_a_door_lets_others_through(new_world, count):
    world = new_world(walled(24, 14, (15, 0, 1, 14), (15, 7, 1, 1)))
    hero = world.add_agent((20.5, 7.5), radius=0.35, speed=4, avoid=[])
    world.add_agent((12, 7.5), radius=0.7, mass=5, speed=3, avoid=True).chase(hero)
    assert finish(world, world.move_together(army(world, count, (2, 5), 2), hero), 45) == "arrived"


def test_an_order_ends_behind_a_chaser_that_cannot_be_pushed_from_a_door():
    world = pf.World(walled(24, 14, (15, 0, 1, 14), (15, 7, 1, 1)))
    world.add_agent((14, 7.5), radius=0.7, speed=3, avoid=True, pushable=False).chase((20.5, 7.5))
    assert finish(world, army(world, 1, (2, 7.5))[0].navigate_to((20.5, 7.5)), 20) == "blocked"


@pytest.mark.parametrize("formation", ["box", "wedge", "keep"])
@pytest.mark.parametrize("site", [(24, 11, 2, 2), (41, 12, 2, 2)])
def test_a_formation_gets_round_a_new_building_on_its_way_or_its_places(new_world, formation, site):
    grid = pf.Grid.empty(50, 24)
    world = new_world(grid)
    order = world.move_together(army(world, 25, (3, 10)), (40.5, 12), formation)
    play(world, 1)
    grid.add_obstacle(site)
    assert finish(world, order, 40) == "arrived"
    assert np.hypot(*(world.positions - (40.5, 12)).T).max() < 6


def test_a_formation_with_no_room_at_its_goal_gathers_there():
    world = pf.World(walled(30, 14, (16, 0, 14, 14), (16, 6, 8, 2)))
    assert finish(world, world.move_together(army(world, 60, (2, 2), 8), (22, 7), "box"), 60) == "arrived"


@pytest.mark.parametrize("avoid", [False, True])
def test_one_on_whom_a_gate_shuts_comes_out_of_it_although_its_goal_is_cut_off(new_world, avoid):
    grid = walled(20, 10, (10, 0, 2, 10), (10, 4, 2, 2))
    world = new_world(grid)
    (agent,) = army(world, 1, (10.3, 5), avoid=avoid)
    order = agent.navigate_to((18, 5))
    world.tick(0.01)
    grid.add_obstacle((10, 4, 2, 2))
    assert (finish(world, order, 2), order.reason) == ("blocked", "unreachable")
    assert not in_wall(grid, agent.position, agent.radius)


def test_a_throng_at_the_end_of_a_corridor_spreads_into_the_room(new_world):
    world = new_world(walled(40, 14, (12, 0, 28, 14), (12, 7, 18, 1), (30, 3, 9, 9)))
    assert finish(world, world.move_together(army(world, 40, (2, 3), 6), (30.3, 7.5)), 45) == "arrived"
    assert np.hypot(*(world.positions - (30.3, 7.5)).T).max() < 5


def test_those_who_fill_a_gate_are_back_at_their_posts_after_an_army_has_passed(new_world):
    world = new_world(walled(40, 16, (18, 0, 5, 16), (18, 7, 5, 3)))
    army(world, 24, (17.5, 7.5), 8, gap=0.875)
    posts = world.positions
    assert finish(world, world.move_together(army(world, 30, (3, 5)), (34, 8)), 45) == "arrived"
    play(world, 30)
    # Those who are back first may shut a few out.
    assert (np.hypot(*(world.positions[:24] - posts).T) > 0.35).sum() <= 4


def test_a_formation_does_not_carry_off_those_who_come_the_other_way():
    world = pf.World(pf.Grid.empty(50, 24))
    world.move_together(army(world, 49, (3, 8), 7, radius=0.4), (44, 12), "keep")
    world.move_together(army(world, 49, (40, 8), 7, radius=0.4), (6, 12), "line")
    x = run(world, lambda: all_arrived(world), 900, 1 / 30)[2][:, 49:, 0]
    assert all_arrived(world) and (x - np.minimum.accumulate(x)).max() < 6


def test_chasers_who_make_room_keep_their_distance_from_a_target_by_a_wall(new_world):
    world, target = new_world(walled(20, 12, (10, 2, 1, 8))), (11.25, 6)
    for agent in army(world, 6, (3, 2), 1, gap=1.5):
        agent.chase(target, stop_distance=1.25)
    play(world, 20)
    assert min(dist(at, target) for at in world.positions) > 0.8


def mixed_wave(world, count, corner, seed):
    kinds = [(0.19, 0.5, 4.5), (0.28, 1, 2.8), (0.34, 2, 2.3), (0.47, 8, 1.6)]
    wave = army(world, count, corner)
    for agent, kind in zip(wave, np.random.default_rng(seed).integers(4, size=count), strict=True):
        agent.radius, agent.mass, agent.speed = kinds[kind]
    return wave


@pytest.mark.parametrize("seed", range(8))
def test_the_order_of_one_whom_chasers_shut_in_a_hut_ends(new_world, seed):
    world = new_world(walled(14, 12, (5, 1, 4, 4), (6, 2, 2, 2), (7, 4, 1, 1)))
    (hero,) = army(world, 1, (6.5, 2.5))
    for agent in mixed_wave(world, 12, (1, 8), seed):
        agent.chase(hero)
    play(world, 12)
    assert finish(world, hero.navigate_to((1.5, 10.5)), 120) in ("arrived", "blocked")


def test_an_order_ends_against_a_player_who_keeps_pushing():
    world = pf.World(pf.Grid.empty(20, 1))
    other, player = army(world, 2, (0.5, 0.5), radius=0.45)
    player.pushable = False
    player.drive((-1, 0))
    assert finish(world, other.navigate_to((15, 0.5)), 12) == "blocked"
    assert player.position[0] <= 1.6


@pytest.mark.parametrize("seed", range(4))
def test_a_mixed_wave_builds_no_lasting_arch_over_a_door(new_world, seed):
    world = new_world(walled(24, 11, (8, 0, 1, 11), (8, 5, 1, 1)))
    world.move_together(mixed_wave(world, 30, (1, 2.5), seed), (19, 5.5))
    waiting = (run(world, lambda: world.positions[:, 0].min() > 9, 1200, 1 / 30)[2][..., 0] < 9).sum(axis=1)
    assert waiting[-1] == 0 and np.bincount(waiting).max() < 8 * 30


def test_a_guard_steps_aside_for_a_heavy_wave():
    carried = []
    for seed in range(9):
        world = pf.World(walled(30, 14, (10, 0, 2, 14), (10, 6, 2, 3)))
        army(world, 1, (10.5, 7.5), radius=0.38, mass=2)
        order = world.move_together(mixed_wave(world, 24, (1, 5), seed), (26, 7.5))
        carried.append(run(world, lambda order=order: order.done, 900, 1 / 30)[2][:, 0, 0].max() - 10.5)
    assert sorted(carried)[-2] < 5


@pytest.mark.parametrize("from_guard", [False, True])
def test_one_who_flees_is_cornered_by_a_guard_in_the_only_door_until_that_leaves(new_world, from_guard):
    world = new_world(walled(20, 20, (5, 1, 4, 4), (6, 2, 2, 2), (7, 4, 1, 1)))
    (guard,), (thief,) = army(world, 1, (7.5, 4.5), speed=0), army(world, 1, (7, 3))
    events = heard(thief)
    thief.flee(guard if from_guard else (7, 0.5), distance=6)
    play(world, 30)
    assert [(event.name, event.reason) for event in events] == [("blocked", "cornered")]
    guard.position = (7.5, 0.5)
    play(world, 30)
    assert names(events) == ["blocked", "arrive"]


def test_a_patrol_with_nobody_near_reaches_its_very_points():
    world, corners = pf.World(), [(6, 0), (6, 4), (0, 4), (0, 0)]
    army(world, 1, (0, 0))[0].follow(corners, loop=True)
    trail = [world.tick(1 / 30) or world.positions[0] for _ in range(300)]
    assert all(min(dist(at, corner) for at in trail) < 1e-6 for corner in corners)


@pytest.mark.parametrize("door", [(20, 9, 1, 1), (20, 9, 1, 2), (20, 10, 1, 1)])
def test_an_army_fills_a_room_that_is_too_small_before_the_rest_stop_outside(new_world, door):
    world = new_world(walled(34, 20, (20, 6, 8, 8), (21, 7, 6, 6), door))
    order = world.move_together(army(world, 90, (3, 4), 9, radius=0.38), (24, 10))
    assert finish(world, order, 90) == "arrived"
    inside = (abs(world.positions - (24, 10)) < 3).all(axis=1).sum()
    assert inside * np.pi * 0.38**2 > 0.55 * 6 * 6


@pytest.mark.parametrize("radius", [0.75, 0.8, 0.85])
def test_a_heavy_body_pushes_a_plug_of_light_ones_out_of_a_corridor(new_world, radius):
    world = new_world(walled(40, 12, (12, 0, 14, 12), (12, 5, 14, 2)))
    army(world, 36, (13, 5.33), 15, gap=0.66)
    (heavy,) = army(world, 1, (6, 6), radius=radius, mass=10, speed=2)
    assert finish(world, heavy.navigate_to((35, 6)), 45) == "arrived"


def test_a_horde_waits_all_round_its_target():
    world = pf.World(pf.Grid.empty(80, 60))
    hero = world.add_agent((50, 30), radius=0.4, speed=3, avoid=[])
    for agent in army(world, 200, (15, 22), 14, radius=0.4):
        agent.chase(hero)
    play(world, 30)
    packed = 0.4 * (200 / 0.8) ** 0.5
    assert dist(world.positions.mean(axis=0), (50, 30)) < 0.4 * packed
    assert np.hypot(*(world.positions - (50, 30)).T).max() < 1.5 * packed and not world.velocities.any()


def test_a_stream_settles_although_its_first_is_jostled_on_the_very_goal(new_world):
    world = new_world(walled(40, 24, (14, 0, 1, 24), (14, 11, 1, 2)))
    assert (
        finish(world, world.move_together(army(world, 50, (3, 8), 9, radius=0.38), (28, 12)), 18) == "arrived"
    )


def upstairs(new_world, floor):
    grid = walled(50, 30, (25, 0, 25, 30), floor)
    grid.add_link((20, 15), (36, 14), duration=0.7)
    world = new_world(grid)
    return world, world.move_together(army(world, 60, (4, 10), 8, radius=0.4), (37.5, 14.5))


def test_those_who_gather_at_the_head_of_the_stairs_shut_nobody_out(new_world):
    world, order = upstairs(new_world, (30, 0, 20, 30))
    assert finish(world, order, 30) == "arrived" and world.positions[:, 0].min() > 30


def test_those_for_whom_a_tower_has_no_room_gather_at_the_foot_of_its_stairs(new_world):
    world, order = upstairs(new_world, (35, 12, 5, 5))
    assert finish(world, order, 40) == "arrived" and (world.positions[:, 0] > 30).sum() >= 25


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_a_heavy_body_that_is_slow_to_speed_up_wades_through_a_throng(fps):
    world = pf.World(pf.Grid.empty(50, 30))
    finish(world, world.move_together(army(world, 80, (15, 10), 10, radius=0.4), (25, 15)), 20)
    (ram,) = army(world, 1, (12, 15), radius=1.2, speed=1.5, mass=100, acceleration=2)
    order = ram.navigate_to((38, 15))
    trail = run(world, lambda: order.done, 30 * fps, 1 / fps)[2][:, -1]
    assert order.result == "arrived"
    assert np.diff(trail[:, 0], 2).max() * fps**2 < 2 * 1.5


def test_a_heap_of_mixed_masses_comes_to_rest():
    world = pf.World(pf.Grid.empty(50, 30))
    for index in range(40):
        army(world, 1, (25, 15), radius=0.4, mass=1 + 4 * (index % 2))
    play(world, 30)
    assert not np.ptp(run(world, lambda: False, 30)[2], axis=0).any()


@pytest.mark.parametrize("fps", [30, 60])
def test_nobody_trembles_as_a_mixed_army_packs_into_a_street(fps):
    world = pf.World(walled(30, 14, (0, 0, 30, 14), (0, 3, 30, 8)))
    order = world.move_together(mixed_wave(world, 35, (1, 3.6), 0), (25, 7))
    steps = np.diff(run(world, lambda: order.done, 40 * fps, 1 / fps)[2], axis=0)
    reverses = (steps[1:] * steps[:-1]).sum(axis=2) < -(0.015**2)
    assert order.result == "arrived" and (reverses[1:] & reverses[:-1]).sum(axis=0).max() < fps / 2


@pytest.mark.parametrize("gathering_at", [13, 14, 15])
def test_a_throng_that_has_gathered_at_a_gate_makes_way_for_a_truck(new_world, gathering_at):
    world = new_world(walled(25, 12, (12, 0, 1, 12), (12, 4, 1, 3)))
    finish(world, world.move_together(army(world, 40, (15, 3), 8, speed=2), (gathering_at, 5.5)), 30)
    (truck,) = army(world, 1, (2, 5.5), radius=1.2, mass=50)
    assert finish(world, truck.navigate_to((23, 5.5)), 20) == "arrived"


@pytest.mark.parametrize("pushable", [False, True])
@pytest.mark.parametrize("aside", [0.2, 0.5, 0.6, 0.7, 0.8])
def test_one_whose_chaser_stands_by_its_goal_arrives(pushable, aside):
    world = pf.World(pf.Grid.empty(16, 11))
    (hero,) = army(world, 1, (8, 5.5), radius=0.375, speed=5, pushable=pushable)
    army(world, 1, (6.2, 5.5 + aside), radius=0.375)[0].chase(hero, stop_distance=2)
    assert finish(world, hero.navigate_to((6.2, 5.5)), 2) == "arrived"


def flock_in_a_room(world, threat, distance):
    flock = [
        world.add_agent((38 - 1.5 * (i % 6), 30.2 + 1.5 * (i // 6)), speed=5.5, radius=0.7, avoid=True)
        for i in range(30)
    ]
    for sheep in flock:
        sheep.flee(threat, distance=distance)
    return flock


def test_a_flock_that_is_cornered_in_a_pen_says_so_and_stands_until_the_gate_opens(new_world):
    grid = walled(60, 60, (19, 19, 22, 22), (20, 20, 20, 20))
    world = new_world(grid)
    flock = flock_in_a_room(world, (29, 29), 20)
    events = [heard(sheep) for sheep in flock]
    play(world, 40)
    before = world.positions
    play(world, 5)
    assert all([event.reason for event in each] == ["cornered"] for each in events)
    assert all(sheep.state == "blocked" for sheep in flock) and abs(world.positions - before).max() < 0.7
    for y in range(20, 40):
        grid.set_cost((40, y), 1)
    play(world, 40)
    assert all(sheep.state == "arrived" for sheep in flock)


def test_one_who_flees_to_a_place_that_is_taken_picks_another(new_world):
    world = new_world(walled(60, 60, (19, 19, 22, 22), (20, 20, 20, 20), (19, 28, 1, 4)))
    flock = flock_in_a_room(world, (21.5, 30), 24)
    play(world, 40)
    assert all(sheep.state == "arrived" for sheep in flock)


@pytest.mark.parametrize("dogs", [1, 2, 4, 8])
@pytest.mark.parametrize("stop_distance", [0, 1, 3])
def test_followers_make_way_for_their_leader_in_a_corridor(new_world, dogs, stop_distance):
    world = new_world(walled(40, 15, (10, 0, 10, 15), (10, 7, 10, 1)))
    hero = world.add_agent((11.5, 7.5), speed=4, radius=0.4, avoid=True)
    for dog in army(world, dogs, (21, 6), 3, speed=3):
        dog.chase(hero, stop_distance=stop_distance)
    play(world, 8)
    assert finish(world, hero.navigate_to((36, 7.5)), 15) == "arrived"


def test_a_wall_that_is_built_across_a_detour_ends_it_at_once():
    mesh = pf.NavMesh.from_polygons((0, 0, 60, 40))
    world = pf.World(mesh)
    for y in range(17, 24):
        world.add_agent((30, y), speed=0, radius=0.5, avoid=True)
    worker = world.add_agent((12, 20), speed=4, radius=0.5, avoid=True)
    order = worker.navigate_to((50, 20))
    run(world, lambda: abs(worker.position[1] - 20) > 0.1, 300, 1 / 60)
    assert worker.position[0] < 20  # it has begun to go round them
    mesh.add_obstacle((25, 12, 1, 16))
    x, y = run(world, lambda: order.done, 1200, 1 / 60)[2][:, -1].T
    assert order.result == "arrived" and not ((x > 24.4) & (x < 25) & (abs(y - 20) < 6)).any()


def test_a_solid_player_who_presses_on_a_wanderer_is_not_driven_back():
    world = pf.World(pf.NavMesh(walled(13, 3, (0, 0, 13, 3), (0, 1, 13, 1)), radius=0.3125), seed=0)
    player = world.add_agent((8.5, 1.5), speed=3.5, radius=0.3125, avoid=True, pushable=False)
    world.add_agent((11.5, 1.5), speed=2.2, radius=0.3125, avoid=True).wander(distance=3.75)
    player.drive((3.5, -3.5))
    trail = run(world, lambda: world.time > 15, 900, 1 / 30)[2][:, 0, 0]
    assert np.diff(trail).min() > -1e-3
