"""Arrival is true and every order ends, over random maps, bodies, frame rates, origins, physics and edits."""

import os
from math import dist

import numpy as np
import pytest
import shapely
from agents.scenes import cave

import pathfind as pf

SEEDS = range(int(os.environ.get("PATHFIND_SEEDS", "40")))
PATIENCE = 10  # seconds in which one who makes no headway is blocked


class Game:
    def __init__(self, seed):
        self.dice = dice = np.random.default_rng(seed)
        self.physics = dice.random() < 0.25
        self.cell = dice.choice([1, 32])
        self.origin = np.full(2, dice.choice([0, -100 if self.physics else -1e6]) * self.cell, float)
        plain, self.spots = cave(16, seed)
        self.grid = pf.Grid(plain.costs, cell_size=self.cell, origin=tuple(self.origin))
        self.nav = pf.NavMesh(self.grid) if dice.random() < 0.4 else self.grid
        self.world, self.dt = pf.World(self.nav, seed=seed), 1 / dice.choice([5, 30, 60])
        self.avoid, self.deadlines, self.arrivals = bool(dice.random() < 0.4), {}, 0
        for spot in self.spots[: dice.choice([1, 7, 12])]:
            body = {"radius": dice.uniform(0.05, 0.48) * self.cell}
            if dice.random() < 0.25:
                body = {"size": tuple(dice.uniform(0.2, 0.95, 2) * self.cell)}
            if dice.random() < 0.3:
                body["acceleration"] = dice.uniform(3, 30) * self.cell
            self.world.add_agent(
                self.point(spot), speed=dice.uniform(2, 6) * self.cell, avoid=self.avoid, **body
            )

    def point(self, in_cells):
        return tuple((self.origin + np.multiply(in_cells, self.cell)).tolist())

    def order(self, agent, goal):
        reach = self.cell * (0.3 if self.physics else self.dice.choice([0, 0, 1.5]))
        agent.navigate_to(
            goal,
            stop_distance=reach,
            waypoint_radius=0.2 * self.cell * self.physics,
            on_arrive=lambda event: self.check_arrival(agent, goal, reach),
        )
        self.allow_time(agent)

    def allow_time(self, agent):
        body = {"size": agent.size} if agent.size else {"radius": agent.radius}
        route = self.nav.path(agent.position, agent.target, **body)
        turns = len(route) * agent.speed / (agent.acceleration or np.inf)
        alone = 1.5 * route.length / agent.speed + 2 * turns + PATIENCE
        self.deadlines[agent] = self.world.time + alone * (1 + self.avoid * 2)

    def check_arrival(self, agent, goal, reach):
        self.arrivals += 1
        apart = dist(agent.position, goal)
        if apart > max(reach, 1.5 * max(agent.size or [2 * agent.radius]) / 2) + 1e-4 * self.cell:
            assert self.avoid, "only a throng that covers the goal may keep it away"
            assert (
                any(
                    dist(other.position, agent.position) < 1.25 * (agent.radius + other.radius)
                    for other in self.world.agents
                    if other is not agent
                )
                or apart < 2 * agent.radius
            )
            return
        y, x = np.nonzero(self.grid.costs == 0)
        walls = shapely.box(x + 1e-4, y + 1e-4, x + 1 - 1e-4, y + 1 - 1e-4)
        line = shapely.LineString((np.array([agent.position, goal]) - self.origin) / self.cell)
        assert not shapely.intersects(walls, line).any()

    def edit(self):
        x, y = self.dice.integers(0, 16, 2).tolist()
        if min(dist(self.point((x + 0.5, y + 0.5)), at) for at in self.world.positions) > 1.5 * self.cell:
            self.grid.fill((x, y, 1, 1), int(self.grid.is_blocked((x, y))))
        for agent in self.deadlines:
            self.allow_time(agent)

    def tick(self):
        before = self.world.positions
        self.world.tick(self.dt)
        if self.physics:
            after = (before + self.world.velocities * self.dt).astype(np.float32)
            for agent, position in zip(self.world.agents, after.tolist(), strict=True):
                agent.position = position
        for agent, deadline in self.deadlines.items():
            assert agent.order.done or self.world.time < deadline


@pytest.mark.parametrize("seed", SEEDS)
def test_every_arrival_is_true_and_every_order_ends(seed):
    game = Game(seed)
    for _ in range(3):
        shared = game.point(game.dice.uniform(0, 16, 2))
        for agent in game.world.agents:
            game.order(agent, shared if game.dice.random() < 0.6 else game.point(game.dice.uniform(0, 16, 2)))
        for _ in range(3):
            for _ in range(round(0.4 / game.dt)):
                game.tick()
            game.edit()
    while "moving" in game.world.states:
        game.tick()
    for agent in game.world.agents:
        if agent.order.result == "blocked" and not (game.avoid or game.physics):
            assert agent.order.reason in ("unreachable", "goal_blocked")


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize("options", [{}, {"avoid": True}, {"acceleration": 300}])
@pytest.mark.parametrize(("gap", "result"), [(16, "arrived"), (8, "blocked")])
def test_a_cow_passes_every_gap_that_it_fits_and_overlaps_no_wall(as_mesh, options, gap, result):
    grid = pf.Grid.empty(50, 20, cell_size=8)
    grid.fill((24, 0, 2, 20), 0)
    grid.fill((24, 9, 2, gap // 8), 1)
    walls = shapely.box(192, [0, 72 + gap], 208, [72, 160])
    world = pf.World(pf.NavMesh(grid) if as_mesh else grid)
    cow = world.add_agent((150, 20), speed=90, size=(64, 16), **options)
    order = cow.navigate_to((250, 140))
    while not order.done and world.time < 12:
        world.tick(1 / 30)
        x, y = cow.position
        assert not shapely.intersects(walls, shapely.box(x - 31.99, y - 7.99, x + 31.99, y + 7.99)).any()
    assert order.result == result


def test_a_one_way_cell_does_not_hold_a_wide_body_that_skids():
    grid = pf.Grid.empty(5, 5, cell_size=32)
    grid.set_passage((2, 1), enter="E")
    world = pf.World(grid)
    order = world.add_agent((112, 48), speed=100, radius=22, acceleration=400).navigate_to((48, 16))
    for _ in range(600):
        world.tick(1 / 60)
    assert order.result == "arrived"


def test_float32_physics_rounds_a_corner_of_a_mesh():
    world = pf.World(pf.NavMesh(pf.Grid.from_text("....#....\n....#....\n.........", cell_size=32)))
    agent = world.add_agent((16, 16), speed=100, radius=9.6, avoid=True)
    order, at = agent.navigate_to((272, 16), stop_distance=4, waypoint_radius=8), np.float32([16, 16])
    while not order.done:
        agent.position = at
        world.tick(1 / 60)
        at += np.float32(agent.velocity) * np.float32(0.8 / 60)
    assert order.result == "arrived" and world.time < 5


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize("start", [(10, 50), (10, 90)], ids=["straight", "round a wall"])
def test_a_goal_that_a_crate_moved_goes_back_when_the_crate_is_gone(as_mesh, start):
    grid = pf.Grid.empty(40, 20, cell_size=5)
    grid.fill((6, 14, 1, 6), 0)
    crate = grid.add_obstacle((155, 30, 20, 40))
    world = pf.World(pf.NavMesh(grid) if as_mesh else grid)
    agent = world.add_agent(start, speed=100, radius=10)
    agent.navigate_to((150, 50))
    world.tick(0.1)
    crate.remove()
    world.tick(5)
    assert (agent.state, agent.position) == ("arrived", (150, 50))
