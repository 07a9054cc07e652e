"""Objects used before they are set up, from inside their own callbacks, and after their owners are gone."""

import copy
import gc
from contextlib import suppress
from itertools import count

import numpy as np
import pytest
from robustness.scene import KINDS, ROOM, Scene, call, ignore, members

import pathfind as pf


@pytest.mark.parametrize("kind", KINDS)
def test_an_object_whose_init_never_ran_raises_and_does_not_crash(kind):
    cls = getattr(pf, kind)
    with suppress(TypeError):  # a final class
        cls = type("Lazy", (cls,), {"__init__": ignore})
    try:
        blank = cls.__new__(cls)
    except TypeError:  # it cannot be made blank
        return
    uses = [
        repr,
        str,
        len,
        list,
        copy.deepcopy,
        pf.NavMesh,
        lambda nav: pf.World(nav).add_agent((1, 1), speed=1),
    ]
    for name in members(cls):
        uses.append(lambda blank, name=name: getattr(blank, name))
        uses.append(lambda blank, name=name: call(getattr(blank, name), Scene().arguments(f"{kind}.{name}")))
    errors = set()
    for use in uses:
        try:
            use(blank)
        except Exception as error:
            errors.add(type(error))
    assert not errors & {SystemError, MemoryError, AssertionError, UnboundLocalError, IndexError}


@pytest.mark.parametrize("kind", ["Grid", "HexGrid", "NavMesh", "World", "Path"])
def test_a_second_init_is_refused(kind):
    scene = Scene()
    thing = getattr(scene, kind)
    argument = {"NavMesh": pf.Grid.empty(2, 2), "World": None, "Path": [(1, 1)]}.get(kind, np.ones((50, 50)))
    before = scene.fingerprint(), repr(thing)
    with pytest.raises(pf.PathfindError):
        thing.__init__(argument)
    assert (scene.fingerprint(), repr(thing)) == before


