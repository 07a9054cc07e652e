"""The immutable parts that a chart is written with: states, transitions and patterns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from inspect import get_annotations
from reprlib import repr as brief
from typing import Any, Self, TypeAlias

from ..core import saves
from ..core._read import read_amount, read_number
from ..core.errors import InvalidTypeError, InvalidValueError, StateError
from ..core.saves.attributes import game_attributes, set_attributes

Name: TypeAlias = str | Enum
EventName: TypeAlias = Name | int
Callback: TypeAlias = Callable[..., Any]
Duration: TypeAlias = float | Callable[..., float] | None
Option: TypeAlias = "Name | Go | Callback | tuple[Callback, Name | Go] | None"
Route: TypeAlias = "Option | Sequence[Option]"
Events: TypeAlias = Mapping[Any, Route]


class Definition:
    """A read-only record whose fields hold only plain values, callbacks, tuples and other records."""

    def __setattr__(self, name: str, value: object) -> None:
        raise StateError(f"A {type(self).__name__} is shared and cannot be changed. Make a new one.")

    def __reduce__(self) -> tuple[Any, ...]:
        kind = next(base for base in type(self).__mro__ if Definition in base.__bases__)
        fields = {name: vars(self)[name] for name in get_annotations(kind)}
        return saves.reduce(self, fields | {"attributes": game_attributes(self, fields)})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        attributes = record.pop("attributes")
        vars(self).update(record)
        set_attributes(self, attributes)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in vars(self).items() if value)
        return f"{type(self).__name__}({', '.join(given)})"

    def _with(self, **changes: object) -> Self:
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy


class Go(Definition):
    """A transition with more to it than a target's name.

    Args:
        target: The state to go to. With `None` the machine runs `action` and stays where it is.
        guard: `guard(owner, *data)` must be true. `data` is what was sent with the event.
        action: `action(owner, *data)` runs after the old state's `exit` and before the new one's `enter`.
        duration: Replaces the target's duration: seconds, or `duration(owner, *data)`.
        urgent: Take this transition even during a grace time.
    """

    target: Name | None
    guard: Callback | None
    action: Callback | None
    duration: Duration
    urgent: bool

    def __init__(
        self,
        target: Name | None = None,
        *,
        guard: Callback | None = None,
        action: Callback | None = None,
        duration: Duration = None,
        urgent: bool = False,
    ) -> None:
        if target is None and duration is not None:
            raise InvalidValueError("A Go with a duration needs a target to give it to.")
        vars(self).update(
            target=None if target is None else read_name(target, "A target"),
            guard=read_callback(guard, "guard"),
            action=read_callback(action, "action"),
            duration=read_duration(duration),
            urgent=bool(urgent),
        )


class Pattern(Definition):
    """A value for `State(then=...)` that takes the next move of a cycle each time.

    Args:
        moves: The cycle of phase 0. A move is a name, a `Go`, or a list of them to try in order.
        phases: Maps a threshold to the cycle that starts once `by(owner)` has fallen to it.
            Phases are numbered from the highest threshold down, and never go back.
        by: Measures the owner for `phases`: its health, say.
        on_phase: Where to go, in place of a move, when a new phase starts (if that is possible).
        substitute: Stands in for a move that is not possible. Without one, that move is skipped.
    """

    cycles: tuple[tuple[tuple[Go, ...], ...], ...]
    thresholds: tuple[float, ...]
    by: Callback | None
    on_phase: tuple[Go, ...]
    substitute: tuple[Go, ...]

    def __init__(
        self,
        moves: Sequence[Route],
        *,
        phases: Mapping[float, Sequence[Route]] | None = None,
        by: Callback | None = None,
        on_phase: Route = (),
        substitute: Route = (),
    ) -> None:
        later = {read_number(limit, "A threshold"): cycle for limit, cycle in read_items(phases, "phases")}
        if bool(later) != (by is not None):
            raise InvalidValueError("Give phases and by together: by(owner) is what the thresholds measure.")
        thresholds = tuple(sorted(later, reverse=True))
        cycles = [moves, *(later[limit] for limit in thresholds)]
        if not all(isinstance(cycle, list | tuple) and cycle for cycle in cycles):
            raise InvalidValueError("Each cycle of a Pattern must be a list of at least one move.")
        vars(self).update(
            cycles=tuple(tuple(read_exits(move, "A move") for move in cycle) for cycle in cycles),
            thresholds=thresholds,
            by=read_callback(by, "by"),
            on_phase=read_exits(on_phase, "on_phase"),
            substitute=read_exits(substitute, "substitute"),
        )

    def _restore(self, record: dict[str, Any]) -> None:
        if len(record["cycles"]) != len(record["thresholds"]) + 1 or not all(record["cycles"]):
            raise InvalidValueError("Each phase of a Pattern needs a cycle of at least one move.")
        super()._restore(record)


class State(Definition):
    """One state of a chart.

    Wherever a target is wanted, give a name, a `Go`, a `(guard, target)` pair, or a list of these of
    which the first possible one is taken.

    Args:
        name: A string or an enum member, unique in the chart.
        *states: States nested in this one. The first is entered with it.
        enter: `enter(owner)` runs on the way in.
        update: `update(owner, dt)` gets the time spent in this state.
        exit: `exit(owner)` runs on every way out.
        on: Maps an event to a target, to a function that handles it in place, or to `None` to ignore it.
        when: `(condition, target)` rules, checked in order at each update. The first true one wins, and
            if its target is already active the machine stays. A bare name at the end is the default.
        duration: Seconds, or `duration(owner)`, which is asked just before `enter`.
        then: The target or `Pattern` to follow when the duration is over, or when a nested final state
            is reached. A state with neither a duration nor nested states follows it at once.
        tags: Labels for `Machine.tags` and `Machine.scale`. Nested states inherit them.
        cooldown: Seconds after leaving in which only `Machine.go` can enter this state again.
        grace: Seconds after entering in which events are ignored.
        turn: This state needs the machine's `Turn`, and holds it until it is left.
        final: Entering this state finishes the machine or, if it is nested, its parent.
    """

    name: Name
    states: tuple["State", ...]
    enter: Callback | None
    update: Callback | None
    exit: Callback | None
    on: tuple[tuple[EventName, tuple[Go, ...]], ...]
    when: tuple[Go, ...]
    duration: Duration
    then: tuple[Go, ...] | Pattern
    tags: tuple[Name, ...]
    cooldown: float
    grace: float
    turn: bool
    final: bool

    def __init__(
        self,
        name: Name,
        *states: "State",
        enter: Callback | None = None,
        update: Callback | None = None,
        exit: Callback | None = None,
        on: Events | None = None,
        when: Route = (),
        duration: Duration = None,
        then: "Route | Pattern" = (),
        tags: Name | Iterable[Name] = (),
        cooldown: float = 0.0,
        grace: float = 0.0,
        turn: bool = False,
        final: bool = False,
    ) -> None:
        for state in states:
            if not isinstance(state, State):
                raise InvalidTypeError(f"Expected a State, not {brief(state)}. Unpack a list with *states.")
        if final and (states or update or on or when or then or duration is not None):
            raise InvalidValueError(
                f"The final state {name!r} ends at once, so it takes no update, on, when, duration, then "
                "or nested states. Put them on a state that leads to it."
            )
        try:
            labels = (tags,) if isinstance(tags, str | Enum) else tuple(tags)
        except TypeError:
            raise InvalidTypeError(
                f"tags must be a name or a collection of names, not {brief(tags)}."
            ) from None
        vars(self).update(
            name=read_name(name, "A state's name"),
            states=states,
            enter=read_callback(enter, "enter"),
            update=read_callback(update, "update"),
            exit=read_callback(exit, "exit"),
            on=tuple((read_event(event), read_route(to)) for event, to in read_items(on, "on")),
            when=read_exits(when, "when"),
            duration=read_duration(duration),
            then=then if isinstance(then, Pattern) else read_exits(then, "then"),
            tags=tuple(sorted({read_name(tag, "A tag") for tag in labels}, key=label_of)),
            cooldown=read_amount(cooldown, "cooldown"),
            grace=read_amount(grace, "grace"),
            turn=bool(turn),
            final=bool(final),
        )


def unshared(part: Any) -> Any:
    """A copy of a definition, so that no chart is rebuilt from parts that are still being restored."""
    if isinstance(part, Definition):
        return part._with(**{field: unshared(value) for field, value in vars(part).items()})
    return tuple(map(unshared, part)) if type(part) is tuple else part


def callbacks(part: object) -> Iterator[object]:
    """Every callback in a definition and in those inside it."""
    if isinstance(part, Definition):
        part = tuple(vars(part).values())
    if type(part) is tuple:
        for each in part:
            yield from callbacks(each)
    elif callable(part):
        yield part


def merge(base: State, added: State) -> tuple[list[State], Events, list[Go]]:
    """The states, events and rules of one chart's root state with those of another: see `Chart.extend`."""
    unplaced = list(added.states)

    def replaced(old: State) -> State:
        for new in unplaced:
            if new.name == old.name:
                unplaced.remove(new)
                return new
        return old._with(states=tuple(map(replaced, old.states)))

    kept = [replaced(state) for state in base.states]
    rules = [go for go in base.when if go.guard is not None]
    defaults = [go for go in base.when if go.guard is None]
    return [*kept, *unplaced], dict(base.on + added.on), [*rules, *added.when, *defaults]


