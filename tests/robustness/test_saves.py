"""Saves open in later releases and in other processes."""

import copy
import io
import math
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from robustness.samples import FOLDER, ROOM, make

import pathfind as pf


class PublicOnly(pickle.Unpickler):
    """Refuses any name that a later pathfind or NumPy is free to move."""

    def find_class(self, module, name):
        assert module in ("pathfind", "builtins", "collections", "_codecs") or module.startswith("numpy"), (
            module,
            name,
        )
        assert module != "pathfind" or name in pf.__all__
        return super().find_class(module, name)


def load(data):
    return PublicOnly(io.BytesIO(data)).load()


SOURCES = {
    "original": make,
    "deep copy": lambda: copy.deepcopy(make()),
    "protocol 3": lambda: load(pickle.dumps(make(), 3)),
    "protocol 5": lambda: load(pickle.dumps(make(), 5)),
    **{file.name: lambda file=file: load(file.read_bytes()) for file in sorted(FOLDER.glob("*.pickle"))},
}


@pytest.fixture(params=SOURCES)
def saved(request):
    return SOURCES[request.param]()


def test_maps(saved):
    grid = saved["grid"]
    assert (grid.cell_size, grid.origin, grid.costs[4, 3], grid.is_opaque((0, 3))) == (2, (-2, 0), 2.5, True)
    assert not grid.can_step((0, 5), (1, 5))
    assert grid.cell_path((0, 4), (7, 4)) == saved["paths"][0] == [(0, 4), (0, 5), (7, 5), (7, 4)]
    assert grid.is_blocked((6, 2))
    saved["link"].remove()
    saved["obstacle"].remove()
    assert (grid.links, grid.is_blocked((6, 2))) == ([], False)

    assert saved["hex_grid"].layout == "even-q"
    assert (saved["hex_grid"].costs == ROOM).all()

    assert saved["tile_grid"].is_blocked((4, 0))
    saved["tile_map"].set_gates(2)
    assert saved["tile_grid"].cell_path((0, 0), (7, 0)).cost == 7


def test_meshes_paths_and_records(saved):
    mesh, ends = saved["mesh"], ((0.5, 0.5), (7.5, 0.5))
    assert mesh.path(*ends) == saved["paths"][1] == [ends[0], (3.75, 4.25), (5.25, 4.25), ends[1]]
    mesh.grid.set_blocked((4, 0), False)
    assert mesh.path(*ends).length == 7
    assert saved["polygon_mesh"].path((0, 1), (3, 5)).length == 7
    assert (saved["paths"][0].jumps, saved["paths"][0].cost, saved["paths"][2].status) == (
        (2,),
        6,
        "unreachable",
    )
    hit, circle, status, state, event, door = saved["records"]
    assert (door.name, door.position, door.properties) == ("door", (1, 2), {"locked": True})
    assert (hit.cell, circle.radius, status, state, event.name) == ((4, 0), 3, "limit", "moving", "arrive")


def test_machines(saved):
    assert (saved["machine"].state, saved["machine"].time) == ("slam", 0.75)
    saved["scheduler"].update(0.5)
    assert (saved["machine"].state, saved["machine"].time, saved["stack"].state) == ("rest", 0.25, "rest")


def test_worlds(saved):
    world = saved["world"]
    hero, chaser, _ = world.agents
    assert (world.time, world.nav, chaser.target, hero.brain.state) == (
        0.4,
        saved["mesh"].grid,
        hero,
        "alert",
    )
    for _ in range(100):
        world.tick(0.1)
    assert (hero.position, hero.state, chaser.state) == ((7.5, 0.5), "arrived", "arrived")
    assert math.dist(hero.position, chaser.position) <= 1 + 1e-6
    assert world.walkers[0].cell == (0, 0)


def test_a_save_from_a_later_format_asks_for_an_upgrade():
    with pytest.raises(pf.InvalidValueError, match="Upgrade"):
        pf.restore("Grid", 3)


def test_batches_spread_over_processes():
    rng = np.random.default_rng(0)
    grid = pf.Grid(rng.random((40, 40)) > 0.2)
    starts, goals = rng.integers(40, size=(2, 4, 25, 2))
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        for find in (grid.cell_paths, grid.paths, pf.NavMesh(grid).paths):
            assert list(pool.map(find, starts, goals)) == list(map(find, starts, goals))
        with pytest.raises(pf.OutOfBoundsError):
            pool.submit(grid.cell_path, (0, 0), (99, 0)).result()


def test_the_manuals_process_pool_runs_as_a_script(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "safety.md").read_text(encoding="utf-8")
    (tmp_path / "pool.py").write_text(page.split("```py\n")[1].split("```")[0], encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(pf.__file__).parents[1]), *sys.path])}
    subprocess.run([sys.executable, tmp_path / "pool.py"], env=environment, check=True, timeout=300)
