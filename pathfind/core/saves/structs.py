"""A solver's C structs as flat lists of numbers, for working state. Cython converts a struct to a dict."""

from collections.abc import Iterator
from typing import Any


def to_values(parts: list[Any]) -> list[Any]:
    values = []
    for part in parts:
        if type(part) in (dict, list):
            values += to_values(list(part.values()) if type(part) is dict else part)
        else:
            values.append(part)
    return values


def from_values(parts: list[Any], values: list[Any]) -> list[Any]:
    """Structs that are laid out like `parts`, filled from what `to_values` gave."""
    remaining = iter(values)
    try:
        filled = [_fill(part, remaining) for part in parts]
    except StopIteration:
        raise ValueError("its working state is too short") from None
    if list(remaining):
        raise ValueError("its working state is too long")
    return filled


def _fill(part: Any, values: Iterator[Any]) -> Any:
    if type(part) is list:
        return [_fill(each, values) for each in part]
    return {name: _fill(each, values) for name, each in part.items()} if type(part) is dict else next(values)
