"""The shapes of formations, and the places that they take along a route.

An offset is a complex number: the real part points forwards. Multiplying by a unit heading turns it.
"""

from collections.abc import Callable, Sequence
from math import ceil, isqrt, sqrt
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ...core._read import as_point
from ...core.errors import InvalidTypeError, InvalidValueError
from ...core.types import Pair, Point
from ..body._body import Body
from ..crowd._assignment import untangle
from ..maps._map import Map

Shape: TypeAlias = Literal["keep", "line", "box", "wedge"]
Formation: TypeAlias = Shape | tuple[Point, ...]
Points: TypeAlias = NDArray[np.complex128]

SPACING = 3  # radii of the largest body from one place to the next, which lets others squeeze between
LONGEST_RANK = 24
MOST_STATIONS = 24


def read_formation(formation: object, count: int) -> Formation | None:
    if isinstance(formation, str) and formation not in get_args(Shape):
        raise InvalidValueError(f"formation must be one of {get_args(Shape)} or offsets, not {formation!r}.")
    if formation is None or isinstance(formation, str):
        return formation  # type: ignore[return-value]
    if not (isinstance(formation, Sequence | np.ndarray) and np.iterable(formation)):
        raise InvalidTypeError(
            f"formation must be a name or a list of offsets, not {type(formation).__name__}."
        )
    if len(formation) != count:
        raise InvalidValueError(
            f"formation has {len(formation)} offsets for {count} agents. Give one for each."
        )
    return tuple(as_point(offset, "An offset") for offset in formation)


def is_shape(formation: Formation | None) -> bool:
    """Whether anybody may take any of its places."""
    return isinstance(formation, str) and formation != "keep"


def as_complex(points: Sequence[Pair]) -> Points:
    return np.array(points, float).view(complex)[:, 0]


def as_pairs(points: Points) -> NDArray[np.float64]:
    return np.ascontiguousarray(points).view(float).reshape(-1, 2)


def spacing_of(bodies: Sequence[Body]) -> float:
    return SPACING * (max(body.radius for body in bodies) or bodies[0].map.unit / 4)


def offsets_of(formation: Formation, positions: Points, spacing: float) -> Points:
    if not isinstance(formation, str):
        return as_complex(formation)
    offsets, count = positions, len(positions)
    if formation != "keep":
        widths: dict[str, Callable[[int], int]] = {
            "line": lambda rank: ceil(count / ceil(count / LONGEST_RANK)),
            "box": lambda rank: isqrt(count - 1) + 1,
            "wedge": lambda rank: rank + 1,
        }
        places: list[complex] = []
        for rank in range(count):
            width = min(widths[formation](rank), count - len(places))
            places += (complex(-rank, file - (width - 1) / 2) for file in range(width))
        offsets = np.array(places) * spacing
    centred: Points = offsets - offsets.mean()
    return centred


def assign(positions: Points, places: Points) -> NDArray[np.int64]:
    """For each position, the index of its place."""
    chosen = np.arange(len(positions), dtype=np.int64)
    untangle(as_pairs(positions), as_pairs(places), np.zeros_like(chosen), chosen, 0)
    return chosen


def stations_along(route: Points, reach: float) -> tuple[Points, Points]:
    """Evenly spaced points of a route, of which the last is its end, and the heading at each.

    A heading looks `reach` each way, so that a wide formation wheels slowly round a corner.
    """
    lengths = np.concatenate([[0], np.cumsum(abs(np.diff(route)))])
    marks = np.linspace(0, lengths[-1], min(max(int(lengths[-1] / reach), 1), MOST_STATIONS) + 1)[1:]
    chords = np.interp(marks + reach, lengths, route) - np.interp(marks - reach, lengths, route)
    chords[chords == 0] = 1
    return np.interp(marks, lengths, route), chords / abs(chords)


def is_in_view(map: Map, body: Body, centre: complex, place: complex) -> bool:
    return map.can_walk((centre.real, centre.imag), (place.real, place.imag), body.footprint)


def fit_round(
    map: Map, goal: complex, places: Points, largest: Body, spacing: float, taken: Sequence[complex] = ()
) -> Points | None:
    """Move each place that is in or behind a wall to the nearest free one. None if there are too few."""
    fits = np.array([is_in_view(map, largest, goal, place) for place in places.tolist()])
    if fits.all():
        return places
    half = 2 * ceil(sqrt(len(places) + len(taken))) + 2
    across = np.arange(-half, half + 1) * spacing / 2
    free = (goal + across[:, None] + 1j * across).ravel()
    places = places.copy()
    for place in (*places[fits], *taken):
        free = free[abs(free - place) > 0.9 * spacing]
    free = free[np.array([is_in_view(map, largest, goal, place) for place in free.tolist()], bool)]
    for index in np.flatnonzero(~fits):
        if not len(free):
            return None
        places[index] = free[(abs(free - places[index]) + abs(free - goal)).argmin()]
        free = free[abs(free - places[index]) > 0.9 * spacing]
    return places