def label_of(name: EventName) -> str:
    """A name as plain text, for diagrams, messages and saves."""
    if isinstance(name, str):
        return str.__str__(name)
    return str(name.name if isinstance(name, Enum) else name)


def read_name(name: object, what: str) -> Name:
    if not isinstance(name, str | Enum):
        raise InvalidTypeError(f"{what} must be a string or an enum member, not {brief(name)}.")
    if name == "":
        raise InvalidValueError(f"{what} must not be empty.")
    return name


def read_event(event: object) -> EventName:
    """Whole numbers will do for events, since that is what key codes are."""
    return event if isinstance(event, int) else read_name(event, "An event")


def read_callback(callback: Callback | None, what: str) -> Callback | None:
    if callback is not None and not callable(callback):
        raise InvalidTypeError(f"{what} must be a function, not {brief(callback)}.")
    return callback


def read_duration(duration: Duration) -> Duration:
    return duration if duration is None or callable(duration) else read_amount(duration, "duration")


def read_items(mapping: Mapping[Any, Any] | None, what: str) -> Iterable[tuple[Any, Any]]:
    if mapping is not None and not isinstance(mapping, Mapping):
        raise InvalidTypeError(f"{what} must be a dict, not {brief(mapping)}.")
    return (mapping or {}).items()


