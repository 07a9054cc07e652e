"""Obstacles with no area block, as they do on a grid."""

import pickle
from math import hypot

import numpy as np
import pytest
import shapely

import pathfind as pf

ROOM = (0, 0, 10, 10)
WAYS = ["built", "added"]


def mesh_with(way, *walls):
    if way == "built":
        return pf.NavMesh.from_polygons(ROOM, walls)
    mesh = pf.NavMesh.from_polygons(ROOM)
    assert mesh.path((1, 5), (9, 5))
    for wall in walls:
        mesh.add_obstacle(wall)
    return mesh


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "walls",
    [
        [(5, 0, 0, 10)],
        [(5, 0, 1e-14, 10)],
        [(5, -1e6, 0, 2e6)],
        [(5, 0, 0, 4), (5, 4, 0, 6)],
        [[(5, 0), (5, 10), (5, 5)]],
        [[(3.1, 0), (3.1 + 0.7 * 3.3, 7), (6.4, 10)]],
        [[(4, 0), (4, 5), (6, 5), (6, 10), (6, 5), (4, 5)]],
        [[(4, 0), (6, 0), (5, 2), (5, 10), (5, 2)]],
        [shapely.Polygon([(5, 0), (5, 10), (5, 5)])],
    ],
)
def test_a_wall_with_no_area_blocks(way, walls):
    mesh = mesh_with(way, *walls)
    for each in (mesh, pickle.loads(pickle.dumps(mesh))):
        assert each.path((1, 5), (9, 5)).status == "unreachable"
        assert each.path((1, 5), (9, 5), radius=0.3).status == "unreachable"
        assert not each.line_of_sight((1, 4), (9, 4))


@pytest.mark.parametrize("way", WAYS)
def test_the_way_leads_round_its_end(way):
    rng = np.random.default_rng(0)
    for _ in range(40):
        foot, tip = np.array([rng.uniform(3, 7), 0]), rng.uniform((3, 6), (7, 9))
        mesh = mesh_with(way, [foot, foot + rng.random() * (tip - foot), tip])
        expected = hypot(*tip - (1, 1)) + hypot(*tip - (9, 1))
        assert mesh.path((1, 1), (9, 1)).length == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("point", [(5, 5, 0, 0), pf.Circle((5, 5), 0)])
def test_a_body_goes_round_a_point(way, point):
    assert mesh_with(way, point).path((2, 5), (8, 5), radius=1).length > 6.3


def test_it_can_be_removed_and_an_area_of_cost_gets_no_thickness():
    mesh = mesh_with("added")
    wall = mesh.add_obstacle((5, 0, 0, 10))
    assert not mesh.path((1, 5), (9, 5))
    wall.remove()
    mesh.add_area((5, 0, 0, 10), 1000)
    assert mesh.path((1, 5), (9, 5)).cost == pytest.approx(8)
