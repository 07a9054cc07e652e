"""Grids and what is laid on them are saved as plain data, and those of release 0.1.0 open whole."""

import copy
import io
import pickle
import threading
import tracemalloc
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from saves.grid_samples import SEEDS, Dungeon, make_scene, play

import pathfind as pf
from pathfind.core.saves import fields

FORMAT_1 = Path(__file__).parent / "format-1" / "grids.pickle.z"


class OnlyRestore(pickle.Unpickler):
    """Allows the samples' own classes too, but nothing of NumPy's."""

    def find_class(self, module, name):
        allowed = ("builtins", "__builtin__", "_codecs", "saves.grid_samples", "types")
        assert (module, name) == ("pathfind", "restore") or module in allowed
        return super().find_class(module, name)


def pickled(thing, protocol=5):
    return OnlyRestore(io.BytesIO(pickle.dumps(thing, protocol))).load()


either_copy = pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])


def plain_scene(seed):
    scene = make_scene(seed)
    del scene["values"][3:]  # a class or function is pickled by its module
    return scene


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_answers_as_the_original_does(seed):
    scene = plain_scene(seed)
    copies = [copy.deepcopy(scene), *(pickled(scene, protocol) for protocol in range(6))]
    copies.append(pickled(dict(reversed(scene.items()))))
    expected = play(scene)
    for each in copies:
        assert play(each) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_format_1_answers_as_it_did_in_its_release(seed):
    scene, answers = pickle.loads(zlib.decompress(FORMAT_1.read_bytes()))[seed]
    assert set(vars(scene["hexes"])) == {"handles"}
    if seed >= 4:
        with pytest.raises(pf.StateError, match="set_walls again"):
            scene["grid"].rebuild()
    else:
        scene["grid"].rebuild()
    assert play(pickle.loads(pickle.dumps(scene))) == play(scene) == answers


def rough_grid():
    rng = np.random.default_rng(1)
    grid = pf.Grid(rng.choice([0, 1, 2, 2, 3], (70, 70)))
    grid.prepare()
    grid.fill((5, 5, 20, 20), 1)
    return grid, rng.integers(70, size=(2, 60, 2))


@either_copy
def test_a_copy_settles_ties_as_the_original_does(duplicate):
    grid, ends = rough_grid()
    ours, theirs = (
        [(path, path.expanded) for path in each.cell_paths(*ends)] for each in (grid, duplicate(grid))
    )
    assert ours == theirs


def test_another_release_prepares_the_grid_again(monkeypatch):
    grid, ends = rough_grid()
    data = pickle.dumps(grid)
    monkeypatch.setattr(fields, "VERSION", "99")
    later, unprepared = pickle.loads(data), pf.Grid(grid.costs)
    found, expected = later.cell_paths(*ends), unprepared.cell_paths(*ends)
    assert [path.cost for path in found] == pytest.approx([path.cost for path in expected])
    assert sum(path.expanded for path in found) < sum(path.expanded for path in expected) / 2
    assert later.version == grid.version


@either_copy
@pytest.mark.parametrize("order", [1, -1])
def test_rebuild_follows_objects_that_were_saved(duplicate, order):
    grid = Dungeon.empty(4, 1)
    trees = [SimpleNamespace(rect=(0, 0, 1, 1), tag="tree", grid=grid), SimpleNamespace(rect=(3, 0, 1, 1))]
    grid.set_walls(trees, tags="tree")
    twin, twin_trees = duplicate((grid, trees)[::order])[::order]
    twin_trees[0].rect = (1, 0, 1, 1)
    twin_trees.append(SimpleNamespace(rect=(2, 0, 1, 1), tag="tree"))
    twin.rebuild()
    grid.rebuild()
    assert (str(grid), str(twin), twin_trees[0].grid is twin) == ("#...", ".##.", True)


@either_copy
def test_an_empty_list_of_tags_still_picks_nothing(duplicate):
    grid = pf.Grid.empty(2, 1)
    grid.set_walls([(0, 0, 1, 1)], tags=[])
    twin = duplicate(grid)
    twin.rebuild()
    assert str(twin) == ".."


