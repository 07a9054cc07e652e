"""Scheduler: one clock for many machines, which wakes only those that have something to do."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ..core.errors import InvalidTypeError, StateError, keep_first
from ..core.saving import reduce_to
from ._faults import MOST_TIMERS, saved_while_running, too_many_timers
from ._ticks import NEVER, to_ticks
from .machine import Machine

if TYPE_CHECKING:
    from .stack import Stack

Member = TypeVar("Member", bound="Machine | Stack")
TIMERS_PER_MACHINE = 1000  # allowed in one update, on top of MOST_TIMERS


class Ticket:
    """A machine's place in a scheduler. The machine's time is the scheduler's plus `offset`."""

    __slots__ = ("alarm", "machine", "offset", "order", "scheduler")

    def __init__(self, scheduler: "Scheduler", machine: Machine, order: int, offset: int) -> None:
        self.scheduler, self.machine, self.order, self.offset = scheduler, machine, order, offset
        self.alarm = NEVER


class Scheduler:
    """Updates many machines and stacks. One that only waits for a timer or an event costs nothing.

    An update first runs timers in the order in which they run out, across all machines, and then the
    `update` callbacks and conditions. Ties go in the order of adding; a machine on a stack counts as
    added when it was last pushed or resumed. A machine leaves by itself when it finishes.
    """

    def __init__(self) -> None:
        self._now = 0
        self._added = 0
        self._updating = False
        self._tickets: dict[int, Ticket] = {}  # by order
        self._watchers: set[int] = set()
        self._alarms: list[tuple[float, int]] = []  # a heap of (time, order); outdated entries are skipped
        self._stacks: dict[Stack, None] = {}

    def add(self, machine: Member) -> Member:
        """Update a machine or stack from now on, and return it. A machine is started if need be.

        Adding one that is here already changes nothing.
        """
        if machine in self:
            return machine
        if not isinstance(machine, Machine):
            read_stack(machine)._move_to(self)
        elif machine._ticket is not None or machine._stack is not None:
            raise StateError("Another world, scheduler or stack updates this machine. Remove it there first.")
        else:
            self._attach(machine.start())
        return machine

    def remove(self, machine: "Machine | Stack") -> None:
        """Stop updating a machine or stack, if it is here. It keeps its state and its timers."""
        if not isinstance(machine, Machine):
            if read_stack(machine) in self._stacks:
                machine._move_to(None)
        elif machine in self:
            detach(machine)

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass. If callbacks raise, all machines get their time before the first error."""
        end = self._now + to_ticks(dt, "dt")
        if self._updating:
            raise StateError("A scheduler or stack cannot be updated from inside its own update.")
        failure = None
        self._updating = True
        try:
            for machine in self._due(end):
                try:
                    machine._wake()
                except Exception as error:
                    failure = keep_first(failure, error)
        finally:
            self._updating = False
        if failure is not None:
            raise failure

    def __len__(self) -> int:
        """How many machines and stacks are here."""
        return len(self._stacks) + sum(each.machine._stack is None for each in self._tickets.values())

    def __bool__(self) -> bool:
        return bool(self._tickets or self._stacks)

    def __contains__(self, machine: object) -> bool:
        if isinstance(machine, Machine):
            return (
                machine._stack is None and machine._ticket is not None and machine._ticket.scheduler is self
            )
        return hasattr(machine, "_move_to") and machine in self._stacks

    def _due(self, end: int) -> Iterator[Machine]:
        """Move the clock to `end`, stopping at each machine that needs to run."""
        alarms, tickets = self._alarms, self._tickets
        allowed = MOST_TIMERS + TIMERS_PER_MACHINE * len(tickets)
        while alarms and alarms[0][0] <= end:
            if not allowed:
                raise too_many_timers()
            alarm, order = heappop(alarms)
            ticket = tickets.get(order)
            if ticket is not None and ticket.alarm == alarm:
                allowed -= 1
                ticket.alarm = NEVER
                self._now = int(alarm)
                yield ticket.machine
        self._now = end
        for order in sorted(self._watchers):
            if order in self._watchers:
                yield tickets[order].machine

    def _attach(self, machine: Machine) -> None:
        if machine._ticket is None and not machine.finished:
            self._added += 1
            ticket = Ticket(self, machine, self._added, machine._now - self._now)
            machine._ticket = self._tickets[ticket.order] = ticket
            if machine._running:
                self._review(ticket)

    def _review(self, ticket: Ticket) -> None:
        """Note when a machine that may have changed next needs to run."""
        machine = ticket.machine
        if not machine._running:
            detach(machine)
            return
        node = machine._node
        alarm, watches = machine._plan() if node.timed else (NEVER, node.watches)
        if watches:
            self._watchers.add(ticket.order)
        else:
            self._watchers.discard(ticket.order)
        if alarm is NEVER:
            ticket.alarm = NEVER
        elif (alarm := alarm - ticket.offset) != ticket.alarm:
            ticket.alarm = alarm
            heappush(self._alarms, (alarm, ticket.order))
            if len(self._alarms) > 2 * len(self._tickets) + 64:
                self._rebuild_alarms()

    def _rebuild_alarms(self) -> None:
        self._alarms[:] = [(each.alarm, each.order) for each in self._tickets.values() if each.alarm != NEVER]
        heapify(self._alarms)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._updating:
            raise saved_while_running("scheduler")
        machines = [
            (each.machine, each.alarm - self._now, each.order in self._watchers)
            for each in self._tickets.values()
        ]
        return reduce_to(self, state=(machines, list(self._stacks), added_attributes(self, Scheduler)))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        # The machines may still be blank here. Every restored clock reads 0, so no offsets are needed.
        machines, stacks, attributes = state
        Scheduler.__init__(self)
        vars(self).update(attributes)
        for order, (machine, alarm, watches) in enumerate(machines):
            ticket = machine._ticket = self._tickets[order] = Ticket(self, machine, order, 0)
            ticket.alarm = alarm
            if watches:
                self._watchers.add(order)
        self._added = len(machines)
        self._rebuild_alarms()
        for stack in stacks:
            self._stacks[stack] = None
            stack._host = self

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("Two schedulers cannot share machines. Use copy.deepcopy().")


def detach(machine: Machine) -> None:
    """Give a machine its own clock back."""
    ticket = machine._ticket
    if ticket is not None:
        machine._now, machine._ticket = machine._clock(), None
        del ticket.scheduler._tickets[ticket.order]
        ticket.scheduler._watchers.discard(ticket.order)


def read_stack(stack: Any) -> "Stack":
    if not hasattr(stack, "_move_to"):
        raise InvalidTypeError(
            f"Expected a Machine, from chart.start(owner), or a Stack, not {brief(stack)}."
        )
    return stack  # type: ignore[no-any-return]


def added_attributes(instance: object, base: type) -> dict[str, Any]:
    """The attributes that a subclass or a game has put on an instance."""
    own = vars(base())
    return {name: value for name, value in vars(instance).items() if name not in own}
