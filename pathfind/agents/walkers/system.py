"""WalkerSystem: a world's walkers, and the life of their moves. The kernel takes the steps."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from math import dist
from typing import Any

from ...core import Path
from ...core._read import read_amount, read_number
from ...core.errors import InvalidValueError, StateError
from ...core.types import Cell, Pair
from ..body.state import AgentState
from ..events import Event, WalkerEventName
from ..member import Member, body_of
from ..services import MAX_MEMBERS, Services
from ._body import Errand, StepClock, WalkerBody
from ._kernel import Kernel, Need
from .areas import shifted
from .moves import Move, Plan, plan_of
from .searches import Request, Searches
from .steps import CheckedStep, Face, Teleport, read_cell_of

THICKEST_WALL = 32  # cells, through which a walker will walk out
OnDone = Callable[[Move], object] | None
Report = tuple[WalkerBody, Any, Cell, tuple[Cell, Cell] | None]


class WalkerSystem:
    """It works in the cells of its `grid`. The game sees those of a walker's own, which may be a part."""

    def __init__(self, services: Services, grid: Any, seed: int, node_budget: int) -> None:
        self.services, self.events, self.grid, self.seed = services, services.events, grid, seed
        self.bodies: dict[WalkerBody, None] = {}
        self.triggers: set[Cell] = set()
        self.clock = StepClock()
        self.searches = Searches(grid, node_budget, self._take_route)
        self._moving = False  # inside the walkers' phase of a tick
        self._endings: dict[tuple[WalkerBody, float], int] = {}  # moves that ended at each instant of it

    @cached_property
    def kernel(self) -> Kernel:
        """Made with the first walker, as it takes memory for each cell."""
        self.grid.connected((0, 0), (0, 0))  # the grid finds its regions now, and not in a tick
        return Kernel(self.grid, self.clock, self.seed, self.searches.budget, self.services.terrain_speed)

    @property
    def time(self) -> float:
        return self.clock.time if self._moving else self.services.clock.now

    def add(
        self, body: WalkerBody, cell: Pair, speed: float, reserve: bool, yields: bool, priority: float
    ) -> None:
        if len(self.bodies) >= MAX_MEMBERS:
            raise InvalidValueError(f"A world holds at most {MAX_MEMBERS:,} walkers. Remove some first.")
        body.grid, body.reserves, body.speed = self.grid, bool(reserve), read_amount(speed, "speed")
        body.yields, body.priority = _read_manner(body, yields, priority)
        body.place(read_cell_of(self.grid, cell))
        self.enlist(body)

    def enlist(self, body: WalkerBody, step: dict[str, Any] | None = None, time: float | None = None) -> None:
        if not self.bodies:
            self.clock.time = self.time if time is None else time
        self.kernel.add(body, step)
        self.bodies[body], body.system = None, self

    def remove(self, body: WalkerBody) -> None:
        if body.plan is not None and not body.plan.done:
            self._end(body, "stopped")
        self.discharge(body)

    def discharge(self, body: WalkerBody) -> None:
        self.searches.withdraw(body)
        self.kernel.remove(body)
        del self.bodies[body]
        body.system = None

    def refresh(self) -> None:
        """Take in what the game may have done to the map. Walkers may go to another system by it."""

    def set_manner(self, body: WalkerBody, yields: bool, priority: float) -> None:
        self.kernel.set_manner(body, *_read_manner(body, yields, priority))

    def current_plan(self, body: WalkerBody) -> Plan | None:
        """A walker's plan, with the path and the place on it brought up to date."""
        plan: Plan | None = body.plan
        if plan is not None and body.errand in (Errand.ROUTE, Errand.EXACT):
            plan.path = self.kernel.changed_route(body) or plan.path
            plan.index = len(plan.path) - 1 - self.kernel.steps_left(body)
        return plan

    def own_path(self, body: WalkerBody) -> Path[Cell]:
        """Its path as the game sees it."""
        plan = self.current_plan(body)
        return Path() if plan is None else plan.path

    # Orders

    def read_target(self, body: WalkerBody, target: Any) -> Any:
        return read_cell_of(self.grid, target)

    def order(
        self,
        body: WalkerBody,
        target: Any,
        steps: Iterable[CheckedStep],
        on_done: OnDone,
        *,
        teleports: bool = False,
    ) -> Move:
        if body.plan is None or teleports or not body.plan.only_walks_to(target):
            self.interrupt(body)
            if body.plan is not None and not body.plan.done:
                self._settle(body, "replaced", None)
            body.move = Move.__new__(Move)
            plan = body.plan = plan_of(body.move)
            plan.walker, plan.target, plan.teleports = body.owner, target, teleports
            plan.seeking, body.state = target is not None, AgentState.MOVING
            plan.steps.extend(steps)
            if body.speed and isinstance(
                target, tuple
            ):  # so that a thousand orders do not all wake in one tick
                self._ask(body, target, [])
        move: Move = body.move
        body.plan.on_done = on_done or body.plan.on_done
        return move

    def follow(self, body: WalkerBody, path: Path[Cell], on_done: OnDone) -> Move:
        plan, cells = body.plan, list(path)
        if (
            body.move
            and plan
            and plan.exact
            and not (plan.done or plan.stopping)
            and list(plan.path) == cells
        ):
            plan.on_done = on_done or plan.on_done
            move: Move = body.move
            return move
        move = self.order(body, None, (), on_done)
        plan = plan_of(move)
        plan.target, plan.seeking, plan.exact, plan.path = body.own(cells[-1]), True, True, path
        plan.index = 1 if cells[:2] == [body.cell, body.next_cell] else -1
        if body.next_cell is None:  # at once, so that one who takes a turn before it knows that it will go
            self._keep_to_path(body, plan)
        return move

    def _keep_to_path(self, body: WalkerBody, plan: Plan) -> None:
        plan.index = max(plan.index, 0 if plan.path[0] == body.cell else -1)
        self.kernel.follow(body, Errand.EXACT, plan.path, plan.index + 1)

    def interrupt(self, body: WalkerBody) -> None:
        """Have a walker's move looked at afresh when it next stands."""
        self.current_plan(body)
        self.searches.withdraw(body)
        self.kernel.set_errand(body, Errand.ORDERED)

    def step(self, body: WalkerBody, steps: Sequence[CheckedStep]) -> bool:
        if body.stepping:
            raise StateError("A walker cannot step from inside its own step. Use walk() there.")
        before, body.stepping = _place(body), True
        try:
            self._report(self.kernel.finish_step(body))
            if steps and body.system is self:
                self.order(body, None, steps, None)
            if body.system is self and (steps or _place(body) == before):
                self._take_turn(body)
            self._carry_on(body, in_turn=True, may_leave=False)
            for other in self.kernel.take_late_movers():
                self._finish_turn(other)
        finally:
            body.stepping = False
        if not self.services.clock.ticking:
            self.services.sprites.move(self.events.guarded)
            self.events.raise_errors()
        return _place(body) != before

    def _finish_turn(self, body: WalkerBody) -> None:
        """End a walker's move if the step that it has taken in another's turn was its last."""
        if not body.stepping:
            body.stepping = True
            try:
                self._carry_on(body, in_turn=True, may_leave=False)
            finally:
                body.stepping = False

    def _take_turn(self, body: WalkerBody) -> None:
        for _ in range(2):  # the second time, by a way round whoever was in the way
            self._carry_on(body, in_turn=True)
            if body.system is self:
                self._report(self.kernel.take_turn(body))
            if body.system is not self or self.kernel.need_of(body, True) not in (Need.DETOUR, Need.OCCUPIED):
                break
        if body.system is self:
            self._report(self.kernel.finish_step(body))

    # Time

    def move(self) -> None:
        """Take the steps in order of time. Handlers run between steps, so that they can halt a walker."""
        kernel, now, self._moving = self.kernel, self.services.clock.now, True
        self.searches.begin_tick()
        try:
            self._serve()
            while (news := kernel.advance(now)) is not None:
                self._report(news[0])
                for body in news[1]:
                    self._attend(body)
                self._serve()
        finally:
            self._moving, self.clock.time = False, now
            self._endings.clear()
            kernel.end_tick()
            self.services.neighbors.expire()

    def _serve(self) -> None:
        if self.searches.fresh or self.searches.long:
            self.events.guarded(self.searches.serve)
            self._dispatch()

    def _dispatch(self) -> None:
        if self.events.calls:
            self.events.dispatch()
            self.refresh()

    def _attend(self, body: WalkerBody) -> None:
        if body.system is not self:
            return
        # Handlers that answer each ending with a move that takes no time must not spin for ever.
        key, plan = (body, self.clock.time), body.plan
        if self._endings.get(key, 0) >= 2:
            self.kernel.postpone(body)
            return
        body.stepping = True
        try:
            self._carry_on(body, in_turn=False)
        except Exception as error:
            self.events.fail(error)
            if body.system is self:
                self.kernel.postpone(body)
        finally:
            body.stepping = False
        if plan is not None and plan.done:
            self._endings[key] = self._endings.get(key, 0) + 1

    # Moves

    def _carry_on(self, body: WalkerBody, *, in_turn: bool, may_leave: bool = True) -> None:
        """Work through a move until it is ready to step, waits for a search, or ends."""
        plan = body.plan
        if body.system is self and (plan is None or plan.done) and self.kernel.need_of(body, in_turn):
            self.kernel.set_errand(
                body, Errand.IDLE
            )  # it has yielded, cannot get back, and stays where it is
        while body.system is self and plan is not None and not plan.done:
            if in_turn and may_leave and body.errand == Errand.SEARCHING:
                self.searches.hurry(body)
            elif not (need := self.kernel.need_of(body, in_turn)):
                break
            elif plan.stopping:
                self._end(body, "stopped")
            elif need == Need.REACHED:
                self._reach(body, plan, in_turn)
            elif need == Need.NEXT_PART and not (plan.seeking or plan.steps):
                self._complete(body, plan)
            elif (
                need == Need.NEXT_PART and not plan.seeking and (may_leave or isinstance(plan.steps[0], Face))
            ):
                self._take(body, plan.steps.popleft())
            elif not may_leave:
                break
            elif need == Need.OCCUPIED:
                self._end(body, "blocked", "occupied", self.kernel.cell_ahead(body))
            elif need == Need.REFUSED and body.errand != Errand.ROUTE:
                self._end(body, "blocked", "step_refused", self.kernel.cell_ahead(body))
            elif plan.exact:
                self._keep_to_path(body, plan)
            elif plan.teleports and plan.goal is not None:
                self._try_teleport(body, plan, plan.goal)
            else:
                self._seek(body, plan, need == Need.DETOUR, in_turn)
            self._dispatch()

    def _take(self, body: WalkerBody, step: CheckedStep) -> None:
        if isinstance(step, Face):
            body.facing = step.direction
        elif not isinstance(step, Teleport):
            ahead, body.facing = (body.cell[0] + step[0], body.cell[1] + step[1]), step
            ahead = _wrapped(self.grid, ahead)
            if self.grid.in_bounds(ahead):
                self.kernel.follow(body, Errand.SINGLE, Path([ahead], of_cells=True), 0)
            else:
                self._end(body, "blocked", "step_refused", ahead)
        elif body.grid.is_blocked(step.cell):
            self._end(body, "blocked", "step_refused", shifted(step.cell, body.corner))
        elif self.kernel.is_taken(body, cell := shifted(step.cell, body.corner)):
            self._end(body, "blocked", "occupied", cell)
        elif cell != body.cell:
            self._report(self.kernel.jump(body, cell))

    def _seek(self, body: WalkerBody, plan: Plan, detour: bool, in_turn: bool) -> None:
        """Ask for a route to the target."""
        pursued = _pursued(plan)
        if pursued is not None and pursued.system is None:
            self._end(body, "blocked", "target_removed")
            return
        goal, avoided = self._goal_of(plan), []
        if detour:
            self.kernel.note_wait(body)
            walls = self.kernel.walls_of_walkers(body, plan.avoided, in_turn)
            avoided = plan.avoided = [cell for cell in walls if cell != goal]
            if not avoided:
                return
        self.current_plan(body)
        self._ask(body, goal, avoided)

    def _goal_of(self, plan: Plan) -> Cell:
        pursued = _pursued(plan)
        return plan.target if pursued is None else pursued.next_cell or pursued.cell

    def _aim_of(self, plan: Plan) -> tuple[Cell | None, WalkerBody | None]:
        """For the kernel: the cell to touch if it is kept, and the walker whose moves to watch."""
        return plan.goal, _pursued(plan)

    def send_on(self, body: WalkerBody, plan: Plan, errand: Errand) -> None:
        self.kernel.follow(body, errand, plan.path, plan.index + 1, *self._aim_of(plan))

    def _ask(self, body: WalkerBody, goal: Cell, avoided: list[Cell]) -> None:
        self.kernel.set_errand(body, Errand.SEARCHING)
        self.searches.ask(body, goal, avoided)

    def _take_route(self, body: WalkerBody, request: Request, path: Path[Cell]) -> None:
        plan = body.plan
        if plan is None or plan.done:
            return
        if path:
            plan.path, plan.index, plan.goal = path, 0, request.goal
            self.send_on(body, plan, Errand.ORDERED if plan.teleports else Errand.ROUTE)
        elif body.next_cell is not None:  # a move fails only once the walker stands
            self.interrupt(body)
        elif path.status == "start_blocked" and (way := self._way_out(body, request.goal)):
            self.kernel.follow(body, Errand.ESCAPE, way, 0)
        elif request.avoided:
            self.kernel.set_errand(body, Errand.ROUTE)
        else:
            plan.path = path
            self._end(body, "blocked", path.status, request.goal)

    def _way_out(self, body: WalkerBody, goal: Cell) -> Path[Cell] | None:
        """From inside a wall to the nearest free cell: of several, one from which it can go on."""
        grid, (x, y), here = self.grid, body.cell, self.grid.cell_center(body.cell)
        nearest = grid._cell_storage.free_cell_near(body.cell, THICKEST_WALL)
        if nearest is None:
            return None
        reach = max(abs(nearest[0] - x), abs(nearest[1] - y))
        near = product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))

        def drawbacks(cell: Cell) -> tuple[float, ...]:
            gap = round(dist(here, grid.cell_center(cell)) / dist(here, grid.cell_center(nearest)), 6)
            taken = self.kernel.is_taken(body, cell)
            return taken, gap, gap > 1 or not grid.connected(cell, goal), dist(cell, goal)

        return self.kernel.way_out(
            body, min((cell for cell in near if not grid.is_blocked(cell)), key=drawbacks, default=nearest)
        )

    def _reach(self, body: WalkerBody, plan: Plan, in_turn: bool) -> None:
        self.interrupt(body)
        if not plan.exact and (goal := self._goal_of(plan)) != body.cell:
            if (
                _pursued(plan) is None
                and self.grid.can_step(body.cell, goal)
                and not self.kernel.is_kept(body, goal, in_turn)
            ):
                return  # it has opened since the route was planned
            body.facing, plan.touched = _direction(self.grid, body.cell, goal), True
            self._tell(body, "touch", goal)
        plan.seeking = False
        if not plan.steps:  # before handlers run, so that they find the move as it will stay
            self._complete(body, plan)

    def _complete(self, body: WalkerBody, plan: Plan) -> None:
        self._end(body, "touched" if plan.touched else "arrived")

    def _try_teleport(self, body: WalkerBody, plan: Plan, goal: Cell) -> None:
        path, plan.teleports = plan.path, False
        last = len(path) - 1
        if path[last] == goal and (_pursued(plan) or self.kernel.is_taken(body, goal)):
            last -= 1
        own = self.own_path(body)
        allowed = (
            last > 0
            and len(own) == len(path)
            and (plan.policy(body.owner, own) if plan.policy else self.triggers.isdisjoint(own[1:-1]))
        )
        if plan.done or plan.stopping or body.system is not self or plan.path is not path:  # by the policy
            return
        end, reports = path[last], []
        if allowed and not (self.kernel.is_taken(body, end) or self.grid.is_blocked(end)):
            plan.index, body.facing = last, _direction(self.grid, path[last - 1], end)
            reports = self.kernel.jump(body, end)
        self.send_on(body, plan, Errand.ROUTE)
        self._report(reports)

    def _end(
        self, body: WalkerBody, result: str, reason: str | None = None, cell: Cell | None = None
    ) -> None:
        self.current_plan(body)
        self.searches.withdraw(body)
        self.kernel.set_errand(body, Errand.IDLE)
        if result == "blocked":
            body.state = AgentState.BLOCKED
            self._tell(body, "blocked", cell, reason=reason)
        else:
            body.state = AgentState.IDLE if result == "stopped" else AgentState.ARRIVED
            if result == "arrived":
                self._tell(body, "arrive", body.cell)
        self._settle(body, result, reason)

    def _settle(self, body: WalkerBody, result: str, reason: str | None) -> None:
        plan = body.plan
        assert plan is not None
        if plan.on_done is not None:
            self.events.queue(plan.on_done, body.move)
        plan.on_done = None
        plan.outcome.settle(body.move, self.events, result, reason)

    def _report(self, reports: list[Report]) -> None:
        self.services.neighbors.expire()  # the kernel has just moved walkers
        for report in reports:
            self._pass_on(*report)
        self._dispatch()

    def _pass_on(self, body: WalkerBody, name: Any, cell: Cell, link: tuple[Cell, Cell] | None) -> None:
        link = link and (body.own(link[0]), body.own(link[1]))
        kind = link and body.grid._link_table.crossing(*link).kind
        self._announce(body, name, body.own(cell), link=link, kind=kind)

    def _tell(self, body: WalkerBody, name: WalkerEventName, cell: Cell | None, **details: Any) -> None:
        if body.listeners is not None:
            self._announce(body, name, body.own(cell), **details)

    def _announce(self, body: WalkerBody, name: WalkerEventName, own: Cell | None, **details: Any) -> None:
        if body.listeners is not None and body.listeners.hear(name):
            target, path = body.plan and body.plan.target, self.own_path(body)
            self.events.announce(Event(name, body.owner, target, path, cell=own, **details), body.listeners)


def _read_manner(body: WalkerBody, yields: bool, priority: float) -> tuple[bool, float]:
    manner = bool(yields), read_number(priority, "priority")
    if any(manner) and not body.reserves:
        raise InvalidValueError("yields and priority are for walkers who were added with reserve=True.")
    return manner


def _place(body: WalkerBody) -> tuple[Any, Cell]:
    return body.map, body.own(body.cell)


def _pursued(plan: Plan) -> WalkerBody | None:
    return body_of(plan.target) if isinstance(plan.target, Member) else None


def _wrapped(grid: Any, cell: Cell) -> Cell:
    wrap = grid.wrap or ""
    return cell[0] % grid.width if "x" in wrap else cell[0], cell[1] % grid.height if "y" in wrap else cell[1]


def _direction(grid: Any, start: Cell, end: Cell) -> Cell:
    """Over a seam, where that is the short way."""
    x, y = _wrapped(grid, (end[0] - start[0] + 1, end[1] - start[1] + 1))
    return (x > 1) - (x < 1), (y > 1) - (y < 1)
