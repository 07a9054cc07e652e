"""Threads search one map while another edits it. Each answer must be right for some version of the map."""

import pickle
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import numpy as np
import pytest

import pathfind as pf

SIDE = 96
DOORS = [(30, 50), (60, 10), (60, 70)]
START, GOAL = (2, 40), (93, 45)


def halls(shut=(False,) * 3, kind=pf.Grid):
    costs = np.ones((SIDE, SIDE))
    costs[5::7, 3::5] = costs[:-3, 30] = costs[:, 60] = 0
    for (x, y), is_shut in zip(DOORS, shut, strict=True):
        costs[y, x] = not is_shut
    return kind(costs)


def grid_answers(grid):
    yield grid.cell_path(START, GOAL).cost
    yield grid.cell_path(START, GOAL, heuristic="zero").cost
    yield from {path.cost for path in grid.cell_paths([START] * 40, GOAL, workers=2)}
    yield grid.distance_field(GOAL).distance(START)
    yield grid.reachable_cells(START, 1000).get(GOAL, np.inf)
    yield pickle.loads(pickle.dumps(grid)).cell_path(START, GOAL).cost
    grid.cell_path(START, GOAL, size=2 if isinstance(grid, pf.Grid) else 1, partial=True)
    grid.field_of_view(START)


def mesh_answers(mesh):
    start, goal = np.add(START, 0.5), np.add(GOAL, 0.5)
    for radius in (0, 0.25):
        yield mesh.path(start, goal, radius=radius).cost
        yield from {path.cost for path in mesh.paths([start] * 10, goal, radius=radius, workers=2)}
    mesh.grid.path(start, goal, radius=0.4)
    assert len(mesh.rects)


@pytest.fixture(autouse=True)
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def together(main, *others):
    """Run `main` once, and meanwhile each of the others again and again."""
    over = threading.Event()

    def repeat(work):
        while not over.is_set():
            work()
            time.sleep(1e-4)

    with ThreadPoolExecutor(len(others)) as pool:
        futures = [pool.submit(repeat, work) for work in others]
        try:
            main()
        finally:
            over.set()
    for future in futures:
        future.result()


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("kind", [pf.Grid, pf.HexGrid, pf.NavMesh])
def test_each_answer_is_right_for_some_version(kind, prepared):
    def make(shut):
        return pf.NavMesh(halls(shut)) if kind is pf.NavMesh else halls(shut, kind)

    answers = mesh_answers if kind is pf.NavMesh else grid_answers
    right = np.array([cost for shut in product([False, True], repeat=3) for cost in answers(make(shut))])
    shut, rng = [False] * 3, np.random.default_rng(0)
    nav = make(shut)

    def edit():
        door = rng.integers(3)
        shut[door] ^= True
        getattr(nav, "grid", nav).set_blocked(DOORS[door], shut[door])

    def search():
        for cost in answers(nav):
            assert np.isclose(cost, right).any()

    together(lambda: [search() for _ in range(6)], search, edit, *[nav.prepare] * prepared)
    assert list(answers(nav)) == pytest.approx(list(answers(make(shut))))


def test_threads_may_share_one_search():
    grid = halls()
    search, paths = grid.start_search(START, GOAL, heuristic="zero"), []

    def step():
        with suppress(pf.StateError):  # the other thread is in the middle of a step
            paths.append(search.step(20))
            assert isinstance(search.explored, list)

    def finish():
        while not any(paths):
            step()

    together(finish, step)
    assert all(path.cost == pytest.approx(grid.cell_path(START, GOAL).cost) for path in paths if path)


@pytest.mark.parametrize("on_mesh", [False, True])
def test_a_world_ticks_while_other_threads_edit_read_and_give_orders(on_mesh):
    grid, rng = halls(), np.random.default_rng(1)
    world = pf.World(pf.NavMesh(grid) if on_mesh else grid)
    for y in range(30):
        world.add_agent((1.5, 3 * y + 0.5), speed=20, radius=0.3, avoid=True).chase(GOAL)

    def come_and_go():
        agents = [world.add_agent((0.5, y + 0.5), speed=5, radius=0.3, avoid=True) for y in range(20)]
        for agent in agents:
            agent.chase(world.agents[0])
            agent.position = (1.5, 1.5)
        for agent in agents:
            world.remove(agent)

    def read():
        assert np.isfinite(world.positions).all()
        assert all(np.isfinite(agent.path).all() for agent in world.agents[:30])

    def edit():
        grid.set_blocked(DOORS[rng.integers(3)], rng.random() < 0.5)

    together(lambda: [world.tick(1 / 30) for _ in range(150)], come_and_go, read, edit)
    assert len(world.agents) == 30
    assert (world.positions[:, 0] > 5).any()


@pytest.mark.skipif(not getattr(sys, "_is_gil_enabled", lambda: True)(), reason="there is no GIL to keep")
def test_short_queries_keep_the_gil():
    grid, turns = halls(), []
    mesh = pf.NavMesh(grid)

    def ask():
        grid.cell_path((0, 0), (9, 9))
        grid.path((0.5, 0.5), (9.5, 9.5), radius=0.3)
        grid.line_of_sight((0.5, 0.5), (9.5, 9.5))
        mesh.path((0.5, 0.5), (9.5, 9.5))

    def ask_often():
        before = len(turns)
        for _ in range(2000):
            ask()
        assert len(turns) == before

    ask()
    sys.setswitchinterval(30)  # so the other thread runs only if this one lets go
    together(ask_often, lambda: turns.append(1))
