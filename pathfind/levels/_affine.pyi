from collections.abc import Iterable
from typing import Any, final

from ..core.types import Point

@final
class Affine:
    """The map from `(x, y)` to `(xx * x + xy * y + dx, yx * x + yy * y + dy)`."""

    xx: float
    dx: float
    dy: float
    def __init__(
        self, xx: float = 1, xy: float = 0, yx: float = 0, yy: float = 1, dx: float = 0, dy: float = 0
    ) -> None: ...
    def coefficients(self) -> tuple[float, float, float, float, float, float]: ...
    def __call__(self, x: Any, y: Any) -> tuple[Any, Any]: ...
    def each(self, points: Iterable[Point]) -> list[Point]: ...
    def then(self, other: Affine) -> Affine: ...
    def moved(self, x: float, y: float) -> Affine: ...
    def linear(self) -> Affine:
        """The same map for directions and offsets."""
    def turned(self, degrees: float) -> Affine:
        """This map followed by a turn about the origin, clockwise when y points down."""
    def inverse(self) -> Affine: ...
