"""Walkers in a world of several maps. Each grid has a walker system, which hands walkers on to the next.

A walker remembers no route over the atlas. It asks for one when it needs a goal, and walks to the first exit.
"""

from collections.abc import Iterable
from itertools import product
from math import dist
from typing import Any, NamedTuple

from ...core import InvalidValueError, Path, Status
from ...core.types import Cell
from ...graph import Atlas, Route
from ...graph.atlas.route import Place
from ...grid import Grid
from ..member import body_of
from ..services import Services
from ._body import Errand, WalkerBody
from .moves import Move, Plan
from .saving import load_walkers, save_walkers
from .steps import CheckedStep, read_cell_of
from .system import OnDone, WalkerSystem

MOST_WAITS = 16  # steps, at an exit or an entry that others keep


class Crossing(NamedTuple):
    exit: Cell
    map: Any
    entry: Cell
    kind: Any
    is_border: bool = False


class Floors:
    """Stands in for the one walker system of an ordinary world."""

    def __init__(self, services: Services, atlas: Atlas, seed: int, node_budget: int) -> None:
        self.services, self.atlas, self.seed, self.budget = services, atlas, seed, node_budget
        self.systems: dict[tuple[Any, int], FloorSystem] = {}
        self.bodies: dict[WalkerBody, None] = {}
        self.waits: dict[WalkerBody, int] = {}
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

    def read_place(self, place: Any) -> tuple[Any, Cell]:
        name = self.atlas.read_place(place, "A walker's place")[0]
        if not isinstance(self.atlas[name], Grid):
            raise InvalidValueError(f"Walkers need cells, and the map {name!r} has none.")
        return name, read_cell_of(self.atlas[name], place[1])

    def system_of(self, name: Any, grid: Grid) -> "FloorSystem":
        if (name, id(grid)) not in self.systems:
            self.systems[name, id(grid)] = FloorSystem(self, name, grid)
        return self.systems[name, id(grid)]

    def add(
        self, body: WalkerBody, place: Any, speed: float, reserve: bool, yields: bool, priority: float
    ) -> None:
        name, cell = self.read_place(place)
        self.system_of(name, self.atlas[name]).add(body, cell, speed, reserve, yields, priority)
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

    def route(self, body: WalkerBody, start: Place, goal: Place) -> Route:
        """Over grids that touch it leads round those who will not move, as no one grid could see to that."""
        atlas = self.atlas
        route = atlas._path_by_cells(start, goal)
        if not (route and body.reserves and atlas.position(start[0])) or any(route.links):
            return route
        kept = {
            (other.system.name, other.grid.cell_center(other.cell))
            for other in self.bodies
            if other.errand == Errand.IDLE and other.reserves and not other.yields
        } - {start, goal}
        if kept.isdisjoint((name, point) for name, path in route.legs for point in path):
            return route
        return atlas._path_round(start, goal, kept) or route

    def move(self) -> None:
        try:
            for key, system in list(self.systems.items()):
                if system.bodies:
                    self._moving = system
                    system.move()
                elif not system.is_in_atlas:
                    del self.systems[key]
        finally:
            self._moving = None

    def save(self) -> dict[str, Any]:
        floors = [(each.name, each.grid, save_walkers(each)) for each in self.systems.values()]
        walkers = [(body.owner, self.waits.get(body, 0)) for body in self.bodies]
        return {"floors": floors, "walkers": walkers, "triggers": self.triggers}

    def load(self, saved: dict[str, Any]) -> None:
        for name, grid, record in saved["floors"]:
            load_walkers(self.system_of(name, grid), record)
        self.waits = {body_of(walker): waits for walker, waits in saved["walkers"]}
        self.bodies, self.triggers = dict.fromkeys(self.waits), set(saved["triggers"])


