from ...core.types import Point
from ...grid import Grid

def new_mosaic(grids: list[Grid], origin: Point, width: int, height: int) -> Grid:
    """A grid of walls, of no use until `lay_walls` has given them costs."""

def lay_walls(mosaic: Grid, top: int, height: int) -> None:
    """For rows of a new mosaic. They read as walls already, so it is no edit."""

def paste(mosaic: Grid, grid: Grid, x: int, y: int, since: int) -> int:
    """Copy what has changed in a grid since a version, which may be 0. Returns its version."""

def wall_off(mosaic: Grid, x: int, y: int, width: int, height: int) -> None:
    """Remove the links that end there first."""

def take_stock(mosaic: Grid, grids: list[Grid], width: int, height: int) -> None:
    """After edits, make what searches go by the same as in a new mosaic of grids that span so many cells."""
