"""Stack: machines on top of one another, for scenes and for interruptions."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from reprlib import repr as brief
from typing import Any, NamedTuple, NoReturn

from ..core import saves
from ..core.errors import InvalidTypeError, StateError, keep_first
from ..core.saves.attributes import game_attributes, set_attributes
from ._clock import Clock
from ._limits import MAX_STACK_STEPS, TRAIL_LENGTH, endless_loop, saved_while_running
from .machine import Machine, restore_clock
from .states import EventName, Name

OWN_ATTRIBUTES = "_layers", "_requests", "_busy", "_own_clock", "_host_clock"


class Layer(NamedTuple):
    machine: Machine
    overlay: bool
    pause: bool


class Stack:
    """Machines on top of one another. The top one gets the events, and time stops for those it covers.

    A machine is sent `"covered"` when another is pushed onto it, and `"uncovered"`, with that one's
    result, when it is on top again. A machine that finishes pops itself. A push, pop or replace asked
    for inside a callback of one of the stack's machines waits until that machine's change is complete.

    Args:
        *machines: Machines to push, bottom first.
    """

    def __init__(self, *machines: Machine) -> None:
        self._layers: list[Layer] = []
        self._requests: deque[Callable[[], object]] = deque()
        self._busy = False
        self._own_clock = Clock()
        self._host_clock: Clock | None = None  # a scheduler's, which takes the place of its own
        for machine in machines:
            self.push(machine)

    @property
    def top(self) -> Machine | None:
        """The machine on top, or `None` if the stack is empty."""
        return self._layers[-1].machine if self._layers else None

    @property
    def state(self) -> Name | None:
        """The top machine's state, or `None` if the stack is empty."""
        return self._layers[-1].machine.state if self._layers else None

    @property
    def visible(self) -> tuple[Machine, ...]:
        """The machines to draw, bottom first: the top one, and those that show through overlays."""
        lowest = max((at for at, layer in enumerate(self._layers) if not layer.overlay), default=0)
        return tuple(layer.machine for layer in self._layers[lowest:])

    def push(self, machine: Machine, *, overlay: bool = False, pause: bool = True) -> Machine:
        """Put a machine on top, start it if need be, and return it.

        With `overlay=True` the one below stays in `visible`. With `pause=False` its time goes on.
        """
        self._check_free(machine)
        self._request(partial(self._push, Layer(machine, bool(overlay), bool(pause))))
        return machine

    def pop(self, result: Any = None) -> None:
        """Finish the top machine, and hand `result` to the one below."""
        self._request(lambda: self._top_layer().machine.finish(result))

    def replace(self, machine: Machine, *, overlay: bool = False, pause: bool = True) -> Machine:
        """Finish the top machine, if any, and push another. The one below stays covered throughout."""
        self._check_free(machine)
        self._request(partial(self._replace, Layer(machine, bool(overlay), bool(pause))))
        return machine

    def send(self, event: EventName, *data: Any) -> bool:
        """Send an event to the top machine, and say whether it was handled."""
        if self._requests:  # the event is meant for whichever machine they leave on top
            self._request(partial(self._send, event, *data))
            return False
        return self._send(event, *data)

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass. Time left over when a machine finishes goes to the one that it uncovers."""
        if self._host_clock is not None:
            raise StateError("A world or scheduler updates this stack. Update that instead.")
        self._assign_clock()  # a stack that was restored without its scheduler has no clock yet
        self._own_clock.update(dt)

    def __len__(self) -> int:
        return len(self._layers)

    def __iter__(self) -> Iterator[Machine]:
        return iter([layer.machine for layer in self._layers])

    def __repr__(self) -> str:
        return f"<Stack of {list(self)}>"

    def _check_free(self, machine: Machine) -> None:
        if not isinstance(machine, Machine):
            raise InvalidTypeError(f"A stack holds machines: Machine(chart, owner), not {brief(machine)}.")
        if machine._stack is not None or machine._registration is not None:
            raise StateError("This machine has been put on a stack, or is in a scheduler. Make a new one.")
        machine._check_can_start()

    def _send(self, event: EventName, *data: Any) -> bool:
        return bool(self._layers) and self._layers[-1].machine.send(event, *data)

    def _top_layer(self) -> Layer:
        if not self._layers:
            raise StateError("The stack is empty, so there is nothing to pop.")
        return self._layers[-1]

    def _request(self, step: Callable[[], object]) -> None:
        self._requests.append(step)
        self._run_requests(None)

    def _run_requests(self, failure: Exception | None) -> None:
        """Drop finished machines and run requests, unless a callback is under way. Then raise any error."""
        if not self._busy and not any(layer.machine._busy for layer in self._layers):
            self._busy = True
            try:
                failure = self._run_steps(failure)
            finally:
                self._busy = False
                self._requests.clear()
        if failure is not None:
            raise failure

    def _run_steps(self, failure: Exception | None) -> Exception | None:
        trail = []
        for _ in range(MAX_STACK_STEPS + len(self._requests) + len(self._layers)):
            done = next((layer for layer in reversed(self._layers) if layer.machine.finished), None)
            if done is None and not self._requests:
                return failure
            try:
                if done is not None:
                    self._drop(done)
                else:
                    self._requests.popleft()()
            except Exception as error:
                failure = keep_first(failure, error)
            if self._layers:
                trail.append(self._layers[-1].machine._node.label)
        return keep_first(failure, endless_loop(trail[-TRAIL_LENGTH:] or ["(empty stack)"]))

    def _push(self, layer: Layer) -> None:
        self._check_free(layer.machine)
        try:
            self._notify_top("covered")
        finally:
            self._place(layer)

    def _replace(self, layer: Layer) -> None:
        self._check_free(layer.machine)
        try:
            if self._layers:
                self._layers[-1].machine.finish()
        finally:
            del self._layers[-1:]
            self._place(layer)

    def _place(self, layer: Layer) -> None:
        self._layers.append(layer)
        layer.machine._join_stack(self)
        self._assign_clock()
        layer.machine.start()

    def _drop(self, layer: Layer) -> None:
        on_top = layer is self._layers[-1]
        self._layers.remove(layer)
        self._assign_clock()
        if on_top:
            self._notify_top("uncovered", layer.machine.result)

    def _notify_top(self, event: str, *data: Any) -> None:
        if self._layers:
            self._layers[-1].machine._send_urgent(event, data)

    def _assign_clock(self) -> None:
        """Put the machines that should run on the clock, and take the others off it."""
        lowest = max((at for at, layer in enumerate(self._layers) if layer.pause), default=0)
        for layer in self._layers[:lowest]:
            layer.machine._detach()
        for layer in self._layers[lowest:]:
            layer.machine._attach(self._host_clock or self._own_clock)

    def _move_to(self, host: Clock | None) -> None:
        if self._host_clock is not None and host is not None:
            raise StateError("Another world or scheduler updates this stack. Remove it there first.")
        for layer in self._layers:
            layer.machine._detach()
        self._host_clock = host
        self._assign_clock()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._busy:
            raise saved_while_running("stack")
        record = {
            "layers": [layer._asdict() for layer in self._layers],
            "update_order": self._own_clock.machines(),
            "attributes": game_attributes(self, OWN_ATTRIBUTES),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        host = getattr(self, "_host_clock", None)  # set if the scheduler was restored first
        Stack.__init__(self)
        set_attributes(self, record["attributes"])
        self._own_clock, self._host_clock = restore_clock(record["update_order"]), host
        self._layers = [Layer(**layer) for layer in record["layers"]]
        for layer in self._layers:
            layer.machine._join_stack(self)

    def _restore_host(self, host: Clock) -> None:
        """The stack may still be blank."""
        self._host_clock = host

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("Two stacks cannot share machines. Use copy.deepcopy().")
