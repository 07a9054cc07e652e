"""Obstacles: shapes laid over a grid's terrain, one by one or read from a game's own objects."""

from typing import TYPE_CHECKING, Any

from ..core._read import as_point
from ..core.errors import StateError
from ..core.saving import reduce_to
from ..core.types import Pair, Point
from ..geometry.shapes import Shape, center_of, moved, read_shape

if TYPE_CHECKING:
    from .grid import Grid


class Obstacle:
    """A shape that blocks the cells under it until it is moved or removed. `grid.add_obstacle` makes one."""

    def __init__(self, grid: "Grid", shape: Shape, margin: float, opaque: bool) -> None:
        self._grid, self._shape, self._margin, self._opaque = grid, shape, margin, opaque
        self._cover = grid._cover_of(shape, margin, opaque)
        grid._cover([self._cover], [])
        self._clearings: int | None = grid._clearings

    @property
    def shape(self) -> Shape:
        """A Circle, `(x, y, w, h)` or a list of corners. Set it to change the obstacle."""
        return self._shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        if self.removed:
            raise StateError("This obstacle was removed. Add a new one.")
        shape = read_shape(shape)
        cover = self._grid._cover_of(shape, self._margin, self._opaque)
        self._grid._cover([cover], [self._cover])
        self._shape, self._cover = shape, cover

    @property
    def center(self) -> Point:
        """The middle of the shape's bounding box."""
        return center_of(self._shape)

    @property
    def removed(self) -> bool:
        """Whether it is gone, by `remove` or by `grid.clear`."""
        return self._clearings != self._grid._clearings

    def move_by(self, offset: Pair) -> None:
        """Shift it by `(dx, dy)` in world units."""
        self.shape = moved(self._shape, *as_point(offset, "offset"))

    def move_to(self, center: Pair) -> None:
        """Put its centre at a point."""
        (x, y), (old_x, old_y) = as_point(center, "center"), self.center
        self.shape = moved(self._shape, x - old_x, y - old_y)

    def remove(self) -> None:
        """Take it off the grid, so that the terrain under it comes back. A second call does nothing."""
        if not self.removed:
            self._grid._cover([], [self._cover])
            self._clearings = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=vars(self))
