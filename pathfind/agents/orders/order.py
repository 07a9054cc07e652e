"""An order as Python keeps it: its target, its checked options and its handlers."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from ...core.types import Point
from ..body._target import Target
from ..body.options import Options
from ..events import Handler

Kind: TypeAlias = Literal["navigate_to", "chase", "follow", "drive", "flee", "wander"]


class Ending(NamedTuple):
    """How things stood when an order ended. A repeat of it stays ended while they stand so."""

    position: Point
    goal: Point
    map_version: int


@dataclass(slots=True)
class Wandering:
    distance: float
    pause: tuple[float, float]
    home: Point


@dataclass(slots=True)
class Fleeing:
    distance: float
    threat: Target
    reported: str | None = None  # the last event, which does not fire twice in a row
    cut_off: bool = False  # no way was found to the last place that it picked


@dataclass(slots=True)
class Order:
    kind: Kind
    target: Any
    options: Options
    on_arrive: Handler | None = None
    on_blocked: Handler | None = None
    given: int = 0  # the tick in which it was last given
    ending: Ending | None = None
    roaming: Wandering | Fleeing | None = None

    @property
    def has_handlers(self) -> bool:
        return self.on_arrive is not None or self.on_blocked is not None
