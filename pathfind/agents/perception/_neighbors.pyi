from typing import Any

from ...core.types import Point

class Neighbors:
    """It takes the world's lock itself."""
    def __init__(self, lock: object) -> None: ...
    def add(self, body: object) -> None:
        """Take in the `Body` of an agent, or a `WalkerBody`."""
    def remove(self, body: object) -> None: ...
    def update(self, body: object) -> None:
        """Follow one body whose position or group may have changed."""
    def set_offset(self, body: object, offset: Point) -> None:
        """A walker counts as being this far from its `position`."""
    def position_of(self, member: Any, beside: object) -> Point | None:
        """Where a member is, in the coordinates of the body `beside`; None if it is in another region."""
    def expire(self) -> None:
        """Note that any body may have moved."""
    def within(self, point: object, distance: object, group: object, excluded: object) -> list[Any]:
        """The members within a distance, but for `excluded`, nearest first."""
    def nearest(self, point: object, max_distance: object, group: object, excluded: object) -> Any:
        """The nearest member but for `excluded`, or None."""
