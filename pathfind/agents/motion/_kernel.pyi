from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import Path
from ...core.types import Point
from ..body._body import Body
from ..body._target import Target

class Kernel:
    """Runs a world's bodies. Its lists must not change during a phase, which the world's lock ensures."""
    def add(self, body: Body) -> None: ...
    def replace(self, bodies: Iterable[Body]) -> None: ...
    def snapshot(self, of_velocities: bool) -> NDArray[np.float64]: ...
    def save(self) -> tuple[int, list[Body]]: ...
    def load(self, first_check: int, requests: list[Body]) -> None: ...
    def locate(self, targets: list[Target], fail: Callable[[Exception], object]) -> None:
        """Read every moving target. One that raises keeps its last position, and `fail` gets the error."""
    def check_ways(self, now: float, dt: float) -> list[Body]:
        """Let each body react to its target and the map. Returns those who need a search."""
    def deliver(self, body: Body, route: Path[Point], start: Point, goal: Point, version: int) -> None:
        """Hand a body the answer to its search. `version` is that of the map that was searched."""
    def dismiss(self, body: Body) -> None:
        """Withdraw a body's request, because a flow field will serve it."""
    def move(self, dt: float) -> list[tuple[Body, Any, Any]]:
        """Move everybody, and return what happened as `(body, event, detail)`."""
