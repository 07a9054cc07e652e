from collections.abc import Collection
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.types import Cell, Point
from ..body.state import AgentState

class Errand(IntEnum):
    IDLE = ...
    ORDERED = ...
    SEARCHING = ...
    ROUTE = ...
    EXACT = ...
    SINGLE = ...
    ESCAPE = ...

class StepClock:
    """The time that a world's walkers have reached. Within a tick it goes from one step's end to the next."""

    time: float

class WalkerBody:
    owner: Any
    system: Any
    listeners: Any
    map: Any
    grid: Any
    move: Any
    plan: Any
    state: AgentState
    stepping: bool
    reserves: bool
    yields: bool
    speed: float
    priority: float
    facing: Cell
    corner: Cell
    """Where its own grid begins, in the cells of its system."""
    def __init__(self, owner: object) -> None: ...
    @property
    def errand(self) -> Errand: ...
    @property
    def cell(self) -> Cell: ...
    @property
    def next_cell(self) -> Cell | None: ...
    @property
    def position(self) -> Point: ...
    def own(self, cell: Any) -> Any:
        """A cell of its system, as its own grid would number it. `None` stays so."""
    def place(self, cell: Cell) -> None:
        """Put down a body that is in no world."""
    def save_step(self) -> dict[str, Any] | None: ...

def positions_of(bodies: Collection[WalkerBody]) -> NDArray[np.float64]:
    """A read-only `(n, 2)` array."""
