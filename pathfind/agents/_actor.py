"""What agents and walkers have in common: a world, event handlers, a brain and a sprite."""

from collections.abc import Callable, Mapping
from reprlib import repr as brief
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeAlias, TypeVar

from ..core._read import as_point
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, unknown_name
from ..core.types import Pair
from ..fsm import Chart, Machine, Stack
from ._sprites import sprite_mover
from .events import Event

if TYPE_CHECKING:
    from .world import World

Handler: TypeAlias = Callable[[Event], object]
Function = TypeVar("Function", bound=Callable[..., object] | None)


def read_function(function: Function, name: str) -> Function:
    if function is not None and not callable(function):
        raise InvalidTypeError(f"{name} must be a function, not {brief(function)}.")
    return function


class Actor:
    """The base of `Agent` and `Walker`. A game may keep its own attributes on either."""

    _EVENTS: ClassVar[tuple[str, ...]]
    # Defaults on the class keep the many instances that never set them small.
    _world: "World | None" = None
    _handlers: Mapping[str, tuple[Handler, ...]] = MappingProxyType({})
    _brain: Machine | Stack | None = None
    _listens: bool

    def __init__(self, *arguments: object, **options: object) -> None:
        raise InvalidTypeError("Agents and walkers come from world.add_agent() and world.add_walker().")

    @property
    def world(self) -> "World | None":
        """The world that it is in, or `None` once it has been removed."""
        return self._world

    @property
    def brain(self) -> Machine | Stack | None:
        """A machine or stack that the world ticks, and that is sent every event by name.

        Set it to a `Chart` to start a machine whose owner is this agent or walker.
        """
        return self._brain

    @brain.setter
    def brain(self, brain: Chart | Machine | Stack | None) -> None:
        world, old = self._home(), self._brain
        with world._lock:
            new = self._brain = Machine(brain, self) if isinstance(brain, Chart) else brain
            try:
                if new is not None:
                    world.add_machine(new)
            except BaseException:
                self._brain = old
                raise
            if old is not None and old is not new:
                world.remove(old)
            self._listens = bool(self._handlers) or new is not None

    def on(self, event: str, handler: Handler | None = None) -> Any:
        """Call `handler(event)` each time the named event happens. Without a handler it is a decorator."""
        self._check_event(event)
        if read_function(handler, "handler") is None:
            return lambda decorated: self.on(event, decorated)
        assert handler is not None
        self._handlers = {**self._handlers, event: (*self._handlers.get(event, ()), handler)}
        self._listens = True
        return handler

    def off(self, event: str, handler: Handler | None = None) -> None:
        """Stop calling one handler of an event, or all of them."""
        self._check_event(event)
        kept = tuple(each for each in self._handlers.get(event, ()) if handler not in (None, each))
        self._handlers = {**self._handlers, event: kept}

    def attach(self, sprite: Any, *, offset: Pair = (0, 0)) -> None:
        """After each tick, centre a pygame or arcade sprite on `position + offset`. `None` lets go of it.

        Sprites are not saved with the world.
        """
        world = self._home()
        with world._lock:
            if sprite is None:
                world._sprites.pop(self, None)
            else:
                move = sprite_mover(self, sprite, as_point(offset, "offset"))
                move()
                world._sprites[self] = move

    def _home(self) -> "World":
        if self._world is None:
            raise StateError(f"This {type(self).__name__.lower()} is not in a world. Add a new one.")
        return self._world

    def _check_event(self, event: str) -> None:
        if not isinstance(event, str) or event not in self._EVENTS:
            raise InvalidValueError(unknown_name("event", event, self._EVENTS))

    def _announce(self, event: Event, once: Handler | None = None) -> None:
        """Queue a call to each who listens: the order's own handler, the others, and then the brain."""
        calls = self._home()._calls
        if once is not None:
            calls.append((self, once, (event,)))
        for handler in self._handlers.get(event.name, ()):
            calls.append((self, handler, (event,)))
        if self._brain is not None:
            calls.append((self, self._brain.send, (event.name, event)))

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("An agent or walker can only be copied with its world. Use copy.deepcopy().")
