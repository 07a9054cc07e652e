"""Grids, tile maps, and what is laid on them."""

from collections.abc import Callable
from typing import Any

from ..fields import Data

ARGUMENTS: dict[str, tuple[str, ...]] = {}
STATES: dict[str, Callable[[Any], Data]] = {}
