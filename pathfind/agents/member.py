"""Member: what agents and walkers have in common, which is a world, handlers, a brain and a sprite."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Protocol, Self, TypeVar

from ..core._read import as_point
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, unknown_name
from ..core.types import Pair
from ..fsm import Chart, Machine
from ..geometry.anchors import Anchor, read_anchor
from ..geometry.game_objects import Key, read_key
from .events import Event, Handler, Listeners, read_function
from .services import Services
from .sprites import Attachment

if TYPE_CHECKING:
    import pathfind


class AnyBody(Protocol):
    """The state behind a member. The system that runs it sets `system`, and this module `listeners`."""

    system: Any
    listeners: Any

    @property
    def owner(self) -> Any: ...


Inner = TypeVar("Inner", bound=AnyBody)
EventName = TypeVar("EventName", bound=str)


class Member(Generic[Inner, EventName]):
    """The base of `Agent` and `Walker`. A game may keep its own attributes on either."""

    __slots__ = ("__dict__", "__weakref__", "_body")
    _EVENTS: ClassVar[tuple[str, ...]]
    _body: Inner

    def __init__(self, *arguments: object, **options: object) -> None:
        raise InvalidTypeError("Agents and walkers come from world.add_agent() and world.add_walker().")

    @property
    def world(self) -> "pathfind.World | None":
        """The world that it is in, or `None` once it has been removed."""
        return None if self._body.system is None else self._services().world

    @property
    def brain(self) -> Any:
        """What the world updates in each tick and sends every event to, by name; or `None`.

        Set it to a `Chart` to start a machine whose owner is this agent or walker, or to any object with
        `update(dt)` and `send(event, *data)`.
        """
        return self._body.listeners and self._body.listeners.brain

    @brain.setter
    def brain(self, brain: Any) -> None:
        services = self._services()
        with services.lock:
            listeners = self._listeners()
            old, new = listeners.brain, Machine(brain, self) if isinstance(brain, Chart) else brain
            listeners.brain = new
            try:
                if new is not None and new is not old:
                    services.brains.add(new)
            except BaseException:
                listeners.brain = old
                raise
            if old is not None and old is not new:
                services.brains.remove(old)

    def on(self, event: EventName, handler: Callable[[Event[Self]], object] | None = None) -> Any:
        """Call `handler(event)` each time the named event happens. Without a handler it is a decorator."""
        self._check_event(event)
        if handler is None:
            return lambda decorated: self.on(event, decorated)
        read_function(handler, "handler")
        handlers = self._listeners().handlers
        handlers[event] = (*handlers.get(event, ()), handler)
        return handler

    def off(self, event: EventName, handler: Handler | None = None) -> None:
        """Stop calling one handler of an event, or all of them."""
        self._check_event(event)
        handlers = self._listeners().handlers
        handlers[event] = tuple(each for each in handlers.get(event, ()) if handler not in (None, each))

    def attach(
        self, sprite: Any, *, offset: Pair = (0, 0), anchor: Anchor = "center", key: Key = None
    ) -> None:
        """After each tick, put a pygame, arcade or pyglet sprite on `position + offset`. `None` lets go.

        `anchor` is the point of the sprite that goes there, such as "midbottom" for one that stands on its
        feet. With a `key`, such as "hitbox", it is a point of that rectangle, and the sprite moves along.

        A sprite is saved with the world if it can be pickled or copied, and else left out with a warning.
        """
        if self._body.system is None and not self._listeners().removed:  # from a game object's `__setstate__`
            self._listeners().early_sprite = partial(
                self.attach, sprite, offset=offset, anchor=anchor, key=key
            )
            return
        services = self._services()
        with services.lock:
            if sprite is None:
                services.sprites.detach(self)
            else:
                services.sprites.attach(
                    self, Attachment(sprite, read_key(key), as_point(offset, "offset"), read_anchor(anchor))
                )

    def _system(self) -> Any:
        system = self._body.system
        if system is None:
            raise StateError(f"This {type(self).__name__.lower()} is not in a world. Add a new one.")
        return system

    def _services(self) -> Services:
        services: Services = self._system().services
        return services

    def _listeners(self) -> Listeners:
        listeners = self._body.listeners = self._body.listeners or Listeners()
        return listeners

    def _check_event(self, event: str) -> None:
        if not isinstance(event, str) or event not in self._EVENTS:
            raise InvalidValueError(unknown_name("event", event, self._EVENTS))

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("An agent or walker can only be copied with its world. Use copy.deepcopy().")

    if TYPE_CHECKING:  # lets a game's own attributes pass

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


def body_of(member: Member[Inner, Any]) -> Inner:
    """The one way in which the rest of the package gets behind an agent or walker."""
    return member._body


def note_removal(member: Member[Any, Any]) -> None:
    body = body_of(member)
    body.listeners = body.listeners or Listeners()
    body.listeners.removed = True


def attach_early_sprite(member: Member[Any, Any]) -> None:
    body = body_of(member)
    if body.listeners is not None and (attach := body.listeners.early_sprite) is not None:
        body.listeners.early_sprite = None
        attach()


def save_member(body: AnyBody) -> dict[str, Any]:
    listeners = body.listeners or Listeners()
    return {"handlers": listeners.handlers, "brain": listeners.brain, "attributes": vars(body.owner)}


def load_member(body: AnyBody, saved: dict[str, Any]) -> None:
    if saved["handlers"] or saved["brain"] is not None:
        listeners = body.listeners = body.listeners or Listeners()
        listeners.handlers |= {name: tuple(each) for name, each in saved["handlers"].items()}
        listeners.brain = saved["brain"]
    if saved["attributes"]:
        vars(body.owner).update(saved["attributes"])
