"""Navmeshes."""

from ..fields import Field

SCHEMA: dict[str, Field] = {}
