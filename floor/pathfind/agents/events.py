"""What agents and walkers tell the game, and the states that they can be in."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from ..core import Path
from ..core.saving import reduce_to
from ..core.types import Cell, Point


class AgentState(StrEnum):
    """What an agent or walker is doing. Members equal their strings: `agent.state == "moving"`."""

    IDLE = "idle"
    MOVING = "moving"
    ARRIVED = "arrived"
    BLOCKED = "blocked"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return reduce_to(self, self.value)


@dataclass(frozen=True, slots=True)
class Event:
    """What a handler receives.

    Attributes:
        name: "arrive", "blocked" or "link"; for walkers also "leave", "enter" and "touch".
        agent: The agent or walker that it happened to.
        target: The target of the order, as it was given.
        path: The route that was taken.
        reason: Why it is blocked: a path's status, or "crowded", "cornered", "target_removed", "occupied"
            or "step_refused".
        cell: The cell that a walker leaves, enters, touches, arrives in or cannot step to.
        link: The two ends of the link that was used.
    """

    name: str
    agent: Any
    target: Any = None
    path: Path | None = None
    reason: str | None = None
    cell: Cell | None = None
    link: tuple[Point, Point] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, *(getattr(self, field.name) for field in fields(self)))
