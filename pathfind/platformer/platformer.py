"""Platformer: the public face of this folder. It checks arguments, and its graph does the work."""

from collections.abc import Iterable
from math import inf
from reprlib import repr as brief
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core import notebook, saves
from ..core._read import as_point, read_amount, read_number, read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, OutOfBoundsError, StateError, unknown_name
from ..core.saves.attributes import game_attributes, set_attributes
from ..core.types import Cell, Pair, Point
from ..grid import Grid
from ._move_graph import MoveGraph
from ._route import PlatformMove, PlatformRoute
from ._search import build, list_flights, list_surfaces, route_between
from ._tiles import MARKS

Cells: TypeAlias = Iterable[Pair] | Pair | NDArray[np.bool_]
Mark: TypeAlias = Literal["one_way", "ladders", "hazards"]

MOST_AIR_JUMPS = 3
# In cells. The work for each spot grows with the area that a jump covers.
LEAST_SIZE, MOST_SIZE, MOST_REACH = 0.01, 32, 128
# A jump whose apex is exactly level with a platform does not get onto it, whatever rounding does.
JUST_SHORT = 1 - 1e-6
# The most cells from a ladder's middle that a body hangs. A small one keeps as near as a goal may be moved.
LADDER_REACH = 0.4


class Parts(NamedTuple):
    grid: Grid
    numbers: dict[str, Any]
    marks: NDArray[np.uint8]
    graph: MoveGraph


class Platformer:
    """The surfaces of a grid that a box can stand on, and the moves between them. It follows edits.

    Give it the numbers that the game's physics uses, in world units and seconds. Cells are a list of
    `(x, y)`, or an array of booleans shaped like the grid.

    Args:
        grid: Its walls are solid. Its costs are ignored, since a route is the quickest in time.
        size: The body's width and height.
        run_speed: Its sideways speed, on the ground and in the air.
        jump_speed: The upward speed with which a jump starts. At 0 it never jumps.
        gravity: The downward speed that it gains in a second.
        one_way: The cells whose tops are platforms, which it jumps up through and drops down through.
        ladders: The cells that it can climb. The top of a ladder is a one-way platform.
        hazards: The cells that it must never touch.
        climb_speed: Its speed on a ladder. By default it is `run_speed`.
        ladder_sideways: Whether it can move sideways on a ladder. Turn it off if the game centres it there.
        max_fall_speed: The fastest that it falls.
        air_jumps: How many more jumps it can make before it lands, up to 3.
        variable_jump: Whether letting go of the button stops the rise.
        y_up: Gravity pulls towards earlier rows, and lower y.
        min_frame_rate: Moves hold in fixed-step physics with at least so many frames a second.
    """

    __slots__ = ("__dict__", "__weakref__", "_made")

    def __init__(
        self,
        grid: Grid,
        *,
        size: Pair,
        run_speed: float,
        jump_speed: float,
        gravity: float,
        one_way: Cells = (),
        ladders: Cells = (),
        hazards: Cells = (),
        climb_speed: float | None = None,
        ladder_sideways: bool = True,
        max_fall_speed: float | None = None,
        air_jumps: int = 0,
        variable_jump: bool = False,
        y_up: bool = False,
        min_frame_rate: float = 30.0,
    ) -> None:
        if hasattr(self, "_made"):
            raise StateError("This Platformer has been made already. Make a new one.")
        if not isinstance(grid, Grid):
            raise InvalidTypeError(f"Platformer takes a Grid of squares, not {brief(grid)}.")
        if grid.wrap:
            raise InvalidValueError("A Platformer cannot follow a grid with wrap. Leave it out.")
        if max_fall_speed is None or read_number(max_fall_speed, "max_fall_speed") == inf:
            max_fall_speed = None
        numbers: dict[str, Any] = {
            "size": as_point(size, "size"),
            "run_speed": _read_positive(run_speed, "run_speed"),
            "jump_speed": read_amount(jump_speed, "jump_speed"),
            "gravity": _read_positive(gravity, "gravity"),
            "climb_speed": _read_positive(run_speed if climb_speed is None else climb_speed, "climb_speed"),
            "ladder_sideways": bool(ladder_sideways),
            "max_fall_speed": None
            if max_fall_speed is None
            else _read_positive(max_fall_speed, "max_fall_speed"),
            "air_jumps": read_whole(air_jumps, "air_jumps", 0, MOST_AIR_JUMPS),
            "variable_jump": bool(variable_jump),
            "y_up": bool(y_up),
            "min_frame_rate": _read_positive(min_frame_rate, "min_frame_rate"),
        }
        physics = _in_cells(grid, numbers)
        marks = np.zeros((grid.height, grid.width), np.uint8)
        for name, cells in {"one_way": one_way, "ladders": ladders, "hazards": hazards}.items():
            marks[_read_cells(grid, cells, name)] |= MARKS[name]
        reach = min(LADDER_REACH, 0.7 * max(numbers["size"]) / grid.cell_size)
        graph = MoveGraph(grid, physics, marks, reach if ladder_sideways else 0)
        build(graph)
        self._made = Parts(grid, numbers, marks, graph)

    @property
    def _parts(self) -> Parts:
        if not hasattr(self, "_made"):
            raise StateError("This Platformer is blank. A subclass must call super().__init__(grid, ...).")
        return self._made

    @property
    def grid(self) -> Grid:
        """The grid that it follows."""
        return self._parts.grid

    @property
    def size(self) -> Point:
        """The body's width and height."""
        size: Point = self._parts.numbers["size"]
        return size

    @property
    def physics(self) -> dict[str, Any]:
        """A copy of the options that it was made with, apart from the cells."""
        return dict(self._parts.numbers)

    @property
    def version(self) -> int:
        """A number that changes with each edit of it or its grid."""
        return self._parts.graph.current_version()

    @property
    def surfaces(self) -> list[tuple[Point, Point]]:
        """The stretches that the body can run along, each as its centre at the left end and at the right."""
        return list_surfaces(self._parts.graph)

    @property
    def flights(self) -> list[PlatformMove]:
        """The jumps, falls and drops of routes: from each take-off, to both ends of each landing."""
        return list_flights(self._parts.graph)

    def path(self, start: Pair, goal: Pair, *, partial: bool = False) -> PlatformRoute:
        """The quickest route between two places of the body's centre.

        An end that is near a surface or a ladder moves onto it. A start in the air falls first. A goal in the
        air is "goal_blocked". With `partial`, a route leads to the ground below such a goal, or as near as it
        can to one that is cut off.
        """
        return route_between(self._parts.graph, start, goal, partial)

    def cells(self, mark: Mark) -> list[Cell]:
        """The cells that are "one_way", "ladders" or "hazards"."""
        return [(x, y) for y, x in np.argwhere(self._parts.marks & _read_mark(mark)).tolist()]

    def mark(self, mark: Mark, cells: Cells) -> None:
        """Add cells to "one_way", "ladders" or "hazards". Walls are edited on the grid."""
        self._parts.graph.mark(_read_cells(self._parts.grid, cells, "cells"), _read_mark(mark), True)

    def unmark(self, mark: Mark, cells: Cells) -> None:
        """Take cells out of "one_way", "ladders" or "hazards"."""
        self._parts.graph.mark(_read_cells(self._parts.grid, cells, "cells"), _read_mark(mark), False)

    def __repr__(self) -> str:
        if not hasattr(self, "_made"):
            return f"<blank {type(self).__name__}>"
        return f"<{type(self).__name__} of {self.grid!r}, for a body of {self.size[0]:g}x{self.size[1]:g}>"

    def _repr_png_(self) -> bytes | None:
        return notebook.png(self)

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            "grid": self._parts.grid,
            **self._parts.numbers,
            **{name: self._parts.marks & bit != 0 for name, bit in MARKS.items()},
            "markings": self._parts.graph.markings,
            "attributes": game_attributes(self, Platformer.__slots__),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: Any) -> None:
        grid = state.get("grid") if isinstance(state, dict) else None
        if isinstance(grid, Grid) and grid._cell_storage.blank:  # it refers to this, and is filled after it
            saves.when_restored(grid, lambda: saves.load(self, state, self._restore))
        else:
            saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        attributes, markings = record.pop("attributes"), record.pop("markings")
        Platformer.__init__(self, **record)
        self._parts.graph.restore(markings)
        set_attributes(self, attributes)


