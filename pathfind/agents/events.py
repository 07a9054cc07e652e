"""What agents and walkers tell the game, who listens, and the queue that delivers it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

from ..core import Path, saves
from ..core.errors import InvalidTypeError, keep_first
from ..core.types import Cell, Point
from .brains import Brain

if TYPE_CHECKING:
    import typing_extensions

    import pathfind

    Who = typing_extensions.TypeVar("Who", covariant=True, default="pathfind.Agent | pathfind.Walker")
else:
    Who = TypeVar("Who", covariant=True)

Function = TypeVar("Function", bound=Callable[..., object] | None)
AgentEventName: TypeAlias = Literal["arrive", "blocked", "link"]
WalkerEventName: TypeAlias = Literal["leave", "enter", "link", "touch", "blocked", "arrive"]


@dataclass(frozen=True, slots=True)
class Event(Generic[Who]):
    """What a handler receives. In annotations, `Event[Agent]` and `Event[Walker]` say whose it is.

    Attributes:
        name: "arrive", "blocked" or "link"; for walkers also "leave", "enter" and "touch".
        agent: The agent or walker that it happened to.
        target: The target of the order, as it was given.
        path: The route that was taken.
        reason: Why it is blocked: a path's status, or "stuck", "crowded", "cornered", "target_removed",
            "occupied" or "step_refused".
        cell: The cell that a walker leaves, enters, touches, arrives in or cannot step to.
        link: The two ends of the link that was used.
        kind: That link's `kind`.
    """

    name: WalkerEventName
    agent: Who
    target: Any = None
    path: Path[Any] | None = None
    reason: str | None = None
    cell: Cell | None = None
    link: tuple[Point, Point] | None = None
    kind: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {each.name: getattr(self, each.name) for each in fields(self)})


Handler: TypeAlias = Callable[[Event[Any]], object]


def read_function(function: Function, name: str) -> Function:
    if function is not None and not callable(function):
        raise InvalidTypeError(f"{name} must be a function, not {brief(function)}.")
    return function


@dataclass(slots=True)
class Listeners:
    """Those who hear the events of one agent or walker."""

    handlers: dict[str, tuple[Handler, ...]] = field(default_factory=dict)
    brain: Brain | None = None
    removed: bool = False  # from its world, so nothing more will be heard
    early_sprite: Callable[[], object] | None = None  # attaches one that came while the member was blank

    def hear(self, name: str) -> bool:
        return self.brain is not None or name in self.handlers


class Dispatcher:
    """Calls the game's code where it may do anything, and holds its errors until the work is done."""

    def __init__(self) -> None:
        self.calls: deque[tuple[object, Callable[..., object], tuple[Any, ...]]] = deque()
        self.dispatching = False
        self.errors: list[Exception] = []
        self._removed: set[object] = set()  # members whose queued calls are void

    def announce(self, event: Event[Any], listeners: Listeners | None, first: Handler | None = None) -> None:
        """Queue a call to each who listens: the order's own handler, the others, and then the brain."""
        if first is not None:
            self.calls.append((event.agent, first, (event,)))
        if listeners is not None:
            for handler in listeners.handlers.get(event.name, ()):
                self.calls.append((event.agent, handler, (event,)))
            if listeners.brain is not None:
                self.calls.append((event.agent, listeners.brain.send, (event.name, event)))

    def queue(self, function: Callable[..., object], *arguments: object) -> None:
        """Queue a call that is made even if its member is removed first."""
        self.calls.append((None, function, arguments))

    def forget(self, member: object) -> None:
        if self.calls:
            self._removed.add(member)

    def dispatch(self) -> None:
        was_dispatching, self.dispatching = self.dispatching, True
        try:
            while self.calls:
                member, function, arguments = self.calls.popleft()
                if member not in self._removed:
                    self.guarded(function, *arguments)
            self._removed.clear()
        finally:
            self.dispatching = was_dispatching

    def guarded(self, function: Callable[..., object], *arguments: object) -> None:
        try:
            function(*arguments)
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        self.errors.append(error)

    def raise_errors(self) -> None:
        if self.errors:
            first, *others = self.errors
            self.errors = []
            for error in others:
                keep_first(first, error)
            raise first

    def save(self) -> list[dict[str, Any]]:
        return [
            {"member": member, "function": function, "arguments": arguments}
            for member, function, arguments in self.calls
            if member not in self._removed
        ]

    def load(self, saved: list[dict[str, Any]]) -> None:
        self.calls.extend((each["member"], each["function"], tuple(each["arguments"])) for each in saved)
