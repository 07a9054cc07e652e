"""Where cells, arrows and routes lie in the world, as arrays."""

from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core import InvalidTypeError, Path
from ..geometry.rings import Floats
from ..grid import Grid, HexGrid

AnyGrid: TypeAlias = Grid | HexGrid
Window: TypeAlias = tuple[slice, slice]  # rows, then columns

SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # in the order of a cell's bits for closed sides
MOST_CELLS_ACROSS = 2048  # past this, cells are smaller than any screen's pixels, and some are skipped


class Layout:
    """The places of a grid's cells. Without a grid they are unit squares."""

    def __init__(self, grid: AnyGrid | None) -> None:
        self.grid = grid
        self.origin = np.array(grid.origin if grid is not None else (0.0, 0.0))
        self.size = np.ones(2) * (grid.cell_size if grid is not None else 1)
        self.step, self.shove = self.size, np.zeros((2, 2))  # `shove[axis]` moves that axis's odd lines
        self.first = self.origin + self.size / 2
        self.outline = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * self.size / 2
        self.hexagonal = isinstance(grid, HexGrid)
        if isinstance(grid, HexGrid):
            self.first = np.array(grid.cell_center((0, 0)))
            self.outline = np.array(grid.cell_corners((0, 0))) - self.first
            across = int(grid.layout.endswith("r"))
            self.step = self.size.copy()
            self.step[across] = self.size[across] / 2 + abs(self.outline[1, across])
            self.shove[across, 1 - across] = self.size[1 - across] * (0.5 if "odd" in grid.layout else -0.5)

    def centers(self, cells: Any) -> Floats:
        cells = np.asarray(cells, np.int64)
        centers: Floats = self.first + cells * self.step + (cells & 1) @ self.shove
        return centers

    def bounds(self, width: int, height: int) -> Floats:
        """The least and greatest corners of a grid."""
        far = self.origin + (np.array([width, height]) - 1) * self.step + self.size
        return np.array([self.origin, far + np.abs(self.shove).sum(axis=0)])

    def window(self, shape: tuple[int, ...], view: Floats | None) -> Window:
        """The cells of a `[y, x]` array that a box of the world shows."""
        low, high = np.zeros(2), np.array(shape[1::-1], float)
        if view is not None:
            low, high = np.clip((view - self.origin) // self.step + [[-int(self.hexagonal)], [1]], 0, high)
        stride = max(int(np.ceil((high - low).max() / MOST_CELLS_ACROSS)), 1)
        return slice(int(low[1]), int(high[1]), stride), slice(int(low[0]), int(high[0]), stride)

    def box(self, window: Window) -> Floats:
        rows, columns = window
        box: Floats = self.origin + self.step * [(columns.start, rows.start), (columns.stop, rows.stop)]
        return box

    def points(self, path: Path) -> Floats:
        """A path in world units, whether it is of cells or of points."""
        return self.centers(path) if of_cells(path) else np.asarray(path, float)


def of_cells(path: Path) -> bool:
    return np.asarray(path).dtype.kind == "i"


def read_path(points: Any) -> Path:
    return points if isinstance(points, Path) else Path(points)


def read_cells(cells: Any) -> NDArray[np.int64]:
    """An `(n, 2)` array from a collection of cells or a `[y, x]` mask."""
    if isinstance(cells, np.ndarray) and cells.dtype == bool and cells.ndim == 2:
        return np.argwhere(cells)[:, ::-1]
    points = np.array(Path(cells), np.float64)
    if (points % 1).any():
        raise InvalidTypeError(f"Cells are whole numbers, not {brief(cells)}. For a route, use Path(points).")
    return points.astype(np.int64)


def cells_in(window: Window, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The cells that a mask of a window picks."""
    rows, columns = window
    cells: NDArray[np.int64] = np.argwhere(chosen)[:, ::-1] * rows.step + (columns.start, rows.start)
    return cells


def strokes(points: Floats, jumps: tuple[int, ...]) -> Floats:
    """The segments of a route, dashed where it jumps."""
    segments, jumped = np.stack([points[:-1], points[1:]], axis=1), np.array(jumps, np.intp) - 1
    return np.concatenate([np.delete(segments, jumped, axis=0), dashes(segments[jumped])])


def dashes(segments: Floats, count: int = 8) -> Floats:
    shares = np.linspace(0, 1, 2 * count)[:, None]
    return (segments[:, :1] * (1 - shares) + segments[:, 1:] * shares).reshape(-1, 2, 2)


def arrow_heads(segments: Floats, size: float) -> Floats:
    """Two strokes at the end of each segment."""
    tips, ways = segments[:, 1], segments[:, 1] - segments[:, 0]
    ways = ways * size / np.maximum(np.hypot(*ways.T), 1e-300)[:, None]
    sideways = ways[:, ::-1] * (0.7, -0.7)
    return np.concatenate([np.stack([tips - ways + each, tips], axis=1) for each in (sideways, -sideways)])


def passage_marks(grid: Grid) -> tuple[Floats, Floats]:
    """The sides that are closed either way, and arrows over those that can still be crossed one way."""
    closed, layout = grid._cell_storage.closed_sides, Layout(grid)
    cells = np.argwhere(closed)[:, ::-1]
    bars, arrows = [], []
    for bit, side in enumerate(SIDES):
        marked = cells[closed[cells[:, 1], cells[:, 0]] & (0x11 << bit) != 0]
        beyond = np.clip(marked + side, 0, (grid.width - 1, grid.height - 1))
        here, there = closed[marked[:, 1], marked[:, 0]], closed[beyond[:, 1], beyond[:, 0]]
        outward = (here >> bit | there >> (4 + (bit ^ 2))) & 1 == 0
        inward = (here >> (4 + bit) | there >> (bit ^ 2)) & 1 == 0
        half = side * layout.size / 2
        middles = layout.centers(marked) + half
        bars.append(np.stack([middles - half[::-1], middles + half[::-1]], axis=1))
        crossings = np.stack([middles - 0.6 * half, middles + 0.6 * half], axis=1)
        arrows += [crossings[outward], crossings[inward, ::-1]]
    ways = np.concatenate(arrows)
    return np.concatenate(bars), np.concatenate([ways, arrow_heads(ways, 0.2 * grid.cell_size)])
