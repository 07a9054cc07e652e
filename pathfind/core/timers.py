"""A heap of timers, so that whatever only waits costs nothing as time passes."""

from heapq import heapify, heappop, heappush
from typing import Generic, TypeVar

Key = TypeVar("Key")
SPARE_ENTRIES = 64  # so that a small heap is not rebuilt at every change


class Timers(Generic[Key]):
    """At most one timer for each key. `len` counts those that are set.

    A timer that is cancelled or replaced stays in the heap, and is skipped when it comes to the top.
    """

    __slots__ = ("_count", "_heap", "_live")

    def __init__(self) -> None:
        self._count = 0
        self._heap: list[tuple[float, int, Key]] = []
        self._live: dict[Key, tuple[float, int, Key]] = {}

    def set(self, key: Key, time: float, rank: int | None = None) -> None:
        """Set or replace a timer. Equal times fire in the order of setting, or else by `rank`.

        Give a rank to every timer or to none, and never one rank to two keys.
        """
        if rank is None:
            rank = self._count = self._count + 1
        entry = self._live[key] = time, rank, key
        heappush(self._heap, entry)
        if len(self._heap) > 2 * len(self._live) + SPARE_ENTRIES:
            self._heap = list(self._live.values())
            heapify(self._heap)

    def cancel(self, key: Key) -> None:
        """Drop a key's timer, if it has one."""
        self._live.pop(key, None)

    def pop(self, until: float) -> tuple[float, Key] | None:
        """Take out the first timer that is due by `until`, and return its time and key."""
        heap = self._heap
        while heap and heap[0][0] <= until:
            time, _, key = entry = heappop(heap)
            if self._live.get(key) is entry:
                del self._live[key]
                return time, key
        return None

    def items(self) -> list[tuple[Key, float]]:
        """Each key and its time, in firing order. Setting them in this order makes an equal heap."""
        return [(key, time) for time, _, key in sorted(self._live.values())]

    def __len__(self) -> int:
        return len(self._live)
