"""Checks convex polygons as level designers draw them, and finds the portals between them."""

from typing import Any

import numpy as np

from ...core.errors import InvalidValueError
from ...geometry.rings import Indices, Rings, cross, read_list, read_ring, without_repeats
from ..storage._surface import SurfaceOwner
from ._polygons import ROUNDING, find_overlap, surface_of, walls_near

# Editors save about six digits, so points this close, as a share of the level's size, are meant to meet.
TOLERANCE = 2e-6
ADVICE = "NavMesh.from_polygons takes any shapes."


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
