"""What a ray runs into."""

from typing import Any, NamedTuple

from ...core import saves
from ...core.types import Cell, Point


class Hit(NamedTuple):
    """Where a ray first touches an opaque cell or a mesh's wall.

    `normal` is `(0, 0)` if the ray starts inside one. `cell` is None on a mesh of polygons.
    """

    point: Point
    cell: Cell | Any
    normal: Point
    distance: float

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, self._asdict())
