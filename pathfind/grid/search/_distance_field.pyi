import numpy as np
from numpy.typing import NDArray

from ...core._path import Path
from ...core.types import Cell, Pair, Point

class DistanceField:
    """The cost from every cell to the nearest goal, as the map was when `grid.distance_field` made it."""
    @property
    def distances(self) -> NDArray[np.float64]:
        """A read-only `[y, x]` array of the cost from each cell; `inf` where no goal can be reached."""
    @property
    def stale(self) -> bool:
        """Whether the grid has been edited since. A field does not follow edits: make a new one."""
    def distance(self, cell: Pair) -> float:
        """The cost from a cell to the nearest goal, or `inf`."""
    def next_cell(self, cell: Pair) -> Cell | None:
        """The next cell from one, by a step or a link. None at a goal, and where no goal can be reached."""
    def direction(self, point: Pair) -> Point:
        """The unit vector to move along from a point in world units.

        It is `(0, 0)` in a goal's cell, where the next move is through a link, and where there is no way.
        """
    def path(self, cell: Pair) -> Path[Cell]:
        """Every cell from one to its goal, as a Path."""
    def flee(self, *, eagerness: float = 1.2) -> DistanceField:
        """A field that leads away from the goals, to places that are far from them.

        Every cell becomes a goal that is worth `eagerness` times its distance. So a mover leaves a dead end,
        even past its pursuer, when there is much more room beyond. It must be above 1. Cells beyond this
        field's `max_cost` are far enough.
        """
