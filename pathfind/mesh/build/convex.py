"""Checks convex polygons as level designers draw them, and finds the portals between them."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.batch import read_points
from ...core.errors import InvalidTypeError, InvalidValueError
from ..storage._surface import SurfaceOwner
from ._polygons import ROUNDING, find_overlap, surface_of, walls_near

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_COORDINATE = 1e15
# Editors save about six digits, so points this close, as a share of the level's size, are meant to meet.
TOLERANCE = 2e-6
ADVICE = "NavMesh.from_polygons takes any shapes."


class Rings(NamedTuple):
    """Polygons end to end: ring i is `points[starts[i]:starts[i + 1]]`. Edges go by their first points."""

    points: Floats
    starts: Indices

    @classmethod
    def of(cls, polygons: list[Floats]) -> "Rings":
        starts = np.cumsum([0, *map(len, polygons)]).astype(np.intp)
        return cls(np.concatenate([np.empty((0, 2)), *polygons]), starts)

    def owners(self) -> Indices:
        """The ring of each point."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def following(self) -> Indices:
        """The index of the next point round each ring."""
        indices = np.arange(1, len(self.points) + 1)
        indices[self.starts[1:] - 1] = self.starts[:-1]
        return indices

    def split(self) -> list[Floats]:
        return [self.points[first:stop] for first, stop in pairwise(self.starts)]

    def totals(self, values: Floats) -> Floats:
        """The sum for each ring of a value for each point."""
        return np.bincount(self.owners(), values, len(self.starts) - 1).astype(float)

    def fans(self) -> Floats:
        """Twice the area between each edge and its ring's first point."""
        offsets = self.points - self.points[self.starts[self.owners()]]
        return cross(offsets, offsets[self.following()])

    def areas(self) -> Floats:
        """Twice each ring's area; negative if it runs clockwise."""
        return self.totals(self.fans())

    def dents(self, depth: float) -> Indices:
        """The rings with a point more than `depth` inside the line between its neighbours."""
        after = self.following()
        chords = self.points[after[after]] - self.points
        inside = cross(chords, self.points[after] - self.points)
        return np.unique(self.owners()[inside > depth * np.hypot(*chords.T)])

    def names(self) -> Indices:
        """For each point, the first that is at the same place."""
        _, firsts, places = np.unique(self.points @ [1, 1j], return_index=True, return_inverse=True)
        names: Indices = firsts[places]
        return names

    def twins(self) -> Indices:
        """For each edge, the one that joins the same two points the other way, or -1."""
        names = self.names()
        ends = names[self.following()]
        keys, wanted = (a.astype(np.int64) * len(names) + b for a, b in ((names, ends), (ends, names)))
        order = np.argsort(keys, kind="stable")
        found = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
        found = np.where(keys[found] == wanted, found, -1)
        return np.where(found[found] == np.arange(len(found)), found, -1)


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def read_ring(ring: Any, name: str) -> Floats:
    """An `(n, 2)` array with no point twice in a row."""
    points = read_points(ring, name)
    if len(points) < 3:
        raise InvalidValueError(f"{name} needs at least three points, but it has {len(points)}.")
    check_range(points, name)
    return without_repeats(points)


def check_range(points: Floats, name: str) -> None:
    if not (np.abs(points) <= MAX_COORDINATE).all():
        raise InvalidValueError(f"{name} must be finite and within +-{MAX_COORDINATE:g}.")


def without_repeats(points: Floats) -> Floats:
    kept: Floats = points[(points != np.concatenate([points[1:], points[:1]])).any(axis=1)]
    return kept if len(kept) else points[:1]


def read_list(items: Any, name: str) -> list[Any]:
    try:
        return list(items)
    except TypeError:
        raise InvalidTypeError(
            f"{name} must be a sequence of polygons, not {type(items).__name__}."
        ) from None


def read_convex(polygons: Any) -> Rings:
    """Polygons that all run anticlockwise."""
    rings = Rings.of(
        [read_ring(each, f"Polygon {i}") for i, each in enumerate(read_list(polygons, "polygons"))]
    )
    turned = zip(rings.split(), rings.areas(), strict=True)
    return Rings.of([ring if area > 0 else ring[::-1] for ring, area in turned])


