"""Floors: the walkers of a world of several maps. Each area has a system, while it keeps its grid."""

from collections.abc import Iterator
from math import dist
from typing import Any

from ...core import InvalidValueError
from ...core.types import Cell
from ...graph import Atlas
from ...graph.atlas.layout import Entry, Group, forerunners
from ...graph.atlas.mosaic import Mosaic
from ...graph.atlas.outlines import Survey, survey_of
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
        self._live: list[Group] = []
        self._groups: dict[tuple[Any, int], Group] = {}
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
        if (system := self.systems.get((name, id(grid)))) is None:
            group = self._groups.get((name, id(grid))) or {name: Entry(grid, None, 0)}
            system = self._open(Area(group, Mosaic.of(Survey(group)) if len(group) > 1 else None))
        system.area.refresh()
        return system

    def _open(self, area: Area) -> FloorSystem:
        system = FloorSystem(self, area)
        self.systems |= dict.fromkeys(_keys(area.entries), system)
        return system

    def _all(self) -> list[FloorSystem]:
        return list(dict.fromkeys(self.systems.values()))

    def regroup(self) -> None:
        """Take in the maps that have come and gone. Most walkers keep their system, and see only an edit."""
        if self.edits == self.atlas._edits:
            return
        edits, live = self.atlas._groups()
        if live is not self._live:
            self._groups = {key: group for group in live for key in _keys(group)}
            if stale := [each for each in self._all() if self._is_stale(each)]:
                self._renew(stale, [group for group in live if len(group) > 1])
        self.edits, self._live = edits, live

    def _is_stale(self, system: FloorSystem) -> bool:
        """One whose grid has left the atlas stays as it is, until another goes by that name."""
        entries = system.area.entries
        name = next(iter(entries))
        return self._group_of(name, self._successor(name, entries[name].nav), system) != entries

    def _group_of(self, name: Any, grid: Any, system: FloorSystem) -> Group:
        return self._groups.get((name, id(grid))) or {name: system.area.entries[name]}

    def _successor(self, name: Any, grid: Any) -> Any:
        """The grid that goes by a name now, or else the one that did."""
        present = (entry := self.atlas._entries.get(name)) and entry.nav
        return present if isinstance(present, Grid) else grid

    def _grid_for(self, body: WalkerBody) -> Any:
        """That on which it keeps its cell. The walkers of two old grids may have reserved the same one."""
        if (body.map, id(body.grid)) in self._groups:
            return body.grid
        grid = self._successor(body.map, body.grid)
        alone = sum(key[0] == body.map for key in self.systems) == 1
        return grid if alone and grid.in_bounds(body.own(body.cell)) else body.grid

    def _renew(self, stale: list[FloorSystem], joined: list[Group]) -> None:
        kept = {key: system for key, system in self.systems.items() if system not in stale}
        keys = {body: (body.map, id(self._grid_for(body))) for system in stale for body in system.bodies}
        # All surveys come first, as one may be refused.
        plans: dict[tuple[Any, int], tuple[Group, Survey | None, FloorSystem | None]] = {}
        donors = [each for each in stale if each.area.mosaic]
        for number, old in forerunners(joined, (each.area.entries for each in donors)).items():
            if (survey := survey_of(group := joined[number])) and _keys(group)[0] not in kept:
                plans |= dict.fromkeys(_keys(group), (group, survey, donors[old]))
        for body, key in keys.items():
            if key not in plans and key not in kept:
                group = self._groups.get(key) or {body.map: body.system.area.entries[body.map]}
                plans |= dict.fromkeys(_keys(group), (group, Survey(group) if len(group) > 1 else None, None))
        former, self.systems = {system: system.area for system in stale}, kept
        for key, (group, survey, donor) in plans.items():
            if key not in self.systems:
                mosaic = donor.area.mosaic if donor else None
                area = Area(group, Mosaic.of(survey, mosaic) if survey else None)
                if donor is not None and area.grid is donor.grid:
                    donor.change_area(area)
                    self.systems |= dict.fromkeys(_keys(group), donor)
                else:
                    self._open(area)
        moved = transfer({body: self.systems[key] for body, key in keys.items()}, former)
        for system in set(stale).difference(self.systems.values()):
            system.close()
        self._alert_pursuers({body.owner for body in moved})
        for body in moved:
            if (grid := self._successor(body.map, body.grid)) is not body.grid:
                self._move_near(body, grid)

    def _move_near(self, body: WalkerBody, grid: Grid) -> None:
        """To the nearest free cell of the grid that has replaced its own. If there is none, it stays."""
        system = self.system_of(body.map, grid)
        cells = (system.area.cell_of(body.map, each) for each in _cells_round(grid, body.own(body.cell)))
        if cell := next((each for each in cells if system.is_free(body, each)), None):
            system.take_in(body, cell)

    def add(
        self, body: WalkerBody, place: Any, speed: float, reserve: bool, yields: bool, priority: float
    ) -> None:
        name, cell = self.read_place(place)
        self.regroup()
        system = self.system_of(name, self.atlas[name])
        system.add(body, system.area.cell_of(name, cell), speed, reserve, yields, priority)
        self.bodies[body] = None

    def put(self, body: WalkerBody, place: Any) -> None:
        name, own = self.read_place(place)
        self.regroup()
        system = self.system_of(name, self.atlas[name])
        if not system.is_free(body, cell := system.area.cell_of(name, own)):
            raise InvalidValueError(f"Another walker has reserved {own}. Choose a free cell.")
        system.take_in(body, cell)

    def remove(self, body: WalkerBody) -> None:
        body.system.remove(body)
        del self.bodies[body]
        self.waits.pop(body, None)
        self.alert_pursuers(body)

    def alert_pursuers(self, body: WalkerBody) -> None:
        self._alert_pursuers({body.owner})

    def _alert_pursuers(self, walkers: set[Any]) -> None:
        for other in self.bodies if walkers else ():
            if other.plan is not None and other.plan.target in walkers and not other.plan.done:
                other.system.kernel.set_errand(other, Errand.IDLE)  # its kernel forgets whom it pursues
                other.system.interrupt(other)

    def move(self) -> None:
        for system in self._all():  # first, so that a draft is not begun in the tick that takes in new maps
            if system.area.mosaic:
                system.area.mosaic.draft()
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
                        system.close()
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


def _cells_round(grid: Grid, cell: Cell) -> Iterator[Cell]:
    """The open cells of a grid, ring by ring from the one that is nearest to a cell."""
    x, y = min(cell[0], grid.width - 1), min(cell[1], grid.height - 1)
    for reach in range(max(grid.width, grid.height)):
        ring = {
            (x + a, y + b)
            for i in range(-reach, reach + 1)
            for j in (-reach, reach)
            for a, b in ((i, j), (j, i))
        }
        inside = sorted(filter(grid.in_bounds, ring), key=lambda each: (dist(each, cell), each))
        yield from (each for each in inside if not grid.is_blocked(each))


def _keys(entries: Group) -> list[tuple[Any, int]]:
    return [(name, id(entry.nav)) for name, entry in entries.items()]
