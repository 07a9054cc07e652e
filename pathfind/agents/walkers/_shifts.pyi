from ...core import Path
from ...core.types import Cell
from ...grid import Grid
from ._body import WalkerBody

def shifted_path(path: Path[Cell], by: Cell, grid: Grid) -> Path[Cell]:
    """A path with all its cells moved; empty if one would be off the grid."""

def leaves_its_grid(body: WalkerBody) -> bool:
    """Whether it has a step with an end that is not on its own grid."""

def is_open_from(path: Path[Cell], first: int, grid: Grid) -> bool:
    """Whether no cell of `path[first:]` is a wall."""
