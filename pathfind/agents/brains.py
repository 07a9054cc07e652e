"""What a brain is, and the part of a world that updates brains and other machines."""

from collections import Counter
from collections.abc import Callable, Iterable
from reprlib import repr as brief
from typing import Any, Protocol

from ..core.errors import InvalidTypeError
from ..fsm import Machine, Scheduler, Stack


class Brain(Protocol):
    """Whatever decides for an agent or walker: a `Machine`, a `Stack`, or a game's own behaviour tree."""

    def update(self, dt: float, /) -> object:
        """Called at the start of each tick."""

    def send(self, event: str, /, *data: Any) -> object:
        """Called with each event's name and the `Event`."""


class Brains:
    """Machines and stacks go to a scheduler, where one that waits costs nothing. Others run in every tick."""

    def __init__(self) -> None:
        self.machines = Scheduler()
        self._others: dict[int, Brain] = {}  # by id, since a game's class need not be hashable
        self._users: Counter[int] = Counter()

    def add(self, brain: Brain) -> None:
        if isinstance(brain, Machine | Stack):
            self.machines.add(brain)
        elif isinstance(brain, type) or not all(
            callable(getattr(brain, n, None)) for n in ("update", "send")
        ):
            raise InvalidTypeError(
                f"A brain is a Chart, or has update(dt) and send(event, *data); not {brief(brain)}."
            )
        else:
            self.load([brain])

    def remove(self, brain: Brain) -> None:
        if isinstance(brain, Machine | Stack):
            self.machines.remove(brain)
            return
        self._users[id(brain)] -= 1
        if not self._users[id(brain)]:
            del self._users[id(brain)], self._others[id(brain)]

    def update(self, dt: float, guarded: Callable[..., None]) -> None:
        if self.machines:
            guarded(self.machines.update, dt)
        if self._others:
            for key, brain in tuple(self._others.items()):
                if key in self._others:
                    guarded(brain.update, dt)

    def save(self) -> list[Brain]:
        """The game's own brains in the order of updating, each once for every member that has it."""
        return [brain for key, brain in self._others.items() for _ in range(self._users[key])]

    def load(self, others: Iterable[Brain]) -> None:
        for brain in others:
            self._others[id(brain)] = brain
            self._users[id(brain)] += 1
