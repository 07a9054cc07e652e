"""Grids, tile maps, and what is laid on them."""

from ..fields import Field

SCHEMA: dict[str, Field] = {}