def _read_positive(value: object, name: str) -> float:
    if (number := read_amount(value, name)) < 1e-9:
        raise InvalidValueError(f"{name} must be above 0, not {number:g}.")
    return number


def _read_mark(mark: object) -> int:
    if not isinstance(mark, str) or mark not in MARKS:
        raise InvalidValueError(unknown_name("mark", mark, MARKS))
    return MARKS[mark]


def _read_cells(grid: Grid, cells: Any, name: str) -> Any:
    """An index into an array that is shaped like the grid."""
    try:
        array = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells))
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.dtype == bool and array.shape == (grid.height, grid.width):
        return array
    if array.dtype.kind not in "iuf" or (array.size and (array.shape[-1:] != (2,) or array.ndim > 2)):
        raise InvalidTypeError(
            f"{name} must be (x, y) cells, or booleans shaped like the grid, not {brief(cells)}."
        )
    array = array.reshape(-1, 2)
    if (array != np.floor(array)).any():
        raise InvalidValueError(f"{name} must be cells, whose x and y are whole numbers.")
    if (outside := ((array < 0) | (array >= (grid.width, grid.height))).any(axis=1)).any():
        raise OutOfBoundsError(f"{name} has {tuple(array[outside][0].tolist())}, which is outside the grid.")
    return tuple(array.astype(np.intp).T[::-1])


def _in_cells(grid: Grid, numbers: dict[str, Any]) -> dict[str, Any]:
    """The struct of `_physics.pxd`."""
    cell, (left, top) = grid.cell_size, grid.origin
    width, height = (side / cell for side in numbers["size"])
    run, jump, gravity = (numbers[name] / cell for name in ("run_speed", "jump_speed", "gravity"))
    frame = 1 / numbers["min_frame_rate"]
    if not (LEAST_SIZE <= width <= MOST_SIZE and LEAST_SIZE <= height <= MOST_SIZE):
        raise InvalidValueError(
            f"size must be from {LEAST_SIZE} to {MOST_SIZE} cells each way, not {width:g} by {height:g}. "
            "It is in world units, like the grid's cell_size."
        )
    if max(jump * jump / (2 * gravity), run * (2 * jump / gravity + frame)) > MOST_REACH:
        raise InvalidValueError(
            f"A jump may be at most {MOST_REACH} cells high and long. Give run_speed, jump_speed and "
            "gravity in world units and seconds."
        )
    return {
        "half_width": width / 2,
        "height": height,
        "run": run,
        "jump": jump * JUST_SHORT,
        "climb": numbers["climb_speed"] / cell,
        "max_fall": (numbers["max_fall_speed"] or inf) / cell,
        "gravity": gravity,
        "frame": frame,
        "air_jumps": numbers["air_jumps"],
        "variable_jump": numbers["variable_jump"],
        "origin": {"x": left, "y": top + numbers["y_up"] * grid.height * cell},
        "cell_size": cell,
        "down": -1 if numbers["y_up"] else 1,
    }
