"""FloorSystem: the walkers of one area of an atlas. It hands them on to other areas at links.

A walker remembers no route over the atlas. It asks for one when it needs a goal, and walks to the first link.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from ...core import InvalidValueError, Path, Status
from ...core.types import Cell, Point
from ...grid import Grid
from ..member import body_of
from ._body import Errand, WalkerBody
from .areas import Area, Spot, shifted
from .moves import Move, Plan
from .steps import CheckedStep, read_cell_of
from .system import OnDone, WalkerSystem

MOST_WAITS = 16  # steps, at a link whose far end others keep
ELSEWHERE = -1, -1  # as a goal, no cell of this area
AROUND = [(x, y) for x in (0, 1, -1) for y in (0, 1, -1) if x or y]


class Crossing(NamedTuple):
    exit: Cell
    map: Any
    entry: Any  # a point of that map
    duration: float
    kind: Any


class FloorSystem(WalkerSystem):
    """A target is `(name, cell)`, or a walker on any grid."""

    def __init__(self, floors: Any, area: Area) -> None:
        super().__init__(floors.services, area.grid, floors.seed, floors.budget)
        self.floors, self.area, self.triggers = floors, area, floors.triggers
        self._exits: tuple[int | None, set[Cell]] = None, set()
        self._shown: dict[WalkerBody, tuple[Path[Cell], range, Path[Cell]]] = {}

    def has_map(self, name: Any) -> bool:
        """Whether it has the grid that goes by a name in the atlas now."""
        atlas = self.floors.atlas
        return name in atlas and atlas[name] is self.area.grids.get(name)

    def change_area(self, area: Area) -> None:
        """To one that has the same grid."""
        self.area, self._exits = area, (None, set())

    def close(self) -> None:
        """Its searches refer back to it, and a mosaic must not wait for the collector to be freed."""
        self.searches.deliver = lambda *_: None

    def refresh(self) -> None:
        self.floors.regroup()
        self.area.refresh()

    # Which map a walker is on

    def enlist(self, body: WalkerBody, step: dict[str, Any] | None = None, time: float | None = None) -> None:
        self._locate(body, body.cell)
        super().enlist(body, step, time)

    def discharge(self, body: WalkerBody) -> None:
        super().discharge(body)
        self._shown.pop(body, None)

    def remove(self, body: WalkerBody) -> None:
        path = self.own_path(body)
        super().remove(body)
        if body.plan is not None:
            body.plan.path = path
        body.place(body.own(body.cell))
        body.map, body.corner = None, (0, 0)

    def _locate(self, body: WalkerBody, cell: Cell) -> None:
        name = body.map = self.area.spot_of(cell, body.map)[0]
        body.grid, body.corner = self.area.grids[name], self.area.corners[name]
        self._shown.pop(body, None)

    def _pass_on(self, body: WalkerBody, name: Any, cell: Cell, link: tuple[Cell, Cell] | None) -> None:
        if name != "cross" or link is None:
            super()._pass_on(body, name, cell, link)
            return
        exit = body.own(link[0])
        self._locate(body, cell)
        self.services.neighbors.update(body)
        self._tell(body, "link", cell, link=(exit, body.own(cell)))

    def own_path(self, body: WalkerBody) -> Path[Cell]:
        path = super().own_path(body)
        if not (path and self.area.mosaic):
            return path
        shown, index = self._shown.get(body), body.plan.index
        if shown is None or shown[0] is not path or index not in shown[1]:
            shown = self._shown[body] = path, *self.area.part_on(body.map, path, index)
        return shown[2]

    # Orders

    def read_target(self, body: WalkerBody, target: Any) -> Any:
        if isinstance(target, tuple) and len(target) == 2 and hasattr(target[1], "__len__"):
            return self.floors.read_place(target)
        return body.map, read_cell_of(body.grid, target)

    def order(
        self,
        body: WalkerBody,
        target: Any,
        steps: Iterable[CheckedStep],
        on_done: OnDone,
        *,
        teleports: bool = False,
    ) -> Move:
        if teleports and (target[0] if isinstance(target, tuple) else target.map) != body.map:
            raise InvalidValueError("teleport_to keeps to one map. Set place, or use walk_to.")
        return super().order(body, target, steps, on_done, teleports=teleports)

    def take_in(self, body: WalkerBody, cell: Cell) -> None:
        """Teleport a walker of any system to a cell that is free for it. Only a `walk_to` goes on."""
        old, plan = body.system, body.plan
        if plan is not None and not plan.done and (plan.exact or not plan.seeking):
            old._end(body, "stopped")
        if plan is not None:
            plan.path, plan.goal, plan.avoided = Path(), None, []
        old.discharge(body)
        body.place(cell)
        self.enlist(body)
        if plan is not None and not plan.done:
            self.interrupt(body)
        self.services.neighbors.update(body)
        self.floors.waits.pop(body, None)
        self.floors.alert_pursuers(body)

    def is_free(self, body: WalkerBody, cell: Cell) -> bool:
        """For a walker of any system."""
        if body.system is self:
            return not self.kernel.is_taken(body, cell)
        return not (body.reserves and self.kernel.is_reserved(cell))

    def refuse(self, body: WalkerBody) -> None:
        self._end(body, "blocked", "step_refused")

    def _goal_of(self, plan: Plan) -> Cell:
        if not isinstance(plan.target, tuple):
            return super()._goal_of(plan) if body_of(plan.target).system is self else ELSEWHERE
        name, cell = plan.target
        # A walker whose map has left the atlas can still walk about on it.
        is_here = self.has_map(name) or (name in self.area.grids and name not in self.floors.atlas)
        return (
            self.area.cell_of(name, cell) if is_here and self.area.grids[name].in_bounds(cell) else ELSEWHERE
        )

    def _aim_of(self, plan: Plan) -> tuple[Cell | None, WalkerBody | None]:
        """The end of a link is to be entered, and not touched."""
        goal = self._goal_of(plan)
        if goal == ELSEWHERE or (plan.goal != goal and plan.goal in self._link_ends()):
            return ELSEWHERE, None
        return super()._aim_of(plan)

    # Links

    def _link_ends(self) -> set[Cell]:
        atlas = self.floors.atlas
        if self._exits[0] != atlas._edits:
            edits, ends = atlas._edits, [end for link in atlas.links for end in (link.start, link.end)]
            self._exits = edits, {self.area.cell_under(*end) for end in ends if self.has_map(end[0])}
        return self._exits[1]

    def _next_crossing(self, body: WalkerBody, plan: Plan) -> Crossing | Status | None:
        """None if the way keeps to this area, and a status if there is no way."""
        atlas, failure = self.floors.atlas, Status.UNREACHABLE if self._goal_of(plan) == ELSEWHERE else None
        if plan.teleports or not self._link_ends():
            return failure
        (here, cell), (name, goal) = _spot_of(body), _target_spot(plan.target)
        if not (self.has_map(here) and name in atlas):
            return failure
        if not (isinstance(grid := atlas[name], Grid) and grid.in_bounds(goal)):
            return failure
        end = grid.cell_center(grid.nearest_free_cell(goal) or goal)
        route = atlas._path_by_cells((here, self.area.grids[here].cell_center(cell)), (name, end))
        for link, (near, before), (far, after) in zip(route.links, route.legs, route.legs[1:], strict=False):
            if link is not None and self.has_map(near):
                return Crossing(
                    self.area.cell_under(near, before[-1]), far, after[0], link.duration, link.kind
                )
        return failure if route else failure and route.status

    def _ask(self, body: WalkerBody, goal: Cell, avoided: list[Cell]) -> None:
        crossing = self._next_crossing(body, body.plan)
        if isinstance(crossing, Status):
            self.searches.withdraw(body)
            if body.stepping:  # a move fails only once the walker stands
                self._end(body, "blocked", crossing)
        else:
            goal = self._goal_of(body.plan) if crossing is None else crossing.exit
            super()._ask(body, goal, [cell for cell in avoided if cell != goal])

    def _reach(self, body: WalkerBody, plan: Plan, in_turn: bool) -> None:
        crossing = None if plan.exact else self._next_crossing(body, plan)
        if crossing is None and (
            plan.exact or plan.goal == (goal := self._goal_of(plan)) or self.grid.can_step(body.cell, goal)
        ):
            super()._reach(body, plan, in_turn)
            return
        self.interrupt(body)
        if isinstance(crossing, Crossing) and plan.goal == crossing.exit:
            self._cross(body, crossing, in_turn)

    def _cross(self, body: WalkerBody, crossing: Crossing, in_turn: bool) -> None:
        floors, exit = self.floors, crossing.exit
        there, waits = floors.system_of(crossing.map, floors.atlas[crossing.map]), floors.waits.pop(body, 0)
        entry: Cell | None = there.area.cell_under(crossing.map, crossing.entry)
        if body.reserves and entry is not None:
            entry = there._free_cell_near(entry, 1 + waits, in_turn)
        if body.cell != exit or entry is None:
            if waits < MOST_WAITS:
                floors.waits[body] = waits + 1
                self.kernel.follow(body, Errand.SINGLE, Path([body.cell], of_cells=True), 0)
            else:
                self._end(body, "blocked", "occupied", exit)
            return
        exit, landing = body.own(exit), there.area.spot_of(entry)[1]
        self._announce(body, "link", landing, link=(exit, landing), kind=crossing.kind)
        self._announce(body, "leave", exit)
        length = 0 if in_turn else crossing.duration * body.speed
        step = step_in_place(entry, length, self.time)
        self.discharge(body)
        body.place(entry)
        body.plan.path, body.plan.goal, body.plan.avoided = Path(), None, []
        there.enlist(body, step)
        there.interrupt(body)
        self.services.neighbors.update(body)
        if step is None:
            there._tell(body, "enter", entry)
        floors.alert_pursuers(body)

    def _free_cell_near(self, entry: Cell, reach: int, in_turn: bool) -> Cell | None:
        """Within some steps, past those who would make way. They cannot be asked to from another area."""
        seen, ring = {entry}, [entry]
        for _ in range(reach + 1):
            if free := [cell for cell in ring if not self.kernel.is_reserved(cell)]:
                return free[0]
            passed, ring = (
                [c for c in ring if c == entry or not self.kernel.is_wall_of_walker(c, in_turn)],
                [],
            )
            for cell, step in product(passed, AROUND):
                if (beside := shifted(cell, step)) not in seen and self.grid.can_step(cell, beside):
                    seen.add(beside)
                    ring.append(beside)
        return None


def step_in_place(cell: Cell, length: float, time: float, overhang: Point = (0, 0)) -> dict[str, Any] | None:
    """The record of a step that ends in the walker's own cell, unless that would take no time."""
    return (
        {"to": cell, "length": length, "share": 0.0, "at_time": time, "overhang": overhang}
        if length
        else None
    )


def _spot_of(body: WalkerBody) -> Spot:
    """Where a walker stands, or what it steps into."""
    spot: Spot = body.system.area.spot_of(body.next_cell or body.cell, body.map)
    return spot


def _target_spot(target: Any) -> Spot:
    return target if isinstance(target, tuple) else _spot_of(body_of(target))
