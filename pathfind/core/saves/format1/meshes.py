"""Navmeshes."""

from collections.abc import Callable
from typing import Any

from ..fields import Data

STATES: dict[str, Callable[[Any], Data]] = {}
