"""Regions: the parts of an atlas that a body can walk across without a link.

Grids that touch are one region, with one grid and one set of coordinates, so a body knows of no borders. Only
what the game gives and gets is in the coordinates of a single map.
"""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...core import Path
from ...core.types import Point
from ...geometry.anchors import Part
from ...graph import Atlas
from ...graph.atlas.clusters import Entry, Mosaic, groups_of, placement_of
from ._site import Site

ORIGIN = (0.0, 0.0)
EVERYWHERE = (-inf, -inf, inf, inf)


class Region:
    """A grid that has an `at` is always in the coordinates of its plane, so neighbours can come and go.

    Its mosaic is not the atlas's, so that it is saved as it stands.
    """

    def __init__(self, entries: Mapping[Any, Entry]) -> None:
        self.entries, first, alone = dict(entries), next(iter(entries.values())), len(entries) == 1
        self.mosaic = None if alone and first.at in (None, ORIGIN) else Mosaic(self.entries)
        self.sites = {
            name: Site(name, self, entry.at or ORIGIN, EVERYWHERE if alone else placement_of(entry))
            for name, entry in entries.items()
        }

    @property
    def nav(self) -> Any:
        return self.mosaic.nav if self.mosaic else next(iter(self.entries.values())).nav

    def refresh(self) -> None:
        if self.mosaic:
            self.mosaic.refresh()

    def site_at(self, point: Point) -> Site | None:
        return next((site for site in self.sites.values() if site.holds(point)), None)


class Regions:
    """Those of one atlas, as of the last `regroup`. Each is made when an agent first comes to it."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.all: list[Region] = []
        self.sites: dict[Any, Site] = {}
        self._groups: dict[Any, dict[Any, Entry]] = {}
        self._floors: dict[Any, int] = {}
        self._edits: int | None = None

    @property
    def is_stale(self) -> bool:
        return self._edits != self.atlas._edits

    def regroup(self, in_use: Iterable[Site]) -> None:
        """Take in the maps that have come and gone. One that is removed stays, alone, while it is in use."""
        with self.atlas._lock:
            edits, groups = self.atlas._edits, list(groups_of(self.atlas._entries))
        by_name = {name: group for group in groups for name in group}
        regions = [each for each in self.all if by_name.get(next(iter(each.entries))) == each.entries]
        sites = {name: site for each in regions for name, site in each.sites.items()}
        for site in in_use:
            if site.name not in sites:
                group = by_name.get(site.name) or {site.name: site.region.entries[site.name]}
                regions.append(site.region if site.region.entries == group else Region(group))
                sites |= regions[-1].sites
        self.all, self.sites, self._groups, self._edits = regions, sites, by_name, edits
        self._floors = {name: number for number, group in enumerate(groups) for name in group}

    def site_of(self, name: Any) -> Site:
        if name not in self.sites:
            self._keep(Region(self._groups.get(name) or {name: self.atlas._entry(name)}))
        self.sites[name].region.refresh()
        return self.sites[name]

    def _keep(self, region: Region) -> None:
        self.all.append(region)
        self.sites |= region.sites

    def floor_of(self, name: Any) -> int:
        """A number that the maps of one region share."""
        return self._floors.setdefault(name, len(self._floors))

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
            region = Region({name: Entry(*entry) for name, entry in record["maps"].items()})
            if region.mosaic:
                region.mosaic.resume(*record["mosaic"])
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
