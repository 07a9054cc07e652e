"""Hands walkers to new systems when maps come and go, with the steps and routes that still fit."""

from math import inf
from typing import Any

from ...core import Path
from ...core.types import Cell
from ._body import Errand, WalkerBody
from ._shifts import is_open_from, leaves_its_grid, shifted_path
from .areas import Area, shifted
from .travel import FloorSystem, step_in_place


def transfer(
    destinations: dict[WalkerBody, FloorSystem], former: dict[FloorSystem, Area]
) -> list[WalkerBody]:
    """`former` has the areas that their systems had. Returns those who were picked up."""
    gone = {
        system: {name for name, entry in area.entries.items() if system.area.entries.get(name) != entry}
        for system, area in former.items()
    }
    returns = _steps_to_take_back(destinations, former)
    transfers = [
        Transfer(body, system, returns.get(body))
        for body, system in destinations.items()
        if system is not body.system or body in returns or body.map in gone[system]
    ]
    # Within a tick the systems' clocks differ. One with walkers keeps its own; a new one takes the latest.
    times: dict[FloorSystem, float] = {}
    for old, system in {(each.body.system, each.system) for each in transfers}:
        times[system] = system.clock.time if system.bodies else max(times.get(system, 0), old.clock.time)
    for each in transfers:
        each.pick_up()
    for system, names in gone.items():
        if names and system.bodies:
            _check_routes(system, names)
    for each in transfers:
        each.put_down(times[each.system])
    for each in transfers:
        each.resume()
    return [each.body for each in transfers]


def _check_routes(system: FloorSystem, gone: set[Any]) -> None:
    """Those who stay need not walk up to the edge to learn that their way or their target has gone."""
    walled = set(system.kernel.walled_routes())
    for body in system.bodies:
        plan = body.plan
        is_lost = plan is not None and (
            body in walled or (type(plan.target) is tuple and plan.target[0] in gone)
        )
        if is_lost and plan.seeking and not (plan.done or plan.exact):
            system.interrupt(body)
            plan.goal = None


def _steps_to_take_back(
    destinations: dict[WalkerBody, FloorSystem], former: dict[FloorSystem, Area]
) -> dict[WalkerBody, float]:
    """Those onto a map that has gone, and those of walkers who trail them, with the lengths back."""
    unfit = [
        body
        for body, system in destinations.items()
        if (leaves_its_grid(body) or system.area.grids[body.map] is not body.grid)
        and body.next_cell is not None
        and not _step_fits(body, former[body.system], system.area)
    ]
    followers = {
        (body.system, body.next_cell): body for body in (destinations if unfit else ()) if body.reserves
    }
    lengths: dict[WalkerBody, float] = {}
    for first in unfit:
        body, seconds, seen = first, inf, set()
        while body not in seen:
            seen.add(body)
            step = _step_of(body)
            length = lengths[body] = min(step["share"] * step["length"], lengths.get(body, inf))
            if body.speed:  # it must be back as soon as the one ahead is, or that would run into it
                lengths[body] = min(length, seconds * body.speed)
                seconds = lengths[body] / body.speed
            body = followers.get((body.system, body.cell), body) if body.reserves else body
    return lengths


def _step_of(body: WalkerBody) -> dict[str, Any]:
    body.system.kernel.set_speed(body, body.speed)  # which brings the share that it has done up to date
    step = body.save_step()
    assert step is not None
    return step


def _step_fits(body: WalkerBody, old: Area, area: Area) -> bool:
    """Whether both ends of its step are the same cells of the same maps in another area."""
    assert body.next_cell is not None
    shift, name = body.own(area.corners[body.map]), old.spot_of(body.next_cell)[0]
    if name != body.map and area.grids.get(name) is not old.grids[name]:
        return False
    return all(
        area.grid.in_bounds(there := shifted(cell, shift))
        and area.spot_of(there, name) == old.spot_of(cell, name)
        for cell in (body.cell, body.next_cell)
    )


class Transfer:
    """What one walker was doing, in the cells of its old system."""

    def __init__(self, body: WalkerBody, system: FloorSystem, way_back: float | None) -> None:
        self.body, self.system, self.cut_short, self.errand = body, system, way_back is not None, body.errand
        self.cell = system.area.cell_of(body.map, body.own(body.cell))
        self.shift: Cell = body.own(system.area.corners[body.map])
        kernel = body.system.kernel
        body.system.current_plan(body)
        self.home, self.steps_left = kernel.home_of(body), kernel.steps_left(body)
        self.step: dict[str, Any] | None = None
        if way_back is not None:
            own = system.area.spot_of(self.cell, body.map)[1]
            (x, y), (left, top) = body.position, system.area.grids[body.map].cell_center(own)
            self.step = step_in_place(self.cell, way_back, 0, (x - left, y - top))
        elif body.next_cell is not None:
            self.step = _step_of(body)
            self.step["to"] = shifted(self.step["to"], self.shift)

    def pick_up(self) -> None:
        if self.body.system is self.system:
            self.system.kernel.free_cell(self.body)
        self.body.system.discharge(self.body)

    def put_down(self, time: float) -> None:
        self.body.place(self.cell)
        self.system.enlist(self.body, self.step and self.step | {"at_time": time}, time)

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
