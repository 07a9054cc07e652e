"""Hands walkers to new systems when maps come and go, with the steps and routes that still fit."""

from typing import Any

from ...core import Path
from ...core.types import Cell
from ._body import Errand, WalkerBody
from ._shifts import is_open_from, shifted_path
from .areas import Area, shifted
from .travel import FloorSystem


def transfer(destinations: dict[WalkerBody, FloorSystem]) -> None:
    times: dict[
        FloorSystem, float
    ] = {}  # within a tick the old systems' clocks differ, and the latest counts
    for body, system in destinations.items():
        times[system] = max(times.get(system, 0), body.system.clock.time)
    cut_short = _steps_to_undo(destinations)
    transfers = [Transfer(body, system, body in cut_short) for body, system in destinations.items()]
    for each in transfers:
        each.body.system.discharge(each.body)
    for each in transfers:
        each.put_down(times[each.system])
    for each in transfers:
        each.resume()


def _steps_to_undo(destinations: dict[WalkerBody, FloorSystem]) -> set[WalkerBody]:
    """Those onto a map that has gone, and those of walkers who trail them."""
    stepping = [body for body in destinations if body.next_cell is not None]
    followers = {(body.system, body.next_cell): body for body in stepping if body.reserves}
    undone: set[WalkerBody] = set()
    for body in stepping:
        if not _step_fits(body, destinations[body].area):
            behind: WalkerBody | None = body
            while behind is not None and behind not in undone:
                undone.add(behind)
                behind = followers.get((behind.system, behind.cell)) if behind.reserves else None
    return undone


def _step_fits(body: WalkerBody, area: Area) -> bool:
    """Whether both ends of its step are the same cells of the same maps in another area."""
    shift, old = body.own(area.corners[body.map]), body.system.area
    name = old.spot_of(body.next_cell)[0]
    if name != body.map and area.grids.get(name) is not old.grids[name]:
        return False
    return all(
        area.grid.in_bounds(there := shifted(cell, shift)) and area.spot_of(there) == old.spot_of(cell)
        for cell in (body.cell, body.next_cell)
        if cell is not None
    )


class Transfer:
    """What one walker was doing, in the cells of its old system."""

    def __init__(self, body: WalkerBody, system: FloorSystem, cut_short: bool) -> None:
        self.body, self.system, self.cut_short, self.errand = body, system, cut_short, body.errand
        self.cell = system.area.cell_of(body.map, body.own(body.cell))
        self.shift: Cell = body.own(system.area.corners[body.map])
        kernel = body.system.kernel
        body.system.current_plan(body)
        self.home, self.steps_left = kernel.home_of(body), kernel.steps_left(body)
        self.step: dict[str, Any] | None = None
        if body.next_cell is not None and not cut_short:
            kernel.set_speed(body, body.speed)  # which brings the share that it has done up to date
            self.step = body.save_step()

    def put_down(self, time: float) -> None:
        self.body.place(self.cell)
        step = self.step and self.step | {"to": shifted(self.step["to"], self.shift), "at_time": time}
        self.system.enlist(self.body, step, time)

    def resume(self) -> None:
        body, system, plan = self.body, self.system, self.body.plan
        if plan is not None:
            plan.path, plan.avoided = shifted_path(plan.path, self.shift, system.grid), []
            goal, plan.goal = plan.goal, None
        if plan is None or plan.done:
            if self.home and system.grid.in_bounds(home := shifted(self.home, self.shift)):
                system.interrupt(body)
                system.kernel.follow(body, Errand.IDLE, Path([home], of_cells=True), 0)
            return
        system.interrupt(body)
        if self.errand == Errand.SINGLE and not plan.seeking and (self.steps_left or self.cut_short):
            plan.steps.appendleft(body.facing)
        elif plan.exact and plan.seeking:
            plan.index -= self.cut_short
            if not plan.path:
                system.refuse(body)
        elif self.errand == Errand.ROUTE and plan.path and not self.cut_short:
            goal = shifted(goal, self.shift)
            if system.grid.in_bounds(goal) and is_open_from(plan.path, plan.index, system.grid):
                plan.goal = goal
                system.send_on(body, plan, Errand.ROUTE)
