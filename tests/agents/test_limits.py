"""Agents with limits on turning and acceleration arrive, and those on a graph keep near its edges."""

import itertools
import random
from math import dist

import pytest

import pathfind as pf

DT = 1 / 60
BODIES = [{"radius": 0}, {"radius": 0.4}, {"radius": 0.5, "avoid": True}, {"size": (2, 0.6)}]
LIMITS = [
    {"turn_rate": 3},
    {"acceleration": 5},
    {"turn_rate": 6, "acceleration": 20},
    {"turn_rate": 1, "acceleration": 2},
]


def travel(world, agent, goal, dt=DT):
    """The positions on a trip that must end in arrival."""
    order, trail = agent.navigate_to(goal), []
    while not order.done and len(trail) * dt < 120:
        world.tick(dt)
        trail.append(agent.position)
    assert order.result == "arrived", (order.reason, agent.position)
    return trail


def room(walls):
    grid = pf.Grid.empty(12, 10)
    for cell in walls:
        grid.set_blocked(cell)
    return grid


@pytest.mark.parametrize("on_mesh", [False, True])
@pytest.mark.parametrize(
    ("walls", "start", "goal", "options"),
    [
        ([(9, 5)], (10, 2), (9.4, 6.7), {"radius": 0.4, "turn_rate": 6, "acceleration": 20}),
        ([(11, 2)], (10.9, 4.2), (10.6, 1.6), {"radius": 0.4, "turn_rate": 2, "acceleration": 8}),
        ([(7, 4), (4, 4), (5, 6)], (7.3, 6.5), (8.2, 1.6), {"size": (2, 0.6), "turn_rate": 3}),
    ],
)
def test_one_who_turns_slowly_gets_round_a_corner(walls, start, goal, options, on_mesh):
    world = pf.World(pf.NavMesh(room(walls)) if on_mesh else room(walls), seed=1)
    assert travel(world, world.add_agent(start, speed=3, **options), goal)[-1] == pytest.approx(goal)


@pytest.mark.parametrize("on_mesh", [False, True])
def test_a_lone_agent_that_has_a_way_arrives(on_mesh):
    rng, trips = random.Random(5), 0
    for _, body, limits in itertools.product(range(15), BODIES, LIMITS):
        grid = room((rng.randrange(12), rng.randrange(10)) for _ in range(16))
        start, goal = ((rng.uniform(1, 11), rng.uniform(1, 9)) for _ in range(2))
        world = pf.World(pf.NavMesh(grid) if on_mesh else grid, seed=1)
        agent = world.add_agent(start, speed=3, **body, **limits)
        if agent.can_reach(goal):
            travel(world, agent, goal, rng.choice([1 / 20, DT, 1 / 144]))
            trips += 1
    assert trips > 150


@pytest.mark.parametrize("limits", [*LIMITS[:3], {"turn_rate": 4, "acceleration": 10}])
@pytest.mark.parametrize("goal", [(5, 0), (3, 4), (-1, -1)])
def test_it_does_not_creep_up_to_its_goal(limits, goal):
    world = pf.World()
    trail = travel(world, world.add_agent((0, 0), speed=3, radius=0.3, **limits), goal)
    assert sum(dist(place, goal) < 0.03 for place in trail) * DT < 0.2


def test_momentum_does_not_carry_it_past_its_goal_at_a_one_way_edge():
    rng, trips = random.Random(2), 0
    for _ in range(600):
        grid = pf.Grid.empty(6, 6, cell_size=32)
        for _ in range(3):
            grid.set_passage((rng.randrange(6), rng.randrange(6)), enter=rng.choice(["E", "N", "NSW", "EW"]))
        start, goal = ((rng.randrange(6) * 32 + 16, rng.randrange(6) * 32 + 16) for _ in range(2))
        radius, speed, acceleration = rng.choice([22, 32]), rng.choice([60, 250]), rng.choice([100, 400])
        if grid.path(start, goal, radius=radius).found:
            world = pf.World(grid, seed=1)
            travel(world, world.add_agent(start, speed=speed, radius=radius, acceleration=acceleration), goal)
            trips += 1
    assert trips > 300


@pytest.mark.parametrize("goal", [0.7, 1.234, 5, 9.99])
def test_braking_never_overshoots(goal):
    world = pf.World()
    trail = travel(world, world.add_agent((0, 0), speed=3, acceleration=10), (goal, 0))
    assert max(x for x, _ in trail) <= goal + 1e-9


JUNCTIONS = list(itertools.product(range(0, 40, 10), range(0, 30, 10)))


def roads():
    graph = pf.Graph()
    for junction in JUNCTIONS:
        graph.add_node(junction, junction)
    for a, b in itertools.combinations(JUNCTIONS, 2):
        if dist(a, b) == 10:
            graph.add_edge(a, b)
    return graph


@pytest.mark.parametrize(
    "trips",
    [
        list(zip(JUNCTIONS, JUNCTIONS[::-1], strict=True)),
        [((0, 0), (10, 10)), ((10, 0), (10, 0)), ((0, 10), (0, 10))],
    ],
)
def test_carts_that_avoid_each_other_keep_near_the_roads(trips):
    world = pf.World(roads(), seed=1)
    orders = [
        world.add_agent(start, speed=4, radius=0.6, avoid=True).navigate_to(goal) for start, goal in trips
    ]
    for _ in range(1200):
        world.tick(DT)
        assert abs((world.positions + 5) % 10 - 5).min(axis=1).max() < 5 * 0.6
    assert all(order.result == "arrived" for order in orders)


@pytest.mark.parametrize("options", [{}, {"avoid": True}, {"acceleration": 8}])
@pytest.mark.parametrize("aside", [1, 1.9, 2.5, 4])
def test_a_cart_still_leaves_the_road_for_its_goal(aside, options):
    world = pf.World(roads(), seed=1)
    cart = world.add_agent((0, 0), speed=4, radius=0.6, **options)
    assert travel(world, cart, (15, aside))[-1] == pytest.approx((15, aside))
