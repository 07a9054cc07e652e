"""Charts, machines and what runs them. A machine's times are whole ticks, 38,808,000,000 to the second."""

from enum import Enum
from typing import Any

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    CALLBACK,
    COUNT,
    FLAG,
    NUMBER,
    OBJECT,
    TEXT,
    WHOLE,
    Field,
    FrozenList,
    Instance,
    List,
    Mapping,
    Maybe,
    Number,
    OneOf,
    Record,
    Tuple,
)


class Duration(Field):
    """Seconds, or a function that gives them."""

    def write(self, value: Any) -> Any:
        return (CALLBACK if callable(value) else AMOUNT).write(value)

    def read(self, saved: Any) -> Any:
        return (AMOUNT if isinstance(saved, int | float) else CALLBACK).read(saved)


class Then(Field):
    """A list of transitions, or a pattern."""

    def write(self, value: Any) -> Any:
        return ROUTE.write(value) if isinstance(value, tuple | list) else value

    def read(self, saved: Any) -> Any:
        return (ROUTE if type(saved) is list else Instance("Pattern")).read(saved)


NAME, TICKS, MACHINE = OneOf(str, Enum), Number(int, 0), Instance("Machine")
STATES, ROUTE = FrozenList(Instance("State")), FrozenList(Instance("Go"))
EVENTS = FrozenList(Tuple(OneOf(str, int, Enum), ROUTE))

SCHEMA: dict[str, Field] = {
    "Go": Record(
        target=Maybe(NAME),
        guard=Maybe(CALLBACK),
        action=Maybe(CALLBACK),
        duration=Maybe(Duration()),
        urgent=FLAG,
        attributes=ATTRIBUTES,
    ),
    "Pattern": Record(
        cycles=FrozenList(FrozenList(ROUTE)),  # the moves of each phase
        thresholds=FrozenList(NUMBER),  # at which each phase after the first starts
        by=Maybe(CALLBACK),
        on_phase=ROUTE,
        substitute=ROUTE,
        attributes=ATTRIBUTES,
    ),
    "State": Record(
        name=NAME,
        states=STATES,
        enter=Maybe(CALLBACK),
        update=Maybe(CALLBACK),
        exit=Maybe(CALLBACK),
        on=EVENTS,
        when=ROUTE,
        duration=Maybe(Duration()),
        then=Then(),
        tags=FrozenList(NAME),
        cooldown=AMOUNT,
        grace=AMOUNT,
        turn=FLAG,
        final=FLAG,
        attributes=ATTRIBUTES,
    ),
    "Chart": Record(
        states=STATES,
        on=EVENTS,
        when=ROUTE,
        initial=NAME,
        aliases=Mapping(NAME, NAME),
        fallback=Maybe(NAME),
        attributes=ATTRIBUTES,
    ),
    "Machine": Record(
        chart=Instance("Chart"),
        owner=OBJECT,
        turn=Maybe(Instance("Turn")),
        listeners=FrozenList(CALLBACK),
        scales=Mapping(NAME, AMOUNT),
        states=List(Record(name=TEXT, time=WHOLE, duration=Maybe(TICKS))),  # those active, outermost first
        since_update=WHOLE,
        cooldowns=Mapping(TEXT, TICKS),  # the time left, by state
        patterns=Mapping(TEXT, Tuple(COUNT, COUNT)),  # the phase and the next move, by state
        phase=COUNT,
        finished=FLAG,
        result=OBJECT,
        attributes=ATTRIBUTES,
    ),
    "Turn": Record(holder=Maybe(MACHINE), waiting=List(MACHINE), attributes=ATTRIBUTES),
    "Stack": Record(
        layers=List(Record(machine=MACHINE, overlay=FLAG, pause=FLAG)),  # bottom first
        update_order=List(MACHINE),  # those that it runs itself, which is none while it is in a scheduler
        attributes=ATTRIBUTES,
    ),
    "Scheduler": Record(
        machines=List(MACHINE),  # in the order of updating, with those that run on its stacks
        stacks=List(Instance("Stack")),
        attributes=ATTRIBUTES,
    ),
}
