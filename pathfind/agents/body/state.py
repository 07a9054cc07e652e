"""The states that agents and walkers can be in."""

from enum import StrEnum
from typing import Any

from ...core import saves


class AgentState(StrEnum):
    """What an agent or walker is doing. Members equal their strings: `agent.state == "moving"`."""

    IDLE = "idle"
    MOVING = "moving"
    ARRIVED = "arrived"
    BLOCKED = "blocked"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"value": self.value})
