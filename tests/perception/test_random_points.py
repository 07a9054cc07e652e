"""`random_point` is uniform over just the places that were asked for."""

import random

import numpy as np
import pytest
import shapely
from scipy.stats import chisquare

import pathfind as pf

ROOMS = "........#...\n..##....#...\n..##....#...\n........#...\n#####.###...\n........#..."
WALLS = shapely.union_all(
    [shapely.box(x, y, x + 1, y + 1) for y, x in np.argwhere(pf.Grid.from_text(ROOMS).costs == 0)]
)
FREE = shapely.box(0, 0, 12, 6) - WALLS
LEFT = FREE & shapely.box(0, 0, 8, 6)
NAVS = {
    "grid": lambda: pf.Grid.from_text(ROOMS),
    "mesh": lambda: pf.NavMesh(pf.Grid.from_text(ROOMS)),
    "polygons": lambda: pf.NavMesh.from_polygons(FREE),
}
each_nav = pytest.mark.parametrize("nav", NAVS)


def assert_uniform(points, area, bins=6):
    assert shapely.intersects_xy(area.buffer(1e-6), points).all()
    xs, ys = (np.linspace(area.bounds[axis], area.bounds[axis + 2], bins + 1) for axis in (0, 1))
    counts = np.histogram2d(*np.transpose(points), (xs, ys))[0]
    boxes = shapely.box(xs[:-1, None], ys[:-1], xs[1:, None], ys[1:])
    expected = shapely.area(shapely.intersection(boxes, area)) / area.area * len(points)
    large = expected > 5
    assert (
        chisquare(counts[large], expected[large] * counts[large].sum() / expected[large].sum()).pvalue > 1e-3
    )


@each_nav
def test_everywhere_near_a_point_and_for_a_body(nav):
    nav, rng = NAVS[nav](), random.Random(1)
    assert_uniform([nav.random_point(rng) for _ in range(3000)], FREE)
    assert_uniform([nav.random_point(rng, (1, 1)) for _ in range(3000)], LEFT)
    disc = shapely.Point(7, 3).buffer(2.5, 512)
    assert_uniform([nav.random_point(rng, (7, 3), 2.5) for _ in range(3000)], LEFT & disc)
    room = (FREE & shapely.box(0, 0, 8, 4)).buffer(-0.6, join_style="mitre") & shapely.box(4, 0, 8, 4)
    assert_uniform([nav.random_point(rng, (6, 2), size=(1.2, 1.2)) for _ in range(3000)], room)
    assert nav.random_point(rng, radius=9) is None
    assert nav.random_point(rng, (3, 2), 0.5) is None
    assert nav.random_point(rng, (6, 2), 0) == (6, 2)


@pytest.mark.parametrize("make_nav", [lambda grid: grid, pf.NavMesh])
def test_a_closet_on_a_large_map_and_a_gap_that_just_fits(make_nav):
    costs = np.ones((150, 150))
    costs[99:104, 99:104] = 0
    costs[100, 100:103] = costs[100:103, 100] = 1
    nav, rng = make_nav(pf.Grid(costs)), np.random.default_rng(2)
    closet = shapely.box(100, 100, 103, 101) | shapely.box(100, 100, 101, 103)
    assert_uniform([nav.random_point(rng, (100.5, 100.5)) for _ in range(600)], closet)
    points = {nav.random_point(rng, (100.5, 100.5), radius=0.5) for _ in range(20)}
    assert len(points) > 1 and all(nav.path((100.5, 100.5), each, radius=0.5)[-1] == each for each in points)


def test_one_way_rules_count():
    grid, rng = pf.Grid.from_text("......#.."), random.Random(3)
    grid.set_passage((2, 0), enter="W")
    grid.add_link((5, 0), (8, 0), two_way=False)
    beyond = shapely.box(3, 0, 6, 1) | shapely.box(7, 0, 9, 1)
    assert_uniform([grid.random_point(rng, (4.5, 0.5)) for _ in range(1500)], beyond)


@each_nav
def test_a_seed_repeats_and_misuse_is_named(nav):
    nav = NAVS[nav]()
    assert nav.random_point(random.Random(5)) == nav.random_point(random.Random(5))
    with pytest.raises(pf.InvalidTypeError, match="rng"):
        nav.random_point(5)
    with pytest.raises(pf.InvalidValueError, match="near"):
        nav.random_point(random.Random(), distance=3)
