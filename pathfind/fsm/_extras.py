"""The part of a machine that most never use, kept apart so that they stay small."""

from math import prod
from typing import Any

from ._graph import Edge, Node
from ._ticks import NEVER
from .states import Callback, Name
from .turn import Turn


class Extras:
    """Cooldowns, places in patterns, scales, listeners, the turn and the result."""

    __slots__ = ("cooldown_ends", "listeners", "patterns", "phase", "result", "scales", "turn")

    def __init__(self) -> None:
        self.cooldown_ends: dict[Node, int] = {}
        self.listeners: tuple[Callback, ...] = ()
        self.patterns: dict[Node, tuple[int, int]] = {}  # the phase, and the next move in its cycle
        self.phase = 0
        self.result: Any = None
        self.scales: dict[Name, float] = {}
        self.turn: Turn | None = None

    def is_unused(self) -> bool:
        used = self.cooldown_ends or self.listeners or self.patterns or self.phase or self.scales
        return not used and self.result is None and self.turn is None

    def cooldown_left(self, node: Node, now: int) -> int:
        return max(self.cooldown_ends.get(node, now) - now, 0)

    def cooldown_blocks(self, edge: Edge, now: int) -> bool:
        """Leaving a state starts its cooldown, which also blocks an edge that enters it anew."""
        for node in edge.enters:
            if node.cooldown and (node in edge.exits or self.cooldown_ends.get(node, now) > now):
                return True
        return False

    def next_cooldown_end(self, now: int) -> float:
        return min((end for end in self.cooldown_ends.values() if end > now), default=NEVER)

    def scaled(self, node: Node, duration: int) -> int:
        return round(duration * prod(factor for tag, factor in self.scales.items() if tag in node.tags))


NO_EXTRAS = Extras()  # shared, and never written to
