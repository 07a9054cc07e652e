"""Turn: a token that lets several machines act one at a time."""

from typing import TYPE_CHECKING, Any, cast

from ..core.errors import keep_first
from ..core.saving import reduce_to
from ._engine import Engine

if TYPE_CHECKING:
    from .machine import Machine


class Turn:
    """A token shared through `chart.start(owner, turn=token)`.

    Only its holder can be in a state with `turn=True`. It comes back when the holder leaves that state
    for any reason, and goes to the machine that has waited longest and still wants it.
    """

    __slots__ = ("__weakref__", "_holder", "_line")

    def __init__(self) -> None:
        self._holder: Engine | None = None
        self._line: dict[Engine, None] = {}

    @property
    def holder(self) -> "Machine | None":
        """The machine whose turn it is, if any."""
        return cast("Machine | None", self._holder)

    def _ask(self, machine: Engine) -> bool:
        if self._holder is None or self._holder is machine:
            return True
        self._line[machine] = None
        return False

    def _take(self, machine: Engine) -> None:
        self._holder = machine
        self._line.pop(machine, None)

    def _give_back(self, machine: Engine) -> None:
        if not machine._running:
            self._line.pop(machine, None)
        if self._holder is not machine:
            return
        self._holder = None
        failure = None
        for waiting in list(self._line):
            if self._holder is not None:
                break
            if waiting._stack is None or waiting._ticket is not None:  # not paused on a stack
                try:
                    waiting._request(Engine._tick)
                except Exception as error:
                    failure = keep_first(failure, error)
        if failure is not None:
            raise failure

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=(self._holder, list(self._line), getattr(self, "__dict__", None)))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._holder, line, attributes = state
        self._line = dict.fromkeys(line)
        if attributes:
            vars(self).update(attributes)
