"""Clearances: spreads over ticks what a large map needs for each size: a clearance map, or a mesh's layer.

What it has made it keeps, and keeps up with edits, so that no search has much of either to do.
It counts slices whether or not they have been made already, so that a restored world waits just as long.

A mesh has no surfaces for costs until it gains a cost. Its classes then wait again for that part of their
slices, behind the layers that every search needs. Until those are made, agents move as if it had no costs.
"""

from collections import OrderedDict
from functools import partial
from typing import Any

from ._grid_map import GridMap
from ._map import Map
from ._mesh_map import MeshMap
from .query import Footprint
from .registry import Maps
from .upkeep import Upkeep

CELLS_PER_NODE = 48  # that are eroded for each node of a tick's budget
LEAST_CELLS = 400_000  # in a tick
SLICES_PER_TICK = 2
REMEMBERED = 64  # pairs of map and size class
OWN_SIZES = 8  # of those, layers for one body's very size, since there may be as many as agents
MOST_LAG = 4  # edits
ALL_SLICES = 2**53  # however many there come to be, as a mesh gains obstacles
COSTS = ()  # in place of a size class: the costs of a mesh's layers that are of none

Sliced = GridMap | MeshMap


class NotReadyError(Exception):
    """A search needs a layer for its body's very size, which has now been requested."""


class Clearances:
    def __init__(self, node_budget: int, upkeep: Upkeep) -> None:
        self._upkeep = upkeep
        self._slice = max(node_budget * CELLS_PER_NODE, LEAST_CELLS) // SLICES_PER_TICK
        self._waiting: dict[tuple[Sliced, Any], int] = {}  # with the slices done so far
        self._made: dict[tuple[Sliced, Any], object] = {}  # with what keeps each in its map, by last use
        # Of their maps, when last renewed. Those of polygons are left to the upkeep.
        self._versions: OrderedDict[tuple[Sliced, Any], int] = OrderedDict()
        self._meshes: list[MeshMap] = []  # that are watched for their first cost

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def are_sliced(self, map: Map) -> bool:
        return isinstance(map, Sliced) and map.clearance_work > SLICES_PER_TICK * self._slice

    def request(self, map: Map, body: Footprint, solid: bool, smooth: bool) -> bool:
        """Returns whether all that a body needs has been made."""
        assert isinstance(map, Sliced)
        made = [self._request(map, size_class) for size_class in map.clearance_classes(body, solid, smooth)]
        self.watch(map)
        return all(made) and (map, COSTS) not in self._waiting

    def _request(self, map: Sliced, size_class: Any) -> bool:
        key = map, size_class
        if key in self._made:
            self._made[key] = self._made.pop(key)
            return True
        self._waiting.setdefault(key, 0)
        return False

    def _require(self, map: MeshMap, size_class: Any) -> None:
        if not self._request(map, size_class):
            raise NotReadyError

    def forget(self, map: Map) -> None:
        for table in self._waiting, self._made, self._versions:
            for key in [key for key in table if key[0] is map]:
                del table[key]

    def advance(self, slices: int) -> bool:
        """Work on the class that has waited longest. Returns whether it is finished."""
        key = next(iter(self._waiting))
        if not self._build(key, self._waiting[key] + slices):
            return False
        own = [each for each in self._made if isinstance(each[0], MeshMap) and each[1][-1]]
        for old in {*own[:-OWN_SIZES], *list(self._made)[:-REMEMBERED]}:
            self._drop(old)
        return True

    def _drop(self, key: tuple[Sliced, Any]) -> None:
        del self._made[key]
        self._versions.pop(key, None)

    def watch(self, map: Map) -> None:
        """From now on, spread over ticks the first costs of a large mesh."""
        if isinstance(map, MeshMap) and map not in self._meshes and self.are_sliced(map):
            self._meshes.append(map)
            map.defer_costs(not map.has_costs)
            if len(self._meshes) > REMEMBERED:
                self._meshes.pop(0).defer_costs(False)

    def notice_costs(self) -> list[MeshMap]:
        """Returns the meshes that have just gained costs, on which no search may go on."""
        gained = []
        for map in self._meshes:
            if not map.has_costs:
                map.defer_costs(True)
            elif map.defers_costs and (map, COSTS) not in self._waiting:
                gained.append(map)
                self._wait_for_costs(map)
        return gained

    def _wait_for_costs(self, map: MeshMap) -> None:
        walls = int(map.walls_share * self._slices(map))
        made = [key for key in reversed(self._made) if key[0] is map]
        for key in made:
            self._drop(key)
        rest = {key: min(done, walls) if key[0] is map else done for key, done in self._waiting.items()}
        self._waiting = dict.fromkeys([(map, COSTS), *made], walls) | rest

    def renew(self) -> None:
        """Let the next class in turn catch up with its map, if it has missed many edits."""
        if self._versions:
            key, version = next(iter(self._versions.items()))
            self._versions.move_to_end(key)
            if (now := key[0].current_version()) - version > MOST_LAG:
                self._versions[key] = now
                key[0].build_clearance(key[1], 1)

    def _slices(self, map: Sliced) -> int:
        return -(-map.clearance_work // self._slice)

    def _share(self, map: Sliced, done: int) -> float:
        """Of a class, after that many slices. The slices that a mesh's costs add all come after its walls."""
        slices = self._slices(map)
        if isinstance(map, MeshMap) and done > (walls := map.walls_share * slices):
            total = slices + map.cost_work // self._slice
            return 1 - (1 - map.walls_share) * (total - done) / (total - walls)
        return done / slices

    def _build(self, key: tuple[Sliced, Any], done: int) -> bool:
        map, size_class = key
        share = self._share(map, done)
        self._waiting[key] = done
        if isinstance(map, MeshMap):
            map.before_own_layer = partial(self._require, map)
            if size_class == COSTS:
                map.build_costs(share)
                if share >= 1:
                    del self._waiting[key]
                return share >= 1
        made = map.build_clearance(size_class, share) if done else None
        if share < 1:
            return False
        del self._waiting[key]
        self._made[key] = made
        if isinstance(map, MeshMap) and map.is_of_polygons:
            self._upkeep.add(map, size_class[:3])
        else:
            self._versions[key] = map.current_version()
        return True

    def save(self) -> list[tuple[Any, Any, int]]:
        classes = dict.fromkeys(self._made, ALL_SLICES) | self._waiting
        return [(map.nav, size_class, done) for (map, size_class), done in classes.items()]

    def save_meshes(self) -> list[tuple[Any, bool]]:
        return [(map.nav, map.defers_costs) for map in self._meshes]

    def load(self, saved: list[tuple[Any, Any, int]], meshes: list[tuple[Any, bool]], maps: Maps) -> None:
        while self._meshes:
            self._meshes.pop().defer_costs(False)
        for nav, defers in meshes:
            if isinstance(map := maps.of(nav), MeshMap):
                self._meshes.append(map)
                map.defer_costs(defers)
        for nav, size_class, done in saved:
            if isinstance(map := maps.of(nav), Sliced):
                self._build((map, size_class), done)
