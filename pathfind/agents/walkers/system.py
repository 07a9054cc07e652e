"""WalkerSystem: a world's walkers, their reservations and the clock of their steps."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import inf
from typing import Any

from ...core import Path
from ...core._read import read_amount
from ...core.errors import InvalidValueError, StateError
from ...core.timers import Timers
from ...core.types import Cell, Pair
from ..body.state import AgentState
from ..events import Event, WalkerEventName
from ..member import Member, body_of
from ..orders.planner import SEARCH_FEE
from ..services import MAX_MEMBERS, Services
from .body import WalkerBody
from .moves import Move, Plan, plan_of
from .steps import CheckedStep, Face, Teleport, read_cell_of

PATIENCE = 8  # steps' worth of waiting for a reserved cell, when there is no way round
NEXT_TICK = -1.0  # as a delay
NEARBY = tuple(product(range(-2, 3), repeat=2))
STEPS_PER_TICK = 1_000_000  # walkers who would take more catch up in the next tick
ROUNDING = 1e-9  # seconds by which a sum of frame times may fall short of a step's end
OnDone = Callable[[Move], object] | None


class WalkerSystem:
    def __init__(self, services: Services, grid: Any, node_budget: int) -> None:
        self.services, self.events, self.grid, self.node_budget = services, services.events, grid, node_budget
        self.bodies: dict[WalkerBody, None] = {}
        self.triggers: set[Cell] = set()
        self.step_ends: Timers[WalkerBody] = Timers()
        self._reserved: dict[Cell, WalkerBody] = {}
        self._instant: float | None = None  # the time within a tick that walkers have reached
        self._nodes = 0  # spent in this tick
        self._endings: dict[tuple[WalkerBody, float], int] = {}  # moves that ended at each instant of it
        self._deferred: list[WalkerBody] = []  # those who must wait for the next tick

    @property
    def time(self) -> float:
        return self.services.clock.now if self._instant is None else self._instant

    def add(self, body: WalkerBody, cell: Pair, speed: float, reserve: bool) -> None:
        if len(self.bodies) >= MAX_MEMBERS:
            raise InvalidValueError(f"A world holds at most {MAX_MEMBERS:,} walkers. Remove some first.")
        body.grid, body.reserves = self.grid, bool(reserve)
        body.cell, body.speed = read_cell_of(self.grid, cell), read_amount(speed, "speed")
        self.enlist(body)

    def enlist(self, body: WalkerBody) -> None:
        for cell in (body.cell, body.next_cell) if body.reserves else ():
            if cell is not None and self._reserved.setdefault(cell, body) is not body:
                raise InvalidValueError(f"Another walker has reserved {cell}. Choose a free cell.")
        self.bodies[body], body.system = None, self

    def remove(self, body: WalkerBody) -> None:
        if body.plan is not None and not body.plan.done:
            self._end(body, "stopped")
        self.step_ends.cancel(body)
        for cell in (body.cell, body.next_cell):
            if cell is not None and self._reserved.get(cell) is body:
                del self._reserved[cell]
        del self.bodies[body]
        body.next_cell = body.system = None

    # Orders

    def set_speed(self, body: WalkerBody, speed: float) -> None:
        if body.next_cell is not None:
            body.share, body.since = body.progress(body.next_cell), self.time
        body.speed = speed
        self.schedule(body)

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
            if body.plan is not None and not body.plan.done:
                self._settle(body, "replaced", None)
            body.move = Move.__new__(Move)
            body.plan, body.state = plan_of(body.move), AgentState.MOVING
            plan = body.plan
            plan.walker, plan.target, plan.seeking, plan.teleports = (
                body.owner,
                target,
                target is not None,
                teleports,
            )
            plan.steps.extend(steps)
            self.schedule(body)
        assert body.move is not None
        body.plan.on_done = on_done or body.plan.on_done
        return body.move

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
            return body.move
        move = self.order(body, None, (), on_done)
        plan = plan_of(move)
        plan.target, plan.seeking, plan.exact, plan.path = cells[-1], True, True, path
        plan.index = 1 if cells[:2] == [body.cell, body.next_cell] else -1
        return move

    def step(self, body: WalkerBody, steps: Sequence[CheckedStep]) -> bool:
        if body.stepping:
            raise StateError("A walker cannot step from inside its own step. Use walk() there.")
        before, body.stepping = body.cell, True
        try:
            if body.next_cell is not None:
                self._land(body)
            if steps and body.system is self:
                self.order(body, None, steps, None)
            if steps or body.cell == before:
                self._carry_on(body, hurry=True)
            if body.next_cell is not None:
                self._land(body)
            self._carry_on(body, hurry=True, may_leave=False)
        finally:
            body.stepping = False
            self.schedule(body)
        if not self.services.clock.ticking:
            self.services.sprites.move(self.events.guarded)
            self.events.raise_errors()
        return body.cell != before

    # Time

    def move(self) -> None:
        """Take the steps in order of time. Handlers run between steps, so that they can halt a walker."""
        self._nodes = 0
        try:
            for _ in range(STEPS_PER_TICK):
                due = self.step_ends.pop(self.services.clock.now + ROUNDING)
                if due is None:
                    break
                self._instant, body = due
                self.events.guarded(self._wake, body)
        finally:
            self._instant = None
            self._endings.clear()
            while self._deferred:
                self.schedule(self._deferred.pop(0))

    def schedule(self, body: WalkerBody, delay: float = 0.0) -> None:
        if body.system is None:
            return
        if body.speed == 0 or (body.next_cell is None and (body.plan is None or body.plan.done)):
            self.step_ends.cancel(body)
        elif body.next_cell is not None:
            self.step_ends.set(
                body, body.since + (1 - body.share) * body.step_length(body.next_cell) / body.speed
            )
        else:
            self.step_ends.set(body, self.time + delay)

    def _wake(self, body: WalkerBody) -> None:
        """A step has ended, or the first is due."""
        body.stepping, delay = True, 0.0
        try:
            if body.next_cell is not None:
                self._land(body)
            plan = body.plan
            if body.system is not None and plan is not None and not plan.done:
                # Handlers that answer each ending with a move that takes no time must not spin for ever.
                key = body, self.time
                delay = NEXT_TICK if self._endings.get(key, 0) >= 2 else self._carry_on(body, hurry=False)
                if plan.done:
                    self._endings[key] = self._endings.get(key, 0) + 1
        finally:
            body.stepping = False
            if delay == NEXT_TICK and body.system is not None:
                self._deferred.append(body)
            else:
                self.schedule(body, delay)

    # Steps

    def _carry_on(self, body: WalkerBody, *, hurry: bool, may_leave: bool = True) -> float:
        """Work through a move until it leaves the cell or ends. Returns the seconds to wait if held up."""
        cell, plan = body.cell, body.plan
        while body.system and plan and not plan.done and body.next_cell is None and body.cell == cell:
            if plan.stopping:
                self._end(body, "stopped")
            elif plan.seeking and (may_leave or self._has_reached(body, plan)):
                if delay := self._seek(body, plan, hurry):
                    return delay
            elif not plan.seeking and not plan.steps:
                self._end(body, "touched" if plan.touched else "arrived")
            elif not plan.seeking and (may_leave or isinstance(plan.steps[0], Face)):
                self._take(body, plan.steps.popleft())
            else:
                break
            self.events.dispatch()
        return 0.0

    def _take(self, body: WalkerBody, step: CheckedStep) -> None:
        if isinstance(step, Face):
            body.facing = step.direction
            return
        if isinstance(step, Teleport):
            ahead, allowed = step.cell, not self.grid.is_blocked(step.cell)
        else:
            ahead, body.facing = (body.cell[0] + step[0], body.cell[1] + step[1]), step
            allowed = self.grid.in_bounds(ahead) and self.grid.can_step(body.cell, ahead)
        if not allowed or self._holder(body, ahead):
            self._end(body, "blocked", "occupied" if allowed else "step_refused", ahead)
        else:
            self._leave(body, ahead, at_once=isinstance(step, Teleport))

    def _has_reached(self, body: WalkerBody, plan: Plan) -> bool:
        """Whether the plan is used up, or leads only into a goal that someone holds."""
        goal, left = _goal_of(plan), len(plan.path) - 1 - plan.index
        if plan.exact:
            return left == 0
        if goal != plan.goal or not plan.path:
            return False
        taken = _pursued(plan) is not None or self._holder(body, goal) is not None
        return left == 0 or (left == 1 and taken and plan.path[-1] == goal and not _link_is_next(plan))

    def _seek(self, body: WalkerBody, plan: Plan, hurry: bool) -> float | None:
        """Take the next step towards the target, or end the search for it."""
        if plan.exact:
            return self._keep_to_path(body, plan)
        goal, pursued = _goal_of(plan), _pursued(plan)
        if pursued is not None and pursued.system is None:
            self._end(body, "blocked", "target_removed")
        elif goal != plan.goal or not plan.path:
            if not hurry and self._nodes >= self.node_budget:
                return NEXT_TICK
            plan.path, plan.index, plan.goal = self._search(body, goal), 0, goal
            if not plan.path:
                self._end(body, "blocked", plan.path.status, goal)
        elif self._has_reached(body, plan):
            holder = self._holder(body, goal)
            if holder and holder.next_cell and holder is not pursued and plan.waited < PATIENCE:
                return _wait(body, plan)  # someone is only passing through
            self._reach(body, plan, goal)
        elif plan.teleports:
            self._try_teleport(body, plan, goal)
        elif not self.grid.can_step(body.cell, ahead := plan.path[plan.index + 1]):
            plan.goal = None
        elif self._holder(body, ahead):
            return self._go_round(body, plan, goal, ahead)
        else:
            self._advance(body, plan, ahead, by_link=_link_is_next(plan))
        return None

    def _keep_to_path(self, body: WalkerBody, plan: Plan) -> float | None:
        if self._has_reached(body, plan):
            plan.seeking = False
        elif (ahead := plan.path[plan.index + 1]) == body.cell:
            plan.index += 1
        elif not self.grid.can_step(body.cell, ahead):
            self._end(body, "blocked", "step_refused", ahead)
        elif (holder := self._holder(body, ahead)) is None:
            distant = max(abs(ahead[0] - body.cell[0]), abs(ahead[1] - body.cell[1])) > 1
            self._advance(body, plan, ahead, by_link=distant or _link_is_next(plan))
        elif holder.next_cell and plan.waited < PATIENCE:
            return _wait(body, plan)
        else:
            self._end(body, "blocked", "occupied", ahead)
        return None

    def _advance(self, body: WalkerBody, plan: Plan, ahead: Cell, *, by_link: bool) -> None:
        plan.index, plan.waited = plan.index + 1, 0
        if by_link:
            self._tell(body, "link", ahead, link=(body.cell, ahead))
        self._leave(body, ahead, at_once=by_link)

    def _search(self, body: WalkerBody, goal: Cell, avoided: Iterable[Cell] = ()) -> Path[Cell]:
        """The way to the goal or, if it cannot be entered, to a cell beside it."""
        extra = dict.fromkeys(avoided, inf) or None
        for adjacent in (False, True):
            path: Path[Cell] = self.grid.cell_path(body.cell, goal, adjacent=adjacent, extra=extra)
            self._nodes += SEARCH_FEE + path.expanded
            if path:
                break
        return path

    def _reach(self, body: WalkerBody, plan: Plan, goal: Cell) -> None:
        if goal != body.cell:
            enterable = self.grid.can_step(body.cell, goal) and _pursued(plan) is None
            if enterable and not self._holder(body, goal):  # it has opened since the plan was made
                plan.goal = None
                return
            body.facing = _direction(body.cell, goal)
            plan.touched = True
            self._tell(body, "touch", goal)
        plan.seeking = False

    def _try_teleport(self, body: WalkerBody, plan: Plan, goal: Cell) -> None:
        path, plan.teleports = plan.path, False
        last = len(path) - 1
        if path[last] == goal and (_pursued(plan) or self._holder(body, goal)):
            last -= 1
        allowed = last > 0 and (
            plan.policy(body.owner, path) if plan.policy else self.triggers.isdisjoint(path[1:-1])
        )
        end = path[last]
        if allowed and not (plan.done or self._holder(body, end) or self.grid.is_blocked(end)):
            plan.index, body.facing = last, _direction(path[last - 1], end)
            self._leave(body, end, at_once=True)

    def _go_round(self, body: WalkerBody, plan: Plan, goal: Cell, ahead: Cell) -> float | None:
        """Another walker holds the next cell: let it pass, find a way round, or give up in the end."""
        if not (self._reserved[ahead].next_cell and plan.waited < 2):
            x, y = body.cell
            met = [*plan.avoided, *((x + dx, y + dy) for dx, dy in NEARBY), ahead]
            plan.avoided = [cell for cell in dict.fromkeys(met) if cell != goal and self._holder(body, cell)]
            path = self._search(body, goal, plan.avoided)
            if path and (len(path) == 1 or path[1] != ahead):
                plan.path, plan.index = path, 0
                return None
        if plan.waited < PATIENCE:
            return _wait(body, plan)
        self._end(body, "blocked", "occupied", ahead)
        return None

    def _holder(self, body: WalkerBody, cell: Cell) -> WalkerBody | None:
        """The other walker whose reservation keeps this one out of a cell."""
        holder = self._reserved.get(cell) if body.reserves else None
        return None if holder is body else holder

    def _leave(self, body: WalkerBody, ahead: Cell, *, at_once: bool) -> None:
        if ahead == body.cell:
            return
        if body.reserves:
            self._reserved[ahead] = body
        body.next_cell, body.share, body.since = ahead, 0.0, self.time
        self._tell(body, "leave", body.cell)
        if at_once:
            self._land(body)
        else:
            body.facing = _direction(body.cell, ahead)

    def _land(self, body: WalkerBody) -> None:
        assert body.next_cell is not None
        if body.reserves:
            del self._reserved[body.cell]
        body.cell, body.next_cell = body.next_cell, None
        self._tell(body, "enter", body.cell)
        self.events.dispatch()

    def _end(
        self, body: WalkerBody, result: str, reason: str | None = None, cell: Cell | None = None
    ) -> None:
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

    def _tell(self, body: WalkerBody, name: WalkerEventName, cell: Cell | None, **details: Any) -> None:
        if body.listeners is not None and body.listeners.hear(name):
            target, path = (body.plan.target, body.plan.path) if body.plan else (None, Path())
            self.events.announce(Event(name, body.owner, target, path, cell=cell, **details), body.listeners)


def _pursued(plan: Plan) -> WalkerBody | None:
    return body_of(plan.target) if isinstance(plan.target, Member) else None


def _goal_of(plan: Plan) -> Cell:
    pursued = _pursued(plan)
    return plan.target if pursued is None else pursued.next_cell or pursued.cell


def _link_is_next(plan: Plan) -> bool:
    return plan.index + 1 in plan.path.jumps


def _wait(body: WalkerBody, plan: Plan) -> float:
    plan.waited += 1
    return 1 / body.speed if body.speed else inf


def _direction(start: Cell, end: Cell) -> Cell:
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])