def test_a_shallow_copy_has_its_own_cells_and_the_same_objects():
    grid, trees = pf.Grid.empty(3, 1), [(0, 0, 1, 1)]
    grid.set_walls(trees)
    twin = copy.copy(grid)
    trees[0] = (2, 0, 1, 1)
    twin.rebuild()
    assert (str(grid), str(twin)) == ("#..", "..#")


@either_copy
def test_rebuild_says_when_the_objects_could_not_be_saved(duplicate):
    grid = pf.Grid.empty(3, 1)
    grid.set_walls([SimpleNamespace(rect=(0, 0, 1, 1), image=threading.Lock())])
    twin = duplicate(duplicate(grid))
    with pytest.raises(pf.StateError, match="set_walls again"):
        twin.rebuild()
    assert str(twin) == "#.."
    twin.set_walls([(2, 0, 1, 1)])
    twin.rebuild()
    assert str(twin) == "..#"


def test_links_that_come_and_go_leave_nothing_behind():
    grid = pf.Grid.empty(320, 320)

    def churn(first, stop):
        for index in range(first, stop):
            cell = divmod(index, 320)
            link = grid.add_link((0, 0), cell)
            link.remove() if index % 2 else grid.remove_link(cell, (0, 0))

    churn(0, 90_000)
    size = len(pickle.dumps(grid))
    tracemalloc.start()
    try:
        churn(90_000, 100_000)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 10_000
    assert len(pickle.dumps(grid)) == size < len(pickle.dumps(pf.Grid.empty(320, 320))) + 20


@either_copy
def test_many_handles_do_not_recurse(duplicate):
    grid = pf.Grid.empty(60, 60)
    grid.crates = [grid.add_obstacle((i % 60, i // 60, 1, 1)) for i in range(1500)]
    grid.stairs = [grid.add_link((0, 59), (i % 60, i // 60)) for i in range(1500)]
    crate, twin = duplicate((grid.crates[700], grid))
    crate.remove()
    assert ((twin.costs == 0).sum(), len(twin.links)) == (1499, 3000)


@either_copy
@pytest.mark.parametrize("first", ["grid", "mesh", "crate", "stairs"])
def test_a_cycle_through_a_grid_is_restored_from_any_end(duplicate, first):
    grid = Dungeon.from_text(["....", ".##.", "...."])
    grid.grid, grid.mesh = grid, pf.NavMesh(grid, walls_only=True)
    grid.crate, grid.stairs = grid.add_obstacle((0, 1, 1, 1)), grid.add_link((0, 0), (3, 2))
    twin = duplicate([getattr(grid, first), grid])[1]
    twin.crate.remove()
    twin.stairs.remove()
    assert (twin.name, twin.grid, twin.mesh.grid, twin.links) == ("crypt", twin, twin, [])
    assert twin.mesh.path((0.5, 0.5), (0.5, 2.5)).length == 2
    assert grid.is_blocked((0, 1))


@either_copy
@pytest.mark.parametrize("order", [1, -1])
def test_a_world_that_its_grid_refers_to_plays_on(duplicate, order):
    grid = Dungeon.from_text(["....", ".##.", "...."])
    world = grid.world = pf.World(grid)
    world.add_agent((0.5, 0.5), speed=2).navigate_to((3.5, 2.5))
    world.tick(0.5)
    twin, _ = duplicate((world, grid)[::order])[::order]
    for each in (world, twin):
        each.tick(0.5)
    assert (twin.nav.world, twin.agents[0].position) == (twin, world.agents[0].position)


@pytest.mark.parametrize(
    "damage",
    [
        {"links": [((0, 0), (9, 0), 1.0)]},
        {"links": [((-1, 0), (1, 0), 1.0)]},
        {"blocked": {"shape": (1, 1), "data": b"\1"}},
        {"costs": {"shape": (2, 3), "data": bytes(48)}},
        {"obstacle_counts": {"shape": (1, 2, 3), "data": bytes(12)}},
        {"diagonal": "odd-r"},
        {"cell_size": 0.0},
        {"murky": None},
    ],
    ids=str,
)
def test_a_damaged_grid_is_refused(damage):
    make, arguments, state = pf.Grid.empty(3, 2).__reduce__()
    with pytest.raises(pf.InvalidValueError, match="damaged"):
        make(*arguments).__setstate__(state | damage)
