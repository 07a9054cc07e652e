"""Looks up custom properties, which may hold classes and lists, and tests their values."""

from collections.abc import Iterator, Mapping
from typing import Any

_FALSE_WORDS = ("", "false", "no", "0")


def look_up(properties: Mapping[str, Any], name: str, default: Any = None) -> Any:
    """A property, or a member of one as `"physics.solid"`. Through a list, it is each item's member."""
    if name in properties:
        return properties[name]
    for at in (at for at, letter in enumerate(name) if letter == "."):  # a name may have dots of its own
        owner, member = properties.get(name[:at]), name[at + 1 :]
        if isinstance(owner, dict):
            return look_up(owner, member, default)
        if isinstance(owner, list):
            values = (look_up(item, member) for item in owner if isinstance(item, dict))
            return [value for value in values if value is not None] or default
    return default


def names_in(properties: Mapping[str, Any]) -> Iterator[str]:
    """The names of properties, and of the members of those that are classes."""
    for name, value in properties.items():
        yield name
        if isinstance(value, dict):
            yield from (f"{name}.{member}" for member in names_in(value))


def is_true(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(is_true, value))
    # A property that was given no type in the editor holds the text "false".
    return value.strip().lower() not in _FALSE_WORDS if isinstance(value, str) else bool(value)


def has_value(value: Any, wanted: str, enum_names: Mapping[int, str]) -> bool:
    """Whether a value is the wanted one or, as a list or a set of flags, includes it."""
    if isinstance(value, list):
        return any(has_value(item, wanted, enum_names) for item in value)
    if isinstance(value, bool):
        return value == is_true(wanted)
    if isinstance(value, str):
        return _flags(wanted) <= _flags(value)
    if isinstance(value, int) and value in enum_names and has_value(enum_names[value], wanted, {}):
        return True
    return str(value) == wanted or (isinstance(value, float) and f"{value:.15g}" == wanted)


def _flags(words: str) -> set[str]:
    return {word.strip() for word in words.split(",")}
