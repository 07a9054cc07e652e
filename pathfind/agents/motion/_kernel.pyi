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
    def __init__(self, terrain_speed: bool, under_gravity: bool) -> None: ...
    def vectors(self, name: str) -> NDArray[np.float64]:
        """A read-only array of every body's "position", "velocity" or "facing"."""
    def states(self) -> NDArray[np.str_]: ...
    def save(self) -> tuple[int, list[Body], Any]: ...
    def load_detours(self, queue: Iterable[Body], running: Body | None, search: Any) -> None: ...
    def load(self, first_check: int, requests: list[Body]) -> None: ...
    def locate(self, targets: list[Target], fail: Callable[[Exception], object]) -> list[Target]:
        """Read every moving target, and return those that have left their world.

        One that raises keeps its last position, and `fail` gets the error.
        """
    def check_ways(self, now: float, dt: float) -> list[Body]:
        """Let each body react to its target and the map. Returns those who need a search."""
    def deliver(self, body: Body, route: Path[Point], start: Point, goal: Point, version: int) -> bool:
        """Hand a body the answer to its search, and say whether it could join the route.

        `version` is that of the map that was searched.
        """
    def deliver_first_leg(self, body: Body, leg: Path[Point], version: int) -> None: ...
    def consult_field(self, target: Target) -> None:
        """Its field has news, which those who follow it or wait for a search should have in this tick."""
    def move(self, dt: float) -> None: ...
    def off_site(self) -> list[Body]:
        """The bodies in an atlas that may be on another map now."""
    def take_reports(self) -> list[tuple[Body, Any, Any]]:
        """What has happened, as `(body, event, detail)`."""
