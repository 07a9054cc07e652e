"""Walker: a character that moves from cell to cell.

Its position between cells is worked out from the clock when it is asked for, and an alarm marks the end of
each step, so a walker costs nothing in the frames between.
"""

from collections.abc import Callable, Iterable
from itertools import product
from math import inf, sqrt
from typing import Any

from ..core import Path
from ..core._read import read_amount
from ..core.errors import InvalidValueError, StateError
from ..core.saving import reduce_to
from ..core.types import Cell, Pair, Point
from ..grid import Grid, HexGrid
from ._actor import Actor, read_function
from ._planner import SEARCH_FEE
from .events import AgentState, Event
from .moves import Direction, Face, Move, Step, Teleport, read_cell, read_direction

PATIENCE = 8  # steps' worth of waiting for a reserved cell, when there is no way round
NEXT_TICK = -1.0  # as a delay
NEARBY = tuple(product(range(-2, 3), repeat=2))


class Walker(Actor):
    """A character that moves cell by cell. `world.add_walker` makes one.

    A new order takes over when the present step ends. Events are "leave" and "enter" for each step, "link"
    for a jump through a link, and "touch", "blocked" and "arrive".
    """

    _EVENTS = ("leave", "enter", "link", "touch", "blocked", "arrive")

    def _set_up(self, grid: Any, hexagonal: bool, cell: Pair, speed: float, reserve: bool) -> None:
        self._grid, self._hexagonal, self._reserves = grid, hexagonal, bool(reserve)
        self._cell = self._read_cell(cell)
        self._speed = read_amount(speed, "speed")
        self._facing = 0, 1
        self._state = AgentState.IDLE
        self._move: Move | None = None
        self._next: Cell | None = None  # where the present step leads
        self._share, self._since = 0.0, 0.0  # how much of the step was done at what time
        self._busy = False

    @property
    def grid(self) -> Grid | HexGrid:
        """The grid that it walks on."""
        grid: Grid | HexGrid = self._grid
        return grid

    @property
    def cell(self) -> Cell:
        """The cell that it last entered."""
        return self._cell

    @property
    def next_cell(self) -> Cell | None:
        """The cell that it is stepping into, or `None` between steps."""
        return self._next

    @property
    def position(self) -> Point:
        """Its centre in world units, which glides from cell to cell."""
        x, y = self._grid.cell_center(self._cell)
        if (ahead := self._next) is None:
            return x, y
        (to_x, to_y), share = self._grid.cell_center(ahead), self._progress(ahead)
        return x + (to_x - x) * share, y + (to_y - y) * share

    @property
    def facing(self) -> Cell:
        """The direction that it faces, as `(dx, dy)`. Settable, also by compass name."""
        return self._facing

    @facing.setter
    def facing(self, direction: Direction) -> None:
        self._facing = read_direction(direction)

    @property
    def speed(self) -> float:
        """Cells per second. At 0 it moves only by `step`, as in a turn-based game."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        speed, world = read_amount(speed, "speed"), self._home()
        with world._lock:
            if self._next is not None:
                self._share, self._since = self._progress(self._next), world.time
            self._speed = speed
            self._set_alarm()

    @property
    def state(self) -> AgentState:
        """One of "idle", "moving", "arrived" and "blocked"."""
        return self._state

    @property
    def move(self) -> Move | None:
        """The move that it is making, or made last."""
        return self._move

    @property
    def target(self) -> "Cell | Walker | None":
        """The cell or walker that `move` leads to."""
        return None if self._move is None else self._move._target

    @property
    def path(self) -> Path:
        """The cells that it last planned. It plans when the move's first step is due."""
        return Path() if self._move is None else self._move._path

    def walk_to(self, target: "Pair | Walker", *, on_done: Callable[[Move], object] | None = None) -> Move:
        """Walk to a cell by the cheapest way, and plan again if that way closes.

        If the cell cannot be entered, or the target is another walker, it walks up beside it, faces it and
        fires "touch". Asking again for the same target returns the move under way.
        """
        return self._order(self._read_target(target), (), on_done)

    def teleport_to(
        self,
        target: "Pair | Walker",
        *,
        policy: Callable[["Walker", Path], object] | None = None,
        on_done: Callable[[Move], object] | None = None,
    ) -> Move:
        """Like `walk_to`, but jump to the route's end if `policy(walker, path)` allows, and walk otherwise.

        The default policy allows it unless the route crosses a cell in `world.triggers`.
        """
        read_function(policy, "policy")
        with self._home()._lock:
            move = self._order(self._read_target(target), (), on_done, teleports=True)
            move._policy = policy
        return move

    def follow(self, cells: Iterable[Pair], *, on_done: Callable[[Move], object] | None = None) -> Move:
        """Walk exactly these cells, such as a `cell_path`. Its own cell may be left off the front.

        It never plans another way: the move is blocked at a step that is refused, or a cell that stays taken.
        Asking again for the same cells returns the move under way.
        """
        given = cells if isinstance(cells, Path) else Path(cells)
        if not given:
            raise InvalidValueError("follow needs at least one cell. Check that the path was found.")
        route = [self._read_cell(cell) for cell in given]
        with self._home()._lock:
            move = self._move
            if move and move._exact and not (move.done or move._stopping) and list(move._path) == route:
                move._callback = read_function(on_done, "on_done") or move._callback
                return move
            move = self._order(None, (), on_done)
            move._target, move._seeking, move._exact = route[-1], True, True
            move._path = Path(route, given.status, given.cost, jumps=given.jumps, of_cells=True)
            move._index = 1 if route[:2] == [self._cell, self._next] else -1
            return move

    def walk(self, *steps: Step, on_done: Callable[[Move], object] | None = None) -> Move:
        """Take some steps: directions such as "N" or `(1, 0)`, `Teleport(cell)` and `Face(direction)`."""
        return self._order(None, self._read_steps(steps), on_done)

    def step(self, direction: Direction | None = None) -> bool:
        """Take one whole step now, with no time passing, and say whether it moved.

        The step is in `direction`, which replaces any move, or else the next one of the present move.
        """
        world = self._home()
        with world._lock:
            if self._busy:
                raise StateError("A walker cannot step from inside its own step. Use walk() there.")
            steps = () if direction is None else self._read_steps([direction])
            before, self._busy = self._cell, True
            try:
                if self._next is not None:
                    self._land()
                if steps and self._world is world:
                    self._order(None, steps, None)
                if steps or self._cell == before:
                    self._carry_on(self._move, hurry=True)
                if self._next is not None:
                    self._land()
                self._carry_on(self._move, hurry=True, may_leave=False)
            finally:
                self._busy = False
                self._set_alarm()
            if not world._ticking:
                world._move_sprites()
                world._raise_errors()
            return self._cell != before

    def stop(self) -> None:
        """End the present move once the present step is complete."""
        if self._move is not None:
            self._move.stop()

    # Orders

    def _read_cell(self, cell: Pair) -> Cell:
        self._grid.cell_center(cell)  # raises for a cell outside the grid
        return read_cell(cell)

    def _read_target(self, target: "Pair | Walker") -> "Cell | Walker":
        if not isinstance(target, Walker):
            return self._read_cell(target)
        if target is self or target._world is not self._world:
            raise InvalidValueError("A walker's target must be a cell, or another walker in the same world.")
        return target

    def _read_steps(self, steps: Iterable[Step]) -> list[Cell | Face | Teleport]:
        checked = [step if isinstance(step, Face | Teleport) else read_direction(step) for step in steps]
        for step in checked:
            if isinstance(step, Teleport):
                self._read_cell(step.cell)
        return checked

    def _order(
        self,
        target: "Cell | Walker | None",
        steps: Iterable[Cell | Face | Teleport],
        on_done: Callable[[Move], object] | None,
        *,
        teleports: bool = False,
    ) -> Move:
        read_function(on_done, "on_done")
        with self._home()._lock:
            move = self._move
            if move is None or teleports or not move._only_walks_to(target):
                if move is not None and not move.done:
                    move._end("replaced")
                move = self._move = Move(self, target)
                move._teleports, self._state = teleports, AgentState.MOVING
                move._steps.extend(steps)
                self._set_alarm()
            move._callback = on_done or move._callback
            return move

    def _depart(self) -> None:
        world = self._home()
        if self._move is not None and not self._move.done:
            self._end(self._move, "stopped")
        world._steps.cancel(self)
        for cell in (self._cell, self._next):
            if cell is not None and world._reserved.get(cell) is self:
                del world._reserved[cell]
        self._next = None

    # Time

    def _length(self, ahead: Cell) -> float:
        diagonal = ahead[0] != self._cell[0] and ahead[1] != self._cell[1]
        return sqrt(2) if diagonal and not self._hexagonal else 1.0

    def _progress(self, ahead: Cell) -> float:
        elapsed = max(self._home().time - self._since, 0)
        return min(self._share + elapsed * self._speed / self._length(ahead), 1.0)

    def _set_alarm(self, delay: float = 0.0) -> None:
        if (world := self._world) is None:
            return
        if self._speed == 0 or (self._next is None and (self._move is None or self._move.done)):
            world._steps.cancel(self)
        elif self._next is not None:
            world._steps.set(self, self._since + (1 - self._share) * self._length(self._next) / self._speed)
        else:
            world._steps.set(self, world.time + delay)

    def _wake(self) -> None:
        """Called by the world when a step has ended, or the first is due."""
        self._busy, delay = True, 0.0
        try:
            if self._next is not None:
                self._land()
            move, world = self._move, self._world
            if world is not None and move is not None and not move.done:
                # Handlers that answer each ending with a move that takes no time must not spin for ever.
                key = self, world.time
                delay = NEXT_TICK if world._endings.get(key, 0) >= 2 else self._carry_on(move, hurry=False)
                if move.done:
                    world._endings[key] = world._endings.get(key, 0) + 1
        finally:
            self._busy = False
            if delay == NEXT_TICK and self._world is not None:
                self._world._deferred.append(self)
            else:
                self._set_alarm(delay)

    # Steps

    def _carry_on(self, move: Move | None, *, hurry: bool, may_leave: bool = True) -> float:
        """Work through a move until it leaves the cell or ends. Returns the seconds to wait if held up."""
        cell = self._cell
        while (world := self._world) and move and not move.done and self._next is None and self._cell == cell:
            if move._stopping:
                self._end(move, "stopped")
            elif move._seeking and (may_leave or self._has_reached(move)):
                if delay := self._seek(move, hurry):
                    return delay
            elif not move._seeking and not move._steps:
                self._end(move, "touched" if move._touched else "arrived")
            elif not move._seeking and (may_leave or isinstance(move._steps[0], Face)):
                self._take(move, move._steps.popleft())
            else:
                break
            world._dispatch()
        return 0.0

    def _take(self, move: Move, step: Cell | Face | Teleport) -> None:
        if isinstance(step, Face):
            self._facing = step.direction
            return
        if isinstance(step, Teleport):
            ahead, allowed = step.cell, not self._grid.is_blocked(step.cell)
        else:
            ahead, self._facing = (self._cell[0] + step[0], self._cell[1] + step[1]), step
            allowed = self._grid.in_bounds(ahead) and self._grid.can_step(self._cell, ahead)
        if not allowed or self._holder(ahead):
            self._end(move, "blocked", "occupied" if allowed else "step_refused", ahead)
        else:
            self._leave(ahead, at_once=isinstance(step, Teleport))

    def _goal_of(self, move: Move) -> Cell:
        target = move._target
        assert target is not None
        return (target._next or target._cell) if isinstance(target, Walker) else target

    def _has_reached(self, move: Move) -> bool:
        """Whether the plan is used up, or leads only into a goal that someone holds."""
        goal, left = self._goal_of(move), len(move._path) - 1 - move._index
        if move._exact:
            return left == 0
        if goal != move._goal or not move._path:
            return False
        taken = isinstance(move._target, Walker) or self._holder(goal) is not None
        return left == 0 or (left == 1 and taken and move._path[-1] == goal and not self._jumps_next(move))

    def _jumps_next(self, move: Move) -> bool:
        return move._index + 1 in move._path.jumps

    def _seek(self, move: Move, hurry: bool) -> float | None:
        """Take the next step towards the target, or end the search for it."""
        if move._exact:
            return self._keep_to_path(move)
        world, goal = self._home(), self._goal_of(move)
        if isinstance(move._target, Walker) and move._target._world is None:
            self._end(move, "blocked", "target_removed")
        elif goal != move._goal or not move._path:
            if not hurry and world._walker_nodes >= world._planner.budget:
                return NEXT_TICK
            self._plan(move, goal)
        elif self._has_reached(move):
            holder = self._holder(goal)
            if holder and holder._next and holder is not move._target and move._waited < PATIENCE:
                return self._wait(move)  # someone is only passing through
            self._reach(move, goal)
        elif move._teleports:
            self._try_teleport(move, goal)
        elif not self._grid.can_step(self._cell, ahead := move._path[move._index + 1]):
            move._goal = None
        elif self._holder(ahead):
            return self._go_round(move, goal, ahead)
        else:
            self._advance(move, ahead, jumps=self._jumps_next(move))
        return None

    def _keep_to_path(self, move: Move) -> float | None:
        if self._has_reached(move):
            move._seeking = False
        elif (ahead := move._path[move._index + 1]) == self._cell:
            move._index += 1
        elif not self._grid.can_step(self._cell, ahead):
            self._end(move, "blocked", "step_refused", ahead)
        elif (holder := self._holder(ahead)) is None:
            far = max(abs(ahead[0] - self._cell[0]), abs(ahead[1] - self._cell[1])) > 1
            self._advance(move, ahead, jumps=far or self._jumps_next(move))
        elif holder._next and move._waited < PATIENCE:
            return self._wait(move)
        else:
            self._end(move, "blocked", "occupied", ahead)
        return None

    def _advance(self, move: Move, ahead: Cell, *, jumps: bool) -> None:
        move._index, move._waited = move._index + 1, 0
        if jumps:
            self._tell("link", ahead, link=(self._cell, ahead))
        self._leave(ahead, at_once=jumps)

    def _search(self, goal: Cell, shunned: Iterable[Cell] = ()) -> Path:
        """The way to the goal or, if it cannot be entered, to a cell beside it."""
        extra = dict.fromkeys(shunned, inf) or None
        for adjacent in (False, True):
            path: Path = self._grid.cell_path(self._cell, goal, adjacent=adjacent, extra=extra)
            self._home()._walker_nodes += SEARCH_FEE + path.expanded
            if path:
                break
        return path

    def _plan(self, move: Move, goal: Cell) -> None:
        move._path, move._index, move._goal = self._search(goal), 0, goal
        if not move._path:
            self._end(move, "blocked", move._path.status, goal)

    def _reach(self, move: Move, goal: Cell) -> None:
        if goal != self._cell:
            enterable = self._grid.can_step(self._cell, goal) and not isinstance(move._target, Walker)
            if enterable and not self._holder(goal):  # it has opened since the plan was made
                move._goal = None
                return
            self._face(goal)
            move._touched = True
            self._tell("touch", goal)
        move._seeking = False

    def _skips_no_trigger(self, path: Path) -> bool:
        return self._home().triggers.isdisjoint(path[1:-1])

    def _try_teleport(self, move: Move, goal: Cell) -> None:
        policy, move._teleports = move._policy or Walker._skips_no_trigger, False
        last = len(move._path) - 1
        if move._path[last] == goal and (isinstance(move._target, Walker) or self._holder(goal)):
            last -= 1
        allowed = last > 0 and policy(self, move._path)
        end = move._path[last]
        if allowed and not (move.done or self._holder(end) or self._grid.is_blocked(end)):
            move._index, (x, y) = last, move._path[last - 1]
            self._facing = _sign(end[0] - x), _sign(end[1] - y)
            self._leave(end, at_once=True)

    def _go_round(self, move: Move, goal: Cell, ahead: Cell) -> float | None:
        """Another walker holds the next cell: let it pass, find a way round, or give up in the end."""
        holder = self._holder(ahead)
        assert holder is not None
        if not (holder._next and move._waited < 2):
            x, y = self._cell
            met = [*move._shunned, *((x + dx, y + dy) for dx, dy in NEARBY), ahead]
            move._shunned = [cell for cell in dict.fromkeys(met) if cell != goal and self._holder(cell)]
            path = self._search(goal, move._shunned)
            if path and (len(path) == 1 or path[1] != ahead):
                move._path, move._index = path, 0
                return None
        if move._waited < PATIENCE:
            return self._wait(move)
        self._end(move, "blocked", "occupied", ahead)
        return None

    def _wait(self, move: Move) -> float:
        move._waited += 1
        return 1 / self._speed if self._speed else inf

    def _holder(self, cell: Cell) -> "Walker | None":
        """The other walker whose reservation keeps this one out of a cell."""
        holder = self._home()._reserved.get(cell) if self._reserves else None
        return None if holder is self else holder

    def _face(self, cell: Cell) -> None:
        self._facing = _sign(cell[0] - self._cell[0]), _sign(cell[1] - self._cell[1])

    def _leave(self, ahead: Cell, *, at_once: bool) -> None:
        world = self._home()
        if ahead == self._cell:
            return
        if self._reserves:
            world._reserved[ahead] = self
        self._next, self._share, self._since = ahead, 0.0, world.time
        self._tell("leave", self._cell)
        if at_once:
            self._land()
        else:
            self._face(ahead)

    def _land(self) -> None:
        world, ahead = self._home(), self._next
        assert ahead is not None
        if self._reserves:
            del world._reserved[self._cell]
        self._cell, self._next = ahead, None
        self._tell("enter", ahead)
        world._dispatch()

    def _end(self, move: Move, result: str, reason: str | None = None, cell: Cell | None = None) -> None:
        if result == "blocked":
            self._state = AgentState.BLOCKED
            self._tell("blocked", cell, reason=reason)
        else:
            self._state = AgentState.IDLE if result == "stopped" else AgentState.ARRIVED
            if result == "arrived":
                self._tell("arrive", self._cell)
        move._end(result, reason)

    def _tell(self, name: str, cell: Cell | None, **details: Any) -> None:
        if self._brain is not None or name in self._handlers:
            self._announce(Event(name, self, self.target, self.path, cell=cell, **details))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=vars(self) | {"_busy": False})

    def __repr__(self) -> str:
        return f"<Walker {self._state} in {self._cell}>"


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)
