"""Chooses the transition that a machine takes, and when it next needs to look. The machine takes it."""

from typing import Any, Protocol, TypeAlias

from ..core._read import read_number
from ._extras import Extras
from ._graph import TIME_UP, Edge, Node, then_transitions
from ._ticks import NEVER
from .states import Pattern
from .turn import Participant

Timer: TypeAlias = tuple[int, int | None]  # when a state was entered, and its duration
EventData: TypeAlias = tuple[Any, ...]


class MachineView(Participant, Protocol):
    """What the parts of a machine may ask of it."""

    owner: Any
    _node: Node
    _entered: int
    _duration: int | None
    _updated: int
    _running: bool
    _extras: Extras

    def _now(self) -> int: ...
    def _timer(self, depth: int) -> Timer: ...
    def _own_extras(self) -> Extras: ...
    def _fail(self, error: Exception) -> None: ...


def first_open(
    machine: MachineView, edges: tuple[Edge, ...], data: EventData = (), stay_in: tuple[Node, ...] = ()
) -> Edge | None:
    """The first edge that its guard, cooldowns and the turn allow. One into `stay_in` ends the search."""
    for edge in edges:
        if edge.guard is not None:
            try:
                if not edge.guard(machine.owner, *data):
                    continue
            except Exception as error:
                machine._fail(error)
                continue
        if edge.target in stay_in:
            return None
        if not edge.restricted or may_enter(machine, edge):
            return edge
    return None


def may_enter(machine: MachineView, edge: Edge) -> bool:
    extras = machine._extras
    if extras.cooldown_blocks(edge, machine._now()):
        return False
    return not edge.leaf.turn or extras.turn is None or extras.turn._ask(machine)


def in_grace_time(machine: MachineView) -> bool:
    now = machine._now()
    return any(now < machine._timer(depth)[0] + grace for depth, grace in machine._node.grace_times)


def automatic_edge(machine: MachineView, poll: bool) -> Edge | None:
    """The edge of a true condition or of a timer that has run out.

    Conditions are checked if `poll` is set or a timer has run out. They go first, so they decide a tie.
    """
    node = machine._node
    due = []
    if node.timed:
        now = machine._now()
        for each in node.timed:
            entered, duration = machine._timer(each.depth)
            if duration is not None and entered + duration <= now:
                due.append(each)
    if node.conditions and (poll or due):
        for rules in node.condition_edges or node.link_conditions():
            if edge := first_open(machine, rules, (), node.path):
                return edge
    for each in due:
        then = each.state.then
        if isinstance(then, Pattern):
            edge = next_move(machine, each, then)
        else:
            edge = first_open(machine, node.edges(then, each))
        if edge is not None:
            return edge
    return None


def next_move(machine: MachineView, expired: Node, pattern: Pattern) -> Edge | None:
    """A pattern's next possible move. The machine's place in the pattern moves past it."""
    node, extras = machine._node, machine._own_extras()
    phase, move = extras.patterns.get(expired, (0, 0))
    edge = None
    if pattern.by is not None:
        try:
            measure = read_number(pattern.by(machine.owner), "A pattern's by(owner)")
        except Exception as error:
            machine._fail(error)
            measure = NEVER
        reached = sum(measure <= threshold for threshold in pattern.thresholds)
        if reached > phase:
            phase, move = reached, 0
            extras.patterns[expired], extras.phase = (phase, move), phase
            edge = first_open(machine, node.edges(pattern.on_phase, expired))
    cycle = pattern.cycles[phase]
    for _ in cycle:
        if edge is None:
            edge = first_open(machine, node.edges(cycle[move] + pattern.substitute, expired))
            move = (move + 1) % len(cycle)
    if edge is not None:
        extras.patterns[expired] = phase, move
    return edge


def next_wake(machine: MachineView) -> tuple[float, bool]:
    """When the next timer runs out, and whether the machine needs every update until then."""
    node = machine._node
    if TIME_UP in node.shortcuts and machine._duration is not None:
        return machine._entered + machine._duration, False
    wake_time, polls = NEVER, node.polls
    for each in node.timed:
        entered, duration = machine._timer(each.depth)
        if duration is None:
            continue
        end: float = entered + duration
        now = machine._now()
        if end <= now:  # its time is up, but no edge is open yet
            end = machine._extras.next_cooldown_end(now)
            polls = polls or end == NEVER or not waits_only_for_cooldowns(node, each)
        if end < wake_time:
            wake_time = end
    return wake_time, polls


def waits_only_for_cooldowns(leaf: Node, expired: Node) -> bool:
    then = expired.state.then
    if isinstance(then, Pattern) and then.by is not None:
        return False
    edges = leaf.edges(tuple(go for _, go in then_transitions(expired.state)), expired)
    return not any(edge.guard is not None or edge.leaf.turn for edge in edges)
