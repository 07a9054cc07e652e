"""Clusters: the parts of an atlas that one search can cross. Each is one map, or a mosaic of grids."""

from typing import NamedTuple

import numpy as np

from ...core import Path
from ...core.types import Point
from ...geometry.rings import Floats
from ...grid import Grid
from ...mesh import NavMesh
from ._cutting import least_cost
from .layout import Group
from .route import Place

SNAP_CELLS = 8  # how far `Grid.path` may move a start


class Body(NamedTuple):
    """The options of a query."""

    radius: float
    size: Point | None
    smooth: bool
    grids_only: bool = False

    @property
    def half(self) -> float:
        return self.radius if self.size is None else max(self.size) / 2


class Cluster:
    """One map. `nav` is what is searched."""

    def __init__(self, entries: Group) -> None:
        self.entries, self.nav = entries, next(iter(entries.values())).nav

    def refresh(self) -> int:
        """Take in the edits of its maps. Returns a number that changes with them."""
        return self.nav.version

    def point_of(self, place: Place) -> Point:
        return place[1]

    def walk(self, start: Point, goal: Point, body: Body, snaps: bool) -> Path[Point]:
        """Only the start of a whole route `snaps` out of a wall. A link that ends in one is out of use."""
        nav = self.nav
        if isinstance(nav, Grid):
            snap = SNAP_CELLS if snaps else 0
            return nav.path(start, goal, radius=body.radius, size=body.size, smooth=body.smooth, snap=snap)
        if isinstance(nav, NavMesh):
            radius, smooth, reach = body.radius or None, body.smooth, None if snaps else 0
            return nav.path(
                start, goal, radius=radius, size=body.size, exact=smooth, smooth=smooth, snap=reach
            )
        return nav.path(start, goal)

    def lower_bounds(self, starts: Floats, goals: Floats, body: Body, snapped: float = 0) -> Floats:
        """No walk from a start to a goal costs less. `snapped` is how far the starts may move."""
        if not isinstance(self.nav, Grid):
            return np.zeros((len(starts), len(goals)))
        lengths = _distances(starts, goals)
        if links := self.nav.links:
            ends = np.array([[self.nav.cell_center(cell) for cell in link[:2]] for link in links])
            reach = _distances(starts, ends[:, 0]).min(axis=1), _distances(ends[:, 1], goals).min(axis=0)
            lengths = np.minimum(lengths, np.add.outer(*reach) - 2 * self.nav.cell_size)
        bounds: Floats = np.maximum(lengths - 5 * body.half - snapped, 0) * least_cost(self.nav) * (1 - 1e-9)
        return bounds


def _distances(starts: Floats, goals: Floats) -> Floats:
    distances: Floats = np.sqrt(((starts[:, None] - goals) ** 2).sum(axis=2))
    return distances
