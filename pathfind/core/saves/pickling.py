"""Ties the schema to `pickle` and `copy`. The only global that a save names is `pathfind.restore`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InvalidValueError
from ..release import PACKAGE
from . import format1
from .fields import Damaged, Data, public_class
from .schema import SCHEMA

FORMAT = 2
FORMAT_KEY = "pathfind format"  # no attribute can have this name, so no state of format 1 does

_waiting: dict[int, list[Callable[[], object]]] = {}  # by the id of an object that is still blank


def reduce(instance: object, record: Data) -> tuple[Any, ...]:
    """The `__reduce__` value of an object that may be in a cycle: it starts blank, and is filled later."""
    return (
        restore,
        (_name_of(type(instance)), FORMAT),
        {FORMAT_KEY: FORMAT, **_write(type(instance), record)},
    )


def reduce_value(instance: object, record: Data) -> tuple[Any, ...]:
    """The `__reduce__` value of an object that is made by calling its class with the record's fields."""
    return restore, (_name_of(type(instance)), FORMAT, _write(type(instance), record))


def restore(kind: str | type, version: int, *arguments: Any) -> Any:
    """Make the object that a pickle describes. Only `pickle` and `copy` need to call this."""
    if version not in (1, FORMAT):
        raise InvalidValueError(
            f"This save has format {version!r}, and this pathfind reads up to {FORMAT}. Upgrade pathfind."
        )
    cls = kind if isinstance(kind, type) else public_class(kind)
    if cls is None:
        raise InvalidValueError(f"This save holds a {kind!r}, which pathfind does not have.")
    name = _kind_of(cls)
    if version == 1:
        format1.alias_modules()
    if not arguments:
        return cls.__new__(cls)  # type: ignore[call-overload]
    with _reading(name):
        saved = _write(cls, format1.upgrade_value(name, arguments)) if version == 1 else arguments[0]
        return cls(**SCHEMA[name].read(saved))


def load(instance: object, state: Any, apply: Callable[[Data], object]) -> None:
    """The body of a `__setstate__`: check a state of any format, and call `apply` with its record."""
    name = _kind_of(type(instance))

    def finish(saved: Data) -> None:
        with _reading(name):
            apply(SCHEMA[name].read(saved))
        for action in _waiting.pop(id(instance), ()):
            action()

    if type(state) is dict and FORMAT_KEY in state:
        finish({field: value for field, value in state.items() if field != FORMAT_KEY})
    else:
        with _reading(name):
            format1.upgrade(name, instance, state, lambda record: finish(SCHEMA[name].write(record)))


def when_restored(blank: object, action: Callable[[], object]) -> None:
    """Call `action` once `load` has filled an object that is still blank, because it is part of a cycle."""

    def checked() -> None:
        with _reading(_kind_of(type(blank))):
            action()

    _waiting.setdefault(id(blank), []).append(checked)


def _write(cls: type, record: Data) -> Any:
    return SCHEMA[_kind_of(cls)].write(record)


def _name_of(cls: type) -> str | type:
    """A game's subclass is saved as pickle saves any class."""
    return cls.__name__ if public_class(cls.__name__) is cls else cls


def _kind_of(cls: type) -> str:
    for base in cls.__mro__:
        if base.__name__ in SCHEMA and public_class(base.__name__) is base:
            return base.__name__
    raise InvalidValueError(f"This save holds a {cls.__name__}, which pathfind does not save.")


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """Fields that are each well formed may still not fit together, and fail as they are applied."""
    try:
        yield
    except Damaged as error:
        raise InvalidValueError(f"This saved {kind} is damaged: {error}.") from None
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        if str(error).startswith("This save"):
            raise
        raise InvalidValueError(f"This saved {kind} is damaged: {error!r}") from error


restore.__module__ = PACKAGE
