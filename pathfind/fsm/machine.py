"""Chart and Machine, which share a module because each hands out the other.

A machine takes one request at a time, and runs it to completion before the next. It stores when each state
was entered, never how long it has been there. So one that waits needs no work as time passes, and can read
its time from a shared clock.
"""

from collections import deque
from collections.abc import Callable, Mapping
from copy import deepcopy
from enum import Enum
from reprlib import repr as brief
from types import FunctionType
from typing import Any, Protocol, Self, TypeAlias, cast

from ..core import saves
from ..core._read import read_amount
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, keep_first, unknown_name
from ..core.saves.attributes import game_attributes, set_attributes
from ._clock import Clock, Registration
from ._extras import NO_EXTRAS, Extras
from ._graph import TIME_UP, Edge, Graph, Node
from ._limits import (
    MAX_INSTANT_STEPS,
    MAX_TIMERS,
    TRAIL_LENGTH,
    endless_loop,
    saved_while_running,
    too_many_timers,
)
from ._mermaid import draw
from ._selection import EventData, Timer, automatic_edge, first_open, in_grace_time, next_wake
from ._snapshots import Progress, read, read_plain, take, take_plain
from ._ticks import NEVER, to_seconds, to_ticks
from .states import (
    Callback,
    EventName,
    Events,
    Name,
    Route,
    State,
    callbacks,
    merge,
    read_event,
    read_items,
    read_name,
    unshared,
)
from .turn import Turn

Step: TypeAlias = Callable[..., bool | None]
NAME_TYPES = str, Enum


class Supervisor(Protocol):
    """A stack, as its machines see it."""

    def _run_requests(self, failure: Exception | None) -> None: ...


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

    __slots__ = ("__weakref__", "_graph")

    def __init__(
        self,
        *states: State,
        on: Events | None = None,
        when: Route = (),
        initial: Name | None = None,
        aliases: Mapping[Any, Name] | None = None,
        fallback: Name | None = None,
    ) -> None:
        if hasattr(self, "_graph"):
            raise StateError("A Chart is shared and cannot be changed. Make a new one, or use extend().")
        if not states:
            raise InvalidValueError("A chart needs at least one State.")
        self._graph = Graph(self, State("chart", *states, on=on, when=when), initial, aliases, fallback)

    @property
    def states(self) -> tuple[Name, ...]:
        """The names of all states, nested ones included, in the order written."""
        return tuple(node.name for node in self._graph.root.walk())

    def start(
        self, owner: Any = None, *, turn: Turn | None = None, scales: Mapping[Any, float] | None = None
    ) -> "Machine":
        """A new machine that has entered the initial state. The arguments are those of `Machine`."""
        return Machine(self, owner, turn=turn, scales=scales).start()

    def restore(self, saved: Mapping[str, Any], owner: Any = None, *, turn: Turn | None = None) -> "Machine":
        """A new machine that carries on from `Machine.save()`. No callback runs."""
        machine = Machine(self, owner, turn=turn)
        machine._resume(read_plain(self._graph, saved), turn)
        if turn is not None and machine._running and machine._node.turn:
            turn._check_free(machine, machine._node.name)
            turn._take(machine)
        return machine

    def resolve(self, name: Name) -> Name:
        """The state that a name stands for: itself, an alias's state, or else the fallback."""
        return self._graph.resolve(name).name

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
        merged, events, rules = merge(self._graph.root.state, State("chart", *states, on=on, when=when))
        old = self._graph.options()
        return Chart(
            *merged,
            on=events,
            when=rules,
            initial=old["initial"] if initial is None else initial,
            aliases=old["aliases"] | dict(read_items(aliases, "aliases")),
            fallback=old["fallback"] if fallback is None else fallback,
        )

    def to_mermaid(self) -> str:
        """The chart as the text of a Mermaid state diagram."""
        return draw(self._graph.root, self._graph.initial)

    def __repr__(self) -> str:
        return f"<Chart of {', '.join(node.label for node in self._graph.root.children)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        root = unshared(self._graph.root.state)
        record = {"states": root.states, "on": root.on, "when": root.when, **self._graph.options()}
        return saves.reduce(self, record | {"attributes": game_attributes(self, Chart.__slots__)})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        set_attributes(self, record.pop("attributes"))
        Chart.__init__(self, *record.pop("states"), on=dict(record.pop("on")), **record)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Chart":
        # A bound method or a partial holds an object, and the copy must call the copy of that object.
        if all(isinstance(each, FunctionType) for each in callbacks(self._graph.root.state)):
            return self
        copy = memo[id(self)] = object.__new__(type(self))
        copy.__setstate__(deepcopy(self.__reduce__()[2], memo))
        return copy


