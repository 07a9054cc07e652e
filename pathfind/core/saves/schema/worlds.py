"""Worlds, and the agents and walkers in them."""

from ..fields import Field

SCHEMA: dict[str, Field] = {}
