"""Regions: the parts of an atlas that a body can walk across without a link.

Grids that touch are one region, with one grid and one set of coordinates, so a body knows of no borders. Only
what the game gives and gets is in the coordinates of a single map.
"""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...core import Path
from ...core.types import Point
from ...geometry.anchors import Part
from ...graph import Atlas
from ...graph.atlas.layout import Entry, Group, forerunners, placement_of
from ...graph.atlas.mosaic import Mosaic
from ...graph.atlas.outlines import Survey, survey_of
from ._site import Site

ORIGIN = (0.0, 0.0)
EVERYWHERE = (-inf, -inf, inf, inf)


class Region:
    """A grid that has an `at` is always in the coordinates of its plane, so neighbours can come and go.

    Its mosaic is not the atlas's, so that it is saved as it stands.
    """

    def __init__(self) -> None:
        self.entries: Group = {}
        self.mosaic: Mosaic | None = None
        self.sites: dict[Any, Site] = {}

    def take(self, group: Group, survey: Survey | None) -> None:
        """Become another group, which has a survey if it needs a mosaic."""
        self.hold(group, Mosaic.of(survey, self.mosaic) if survey else None)

    def hold(self, group: Group, mosaic: Mosaic | None) -> None:
        self.sites = {
            name: self.sites[name] if self.entries.get(name) == entry else self._new_site(name, entry)
            for name, entry in group.items()
        }
        self.entries, self.mosaic = group, mosaic

    def _new_site(self, name: Any, entry: Entry) -> Site:
        return Site(name, self, entry.at or ORIGIN, EVERYWHERE if entry.at is None else placement_of(entry))

    @property
    def nav(self) -> Any:
        return self.mosaic.nav if self.mosaic else next(iter(self.entries.values())).nav

    def refresh(self) -> None:
        if self.mosaic:
            self.mosaic.refresh()

    def site_at(self, point: Point) -> Site | None:
        sites = self.sites.values()
        owner = next((site for site in sites if site.owns(point)), None)
        return owner or next((site for site in sites if site.holds(point)), None)


def _needs_mosaic(group: Group) -> bool:
    return len(group) > 1 or next(iter(group.values())).at not in (None, ORIGIN)


def _survey(group: Group) -> Survey | None:
    return Survey(group) if _needs_mosaic(group) else None


class Regions:
    """Those of one atlas, as of the last `regroup`. Each is made when an agent first comes to it."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.all: list[Region] = []
        self.sites: dict[Any, Site] = {}
        self._groups: list[Group] = []
        self._floors: dict[Any, int] = {}
        self._edits: int | None = None

    @property
    def is_stale(self) -> bool:
        return self._edits != self.atlas._edits

    def regroup(self, in_use: Iterable[Site]) -> bool:
        """Take in the maps that have come and gone, and say whether any have.

        One that is removed stays, alone, while it is in use.
        """
        edits, live = self.atlas._groups()
        if live is self._groups:
            self._edits = edits
            return False
        floors = {name: number for number, group in enumerate(live) for name in group}
        used, groups = set(), live.copy()
        for site in in_use:
            if site.name not in floors:
                floors[site.name] = len(groups)
                groups.append({site.name: site.region.entries[site.name]})
            used.add(floors[site.name])
        matches = forerunners(groups, (each.entries for each in self.all))
        regions, changes = [], []
        for number in sorted(used | matches.keys()):
            group, region = groups[number], self.all[matches[number]] if number in matches else Region()
            if region.entries != group:
                survey = survey_of(group) if _needs_mosaic(group) else None
                if survey is None and _needs_mosaic(group) and number not in used:
                    continue
                changes.append((region, group, survey or _survey(group)))  # it may refuse, so it comes first
            regions.append(region)
        for region, group, survey in changes:
            region.take(group, survey)
        for region in set(self.all).difference(regions):
            region.hold({}, None)  # its sites refer back to it, and a mosaic must not wait for the collector
        self.all, self.sites = regions, {name: site for each in regions for name, site in each.sites.items()}
        self._groups, self._floors, self._edits = live, floors, edits
        return True

    def site_of(self, name: Any) -> Site:
        if name not in self.sites:
            group = next((each for each in self._groups if name in each), {name: self.atlas._entry(name)})
            region = Region()
            region.take(group, _survey(group))
            self._keep(region)
        self.sites[name].region.refresh()
        return self.sites[name]

    def _keep(self, region: Region) -> None:
        self.all.append(region)
        self.sites |= region.sites

    def floor_of(self, name: Any) -> int:
        """A number that the maps of one region share."""
        floor = self._floors.get(name)
        return self._floors.setdefault(name, len(self._floors)) if floor is None else floor

    def are_joined(self, name: Any, other: Any) -> bool:
        return self.floor_of(name) == self.floor_of(other)

    def offset_of(self, name: Any) -> Point:
        if name in self.sites:
            return self.sites[name].offset
        return (self.atlas.position(name) if name in self.atlas else None) or ORIGIN

    def save(self) -> list[dict[str, Any]]:
        return [
            {"maps": each.entries, "mosaic": each.mosaic and (each.mosaic.nav, each.mosaic.versions)}
            for each in self.all
        ]

    def load(self, saved: list[dict[str, Any]]) -> None:
        for record in saved:
            region, group = Region(), {name: Entry(*entry) for name, entry in record["maps"].items()}
            region.hold(group, record["mosaic"] and Mosaic.restored(group, *record["mosaic"]))
            self._keep(region)


class Frame(NamedTuple):
    """The coordinates that a target is in: those of the map that it names, or else those at `offset`."""

    atlas: Atlas
    offset: Point

    def offset_of(self, source: Any) -> Point:
        name = named_map(source)
        return (self.atlas.position(name) or ORIGIN) if name in self.atlas else self.offset


def named_map(source: Any) -> Any:
    return getattr(source.thing if isinstance(source, Part) else source, "map", None)


def moved(point: Point, by: Point, sign: int = 1) -> Point:
    return point[0] + sign * by[0], point[1] + sign * by[1]


def moved_path(path: Path[Point], by: Point, sign: int = 1) -> Path[Point]:
    if not path or by == ORIGIN:
        return path
    points = (np.asarray(path) + np.multiply(by, sign)).tolist()
    return Path(points, path.status, path.cost, path.length, path.expanded, path.jumps)
