"""A chart's states, checked and linked, with all that they inherit.

Edges are made when they are first needed, since each chart-wide transition has one from every state.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ..core.errors import InvalidValueError, unknown_name
from ._ticks import to_ticks
from .states import Callback, Duration, Go, Name, Pattern, State, label_of, read_items, read_name

TIME_UP: Any = object()  # the event that stands for a timer running out


def duration_in_ticks(duration: Duration) -> int | Callback | None:
    return duration if duration is None or callable(duration) else to_ticks(duration, "duration")


class Edge:
    """A transition as seen from one active state: what it leaves and what it enters."""

    __slots__ = ("action", "duration", "enters", "exits", "guard", "leaf", "restricted", "target", "urgent")

    def __init__(self, source: "Node", target: "Node | None", go: Go, expired: "Node | None" = None) -> None:
        self.guard, self.action, self.urgent = go.guard, go.action, go.urgent
        self.duration = duration_in_ticks(go.duration)
        self.target = target
        self.leaf = source
        self.exits: tuple[Node, ...] = ()
        self.enters: tuple[Node, ...] = ()
        if target is not None:
            kept = sum(a is b for a, b in zip(source.path, target.path[:-1], strict=False))
            if expired is not None:  # a state whose time is up is left, even for a state inside it
                kept = min(kept, expired.depth)
            self.leaf = target
            while self.leaf.children:
                self.leaf = self.leaf.children[0]
            self.exits = source.path[kept:][::-1]
            self.enters = self.leaf.path[kept:]
        self.restricted = any(node.cooldown or node.turn for node in self.enters)  # may be refused

    def is_shortcut(self) -> bool:
        """Whether this only swaps a state for its sibling, which `Machine.send` does with less work."""
        if len(self.exits) != 1 or len(self.enters) != 1 or self.restricted:
            return False
        source, leaf = self.exits[0], self.leaf
        if (
            source.cooldown
            or source.grace_times
            or leaf.final
            or any(node is not leaf for node in leaf.timed)
        ):
            return False
        return self.duration is None and leaf.duration != 0 and not callable(leaf.duration)


class Node:
    """One state in one chart. The root stands for the chart itself, and is on no path."""

    __slots__ = (
        "children",
        "condition_edges",
        "conditions",
        "cooldown",
        "depth",
        "duration",
        "edges_by_route",
        "ends_chart",
        "enter",
        "events",
        "exit",
        "final",
        "forced_edges",
        "grace_times",
        "graph",
        "label",
        "name",
        "parent",
        "path",
        "polls",
        "routes",
        "shortcuts",
        "state",
        "tags",
        "timed",
        "turn",
        "updates",
    )

    def __init__(self, graph: "Graph", state: State, parent: "Node | None") -> None:
        self.graph, self.state, self.parent = graph, state, parent
        self.name, self.label = state.name, label_of(state.name)
        self.enter, self.exit, self.final = state.enter, state.exit, state.final
        self.path: tuple[Node, ...] = (*parent.path, self) if parent else ()
        self.depth = len(self.path) - 1
        self.cooldown = to_ticks(state.cooldown, "cooldown")
        self.duration = duration_in_ticks(state.duration)
        if self.duration is None and state.then and not state.states:
            self.duration = 0

        active = [node.state for node in self.path]
        self.tags = frozenset(tag for each in active for tag in each.tags)
        self.turn = any(each.turn for each in active)
        self.grace_times = tuple((at, to_ticks(s.grace, "grace")) for at, s in enumerate(active) if s.grace)
        self.updates = tuple(each.update for each in active if each.update is not None)
        self.timed = tuple(node for node in self.path if node.state.then)  # those with a `then`

        self.ends_chart = self.final and self.depth == 0
        self.routes: dict[object, tuple[Go, ...]] = {}  # its own, by event
        for event, route in state.on:
            self.routes[event] = self.routes.get(event, ()) + route
        inherited = (*(parent.conditions if parent else ()), *([state.when] if state.when else ()))
        self.conditions: tuple[tuple[Go, ...], ...] = () if self.ends_chart else inherited  # outer ones first

        self.events: dict[object, tuple[Edge, ...]] = {}
        self.shortcuts: dict[object, Edge] = {}  # by event, by the node that `go` names, or by TIME_UP
        self.condition_edges: tuple[tuple[Edge, ...], ...] = ()
        self.polls = bool(
            self.conditions or (self.updates and not self.ends_chart)
        )  # it runs at every update
        self.edges_by_route: dict[tuple[tuple[Go, ...], Node | None], tuple[Edge, ...]] = {}
        self.forced_edges: dict[Node, Edge] = {}
        self.children = tuple(Node(graph, each, self) for each in state.states)

    def walk(self) -> Iterator["Node"]:
        """Every state inside this one, parents first."""
        for child in self.children:
            yield child
            yield from child.walk()

    def event_edges(self, event: object) -> tuple[Edge, ...]:
        """The transitions that an event may take from here. Inner states hear it first."""
        if event not in self.events and not self.ends_chart:
            routes = [
                node.routes[event] for node in (*self.path[::-1], self.graph.root) if event in node.routes
            ]
            if routes:
                edges = self.events[event] = tuple(edge for route in routes for edge in self.edges(route))
                if len(edges) == 1 and edges[0].is_shortcut():
                    self.shortcuts[event] = edges[0]
        return self.events.get(event, ())

    def link_conditions(self) -> tuple[tuple[Edge, ...], ...]:
        """The edges of its `conditions`."""
        self.condition_edges = tuple(map(self.edges, self.conditions))
        return self.condition_edges

    def link_timer(self) -> None:
        """Make a shortcut of a timer that has one edge, where no condition or update could come first."""
        then = self.state.then
        if self.timed == (self,) and not self.polls and not isinstance(then, Pattern):
            edge = self.edges(then, self)[0]
            if edge.guard is None and edge.is_shortcut() and not edge.leaf.conditions:
                self.shortcuts[TIME_UP] = edge

    def edges(self, route: tuple[Go, ...], expired: "Node | None" = None) -> tuple[Edge, ...]:
        """The edges of a route from here. `expired` is the state whose `then` the route is."""
        if (route, expired) not in self.edges_by_route:
            nodes = self.graph.nodes
            self.edges_by_route[route, expired] = tuple(
                Edge(self, None if go.target is None else nodes[go.target], go, expired) for go in route
            )
        return self.edges_by_route[route, expired]

    def forced_edge(self, target: "Node") -> Edge:
        """The edge that `Machine.go` and the start take."""
        if target not in self.forced_edges:
            edge = self.forced_edges[target] = Edge(self, target, Go())
            if edge.is_shortcut() and not self.final:
                self.shortcuts[target] = edge
        return self.forced_edges[target]


def then_transitions(state: State) -> Iterator[tuple[str, Go]]:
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


class Graph:
    """The nodes of one chart. It refuses a name that is used twice, and a target that is missing."""

    __slots__ = ("aliases", "chart", "fallback", "initial", "labels", "nodes", "root")

    def __init__(
        self,
        chart: Any,
        root: State,
        initial: Name | None,
        aliases: Mapping[Any, Name] | None,
        fallback: Name | None,
    ) -> None:
        self.chart = chart  # only for `Machine.chart` to return
        self.root = Node(self, root, None)
        self.aliases = tuple(
            (read_name(alias, "An alias"), read_name(name, "An alias's state"))
            for alias, name in read_items(aliases, "aliases")
        )
        self.nodes: dict[object, Node] = {}  # by name and by alias
        self._index_names()
        self._check_targets()
        self.labels = {node.label: node for node in self.root.walk()}
        self.initial = self.root.children[0] if initial is None else self.find(initial)
        self.fallback = None if fallback is None else self.find(fallback)
        for node in self.root.walk():
            node.link_timer()

    def find(self, name: object, where: str = "") -> Node:
        if read_name(name, "A state's name") not in self.nodes:
            raise InvalidValueError(where + unknown_name("state", name, self.nodes))
        return self.nodes[name]

    def resolve(self, name: Name) -> Node:
        return self.nodes.get(read_name(name, "A state's name"), self.fallback) or self.find(name)

    def labelled(self, label: str) -> Node:
        if label not in self.labels:
            raise InvalidValueError(unknown_name("saved state", label, self.labels))
        return self.labels[label]

    def tags(self) -> list[Name]:
        return list(dict.fromkeys(tag for node in self.root.walk() for tag in node.state.tags))

    def options(self) -> dict[str, Any]:
        """The arguments of `Chart` that its root state does not hold."""
        fallback = self.fallback and self.fallback.name
        return {"initial": self.initial.name, "aliases": dict(self.aliases), "fallback": fallback}

    def _index_names(self) -> None:
        labels: set[str] = set()

        def add(name: Name, node: Node) -> None:
            if name in self.nodes or label_of(name) in labels:
                raise InvalidValueError(f"The name {name!r} is used twice in this chart. Rename one of them.")
            self.nodes[name] = node
            labels.add(label_of(name))

        for node in self.root.walk():
            add(node.name, node)
        for alias, name in self.aliases:
            add(alias, self.find(name, f"Alias {alias!r}: "))

    def _check_targets(self) -> None:
        for node in (self.root, *self.root.walk()):
            state = node.state
            events = (go for _, route in state.on for go in route)
            for go in (*events, *state.when, *(go for _, go in then_transitions(state))):
                if go.target is not None:
                    self.find(go.target, "" if node is self.root else f"In state {node.name!r}: ")
