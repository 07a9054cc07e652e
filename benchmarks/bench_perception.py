"""Neighbours beside SciPy's cKDTree, already built, and visibility polygons beside pyvispoly."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import cKDTree

import pathfind as pf

from .harness import Row, details, timed

BLOCK = 10  # cells; each square of this side holds one box


def neighbor_rows(count: int) -> Iterator[Row]:
    rng, world = np.random.default_rng(1), pf.World()
    side, reach = 32 * count**0.5, 50
    for place in rng.uniform(0, side, (count, 2)).tolist():
        world.add_agent(place, speed=60).navigate_to(rng.uniform(0, side, 2))
    tree, points = cKDTree(world.positions), list(map(tuple, rng.uniform(0, side, (2000, 2)).tolist()))
    world.within((0, 0), reach)  # builds our tree too
    ours = timed(lambda: [world.within(point, reach) for point in points], len(points))
    theirs = timed(lambda: [tree.query_ball_point(point, reach) for point in points], len(points))
    yield Row(f"within, about 8 of {count:,} agents", ours, "cKDTree", theirs, 3)
    ours = timed(lambda: [world.nearest(point) for point in points], len(points))
    theirs = timed(lambda: [tree.query(point) for point in points], len(points))
    yield Row(f"nearest of {count:,} agents", ours, "cKDTree", theirs, 10)

    def frames(ask) -> None:
        for _ in range(20):
            world.tick(1 / 60)
            ask()

    ours = timed(lambda: frames(lambda: [world.nearest(agent) for agent in world.agents]), 20)
    theirs = timed(lambda: frames(lambda: cKDTree(world.positions).query(world.positions, 2)), 20)
    yield Row(f"a tick, then the nearest to each of {count:,}", ours, "cKDTree, batched", theirs)


def peer_time(side: int, boxes: list, eyes: list) -> tuple:
    """The last fields of a row, or none if pyvispoly is not installed."""
    try:
        import pyvispoly
    except ImportError:
        return ()

    def ring(*points) -> pyvispoly.Polygon:
        return pyvispoly.Polygon([pyvispoly.Point(x, y) for x, y in points])

    holes = [ring((x, y), (x, y + h), (x + w, y + h), (x + w, y)) for x, y, w, h in boxes]
    ground = pyvispoly.PolygonWithHoles(ring((0, 0), (side, 0), (side, side), (0, side)), holes)
    peer, points = pyvispoly.VisibilityPolygonCalculator(ground), [pyvispoly.Point(*eye) for eye in eyes]
    return "pyvispoly", timed(lambda: [peer.compute_visibility_polygon(eye) for eye in points], len(eyes)), 20


def visibility_rows(across: int) -> Iterator[Row]:
    rng, side = np.random.default_rng(1), across * BLOCK
    corners = [(x, y) for x in range(0, side, BLOCK) for y in range(0, side, BLOCK)]
    boxes = np.hstack(
        [corners + rng.integers(1, 5, (across**2, 2)), rng.integers(2, 6, (across**2, 2))]
    ).tolist()
    grid, mesh = pf.Grid.empty(side, side), pf.NavMesh.from_polygons((0, 0, side, side), boxes)
    grid.set_walls(boxes)
    eyes = [mesh.random_point(rng) for _ in range(100)]
    peer = peer_time(side, boxes, eyes)
    for name, nav in (("grid", grid), ("mesh", mesh)):
        ours = timed(lambda nav=nav: [nav.visibility_polygon(eye) for eye in eyes], len(eyes))
        yield Row(f"visibility polygon on a {name}, {across**2:,} boxes", ours, *peer)


def run(quick: bool) -> Iterator[Row]:
    yield from neighbor_rows(1000)
    yield from visibility_rows(10)
    if not quick:
        yield from details([*neighbor_rows(10_000), *visibility_rows(40)])
