"""Clusters: the parts of an atlas that one search can cross. Each is one map, or a mosaic of grids."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...core import InvalidValueError, Path
from ...core.types import Point
from ...geometry.rings import Floats
from ...grid import Grid
from ...grid.storage.costs import check_size
from ...mesh import NavMesh
from .._graph import Graph
from ._cutting import Cutter, least_cost, sum_of_versions
from .route import Place

AtlasMap: TypeAlias = Grid | NavMesh | Graph

SNAP_CELLS = 8  # how far `Grid.path` may move a start
ROUNDING = 1e-6  # of a cell


class Body(NamedTuple):
    """The options of a query."""

    radius: float
    size: Point | None
    smooth: bool
    grids_only: bool = False

    @property
    def half(self) -> float:
        return self.radius if self.size is None else max(self.size) / 2


class Entry(NamedTuple):
    """A map in an atlas."""

    nav: AtlasMap
    at: Point | None  # where its own (0, 0) lies in its plane
    plane: Hashable


class Placement(NamedTuple):
    """The rectangle that a grid covers in its plane."""

    left: float
    top: float
    right: float
    bottom: float

    def gaps(self, other: "Placement") -> tuple[float, float]:
        """On each axis; negative where they overlap."""
        return (
            max(self.left - other.right, other.left - self.right),
            max(self.top - other.bottom, other.top - self.bottom),
        )


def placement_of(entry: Entry) -> Placement:
    grid = entry.nav
    assert isinstance(grid, Grid) and entry.at is not None
    left, top = entry.at[0] + grid.origin[0], entry.at[1] + grid.origin[1]
    return Placement(left, top, left + grid.width * grid.cell_size, top + grid.height * grid.cell_size)


def misfit(one: Entry, other: Entry) -> str | None:
    """Why two grids cannot lie in one plane, if they cannot."""
    a, b, here, there = one.nav, other.nav, placement_of(one), placement_of(other)
    assert isinstance(a, Grid) and isinstance(b, Grid)
    if max(here.gaps(there)) < -ROUNDING * a.cell_size:
        return "they overlap"
    if (a.cell_size, a.diagonal, a.diagonal_cost) != (b.cell_size, b.diagonal, b.diagonal_cost):
        return "their cell sizes or diagonal rules differ"
    shifts = (here.left - there.left) / a.cell_size, (here.top - there.top) / a.cell_size
    return (
        "their cells do not line up" if max(abs(each - round(each)) for each in shifts) > ROUNDING else None
    )


class Cluster:
    """One map. `nav` is what is searched."""

    def __init__(self, entries: Mapping[Any, Entry]) -> None:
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


class Mosaic(Cluster):
    """Grids that touch, copied into one, so that a search crosses their borders like any other cells."""

    nav: Grid

    def __init__(self, entries: Mapping[Any, Entry]) -> None:
        super().__init__(entries)
        self.grids: list[Any] = [entry.nav for entry in entries.values()]
        self.offsets = {name: entry.at or (0, 0) for name, entry in entries.items()}
        self.pieces = np.array([(*placement_of(entries[name]), *at) for name, at in self.offsets.items()])
        first, low = self.grids[0], self.pieces[:, :2].min(axis=0)
        windows = ((self.pieces[:, :4] - np.tile(low, 2)) / first.cell_size).round().astype(int)
        width, height = windows[:, 2:].max(axis=0).tolist()
        try:
            check_size(width, height)
        except InvalidValueError as error:
            raise InvalidValueError(
                f"The grids that touch {next(iter(entries))!r} span too much. {error}"
            ) from None
        costs = np.zeros((height, width))
        self.versions = [grid.version for grid in self.grids]
        self.version = sum(self.versions)
        for grid, (left, top, right, bottom) in zip(self.grids, windows, strict=True):
            costs[top:bottom, left:right] = grid.costs
        rules = {"diagonal": first.diagonal, "diagonal_cost": first.diagonal_cost}
        self.nav = Grid(costs, cell_size=first.cell_size, origin=low, **rules)
        self.cutter = Cutter(self.nav, self.pieces, list(entries))
        self.corners = windows[:, :2].tolist()
        for number, grid in enumerate(self.grids):
            storage = grid._cell_storage
            if grid.links or storage.closed_sides.any() or (storage.opaque != (grid.costs == 0)).any():
                self._copy(number)

    def _copy(self, number: int) -> None:
        grid, (x, y) = self.grids[number], self.corners[number]
        self.nav._cell_editor.paint(x, y, *layers_of(grid), np.ones((grid.height, grid.width), np.uint8))
        copy_links(grid, self.nav, x, y)

    def resume(self, nav: Grid, versions: list[int]) -> None:
        """Go on from a saved copy, which had taken in those versions of the grids."""
        if (nav.width, nav.height, len(versions)) != (self.nav.width, self.nav.height, len(self.grids)):
            raise ValueError("a mosaic does not fit its grids")
        self.nav, self.versions, self.version = nav, versions, sum(versions)
        self.cutter = Cutter(nav, self.pieces, list(self.entries))

    def refresh(self) -> int:
        if sum_of_versions(self.grids) != self.version:
            versions = [grid.version for grid in self.grids]
            for number, (new, old) in enumerate(zip(versions, self.versions, strict=True)):
                if new != old:
                    self._copy(number)
            self.versions, self.version = versions, sum(versions)
        return self.version

    def point_of(self, place: Place) -> Point:
        (x, y), (dx, dy) = place[1], self.offsets[place[0]]
        return x + dx, y + dy


def layers_of(grid: Grid) -> tuple[Any, Any, Any]:
    """The costs, closed sides and opacity of its cells."""
    closed, opaque = grid._cell_storage.closed_sides, grid._cell_storage.opaque.view(np.uint8)
    return grid.costs, closed if closed.size else np.zeros_like(opaque), opaque


def copy_links(grid: Grid, copy: Grid, x: int, y: int) -> None:
    """Into a larger grid, where its first cell lies at `(x, y)`. It makes no edit if they are there."""
    old, new = _links_within(copy, grid, x, y), _links_within(grid, grid, 0, 0)
    if old.keys() == new.keys() and all(old[link] is new[link] for link in new):
        return
    for a, b, *_ in old:
        copy.remove_link((a[0] + x, a[1] + y), (b[0] + x, b[1] + y))
    for (a, b, cost, duration), kind in new.items():
        ends = (a[0] + x, a[1] + y), (b[0] + x, b[1] + y)
        copy.add_link(*ends, cost=cost, two_way=False, duration=duration, kind=kind)


def _links_within(nav: Grid, part: Grid, x: int, y: int) -> dict[tuple[Any, Any, float, float], Any]:
    """The kind of each link that starts in a part of a grid, by its ends there, its cost and its duration."""
    links = {}
    for a, b, cost in nav.links:
        if part.in_bounds(start := (a[0] - x, a[1] - y)):
            crossing = nav._link_table.crossing(a, b)
            links[start, (b[0] - x, b[1] - y), cost, crossing.duration] = crossing.kind
    return links


def groups_of(entries: Mapping[Any, Entry]) -> Iterator[dict[Any, Entry]]:
    """The maps of each cluster."""
    planes: dict[Hashable, list[Any]] = {}
    for name, entry in entries.items():
        if entry.at is None:
            yield {name: entry}
        else:
            planes.setdefault(entry.plane, []).append(name)
    for names in planes.values():
        boxes = np.array([placement_of(entries[name]) for name in names])
        slack = ROUNDING * (boxes[:, 2:] - boxes[:, :2]).min()
        left = np.ones(len(names), bool)
        while left.any():
            group = [int(left.argmax())]
            left[group[0]] = False
            for number in group:
                low, high = boxes[number, :2] - slack, boxes[number, 2:] + slack
                touching = left & ((boxes[:, :2] <= high) & (boxes[:, 2:] >= low)).all(axis=1)
                group += np.flatnonzero(touching).tolist()
                left &= ~touching
            yield {names[number]: entries[names[number]] for number in sorted(group)}
