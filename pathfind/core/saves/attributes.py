"""The attributes that a game or its subclass has put on an object, for saves."""

from collections.abc import Container
from inspect import ismemberdescriptor
from typing import Any


def game_attributes(instance: object, own: Container[str]) -> dict[str, Any]:
    """All that the instance has in its `__dict__` and its slots, apart from the names in `own`."""
    state: Any = object.__getstate__(instance)
    parts = state if isinstance(state, tuple) else (state,)
    return {name: value for part in parts if part for name, value in part.items() if name not in own}


def set_attributes(instance: object, attributes: dict[str, Any]) -> None:
    """This runs none of the game's setters, since what they use may not be restored yet."""
    for name, value in attributes.items():
        if hasattr(instance, "__dict__") and not ismemberdescriptor(getattr(type(instance), name, None)):
            vars(instance)[name] = value
        else:
            object.__setattr__(instance, name, value)
