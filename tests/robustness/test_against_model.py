"""Any order of edits, queries, prepare(), saves, orders and ticks, against SciPy and brute force."""

import math
import pickle

import numpy as np
import pytest
from agents.scenes import in_wall
from grid_model import Model
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

import pathfind as pf

WIDTH, HEIGHT = 11, 8
cells = st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1))
seeds = st.integers(0, 2**16)
radii = st.sampled_from([0.0, 0.25, 0.5])
SPEED = 8


def middle(cell):
    return cell[0] + 0.5, cell[1] + 0.5


def room(seed):
    return np.random.default_rng(seed).random((HEIGHT, WIDTH)) > 0.2


class Grids(RuleBasedStateMachine):
    """A grid with every kind of rule, and a search that is spread over the edits."""

    @initialize(seed=seeds, diagonal=st.sampled_from(["clear", "never", "one_side", "always"]))
    def make(self, seed, diagonal):
        self.model = Model(room(seed), diagonal)
        self.search = None

    def costs_from(self, cell):
        solver = self.model.solver()
        return solver, solver.costs_from(cell) + (0 if self.model.is_open(*cell) else math.inf)

    @rule(seed=seeds, kinds=st.sampled_from([1, 1, 5]))
    def edit(self, seed, kinds):
        self.model.random_edit(
            np.random.default_rng(seed), ("block", "cost", "fill", "passage", "link")[:kinds]
        )

    @rule()
    def prepare(self):
        self.model.grid.prepare()

    @rule()
    def save_and_restore(self):
        self.model = pickle.loads(pickle.dumps(self.model))
        self.search = None

    @rule(start=cells, goals=st.lists(cells, min_size=1, max_size=6))
    def find_paths(self, start, goals):
        grid, (solver, costs) = self.model.grid, self.costs_from(start)
        for goal, path in zip(goals, grid.cell_paths(start, goals), strict=True):
            assert path == grid.cell_path(start, goal)
            assert path.found == grid.connected(start, goal) == (costs[goal[::-1]] < math.inf)
            if path:
                solver.check(path, start, goal, costs[goal[::-1]])
        nearest = min(costs[goal[::-1]] for goal in goals)
        assert grid.cell_path_to_nearest(start, goals).cost == pytest.approx(nearest)

    @rule(goal=cells)
    def fill_a_field(self, goal):
        expected = self.model.solver().costs_to([goal]) + (0 if self.model.is_open(*goal) else math.inf)
        np.testing.assert_allclose(self.model.grid.distance_field(goal).distances, expected, atol=1e-9)

    @rule(start=cells, goal=cells)
    def start_a_search(self, start, goal):
        self.search, self.ends = self.model.grid.start_search(start, goal), (start, goal)

    @precondition(lambda self: self.search)
    @rule(nodes=st.sampled_from([1, 5, 1000]))
    def step_the_search(self, nodes):
        path, (start, goal) = self.search.step(nodes), self.ends
        if path is not None:
            solver, costs = self.costs_from(start)
            assert path.found == (costs[goal[::-1]] < math.inf)
            if path:
                solver.check(path, start, goal, path.cost)


