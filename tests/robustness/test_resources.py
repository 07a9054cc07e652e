"""Limits, running out of memory, Ctrl-C and leaks."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from robustness.workload import Workload

import pathfind as pf

HUGE = np.broadcast_to(np.uint8(1), (20_000, 20_000))
LONG = np.broadcast_to(np.uint8(1), (1, 32_001))
TOO_BIG = {
    "Grid": pf.Grid,
    "HexGrid": pf.HexGrid,
    "TileMap": pf.TileMap,
    "from_walls": pf.Grid.from_walls,
    "empty": lambda costs: pf.Grid.empty(*costs.shape),
    "astar": lambda costs: pf.astar(costs, (0, 0), (1, 0)),
    "decompose_rects": pf.decompose_rects,
}


@pytest.fixture
def traced():
    tracemalloc.start()
    yield tracemalloc.get_traced_memory
    tracemalloc.stop()


@pytest.mark.parametrize("costs", [HUGE, LONG], ids=["cells", "side"])
@pytest.mark.parametrize("name", TOO_BIG)
def test_a_map_past_the_limits_is_refused_before_allocating(name, costs, traced):
    with pytest.raises(pf.InvalidValueError, match="32000"):
        TOO_BIG[name](costs)
    assert traced()[1] < 1e6


@pytest.mark.parametrize("size", [(32_000, 3), (3, 32_000)])
def test_the_longest_side_works(size):
    grid, far = pf.Grid.empty(*size), (size[0] - 1, size[1] - 1)
    for _ in range(2):
        assert grid.cell_path((0, 0), far).cost == pytest.approx(31_997 + 2 * 2**0.5)
        grid.prepare()
    assert grid.distance_field(far).distance((0, 0)) == pytest.approx(31_997 + 2 * 2**0.5)
    assert grid.line_of_sight((0.5, 0.5), np.add(far, 0.5))
    assert pf.NavMesh(grid).path((0, 0), size).length == pytest.approx(np.hypot(*size))


def test_a_full_world_refuses_one_more(monkeypatch):
    monkeypatch.setattr("pathfind.agents.system.MAX_MEMBERS", 3)
    world = pf.World()
    agents = tuple(world.add_agent((0, 0), speed=1) for _ in range(3))
    with pytest.raises(pf.InvalidValueError, match="at most 3"):
        world.add_agent((0, 0), speed=1)
    assert world.agents == agents


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="AddressSanitizer maps its own memory")
def test_running_out_of_memory_raises_and_leaves_objects_usable():
    environment = os.environ | {
        "PYTHONPATH": str(Path(pf.__file__).parents[1]),
        "MALLOC_MMAP_THRESHOLD_": "65536",  # so that freed blocks go back, and the limit bites again
    }
    script = Path(__file__).with_name("starve.py")
    result = subprocess.run(
        [sys.executable, script], env=environment, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("method", ["cell_paths", "paths", "mesh"])
def test_ctrl_c_stops_a_batch_of_many_minutes(method, workers):
    costs = np.random.default_rng(0).random((500, 500)) > 0.2
    costs[:3, :3] = costs[-3:, -3:] = True
    grid = pf.Grid(costs)
    find = pf.NavMesh(grid).paths if method == "mesh" else getattr(grid, method)
    expected = find((1, 1), [(498, 498)])
    threads, began = threading.active_count(), time.monotonic()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs start with it ignored
    stopped = threading.Event()

    def press():
        wait = 0.2
        while not stopped.wait(wait):  # Python drops an interrupt that lands in a finalizer
            signal.raise_signal(signal.SIGINT)
            wait = 20

    timer = threading.Thread(target=press)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            find((1, 1), np.full((300_000, 2), 498), workers=workers)
    finally:
        stopped.set()
        timer.join()
        signal.signal(signal.SIGINT, usual)
    assert time.monotonic() - began < 60
    assert threading.active_count() <= threads + 1  # one may have been starting just then
    grid.set_blocked((0, 0))  # would wait for ever on a lock that was left held
    assert find((1, 1), [(498, 498)])[0].cost == pytest.approx(expected[0].cost, rel=0.01)


@pytest.mark.parametrize("operation", Workload.OPERATIONS)
def test_nothing_leaks(operation, traced, monkeypatch):
    """Caches and scratch may grow now and then, but a leak grows in every round."""
    monkeypatch.setattr("pathfind.agents.orders.planner.CACHED_ROUTES", 2)
    repeat, workload, sizes = 5 if operation == "start_afresh" else 40, Workload(), []
    for _ in range(10):
        for _ in range(repeat):
            getattr(workload, operation)()
        gc.collect()
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        sizes.append(traced()[0])
    assert np.diff(sizes).min() < 8 * repeat + 64  # `sizes` grows too
