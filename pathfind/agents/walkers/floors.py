"""Floors: the walkers of a world of several maps. Each area has a system, until its maps change."""

from typing import Any

from ...core import InvalidValueError
from ...core.types import Cell
from ...graph import Atlas
from ...graph.atlas.clusters import Entry, groups_of
from ...grid import Grid
from ..member import body_of
from ..services import Services
from ._body import Errand, WalkerBody
from .areas import Area, Spot
from .saving import load_walkers, save_walkers
from .steps import read_cell_of
from .transfers import transfer
from .travel import FloorSystem


class Floors:
    """Stands in for the one walker system of an ordinary world."""

    def __init__(self, services: Services, atlas: Atlas, seed: int, node_budget: int) -> None:
        self.services, self.atlas, self.seed, self.budget = services, atlas, seed, node_budget
        self.systems: dict[tuple[Any, int], FloorSystem] = {}  # by a map's name and the id of its grid
        self.bodies: dict[WalkerBody, None] = {}
        self.waits: dict[WalkerBody, int] = {}
        self.edits: int | None = None  # the atlas's, when its maps were last grouped
        self._groups: dict[tuple[Any, int], dict[Any, Entry]] = {}
        self._triggers: set[Cell] = set()
        self._moving: FloorSystem | None = None

    @property
    def time(self) -> float:
        return self.services.clock.now if self._moving is None else self._moving.time

    @property
    def triggers(self) -> set[Cell]:
        return self._triggers

    @triggers.setter
    def triggers(self, cells: set[Cell]) -> None:
        self._triggers = cells
        for system in self.systems.values():
            system.triggers = cells

    def read_place(self, place: Any) -> Spot:
        name = self.atlas.read_place(place, "A walker's place")[0]
        if not isinstance(self.atlas[name], Grid):
            raise InvalidValueError(f"Walkers need cells, and the map {name!r} has none.")
        return name, read_cell_of(self.atlas[name], place[1])

    def system_of(self, name: Any, grid: Grid) -> FloorSystem:
        system = self.systems.get((name, id(grid))) or self._open(Area(self._group_of(name, grid)))
        system.area.refresh()
        return system

    def _open(self, area: Area) -> FloorSystem:
        system = FloorSystem(self, area)
        self.systems |= dict.fromkeys(_keys(area.entries), system)
        return system

    def _all(self) -> list[FloorSystem]:
        return list(dict.fromkeys(self.systems.values()))

    def _group_of(self, name: Any, grid: Grid) -> dict[Any, Entry]:
        """A grid that has left the atlas is alone, too."""
        return self._groups.get((name, id(grid))) or {name: Entry(grid, None, 0)}

    def regroup(self) -> None:
        """Take in the maps that have come and gone. To an old system, its walkers have been removed."""
        if self.edits == self.atlas._edits:
            return
        with self.atlas._lock:
            edits, groups = self.atlas._edits, list(groups_of(self.atlas._entries))
        self._groups = {key: group for group in groups if len(group) > 1 for key in _keys(group)}
        stale = [each for each in self._all() if self._is_stale(each)]
        bodies = [body for system in stale for body in system.bodies]
        grids = {body: self._successor(body.map, body.grid) for body in bodies}
        kept = {key: system for key, system in self.systems.items() if system not in stale}
        areas: dict[tuple[Any, int], Area] = {}  # first, as one may be too large to make
        for body, grid in grids.items():
            if (key := (body.map, id(grid))) not in areas and key not in kept:
                area = Area(self._group_of(body.map, grid))
                areas |= dict.fromkeys(_keys(area.entries), area)
        self.systems, self.edits = kept, edits
        for area in dict.fromkeys(areas.values()):
            self._open(area)
        transfer({body: self.systems[body.map, id(grid)] for body, grid in grids.items()})

    def _successor(self, name: Any, grid: Grid) -> Grid:
        """The grid that goes by a name now, if it has the cells of the one that did; or else that one."""
        present = (entry := self.atlas._entries.get(name)) and entry.nav
        if present is grid or not isinstance(present, Grid):
            return grid
        spare = present.width - grid.width, present.height - grid.height
        # The walkers of two old grids may have reserved the same cell, so only one grid's can move.
        if spare == (0, 0) or (min(spare) >= 0 and sum(key[0] == name for key in self.systems) == 1):
            return present
        return grid

    def _is_stale(self, system: FloorSystem) -> bool:
        name, grid = next(iter(system.area.grids.items()))
        return self._group_of(name, self._successor(name, grid)) != system.area.entries

    def add(
        self, body: WalkerBody, place: Any, speed: float, reserve: bool, yields: bool, priority: float
    ) -> None:
        name, cell = self.read_place(place)
        self.regroup()
        system = self.system_of(name, self.atlas[name])
        system.add(body, system.area.cell_of(name, cell), speed, reserve, yields, priority)
        self.bodies[body] = None

    def remove(self, body: WalkerBody) -> None:
        body.system.remove(body)
        del self.bodies[body]
        self.waits.pop(body, None)
        self.alert_pursuers(body)

    def alert_pursuers(self, body: WalkerBody) -> None:
        for other in self.bodies:
            if other.plan is not None and other.plan.target is body.owner and not other.plan.done:
                other.system.kernel.set_errand(other, Errand.IDLE)  # its kernel forgets whom it pursues
                other.system.interrupt(other)

    def move(self) -> None:
        self.regroup()
        moved: set[FloorSystem] = set()
        try:
            while due := [each for each in self._all() if each not in moved]:  # handlers may open more
                moved.update(due)
                for system in due:
                    if system.bodies:
                        self._moving = system
                        system.area.refresh()
                        system.move()
                    elif not any(map(system.has_map, system.area.grids)):
                        self.systems = {key: each for key, each in self.systems.items() if each is not system}
        finally:
            self._moving = None

    def save(self) -> dict[str, Any]:
        floors = [each.area.save() | {"walkers": save_walkers(each)} for each in self._all()]
        walkers = [(body.owner, self.waits.get(body, 0)) for body in self.bodies]
        return {"floors": floors, "walkers": walkers, "triggers": self.triggers}

    def load(self, saved: dict[str, Any]) -> None:
        for floor in saved["floors"]:
            load_walkers(self._open(Area.load(floor)), floor["walkers"])
        self.waits = {body_of(walker): waits for walker, waits in saved["walkers"]}
        self.bodies, self.triggers = dict.fromkeys(self.waits), set(saved["triggers"])


def _keys(entries: dict[Any, Entry]) -> list[tuple[Any, int]]:
    return [(name, id(entry.nav)) for name, entry in entries.items()]
