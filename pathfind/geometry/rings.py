"""Polygons in arrays: reading them, and the areas, winding and shared edges of many at once."""

from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.batch import read_points
from ..core.errors import InvalidTypeError, InvalidValueError

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

MAX_COORDINATE = 1e15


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


def edges(corners: Floats) -> Floats:
    """The sides of polygons that all have as many corners."""
    return np.stack([corners, np.roll(corners, -1, axis=-2)], axis=-2).reshape(-1, 2, 2)


def trapezoids(corners: Floats) -> Floats:
    """A simple polygon cut level with each corner into convex parts, as an `(n, 4, 2)` array."""
    levels = np.unique(corners[:, 1])
    sides = edges(corners)
    first, stop = np.searchsorted(levels, np.sort(sides[..., 1], axis=1)).T
    bands = np.concatenate([np.arange(*each) for each in zip(first, stop, strict=True)])
    (ax, ay), (bx, by) = sides.repeat(stop - first, axis=0).transpose(1, 2, 0)
    ys = levels[[bands, bands + 1]]
    xs = ax + (ys - ay) / (by - ay) * (bx - ax)
    crossings = np.stack([xs, ys], axis=-1)[:, np.lexsort((xs.sum(axis=0), bands))]
    left, right = crossings[:, ::2], crossings[:, 1::2]
    return np.stack([left[0], right[0], right[1], left[1]], axis=1)


def read_corners(polygon: Any, name: str, advice: str = "") -> Floats:
    points = read_points(polygon, name)
    if len(points) < 3:
        raise InvalidValueError(f"{name} needs 3 corners or more, but it has {len(points)}.{advice}")
    return points


def read_ring(ring: Any, name: str) -> Floats:
    """An `(n, 2)` array with no point twice in a row."""
    points = read_corners(ring, name)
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
