from typing import Any

from ...core.types import Point
from ..maps._map import FlowField

class Target:
    """A target, read once a tick for all its `followers`. `Body.as_target` makes one of an agent."""

    source: Any
    member: Any
    field: FlowField | None
    followers: int
    key: Any
    frame: Any
    def __init__(self, target: object, member: object = None) -> None: ...
    @staticmethod
    def restored(source: object, at: Point) -> Target:
        """One that was saved. The source may still be blank, so it is not looked at before the next tick."""
    def copy(self) -> Target:
        """One that nobody follows yet."""
    def put_in(self, frame: Any) -> None:
        """Give a frame to one that has just been read. An agent's body is in its region's coordinates already."""
    def last_seen(self, at: Point) -> None: ...
    @property
    def point(self) -> Point: ...
    @property
    def moves(self) -> bool: ...
    def resembles(self, target: object) -> bool:
        """Whether both are points, rects or functions: things that a game may make anew in each frame."""
    def locate(self) -> bool:
        """Read where the target is, which runs the game's code. False for one that has left its world."""
