"""Order: the handle that the game gets for each order, and the Intent behind it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from ...core import saves
from ...core.errors import InvalidTypeError
from ...core.types import Point
from ...geometry.anchors import Part
from ..body._target import Target
from ..body.options import Options, read_options
from ..events import Handler
from ..handles import Handle, Outcome
from ..perception.nearest import Seeking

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
    set_off: tuple[float, Point] | None = None  # for its last straight run: how far the threat was, and where


@dataclass(slots=True, eq=False)
class Intent(Outcome):
    """What an order asks for. The life cycle writes it."""

    kind: Kind = "drive"
    target: Any = None
    options: Options = read_options()  # noqa: RUF009  # immutable
    on_arrive: Handler | None = None
    on_blocked: Handler | None = None
    given: int = 0  # the tick in which it was last given
    ending: Ending | None = None
    roaming: Wandering | Fleeing | None = None
    seeking: Seeking | None = None  # for `Nearest`, whose present choice is the `target`
    order: Any = None  # its handle, for as long as it is its agent's last

    @property
    def subject(self) -> Any:
        """The target as the game knows it."""
        return self.target.thing if isinstance(self.target, Part) else self.target

    @property
    def has_handlers(self) -> bool:
        return self.on_arrive is not None or self.on_blocked is not None


class Order(Handle):
    """One order to an agent. Every order returns one, and a repeat in each frame returns the same one.

    `navigate_to` and `follow` end as "arrived" or "blocked". The others go on until they are "stopped" or
    "replaced", or are "blocked" because their target was removed. `await order` gives its `result`.
    """

    __slots__ = ("_agent",)
    _agent: Any

    def __init__(self, *arguments: object, **options: object) -> None:
        raise InvalidTypeError("Orders come from an agent's navigate_to, chase and the like.")

    def stop(self) -> None:
        """End it as "stopped", if it is still under way. The agent stands idle, and no event fires."""
        if not self.done:
            self._agent.stop()

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce(self, {"agent": self._agent, **self._outcome.save(), "attributes": vars(self)})

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, saved: dict[str, Any]) -> None:
        self._agent = saved["agent"]
        intent_of(self).load(saved)
        vars(self).update(saved["attributes"])


def new_order(agent: object, intent: Intent) -> Order:
    order = Order.__new__(Order)
    order._agent, order._outcome = agent, intent
    return order


def intent_of(order: Order) -> Intent:
    """An order that is being restored gets a blank one, which it and its world each fill their part of."""
    if not hasattr(order, "_outcome"):
        order._outcome = Intent()
    assert isinstance(order._outcome, Intent)
    return order._outcome
