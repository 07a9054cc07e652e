"""A hero's errands through narrow places, among those who chase it or each other."""

import itertools
from math import dist

import numpy as np
import pytest
from agents import errand_scenes
from agents.scenes import play, worst_overlap

import pathfind as pf


@pytest.mark.parametrize("company", errand_scenes.COMPANIES)
def test_every_errand_arrives(company):
    for seed in range(errand_scenes.COMPANIES.index(company), 240, len(errand_scenes.COMPANIES)):
        scene = errand_scenes.make(seed)
        assert errand_scenes.play_out(scene) == "solved", seed
        assert worst_overlap(scene.world) <= 0.02, seed


def walked_in(world, seconds):
    """The longest way that any agent goes."""
    frames = []
    play(world, seconds, each=lambda: frames.append(world.positions))
    return np.linalg.norm(np.diff(frames, axis=0), axis=2).sum(axis=0).max()


def test_nearly_every_company_comes_to_rest_after_the_errands():
    restless = []
    for seed in range(120):
        if errand_scenes.COMPANIES[seed % len(errand_scenes.COMPANIES)] is not errand_scenes.strolls:
            scene = errand_scenes.make(seed)
            errand_scenes.play_out(scene)
            play(scene.world, 20)
            restless += [seed] * int(walked_in(scene.world, 3) > 0.2)
    assert len(restless) <= 2


def test_a_chaser_that_gives_way_does_not_arrive_where_its_target_was():
    for seed in range(3, 900, len(errand_scenes.COMPANIES)):
        scene, gaps = errand_scenes.make(seed), []
        for duellist in scene.world.agents[1:]:
            duellist.on("arrive", lambda event, gaps=gaps: gaps.append(gap_to_target(event.agent)))
        scene.hero.navigate_to(scene.goals[0])
        play(scene.world, 8, scene.dt)
        assert max(gaps) < 1.75, seed  # its range, and what both of them can be jostled by in a step


def gap_to_target(agent):
    return dist(agent.position, agent.target.position)


@pytest.mark.parametrize("stop_distance", [0, 1.125])
def test_a_line_that_is_out_of_order_leaves_its_head_where_it_stands(stop_distance):
    rows = "....############....\n....................\n....############...."
    for places in itertools.permutations(range(4)):
        world = pf.World(pf.Grid.from_text(rows))
        line = [world.add_agent((8.5 + x, 1.5), speed=3.75, radius=0.375, avoid=True) for x in places]
        for ahead, each in itertools.pairwise(line):
            each.chase(ahead, stop_distance=stop_distance)
        play(world, 30, 1 / 60)
        assert dist(line[0].position, (8.5 + places[0], 1.5)) < 0.5, places
        assert walked_in(world, 3) < 0.2, places


def test_two_armies_form_a_line_and_stand():
    world = pf.World(pf.Grid.empty(40, 30))
    for (side, group), (x, y) in itertools.product(enumerate("ab"), np.ndindex(6, 8)):
        world.add_agent((abs(40 * side - 8 - x), 11 + y), speed=3, radius=0.4, avoid=True, group=group)
    for agent in world.agents:
        agent.chase(pf.Nearest("a" if agent.group == "b" else "b"), stop_distance=1)
    play(world, 40)
    assert (world.states == "arrived").sum() >= 24
    assert np.linalg.norm(world.velocities, axis=1).mean() < 0.15


def test_a_chaser_goes_round_a_fight_to_a_free_place():
    for seed in range(60):
        world = pf.World(pf.Grid.empty(16, 13))
        spots = np.random.default_rng(seed).permutation(list(np.ndindex(9, 5)))[:4] + 4.0
        fighters = [world.add_agent(spot, speed=2.2, radius=0.3125, avoid=True) for spot in spots]
        for fighter, target in zip(fighters, [1, 0, 0, 1], strict=True):
            fighter.chase(fighters[target], stop_distance=0.75)
        play(world, 15, 1 / 60)
        assert (world.states == "arrived").all(), seed
        assert max(map(gap_to_target, fighters)) <= 0.75 + 0.3125 / 4, seed


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("beyond", [2, 3, 4])
def test_archers_who_are_in_range_in_a_door_let_the_swordsmen_through(beyond, width, as_mesh):
    cells = np.ones((10, 16))
    cells[:4, 8] = cells[4 + width :, 8] = 0
    world = pf.World(pf.NavMesh(pf.Grid(cells)) if as_mesh else pf.Grid(cells))
    target = world.add_agent((9 + beyond, 4.6), speed=0, radius=0.3125, avoid=True)
    for rank, file in np.ndindex(3, 4):
        fighter = world.add_agent((5 - rank, 3.4 + 0.9 * file), speed=2.2, radius=0.3125, avoid=True)
        fighter.chase(target, stop_distance=3.4 if rank < 2 else 0.75)
    play(world, 30, 1 / 60)
    assert (world.states[-4:] == "arrived").all()


