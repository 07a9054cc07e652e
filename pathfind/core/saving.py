"""Pickling by public name and format version, so that saves outlive changes to private modules."""

import sys
from typing import Any

from .errors import InvalidValueError

FORMAT = 1
PACKAGE = "pathfind"


def restore(kind: str | type, version: int, *arguments: object) -> Any:
    """Make the object that a pickle describes. Only `pickle` and `copy` need to call this."""
    from .saves import pickling, schema

    named = getattr(sys.modules[PACKAGE], kind, None) if isinstance(kind, str) else kind
    if version != FORMAT or any(base.__name__ in schema.SCHEMA for base in getattr(named, "__mro__", ())):
        return pickling.restore(kind, version, *arguments)
    cls = getattr(sys.modules[PACKAGE], kind, None) if isinstance(kind, str) else kind
    if not isinstance(cls, type):
        raise InvalidValueError(f"This save holds a {kind!r}, which pathfind does not have.")
    return cls(*arguments) if arguments else cls.__new__(cls)  # type: ignore[call-overload]


restore.__module__ = PACKAGE


def reduce_to(instance: object, *arguments: object, state: object = None) -> tuple[Any, ...]:
    """The `__reduce__` value for an instance of a class that the package exports, or of a subclass.

    With `arguments` the class is called with them. Without, a blank instance gets `state` through
    `__setstate__`, which also serves objects that refer to each other.
    """
    cls = type(instance)
    kind = cls.__name__ if getattr(sys.modules[PACKAGE], cls.__name__, None) is cls else cls
    return restore, (kind, FORMAT, *arguments), state
