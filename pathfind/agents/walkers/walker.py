"""Walker: the game's view of a character that moves from cell to cell. Its system does the work."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Self, get_args

from ...core import Path, saves
from ...core._read import read_amount
from ...core.errors import InvalidValueError, StateError
from ...core.types import Cell, Pair, Point
from ...grid import Grid, HexGrid
from ..body.state import AgentState
from ..events import WalkerEventName, read_function
from ..member import Member
from ._body import WalkerBody
from .areas import shifted
from .moves import Move, plan_of
from .saving import load_walker, save_walker
from .steps import CheckedStep, Direction, Step, read_cell_of, read_direction, read_steps
from .system import WalkerSystem
from .travel import FloorSystem


class Walker(Member[WalkerBody, WalkerEventName]):
    """A character that moves cell by cell. `world.add_walker` makes one.

    A new order takes over when the present step ends. Events are "leave" and "enter" for each step, "link"
    for a jump through a link, and "touch", "blocked" and "arrive".
    """

    __slots__ = ()
    _EVENTS = get_args(WalkerEventName)

    def __new__(cls, *arguments: object, **options: object) -> Self:
        walker = super().__new__(cls)
        walker._body = WalkerBody(walker)
        return walker

    @property
    def grid(self) -> Grid | HexGrid:
        """The grid that it walks on."""
        grid: Grid | HexGrid = self._body.grid
        return grid

    @property
    def map(self) -> Any:
        """In an atlas, the name of the grid that it is on; else `None`."""
        return self._body.map

    @property
    def cell(self) -> Cell:
        """The cell that it last entered."""
        cell: Cell = self._body.own(self._body.cell)
        return cell

    @property
    def place(self) -> tuple[Any, Cell]:
        """Its `(map, cell)`. In an atlas, set it to teleport to any grid."""
        return self.map, self.cell

    @place.setter
    def place(self, place: tuple[Hashable, Pair]) -> None:
        with self._services().lock:
            if not isinstance(system := self._system(), FloorSystem):
                raise StateError("This walker's world has one map. Use walk(Teleport(cell)).")
            system.floors.put(self._body, place)

    @property
    def next_cell(self) -> Cell | None:
        """The cell that it is stepping into, or `None` between steps."""
        cell: Cell | None = self._body.own(self._body.next_cell)
        return cell

    @property
    def position(self) -> Point:
        """Its centre in world units, which glides from cell to cell."""
        return self._body.position

    @property
    def plane_position(self) -> Point:
        """Its `position` plus the `at` of its map in an atlas, even if that map has been removed."""
        (x, y), system = self.position, self._body.system
        at = system.area.entries[self.map].at if isinstance(system, FloorSystem) else None
        return (x, y) if at is None else (x + at[0], y + at[1])

    @property
    def facing(self) -> Cell:
        """The direction that it faces, as `(dx, dy)`. Settable, also by compass name."""
        return self._body.facing

    @facing.setter
    def facing(self, direction: Direction) -> None:
        self._body.facing = read_direction(direction)

    @property
    def speed(self) -> float:
        """Cells per second. At 0 it moves only by `step`, as in a turn-based game."""
        return self._body.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        with self._services().lock:
            self._system().kernel.set_speed(self._body, read_amount(speed, "speed"))

    @property
    def yields(self) -> bool:
        """Whether it steps aside for others while it is idle, and then goes back. Settable."""
        return self._body.yields

    @yields.setter
    def yields(self, yields: bool) -> None:
        with self._services().lock:
            self._system().set_manner(self._body, yields, self.priority)

    @property
    def priority(self) -> float:
        """Of two who want one cell, the one with the higher priority goes first. Settable."""
        return self._body.priority

    @priority.setter
    def priority(self, priority: float) -> None:
        with self._services().lock:
            self._system().set_manner(self._body, self.yields, priority)

    @property
    def state(self) -> AgentState:
        """One of "idle", "moving", "arrived" and "blocked"."""
        return self._body.state

    @property
    def move(self) -> Move | None:
        """The move that it is making, or made last."""
        move: Move | None = self._body.move
        return move

    @property
    def target(self) -> "Cell | Walker | None":
        """The cell or walker that `move` leads to."""
        return None if self._body.plan is None else self._body.plan.target

    @property
    def path(self) -> Path[Cell]:
        """The cells that it last planned. It plans when the move's first step is due."""
        if self._body.system is not None:
            with self._services().lock:
                path: Path[Cell] = self._system().own_path(self._body)
                return path
        return Path() if self._body.plan is None else self._body.plan.path

    def walk_to(
        self,
        target: "Pair | tuple[Hashable, Pair] | Walker",
        *,
        on_done: Callable[[Move], object] | None = None,
    ) -> Move:
        """Walk to a cell by the cheapest way, and plan again if that way closes.

        If the cell cannot be entered, or the target is another walker, it walks up beside it, faces it and
        fires "touch". Asking again for the same target returns the move under way. In an atlas, a target
        may be `(name, cell)`.
        """
        return self._order(self._read_target(target), (), on_done)

    def teleport_to(
        self,
        target: "Pair | Walker",
        *,
        policy: Callable[["Walker", Path[Cell]], object] | None = None,
        on_done: Callable[[Move], object] | None = None,
    ) -> Move:
        """Like `walk_to`, but jump to the route's end if `policy(walker, path)` allows, and walk otherwise.

        The default policy allows it unless the route crosses a cell in `world.triggers`.
        """
        read_function(policy, "policy")
        with self._services().lock:
            move = self._order(self._read_target(target), (), on_done, teleports=True)
            plan_of(move).policy = policy
        return move

    def follow(self, cells: Iterable[Pair], *, on_done: Callable[[Move], object] | None = None) -> Move:
        """Walk exactly these cells, such as a `cell_path`. Its own cell may be left off the front.

        It never plans another way: the move is blocked at a step that is refused, or a cell that stays taken.
        A repeated cell is a wait of one step. Asking again for the same cells returns the move under way.
        """
        given = cells if isinstance(cells, Path) else Path(cells)
        if not given:
            raise InvalidValueError("follow needs at least one cell. Check that the path was found.")
        with self._services().lock:
            system = self._fresh_system()
            route = [shifted(read_cell_of(self.grid, cell), self._body.corner) for cell in given]
            path: Path[Cell] = Path(route, given.status, given.cost, jumps=given.jumps, of_cells=True)
            return system.follow(self._body, path, read_function(on_done, "on_done"))

    def walk(self, *steps: Step, on_done: Callable[[Move], object] | None = None) -> Move:
        """Take some steps: directions such as "N" or `(1, 0)`, `Teleport(cell)` and `Face(direction)`."""
        return self._order(None, read_steps(self.grid, steps), on_done)

    def step(self, direction: Direction | None = None) -> bool:
        """Take one whole step now, with no time passing, and say whether it moved.

        The step is in `direction`, which replaces any move, or else the next one of the present move.
        """
        steps = () if direction is None else read_steps(self.grid, [direction])
        with self._services().lock:
            return self._fresh_system().step(self._body, steps)

    def stop(self) -> None:
        """End the present move once the present step is complete."""
        if self._body.move is not None:
            self._body.move.stop()

    def _read_target(self, target: object) -> "Cell | Walker":
        if not isinstance(target, Walker):
            cell: Cell = self._system().read_target(self._body, target)
            return cell
        if target is self or target.world is not self.world:
            raise InvalidValueError("A walker's target must be a cell, or another walker in the same world.")
        return target

    def _order(
        self,
        target: "Cell | Walker | None",
        steps: Iterable[CheckedStep],
        on_done: Callable[[Move], object] | None,
        *,
        teleports: bool = False,
    ) -> Move:
        read_function(on_done, "on_done")
        with self._services().lock:
            return self._fresh_system().order(self._body, target, steps, on_done, teleports=teleports)

    def _fresh_system(self) -> WalkerSystem:
        self._system().refresh()
        system: WalkerSystem = self._system()
        return system

    def __reduce__(self) -> tuple[Any, ...]:
        # The world saves its own walkers, so that pickle does not recurse from one to the next.
        world = self.world
        return saves.reduce(
            self, {"world": world, "removed": save_walker(self._body) if world is None else None}
        )

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, lambda saved: load_walker(self._body, saved["removed"]))

    def __repr__(self) -> str:
        return f"<Walker {self.state} in {self.cell}>"
