"""Machine: one owner's place in a chart."""

from collections.abc import Mapping
from enum import Enum
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, Self

from ..core._read import read_amount
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, keep_first, unknown_name
from ..core.saving import reduce_to
from ._engine import NO_EXTRAS, Engine
from ._faults import MOST_TIMERS, saved_while_running, too_many_timers
from ._nodes import TIME_UP
from ._snapshots import put, save, take
from ._ticks import to_seconds, to_ticks
from .states import Callback, EventName, Name, read_event, read_items, read_name
from .turn import Turn

if TYPE_CHECKING:
    from .chart import Chart

NAME_TYPES = str, Enum


class Machine(Engine):
    """A chart being run for one owner. `chart.start(owner)` makes one and starts it.

    Make it yourself, and call `start()` afterwards, when the first `enter` needs to reach the machine.

    Args:
        chart: The chart to run.
        owner: What every callback gets as its first argument. It stays available as `owner`.
        turn: The token that this machine needs for states with `turn=True`.
        scales: Maps tags to factors, as `scale` does. Tags that the chart lacks are allowed, so that
            one table can serve many charts.
    """

    __slots__ = ()

    def __init__(
        self,
        chart: "Chart",
        owner: Any = None,
        *,
        turn: Turn | None = None,
        scales: Mapping[Any, float] | None = None,
    ) -> None:
        if hasattr(self, "_node"):
            raise StateError("This machine is already set up. Make a new one.")
        if not hasattr(chart, "_root"):
            raise InvalidTypeError(f"A machine needs a Chart, not {brief(chart)}.")
        if turn is not None and not isinstance(turn, Turn):
            raise InvalidTypeError(f"turn must be a Turn, not {brief(turn)}.")
        self._ticket = self._stack = None
        self._reset(chart._root, owner)
        if turn is not None:
            self._own_extras().turn = turn
        if scales is not None:
            for tag, factor in read_items(scales, "scales"):
                self._own_extras().scales[read_name(tag, "A tag")] = read_amount(factor, "A scale")

    # Reading

    @property
    def chart(self) -> "Chart":
        """The chart that this machine runs."""
        return self._node.chart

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
        return to_seconds(self._clock() - self._entered)

    @property
    def duration(self) -> float | None:
        """How long `state` lasts this time, after scaling, or `None` if it has no duration."""
        return None if self._length is None else to_seconds(self._length)

    @property
    def progress(self) -> float:
        """How much of `duration` has passed, from 0 to 1. It is 0 in a state with no duration."""
        if self._length is None:
            return 0.0
        elapsed = self._clock() - self._entered
        return elapsed / self._length if elapsed < self._length else 1.0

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
        return self.chart._find(name) in self._node.path

    def time_in(self, name: Name) -> float:
        """Seconds since one of `states` was entered, or 0 for any other state."""
        node = self.chart._find(name)
        return to_seconds(self._clock() - self._timer(node.depth)[0]) if node in self._node.path else 0.0

    def cooldown(self, name: Name) -> float:
        """Seconds left of the cooldown that began when a state was last left."""
        now = self._clock()
        return to_seconds(max(self._extras.ready.get(self.chart._find(name), now) - now, 0))

    # Driving

    def start(self) -> Self:
        """Enter the initial state, unless the machine has started already. Returns the machine."""
        if not self._node.path and not self._running:
            self._check_can_start()
            self._request(Engine._start)
        return self

    def send(self, event: EventName, *data: Any) -> bool:
        """Offer an event, and say whether it was handled. One that nothing handles is ignored.

        `data` goes to the transition's guard, action and duration. From inside one of this machine's
        callbacks, the event waits until the present change is complete, and the answer is `False`.
        """
        source = self._node
        try:
            hop = source.hops.get(event)
        except TypeError:
            hop = None
        if hop is None or self._busy or not self._running:
            read_event(event)
            self._check_started()
            return self._request(Engine._hear, event, data)

        # What `_request` and `_change` do for a hop, without the calls that would be most of its cost.
        self._busy = True
        try:
            taken = hop.guard is None or self._pick((hop,), data) is not None
            if taken:
                if source.updates:
                    self._tick()
                if source.exit is not None:
                    try:
                        source.exit(self.owner)
                    except Exception as error:
                        self._fail(error)
                if hop.action is not None:
                    self._call(hop.action, *data)
                self._node = leaf = hop.leaf
                if self._extras.scales and leaf.length is not None:
                    self._length = self._measure(leaf, leaf.length, ())
                else:
                    self._length = leaf.length  # type: ignore[assignment]
                self._entered = self._updated = self._now if self._ticket is None else self._clock()
                if leaf.enter is not None:
                    try:
                        leaf.enter(self.owner)
                    except Exception as error:
                        self._fail(error)
                if self._extras is not NO_EXTRAS:
                    self._announce(source.name, leaf.name)
            if self._queue is not None:
                self._settle(event is TIME_UP)
        finally:
            if self._queue is None and self._error is None and self._ticket is None and self._stack is None:
                self._busy = False
            else:
                self._release()
        return taken

    def go(self, name: Name, *, duration: float | None = None) -> None:
        """Force a change, whatever the guards, cooldowns and grace times say.

        Going to an active state leaves it and enters it anew. `duration` replaces the state's own.
        A finished machine stays finished.
        """
        if duration is None and self._running and not self._busy:
            source = self._node
            target: Any = source.chart._nodes.get(name) if isinstance(name, NAME_TYPES) else None
            if target in source.hops:
                Machine.send(self, target)
                return
        self._check_started()
        length = None if duration is None else to_ticks(duration, "duration")
        self._request(Engine._jump, self.chart._resolve(name), length)

    def finish(self, result: Any = None) -> None:
        """Leave every active state and stop for good. Only the first call counts."""
        self._check_started()
        self._request(Engine._finish, result)

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass: run `update` callbacks, timers and conditions."""
        end = self._now + to_ticks(dt, "dt")
        if self._ticket is not None or self._stack is not None:
            raise StateError("A world, scheduler or stack updates this machine. Update that instead.")
        if self._busy:
            raise StateError("A machine cannot be updated from inside its own callback.")
        if not self._running:
            self._check_started()
            return
        failure = None
        for _ in range(MOST_TIMERS):
            alarm, watches = self._plan()
            self._now = end if alarm > end else int(alarm)
            if alarm <= end or watches:
                try:
                    self._wake()
                except Exception as error:
                    failure = keep_first(failure, error)
            if alarm > end or not self._running or self._ticket or self._stack is not None:
                break
        else:
            failure = keep_first(failure, too_many_timers())
        if failure is not None:
            raise failure

    def scale(self, tag: Name, factor: float) -> None:
        """From their next entry on, multiply the durations of states that have this tag."""
        known = dict.fromkeys(each for node in self.chart._root.walk() for each in node.state.tags)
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
        return save(self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._busy:
            raise saved_while_running("machine")
        extras = self._extras
        links = self.chart, self.owner, extras.turn, extras.listeners, tuple(extras.scales.items())
        return reduce_to(self, state=(*links, take(self), getattr(self, "__dict__", None)))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        chart, owner, turn, listeners, scales, snapshot, attributes = state
        # A scheduler or stack that is restored with this machine claims it, before or after this call.
        self._ticket = getattr(self, "_ticket", None)
        self._stack = getattr(self, "_stack", None)
        if attributes:
            vars(self).update(attributes)

        def resume() -> None:
            self._reset(chart._root, owner)
            put(self, snapshot)
            if turn is not None or listeners or scales:
                extras = self._own_extras()
                extras.turn, extras.listeners, extras.scales = turn, listeners, dict(scales)

        chart._when_ready(resume)

    def __repr__(self) -> str:
        if not self._node.path:
            return "<Machine, not started>"
        where = "/".join(node.label for node in self._node.path)
        return f"<Machine finished in {where}>" if self.finished else f"<Machine in {where}, {self.time:g} s>"

    def _wake(self) -> None:
        """Run the updates, conditions and timers that are due at the present time."""
        length = self._length
        hops = TIME_UP in self._node.hops and self._running and not self._busy
        if hops and length is not None and self._entered + length <= self._clock():
            Machine.send(self, TIME_UP)
        else:
            self._request(Engine._tick)

    def _check_can_start(self) -> None:
        if not self._node.path:
            self._check_turn(self._node.jump(self.chart._initial).leaf)

    def _check_started(self) -> None:
        if not self._running and not self._node.path:
            raise StateError("This machine has not started. Call start() first.")
