from ...core.types import Point
from ...geometry.shapes import Shape
from ...grid.links import Crossing
from ..build._convex_parts import ConvexParts

class Edits:
    links: dict[int, tuple[Point, Point, Crossing, bool]]
    obstacles: dict[int, ConvexParts]
    areas: dict[int, ConvexParts]
    def new_serial(self) -> int: ...
    def set_link(self, serial: int, link: tuple[Point, Point, Crossing, bool] | None) -> None:
        """A link is its start, end, crossing and whether it is two-way. None removes it."""
    def set_shape(self, serial: int, shape: Shape | None, cost: float) -> None:
        """An infinite cost makes it an obstacle. A shape of None removes it."""
