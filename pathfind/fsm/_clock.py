"""A clock that many machines share. It wakes only those that have something to do."""

from typing import Protocol

from ..core.errors import StateError, keep_first
from ..core.timers import Timers
from ._limits import MAX_TIMERS, TIMERS_PER_MACHINE, too_many_timers
from ._ticks import NEVER, to_ticks


class Wakeable(Protocol):
    def _wake(self) -> None: ...


class Registration:
    """A machine's entry on a clock. The machine's time is the clock's plus `offset`."""

    __slots__ = ("clock", "machine", "offset", "order", "wake_time")

    def __init__(self, clock: "Clock", machine: Wakeable, order: int, offset: int) -> None:
        self.clock, self.machine, self.order, self.offset = clock, machine, order, offset
        self.wake_time = NEVER  # in the machine's time

    def schedule(self, wake_time: float, polls: bool) -> None:
        """Wake the machine at a time, and also at the end of every update if it `polls`."""
        clock = self.clock
        if polls:
            clock.polling.add(self.order)
        else:
            clock.polling.discard(self.order)
        if wake_time != self.wake_time:
            self.wake_time = wake_time
            if wake_time is NEVER:
                clock.timers.cancel(self)
            else:
                clock.timers.set(self, wake_time - self.offset, self.order)

    def cancel(self) -> None:
        self.schedule(NEVER, False)
        del self.clock.registrations[self.order]
        del self.machine  # a cancelled timer stays in the heap for a while, and must not keep it alive


class Clock:
    """The time in ticks, and when each machine needs to run. Ties go in the order of registering."""

    def __init__(self) -> None:
        self.now = 0
        self.updating = False
        self.registrations: dict[int, Registration] = {}  # by order
        self.polling: set[int] = set()
        self.timers: Timers[Registration] = Timers()
        self._last_order = 0

    def register(self, machine: Wakeable, its_time: int) -> Registration:
        order = self._last_order = self._last_order + 1
        entry = self.registrations[order] = Registration(self, machine, order, its_time - self.now)
        return entry

    def machines(self) -> list[Wakeable]:
        return [each.machine for each in self.registrations.values()]

    def update(self, dt: float) -> None:
        """Move on by `dt` seconds. If callbacks raise, all machines get their time before the first error."""
        end = self.now + to_ticks(dt, "dt")
        if self.updating:
            raise StateError("A scheduler or stack cannot be updated from inside its own update.")
        self.updating = True
        try:
            failure = self._run_timers(end)
            self.now = end
            for order in sorted(self.polling):
                if order in self.polling:
                    try:
                        self.registrations[order].machine._wake()
                    except Exception as error:
                        failure = keep_first(failure, error)
        finally:
            self.updating = False
        if failure is not None:
            raise failure

    def _run_timers(self, end: int) -> Exception | None:
        failure = None
        allowed = MAX_TIMERS + TIMERS_PER_MACHINE * len(self.registrations)
        while due := self.timers.pop(end):
            time, entry = due
            if not allowed:
                self.timers.set(entry, time, entry.order)
                raise too_many_timers()
            allowed -= 1
            self.now, entry.wake_time = int(time), NEVER
            try:
                entry.machine._wake()
            except Exception as error:
                failure = keep_first(failure, error)
        return failure
