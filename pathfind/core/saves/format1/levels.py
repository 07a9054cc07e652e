"""Levels and their objects."""

from collections.abc import Callable
from typing import Any

from ..fields import Data

ARGUMENTS: dict[str, tuple[str, ...]] = {}
STATES: dict[str, Callable[[Any], Data]] = {}
