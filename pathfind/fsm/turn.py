"""Turn: a token that lets several machines act one at a time."""

from typing import Any, Protocol

from ..core import saves
from ..core.errors import StateError, keep_first
from ..core.saves.attributes import game_attributes, set_attributes
from .states import Name


class Participant(Protocol):
    def _offer_turn(self) -> None: ...


class Turn:
    """A token shared through `chart.start(owner, turn=token)`.

    Only its holder can be in a state with `turn=True`. It comes back when the holder leaves that state
    for any reason, and goes to the machine that has waited longest and still wants it.
    """

    __slots__ = ("__weakref__", "_holder", "_waiting")

    def __init__(self) -> None:
        self._holder: Participant | None = None
        self._waiting: dict[Participant, None] = {}  # longest first

    @property
    def holder(self) -> Any:
        """The `Machine` whose turn it is, or `None`."""
        return self._holder

    def _ask(self, machine: Participant) -> bool:
        """Whether a machine could take the turn now. If not, it joins those that wait."""
        if self._holder is None or self._holder is machine:
            return True
        self._waiting[machine] = None
        return False

    def _check_free(self, machine: Participant, state: Name) -> None:
        if self._holder not in (None, machine):
            raise StateError(f"{state!r} needs the turn, which another machine holds. Use a transition.")

    def _take(self, machine: Participant) -> None:
        self._holder = machine
        self._waiting.pop(machine, None)

    def _give_back(self, machine: Participant, finished: bool) -> None:
        if finished:
            self._waiting.pop(machine, None)
        if self._holder is not machine:
            return
        self._holder = None
        failure = None
        for waiting in list(self._waiting):
            if self._holder is not None:
                break
            try:
                waiting._offer_turn()
            except Exception as error:
                failure = keep_first(failure, error)
        if failure is not None:
            raise failure

    def __reduce__(self) -> tuple[Any, ...]:
        attributes = game_attributes(self, Turn.__slots__)
        return saves.reduce(
            self, {"holder": self._holder, "waiting": self._waiting, "attributes": attributes}
        )

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._holder, self._waiting = record["holder"], dict.fromkeys(record["waiting"])
        set_attributes(self, record["attributes"])