def read_route(route: Any) -> tuple[Go, ...]:
    """Any way of writing a target, as the transitions to try in order."""
    if isinstance(route, Go):
        return (route,)
    if route is None or isinstance(route, str | Enum):
        return (Go(route),)
    if callable(route):
        return (Go(action=route),)
    if not isinstance(route, list | tuple):
        raise InvalidTypeError(f"A target must be a name, a Go or a list of them, not {brief(route)}.")
    if isinstance(route, tuple) and len(route) == 2 and callable(route[0]):
        options = read_route(route[1])
        if any(option.guard for option in options):
            raise InvalidValueError("A (condition, Go) pair has two guards. Join them in one function.")
        return tuple(option._with(guard=route[0]) for option in options)
    options = tuple(option for each in route for option in read_route(each))
    if any(option.target is None and option.guard is None for option in options[:-1]):
        raise InvalidValueError(
            "A plain function or None always applies, so it must come last in a list. "
            "Write (guard, target) as a tuple, or use Go(target, action=...)."
        )
    return options


def read_exits(route: object, what: str) -> tuple[Go, ...]:
    """A route that must lead somewhere: with no event to use up, staying put would repeat for ever."""
    options = () if route is None else read_route(route)
    if any(option.target is None for option in options):
        raise InvalidValueError(f"{what} must name a state: give a name, a Go or a (condition, name) pair.")
    return options
