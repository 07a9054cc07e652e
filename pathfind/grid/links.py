"""Links: teleporters and stairs, for grids of either kind."""

from typing import TYPE_CHECKING, Any

from ..core.saving import reduce_to
from ..core.types import Cell

if TYPE_CHECKING:
    from .base import BaseGrid


class Link:
    """A jump from `start` to `end` for `cost`, and back if `two_way`. `grid.add_link` makes one."""

    _times_removed = 0

    def __init__(self, grid: "BaseGrid", start: Cell, end: Cell, cost: float, two_way: bool) -> None:
        self._grid: BaseGrid | None = grid
        self._jump = (start, end, cost, two_way)
        self._times_removed = grid._times_removed(start, end)

    @property
    def start(self) -> Cell:
        return self._jump[0]

    @property
    def end(self) -> Cell:
        return self._jump[1]

    @property
    def cost(self) -> float:
        return self._jump[2]

    @property
    def two_way(self) -> bool:
        return self._jump[3]

    def remove(self) -> None:
        """Take it off the grid. A second call does nothing."""
        grid, self._grid = self._grid, None
        if grid is not None and self._times_removed == grid._times_removed(self.start, self.end):
            grid._remove_link(*self._jump)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=vars(self))
