from typing import Any

class Neighbors:
    """It takes the world's lock itself."""
    def __init__(self, lock: object) -> None: ...
    def add(self, body: object) -> None:
        """Take in the `Body` of an agent, or a `WalkerBody`."""
    def remove(self, body: object) -> None: ...
    def update(self, body: object) -> None:
        """Follow one body whose position or group may have changed."""
    def expire(self) -> None:
        """Note that any body may have moved."""
    def within(self, point: object, distance: object, group: object, excluded: object) -> list[Any]:
        """The members within a distance, but for `excluded`, nearest first."""
    def nearest(self, point: object, max_distance: object, group: object, excluded: object) -> Any:
        """The nearest member but for `excluded`, or None."""
