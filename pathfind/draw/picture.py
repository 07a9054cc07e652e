"""Picture: a drawer with its own image, for PNG files and notebooks."""

import os
from io import BytesIO
from typing import Any

import numpy as np

from ..agents import Agent, Walker, World
from ..core import InvalidValueError, MissingExtraError, Path
from ..core._read import read_whole
from ..geometry.rings import Floats
from ..graph import Atlas, Graph, NodeField, NodePath
from ..grid import DistanceField, Grid, HexGrid, PathSearch
from ..mesh import NavMesh
from ..platformer import Platformer
from .canvas import Pixels
from .colors import FLOOR, WALL
from .drawer import Drawer, flatten, members_of, mesh_shapes
from .graphs import points_in
from .layout import Layout, read_cells
from .on_pillow import PillowCanvas

MAX_SIZE = 8192
PADDING = 0.05  # of the picture, round things that have no grid to frame them


class Picture(Drawer):
    """An image of some things, framed on the first. It needs Pillow, and shows in a notebook.

    The things are those of `Drawer.draw`; a world that comes first brings its map. The methods of `Drawer`
    add more.

    Args:
        size: The most pixels on its longer side, up to 8192. It is made less if that gives whole cells.
        y_up: Draw y upwards, as arcade does. By default, only for a `Platformer` that has `y_up`.
    """

    def __init__(self, *things: Any, size: int = 800, y_up: bool | None = None) -> None:
        size, drawn = read_whole(size, "size", 1, MAX_SIZE), _with_map(flatten(things))
        if not drawn:
            raise InvalidValueError("A Picture needs something to show, such as a grid.")
        first = drawn[0]
        if y_up is None:
            y_up = isinstance(first, Platformer) and first.physics["y_up"]
        if isinstance(first, NavMesh | Platformer) and first.grid is not None:
            first = first.grid
        low, high = _frame(first)
        scale = size / float((high - low).max())
        if isinstance(first, Grid) and scale * first.cell_size > 1:
            scale = (scale * first.cell_size + 1e-9) // 1 / first.cell_size
        width, height = np.maximum(((high - low) * scale).round(), 1).astype(int).tolist()
        self._sheet = PillowCanvas(
            (width, height), WALL if isinstance(drawn[0], NavMesh | HexGrid) else FLOOR
        )
        super().__init__(
            self._sheet,
            scale=(scale, -scale) if y_up else scale,
            offset=(-low[0] * scale, high[1] * scale if y_up else -low[1] * scale),
        )
        self.draw(*drawn)

    @property
    def pixels(self) -> Pixels:
        """A new `[y, x, 3]` array of its colours."""
        return np.array(self._sheet.finished())

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        buffer = BytesIO()
        self._sheet.finished().save(buffer, "PNG")
        return buffer.getvalue()

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write an image file, in the format that its name ends with."""
        try:
            self._sheet.finished().save(file)
        except (ValueError, KeyError) as error:
            raise InvalidValueError(
                f"Cannot save {file} ({error}). Use a name that ends with .png."
            ) from None

    def _repr_png_(self) -> bytes:
        return self.png()


def notebook_png(thing: Any) -> bytes | None:
    """`None` makes a notebook show the text instead."""
    try:
        return Picture(thing, size=480 if isinstance(thing, Grid | HexGrid) else 320).png() if thing else None
    except MissingExtraError:
        return None


def _with_map(things: list[Any]) -> list[Any]:
    if things and isinstance(things[0], World) and things[0].nav is not None:
        if isinstance(things[0].nav, Atlas):
            raise InvalidValueError(
                "Draw one map of an atlas: Picture(atlas[name]).atlas(atlas, name, world)."
            )
        return [things[0].nav, *things]
    return things


def _frame(thing: Any) -> Floats:
    """The least and greatest corners of the part of the world to show."""
    if isinstance(thing, Grid | HexGrid):
        return Layout(thing).bounds(thing.width, thing.height)
    if isinstance(thing, DistanceField):
        return Layout(None).bounds(*thing.distances.shape[::-1])
    if isinstance(thing, NavMesh):
        points = np.concatenate([np.empty((0, 2)), *(each.reshape(-1, 2) for each in mesh_shapes(thing)[0])])
    elif isinstance(thing, Graph | NodeField | NodePath):
        points = points_in(thing)
    elif isinstance(thing, Path):
        points = Layout(None).points(thing)
    elif isinstance(thing, World | Agent | Walker):
        points = np.reshape([each.position for each in members_of(thing)], (-1, 2))
    else:
        cells = read_cells(thing.explored if isinstance(thing, PathSearch) else thing)
        points = np.vstack([cells, cells + 1])
    if not len(points):
        points = np.zeros((1, 2))
    low, high = points.min(axis=0), points.max(axis=0)
    padding = max((high - low).max() * PADDING or 1.0, np.abs(points).max() * 1e-9)
    return np.array([low - padding, high + padding])
