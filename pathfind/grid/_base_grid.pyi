from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core._path import Path
from ..core.types import Cell, Pair, Point
from .links import Link, LinkTable
from .options import (
    Axes,
    CanStep,
    CommonOptions,
    Extra,
    Heuristic,
    StepCost,
    Wrap,
)
from .search._distance_field import DistanceField
from .search._path_search import PathSearch
from .sight._field_of_view import FieldOfView
from .storage._editor import Editor
from .storage._storage import Storage

class BaseGrid:
    """What Grid and HexGrid share."""
    @classmethod
    def empty(cls, width: int, height: int, **options: Unpack[CommonOptions]) -> Self:
        """A grid of open cells of cost 1."""
    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Unpack[CommonOptions]) -> Self:
        """A grid from a 2-D array in which true or non-zero is a wall."""
    @classmethod
    def from_text(
        cls,
        text: str | Iterable[str],
        legend: Mapping[str, float] | None = None,
        **options: Unpack[CommonOptions],
    ) -> Self:
        """A grid from rows of characters: `#` is a wall, `.` costs 1, and `legend` gives others a cost."""
    @property
    def width(self) -> int:
        """The number of columns."""
    @property
    def height(self) -> int:
        """The number of rows."""
    @property
    def origin(self) -> Point:
        """Where the first cell's outer corner lies in the world."""
    @property
    def wrap(self) -> Wrap | None:
        """The axes on which opposite edges meet: "x", "y", "xy" or None."""
    @property
    def version(self) -> int:
        """A number that grows with each edit that changes the map."""
    @property
    def costs(self) -> NDArray[np.float64]:
        """A read-only `[y, x]` copy of the costs, with 0 where a cell is blocked."""
    @property
    def links(self) -> list[tuple[Cell, Cell, float]]:
        """Every link as `(from cell, to cell, cost)`. A two-way link is listed in both directions."""
    def cell_at(self, point: Pair) -> Cell:
        """The cell that holds a point in world units. It may be outside the grid."""
    def cell_center(self, cell: Pair) -> Point:
        """The middle of a cell in world units."""
    def in_bounds(self, cell: Pair) -> bool:
        """Whether a cell lies in the grid."""
    def is_blocked(self, cell: Pair) -> bool:
        """Whether a cell is a wall, under an obstacle, or outside the grid."""
    def is_opaque(self, cell: Pair) -> bool:
        """Whether a cell blocks sight. Cells outside the grid do."""
    def can_step(self, start: Pair, end: Pair) -> bool:
        """Whether one step or link leads from a cell to another, by the rules that searches use."""
    def step_cost(self, start: Pair, end: Pair) -> float:
        """What the cheapest single step or link from a cell to another costs; `inf` if there is none."""
    def nearest_free_cell(self, cell: Pair, max_radius: float | None = None) -> Cell | None:
        """The open cell nearest to a cell in a straight line, or None if none is within `max_radius` cells."""
    def set_cost(self, cell: Pair, cost: float) -> None:
        """Give a cell a cost and open it. A cost of 0 or `inf` blocks it instead."""
    def set_blocked(self, cell: Pair, blocked: bool = True) -> None:
        """Block or open a cell. It keeps its cost and passages meanwhile."""
    def set_opaque(self, cell: Pair, opaque: bool | None = True) -> None:
        """Say whether a cell blocks sight: True for smoke, False for water or a window.

        None restores the default, by which a cell blocks sight when it is a wall.
        """
    def fill(self, cell_rect: Any, cost: float) -> None:
        """`set_cost` on every cell of a rectangle, given as `(x, y, w, h)` in cells or by its edges."""
    def paste(self, costs: ArrayLike, at: Pair = (0, 0), *, axes: Axes = "yx") -> None:
        """`set_cost` on a block of cells, from a 2-D array whose first cell goes `at` a cell. It must fit."""
    def clear(self) -> None:
        """Remove all walls. Costs and links stay."""
    def add_link(
        self,
        start: Pair,
        end: Pair,
        *,
        cost: float = 1.0,
        two_way: bool = True,
        duration: float = 0.0,
        kind: Any = None,
    ) -> Link:
        """Join two cells, as stairs or a teleporter do, for a whole cost of `cost`.

        The link is out of use while either cell is blocked. A path lists where it takes one in `path.jumps`.
        Agents and walkers take `duration` seconds to cross it, and their event carries its `kind`.
        """
    def remove_link(self, start: Pair, end: Pair) -> None:
        """Remove every link between two cells, in both directions."""
    def cell_path(
        self,
        start: Pair,
        goal: Pair,
        *,
        partial: bool = False,
        adjacent: bool = False,
        max_nodes: int | None = None,
        size: int | Pair = 1,
        extra: Extra | None = None,
        can_step: CanStep | None = None,
        step_cost: StepCost | None = None,
        heuristic: Heuristic | None = None,
        slack: float = 0.0,
    ) -> Path[Cell]:
        """The cheapest way from one cell to another, with every cell listed.

        - `partial`: if the goal cannot be reached, go to the reachable cell nearest to it.
        - `adjacent`: stop beside the goal, on a cell from which a step onto it would be allowed.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `size`: the unit covers `n` x `n` cells, or `(w, h)`. The path is that of its first (north-west) cell.
        - `extra`: `{cell: added cost}` for this query alone, with `inf` to block; or just the blocked cells; or
          a NumPy array like the grid's costs, of added costs or of True where a cell is blocked.
        - `can_step(a, b)`: forbids steps that the map allows.
        - `step_cost(a, b)`: the whole cost of a step that the map allows. It turns the default heuristic off.
        - `heuristic`: "manhattan", "euclidean", "octile", "chebyshev" or "zero", for plain A*. One that
          overestimates gives up the cheapest path. The default is the tightest that does not.
        - `slack`: accept a path that costs up to this share more than the cheapest, such as 0.03, to find it sooner.
        """
    def start_search(
        self,
        start: Pair,
        goal: Pair,
        *,
        partial: bool = False,
        adjacent: bool = False,
        max_nodes: int | None = None,
        size: int | Pair = 1,
        extra: Extra | None = None,
        can_step: CanStep | None = None,
        step_cost: StepCost | None = None,
        heuristic: Heuristic | None = None,
        slack: float = 0.0,
    ) -> PathSearch:
        """A `cell_path` query to spread over frames: call the result's `step(nodes)` until it gives a Path."""
    def cell_path_to_nearest(
        self,
        start: Pair,
        goals: Pair | Iterable[Pair],
        *,
        adjacent: bool = False,
        max_nodes: int | None = None,
        size: int | Pair = 1,
        extra: Extra | None = None,
        can_step: CanStep | None = None,
        step_cost: StepCost | None = None,
        slack: float = 0.0,
    ) -> Path[Cell]:
        """The cheapest way to whichever of several cells is cheapest to reach. Options are `cell_path`'s."""
    def cell_paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        workers: int | None = None,
        partial: bool = False,
        adjacent: bool = False,
        max_nodes: int | None = None,
        size: int | Pair = 1,
        slack: float = 0.0,
    ) -> list[Path[Cell]]:
        """A list of `cell_path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single cell on either side serves every query.
        """
    def plan_together(
        self, starts: ArrayLike, goals: ArrayLike, *, effort: float = 0, seed: int = 0
    ) -> list[Path[Cell]]:
        """A Path for each start, with one cell per time step, such that no two units ever meet.

        No two are in one cell at one step, swap cells or cross in an X. A wait repeats the cell, and a unit whose
        path has ended stays at its goal. Without a plan, all the paths are empty and their status says why.

        - `starts`, `goals`: `(n, 2)` cells.
        - `effort`: how much work to spend on making the plan cheaper. 1 is roughly a tenth of a second.
        - `seed`: another seed gives another plan.
        """
    def connected(self, start: Pair, goal: Pair) -> bool:
        """Whether `cell_path(start, goal)` would be found. It searches only if the map has one-way rules."""
    def reachable_cells(
        self, start: Pair, max_cost: float, *, size: int | Pair = 1, extra: Extra | None = None
    ) -> dict[Cell, float]:
        """A dict of every cell that can be reached for at most `max_cost`, with its cost: a movement range."""
    def distance_field(
        self, goal_cells: Pair | Iterable[Pair] | Mapping[Cell, float], *, max_cost: float | None = None
    ) -> DistanceField:
        """The cost from every cell to the nearest goal, as a DistanceField.

        `goal_cells` is one cell, a collection of cells, or `{cell: cost}` to make some goals less attractive.
        Cells that would cost more than `max_cost` count as unreachable.
        """
    def field_of_view(self, cell: Pair, radius: float | None = None) -> FieldOfView:
        """The cells seen from a cell within `radius` cells, walls included, as a FieldOfView.

        Between open cells it is symmetric: if one sees the other, the other sees it.
        """
    def prepare(self, *, progress: Callable[[float], object] | None = None) -> None:
        """Do work now, at level load, that makes later searches faster. Their costs stay the same.

        It takes 65 to 90 bytes a cell and releases the GIL. `progress(fraction)` is called as it goes; an
        exception from that, or Ctrl-C, leaves the grid as it was. The grid may be edited during and after.
        """
    @property
    def _cell_storage(self) -> Storage: ...
    @property
    def _cell_editor(self) -> Editor: ...
    @property
    def _link_table(self) -> LinkTable: ...
    def _repr_png_(self) -> bytes | None: ...
