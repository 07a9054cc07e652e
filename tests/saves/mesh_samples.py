"""Meshes of every kind, and what they answer, with only what release 0.1.0 had.

`format-1/meshes.pickle.z` holds the meshes, their answers and some `Portals` as that release pickled them.
"""

import numpy as np

import pathfind as pf


class Yard(pf.NavMesh):
    pass


def make_meshes():
    def rooms(size):
        return np.random.default_rng(size).random((size // 2, size)) > 0.15

    plain = Yard(pf.Grid(rooms(20), cell_size=2, origin=(-3, 1)), radius=0.4)
    plain.name, plain.grid.mesh = "yard", plain
    edited = pf.NavMesh(pf.Grid(rooms(70)))
    edited.prepare()
    edited.prepare(radius=0.25)
    for x in range(10, 14):
        edited.grid.set_blocked((x, 9), not edited.grid.is_blocked((x, 9)))
    outlined = pf.NavMesh.from_polygons((0, 0, 40, 20), [pf.Circle((12, 9), 5), (25, 3, 4, 15)], radius=0.5)
    outlined.prepare()
    squares = [[(0, 0), (20, 0), (20, 10), (0, 10)], [(15, 10.001), (15, 20), (40, 20), (40, 10.001)]]
    return {
        "plain": plain,
        "edited": edited,
        "walls only": pf.NavMesh(pf.Grid(rooms(30) * np.arange(1, 31)), walls_only=True),
        "outlined": outlined,
        "convex": pf.NavMesh.from_convex(squares, tolerance=0.01),
        "empty": pf.NavMesh.from_convex([]),
    }


def mesh_answers(mesh):
    ends = [((i * 7 % 40, i * 3 % 20), (i * 11 % 37, i * 5 % 19)) for i in range(12)]
    paths = [mesh.path(*pair, radius=radius) for pair in ends for radius in (None, 0.25)]
    return mesh.radius, len(mesh.polygons), [(list(each), str(each.status), each.expanded) for each in paths]
