"""What a ray runs into."""

from typing import Any, NamedTuple

from ...core.saving import reduce_to
from ...core.types import Cell, Point


class Hit(NamedTuple):
    """Where a ray first touches an opaque cell. `normal` is `(0, 0)` if the ray starts inside one."""

    point: Point
    cell: Cell
    normal: Point
    distance: float

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, *self)