def test_a_hero_who_gave_way_does_not_arrive_for_having_once_been_near():
    assert errand_scenes.play_out(errand_scenes.make(5684)) != "short"


BEND = "############\n.....#######\n.....#######\n.....#######\n##.#########\n##.......###\n############"


def party_in_a_dead_end(size, **hero_options):
    world = pf.World(pf.Grid.from_text(BEND))
    hero = world.add_agent((4.5, 2.5), speed=3.5, radius=0.375, **hero_options)
    for place in [(2.5, 1.5), (4.5, 1.5), (4.5, 3.5), (0.5, 1.5)][:size]:
        world.add_agent(place, speed=3.5, radius=0.375, avoid=True).chase(hero, stop_distance=1.25)
    hero.navigate_to((6.5, 5.5))
    play(world, 8)
    return world, hero


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("pushable", [False, True])
def test_a_party_backs_round_a_bend_for_its_leader(size, pushable):
    world, hero = party_in_a_dead_end(size, avoid=True, pushable=pushable)
    order = hero.navigate_to((1.5, 1.5))
    play(world, 10)
    assert order.result == "arrived"


TEE = """
##############
#............#
#............#
#####.########
#####.########
#####.####...#
#####........#
#####.####...#
##############"""


@pytest.mark.parametrize("in_line", [False, True])
@pytest.mark.parametrize("goal", [(8.5, 6.5), (9.5, 6.5), (11.5, 6.5)])
@pytest.mark.parametrize("options", [{}, {"pushable": False}, {"turn_rate": 6}], ids=str)
def test_a_party_gets_back_past_a_stub_at_a_bend(options, goal, in_line):
    world = pf.World(pf.Grid.from_text(TEE.strip()))
    body = {"speed": 3.75, "radius": 0.375, "avoid": True, "turn_rate": options.get("turn_rate")}
    hero = ahead = world.add_agent((7.5, 1.5), **body | options)
    for x in 8.5, 9.5, 10.5:
        each = world.add_agent((x, 1.5), **body)
        each.chase(ahead if in_line else hero, stop_distance=0.875)
        ahead = each
    hero.navigate_to(goal)
    play(world, 8)
    order = hero.navigate_to((1.5, 1.5))
    play(world, 20 if body["turn_rate"] else 10)
    assert order.result == "arrived"


def test_a_player_who_avoids_only_monsters_gets_past_its_party():
    world, hero = party_in_a_dead_end(3, avoid=["monsters"], pushable=False)
    for velocity in (-3.5, 0), (0, -3.5):
        hero.drive(velocity)
        play(world, 2)
    assert hero.position[1] < 2


def test_an_order_ends_behind_those_who_flee_to_and_fro():
    rows = "##############\n....##########\n..............\n....##########\n##############"
    world = pf.World(pf.Grid.from_text(rows, cell_size=32), seed=0)

    def add(column, speed, **options):
        return world.add_agent((32 * column + 16, 80), speed=speed, radius=10, avoid=True, **options)

    hero = add(5, 110, group="party")
    for column in 4, 3, 2:
        add(column, 110, group="party").chase(hero, stop_distance=40)
    monster = add(0, 80)
    monster.chase(pf.Nearest("party"), stop_distance=24)
    for column in 9, 8:
        add(column, 70).flee(monster, distance=250)
    order = hero.navigate_to((432, 80))
    play(world, 30, 1 / 60)
    assert order.done
