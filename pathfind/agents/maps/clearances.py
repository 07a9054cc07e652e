"""Clearances: spreads over ticks the making of a large grid's clearance map for each size of body.

It counts slices whether or not the grid has the map already, so that a restored world waits just as long.
"""

from typing import Any

from ._grid_map import GridMap
from ._map import Map
from .registry import Maps

CELLS_PER_NODE = 48  # that are eroded for each node of a tick's budget
LEAST_SLICE = 400_000  # cells
REMEMBERED = 64  # pairs of map and size class


class Clearances:
    def __init__(self, node_budget: int) -> None:
        self._slice = max(node_budget * CELLS_PER_NODE, LEAST_SLICE)
        self._waiting: dict[tuple[GridMap, int], int] = {}  # with the slices done so far
        self._made: dict[tuple[GridMap, int], int] = {}

    def are_sliced(self, map: Map) -> bool:
        return isinstance(map, GridMap) and map.nav.width * map.nav.height > self._slice

    def request(self, map: Map, size_class: int | None) -> None:
        if not isinstance(map, GridMap) or size_class is None or (map, size_class) in self._made:
            return
        if map.clearance_slices(size_class, self._slice):
            self._waiting.setdefault((map, size_class), 0)

    def advance(self) -> bool:
        """Do one slice. Returns whether there was any to do."""
        if not self._waiting:
            return False
        key = next(iter(self._waiting))
        self._waiting[key] += 1
        if self._build(*key, self._waiting[key]):
            self._made[key] = self._waiting.pop(key)
            if len(self._made) > REMEMBERED:
                del self._made[next(iter(self._made))]
        return True

    def _build(self, map: GridMap, size_class: int, done: int) -> bool:
        slices = map.clearance_slices(size_class, self._slice)
        if done and slices:
            map.build_clearance(size_class, (done - 1) / slices)  # the first only takes the memory
        return done > slices

    def save(self) -> list[tuple[Any, int, int]]:
        return [
            (map.nav, size_class, done) for (map, size_class), done in (self._made | self._waiting).items()
        ]

    def load(self, saved: list[tuple[Any, int, int]], maps: Maps) -> None:
        for nav, size_class, done in saved:
            if isinstance(map := maps.of(nav), GridMap):
                (self._made if self._build(map, size_class, done) else self._waiting)[map, size_class] = done
