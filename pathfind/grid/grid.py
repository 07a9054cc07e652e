"""Grid: a map of square cells. The searches are compiled; this adds construction and obstacles."""

from collections.abc import Collection, Iterable
from math import sqrt
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core._path import Path
from ..core.errors import InvalidTypeError, InvalidValueError, unknown_name
from ..core.types import Pair
from ..geometry.game_objects import has_tag, read_tags, shapes_of
from ..geometry.raster import rasterize
from ..geometry.shapes import Shape, read_margin, read_shape
from ._square_map import SquareMap
from .base import BaseGrid, read_length
from .obstacles import Obstacle
from .storage.sides import closed_sides

Diagonal: TypeAlias = Literal["never", "clear", "one_side", "always"]
Cover: TypeAlias = tuple[int, int, NDArray[np.bool_], bool]
DIAGONALS = ("never", "clear", "one_side", "always")
GRID_OPTIONS = ("cell_size", "origin", "diagonal", "diagonal_cost", "axes")


class Grid(SquareMap, BaseGrid):
    """A map of square cells with costs, to search in cells or in world units.

    `costs` is any 2-D array-like indexed `[y, x]` (or `[x, y]` with `axes="xy"`), and is copied. `0`,
    `False` and `inf` block. A step costs its length times the cost of the cell that it enters.

    `diagonal` says when a diagonal step is allowed: "never", "clear" (both side cells are open), "one_side"
    or "always". `False` and `True` mean the first two. Cell `(x, y)` covers
    `origin + cell_size * [x, x+1) x [y, y+1)`.
    """

    _clearings = 0  # how often `clear` has removed every obstacle
    _wall_source: tuple[Collection[Any], frozenset[str] | None, float] | None = None
    _wall_covers: Collection[Cover] = ()

    def __init__(
        self,
        costs: ArrayLike,
        *,
        cell_size: float = 1.0,
        origin: Pair = (0, 0),
        diagonal: Diagonal | bool = "clear",
        diagonal_cost: float = sqrt(2),
        axes: Literal["yx", "xy"] = "yx",
    ) -> None:
        rule = DIAGONALS[int(diagonal)] if isinstance(diagonal, bool | np.bool_) else diagonal
        if not isinstance(rule, str) or rule not in DIAGONALS:
            raise InvalidValueError(unknown_name("diagonal rule", rule, DIAGONALS))
        self._create(
            costs,
            axes,
            rule,
            read_length(diagonal_cost, "diagonal_cost"),
            read_length(cell_size, "cell_size"),
            origin,
        )

    @property
    def diagonal(self) -> str:
        """The rule for diagonal steps."""
        return self._tiling

    def set_passage(self, cell: Pair, *, enter: str = "NESW", leave: str = "NESW") -> None:
        """Say by which sides a cell may be entered and left: thin walls, ledges, one-way doors.

        A step east needs `E` in the `leave` of its first cell and `W` in the `enter` of the second. North is
        the row before. A diagonal step needs the two-step routes round it, as the `diagonal` rule says.
        """
        self._set_closed(cell, closed_sides(enter, leave))

    def add_obstacle(self, shape: Any, *, margin: float = 0.0, opaque: bool = True) -> Obstacle:
        """Block the cells that a rectangle, Circle or polygon in world units overlaps, until it is removed.

        `margin` grows the shape, or shrinks it if negative. With `opaque=False` sight passes through.
        """
        return Obstacle(self, read_shape(shape), read_margin(margin), bool(opaque))

    def set_walls(
        self, objects: Iterable[Any], *, tags: str | Iterable[str] | None = None, margin: float = 0.0
    ) -> None:
        """Block the cells under a game's objects, in place of those from the last call.

        An object is a pygame or arcade sprite, a static pymunk shape, a shape, or anything with a rectangle.
        With `tags`, only objects whose `tags` or `tag` holds one of them count. The collection is kept, so
        that `rebuild` sees what was added to it since.
        """
        if not np.iterable(objects):
            raise InvalidTypeError(f"objects must be a collection of sprites or shapes, not {objects!r}.")
        kept = objects if isinstance(objects, Collection) else list(objects)
        self._read_walls((kept, None if tags is None else read_tags(tags), read_margin(margin)))

    def rebuild(self) -> None:
        """Read the objects given to `set_walls` again. Other edits stay."""
        if self._wall_source is not None:
            self._read_walls(self._wall_source)

    def clear(self) -> None:
        """Remove all walls and obstacles, and forget `set_walls`' objects. Costs, passages and links stay."""
        super().clear()
        self._clearings += 1
        self._wall_source, self._wall_covers = None, ()

    def _read_walls(self, source: tuple[Collection[Any], frozenset[str] | None, float]) -> None:
        objects, tags, margin = source
        covers = [
            self._cover_of(shape, margin + own_margin, True)
            for thing in objects
            if tags is None or has_tag(thing, tags)
            for shape, own_margin in shapes_of(thing)
        ]
        self._cover(covers, list(self._wall_covers))
        self._wall_source, self._wall_covers = source, covers

    def _cover_of(self, shape: Shape, margin: float, opaque: bool) -> Cover:
        return *rasterize(shape, (self.width, self.height), self.cell_size, self.origin, margin), opaque

    def __getstate__(self) -> dict[str, Any]:
        # Sprites seldom pickle, so a save keeps the cells that they cover and lets go of the objects.
        state = super().__getstate__()
        return {**state, "attributes": {**state["attributes"], "_wall_source": None}}


def astar(costs: ArrayLike, start: Pair, goal: Pair, **options: Any) -> Path:
    """One `cell_path` on an array of costs, with the options of both Grid and `cell_path`.

    It builds a Grid each time. For more than one search, keep a Grid.
    """
    grid = Grid(costs, **{name: options.pop(name) for name in GRID_OPTIONS if name in options})
    return grid.cell_path(start, goal, **options)
