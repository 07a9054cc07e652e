"""Alarms on the world's clock, so that whoever only waits costs nothing per tick."""

from heapq import heapify, heappop, heappush
from typing import Generic, TypeVar

Sleeper = TypeVar("Sleeper")


class Alarms(Generic[Sleeper]):
    """At most one alarm for each sleeper. Those set for one time ring in the order of setting."""

    def __init__(self) -> None:
        self._count = 0
        self.heap: list[tuple[float, int, Sleeper]] = []  # entries that are not in `_live` are skipped
        self._live: dict[Sleeper, tuple[float, int, Sleeper]] = {}

    def set(self, sleeper: Sleeper, time: float) -> None:
        self._count += 1
        entry = self._live[sleeper] = time, self._count, sleeper
        heappush(self.heap, entry)
        if len(self.heap) > 2 * len(self._live) + 64:
            self.heap = list(self._live.values())
            heapify(self.heap)

    def cancel(self, sleeper: Sleeper) -> None:
        self._live.pop(sleeper, None)

    def pop(self, until: float) -> tuple[float, Sleeper] | None:
        """The earliest alarm that is due by `until`."""
        while self.heap and self.heap[0][0] <= until:
            entry = heappop(self.heap)
            if self._live.get(entry[2]) is entry:
                del self._live[entry[2]]
                return entry[0], entry[2]
        return None

    def save(self) -> list[tuple[Sleeper, float]]:
        return [(sleeper, time) for time, _, sleeper in sorted(self._live.values())]

    def load(self, saved: list[tuple[Sleeper, float]]) -> None:
        for sleeper, time in saved:
            self.set(sleeper, time)
