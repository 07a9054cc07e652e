"""Worlds, and the agents and walkers in them."""

from collections.abc import Callable
from typing import Any

from ..fields import Data

ARGUMENTS: dict[str, tuple[str, ...]] = {}


def gather(kind: str, instance: object, state: Any, finish: Callable[[Data], None]) -> None:
    raise KeyError(kind)
