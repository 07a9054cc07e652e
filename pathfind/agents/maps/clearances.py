"""Clearances: spreads over ticks what a large map needs for each size: a clearance map, or a mesh's layer.

It counts slices whether or not they have been made already, so that a restored world waits just as long.
"""

from functools import partial
from typing import Any

from ._grid_map import GridMap
from ._map import Map
from ._mesh_map import MeshMap
from .query import Footprint
from .registry import Maps

CELLS_PER_NODE = 48  # that are eroded for each node of a tick's budget
LEAST_CELLS = 400_000  # in a tick
SLICES_PER_TICK = 2
REMEMBERED = 64  # pairs of map and size class
ALL_SLICES = 2**53  # however many there come to be, as a mesh gains obstacles

Sliced = GridMap | MeshMap


class NotReadyError(Exception):
    """A search needs a layer for its body's very size, which has now been requested."""


class Clearances:
    def __init__(self, node_budget: int) -> None:
        self._slice = max(node_budget * CELLS_PER_NODE, LEAST_CELLS) // SLICES_PER_TICK
        self._waiting: dict[tuple[Sliced, Any], int] = {}  # with the slices done so far
        self._made: dict[tuple[Sliced, Any], int] = {}

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def are_sliced(self, map: Map) -> bool:
        return isinstance(map, Sliced) and map.clearance_work > SLICES_PER_TICK * self._slice

    def request(self, map: Map, body: Footprint, solid: bool, smooth: bool) -> bool:
        """Returns whether all that a body needs has been made."""
        assert isinstance(map, Sliced)
        made = [self._request(map, size_class) for size_class in map.clearance_classes(body, solid, smooth)]
        return all(made)

    def _request(self, map: Sliced, size_class: Any) -> bool:
        if (map, size_class) in self._made:
            return True
        self._waiting.setdefault((map, size_class), 0)
        return False

    def _require(self, map: MeshMap, size_class: Any) -> None:
        if not self._request(map, size_class):
            raise NotReadyError

    def advance(self, slices: int) -> bool:
        """Work on the class that has waited longest. Returns whether it is finished."""
        key = next(iter(self._waiting))
        self._waiting[key] += slices
        if not self._build(*key, self._waiting[key]):
            return False
        del self._waiting[key]
        self._made[key] = ALL_SLICES
        if len(self._made) > REMEMBERED:
            del self._made[next(iter(self._made))]
        return True

    def _build(self, map: Sliced, size_class: Any, done: int) -> bool:
        if isinstance(map, MeshMap):
            map.before_own_layer = partial(self._require, map)
        slices = -(-map.clearance_work // self._slice)
        if done:
            map.build_clearance(size_class, done / slices)
        return done >= slices

    def save(self) -> list[tuple[Any, Any, int]]:
        return [
            (map.nav, size_class, done) for (map, size_class), done in (self._made | self._waiting).items()
        ]

    def load(self, saved: list[tuple[Any, Any, int]], maps: Maps) -> None:
        for nav, size_class, done in saved:
            if isinstance(map := maps.of(nav), Sliced):
                (self._made if self._build(map, size_class, done) else self._waiting)[map, size_class] = done
