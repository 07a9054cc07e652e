"""Situations in which crowds are known to lock, to give up or to arrive falsely."""

import copy
import pickle
from math import dist

import numpy as np
import pytest
from agents.scenes import all_arrived, door, heard, play, run
from agents.solvable_scenes import make, play_out

import pathfind as pf


def linked(**options):
    grid = pf.Grid.from_text(".....#.....\n" * 3)
    grid.add_link((4, 1), (6, 1), **options)
    return pf.World(grid)


def send(world, start, goal, speed=2, radius=0.4, **options):
    agent = world.add_agent(start, speed=speed, radius=radius, avoid=True, **options)
    agent.navigate_to(goal)
    return agent


@pytest.mark.parametrize("duration", [0, 1])
def test_two_cross_a_link_in_opposite_directions(duration):
    world = linked(duration=duration, kind="jump")
    events = heard(send(world, (0.5, 1.5), (10.5, 1.5)))
    send(world, (10.5, 1.5), (0.5, 1.5))
    assert 40 + 10 * duration <= run(world, lambda: all_arrived(world), 100)[0] <= 100
    assert [(event.name, event.kind) for event in events] == [("link", "jump"), ("arrive", None)]


def test_one_lands_beside_a_statue_on_the_far_end_of_a_link():
    world = linked()
    statue = world.add_agent((6.5, 1.5), speed=0, radius=0.4, avoid=True)
    agent = send(world, (0.5, 1.5), (10.5, 1.5))
    assert run(world, lambda: agent.order.done, 100)[1] < 1e-6
    assert (agent.state, statue.position) == ("arrived", (6.5, 1.5))


def test_a_statue_by_a_wall_is_passed_on_its_open_side():
    world = pf.World(pf.Grid.empty(20, 8))
    world.add_agent((10, 0.6), speed=0, radius=0.4, avoid=True)
    agent = send(world, (2, 0.4), (18, 0.4))
    play(world, 10)
    assert agent.state == "arrived"


@pytest.mark.parametrize("radius", np.linspace(0.1, 0.5, 17).tolist())
def test_two_pass_in_a_door_at_every_radius_that_fits(radius):
    world = pf.World(pf.Grid.from_text("....#....\n" * 2 + ".........\n" + "....#....\n" * 2))
    for start, goal in ((0.5, 8.5), (8.5, 0.5)):
        send(world, (start, 2.5), (goal, 2.5), radius=radius)
    steps, overlap, _ = run(world, lambda: all_arrived(world), 360, 1 / 30)
    assert steps <= 360 and overlap < 0.021


def test_idlers_beside_the_goal_do_not_cause_an_early_arrival():
    world = pf.World()
    idlers = {at: world.add_agent(at, speed=250, radius=24, avoid=True) for at in ((0, -64), (64, 0))}
    agent = send(world, (200, -200), (0, 0), speed=250, radius=24)
    play(world, 6, 1 / 60)
    assert agent.state == "arrived" and dist(agent.position, (0, 0)) < 0.01
    assert all(dist(at, idler.position) < 0.01 for at, idler in idlers.items())


def test_a_distant_bullet_changes_nothing_for_the_others():
    worlds = [pf.World(), pf.World()]
    for world in worlds:
        for index in range(300):
            send(world, (0, index * 2), (100, index * 2))
    bullet = send(worlds[1], (0, -500), (1e6, -500), speed=3000, radius=0.01)
    for world in worlds:
        play(world, 1)
    assert (worlds[0].positions == worlds[1].positions[:-1]).all()
    assert bullet.position[0] == pytest.approx(3000)


def test_a_heavy_body_gets_through_light_ones_who_then_return():
    world = pf.World(pf.Grid.empty(30, 6))
    places = [(12 + x, 0.5 + y) for x in range(4) for y in range(6)]
    for place in places:
        world.add_agent(place, speed=2, radius=0.4, avoid=True)
    ogre = send(world, (2, 3), (28, 3), radius=1, mass=50)
    steps, overlap, _ = run(world, lambda: ogre.order.done, 200)
    assert ogre.state == "arrived" and steps < 170 and overlap < 0.021
    play(world, 15)
    assert np.hypot(*(world.positions[:-1] - places).T).max() < 0.41


