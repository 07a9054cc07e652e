from collections.abc import Iterable, Mapping
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core._path import Path
from ..core.types import Cell, Pair, Point, Rng
from ..geometry.game_objects import Key
from ._base_grid import BaseGrid
from .obstacles import Obstacle, ObstacleLayer
from .options import (
    Axes,
    CellPathOptions,
    Diagonal,
    GridOptions,
    Wrap,
)
from .sight.hit import Hit

class Grid(BaseGrid):
    """A map of square cells with costs, to search in cells or in world units.

    `costs` is any 2-D array-like indexed `[y, x]` (or `[x, y]` with `axes="xy"`), and is copied. `0`,
    `False` and `inf` block. A step costs its length times the cost of the cell that it enters. `opaque` is an
    array of the same shape that says which cells block sight; by default the walls do.

    `diagonal` says when a diagonal step is allowed: "never", "clear" (both side cells are open), "one_side"
    or "always". `False` and `True` mean the first two. Cell `(x, y)` covers
    `origin + cell_size * [x, x+1) x [y, y+1)`.

    `wrap` is "x", "y" or "xy" to join opposite edges, for queries in cells and for walkers.
    """
    def __init__(
        self,
        costs: ArrayLike,
        *,
        cell_size: float = 1.0,
        origin: Pair = (0, 0),
        diagonal: Diagonal | bool = "clear",
        diagonal_cost: float = 1.4142135623730951,
        axes: Axes = "yx",
        opaque: ArrayLike | None = None,
        wrap: Wrap | None = None,
    ) -> None: ...
    @classmethod
    def empty(cls, width: int, height: int, **options: Unpack[GridOptions]) -> Self:
        """A grid of open cells of cost 1."""
    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Unpack[GridOptions]) -> Self:
        """A grid from a 2-D array in which true or non-zero is a wall."""
    @classmethod
    def from_text(
        cls,
        text: str | Iterable[str],
        legend: Mapping[str, float] | None = None,
        **options: Unpack[GridOptions],
    ) -> Self:
        """A grid from rows of characters: `#` is a wall, `.` costs 1, and `legend` gives others a cost."""
    @property
    def cell_size(self) -> float:
        """The side of a cell in world units."""
    @property
    def diagonal(self) -> Diagonal:
        """The rule for diagonal steps."""
    @property
    def diagonal_cost(self) -> float:
        """What a diagonal step costs on ground of cost 1."""
    def set_passage(self, cell: Pair, *, enter: str = "NESW", leave: str = "NESW") -> None:
        """Say by which sides a cell may be entered and left: thin walls, ledges, one-way doors.

        A step east needs `E` in the `leave` of its first cell and `W` in the `enter` of the second. North is
        the row before. A diagonal step needs the two-step routes round it, as the `diagonal` rule says.
        """
    def add_obstacle(
        self, shape: Any, *, key: Key = None, margin: float = 0.0, opaque: bool = True
    ) -> Obstacle:
        """Block the cells that a shape in world units overlaps, until it is removed.

        The shape is a rectangle, a Circle, a polygon, or a game's object as it is now. `key` is as for `set_walls`.
        `margin` grows the shape, or shrinks it if negative. With `opaque=False` sight passes through.
        """
    def set_walls(
        self,
        objects: Iterable[Any],
        *,
        tags: str | Iterable[str] | None = None,
        key: Key = None,
        margin: float = 0.0,
    ) -> None:
        """Block the cells under a game's objects, in place of those from the last call.

        An object is a sprite, a static pymunk shape, a level's object, a shape, or anything with a rectangle.
        `key` picks the part that blocks: an attribute's name, such as "hitbox", or a function of the object.
        With `tags`, only objects whose `tags` or `tag` holds one of them count. The collection is kept, so
        that `rebuild` sees what was added to it since.
        """
    def rebuild(self) -> None:
        """Read the objects given to `set_walls` again. Other edits stay.

        On a restored grid whose objects could not be saved, it raises a StateError.
        """
    def clear(self) -> None:
        """Remove all walls and obstacles, and forget `set_walls`' objects. Costs, passages and links stay."""
    def path(
        self,
        start: Pair,
        goal: Pair,
        *,
        radius: float = 0.0,
        size: Pair | None = None,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float = 8,
        slack: float = 0.0,
    ) -> Path[Point]:
        """A path between two points in world units, from exactly `start` to exactly `goal`.

        - `radius`: the body is a square of this half-side. It may touch walls, and fits a gap of its own width.
          A goal that is too near a wall for it moves by up to 1.5 radii, and never across a wall.
        - `size`: the body is a box of this width and height instead. Half its longer side counts as its radius.
        - `smooth`: go at any angle where that costs no more. False keeps the grid's own steps.
        - `partial`: if the goal cannot be reached, go to the reachable place nearest to it.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `snap`: a start inside a wall moves to the nearest free place within this many cells.
        - `slack`: the cells that it follows may cost up to this share more than the cheapest, as in `cell_path`.
        """
    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        workers: int | None = None,
        radius: float = 0.0,
        size: Pair | None = None,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float = 8,
        slack: float = 0.0,
    ) -> list[Path[Point]]:
        """A list of `path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single point on either side serves every query.
        """
    def line_of_sight(
        self, a: Pair, b: Pair, *, radius: float = 0.0, size: Pair | None = None, ignore_start: bool = False
    ) -> bool:
        """Whether every cell that the segment between two points touches lets sight through.

        With a `radius` or a `size` it asks instead whether that body can move from `a` to `b` in a straight line.
        `ignore_start` leaves out the cell that holds `a`, so that a turret in a wall can see out.
        """
    def lines_of_sight(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        workers: int | None = None,
        radius: float = 0.0,
        size: Pair | None = None,
        ignore_start: bool = False,
    ) -> NDArray[np.bool_]:
        """`line_of_sight` over `(n, 2)` arrays, as an array of bools. A single point serves every line."""
    def visibility_polygon(
        self, point: Pair, distance: float | None = None, facing: Pair | None = None, fov: float | None = None
    ) -> NDArray[np.float64]:
        """The outline of all that is seen from a point, as an `(n, 2)` array in world units.

        `distance` limits its range. `fov` is the whole angle of a cone round the direction `facing`, in radians.
        From inside a wall nothing is seen, and the outline is the point three times.
        """
    def random_point(
        self,
        rng: Rng,
        near: Pair | None = None,
        distance: float | None = None,
        radius: float = 0.0,
        *,
        size: Pair | None = None,
    ) -> Point | None:
        """A point drawn uniformly from all where a body of a `radius` or `size` fits, or None if there is none.

        `rng` is a `random.Random` or a NumPy generator. With `near`, the point can be reached from there, and is
        within `distance` of it in a straight line.
        """
    def raycast(self, a: Pair, b: Pair, *, ignore_start: bool = False) -> Hit | None:
        """The first opaque cell that the segment from `a` to `b` touches, as a Hit; None if sight is clear."""
    @property
    def _obstacle_layer(self) -> ObstacleLayer: ...

def astar(
    costs: ArrayLike,
    start: Pair,
    goal: Pair,
    *,
    cell_size: float = 1.0,
    origin: Pair = (0, 0),
    diagonal: Diagonal | bool = "clear",
    diagonal_cost: float = 1.4142135623730951,
    axes: Axes = "yx",
    opaque: ArrayLike | None = None,
    **options: Unpack[CellPathOptions],
) -> Path[Cell]:
    """One `cell_path` on an array of costs, with the options of both Grid and `cell_path`.

    It builds a Grid each time. For more than one search, keep a Grid.
    """
