from collections.abc import Iterable
from enum import IntEnum
from typing import Any, TypeAlias

from ...core import Path
from ...core.types import Cell
from ...grid import Grid, HexGrid
from ._body import Errand, StepClock, WalkerBody

_Reports: TypeAlias = list[tuple[WalkerBody, Any, Cell, tuple[Cell, Cell] | None]]

class Need(IntEnum):
    NOTHING = ...
    NEXT_PART = ...
    REACHED = ...
    NEW_ROUTE = ...
    REFUSED = ...
    DETOUR = ...
    OCCUPIED = ...

class Kernel:
    def __init__(
        self, grid: Grid | HexGrid, clock: StepClock, seed: int, budget: int, terrain_speed: bool
    ) -> None: ...
    def add(self, body: WalkerBody, step: dict[str, Any] | None = None) -> None: ...
    def remove(self, body: WalkerBody) -> None: ...
    def free_cell(self, body: WalkerBody) -> None:
        """Withdraw any claim on a walker's cell on which no step has begun, so that it can be put down there again."""
    def set_speed(self, body: WalkerBody, speed: float) -> None: ...
    def set_manner(self, body: WalkerBody, yields: bool, priority: float) -> None: ...
    def set_errand(self, body: WalkerBody, errand: Errand) -> None:
        """To ORDERED, SEARCHING or IDLE; or to ROUTE, which takes up the route that it had."""
    def note_wait(self, body: WalkerBody) -> None: ...
    def follow(
        self,
        body: WalkerBody,
        errand: Errand,
        path: Path[Cell],
        first: int,
        goal: Cell | None = None,
        pursued: WalkerBody | None = None,
    ) -> None:
        """Send a walker on along `path[first:]`."""
    def jump(self, body: WalkerBody, cell: Cell) -> _Reports:
        """Begin a step that takes no time, from where a walker stands to a cell that nobody has."""
    def way_out(self, body: WalkerBody, cell: Cell) -> Path[Cell]:
        """The cells of a straight way from a walker to a cell, walls or not."""
    def need_of(self, body: WalkerBody, in_turn: bool) -> int: ...
    def is_reserved(self, cell: Cell) -> bool: ...
    def is_wall_of_walker(self, cell: Cell, in_turn: bool) -> bool:
        """Whether a cell is held by someone who will not move."""
    def walled_routes(self) -> list[WalkerBody]:
        """The walkers whose routes have a wall ahead."""
    def home_of(self, body: WalkerBody) -> Cell | None:
        """The cell to which an idle walker is going back, or `None`."""
    def cell_ahead(self, body: WalkerBody) -> Cell: ...
    def steps_left(self, body: WalkerBody) -> int: ...
    def changed_route(self, body: WalkerBody) -> Path[Cell] | None:
        """A walker's route as a Path if it has strayed since it was last asked, or else `None`."""
    def is_taken(self, body: WalkerBody, cell: Cell) -> bool:
        """Whether another's reservation keeps a walker out of a cell at present."""
    def is_kept(self, body: WalkerBody, cell: Cell, in_turn: bool) -> bool:
        """Whether a cell is held by someone who means to stay there."""
    def walls_of_walkers(self, body: WalkerBody, known: Iterable[Cell], in_turn: bool) -> list[Cell]:
        """The cells of those who will not move: of some known ones, on its route, and near it."""
    def advance(self, until: float) -> tuple[_Reports, list[WalkerBody]] | None:
        """Go on towards a time. Returns events and the walkers whose moves need something, or `None` at the end."""
    def postpone(self, body: WalkerBody) -> None:
        """Leave a walker that stands until the next tick."""
    def end_tick(self) -> None: ...
    def take_turn(self, body: WalkerBody) -> _Reports:
        """Begin a walker's next step if it can go, and return the events."""
    def finish_step(self, body: WalkerBody) -> _Reports:
        """Land a walker in mid-step now, unless it trails another, and return the events."""
    def take_late_movers(self) -> list[WalkerBody]:
        """Those who have taken a step that they were owed, in another's turn."""
    def save(self) -> list[Any]: ...
    def restore(self, values: list[Any]) -> None: ...
    def save_jams(self, bodies: Iterable[WalkerBody]) -> list[dict[str, Any]]: ...
    def restore_jam(self, saved: dict[str, Any], members: list[WalkerBody]) -> None: ...
    def save_body(self, body: WalkerBody) -> dict[str, Any]: ...
    def restore_body(
        self, body: WalkerBody, saved: dict[str, Any], step: dict[str, Any] | None, pursued: WalkerBody | None
    ) -> None:
        """After all have been added."""