def connect_convex(rings: Rings, tolerance: float | None) -> tuple[SurfaceOwner, Indices]:
    """The surface, and for each of its polygons the ring that it is, or is part of."""
    epsilon = float(np.abs(rings.points).max(initial=0)) * ROUNDING
    if tolerance is None:
        tolerance = TOLERANCE * float(np.ptp(rings.points, axis=0).max()) if len(rings.points) else 0
    tolerance = max(tolerance, epsilon)
    rings, numbers = _without_slivers(rings, tolerance)
    _check_convex(rings, numbers, tolerance)
    owner, firsts = surface_of(*rings, rings.twins(), False)
    if overlap := find_overlap(owner, 2 * tolerance):
        first, second = sorted(numbers[rings.owners()[firsts[list(overlap)]]])
        raise InvalidValueError(
            f"Polygons {first} and {second} overlap. Move them apart, or raise the tolerance. {ADVICE}"
        )
    rings, kept = _without_slivers(_weld(rings, tolerance), epsilon)
    rings = _split_edges(rings, tolerance)
    rings, parents = _fan_out(rings, rings.dents(epsilon / 2))
    numbers = numbers[kept][parents]
    if len(folded := np.flatnonzero(rings.areas() <= 0)):
        raise InvalidValueError(
            f"Polygon {numbers[folded[0]]} is too thin for a tolerance of {tolerance:g}. Pass a smaller one."
        )
    owner, firsts = surface_of(*rings, rings.twins(), False)
    return owner, numbers[rings.owners()[firsts]]


def _without_slivers(rings: Rings, width: float) -> tuple[Rings, Indices]:
    """The rings that are more than a line, and their indices. A sliver's neighbours count as touching."""
    lengths = np.hypot(*(rings.points[rings.following()] - rings.points).T)
    wide = rings.totals(np.abs(rings.fans()) - width * lengths / 2) > 0
    starts = np.concatenate([[0], np.cumsum(np.diff(rings.starts)[wide])]).astype(np.intp)
    return Rings(rings.points[wide[rings.owners()]], starts), np.flatnonzero(wide)


def _check_convex(rings: Rings, numbers: Indices, tolerance: float) -> None:
    after = rings.following()
    sides = rings.points[after] - rings.points
    bends = np.arctan2(cross(sides, sides[after]), (sides * sides[after]).sum(axis=1))
    tangled = np.flatnonzero(np.abs(rings.totals(bends) - 2 * np.pi) > 1)
    if len(wrong := np.union1d(rings.dents(tolerance), tangled)):
        raise InvalidValueError(f"Polygon {numbers[wrong[0]]} is not convex. Split it up. {ADVICE}")


def _contacts(rings: Rings, tolerance: float) -> tuple[Indices, Indices]:
    """Points of unshared edges, and the unshared edges of other rings that they touch."""
    twins = rings.twins()
    owner, firsts = surface_of(*rings, twins, False)
    loose = np.union1d(np.flatnonzero(twins < 0), rings.following()[twins < 0])
    found, edges = walls_near(owner, firsts, rings.points[loose], tolerance).T
    names = rings.names().astype(np.int64) * len(rings.starts)
    foreign = ~np.isin(names[loose[found]] + rings.owners()[edges], names + rings.owners())
    return loose[found][foreign], edges[foreign]


def _weld(rings: Rings, tolerance: float) -> Rings:
    """Make points that nearly meet into one."""
    touching, edges = _contacts(rings, tolerance)
    touching, others = np.tile(touching, 2), np.concatenate([edges, rings.following()[edges]])
    gaps = np.hypot(*(rings.points[touching] - rings.points[others]).T)
    close = (gaps > 0) & (gaps <= tolerance)
    if not close.any():
        return rings
    names = rings.names()
    first, second = names[touching[close]], names[others[close]]
    leaders = np.arange(len(names))
    while (leaders[first] != leaders[second]).any():
        np.minimum.at(leaders, first, leaders[second])
        np.minimum.at(leaders, second, leaders[first])
    welded = Rings(rings.points[leaders[names]], rings.starts)
    return Rings.of([without_repeats(ring) for ring in welded.split()])


def _split_edges(rings: Rings, tolerance: float) -> Rings:
    """Cut edges where other polygons' points lie on them, so that every portal is a whole edge."""
    touching, edges = _contacts(rings, tolerance)
    points, begin, end = rings.points[touching], rings.points[edges], rings.points[rings.following()[edges]]
    ahead = ((points - begin) * (end - begin)).sum(axis=1)
    between = (ahead > 0) & (((points - end) * (begin - end)).sum(axis=1) > 0)
    cuts = np.unique(np.column_stack([edges, ahead, points])[between], axis=0)
    places = cuts[:, 0].astype(np.intp)
    return Rings(
        np.insert(rings.points, places + 1, cuts[:, 2:], axis=0),
        rings.starts + np.searchsorted(places, rings.starts),
    )


def _fan_out(rings: Rings, dented: Indices) -> tuple[Rings, Indices]:
    """Cut dented rings into triangles about their middles. Also gives each new ring's old index."""
    pieces = [[ring] for ring in rings.split()]
    for index in dented:
        (ring,) = pieces[index]
        pieces[index] = list(
            np.stack(np.broadcast_arrays(ring, np.roll(ring, -1, 0), ring.mean(axis=0)), axis=1)
        )
    labels = np.repeat(np.arange(len(pieces)), np.array([len(each) for each in pieces], np.intp))
    return Rings.of([piece for each in pieces for piece in each]), labels
