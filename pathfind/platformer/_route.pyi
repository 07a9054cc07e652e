from typing import Any, Literal, final

from ..core import Path
from ..core.types import Pair, Point
from .controls import Controls

@final
class PlatformRoute(Path[Point]):
    """A `Path` of body centres under gravity, whose `cost` is in seconds. `Platformer.path` returns one."""

    def __init__(self, path: Path[Point], physics: dict[str, Any], stretches: list[Any]) -> None: ...
    @property
    def moves(self) -> tuple[PlatformMove, ...]:
        """Its runs, jumps, falls, drops, climbs and links, in order."""

@final
class PlatformMove:
    """One of a route's `moves`."""

    def __init__(self, route: PlatformRoute, index: int) -> None: ...
    @property
    def kind(self) -> Literal["run", "jump", "fall", "drop", "climb", "link"]:
        """One of "run", "jump", "fall" (off an edge or a ladder), "drop" (through a platform), "climb" and "link"."""
    @property
    def start(self) -> Point:
        """Where the body's centre is before it."""
    @property
    def end(self) -> Point:
        """Where the body's centre is after it."""
    @property
    def points(self) -> list[Point]:
        """The body's centres along it, with both ends."""
    @property
    def duration(self) -> float:
        """The seconds that it takes."""
    def controls(self, position: Pair, dt: float, *, fall_speed: float = 0.0, jumps: int = 0) -> Controls:
        """What to press in the next frame of this move, for a game that has no `World`.

        Args:
            position: The body's centre.
            dt: The seconds that the frame lasts.
            fall_speed: How fast it came down in the last frame; negative if it rose.
            jumps: How many jumps it has made in this move.
        """
