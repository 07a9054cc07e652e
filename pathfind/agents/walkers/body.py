"""What is known of one walker.

Its position between cells is worked out from the clock when it is asked for, and a timer marks the end of
each step, so a walker costs nothing in the frames between.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any

from ...core.types import Cell, Point
from ...grid import HexGrid
from ..body.state import AgentState
from .moves import Move, Plan


@dataclass(slots=True, eq=False)
class WalkerBody:
    """The walker system writes it. The game may set `facing`."""

    owner: Any
    system: Any = None
    listeners: Any = None
    grid: Any = None
    reserves: bool = False
    speed: float = 0.0
    cell: Cell = (0, 0)
    next_cell: Cell | None = None
    facing: Cell = (0, 1)
    share: float = 0.0  # how much of the present step was done at the time `since`
    since: float = 0.0
    state: AgentState = AgentState.IDLE
    move: Move | None = None
    plan: Plan | None = None  # the move's
    stepping: bool = False  # inside its own step, where handlers run

    @property
    def position(self) -> Point:
        x, y = self.grid.cell_center(self.cell)
        if (ahead := self.next_cell) is None:
            return x, y
        (to_x, to_y), share = self.grid.cell_center(ahead), self.progress(ahead)
        return x + (to_x - x) * share, y + (to_y - y) * share

    def step_length(self, ahead: Cell) -> float:
        diagonal = ahead[0] != self.cell[0] and ahead[1] != self.cell[1]
        return sqrt(2) if diagonal and not isinstance(self.grid, HexGrid) else 1.0

    def progress(self, ahead: Cell) -> float:
        elapsed: float = max(self.system.time - self.since, 0)
        return min(self.share + elapsed * self.speed / self.step_length(ahead), 1.0)
