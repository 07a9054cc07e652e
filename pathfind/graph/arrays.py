"""Reads whole graphs: arrays, and those of networkx."""

from collections.abc import Hashable
from numbers import Integral
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core._read import read_whole
from ..core.batch import read_points
from ..core.errors import InvalidTypeError, InvalidValueError

MOST_NODES, MOST_EDGES, MOST_COST = 1 << 24, 1 << 26, 1e15


class Arrays(NamedTuple):
    """A checked graph of one-way edges."""

    points: NDArray[np.float64]  # NaN where a node has none
    tails: NDArray[np.int32]
    heads: NDArray[np.int32]
    costs: NDArray[np.float64]  # NaN for the length
    blocked: NDArray[np.bool_]


def read_arrays(points: Any, edges: Any, costs: Any, two_way: Any) -> Arrays:
    ends = _array(edges, "edges")
    if ends.size == 0:
        ends = np.empty((0, 2), np.int32)
    if ends.ndim != 2 or ends.shape[1] != 2 or ends.dtype.kind not in "iu":
        raise InvalidValueError(f"edges must be an (m, 2) array of whole numbers, not {brief(edges)}.")
    if len(ends) > MOST_EDGES:
        raise InvalidValueError(f"A graph can have at most {MOST_EDGES:,} edges.")
    places = _read_nodes(int(ends.max(initial=0)) + (len(ends) > 0) if points is None else points)
    if len(ends) and (ends.min() < 0 or ends.max() >= len(places)):
        raise InvalidValueError(f"edges must join nodes from 0 to {len(places) - 1}.")
    prices = np.full(len(ends), np.nan)
    if costs is not None:
        prices[:] = _for_each_edge(costs, "costs", len(ends))
        if not ((prices >= 0) & ((prices <= MOST_COST) | np.isinf(prices))).all():
            raise InvalidValueError("costs must be from 0 to 1e15, or inf to block.")
    back = _for_each_edge(two_way, "two_way", len(ends)).astype(bool)
    tails, heads = ends.T.astype(np.int32)
    prices = np.concatenate([prices, prices[back]])
    blocked = np.isinf(prices)
    prices[blocked] = np.nan
    return Arrays(
        places, np.concatenate([tails, heads[back]]), np.concatenate([heads, tails[back]]), prices, blocked
    )


def _array(value: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InvalidValueError(f"The rows of {name} must be of one length.") from None
    if array.dtype.kind not in "biuf":
        raise InvalidTypeError(f"{name} must be an array of numbers, not {brief(value)}.")
    return array


def _for_each_edge(value: Any, name: str, count: int) -> NDArray[Any]:
    array = _array(value, name)
    if array.shape not in ((), (count,)):
        raise InvalidValueError(f"{name} must be one value, or one for each of the {count} edges.")
    return np.broadcast_to(array, count)


def _read_nodes(points: Any) -> NDArray[np.float64]:
    if isinstance(points, Integral):
        return np.full((read_whole(points, "The number of nodes", 0, MOST_NODES), 2), np.nan)
    places = read_points(points, "points")
    if len(places) > MOST_NODES or np.abs(places).max(initial=0) > 1e15:
        raise InvalidValueError(f"A graph can have at most {MOST_NODES:,} points, each within +-1e15.")
    return places


def read_networkx(graph: Any, weight: str | None, point: str | None) -> tuple[list[Hashable], Arrays]:
    """Its nodes, and arrays in which they are numbered in that order."""
    if not all(hasattr(graph, name) for name in ("nodes", "edges", "is_directed")):
        raise InvalidTypeError(f"Expected a networkx graph, not {brief(graph)}.")
    for name, key in (("weight", weight), ("point", point)):
        if not isinstance(key, str | int | None):
            raise InvalidTypeError(f"{name} must be the name of an attribute, or None, not {brief(key)}.")
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    placed = {numbers[node]: data[point] for node, data in graph.nodes(data=True) if point in data}
    points = np.full((len(numbers), 2), np.nan)
    points[list(placed)] = _read_nodes(list(placed.values()))
    edges = list(graph.edges(data=True))
    ends = np.array([(numbers[a], numbers[b]) for a, b, _ in edges], np.int32).reshape(-1, 2)
    lengths = np.nan_to_num(np.sqrt((np.diff(points[ends], axis=1) ** 2).sum(axis=(1, 2))), nan=1)
    costs = [data.get(weight, length) for (_, _, data), length in zip(edges, lengths.tolist(), strict=True)]
    arrays = read_arrays(len(numbers), ends, costs, not graph.is_directed())
    return list(numbers), arrays._replace(points=points)
