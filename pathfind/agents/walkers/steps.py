"""The steps that a walker can be told to take, and how directions and cells are read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...core import saves
from ...core._read import as_point, read_whole
from ...core.errors import InvalidValueError, unknown_name
from ...core.types import Cell, Pair
from ...grid import Grid, HexGrid

COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
Direction: TypeAlias = str | Pair


def read_direction(direction: Direction) -> Cell:
    if isinstance(direction, str):
        if direction.upper() not in COMPASS:
            raise InvalidValueError(unknown_name("direction", direction, COMPASS))
        return COMPASS[direction.upper()]
    dx, dy = (read_whole(each, "A direction's x and y", -1, 1) for each in as_point(direction, "A direction"))
    if not (dx or dy):
        raise InvalidValueError("(0, 0) is not a direction.")
    return dx, dy


def read_cell(cell: Pair) -> Cell:
    x, y = (read_whole(each, "A cell's x and y", -(2**53), 2**53) for each in as_point(cell, "A cell"))
    return x, y


@dataclass(frozen=True)
class Face:
    """A step that turns a walker on the spot. A direction is "N", "NE", "E" and so on, or `(dx, dy)`."""

    direction: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "direction", read_direction(self.direction))

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"direction": self.direction})


@dataclass(frozen=True)
class Teleport:
    """A step that puts a walker in any free cell at once."""

    cell: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", read_cell(self.cell))

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"cell": self.cell})


Step: TypeAlias = Direction | Face | Teleport
CheckedStep: TypeAlias = Cell | Face | Teleport


def read_cell_of(grid: Grid | HexGrid, cell: Pair) -> Cell:
    grid.cell_center(cell)  # raises for a cell outside the grid
    return read_cell(cell)


def read_steps(grid: Grid | HexGrid, steps: Iterable[Step]) -> list[CheckedStep]:
    checked = [step if isinstance(step, Face | Teleport) else read_direction(step) for step in steps]
    for step in checked:
        if isinstance(step, Teleport):
            read_cell_of(grid, step.cell)
    return checked
