"""A mesh is saved as what it was made from, and those that release 0.1.0 pickled open whole."""

import copy
import io
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest
from saves.mesh_samples import Yard, make_meshes, mesh_answers

import pathfind as pf
from pathfind.core import saves

pytest.importorskip("shapely")
FORMAT_1 = Path(__file__).parent / "format-1" / "meshes.pickle.z"


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert name in ("restore", "Yard", "encode", "bytes"), (module, name)
        return super().find_class(module, name)


def pickled(thing, protocol=5):
    return PublicOnly(io.BytesIO(pickle.dumps(thing, protocol))).load()


each_copier = pytest.mark.parametrize("clone", [copy.deepcopy, pickled, lambda thing: pickled(thing, 0)])


@pytest.fixture(scope="module")
def meshes():
    return make_meshes()


def changed(mesh, change):
    restore, arguments, state = mesh.__reduce__()
    change(state)
    restored = restore(*arguments)
    restored.__setstate__(state)
    return restored


@each_copier
def test_a_copy_searches_node_for_node_as_the_mesh_does(meshes, clone):
    for mesh in meshes.values():
        restored = clone(mesh)
        assert mesh_answers(restored) == mesh_answers(mesh)
        assert restored.polygons == mesh.polygons


@each_copier
def test_a_subclass_survives_a_cycle_from_either_end(meshes, clone):
    mesh = meshes["plain"]
    for restored in (clone(mesh), clone(mesh.grid).mesh):
        assert (type(restored), restored.name, restored.grid.mesh) == (Yard, "yard", restored)
        assert mesh_answers(restored) == mesh_answers(mesh)


def test_a_mesh_is_blank_until_its_grid_is_restored():
    grid = pf.Grid(np.ones((3, 3)))
    blank_grid, mesh, radii = pf.restore("Grid", 2), pf.restore("NavMesh", 2), []
    mesh.__setstate__(pf.NavMesh(grid, radius=0.5).__reduce__()[2] | {"grid": blank_grid})
    saves.when_restored(mesh, lambda: radii.append(mesh.radius))
    with pytest.raises(pf.StateError, match="blank"):
        _ = mesh.version
    blank_grid.__setstate__(grid.__reduce__()[2])
    assert radii == [0.5]


def test_another_release_prepares_for_the_present_walls(meshes):
    mesh = meshes["edited"]
    restored = changed(mesh, lambda state: state["prepared_cells"].update(release="0.0", data=None))
    fresh = pf.NavMesh(mesh.grid)
    fresh.prepare()
    fresh.prepare(radius=0.25)
    assert mesh_answers(restored) == mesh_answers(fresh) != mesh_answers(pf.NavMesh(mesh.grid))


def test_a_mesh_whose_grid_has_gained_passages_opens():
    mesh = pf.NavMesh(pf.Grid(np.ones((3, 3))))
    mesh.grid.set_passage((1, 1), enter="N")
    restored = pickled(mesh)
    with pytest.raises(pf.InvalidValueError, match="passages"):
        restored.path((0, 0), (3, 0))
    restored.grid.set_passage((1, 1))
    assert restored.path((0, 0), (3, 0)).length == 3


@each_copier
def test_portals_are_saved_without_numpy(meshes, clone):
    portals = meshes["outlined"].portals
    restored = clone(portals)
    assert type(restored) is pf.Portals
    assert [each.tolist() for each in restored] == [each.tolist() for each in portals]


@pytest.mark.skipif(int(np.__version__[0]) < 2, reason="Release 0.1.0 pickled NumPy's own objects.")
def test_the_meshes_of_format_1_open_whole():
    meshes, answers, portals = pickle.loads(zlib.decompress(FORMAT_1.read_bytes()))
    for name, mesh in meshes.items():
        (radius, _, paths), (old_radius, _, old_paths) = mesh_answers(mesh), answers[name]
        assert radius == old_radius
        for (points, status, _), (old_points, old_status, _) in zip(paths, old_paths, strict=True):
            # 0.1.0 moved goals farther than the goal rule does.
            assert status == old_status or (status == "goal_blocked" and name == "walls only")
            assert not points or pf.Path(points).length == pytest.approx(pf.Path(old_points).length, rel=1e-3)
    assert (meshes["plain"].name, meshes["plain"].grid.mesh) == ("yard", meshes["plain"])
    assert portals.segments.tolist() == meshes["convex"].portals.segments.tolist() != []


def with_stray_cells(state):
    saved = state["prepared_cells"]["data"]
    saved[0] = b"\xff" * len(saved[0])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("plain", lambda state: state.pop("walls_only"), "lacks the field 'walls_only'"),
        ("plain", lambda state: state.update(radius=-1.0), "radius must be"),
        ("edited", with_stray_cells, "the grid's cells"),
        ("edited", lambda state: state["prepared"].pop(), "longer"),
        ("outlined", lambda state: state["points"].update(shape=(1, 2), data=bytes(16)), "each corner"),
        ("convex", lambda state: state["counts"].update(data=bytes(16)), "each corner"),
    ],
)
def test_damage_is_named(meshes, name, damage, message):
    with pytest.raises(pf.InvalidValueError, match=f"saved NavMesh is damaged.*{message}"):
        changed(meshes[name], damage)