def test_guards_who_cannot_be_pushed_send_an_army_to_the_other_gap():
    grid = pf.Grid.empty(30, 20)
    grid.fill((15, 0, 1, 20), 0)
    for y in (3, 14):
        grid.fill((15, y, 1, 2), 1)
    world = pf.World(grid)
    posts = [(15.5, 3.5), (15.5, 4.5)]
    for post in posts:
        world.add_agent(post, speed=3, radius=0.45, avoid=True, pushable=False)
    army = [send(world, (3 + index % 3, 2 + index // 3), (26, 4), speed=3) for index in range(12)]
    play(world, 25)
    assert all(agent.state == "arrived" for agent in army)
    assert [agent.position for agent in world.agents[:2]] == posts


def test_patrols_that_jostle_skip_no_point():
    world = pf.World()
    points = [(3 * index, 2 * (index % 2)) for index in range(1, 9)]
    for index in range(4):
        world.add_agent((-index, 0), speed=2, radius=0.4, avoid=True).follow(points)
    frames = run(world, lambda: all_arrived(world), 300)[2]
    assert all(np.hypot(*(frames - point).T).min(axis=1).max() < 1.25 for point in points[:-1])


@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_jam_is_saved_bit_for_bit_at_any_moment(as_mesh):
    world, _ = door(1.5, two_way=True, as_mesh=as_mesh)
    for _ in range(6):
        play(world, 3.3, 0.1)
        twins = copy.deepcopy(world), pickle.loads(pickle.dumps(world))
        for each in (world, *twins):
            play(each, 2, 0.1)
            assert (each.positions == world.positions).all()


WEDGED = 51228, 52455, 52731, 53068, 53177, 53337  # among bodies that are exactly a cell wide
MOUTHS = 198, 487, 721, 879, 3560, 4520, 4944  # jostled at a door or junction that just fits


# The later seeds have a wait for one who has stopped, a loop of detours, and bodies that are wedged.
@pytest.mark.parametrize(
    "seed", [*range(40), 143, 20003, 20629, 21626, 21834, 20095, 40321, 41459, *WEDGED, *MOUTHS]
)
def test_solvable_scenes_are_solved(seed):
    assert play_out(make(seed)) == "solved"


def mixed_army(world, x, count):
    return [
        world.add_agent((x + 1.5 * (index // 10), 10 + 1.5 * (index % 10)), speed=3, avoid=True, **body)
        for index in range(count)
        for body in [{"radius": 0.4} if index % 4 else {"radius": 0.7, "mass": 6}]
    ]


def test_those_who_have_arrived_do_not_tremble_while_others_come():
    world = pf.World()
    order = world.move_together(mixed_army(world, 3, 60), (30, 18))
    steps = np.diff(run(world, lambda: order.done, 1200, 1 / 60)[2], axis=0)
    assert order.done and ((steps[1:] * steps[:-1]).sum(axis=2) < -(0.005**2)).sum(axis=0).max() < 20


def test_two_armies_of_mixed_masses_cross_a_bridge():
    grid = pf.Grid.empty(64, 36)
    grid.fill((26, 0, 12, 36), 0)
    grid.fill((26, 16, 12, 2), 1)
    world = pf.World(grid)
    for start, goal in (3, 55), (58, 9):
        world.move_together(mixed_army(world, start, 20), (goal, 18))
    assert run(world, lambda: all_arrived(world), 800)[0] <= 800


@pytest.mark.parametrize("formation", [None, "box"])
def test_an_army_gives_up_at_a_gate_that_guards_seal(formation):
    grid = pf.Grid.empty(50, 36)
    grid.fill((25, 0, 1, 36), 0)
    grid.fill((25, 15, 1, 4), 1)
    world = pf.World(grid)
    order = world.move_together(mixed_army(world, 3, 50), (40, 17), formation)
    for y in range(15, 19):
        world.add_agent((25.5, y + 0.5), speed=3, radius=0.45, avoid=True, pushable=False)
    run(world, lambda: order.done, 300)
    assert {(each.result, each.reason) for each in order.orders} == {("blocked", "crowded")}


def test_nobody_in_a_formation_walks_back_through_a_choke():
    grid = pf.Grid.empty(64, 36)
    grid.fill((28, 0, 3, 36), 0)
    grid.fill((28, 16, 3, 3), 1)
    world = pf.World(grid)
    order = world.move_together(mixed_army(world, 3, 60), (48, 18), "box", match_speed=True)
    x = run(world, lambda: order.done, 600)[2][..., 0]
    assert order.result == "arrived" and (np.maximum.accumulate(x) - x).max() < 4


@pytest.mark.parametrize(
    ("avoid", "order"), [([], "chase"), (True, "chase"), ([], "navigate_to"), (True, "navigate_to")]
)
def test_a_target_that_has_just_arrived_is_not_moved_by_those_who_gather(avoid, order):
    world = pf.World()
    hero = world.add_agent((0, 3), speed=3, radius=0.5, avoid=avoid)
    hero.navigate_to((0, 0))
    for index in range(8):
        getattr(world.add_agent((10, index * 1.5), speed=2, radius=0.5, avoid=True), order)(hero)
    play(world, 20)
    assert hero.position == (0, 0)


def besiege(count):
    world = pf.World()
    hero = world.add_agent((0, 0), speed=3, radius=0.5, avoid=True)
    for index in range(count):
        world.add_agent((8 + index // 4, index % 4), speed=3, radius=0.45, avoid=True).chase(hero)
    return world, hero


def in_reach(world):
    return [agent for agent in world.agents[1:] if agent.state == "arrived"]


@pytest.mark.parametrize("count", [6, 12, 30])
def test_chasers_fill_the_ring_and_then_stand_still(count):
    world, hero = besiege(count)
    play(world, 15)
    before = world.positions
    play(world, 5)
    assert len(in_reach(world)) == 6 and hero.position == (0, 0)
    assert (world.positions == before).all()


def test_one_who_waits_takes_the_place_of_a_chaser_who_dies():
    world, _ = besiege(16)
    play(world, 15)
    for _ in range(4):
        world.remove(in_reach(world)[0])
        play(world, 6)
        assert len(in_reach(world)) == 6


def test_a_crowd_rounds_a_corner_whose_next_leg_grazes_a_wall():
    grid = pf.Grid.empty(60, 40)
    grid.fill((20, 0, 2, 20), 0)
    grid.fill((40, 20, 2, 20), 0)
    world = pf.World(grid)
    for index in range(100):
        send(world, (3 + index % 10, 3 + index // 10), (50, 30), speed=3)
    alone = grid.path((3, 3), (50, 30), radius=0.4).length / 3
    assert run(world, lambda: all_arrived(world), 1000)[0] * 0.1 < 1.6 * alone


def test_a_chaser_leaves_its_detour_when_the_target_comes_to_its_side():
    world = pf.World()
    for y in range(-12, 13):
        world.add_agent((6, y), speed=0, radius=0.45, avoid=True)
    hero = world.add_agent((12, 0), speed=0)
    chaser = world.add_agent((0, 0), speed=3, radius=0.4, avoid=True)
    chaser.chase(hero)
    play(world, 1.5)
    assert abs(chaser.position[1]) > 2
    hero.position = (-3, 0)
    play(world, dist(chaser.position, hero.position) / 3 + 1)
    assert chaser.state == "arrived"


@pytest.mark.parametrize("seed", range(30))
def test_every_order_ends_among_chasers_and_players(seed):
    scene = make(seed)
    travellers, others = scene.movers[::3], scene.movers[1::3] + scene.movers[2::3]
    for index, agent in enumerate(others):
        if index % 5 == 4:
            agent.drive((agent.speed, agent.speed / 2))
        else:
            agent.chase(travellers[index % min(len(travellers), 2)])
    while not all(agent.order.done for agent in travellers):
        scene.world.tick(scene.dt)
        assert scene.world.time < 3 * scene.deadline
