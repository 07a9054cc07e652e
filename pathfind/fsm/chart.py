"""Chart: the shared, immutable description that machines run."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from types import FunctionType
from typing import Any

from ..core.errors import InvalidValueError, StateError
from ..core.saving import reduce_to
from ._mermaid import draw
from ._nodes import Node, find, index
from ._snapshots import load
from .machine import Machine
from .states import Definition, Events, Name, Route, State, read_items, read_name
from .turn import Turn


class Chart:
    """States and the ways between them, checked when defined and shared by any number of machines.

    Args:
        *states: The states. The first is the initial one, unless `initial` names another.
        on: Events that apply in every state that does not handle them itself. See `State`.
        when: Rules that apply in every state, ahead of the state's own. See `State`.
        initial: The state to start in.
        aliases: Maps other names to states' names.
        fallback: The state that an unknown name stands for in `Machine.go` and `resolve`.
    """

    __slots__ = ("__weakref__", "_aliases", "_fallback", "_initial", "_labels", "_nodes", "_root", "_waiting")
    _waiting: list[Callable[[], None]]

    def __init__(
        self,
        *states: State,
        on: Events | None = None,
        when: Route = (),
        initial: Name | None = None,
        aliases: Mapping[Any, Name] | None = None,
        fallback: Name | None = None,
    ) -> None:
        if hasattr(self, "_root"):
            raise StateError("A Chart is shared and cannot be changed. Make a new one, or use extend().")
        if not states:
            raise InvalidValueError("A chart needs at least one State.")
        root = Node(self, State("chart", *states, on=on, when=when), None)
        self._aliases = tuple(
            (read_name(alias, "An alias"), read_name(name, "An alias's state"))
            for alias, name in read_items(aliases, "aliases")
        )
        self._nodes = index(root, self._aliases)
        self._labels = {node.label: node for node in root.walk()}
        self._initial = root.children[0] if initial is None else self._find(initial)
        self._fallback = None if fallback is None else self._find(fallback)
        for node in root.walk():
            node.link(root)
        for node in root.walk():
            node.link_timer()
        self._root = root

    @property
    def states(self) -> tuple[Name, ...]:
        """The names of all states, nested ones included, in the order written."""
        return tuple(node.name for node in self._root.walk())

    def start(
        self, owner: Any = None, *, turn: Turn | None = None, scales: Mapping[Any, float] | None = None
    ) -> Machine:
        """A new machine that has entered the initial state. The arguments are those of `Machine`."""
        return Machine(self, owner, turn=turn, scales=scales).start()

    def restore(self, saved: Mapping[str, Any], owner: Any = None, *, turn: Turn | None = None) -> Machine:
        """A new machine that carries on from `Machine.save()`. No callback runs."""
        machine = Machine(self, owner, turn=turn)
        load(machine, saved)
        return machine

    def resolve(self, name: Name) -> Name:
        """The state that a name stands for: itself, an alias's state, or else the fallback."""
        return self._resolve(name).name

    def extend(
        self,
        *states: State,
        on: Events | None = None,
        when: Route = (),
        initial: Name | None = None,
        aliases: Mapping[Any, Name] | None = None,
        fallback: Name | None = None,
    ) -> "Chart":
        """A new chart with these additions.

        A state, event or alias replaces the one of the same name, and a replaced state keeps its place
        in the nesting. Rules in `when` go after this chart's, but ahead of its default.
        """
        base, added = self._root.state, State("chart", *states, on=on, when=when)
        unplaced = list(states)

        def merged(old: State) -> State:
            for new in unplaced:
                if new.name == old.name:
                    unplaced.remove(new)
                    return new
            return old._with(states=tuple(map(merged, old.states)))

        kept = [merged(state) for state in base.states]
        rules = [go for go in base.when if go.guard is not None]
        return Chart(
            *kept,
            *unplaced,
            on=dict(base.on + added.on),
            when=[*rules, *added.when, *(go for go in base.when if go.guard is None)],
            initial=self._initial.name if initial is None else initial,
            aliases=dict([*self._aliases, *read_items(aliases, "aliases")]),
            fallback=self._fallback.name if fallback is None and self._fallback else fallback,
        )

    def to_mermaid(self) -> str:
        """The chart as the text of a Mermaid state diagram."""
        return draw(self._root, self._initial)

    def __repr__(self) -> str:
        return f"<Chart of {', '.join(node.label for node in self._root.children)}>"

    def _find(self, name: Name) -> Node:
        return find(self._nodes, read_name(name, "A state's name"))

    def _resolve(self, name: Name) -> Node:
        return self._nodes.get(read_name(name, "A state's name"), self._fallback) or self._find(name)

    def _when_ready(self, work: Callable[[], None]) -> None:
        """Unpickling can reach a machine through one of its chart's callbacks, before the chart is whole."""
        if hasattr(self, "_root"):
            work()
        else:
            self._waiting = getattr(self, "_waiting", [])
            self._waiting.append(work)

    def __reduce__(self) -> tuple[Any, ...]:
        root = unshared(self._root.state)
        options = {
            "on": dict(root.on),
            "when": root.when,
            "initial": self._initial.name,
            "aliases": dict(self._aliases),
            "fallback": self._fallback and self._fallback.name,
        }
        return reduce_to(self, state=(root.states, options, getattr(self, "__dict__", None)))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        states, options, attributes = state
        Chart.__init__(self, *states, **options)
        if attributes:
            vars(self).update(attributes)
        while getattr(self, "_waiting", None):
            self._waiting.pop()()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Chart":
        # A bound method or a partial holds an object, and the copy must call the copy of that object.
        if all(isinstance(each, FunctionType) for each in callbacks(self._root.state)):
            return self
        copy = memo[id(self)] = object.__new__(type(self))
        copy.__setstate__(deepcopy(self.__reduce__()[2], memo))
        return copy


def unshared(part: Any) -> Any:
    """A copy of a definition, so that no chart is rebuilt from parts that another is still unpickling."""
    if isinstance(part, Definition):
        return part._with(**{field: unshared(value) for field, value in vars(part).items()})
    return tuple(map(unshared, part)) if type(part) is tuple else part


def callbacks(part: object) -> Iterator[object]:
    if isinstance(part, Definition):
        part = tuple(vars(part).values())
    if type(part) is tuple:
        for each in part:
            yield from callbacks(each)
    elif callable(part):
        yield part
