"""A chart's states, checked and linked, with all that they inherit worked out ahead of time."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..core.errors import InvalidValueError, unknown_name
from ._ticks import to_ticks
from .states import Callback, Duration, Go, Name, Pattern, State, label_of

if TYPE_CHECKING:
    from .chart import Chart

TIME_UP: Any = object()


def length_of(duration: Duration) -> int | Callback | None:
    return duration if duration is None or callable(duration) else to_ticks(duration, "duration")


class Edge:
    """A transition as seen from one active state: what it leaves and what it enters."""

    __slots__ = ("action", "enters", "exits", "gated", "guard", "leaf", "length", "target", "urgent")

    def __init__(self, source: "Node", target: "Node | None", go: Go, ending: "Node | None" = None) -> None:
        self.guard, self.action, self.urgent = go.guard, go.action, go.urgent
        self.length = length_of(go.duration)
        self.target = target
        self.leaf = source
        self.exits: tuple[Node, ...] = ()
        self.enters: tuple[Node, ...] = ()
        if target is not None:
            kept = sum(a is b for a, b in zip(source.path, target.path[:-1], strict=False))
            if ending is not None:  # a state whose time is up is left, even for a state inside it
                kept = min(kept, ending.depth)
            self.leaf = target
            while self.leaf.children:
                self.leaf = self.leaf.children[0]
            self.exits = source.path[kept:][::-1]
            self.enters = self.leaf.path[kept:]
        self.gated = any(node.cooldown or node.turn for node in self.enters)

    def is_hop(self) -> bool:
        """Whether this only swaps one state for its sibling, so that `Machine.send` can take a short cut."""
        if len(self.exits) != 1 or len(self.enters) != 1 or self.gated:
            return False
        source, leaf = self.exits[0], self.leaf
        if source.cooldown or source.graceful or leaf.final or any(node is not leaf for node in leaf.timed):
            return False
        return self.length is None and leaf.length != 0 and not callable(leaf.length)


class Node:
    """One state in one chart. The root stands for the chart itself, and is on no path."""

    __slots__ = (
        "chart",
        "children",
        "conditions",
        "cooldown",
        "depth",
        "enter",
        "events",
        "exit",
        "final",
        "graceful",
        "hops",
        "jumps",
        "label",
        "length",
        "name",
        "parent",
        "path",
        "routes",
        "state",
        "tags",
        "timed",
        "turn",
        "updates",
        "watches",
    )

    def __init__(self, chart: "Chart", state: State, parent: "Node | None") -> None:
        self.chart, self.state, self.parent = chart, state, parent
        self.name, self.label = state.name, label_of(state.name)
        self.enter, self.exit, self.final = state.enter, state.exit, state.final
        self.path: tuple[Node, ...] = (*parent.path, self) if parent else ()
        self.depth = len(self.path) - 1
        self.cooldown = to_ticks(state.cooldown, "cooldown")
        self.length = length_of(state.duration)
        if self.length is None and state.then and not state.states:
            self.length = 0

        active = [node.state for node in self.path]
        self.tags = frozenset(tag for each in active for tag in each.tags)
        self.turn = any(each.turn for each in active)
        self.graceful = tuple((at, to_ticks(s.grace, "grace")) for at, s in enumerate(active) if s.grace)
        self.updates = tuple(each.update for each in active if each.update is not None)
        self.timed = tuple(node for node in self.path if node.state.then)

        self.events: dict[object, tuple[Edge, ...]] = {}
        self.hops: dict[object, Edge] = {}  # by event, by the target of a jump, or by TIME_UP
        self.conditions: tuple[tuple[Edge, ...], ...] = ()
        self.watches = False  # needs attention at every update
        self.routes: dict[tuple[tuple[Go, ...], Node | None], tuple[Edge, ...]] = {}
        self.jumps: dict[Node, Edge] = {}
        self.children = tuple(Node(chart, each, self) for each in state.states)

    def walk(self) -> Iterator["Node"]:
        """Every state inside this one, parents first."""
        for child in self.children:
            yield child
            yield from child.walk()

    def link(self, root: "Node") -> None:
        """Gather the transitions that apply here. Inner states hear events first; outer rules come first."""
        if self.final and self.parent is root:
            return
        states = [node.state for node in (root, *self.path)]
        for state in reversed(states):
            for event, route in state.on:
                self.events[event] = self.events.get(event, ()) + self.edges(route)
        self.hops = {key: ways[0] for key, ways in self.events.items() if len(ways) == 1 and ways[0].is_hop()}
        self.conditions = tuple(self.edges(state.when) for state in states if state.when)
        self.watches = bool(self.conditions or self.updates)

    def link_timer(self) -> None:
        """Make a hop of a timer that leads one way, where no condition or update could come first."""
        then = self.state.then
        if self.timed == (self,) and not self.watches and not isinstance(then, Pattern):
            way = self.edges(then, self)[0]
            if way.guard is None and way.is_hop() and not way.leaf.conditions:
                self.hops[TIME_UP] = way

    def edges(self, route: tuple[Go, ...], ending: "Node | None" = None) -> tuple[Edge, ...]:
        if (route, ending) not in self.routes:
            nodes = self.chart._nodes
            self.routes[route, ending] = tuple(
                Edge(self, None if go.target is None else nodes[go.target], go, ending) for go in route
            )
        return self.routes[route, ending]

    def jump(self, target: "Node") -> Edge:
        if target not in self.jumps:
            edge = self.jumps[target] = Edge(self, target, Go())
            if edge.is_hop() and not self.final:
                self.hops[target] = edge
        return self.jumps[target]


def endings(state: State) -> Iterator[tuple[str, Go]]:
    """Each transition that `then` can take, with its part in the pattern if there is one."""
    then = state.then
    if not isinstance(then, Pattern):
        yield from (("", go) for go in then)
        return
    for phase, cycle in enumerate(then.cycles):
        part = f"phase {phase}" if then.thresholds else "next move"
        yield from ((part, go) for move in cycle for go in move)
    yield from (("new phase", go) for go in then.on_phase)
    yield from (("substitute", go) for go in then.substitute)


def index(root: Node, aliases: Iterable[tuple[Name, Name]]) -> dict[object, Node]:
    """Every name and alias with its node. Raises for a name used twice or a target that is missing."""
    nodes: dict[object, Node] = {}
    labels: set[str] = set()

    def claim(name: Name, node: Node) -> None:
        if name in nodes or label_of(name) in labels:
            raise InvalidValueError(f"The name {name!r} is used twice in this chart. Rename one of them.")
        nodes[name] = node
        labels.add(label_of(name))

    for node in root.walk():
        claim(node.name, node)
    for alias, name in aliases:
        claim(alias, find(nodes, name, f"Alias {alias!r}: "))
    for node in (root, *root.walk()):
        state = node.state
        events = (go for _, route in state.on for go in route)
        for go in (*events, *state.when, *(go for _, go in endings(state))):
            if go.target is not None:
                find(nodes, go.target, "" if node is root else f"In state {node.name!r}: ")
    return nodes


def find(nodes: dict[object, Node], name: object, where: str = "") -> Node:
    if name not in nodes:
        raise InvalidValueError(where + unknown_name("state", name, nodes))
    return nodes[name]
