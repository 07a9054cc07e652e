"""A hero's errands through rooms with narrow doors, among those who chase it or each other."""

import random

import numpy as np
import pytest
from agents.scenes import play

import pathfind as pf


def rooms(rng):
    cells = np.ones((19, 19))
    cells[::6] = cells[:, ::6] = 0
    for along in range(0, 18, 6):
        for wall in 6, 12:
            cells[along + rng.randint(1, 5), wall] = cells[wall, along + rng.randint(1, 5)] = 1
    return cells


def party(hero, others):
    for each in others[:4]:
        each.chase(hero, stop_distance=2)


def line(hero, others):
    for ahead, each in zip([hero, *others], others[:6], strict=False):
        each.chase(ahead, stop_distance=1.25)


def duels(hero, others):
    for a, b in zip(others[::2], others[1::2], strict=True):
        a.chase(b, stop_distance=1)
        b.chase(a, stop_distance=1)


@pytest.mark.parametrize("company", [party, line, duels])
def test_every_errand_arrives(company):
    for seed in range(30):
        rng = random.Random(seed)
        cells = rooms(rng)
        grid, free = pf.Grid(cells), (np.argwhere(cells.T) + 0.5).tolist()
        world = pf.World(pf.NavMesh(grid) if seed % 2 else grid, seed=seed)
        hero, *others = (
            world.add_agent(place, speed=rng.choice([3, 4]), radius=rng.choice([0.3, 0.45]), avoid=True)
            for place in rng.sample(free, 13)
        )
        company(hero, others)
        for goal in rng.sample(free, 8):
            order, began = hero.navigate_to(goal), world.time
            while not order.done and world.time < began + 60:
                world.tick(1 / 30)
            assert order.result == "arrived", seed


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
