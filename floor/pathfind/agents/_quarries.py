"""Groups the agents who head for one target, so that it is read once a tick and they can share a field."""

from math import inf
from types import MethodType
from typing import Any

from ._ground import Ground
from ._mover import Mover, Quarry
from ._orders import Options


class Quarries:
    """The targets that are in use, by (target, ground, size class)."""

    def __init__(self) -> None:
        self.all: dict[tuple[Any, Ground, int | None], Quarry] = {}
        self.moving: dict[Quarry, None] = {}

    def join(self, quarry: Quarry, ground: Ground, mover: Mover, options: Options) -> Quarry:
        """The shared quarry that stands for this one, with one member more."""
        may_share = options.smooth and options.max_nodes is None and options.repath_every[0] != inf
        size_class = ground.size_class(mover.radius, mover._solid) if may_share else None
        shared = self.enlist(quarry, ground, size_class)
        shared.members += 1
        return shared

    def enlist(self, quarry: Quarry, ground: Ground, size_class: int | None) -> Quarry:
        by_value = not quarry.moves or isinstance(quarry.source, MethodType)
        quarry.key = quarry.source if by_value else id(quarry.source), ground, size_class
        shared = self.all.setdefault(quarry.key, quarry)
        if shared.moves:
            self.moving[shared] = None
        return shared

    def leave(self, quarry: Quarry | None) -> None:
        if quarry is not None:
            quarry.members -= 1
            if not quarry.members:
                del self.all[quarry.key]
                self.moving.pop(quarry, None)
