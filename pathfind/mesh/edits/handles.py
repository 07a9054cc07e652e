"""The handles by which a game changes and removes what it has added to a mesh."""

from math import inf
from typing import Any, Protocol

from ...core import saves
from ...core._read import as_point, read_amount
from ...core.errors import InvalidValueError, StateError
from ...core.types import Pair, Point
from ...geometry.game_objects import read_shape
from ...geometry.shapes import Shape, center_of, moved, shape_record
from ...grid.links import BaseLink, Crossing
from ._edits import Edits

LEAST_COST = 1e-15


class _Mesh(Protocol):
    @property
    def _edits(self) -> Edits: ...


class MeshLink(BaseLink[Point]):
    """A way from `start` to `end` for `cost`, and back if `two_way`. `mesh.add_link` makes one."""

    __slots__ = ("_mesh",)

    def __init__(self, mesh: _Mesh, start: Point, end: Point, crossing: Crossing, two_way: bool) -> None:
        self._mesh, self._serial = mesh, mesh._edits.new_serial()
        self._start, self._end, self._crossing, self._two_way = start, end, crossing, two_way
        mesh._edits.set_link(self._serial, (start, end, crossing, two_way))

    def remove(self) -> None:
        """Take it off the mesh. A second call does nothing."""
        self._mesh._edits.set_link(self._serial, None)

    def __reduce__(self) -> tuple[Any, ...]:
        link = self._start, self._end, *self._crossing, self._two_way
        return saves.reduce(
            self, {"mesh": self._mesh, "serial": self._serial, "link": link, "attributes": vars(self)}
        )

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._mesh, self._serial = record["mesh"], record["serial"]
        self._start, self._end, *crossing, self._two_way = record["link"]
        self._crossing = Crossing(*crossing)
        vars(self).update(record["attributes"])


class _ShapeHandle:
    __slots__ = ("__dict__", "__weakref__", "_cost", "_mesh", "_serial", "_shape")

    def __init__(self, mesh: _Mesh, shape: Shape, cost: float) -> None:
        self._mesh, self._serial, self._shape, self._cost = mesh, mesh._edits.new_serial(), shape, cost
        mesh._edits.set_shape(self._serial, shape, cost)

    def _change(self, shape: Shape, cost: float) -> None:
        if self.removed:
            raise StateError(f"This {type(self).__name__} was removed. Add a new one.")
        self._mesh._edits.set_shape(self._serial, shape, cost)
        self._shape, self._cost = shape, cost

    @property
    def shape(self) -> Shape:
        """A Circle, `(x, y, w, h)` or a list of corners. Set it to change it."""
        return self._shape.copy() if isinstance(self._shape, list) else self._shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        self._change(read_shape(shape), self._cost)

    @property
    def center(self) -> Point:
        """The middle of the shape's bounding box."""
        return center_of(self._shape)

    @property
    def removed(self) -> bool:
        """Whether it is gone."""
        edits = self._mesh._edits
        return self._serial not in (edits.obstacles if self._cost == inf else edits.areas)

    def move_by(self, offset: Pair) -> None:
        """Shift it by `(dx, dy)`."""
        self._change(moved(self._shape, *as_point(offset, "offset")), self._cost)

    def move_to(self, center: Pair) -> None:
        """Put its centre at a point."""
        (x, y), (old_x, old_y) = as_point(center, "center"), self.center
        self._change(moved(self._shape, x - old_x, y - old_y), self._cost)

    def remove(self) -> None:
        """Take it off the mesh. A second call does nothing."""
        self._mesh._edits.set_shape(self._serial, None, self._cost)

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            "mesh": self._mesh,
            "serial": self._serial,
            "shape": shape_record(self._shape),
            "cost": self._cost,
        }
        return saves.reduce(self, record | {"attributes": vars(self)})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._mesh, self._serial, self._cost = record["mesh"], record["serial"], record["cost"]
        self._shape = record["shape"]["value"]
        vars(self).update(record["attributes"])


class MeshObstacle(_ShapeHandle):
    """A wall on a mesh of polygons, until it is moved or removed. `mesh.add_obstacle` makes one."""

    __slots__ = ()


class Area(_ShapeHandle):
    """A shape in which a mesh's ground has another cost, until it is removed. `mesh.add_area` makes one."""

    __slots__ = ()

    @property
    def cost(self) -> float:
        """What a unit of length costs in it. Set it to change it."""
        return self._cost

    @cost.setter
    def cost(self, cost: float) -> None:
        self._change(self._shape, read_cost(cost))


def read_cost(cost: object) -> float:
    if (value := read_amount(cost, "cost")) < LEAST_COST:
        raise InvalidValueError(
            f"An area's cost must be at least {LEAST_COST:g}. For a wall, use add_obstacle."
        )
    return value
