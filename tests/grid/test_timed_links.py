"""The duration and kind of links."""

import pickle

import pytest

import pathfind as pf
from pathfind.agents.maps._grid_map import GridMap

A, B = (0.5, 0.5), (4.5, 0.5)


def test_the_cheapest_link_gives_its_kind_in_each_direction():
    grid = pf.Grid.empty(5, 1)
    view = GridMap(grid)
    ladder = grid.add_link((0, 0), (4, 0), cost=2, duration=1.5, kind="ladder")
    rope = grid.add_link((0, 0), (4, 0), cost=2, kind="rope")
    leap = grid.add_link((0, 0), (4, 0), two_way=False, kind="leap")
    assert (ladder.duration, ladder.kind, rope.duration) == (1.5, "ladder", 0)
    assert (view.link_kind(A, B), view.link_kind(B, A)) == ("leap", "ladder")
    leap.remove()
    rope.remove()
    assert view.link_kind(A, B) == view.link_kind(B, A) == "ladder"
    grid.remove_link((4, 0), (0, 0))
    grid.add_link((0, 0), (4, 0), cost=3)
    assert view.link_kind(A, B) is None


def test_they_are_saved():
    grid = pf.Grid.empty(5, 1)
    link = grid.add_link((0, 0), (4, 0), duration=1.5, kind="ladder")
    grid.add_link((0, 0), (4, 0), kind="rope")
    grid, link = pickle.loads(pickle.dumps((grid, link)))
    assert (link.duration, link.kind, GridMap(grid).link_kind(A, B)) == (1.5, "ladder", "ladder")
    link.remove()
    assert GridMap(grid).link_kind(A, B) == "rope"


@pytest.mark.parametrize("duration", [-1, float("nan"), float("inf"), "long"])
def test_a_bad_duration_adds_nothing(duration):
    grid = pf.Grid.empty(5, 1)
    with pytest.raises(pf.PathfindError):
        grid.add_link((0, 0), (4, 0), duration=duration)
    assert grid.links == []
