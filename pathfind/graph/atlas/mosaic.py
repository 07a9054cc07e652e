"""Mosaic: grids that touch, copied into one, so that a search crosses their borders like any other cells.

A grid that comes is pasted in and one that goes is walled off, which are ordinary edits. Once the grids reach
an edge, the next mosaic is drafted a little at a time. A draft is only a cache: it changes no answer, and is
not saved.
"""

from math import inf
from typing import Any

import numpy as np

from ...core.types import Cell, Point
from ...grid import Grid
from ._cutting import Cutter, sum_of_versions
from ._pasting import lay_walls, new_mosaic, paste, take_stock, wall_off
from .clusters import Cluster
from .layout import Group, grid_of, rules_of
from .outlines import Outline, Survey
from .route import Place

CELLS_PER_TICK, CELLS_PER_QUERY = 1 << 15, 1 << 12  # that are pasted into a draft
WALLS_PER_CELL = 4  # are laid in the time that it takes to paste one


class Mosaic(Cluster):
    """For each entry, `corners` says where it lies, and `versions` what has been copied: 0 for nothing."""

    nav: Grid

    def __init__(self, survey: Survey, nav: Grid, versions: list[int], bare_rows: int = 0) -> None:
        self.nav, self._bare_rows = nav, bare_rows
        self._draft: Mosaic | None = None
        self._hold(survey, versions)

    def _hold(self, survey: Survey, versions: list[int]) -> None:
        self._survey, self.entries, self.grids = survey, survey.group, survey.grids
        self.corners, self.versions, self.version = survey.corners(self.nav.origin), versions, sum(versions)
        self.is_drafting = True  # until `draft` finds that there is no more to do

    @classmethod
    def of(cls, survey: Survey, former: "Mosaic | Outline | None" = None) -> "Mosaic":
        """That of a group. It is the former one, edited, if that has the room."""
        if isinstance(former, Mosaic):
            mosaic = cls._begun(survey, survey.outline(former.outline), former, former._draft)
        else:
            mosaic = cls._begun(survey, survey.outline(former))
        mosaic._catch_up()
        return mosaic

    @classmethod
    def _begun(cls, survey: Survey, outline: Outline, *candidates: "Mosaic | None") -> "Mosaic":
        for mosaic in candidates:
            if mosaic is not None and mosaic.outline == outline:
                mosaic._take(survey)
                return mosaic
        nav = new_mosaic(survey.grids, outline.origin, *outline.size)
        return cls(survey, nav, [0] * len(survey.grids), nav.height)

    @classmethod
    def restored(cls, group: Group, nav: Grid, versions: list[int]) -> "Mosaic":
        if len(versions) != len(group):
            raise ValueError("a mosaic does not fit its grids")
        return cls(Survey(group), nav, versions)

    @property
    def outline(self) -> Outline:
        nav = self.nav
        return Outline(nav.origin, (nav.width, nav.height), rules_of(nav))

    def _take(self, survey: Survey) -> None:
        if survey is self._survey:
            return
        kept = {}
        for (name, entry), corner, version in zip(
            self.entries.items(), self.corners, self.versions, strict=True
        ):
            if survey.group.get(name) == entry:
                kept[name] = version
            elif version:
                grid = grid_of(entry)
                _remove_links(self.nav, _links_within(self.nav, grid, corner), corner)
                wall_off(self.nav, *corner, grid.width, grid.height)
        self._hold(survey, [kept.get(name, 0) for name in survey.group])

    def refresh(self) -> int:
        if sum_of_versions(self.grids) != self.version:
            self._catch_up()
        return self.version

    def _catch_up(self) -> None:
        self._copy(inf)
        take_stock(self.nav, self.grids, *self._survey.size)
        self.version = sum(self.versions)

    def _copy(self, cells: float) -> bool:
        """About so many cells of what it lacks. Returns whether that was all."""
        nav, versions = self.nav, self.versions
        if rows := int(min(self._bare_rows, 1 + WALLS_PER_CELL * cells / nav.width)):
            lay_walls(nav, self._bare_rows - rows, rows)
            self._bare_rows -= rows
            cells -= rows * nav.width / WALLS_PER_CELL
        for number, grid in enumerate(self.grids):
            if grid.version != versions[number]:
                if cells <= 0 or self._bare_rows:
                    return False
                version = paste(nav, grid, *self.corners[number], versions[number])
                if versions[number] or grid.links:
                    _copy_links(grid, nav, self.corners[number])
                versions[number] = version
                cells -= grid.width * grid.height
        return True

    def draft(self, cells: int | None = None) -> None:
        """Do some of the work on the next mosaic, if there is any."""
        if not self.is_drafting:
            return
        ahead = self._survey.outline_ahead(self.outline)
        self._draft = ahead and self._begun(self._survey, ahead, self._draft)
        self.is_drafting = self._draft is not None and not self._draft._copy(cells or CELLS_PER_TICK)
        if self._draft is not None:
            self._draft.nav.connected((0, 0), (0, 0))  # which has it find its regions

    def point_of(self, place: Place) -> Point:
        (x, y), (dx, dy) = place[1], self.entries[place[0]].at or (0, 0)
        return x + dx, y + dy

    def cutter(self) -> Cutter:
        """It is good until a grid comes or goes."""
        pieces = zip(self._survey.placements, self.entries.values(), strict=True)
        rows = np.array([(*box, *(entry.at or (0, 0))) for box, entry in pieces], float)
        return Cutter(self.nav, rows, list(self.entries))


Links = dict[tuple[Cell, Cell, float, float], Any]  # the kind of each, by its ends, its cost and its duration


def _copy_links(grid: Grid, mosaic: Grid, corner: Cell) -> None:
    """It makes no edit if they are there."""
    (x, y), old, new = corner, _links_within(mosaic, grid, corner), _links_within(grid, grid, (0, 0))
    if old.keys() == new.keys() and all(old[link] is new[link] for link in new):
        return
    _remove_links(mosaic, old, corner)
    for (a, b, cost, duration), kind in new.items():
        ends = (a[0] + x, a[1] + y), (b[0] + x, b[1] + y)
        mosaic.add_link(*ends, cost=cost, two_way=False, duration=duration, kind=kind)


def _remove_links(mosaic: Grid, links: Links, corner: Cell) -> None:
    x, y = corner
    for a, b, *_ in links:
        mosaic.remove_link((a[0] + x, a[1] + y), (b[0] + x, b[1] + y))


def _links_within(nav: Grid, part: Grid, corner: Cell) -> Links:
    """Those that start in a part of a grid, in the cells of that part."""
    (x, y), links = corner, {}
    for a, b, cost in nav.links:
        if part.in_bounds(start := (a[0] - x, a[1] - y)):
            crossing = nav._link_table.crossing(a, b)
            links[start, (b[0] - x, b[1] - y), cost, crossing.duration] = crossing.kind
    return links
