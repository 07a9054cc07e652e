"""A game's mix of operations, in a steady state. `python workload.py 1000000` prints memory as it goes."""

import gc
import pickle
import random
import sys
import tracemalloc
from contextlib import suppress

import numpy as np

import pathfind as pf

SIDE = 20


def fail(*arguments):
    raise ZeroDivisionError


class Workload:
    OPERATIONS = ("edit", "search", "look", "search_the_mesh", "order", "tick", "misuse", "start_afresh")

    def __init__(self):
        self.random = random.Random(0)
        self.grid = pf.Grid(np.random.default_rng(0).random((SIDE, SIDE)) > 0.15)
        self.mesh = pf.NavMesh(self.grid, walls_only=True)
        self.world = pf.World(self.grid)
        self.chart = pf.Chart(pf.State("a", duration=0.3, then="b"), pf.State("b", on={"arrive": "a"}))
        for _ in range(6):
            self.world.add_agent(self.point(), speed=4, radius=0.3, avoid=True).wander(distance=5)
        self.walker = self.world.add_walker(self.cell(), speed=5)

    def cell(self):
        return self.random.randrange(SIDE), self.random.randrange(SIDE)

    def point(self):
        return self.random.uniform(0, SIDE), self.random.uniform(0, SIDE)

    def edit(self):
        self.grid.set_cost(self.cell(), self.random.choice([0, 1, 1, 1, 1, 3]))
        self.grid.add_link(self.cell(), self.cell()).remove()
        self.grid.add_obstacle(pf.Circle(self.point(), 1)).remove()

    def search(self):
        grid, a, b = self.grid, self.cell(), self.cell()
        np.asarray(
            grid.cell_path(a, b, partial=True, size=self.random.choice([1, 2]), extra={self.cell(): 2})
        )
        grid.path(a, b, radius=0.3)
        grid.cell_paths([a, b], [b, a])
        grid.cell_path_to_nearest(a, [b, self.cell()])
        grid.start_search(a, b).step(5)

    def look(self):
        self.grid.distance_field(self.cell()).flee().path(self.cell())
        self.grid.reachable_cells(self.cell(), 4)
        self.grid.field_of_view(self.cell(), 5)
        self.grid.raycast(self.point(), self.point())

    def search_the_mesh(self):
        a, b = self.point(), self.point()
        self.mesh.path(
            a, b, radius=self.random.choice([0, 0.3]), exact=self.random.random() < 0.5, partial=True
        )
        self.mesh.line_of_sight(a, b)

    def order(self):
        world, nav = self.world, self.random.choice([None, self.mesh])
        world.remove(world.agents[0])
        agent = world.add_agent(self.point(), speed=4, radius=0.3, avoid=True, brain=self.chart)
        agent.chase(self.random.choice([self.point(), world.agents[1]]), nav=nav)
        self.walker.walk_to(self.cell())
        self.tick()

    def tick(self):
        self.world.tick(0.1)
        assert len(self.world.positions) == 6

    def misuse(self):
        for wrong in (
            lambda: self.grid.cell_path(self.cell(), self.cell(), can_step=fail),
            lambda: self.grid.cell_path_to_nearest((0, 0), [(1, 1), (-1, 0)]),
            lambda: self.grid.cell_path((0, 0), (1, 1), extra={(1, 0): 1, (0, 1): -1}),
            lambda: self.mesh.paths([(0, 0)], [(1, np.nan)]),
            lambda: pf.Path([(0, 0), (1, 1), None]),
        ):
            with suppress(pf.PathfindError, ZeroDivisionError):
                wrong()

    def start_afresh(self):
        grid = pickle.loads(pickle.dumps(self.grid))
        for nav in (grid, pf.NavMesh(grid, walls_only=True)):
            nav.prepare()
            nav.path(self.point(), self.point())


if __name__ == "__main__":
    workload, count = Workload(), int(sys.argv[1])
    tracemalloc.start()
    for done in range(1, count + 1):
        getattr(workload, *workload.random.choices(Workload.OPERATIONS, [30, 30, 5, 10, 5, 15, 5, 0.1]))()
        if done % (count // 10) == 0:
            gc.collect()
            print(f"{done:>9} operations: {tracemalloc.get_traced_memory()[0]:>9} bytes", flush=True)
