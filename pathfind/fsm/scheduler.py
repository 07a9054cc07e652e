"""Scheduler: one clock for many machines and stacks."""

from reprlib import repr as brief
from typing import Any, NoReturn, TypeVar

from ..core import saves
from ..core.errors import InvalidTypeError, StateError
from ..core.saves.attributes import game_attributes, set_attributes
from ._clock import Clock
from ._limits import saved_while_running
from .machine import Machine, restore_clock
from .stack import Stack

Member = TypeVar("Member", bound=Machine | Stack)


class Scheduler:
    """Updates many machines and stacks. One that only waits for a timer or an event costs nothing.

    An update first runs timers in the order in which they run out, across all machines, and then the
    `update` callbacks and conditions. Ties go in the order of adding; a machine on a stack counts as
    added when it was last pushed or resumed. A machine leaves by itself when it finishes.

    `len(scheduler)` counts the machines that it is running, those on its stacks included.
    """

    def __init__(self) -> None:
        self._clock = Clock()
        self._stacks: dict[Stack, None] = {}

    def add(self, machine: Member) -> Member:
        """Update a machine or stack from now on, and return it. A machine is started if need be.

        Adding one that is here already changes nothing.
        """
        member = read_member(machine)
        if member in self:
            return machine
        if isinstance(member, Stack):
            member._move_to(self._clock)
            self._stacks[member] = None
        elif member._registration is not None or member._stack is not None:
            raise StateError("Another world, scheduler or stack updates this machine. Remove it there first.")
        else:
            member.start()._attach(self._clock)
        return machine

    def remove(self, machine: Machine | Stack) -> None:
        """Stop updating a machine or stack, if it is here. It keeps its state and its timers."""
        if read_member(machine) not in self:
            return
        if isinstance(machine, Stack):
            del self._stacks[machine]
            machine._move_to(None)
        else:
            machine._detach()

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass. If callbacks raise, all machines get their time before the first error."""
        self._clock.update(dt)

    def __len__(self) -> int:
        return len(self._clock.registrations)

    def __contains__(self, machine: object) -> bool:
        if isinstance(machine, Machine):
            entry = machine._registration
            return machine._stack is None and entry is not None and entry.clock is self._clock
        return isinstance(machine, Stack) and machine in self._stacks

    def __reduce__(self) -> tuple[Any, ...]:
        if self._clock.updating:
            raise saved_while_running("scheduler")
        record = {
            "machines": self._clock.machines(),
            "stacks": self._stacks,
            "attributes": game_attributes(self, ("_clock", "_stacks")),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        set_attributes(self, record["attributes"])
        self._clock = restore_clock(record["machines"])
        self._stacks = dict.fromkeys(record["stacks"])
        for stack in self._stacks:
            stack._restore_host(self._clock)

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("Two schedulers cannot share machines. Use copy.deepcopy().")


def read_member(member: object) -> Machine | Stack:
    if not isinstance(member, Machine | Stack):
        raise InvalidTypeError(
            f"Expected a Machine, from chart.start(owner), or a Stack, not {brief(member)}."
        )
    return member
