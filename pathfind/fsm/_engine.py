"""How a machine moves: one request at a time, each run to its end before the next begins.

A machine stores when each state was entered, never how long it has been there. So one that waits needs
no work as time passes, and can read its time from a scheduler's clock.
"""

from collections import deque
from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from ..core._read import read_number
from ..core.errors import StateError, keep_first
from ._faults import MOST_INSTANT_STEPS, TRAIL, endless_loop
from ._nodes import TIME_UP, Edge, Node, endings
from ._ticks import NEVER, to_seconds, to_ticks
from .states import Callback, Name, Pattern

if TYPE_CHECKING:
    from .scheduler import Ticket
    from .stack import Stack
    from .turn import Turn

Timer: TypeAlias = tuple[int, int | None]  # when a state was entered, and for how long
Step: TypeAlias = Callable[..., bool | None]
Data: TypeAlias = tuple[Any, ...]


class Extras:
    """What most machines never use, kept apart so that they stay small."""

    __slots__ = ("listeners", "patterns", "phase", "ready", "result", "scales", "turn")

    def __init__(self) -> None:
        self.listeners: tuple[Callback, ...] = ()
        self.patterns: dict[Node, tuple[int, int]] = {}  # the phase, and the next move in its cycle
        self.phase = 0
        self.ready: dict[Node, int] = {}  # when each cooldown ends
        self.result: Any = None
        self.scales: dict[Name, float] = {}
        self.turn: Turn | None = None


NO_EXTRAS = Extras()  # shared, and never written to


