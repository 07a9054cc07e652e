"""Upkeep: spreads over ticks the tiles that edits make a mesh of polygons cut again for each size.

Only searches wait for that. Moves and routes are tested against the walls themselves, which are always
current. Tiles are counted from the mesh's log of edits, whether or not they have been cut already, so that a
restored world waits just as long.
"""

from collections import OrderedDict
from functools import partial
from typing import Any

from ._map import Map
from ._mesh_map import MeshMap
from .query import Footprint
from .registry import Maps

NODES_PER_TILE = 1600  # of a tick's budget
LEAST_TILES = 6  # in a tick
# A tick's allowance rises while searches wait, so that they get their turn however busy the map is.
RISE, FALL = 1 + 1 / 16, 1 - 1 / 32
MARGIN = 1.4  # for tiles that are split or joined, and for the stitching, which is all done in the last tick
MOST_LAG = 8  # edits, of a layer that nobody is searching
MOST_MESHES, MOST_LAYERS = 64, 32

Size = tuple[float, float, bool]  # a footprint's fields


class BehindError(Exception):
    """A search needs a layer that cannot catch up with its mesh in this tick."""


class Upkeep:
    def __init__(self, node_budget: int) -> None:
        self._least = max(node_budget // NODES_PER_TILE, LEAST_TILES)
        self._allowance = float(self._least)
        self._spent, self.is_behind = 0, False  # in this tick
        self._meshes: dict[MeshMap, None] = {}  # by last use
        # The version that each has caught up with, and the tiles cut since. The next to be renewed is first.
        self._layers: OrderedDict[tuple[MeshMap, Size], tuple[int, int]] = OrderedDict()

    def admit(self, map: MeshMap, body: Footprint) -> None:
        """To be called before a body's search."""
        self._watch(map)
        map.admit(body)

    def _watch(self, map: MeshMap) -> None:
        if map not in self._meshes:
            map.before_search = partial(self._require, map)
        self._meshes[map] = self._meshes.pop(map, None)
        if len(self._meshes) > MOST_MESHES:
            self.forget(next(iter(self._meshes)))

    def forget(self, map: Map) -> None:
        if isinstance(map, MeshMap) and map in self._meshes:
            del self._meshes[map]
            map.before_search, map.own_sizes = None, []
            for key in [key for key in self._layers if key[0] is map]:
                del self._layers[key]

    def add(self, map: MeshMap, size: Size) -> None:
        """Keep up a layer that is current now."""
        self._watch(map)
        self._layers[map, size] = map.current_version(), 0
        if len(self._layers) > MOST_LAYERS:
            del self._layers[min(self._layers, key=self._lead)]

    def _lead(self, key: tuple[MeshMap, Size]) -> int:
        return self._layers[key][0] - key[0].current_version()

    def _require(self, map: MeshMap, size: Size) -> None:
        if (map, size) not in self._layers:
            self.add(map, size)
        elif self._lead((map, size)) and not self._catch_up(map, size, int(self._allowance)):
            self.is_behind = True
            raise BehindError

    def _catch_up(self, map: MeshMap, size: Size, allowed: int) -> bool:
        version, done = self._layers[map, size]
        owed = max(int(MARGIN * map.tiles_edited(size, version)) - done, 0)
        left = max(allowed - self._spent, 0)
        self._spent += min(owed, left)
        if owed > left:
            self._layers[map, size] = version, done + left
            map.cut_ahead(size, left)
            return False
        self._layers[map, size] = map.current_version(), 0
        map.renew_layer(size)
        return True

    def end_tick(self) -> None:
        """What searches have left of the usual allowance goes to the next layer in turn."""
        if self._layers:
            key = next(iter(self._layers))
            self._layers.move_to_end(key)
            if self._spent < self._least and self._lead(key) < -MOST_LAG:
                self._catch_up(*key, self._least)
            self._allowance = max(self._allowance * (RISE if self.is_behind else FALL), float(self._least))
            self._spent, self.is_behind = 0, False

    def save(self) -> dict[str, Any]:
        return {
            "allowance": self._allowance,
            "meshes": [(map.nav, list(map.own_sizes)) for map in self._meshes],
            "layers": [(map.nav, size, *progress) for (map, size), progress in self._layers.items()],
        }

    def load(self, saved: dict[str, Any], maps: Maps) -> None:
        for old in list(self._meshes):
            self.forget(old)
        self._allowance = saved["allowance"]
        for nav, sizes in saved["meshes"]:
            if isinstance(map := maps.of(nav), MeshMap) and map.is_of_polygons:
                self._watch(map)
                map.own_sizes = list(sizes)
        for nav, size, version, done in saved["layers"]:
            if isinstance(map := maps.of(nav), MeshMap) and map in self._meshes:
                self._layers[map, size] = version, done
