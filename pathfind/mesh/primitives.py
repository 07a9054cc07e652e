"""The steps of a navmesh as functions on plain arrays: rectangles, portals and the funnel."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import InvalidValueError, Path, saves
from ..core.types import Pair, Point
from ..geometry.rings import Floats, Indices, check_range
from ..grid.storage.costs import read_costs
from .build._rects import rects_of
from .search._funnel import path_through


class Portals(NamedTuple):
    """Where neighbouring polygons meet. It unpacks as `segments, pairs`."""

    segments: NDArray[np.float64]
    """`(n, 2, 2)`: the two ends of each portal."""
    pairs: NDArray[np.intp]
    """`(n, 2)`: the indices of the two polygons that each joins, the lower first."""

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, self._asdict())


Portals.__module__ = "pathfind"


def decompose_rects(costs: ArrayLike, *, axes: Literal["yx", "xy"] = "yx") -> NDArray[np.int32]:
    """Cover the open cells with rectangles that do not overlap, as `(n, 4)` rows of x, y, w, h.

    `costs` is as for `Grid`, but only walls matter. The result depends on them alone.
    """
    rects = rects_of((read_costs(costs, axes) > 0).view(np.uint8))
    rects[:, 2:] -= rects[:, :2]
    return rects


def build_portal_graph(rects: ArrayLike) -> Portals:
    """The sides that rectangles, given as x, y, w, h, share. Touching at a corner makes no portal.

    The rectangles must not overlap.
    """
    table = _read_array(rects, "rects", "(x, y, w, h)", (4,))
    if (table[:, 2:] <= 0).any():
        raise InvalidValueError(f"Rectangle {(table[:, 2:] <= 0).any(axis=1).argmax()} has no area.")
    low, high = table[:, :2], table[:, :2] + table[:, 2:]
    found = [_shared_sides(_ranks(low, high, axis), _ranks(low, high, 1 - axis)) for axis in (0, 1)]
    pairs = np.concatenate(found)
    pairs = np.unique(np.sort(pairs, axis=1), axis=0)
    first, last = low[pairs].max(axis=1), high[pairs].min(axis=1)
    return Portals(np.stack([first, np.maximum(first, last)], axis=1), pairs)


def funnel(start: Pair, goal: Pair, portals: ArrayLike | Portals) -> Path[Point]:
    """The shortest path from `start` through a row of portals to `goal`.

    Each portal is a pair of points, either way round. They come in the order in which they are crossed, with
    convex ground between each and the next.
    """
    segments = portals.segments if isinstance(portals, Portals) else portals
    return path_through(
        start, goal, _read_array(segments, "portals", "((x, y), (x, y))", (2, 2)).reshape(-1, 2)
    )


def _read_array(values: Any, name: str, form: str, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InvalidValueError(f"{name} must be a sequence of {form}.") from None
    if array.shape != (0,) and array.shape[1:] not in (shape, (4,)):
        raise InvalidValueError(f"{name} must be a sequence of {form}, but its shape is {array.shape}.")
    check_range(array, name)
    return array.reshape(-1, *shape)


def _ranks(low: Floats, high: Floats, axis: int) -> NDArray[np.int64]:
    """Both sides of each rectangle on one axis as small whole numbers, equal where only rounding differs."""
    values, inverse = np.unique(np.concatenate([low[:, axis], high[:, axis]]), return_inverse=True)
    distinct = np.diff(values, prepend=-np.inf) > 4 * np.spacing(np.abs(values).max(initial=0))
    return np.cumsum(distinct, dtype=np.int64)[inverse].reshape(2, -1)


def _shared_sides(across: NDArray[np.int64], along: NDArray[np.int64]) -> Indices:
    """Pairs in which one rectangle ends on the line where the other begins, beside it."""
    # Lines are laid end to end, so one sorted search serves them all.
    beginning, ending = (along + line * (along.max(initial=0) + 1) for line in across)
    order = np.argsort(beginning[0], kind="stable")
    if len(clashes := np.flatnonzero(beginning[1, order[:-1]] > beginning[0, order[1:]])):
        raise InvalidValueError(f"Rectangles {order[clashes[0]]} and {order[clashes[0] + 1]} overlap.")
    firsts = np.searchsorted(beginning[1, order], ending[0], side="right")
    counts = np.maximum(np.searchsorted(beginning[0, order], ending[1], side="left") - firsts, 0)
    steps = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.column_stack(
        [np.repeat(np.arange(len(counts)), counts), order[np.repeat(firsts, counts) + steps]]
    )