class Worlds(RuleBasedStateMachine):
    """Agents on a grid or its mesh, and walkers, while walls come and go."""

    @initialize(seed=seeds, on_mesh=st.booleans(), budget=st.sampled_from([20, None]))
    def make(self, seed, on_mesh, budget):
        self.open = room(seed)
        self.grid = pf.Grid(self.open)
        self.mesh = pf.NavMesh(self.grid)
        self.world = pf.World(self.grid, seed=seed, node_budget=budget)
        self.nav = self.mesh if on_mesh else None
        self.add_agent(self.grid.nearest_free_cell((0, 0)), 0.25, False)

    def agent(self, number):
        return self.world.agents[number % len(self.world.agents)]

    def stuck(self, agent):
        return in_wall(self.grid, agent.position, agent.radius)

    @rule(cell=cells)
    def toggle_a_wall(self, cell):
        self.grid.set_blocked(cell, self.open[cell[::-1]])
        self.open[cell[::-1]] ^= True

    @rule(radius=radii)
    def prepare(self, radius):
        self.grid.prepare()
        self.mesh.prepare(radius=radius)

    @rule()
    def save_and_restore(self):
        parts = self.grid, self.mesh, self.world, self.nav
        self.grid, self.mesh, self.world, self.nav = pickle.loads(pickle.dumps(parts))
        for _ in range(3):
            parts[2].tick(0.05)
            self.world.tick(0.05)
        assert self.world.positions.tobytes() == parts[2].positions.tobytes()

    @rule(start=cells, goal=cells, radius=st.sampled_from([0.0, 0.25]))
    def find_a_mesh_path(self, start, goal, radius):
        oracle = pytest.importorskip("mesh_oracle", exc_type=ImportError).GridOracle(self.open, radius)
        if self.open[start[::-1]] and self.open[goal[::-1]]:
            ends = middle(start), middle(goal)
            assert self.mesh.path(*ends, radius=radius).length == pytest.approx(oracle.lengths(ends)[0, 1])

    @rule(cell=cells, radius=radii, avoid=st.booleans())
    def add_agent(self, cell, radius, avoid):
        self.world.add_agent(middle(cell), speed=SPEED, radius=radius, avoid=avoid and radius > 0)

    @rule(cell=cells, goal=cells)
    def add_walker(self, cell, goal):
        self.world.add_walker(cell, speed=SPEED).walk_to(goal)

    @precondition(lambda self: len(self.world.agents) > 1)
    @rule(number=seeds)
    def remove_agent(self, number):
        self.world.remove(self.agent(number))

    @rule(
        number=seeds, cell=cells, order=st.sampled_from(["go", "chase", "flee", "wander", "patrol", "stop"])
    )
    def give_an_order(self, number, cell, order):
        agent, other, nav = self.agent(number), self.agent(number + 1), self.nav
        other = middle(cell) if other is agent else other
        {
            "go": lambda: agent.navigate_to(middle(cell), nav=nav),
            "chase": lambda: agent.chase(other, nav=nav),
            "flee": lambda: agent.flee(other, distance=4, nav=nav),
            "wander": lambda: agent.wander(distance=3, nav=nav),
            "patrol": lambda: agent.follow([middle(cell), agent.position], loop=True, nav=nav),
            "stop": agent.stop,
        }[order]()

    @rule(dt=st.sampled_from([0, 1 / 60, 0.1, 1.5]), count=st.integers(1, 8))
    def tick(self, dt, count):
        for _ in range(count):
            free = [(agent, agent.position) for agent in self.world.agents if not self.stuck(agent)]
            self.world.tick(dt)
            for agent, before in free:
                assert not self.stuck(agent)
                assert math.dist(agent.position, before) <= SPEED * dt + 1e-6
            assert self.world.positions.tolist() == [list(agent.position) for agent in self.world.agents]

    @rule(start=cells, goal=cells, radius=radii)
    def send_a_newcomer(self, start, goal, radius):
        if self.open[start[::-1]] and self.open[goal[::-1]]:
            reachable = Model(self.open).solver().costs_from(start)[goal[::-1]] < math.inf
            agent = self.world.add_agent(middle(start), speed=SPEED, radius=radius)
            agent.navigate_to(middle(goal), nav=self.nav)
            for _ in range(400):
                self.world.tick(0.25)
                if agent.state != "moving":
                    break
            assert agent.state == ("arrived" if reachable else "blocked")
            assert agent.position == pytest.approx(middle(goal if reachable else start))


TestGrids, TestWorlds = Grids.TestCase, Worlds.TestCase
TestGrids.settings = TestWorlds.settings = settings(max_examples=30, stateful_step_count=30)
