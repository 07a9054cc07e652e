"""Where an agent leaves each map of a route, and where it comes onto the next.

A body moves on one map at a time. One that fits in a cell glides over the border of two grids in a straight
line, from where it last fits on one to where it first fits on another. A wider one may fit on neither, so it
walks on padded grids, and changes map where its centre does.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import dist, floor, inf
from typing import Any, NamedTuple

from ...core import Path
from ...core.types import Point
from ...graph import Atlas, Route
from ...graph.atlas.clusters import ROUNDING
from ...graph.atlas.route import Leg
from ...grid import Grid

INSET = 1e-3  # cells; a body of no size crosses a border from this far inside
# Half-widths of a body, on each side of a border. Nothing steers a glide, so it is longer only where walls
# leave no choice.
USUAL_GLIDE = 6
MOST_MARGIN = 256  # cells


class Crossing(NamedTuple):
    """A way off the map that an agent is on."""

    exit: Point
    map: Any
    entry: Point
    shift: Point | None  # where grids touch, from this map's coordinates to the next one's
    duration: float
    kind: Any


class Room(NamedTuple):
    """The rectangle of the points at which a body lies wholly on a grid."""

    low: Point
    high: Point
    inset: float

    def nearest(self, at: Point) -> Point:
        (left, top), (right, bottom) = self.low, self.high
        return min(max(at[0], left), right), min(max(at[1], top), bottom)

    def entered_at(self, a: Point, b: Point) -> float:
        """The share of a segment that lies before it; infinite if it is missed."""
        first, last = 0.0, 1.0
        for start, end, low, high in zip(a, b, self.low, self.high, strict=True):
            if start != end:
                shares = (low - start) / (end - start), (high - start) / (end - start)
                first, last = max(first, min(shares)), min(last, max(shares))
            elif not low <= start <= high:
                return inf
        return first if first <= last + 1e-9 else inf


def margin_for(nav: Any, radius: float, size: Point | None, *points: Point) -> int:
    """The cells of padding that a body needs round a map.

    One that fits in a cell needs none, unless it would lie across the edge at one of the points.
    """
    if not isinstance(nav, Grid):
        return 0
    cell, (wide, high) = nav.cell_size, size or (2 * radius, 2 * radius)
    if max(wide, high) > cell:
        return min(floor(max(wide, high) / 2 / cell) + 1, MOST_MARGIN)
    left, top = nav.origin
    for x, y in points:
        inset_x = min(x - left, left + nav.width * cell - x)
        inset_y = min(y - top, top + nav.height * cell - y)
        if min(inset_x - wide / 2, inset_y - high / 2) < -ROUNDING * cell and min(inset_x, inset_y) >= -cell:
            return 1
    return 0


def crossings_of(atlas: Atlas, route: Route, radius: float, size: Point | None) -> list[Crossing]:
    borders, crossings, index = Borders(atlas, route, radius, size), [], 0
    while index < len(route.links):
        (here, before), (there, after) = route.legs[index : index + 2]
        if (link := route.links[index]) is not None:
            crossings.append(Crossing(before[-1], there, after[0], None, link.duration, link.kind))
            index += 1
        elif margin_for(atlas[here], radius, size):
            crossings.append(Crossing(before[-1], there, after[0], _shift(atlas, here, there), 0, None))
            index += 1
        else:
            index, crossing = borders.glide_from(index)
            crossings += [crossing] * (crossing.map != here)
    return crossings


class Borders:
    """The glides of one body along one route."""

    def __init__(self, atlas: Atlas, route: Route, radius: float, size: Point | None) -> None:
        self.atlas, self.route, self.radius, self.size = atlas, route, radius, size

    def glide_from(self, index: int) -> tuple[int, Crossing]:
        """The best glide from the end of a leg that meets no wall, and the leg that it leads to."""
        legs = self.route.legs
        here = legs[index][0]
        for onto, reach in self._choices(index):
            there = legs[onto][0]
            exit, entry = self._foothold(legs[index], -1, reach), self._foothold(legs[onto], 1, reach)
            if self.atlas._can_glide((here, exit), (there, entry), self.radius, self.size):
                break
        return onto, Crossing(exit, there, entry, _shift(self.atlas, here, there), 0, None)

    def _choices(self, index: int) -> Iterator[tuple[int, float]]:
        """It glides over grids whose corner it only clips. The last resort is straight across the border."""
        legs, links, onto = self.route.legs, self.route.links, index + 1
        while onto < len(links) and links[onto] is None and self._only_clips(legs[onto]):
            onto += 1
        for each in range(onto, index, -1):
            for reach in (USUAL_GLIDE, USUAL_GLIDE / 2, inf):
                yield each, reach
        yield index + 1, 0

    def _only_clips(self, leg: Leg) -> bool:
        room, path = self._room(leg[0]), leg[1]
        return not path.jumps and all(room.entered_at(a, b) == inf for a, b in pairwise(path))

    def _foothold(self, leg: Leg, way: int, reach: float) -> Point:
        """From one end of a leg: where the body first fits, or beside where the leg is after `reach`."""
        room, points = self._room(leg[0]), _up_to_link(leg[1], way)
        left = reach * room.inset
        for a, b in pairwise(points):
            length = dist(a, b)
            share = min(room.entered_at(a, b), left / length if length else inf)
            if share <= 1:
                return room.nearest((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])))
            left -= length
        return room.nearest(points[-1])

    def _room(self, name: Any) -> Room:
        grid: Grid = self.atlas[name]
        (left, top), cell = grid.origin, grid.cell_size
        x, y = (max(side / 2, INSET * cell) for side in self.size or (2 * self.radius, 2 * self.radius))
        high = left + grid.width * cell - x, top + grid.height * cell - y
        return Room((left + x, top + y), high, max(x, y))


def _shift(atlas: Atlas, here: Any, there: Any) -> Point:
    (x, y), (to_x, to_y) = atlas.position(here) or (0, 0), atlas.position(there) or (0, 0)
    return x - to_x, y - to_y


def _up_to_link(path: Path[Point], way: int) -> list[Point]:
    """Its points from the start, or with a `way` of -1 from the end, as far as they are walked."""
    points, jumps = list(path), path.jumps
    return points[: min(jumps, default=None)] if way > 0 else points[max(jumps, default=0) :][::-1]
