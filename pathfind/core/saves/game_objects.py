"""Saves a game's sprites and walls where it can. Many hold a surface or a GPU buffer, which rules it out."""

import io
import pickle
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, SupportsIndex

_in_trial = ContextVar("in_trial", default=False)


class IfPossible:
    """Put in a record's `OBJECT` field, it is restored as `[value]`, or as `[]` if `value` cannot be saved.

    Args:
        value: The game's objects.
        owner: What is being saved. The objects may refer back to it.
        on_loss: Called if the value is left out.
    """

    def __init__(self, value: object, owner: object, on_loss: Callable[[], object] = lambda: None) -> None:
        self.value, self.owner, self.on_loss = value, owner, on_loss

    def __iter__(self) -> Iterator[object]:
        """`copy.copy` hands this over as it is, in place of the list."""
        yield self.value

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        if _in_trial.get():  # this one has its own trial in the real save
            return list, ()
        # A pickler cannot take back what it has written, so a spare one goes first.
        token = _in_trial.set(True)
        try:
            _Trial(self.owner, int(protocol)).dump(self.value)
        except Exception:
            self.on_loss()
            return list, ()
        finally:
            _in_trial.reset(token)
        return list, ([self.value],)

    def __deepcopy__(self, memo: dict[int, Any]) -> list[Any]:
        known = len(memo)
        try:
            return [deepcopy(self.value, memo)]
        except Exception:
            while len(memo) > known:  # half-made copies must not stand in for the objects elsewhere
                memo.popitem()
            self.on_loss()
            return []


class _Trial(pickle.Pickler):
    def __init__(self, owner: object, protocol: int) -> None:
        super().__init__(io.BytesIO(), protocol)
        self.owner = owner

    def persistent_id(self, thing: object) -> str | None:
        return "owner" if thing is self.owner else None
