"""How a search ended."""

from enum import StrEnum
from typing import Any

from . import saves


class Status(StrEnum):
    """How a search ended. Members equal their strings: `path.status == "found"`."""

    FOUND = "found"
    UNREACHABLE = "unreachable"
    START_BLOCKED = "start_blocked"
    GOAL_BLOCKED = "goal_blocked"
    LIMIT = "limit"
    UNPLANNED = "unplanned"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"value": self.value})