class FloorSystem(WalkerSystem):
    """The walkers on one grid. A target is `(name, cell)`, or a walker on any grid."""

    def __init__(self, floors: Floors, name: Any, grid: Grid) -> None:
        super().__init__(floors.services, grid, floors.seed, floors.budget)
        self.floors, self.name, self.triggers = floors, name, floors.triggers

    @property
    def is_in_atlas(self) -> bool:
        return self.name in self.floors.atlas and self.floors.atlas[self.name] is self.grid

    def read_target(self, target: Any) -> Any:
        if isinstance(target, tuple) and len(target) == 2 and hasattr(target[1], "__len__"):
            return self.floors.read_place(target)
        return self.name, super().read_target(target)

    def order(
        self,
        body: WalkerBody,
        target: Any,
        steps: Iterable[CheckedStep],
        on_done: OnDone,
        *,
        teleports: bool = False,
    ) -> Move:
        if teleports and _map_of(target) != self.name:
            raise InvalidValueError("teleport_to keeps to one map. Use walk_to.")
        return super().order(body, target, steps, on_done, teleports=teleports)

    def _goal_of(self, plan: Plan) -> Cell:
        return plan.target[1] if isinstance(plan.target, tuple) and not plan.exact else super()._goal_of(plan)

    def _tracked(self, plan: Plan) -> WalkerBody | None:
        pursued = super()._tracked(plan)
        return pursued if pursued and pursued.system is self and plan.goal == self._goal_of(plan) else None

    def _next_crossing(self, body: WalkerBody, plan: Plan) -> Crossing | Status | None:
        """None if the way keeps to this map, and a status if there is no way."""
        atlas, name = self.floors.atlas, _map_of(plan.target)
        failure = None if name == self.name else Status.UNREACHABLE
        if plan.teleports or not (self.is_in_atlas and name in atlas):
            return failure
        grid, goal = atlas[name], self._goal_of(plan)
        if not (isinstance(grid, Grid) and grid.in_bounds(goal)):
            return failure
        start = self.name, self.grid.cell_center(body.next_cell or body.cell)
        route = self.floors.route(body, start, (name, grid.cell_center(grid.nearest_free_cell(goal) or goal)))
        if len(route.legs) < 2:
            return failure and route.status
        (_, before), (there, after), link = *route.legs[:2], route.links[0]
        if link is None:  # the ends of the legs lie on the border, between the centres of two cells
            exit, entry = before[-min(len(before), 2)], after[min(len(after) - 1, 1)]
            return Crossing(self.grid.cell_at(exit), there, atlas[there].cell_at(entry), None, True)
        return Crossing(self.grid.cell_at(before[-1]), there, atlas[there].cell_at(after[0]), link.kind)

    def _ask(self, body: WalkerBody, goal: Cell, avoided: list[Cell]) -> None:
        crossing = self._next_crossing(body, body.plan)
        if isinstance(crossing, Status):
            self.searches.withdraw(body)
            if body.stepping:  # a move fails only once the walker stands
                self._end(body, "blocked", crossing)
        else:
            goal = self._goal_of(body.plan) if crossing is None else self._on_grid(crossing.exit, self.grid)
            super()._ask(body, goal, [cell for cell in avoided if cell != goal])

    @staticmethod
    def _on_grid(cell: Cell, grid: Grid) -> Cell:
        """A link may end on the very rim."""
        return min(max(cell[0], 0), grid.width - 1), min(max(cell[1], 0), grid.height - 1)

    def _reach(self, body: WalkerBody, plan: Plan, in_turn: bool) -> None:
        crossing = None if plan.exact else self._next_crossing(body, plan)
        goal = self._goal_of(plan)
        if crossing is None and (plan.exact or plan.goal == goal or self.grid.can_step(body.cell, goal)):
            super()._reach(body, plan, in_turn)
            return
        self.interrupt(body)
        if isinstance(crossing, Crossing) and plan.goal == self._on_grid(crossing.exit, self.grid):
            self._cross(body, plan.goal, crossing, in_turn)

    def _cross(self, body: WalkerBody, exit: Cell, crossing: Crossing, in_turn: bool) -> None:
        floors, grid = self.floors, self.floors.atlas[crossing.map]
        there, entry = floors.system_of(crossing.map, grid), self._on_grid(crossing.entry, grid)
        beside = ((entry[0] + dx, entry[1] + dy) for dx, dy in product((0, 1, -1), repeat=2))
        cells = [cell for cell in beside if cell == entry or grid.can_step(entry, cell)]
        free = [cell for cell in cells if not (body.reserves and there.kernel.is_reserved(cell))]
        if body.cell != exit or not free:
            floors.waits[body] = floors.waits.get(body, 0) + 1
            if floors.waits[body] <= MOST_WAITS:
                self.kernel.follow(body, Errand.SINGLE, Path([body.cell], of_cells=True), 0)
            else:
                del floors.waits[body]
                self._end(body, "blocked", "occupied", exit)
            return
        floors.waits.pop(body, None)
        self._tell(body, "link", free[0], link=(exit, free[0]), kind=crossing.kind)
        self._tell(body, "leave", exit)
        step = self._step_over(body, there, free[0]) if crossing.is_border and not in_turn else None
        self.kernel.remove(body)
        del self.bodies[body]
        body.place(free[0])
        body.grid, body.plan.path, body.plan.goal, body.plan.avoided = grid, Path(), None, []
        there.enlist(body, step)
        there.interrupt(body)
        self.services.neighbors.update(body)
        if step is None:
            there._tell(body, "enter", free[0])
        else:
            (x, y), (to_x, to_y) = step["source"], free[0]
            body.facing = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        floors.alert_pursuers(body)

    def _step_over(self, body: WalkerBody, there: "FloorSystem", entry: Cell) -> dict[str, Any]:
        """The step from a walker's cell to one of a grid that touches, as that grid sees it."""
        here, far = (self.floors.atlas.position(each.name) or (0, 0) for each in (self, there))
        x, y = self.grid.cell_center(body.cell)
        source = there.grid.cell_at((x + here[0] - far[0], y + here[1] - far[1]))
        length = dist(source, entry) * there.kernel.ground_factor(entry)
        return {"source": source, "to": entry, "length": length, "share": 0.0, "at_time": self.time}


def _map_of(target: Any) -> Any:
    return target[0] if isinstance(target, tuple) else target.map