class Machine:
    """A chart being run for one owner. `chart.start(owner)` makes one and starts it.

    Make it yourself, and call `start()` afterwards, when the first `enter` needs to reach the machine.

    Args:
        chart: The chart to run.
        owner: What every callback gets as its first argument. It stays available as `owner`.
        turn: The token that this machine needs for states with `turn=True`.
        scales: Maps tags to factors, as `scale` does. Tags that the chart lacks are allowed, so that
            one table can serve many charts.
    """

    __slots__ = (
        "__weakref__",
        "_busy",
        "_duration",
        "_entered",
        "_error",
        "_extras",
        "_node",
        "_outer_timers",
        "_own_time",
        "_queue",
        "_registration",
        "_running",
        "_stack",
        "_updated",
        "owner",
    )

    def __init__(
        self,
        chart: Chart,
        owner: Any = None,
        *,
        turn: Turn | None = None,
        scales: Mapping[Any, float] | None = None,
    ) -> None:
        if hasattr(self, "_node"):
            raise StateError("This machine is already set up. Make a new one.")
        if not isinstance(chart, Chart):
            raise InvalidTypeError(f"A machine needs a Chart, not {brief(chart)}.")
        if turn is not None and not isinstance(turn, Turn):
            raise InvalidTypeError(f"turn must be a Turn, not {brief(turn)}.")
        self._registration: Registration | None = None
        self._stack: Supervisor | None = None
        self._reset(chart._graph.root, owner)
        if turn is not None:
            self._own_extras().turn = turn
        if scales is not None:
            for tag, factor in read_items(scales, "scales"):
                self._own_extras().scales[read_name(tag, "A tag")] = read_amount(factor, "A scale")

    def _reset(self, root: Node, owner: Any) -> None:
        self.owner = owner
        self._node = root  # the innermost active state
        self._entered = 0
        self._duration: int | None = None
        self._outer_timers: tuple[Timer, ...] = ()  # the timers of the states around it
        self._own_time = 0  # out of date while it is on a shared clock
        self._updated = 0  # `update` callbacks have had the time up to here
        self._running = self._busy = False
        self._queue: deque[tuple[Step, EventData]] | None = None
        self._error: Exception | None = None
        self._extras = NO_EXTRAS

    # Reading

    @property
    def chart(self) -> Chart:
        """The chart that this machine runs."""
        return cast(Chart, self._node.graph.chart)

    @property
    def state(self) -> Name | None:
        """The innermost active state's name: `None` before the start, and the last one after the finish."""
        node = self._node
        return node.name if node.path else None

    @property
    def states(self) -> tuple[Name, ...]:
        """The names of `state` and the states around it, outermost first."""
        return tuple(node.name for node in self._node.path)

    @property
    def tags(self) -> frozenset[Name]:
        """The tags of all of `states`."""
        return self._node.tags

    @property
    def time(self) -> float:
        """Seconds since `state` was entered."""
        return to_seconds(self._now() - self._entered)

    @property
    def duration(self) -> float | None:
        """How long `state` lasts this time, after scaling, or `None` if it has no duration."""
        return None if self._duration is None else to_seconds(self._duration)

    @property
    def progress(self) -> float:
        """How much of `duration` has passed, from 0 to 1. It is 0 in a state with no duration."""
        if self._duration is None:
            return 0.0
        elapsed = self._now() - self._entered
        return elapsed / self._duration if elapsed < self._duration else 1.0

    @property
    def phase(self) -> int:
        """The phase that a `Pattern` last moved to, counting from 0."""
        return self._extras.phase

    @property
    def finished(self) -> bool:
        """Whether the machine has reached a final state or been told to `finish`."""
        return not self._running and bool(self._node.path)

    @property
    def result(self) -> Any:
        """What `finish` was given, or the name of the final state reached. `None` until then."""
        return self._extras.result

    def is_in(self, name: Name) -> bool:
        """Whether a state, given by name or alias, is one of `states`."""
        return self._node.graph.find(name) in self._node.path

    def time_in(self, name: Name) -> float:
        """Seconds since one of `states` was entered, or 0 for any other state."""
        node = self._node.graph.find(name)
        return to_seconds(self._now() - self._timer(node.depth)[0]) if node in self._node.path else 0.0

    def cooldown(self, name: Name) -> float:
        """Seconds left of the cooldown that began when a state was last left."""
        return to_seconds(self._extras.cooldown_left(self._node.graph.find(name), self._now()))

    # Driving

    def start(self) -> Self:
        """Enter the initial state, unless the machine has started already. Returns the machine."""
        if not self._node.path and not self._running:
            self._check_can_start()
            self._request(Machine._start)
        return self

    def send(self, event: EventName, *data: Any) -> bool:
        """Offer an event, and say whether it was handled. One that nothing handles is ignored.

        `data` goes to the transition's guard, action and duration. From inside one of this machine's
        callbacks, the event waits until the present change is complete, and the answer is `False`.
        """
        source = self._node
        try:
            shortcut = source.shortcuts.get(event)
        except TypeError:
            shortcut = None
        if shortcut is None or self._busy or not self._running:
            read_event(event)
            self._check_started()
            return self._request(Machine._handle_event, event, data)

        # What `_request` and `_change` do for a shortcut, without the calls that would be most of its cost.
        self._busy = True
        try:
            taken = shortcut.guard is None or first_open(self, (shortcut,), data) is not None
            if taken:
                if source.updates:
                    self._run_updates()
                if source.exit is not None:
                    try:
                        source.exit(self.owner)
                    except Exception as error:
                        self._fail(error)
                if shortcut.action is not None:
                    self._call(shortcut.action, *data)
                self._node = leaf = shortcut.leaf
                if self._extras.scales and leaf.duration is not None:
                    self._duration = self._duration_of(leaf, leaf.duration, ())
                else:
                    self._duration = leaf.duration  # type: ignore[assignment]
                self._entered = self._updated = self._own_time if self._registration is None else self._now()
                if leaf.enter is not None:
                    try:
                        leaf.enter(self.owner)
                    except Exception as error:
                        self._fail(error)
                if self._extras is not NO_EXTRAS:
                    self._notify(source.name, leaf.name)
            if self._queue is not None:
                self._run_to_completion(event is TIME_UP)
        finally:
            if (
                self._queue is None
                and self._error is None
                and self._registration is None
                and self._stack is None
            ):
                self._busy = False
            else:
                self._end_request()
        return taken

    def go(self, name: Name, *, duration: float | None = None) -> None:
        """Force a change, whatever the guards, cooldowns and grace times say.

        Going to an active state leaves it and enters it anew. `duration` replaces the state's own.
        A finished machine stays finished.
        """
        if duration is None and self._running and not self._busy:
            source = self._node
            target: Any = source.graph.nodes.get(name) if isinstance(name, NAME_TYPES) else None
            if target in source.shortcuts:
                Machine.send(self, target)
                return
        self._check_started()
        ticks = None if duration is None else to_ticks(duration, "duration")
        self._request(Machine._force, self._node.graph.resolve(name), ticks)

    def finish(self, result: Any = None) -> None:
        """Leave every active state and stop for good. Only the first call counts."""
        self._check_started()
        self._request(Machine._finish, result)

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass: run `update` callbacks, timers and conditions."""
        end = self._own_time + to_ticks(dt, "dt")
        if self._registration is not None or self._stack is not None:
            raise StateError("A world, scheduler or stack updates this machine. Update that instead.")
        if self._busy:
            raise StateError("A machine cannot be updated from inside its own callback.")
        if not self._running:
            self._check_started()
            return
        failure = None
        for _ in range(MAX_TIMERS):
            wake_time, polls = next_wake(self)
            self._own_time = end if wake_time > end else int(wake_time)
            if wake_time <= end or polls:
                try:
                    self._wake()
                except Exception as error:
                    failure = keep_first(failure, error)
            if wake_time > end or not self._running or self._registration or self._stack is not None:
                break
        else:
            failure = keep_first(failure, too_many_timers())
        if failure is not None:
            raise failure

    def scale(self, tag: Name, factor: float) -> None:
        """From their next entry on, multiply the durations of states that have this tag."""
        known = self._node.graph.tags()
        if read_name(tag, "A tag") not in known:
            raise InvalidValueError(unknown_name("tag", tag, known))
        self._own_extras().scales[tag] = read_amount(factor, "factor")

    def listen(self, listener: Callback) -> Callback:
        """Call `listener(owner, old, new)` after each change, and return the listener.

        `old` is `None` at the start, and `new` is `None` at the finish.
        """
        if not callable(listener):
            raise InvalidTypeError(f"A listener must be a function, not {brief(listener)}.")
        self._own_extras().listeners += (listener,)
        return listener

    def unlisten(self, listener: Callback) -> None:
        """Stop calling a listener, if it was listening."""
        extras = self._own_extras()
        extras.listeners = tuple(each for each in extras.listeners if each != listener)

    # Saving

    def save(self) -> dict[str, Any]:
        """The states, timers, cooldowns, patterns, scales and result as plain data, for `Chart.restore`."""
        return take_plain(self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._busy:
            raise saved_while_running("machine")
        extras = self._extras
        record = {"chart": self.chart, "owner": self.owner, "turn": extras.turn, **take(self)}
        record |= {"listeners": extras.listeners, "scales": extras.scales}
        return saves.reduce(self, record | {"attributes": game_attributes(self, Machine.__slots__)})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        # A scheduler or stack that is restored with this machine claims it, before or after this call.
        self._registration = getattr(self, "_registration", None)
        self._stack = getattr(self, "_stack", None)
        set_attributes(self, record["attributes"])
        chart = record["chart"]

        def resume() -> None:
            progress = read(chart._graph, record)
            progress.extras.listeners, progress.extras.scales = record["listeners"], record["scales"]
            self._reset(chart._graph.root, record["owner"])
            self._resume(progress, record["turn"])

        if hasattr(chart, "_graph"):
            resume()
        else:  # it was reached through one of the chart's callbacks
            saves.when_restored(chart, resume)

    def _resume(self, progress: Progress, turn: Turn | None) -> None:
        self._node, timers, self._updated, self._running, extras = progress
        self._outer_timers, (self._entered, self._duration) = timers[:-1], timers[-1]
        extras.turn = turn
        self._extras = NO_EXTRAS if extras.is_unused() else extras
        self._schedule()

    def __repr__(self) -> str:
        if not self._node.path:
            return "<Machine, not started>"
        where = "/".join(node.label for node in self._node.path)
        return f"<Machine finished in {where}>" if self.finished else f"<Machine in {where}, {self.time:g} s>"

    # For its parts, and for the clock, stack and turn that it shares

    def _own_extras(self) -> Extras:
        if self._extras is NO_EXTRAS:
            self._extras = Extras()
        return self._extras

    def _now(self) -> int:
        registration = self._registration
        return self._own_time if registration is None else registration.clock.now + registration.offset

    def _timer(self, depth: int) -> Timer:
        return self._outer_timers[depth] if depth < self._node.depth else (self._entered, self._duration)

    def _attach(self, clock: Clock) -> None:
        """Run on a shared clock, unless the machine is on one or has finished."""
        if self._registration is None and not self.finished:
            self._registration = clock.register(self, self._own_time)
            self._schedule()

    def _detach(self) -> None:
        if self._registration is not None:
            self._registration.cancel()
            self._own_time, self._registration = self._now(), None

    def _schedule(self) -> None:
        if self._registration is not None and self._running:
            self._registration.schedule(*next_wake(self))

    def _join_stack(self, stack: Supervisor) -> None:
        self._stack = stack

    def _send_urgent(self, event: EventName, data: EventData) -> None:
        self._request(Machine._handle_event, event, data, True)

    def _offer_turn(self) -> None:
        if self._stack is None or self._registration is not None:  # not paused on a stack
            self._request(Machine._run_updates)

    def _wake(self) -> None:
        """Run the updates, conditions and timers that are due at the present time."""
        duration = self._duration
        has_shortcut = TIME_UP in self._node.shortcuts and self._running and not self._busy
        if has_shortcut and duration is not None and self._entered + duration <= self._now():
            Machine.send(self, TIME_UP)
        else:
            self._request(Machine._run_updates)

    def _check_can_start(self) -> None:
        if not self._node.path:
            self._check_turn(self._node.forced_edge(self._node.graph.initial).leaf)

    def _check_started(self) -> None:
        if not self._running and not self._node.path:
            raise StateError("This machine has not started. Call start() first.")

    def _check_turn(self, leaf: Node) -> None:
        if leaf.turn and self._extras.turn is not None:
            self._extras.turn._check_free(self, leaf.name)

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
            poll = step is Machine._run_updates
            if self._queue or self._node.timed or (poll and self._node.conditions):
                self._run_to_completion(poll)
        finally:
            self._end_request()
        return bool(done)

    def _run_to_completion(self, poll: bool) -> None:
        """Take queued requests, true conditions (if `poll`) and timers until nothing more happens."""
        trail = []
        for count in range(MAX_INSTANT_STEPS):
            if self._queue:
                step, arguments = self._queue.popleft()
                step(self, *arguments)
                poll = poll or step is Machine._run_updates
            elif self._running and (edge := automatic_edge(self, poll)):
                self._change(edge)
            elif not self._queue:  # a guard may have made a request
                return
            if count >= MAX_INSTANT_STEPS - TRAIL_LENGTH:
                trail.append(self._node.label)
        self._fail(endless_loop(trail))

    def _end_request(self) -> None:
        """End a request: tell the clock and the stack, and raise what its callbacks raised."""
        error = self._error
        self._busy = False
        self._queue = self._error = None
        if self._registration is not None:
            if not self._running:
                self._detach()
            elif self._node.timed:
                wake_time, polls = next_wake(self)
                self._registration.schedule(wake_time, polls)
            else:
                self._registration.schedule(NEVER, self._node.polls)
        if self._stack is not None:
            self._stack._run_requests(error)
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

    # The steps that a request can be

    def _start(self) -> None:
        self._running = True
        self._change(self._node.forced_edge(self._node.graph.initial))

    def _handle_event(self, event: object, data: EventData, urgent: bool = False) -> bool:
        node = self._node
        edges = node.events.get(event) or node.event_edges(event)
        if not edges or not self._running:
            return False
        if node.grace_times and not urgent and in_grace_time(self):
            edges = tuple(edge for edge in edges if edge.urgent)
        edge = first_open(self, edges, data)
        if edge is None:
            return False
        if edge.target is not None:
            self._change(edge, data)
        elif edge.action is not None:
            self._call(edge.action, *data)
        return True

    def _force(self, target: Node, duration: int | None) -> None:
        node = self._node
        if self._running and not (node.final and node.depth == 0):
            edge = node.forced_edge(target)
            try:
                self._check_turn(edge.leaf)
            except StateError as error:
                self._fail(error)
            else:
                self._change(edge, (), duration)

    def _run_updates(self) -> None:
        """Give `update` callbacks the time that has passed since they last ran."""
        updates = self._node.updates
        if updates and self._running:
            now = self._now()
            if now > self._updated:
                dt = to_seconds(now - self._updated)
                self._updated = now
                for update in updates:
                    self._call(update, dt)

    def _finish(self, result: Any) -> None:
        if not self._running:
            return
        self._run_updates()
        last = self._node, self._entered, self._duration, self._outer_timers
        self._running = False
        self._own_extras().result = result
        self._leave(self._node.path[::-1], self._now())
        self._node, self._entered, self._duration, self._outer_timers = last
        self._notify(self._node.name, None)

    # Making a change

    def _change(self, edge: Edge, data: EventData = (), given: int | Callback | None = None) -> None:
        source, leaf, now = self._node, edge.leaf, self._now()
        if leaf.turn and self._extras.turn is not None:
            self._extras.turn._take(self)
        if source.updates:
            self._run_updates()  # another machine on the clock can cause a change partway through a frame
        self._updated = now
        self._leave(edge.exits, now)
        if edge.action is not None:
            self._call(edge.action, *data)
        if given is None:
            given = edge.duration
        outer = self._outer_timers
        for node in edge.enters:
            if node is edge.target and given is not None:
                duration = self._duration_of(node, given, data)
            elif node.duration is None:
                duration = None
            else:
                duration = self._duration_of(node, node.duration, ())
            self._node, self._entered, self._duration, self._outer_timers = node, now, duration, outer
            if node.enter is not None:
                self._call(node.enter)
            if node is not leaf:
                outer = (*outer, (now, duration))
        if leaf.final and outer:
            self._outer_timers = (*outer[:-1], (outer[-1][0], now - outer[-1][0]))  # the parent's time is up
        if self._extras is not NO_EXTRAS:
            self._notify(source.name if source.path else None, leaf.name)
        if leaf.final and not outer:
            self._request(Machine._finish, leaf.name)

    def _leave(self, nodes: tuple[Node, ...], now: int) -> None:
        for node in nodes:
            if node is not self._node:
                self._entered, self._duration = self._outer_timers[-1]
                self._node, self._outer_timers = node, self._outer_timers[:-1]
            if node.cooldown:
                self._own_extras().cooldown_ends[node] = now + node.cooldown
            if node.exit is not None:
                self._call(node.exit)

    def _duration_of(self, node: Node, duration: int | Callback, data: EventData) -> int:
        """A duration in ticks, scaled by the state's tags. One that cannot be worked out counts as 0."""
        try:
            if not isinstance(duration, int):
                duration = to_ticks(duration(self.owner, *data), f"The duration of {node.name!r}")
            if self._extras.scales and node.tags:
                duration = self._extras.scaled(node, duration)
        except Exception as error:
            self._fail(error)
            return 0
        return duration

    def _notify(self, old: Name | None, new: Name | None) -> None:
        """Tell the listeners of a change, then pass on a turn that is no longer needed."""
        extras = self._extras
        for listener in extras.listeners:
            self._call(listener, old, new)
        if extras.turn is not None and not (self._running and self._node.turn):
            try:
                extras.turn._give_back(self, finished=not self._running)
            except Exception as error:
                self._fail(error)


def restore_clock(machines: list[Machine]) -> Clock:
    """A clock for restored machines. One that is still blank schedules itself once it is whole."""
    if len(set(map(id, machines))) < len(machines):
        raise InvalidValueError("A machine is listed twice.")
    clock = Clock()
    for machine in machines:
        machine._registration = clock.register(machine, 0)  # every restored time counts from 0
        if hasattr(machine, "_node"):
            machine._schedule()
    return clock
