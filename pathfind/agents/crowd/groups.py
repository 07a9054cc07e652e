"""Groups: gives each name that agents avoid one another by a bit, for the kernels to test."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ...core.errors import InvalidTypeError, InvalidValueError

MAX_GROUPS = 64
EVERY_GROUP = 2**MAX_GROUPS - 1


class Groups:
    def __init__(self, bits: dict[Hashable, int] | None = None) -> None:
        self.bits = bits or {}

    def extended(self, avoid: Any, group: Hashable) -> tuple["Groups", int, int]:
        """These groups with any new ones, and an agent's own bit and those that it avoids."""
        if not isinstance(avoid, Iterable) and not avoid:
            return self, 0, 0
        everyone = isinstance(avoid, int | np.bool_)
        names = [] if everyone else list(avoid) if isinstance(avoid, Iterable) else [avoid]
        known = dict(self.bits)
        try:
            own, *bits = (
                known.setdefault(name, 1 << len(known))
                for name in (group, *([avoid] if isinstance(avoid, str) else names))
            )
        except TypeError:
            raise InvalidTypeError("A group's name must be hashable, such as a string.") from None
        if len(known) > MAX_GROUPS:
            raise InvalidValueError(f"A world has at most {MAX_GROUPS} groups. Let some agents share one.")
        return Groups(known), own, EVERY_GROUP if everyone else sum(set(bits))

    def named(self, own: int, avoided: int) -> tuple[bool | list[Hashable], Hashable]:
        """The `avoid` and `group` that give an agent's bits."""
        if not own:
            return False, None
        group = next((name for name, bit in self.bits.items() if bit == own), None)
        return avoided == EVERY_GROUP or [name for name, bit in self.bits.items() if bit & avoided], group