EDITS = {
    "block": lambda grid, cell: grid.set_blocked(cell),
    "fill": lambda grid, cell: grid.fill((0, 0, 9, 7), 0),
    "cost": lambda grid, cell: grid.set_cost(cell, 0.01),
    "link": lambda grid, cell: grid.add_link(cell, (8, 6)),
    "clear": lambda grid, cell: grid.clear(),
    "prepare": lambda grid, cell: grid.prepare(),
    "search": lambda grid, cell: [grid.cell_path(cell, (0, 0), size=size) for size in range(1, 9)],
    "copy": lambda grid, cell: copy.deepcopy(grid),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("option", ["can_step", "step_cost"])
def test_a_search_callback_may_edit_the_grid(option, edit):
    grid = pf.Grid(ROOM)

    calls = count()

    def meddle(a, b):
        if edit != "prepare" or next(calls) == 20:
            EDITS[edit](grid, b)
        return 1

    with suppress(pf.StateError):
        path = grid.cell_path((0, 0), (8, 2), **{option: meddle})
        assert all(grid.in_bounds(cell) for cell in path)
    fresh = pf.Grid(grid.costs)
    for start, end, cost in grid.links:
        fresh.add_link(start, end, cost=cost, two_way=False)
    assert grid.cell_path((0, 6), (8, 2)).cost == pytest.approx(fresh.cell_path((0, 6), (8, 2)).cost)


@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_progress_callback_may_edit_and_search(as_mesh):
    rng = np.random.default_rng(3)
    grid = pf.Grid(rng.random((30, 30)).repeat(4, 0).repeat(4, 1) > 0.2)
    nav = pf.NavMesh(grid) if as_mesh else grid
    calls = []

    def meddle(share):
        calls.append(share)
        if len(calls) < 20:
            grid.fill((*rng.integers(110, size=2), 8, 8), rng.integers(2))
        nav.path((1, 1), (100, 100))

    nav.prepare(progress=meddle)
    ends = rng.integers(120, size=(2, 100, 2))
    fresh = pf.Grid(grid.costs)
    paths = (pf.NavMesh(fresh).paths, nav.paths) if as_mesh else (fresh.cell_paths, grid.cell_paths)
    assert calls
    np.testing.assert_allclose(*([path.cost for path in find(*ends)] for find in paths))


def test_an_argument_may_edit_the_grid_while_it_is_read():
    grid = pf.Grid(ROOM)

    class Sly:
        def __float__(self):
            grid.set_blocked((3, 3), not grid.is_blocked((3, 3)))
            return 1.0

    one, mesh = Sly(), pf.NavMesh(grid)
    assert grid.cell_path((one, one), (8, 2), size=one, extra={(one, 2): one})
    assert grid.path((one, one), (8, 2), radius=one, snap=one, partial=True)
    assert mesh.path((one, one), (8, 2), radius=one, partial=True)
    grid.fill((one, one, one, one), one)
    grid.add_obstacle((1, 1, 1, 1), margin=one).move_by((one, one))


def test_handlers_and_targets_may_rebuild_the_world_during_a_tick():
    grid = pf.Grid(ROOM)
    world = pf.World(grid)

    def upheaval(event=None):
        for agent in world.agents[1:]:
            world.remove(agent)
        for _ in range(100):
            world.add_agent((0.5, 0.5), speed=50, radius=0.1, avoid=True).navigate_to(
                (1.5, 0.5), on_arrive=upheaval
            )
        grid.set_blocked((3, 3), not grid.is_blocked((3, 3)))
        assert len(world.positions) == 101
        return 8.5, 2.5

    first = world.add_agent((0.5, 6.5), speed=5)
    first.chase(upheaval)
    for _ in range(30):
        world.tick(0.1)
    assert first.position == (8.5, 2.5)


def test_views_outlive_their_owners():
    scene = Scene()
    scene.World.tick(0.1)
    views = [
        scene.Grid.costs,
        np.asarray(scene.Path),
        np.asarray(scene.Agent.path),
        memoryview(scene.Path),
        scene.DistanceField.distances,
        scene.FieldOfView.mask,
        scene.TileMap.layers[0],
        scene.NavMesh.rects,
        *scene.NavMesh.portals,
        scene.World.positions,
        scene.World.velocities,
    ]
    before = [bytes(view) for view in views]
    for _ in range(3000):
        scene.World.add_agent((0.5, 0.5), speed=1)
    scene.Grid.fill((0, 0, 5, 5), 0)
    scene.World.tick(0.1)
    assert len(scene.NavMesh.rects)
    del scene
    gc.collect()
    litter = [bytearray(b"\xff" * size) for size in range(1, 3000, 7)]
    assert litter
    assert [bytes(view) for view in views] == before


def test_parts_outlive_their_wholes():
    scene = Scene()
    search, field, mesh, agent = scene.PathSearch, scene.DistanceField, scene.NavMesh, scene.Agent
    cost = scene.Path.cost
    scene.World.remove(agent)
    del scene
    gc.collect()
    assert search.step().cost == pytest.approx(field.path((0, 0)).cost) == cost
    assert mesh.path((0, 0), (8, 2))
    assert (agent.position, agent.world) == ((1.5, 1.5), None)


def test_cycles_through_compiled_objects_are_collected():
    class Level(pf.Grid):
        pass

    def play():
        grid = Level(ROOM)
        grid.mesh, grid.world = pf.NavMesh(grid), pf.World(grid)
        grid.search = grid.start_search((0, 0), (8, 2), can_step=lambda a, b: grid)
        grid.search.step(2)
        grid.field, grid.crate = grid.distance_field((0, 0)), grid.add_obstacle((6, 5, 1, 1))
        for nav in (grid, grid.mesh):
            grid.world.add_agent((0.5, 0.5), speed=1).chase(lambda: (grid.width - 1, 2), nav=nav)
        grid.world.tick(0.1)

    play()
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Level]
