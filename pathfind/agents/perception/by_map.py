"""NeighborsByMap: in an atlas, members are near only to those on their own map."""

from typing import Any

from ...graph import Atlas
from ._neighbors import Neighbors


class NeighborsByMap:
    """It has the methods of `Neighbors`, and keeps one for each map. A point is `(name, point)`."""

    def __init__(self, lock: Any, atlas: Atlas) -> None:
        self.lock, self.atlas = lock, atlas
        self.by_name: dict[Any, Neighbors] = {}
        self.homes: dict[Any, Neighbors] = {}  # by body
        self.asked: set[Neighbors] = set()  # since the last `expire`

    def _of(self, name: Any) -> Neighbors:
        return self.by_name.get(name) or self.by_name.setdefault(name, Neighbors(self.lock))

    def add(self, body: Any) -> None:
        self.homes[body] = self._of(body.owner.map)
        self.homes[body].add(body)

    def remove(self, body: Any) -> None:
        if (home := self.homes.pop(body, None)) is not None:
            home.remove(body)

    def update(self, body: Any) -> None:
        with self.lock:
            if (home := self.homes.get(body)) is self._of(body.owner.map):
                home.update(body)
            elif home is not None:
                self.remove(body)
                self.add(body)

    def expire(self) -> None:
        while self.asked:
            self.asked.pop().expire()

    def _locate(self, point: Any, member: Any) -> tuple[Neighbors, Any]:
        name, point = self.atlas.read_place(point, "point") if member is None else (member.map, point)
        self.asked.add(found := self._of(name))
        return found, point

    def within(self, point: object, distance: object, group: object, excluded: object) -> list[Any]:
        with self.lock:
            neighbors, point = self._locate(point, excluded)
            return neighbors.within(point, distance, group, excluded)

    def nearest(self, point: object, max_distance: object, group: object, excluded: object) -> Any:
        with self.lock:
            neighbors, point = self._locate(point, excluded)
            return neighbors.nearest(point, max_distance, group, excluded)
