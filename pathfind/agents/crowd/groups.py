"""Groups: gives each name that agents in the crowd use a bit, for the kernels to test."""

from collections import Counter
from collections.abc import Hashable

from ...core.errors import InvalidValueError
from ..body.settings import Settings

MAX_GROUPS = 64
EVERY_GROUP = 2**MAX_GROUPS - 1


class Groups:
    """A name keeps its bit for as long as some agent belongs to that group or avoids it by name."""

    def __init__(self) -> None:
        self._bits: dict[Hashable, int] = {}
        self._users: Counter[Hashable] = Counter()

    def change(self, old: Settings, new: Settings) -> tuple[int, int]:
        """Follow a change of an agent's settings. Returns its own bit, and the bits that it avoids."""
        dropped, taken = _names(old), _names(new)
        freed = [name for name in dropped if self._users[name] == 1 and name not in taken]
        added = [name for name in taken if name not in self._bits]
        if len(self._bits) - len(freed) + len(added) > MAX_GROUPS:
            raise InvalidValueError(
                f"A crowd has at most {MAX_GROUPS} groups at once. Let some agents share one."
            )
        for name in taken:
            self._users[name] += 1
        for name in dropped:
            self._users[name] -= 1
        for name in freed:
            del self._bits[name], self._users[name]
        for name in added:
            used = sum(self._bits.values())
            self._bits[name] = ~used & (used + 1)
        if isinstance(new.avoid, bool):
            return (self._bits[new.group], EVERY_GROUP) if new.avoid else (0, 0)
        return self._bits[new.group], sum({self._bits[name] for name in new.avoid})


def _names(settings: Settings) -> dict[Hashable, None]:
    if isinstance(settings.avoid, bool):
        return {settings.group: None} if settings.avoid else {}
    return dict.fromkeys((settings.group, *settings.avoid))
