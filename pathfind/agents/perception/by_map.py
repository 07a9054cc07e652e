"""NeighborsByMap: in an atlas, members are near only to those on their own map, or on grids joined to it."""

from typing import Any

from ...core.types import Point
from ..body._body import Body
from ..maps.regions import Regions, moved
from ..member import body_of
from ._neighbors import Neighbors


class NeighborsByMap:
    """It has the methods of `Neighbors`, and keeps one for each region. A point is `(name, point)`."""

    def __init__(self, lock: Any, regions: Regions) -> None:
        self.lock, self.regions = lock, regions
        self.by_floor: dict[int, Neighbors] = {}
        self.homes: dict[Any, Neighbors] = {}  # by body
        self.asked: set[Neighbors] = set()  # since the last `expire`

    def _of(self, name: Any) -> Neighbors:
        floor = self.regions.floor_of(name)
        return self.by_floor.get(floor) or self.by_floor.setdefault(floor, Neighbors(self.lock))

    def add(self, body: Any) -> None:
        self.homes[body] = self._of(body.owner.map)
        self.homes[body].add(body)
        self._note_offset(body)

    def _note_offset(self, body: Any) -> None:
        if not isinstance(body, Body):
            self.homes[body].set_offset(body, self.regions.offset_of(body.map))

    def remove(self, body: Any) -> None:
        if (home := self.homes.pop(body, None)) is not None:
            home.remove(body)

    def update(self, body: Any) -> None:
        with self.lock:
            if (home := self.homes.get(body)) is self._of(body.owner.map):
                self._note_offset(body)
                home.update(body)
            elif home is not None:
                self.remove(body)
                self.add(body)

    def regroup(self) -> None:
        """The regions have changed. Where one has only lost members, the rest stay as they are."""
        floors: dict[int, list[Any]] = {}
        for body in self.homes:
            name = body.site.name if type(body) is Body else body.map
            floors.setdefault(self.regions.floor_of(name), []).append(body)
        kept: set[Neighbors | None] = set()
        self.by_floor = {}
        for floor, bodies in sorted(floors.items(), key=lambda each: -len(each[1])):
            homes = set(map(self.homes.get, bodies))
            if len(homes) == 1 and not homes <= kept:
                self.by_floor[floor] = self.homes[bodies[0]]
                kept |= homes
                continue
            for body in bodies:
                self.remove(body)
                self.add(body)

    def expire(self) -> None:
        while self.asked:
            self.asked.pop().expire()

    def position_of(self, member: Any, beside: Any) -> Point | None:
        return self._position(member) if self.homes.get(body_of(member)) is self.homes[beside] else None

    def _position(self, member: Any) -> Point:
        if isinstance(body := body_of(member), Body):
            return body.position
        return moved(member.position, self.regions.offset_of(member.map))

    def _locate(self, point: Any, member: Any) -> tuple[Neighbors, Point]:
        if member is None:
            name, own = self.regions.atlas.read_place(point, "point")
            point = moved(own, self.regions.offset_of(name))
        else:
            name, point = member.map, self._position(member)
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
