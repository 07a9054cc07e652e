import copy
import math
import pickle
from collections.abc import Sequence

import numpy as np
import pytest

import pathfind as pf


def test_a_path_is_a_sequence_of_tuples():
    path = pf.Path([(0, 0), [3, 4], np.array([3, 5])])
    assert isinstance(path, Sequence)
    assert list(path) == [(0, 0), (3, 4), (3, 5)]
    assert (path[-1], path[1:], next(reversed(path))) == ((3, 5), [(3, 4), (3, 5)], (3, 5))
    assert (3, 4) in path
    assert (path.length, path.cost, path.status, path.found, path.partial) == (6, 6, "found", True, False)
    with pytest.raises(pf.OutOfBoundsError):
        path[3]


def test_an_empty_path_is_falsy_and_infinitely_dear():
    path = pf.Path()
    assert not path
    assert (path.cost, path.length, path.found, path.partial) == (math.inf, math.inf, False, False)
    assert np.asarray(path).shape == (0, 2)


def test_numpy_views_the_points_in_place():
    path = pf.Path([(0, 0), (1, 1)], of_cells=True)
    first, second = np.asarray(path), np.asarray(path)
    assert np.shares_memory(first, second)
    assert first.dtype == np.int32
    assert not first.flags.writeable
    del path
    assert first.tolist() == [[0, 0], [1, 1]]


def test_a_jump_has_no_length():
    path = pf.Path([(0, 0), (1, 0), (9, 9)], jumps=[2])
    assert (path.length, path.jumps) == (1, (2,))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda path: pickle.loads(pickle.dumps(path))])
def test_a_path_survives_saving(clone):
    path = pf.Path([(0, 0), (1, 0), (9, 9)], "limit", cost=7.5, expanded=3, jumps=[2], of_cells=True)
    again = clone(path)
    assert again == path
    assert (again.cost, again.expanded, again.partial, type(again[0][0])) == (7.5, 3, True, int)
    assert b"core" not in pickle.dumps([path, path.status])


@pytest.mark.parametrize("points", [3, [(0,)], [(0, math.nan)], [("a", 1)], [(1e300, 0)], [(10**400, 0)]])
def test_bad_points_are_refused(points):
    with pytest.raises(pf.PathfindError):
        pf.Path(points)


def test_a_path_names_its_point_type_in_annotations():
    alias = pf.Path[tuple[int, int]]
    assert (alias.__origin__, alias.__args__) == (pf.Path, (tuple[int, int],))