class Engine:
    """The private half of `Machine`."""

    __slots__ = (
        "__weakref__",
        "_busy",
        "_entered",
        "_error",
        "_extras",
        "_length",
        "_node",
        "_now",
        "_outer",
        "_queue",
        "_running",
        "_stack",
        "_ticket",
        "_updated",
        "owner",
    )
    _stack: "Stack | None"
    _ticket: "Ticket | None"

    def _reset(self, root: Node, owner: Any) -> None:
        self.owner = owner
        self._node = root  # the innermost active state
        self._entered = 0
        self._length: int | None = None
        self._outer: tuple[Timer, ...] = ()  # the timers of the states around it
        self._now = 0  # out of date while a scheduler keeps the time
        self._updated = 0  # `update` callbacks have had the time up to here
        self._running = self._busy = False
        self._queue: deque[tuple[Step, Data]] | None = None
        self._error: Exception | None = None
        self._extras = NO_EXTRAS

    def _own_extras(self) -> Extras:
        if self._extras is NO_EXTRAS:
            self._extras = Extras()
        return self._extras

    def _clock(self) -> int:
        ticket = self._ticket
        return self._now if ticket is None else ticket.scheduler._now + ticket.offset

    def _timer(self, depth: int) -> Timer:
        return self._outer[depth] if depth < self._node.depth else (self._entered, self._length)

    # Requests

    def _request(self, step: Step, *arguments: Any) -> bool:
        """Run `step(self, *arguments)` and all that follows from it, or queue it behind a callback."""
        if self._busy:
            if self._queue is None:
                self._queue = deque()
            self._queue.append((step, arguments))
            return False
        self._busy = True
        try:
            done = step(self, *arguments)
            watch = step is Engine._tick
            if self._queue or self._node.timed or (watch and self._node.conditions):
                self._settle(watch)
        finally:
            self._release()
        return bool(done)

    def _settle(self, watch: bool) -> None:
        """Take queued requests, true conditions (if `watch`) and timers until nothing more happens."""
        trail = []
        for count in range(MOST_INSTANT_STEPS):
            if self._queue:
                step, arguments = self._queue.popleft()
                step(self, *arguments)
                watch = watch or step is Engine._tick
            elif not self._running or not (self._advance(watch) or self._queue):
                return
            if count >= MOST_INSTANT_STEPS - TRAIL:
                trail.append(self._node.label)
        self._fail(endless_loop(trail))

    def _release(self) -> None:
        """End a request: tell whoever keeps this machine, and raise what its callbacks raised."""
        error = self._error
        self._busy = False
        self._queue = self._error = None
        if self._ticket is not None:
            self._ticket.scheduler._review(self._ticket)
        if self._stack is not None:
            self._stack._settle(error)
        elif error is not None:
            raise error

    def _fail(self, error: Exception) -> None:
        self._error = keep_first(self._error, error)

    def _call(self, callback: Callback, *arguments: Any) -> Any:
        """Run a callback. If it raises, the change still completes, and the error comes after."""
        try:
            return callback(self.owner, *arguments)
        except Exception as error:
            self._fail(error)
            return None

    # Steps

    def _start(self) -> None:
        self._running = True
        self._change(self._node.jump(self._node.chart._initial))

    def _hear(self, event: object, data: Data, urgent: bool = False) -> bool:
        node = self._node
        edges = node.events.get(event)
        if not edges or not self._running:
            return False
        if node.graceful and not urgent:
            now = self._clock()
            if any(now < self._timer(depth)[0] + grace for depth, grace in node.graceful):
                edges = tuple(edge for edge in edges if edge.urgent)
        return self._follow(edges, data)

    def _jump(self, target: Node, length: int | None) -> None:
        node = self._node
        if self._running and not (node.final and node.depth == 0):
            edge = node.jump(target)
            try:
                self._check_turn(edge.leaf)
            except StateError as error:
                self._fail(error)
            else:
                self._change(edge, (), length)

    def _tick(self) -> None:
        """Give `update` callbacks the time that has passed since they last ran."""
        updates = self._node.updates
        if updates and self._running:
            now = self._clock()
            if now > self._updated:
                dt = to_seconds(now - self._updated)
                self._updated = now
                for update in updates:
                    self._call(update, dt)

    def _finish(self, result: Any) -> None:
        if not self._running:
            return
        self._tick()
        last = self._node, self._entered, self._length, self._outer
        self._running = False
        self._own_extras().result = result
        self._leave(self._node.path[::-1], self._clock())
        self._node, self._entered, self._length, self._outer = last
        self._announce(self._node.name, None)

    # Choosing a transition

    def _advance(self, watch: bool) -> bool:
        """Take one condition or timer. Conditions go first, so they also decide as a timer runs out."""
        node = self._node
        due = []
        if node.timed:
            now = self._clock()
            for each in node.timed:
                entered, length = self._timer(each.depth)
                if length is not None and entered + length <= now:
                    due.append(each)
        if watch or due:
            for rules in node.conditions:
                if self._follow(rules, (), node.path):
                    return True
        for each in due:
            then = each.state.then
            if isinstance(then, Pattern):
                if self._choose(each, then):
                    return True
            elif self._follow(node.edges(then, each)):
                return True
        return False

    def _follow(self, edges: tuple[Edge, ...], data: Data = (), stay_in: tuple[Node, ...] = ()) -> bool:
        edge = self._pick(edges, data, stay_in)
        if edge is None:
            return False
        if edge.target is not None:
            self._change(edge, data)
        elif edge.action is not None:
            self._call(edge.action, *data)
        return True

    def _pick(self, edges: tuple[Edge, ...], data: Data = (), stay_in: tuple[Node, ...] = ()) -> Edge | None:
        for edge in edges:
            if edge.guard is not None:
                try:
                    if not edge.guard(self.owner, *data):
                        continue
                except Exception as error:
                    self._fail(error)
                    continue
            if edge.target in stay_in:
                return None
            if not edge.gated or self._may_enter(edge):
                return edge
        return None

    def _may_enter(self, edge: Edge) -> bool:
        extras, now = self._extras, self._clock()
        for node in edge.enters:
            if node.cooldown and (node in edge.exits or extras.ready.get(node, now) > now):
                return False
        return not edge.leaf.turn or extras.turn is None or extras.turn._ask(self)

    def _check_turn(self, leaf: Node) -> None:
        turn = self._extras.turn
        if leaf.turn and turn is not None and turn._holder not in (None, self):
            raise StateError(f"{leaf.name!r} needs the turn, which another machine holds. Use a transition.")

    def _choose(self, choice: Node, pattern: Pattern) -> bool:
        """Take a pattern's next possible move."""
        node, extras = self._node, self._own_extras()
        phase, place = extras.patterns.get(choice, (0, 0))
        edge = None
        if pattern.by is not None:
            try:
                measure = read_number(pattern.by(self.owner), "A pattern's by(owner)")
            except Exception as error:
                self._fail(error)
                measure = NEVER
            reached = sum(measure <= threshold for threshold in pattern.thresholds)
            if reached > phase:
                phase, place = reached, 0
                extras.patterns[choice], extras.phase = (phase, place), phase
                edge = self._pick(node.edges(pattern.on_phase, choice))
        cycle = pattern.cycles[phase]
        for _ in cycle:
            if edge is None:
                edge = self._pick(node.edges(cycle[place] + pattern.substitute, choice))
                place = (place + 1) % len(cycle)
        if edge is None:
            return False
        extras.patterns[choice] = phase, place
        self._change(edge)
        return True

    # Making a change

    def _change(self, edge: Edge, data: Data = (), given: int | Callback | None = None) -> None:
        source, leaf, now = self._node, edge.leaf, self._clock()
        if leaf.turn and self._extras.turn is not None:
            self._extras.turn._take(self)
        if source.updates:
            self._tick()  # a neighbour in a scheduler can cause a change partway through a frame
        self._updated = now
        self._leave(edge.exits, now)
        if edge.action is not None:
            self._call(edge.action, *data)
        if given is None:
            given = edge.length
        outer = self._outer
        for node in edge.enters:
            if node is edge.target and given is not None:
                length = self._measure(node, given, data)
            elif node.length is None:
                length = None
            else:
                length = self._measure(node, node.length, ())
            self._node, self._entered, self._length, self._outer = node, now, length, outer
            if node.enter is not None:
                self._call(node.enter)
            if node is not leaf:
                outer = (*outer, (now, length))
        if leaf.final and outer:
            self._outer = (*outer[:-1], (outer[-1][0], now - outer[-1][0]))  # the parent's time is up
        if self._extras is not NO_EXTRAS:
            self._announce(source.name if source.path else None, leaf.name)
        if leaf.final and not outer:
            self._request(Engine._finish, leaf.name)

    def _leave(self, nodes: tuple[Node, ...], now: int) -> None:
        for node in nodes:
            if node is not self._node:
                self._entered, self._length = self._outer[-1]
                self._node, self._outer = node, self._outer[:-1]
            if node.cooldown:
                self._own_extras().ready[node] = now + node.cooldown
            if node.exit is not None:
                self._call(node.exit)

    def _measure(self, node: Node, length: int | Callback, data: Data) -> int:
        """A duration in ticks, scaled by the state's tags. One that cannot be worked out counts as 0."""
        scales = self._extras.scales
        try:
            if not isinstance(length, int):
                length = to_ticks(length(self.owner, *data), f"The duration of {node.name!r}")
            if scales and node.tags:
                length = round(length * prod(factor for tag, factor in scales.items() if tag in node.tags))
        except Exception as error:
            self._fail(error)
            return 0
        return length

    def _announce(self, old: Name | None, new: Name | None) -> None:
        """Tell the listeners of a change, then pass on a turn that is no longer needed."""
        extras = self._extras
        for listener in extras.listeners:
            self._call(listener, old, new)
        if extras.turn is not None and not (self._running and self._node.turn):
            try:
                extras.turn._give_back(self)
            except Exception as error:
                self._fail(error)

    # Waiting

    def _plan(self) -> tuple[float, bool]:
        """When the next timer runs out, and whether the machine needs every update until then."""
        node = self._node
        if TIME_UP in node.hops and self._length is not None:
            return self._entered + self._length, False
        alarm, watches = NEVER, node.watches
        for each in node.timed:
            entered, length = self._timer(each.depth)
            if length is None:
                continue
            end: float = entered + length
            now = self._clock()
            if end <= now:  # its time is up, but no way on is open yet
                end = min((ready for ready in self._extras.ready.values() if ready > now), default=NEVER)
                watches = watches or end == NEVER or not waits_only_for_cooldowns(node, each)
            if end < alarm:
                alarm = end
        return alarm, watches


def waits_only_for_cooldowns(leaf: Node, timed: Node) -> bool:
    then = timed.state.then
    if isinstance(then, Pattern) and then.by is not None:
        return False
    edges = leaf.edges(tuple(go for _, go in endings(timed.state)), timed)
    return not any(edge.guard is not None or edge.leaf.turn for edge in edges)
